regproof_library(harness PCH CodeGen USES regproof-engine regproof-oracle regproof-reports)

set_source_files_properties(workers/Programs.cpp PROPERTIES
  COMPILE_DEFINITIONS REGPROOF_LLVM_TOOLS="${LLVM_TOOLS_BINARY_DIR}")
regproof_unit_tests(proof PCH CodeGen FOLDER proof/tests USES regproof-harness)
regproof_lit_tests(proof proof/tests/lit)
regproof_unit_tests(engine-random PCH CodeGen FOLDER engine/tests USES regproof-fuzz)
if(BUILD_TESTING)
  add_test(NAME proof-audit COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/proof/tests/audit $<TARGET_FILE:regproof>)
endif()
