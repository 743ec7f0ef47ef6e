regproof_library(harness PCH CodeGen
  USES regproof-engine-passes regproof-execute regproof-prover regproof-reports)
regproof_unit_tests(proof PCH CodeGen FOLDER tests/proofs USES regproof-harness)
regproof_unit_tests(harness PCH Test FOLDER tests/unit USES regproof-harness)
regproof_unit_tests(capture PCH CodeGen FOLDER tests/capture USES regproof-harness)
regproof_lit_tests(proof tests/lit)
if(BUILD_TESTING)
  add_test(NAME proof-audit COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/tests/proofs/audit $<TARGET_FILE:regproof>)
endif()
