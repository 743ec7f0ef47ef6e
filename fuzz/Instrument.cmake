# Gives the fuzz targets real coverage of LLVM, where that is a build tree. Some
# of its files are compiled again with libFuzzer's instrumentation, and the
# linker takes these objects in place of the ones in LLVM's archives.

set(REGPROOF_INSTRUMENT
  InlineSpiller LiveIntervals LivePhysRegs MachineCopyPropagation RegisterCoalescer
  TwoAddressInstructionPass
  CACHE STRING "The files of LLVM's lib/CodeGen whose coverage guides the fuzzers")
option(REGPROOF_LLVM_COVERAGE "Count their lines too, for bench/llvm-coverage" OFF)

add_library(llvm-instrumented INTERFACE)
get_target_property(linkage LLVMCodeGen TYPE)
if(NOT REGPROOF_INSTRUMENT OR NOT LLVM_BUILD_MAIN_SRC_DIR OR NOT CMAKE_CXX_COMPILER_ID STREQUAL Clang
    OR NOT linkage STREQUAL STATIC_LIBRARY OR (LLVM_LINK_LLVM_DYLIB AND NOT REGPROOF_STATIC_LLVM))
  if(REGPROOF_LLVM_COVERAGE)
    message(FATAL_ERROR "Coverage needs clang, and a build tree of LLVM with static libraries.")
  endif()
  return()
endif()

list(TRANSFORM REGPROOF_INSTRUMENT REPLACE ".+" "${LLVM_BUILD_MAIN_SRC_DIR}/lib/CodeGen/\\0.cpp"
  OUTPUT_VARIABLE sources)
add_library(llvm-instrumented-objects OBJECT ${sources})
target_link_libraries(llvm-instrumented-objects PRIVATE llvm-headers)
set_target_properties(llvm-instrumented-objects PROPERTIES CXX_STANDARD 17 EXPORT_COMPILE_COMMANDS OFF)
separate_arguments(definitions UNIX_COMMAND "${LLVM_DEFINITIONS}")
# What LLVM compares tells a structure-aware mutator nothing, and costs time.
target_compile_options(llvm-instrumented-objects PRIVATE ${definitions} -w
  -fsanitize=fuzzer-no-link -fno-sanitize-coverage=trace-cmp,indirect-calls,stack-depth)
target_link_libraries(llvm-instrumented INTERFACE $<TARGET_OBJECTS:llvm-instrumented-objects>)
if(REGPROOF_LLVM_COVERAGE)
  # The counts go straight to the file, since a fuzz target may end in any way.
  target_compile_options(llvm-instrumented-objects PRIVATE
    -fprofile-instr-generate -fprofile-continuous -fcoverage-mapping)
  target_link_options(llvm-instrumented INTERFACE -fprofile-instr-generate)
endif()
