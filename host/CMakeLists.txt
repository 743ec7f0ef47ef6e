regproof_library(host PCH Support)
# See Crash.cpp.
target_link_options(regproof-host INTERFACE LINKER:--wrap=_ZN4llvm25llvm_unreachable_internalEPKcS1_j)
set_source_files_properties(Programs.cpp PROPERTIES
  COMPILE_DEFINITIONS REGPROOF_LLVM_TOOLS="${LLVM_TOOLS_BINARY_DIR}")
