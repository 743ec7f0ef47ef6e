regproof_library(triage PCH CodeGen USES regproof-fuzz)
regproof_lit_tests(triage tests)

set_source_files_properties(Clang.cpp PROPERTIES COMPILE_DEFINITIONS
  REGPROOF_LLVM_TOOLS="${LLVM_TOOLS_BINARY_DIR}")
