regproof_library(host PCH Support)
set_source_files_properties(Programs.cpp PROPERTIES
  COMPILE_DEFINITIONS REGPROOF_LLVM_TOOLS="${LLVM_TOOLS_BINARY_DIR}")
