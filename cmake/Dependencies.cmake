# Finds LLVM, Z3 and googletest. -DLLVM_DIR= selects the LLVM under test.

find_package(LLVM REQUIRED CONFIG HINTS /usr/lib/llvm-22)
message(STATUS "LLVM ${LLVM_PACKAGE_VERSION} in ${LLVM_DIR}")
if(LLVM_VERSION_MAJOR LESS 19)
  message(FATAL_ERROR "regproof needs LLVM 19 or later, but ${LLVM_DIR} is ${LLVM_PACKAGE_VERSION}.")
elseif(LLVM_VERSION_MAJOR GREATER 23)
  message(WARNING "regproof knows LLVM 19 to 23, so ${LLVM_PACKAGE_VERSION} may need changes in compat/.")
endif()

# LLVM's headers, with the settings that its class layouts depend on. The plugin
# takes these alone: its host already holds LLVM's code.
add_library(llvm-headers INTERFACE)
target_include_directories(llvm-headers SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})
target_compile_options(llvm-headers INTERFACE
  -fno-exceptions
  $<$<NOT:$<BOOL:${LLVM_ENABLE_RTTI}>>:-fno-rtti>
  $<IF:$<BOOL:${LLVM_ENABLE_ASSERTIONS}>,-UNDEBUG,-DNDEBUG>)

# Where scripts find this LLVM's llc.
file(CREATE_LINK ${LLVM_TOOLS_BINARY_DIR} ${PROJECT_BINARY_DIR}/llvm-bin SYMBOLIC)

option(REGPROOF_STATIC_LLVM "Link LLVM's own libraries even if there is a libLLVM" OFF)
add_library(llvm-code INTERFACE)
if(LLVM_LINK_LLVM_DYLIB AND NOT REGPROOF_STATIC_LLVM)
  target_link_libraries(llvm-code INTERFACE LLVM)
else()
  # A tree in which only llc was built has no disassemblers.
  llvm_map_components_to_libnames(components
    AllTargetsAsmParsers AllTargetsCodeGens AllTargetsDescs AllTargetsInfos
    codegen fuzzmutate irreader mirparser)
  # A plugin takes LLVM's code from the program that loads it.
  target_link_options(llvm-code INTERFACE -rdynamic)
  target_link_libraries(llvm-code INTERFACE ${components})
endif()

# A libLLVM that links Z3 links the system's, and one process holds only one.
find_path(Z3_INCLUDE_DIR z3.h REQUIRED)
find_library(Z3_LIBRARY z3 REQUIRED)
add_library(z3 INTERFACE)
target_include_directories(z3 SYSTEM INTERFACE ${Z3_INCLUDE_DIR})
target_link_libraries(z3 INTERFACE ${Z3_LIBRARY})

if(BUILD_TESTING)
  find_package(GTest REQUIRED)
  find_program(REGPROOF_LIT NAMES llvm-lit lit lit.py NAMES_PER_DIR REQUIRED
    HINTS ${LLVM_TOOLS_BINARY_DIR} ${LLVM_INSTALL_PREFIX}/build/utils/lit)
endif()

# The compiler's own, or else that of Debian's clang.
execute_process(COMMAND ${CMAKE_CXX_COMPILER} --print-runtime-dir
  OUTPUT_VARIABLE runtime OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
file(GLOB packaged /usr/lib/llvm-*/lib/clang/*/lib/linux)
list(SORT packaged COMPARE NATURAL ORDER DESCENDING)
find_library(LIBFUZZER NAMES clang_rt.fuzzer clang_rt.fuzzer-${CMAKE_SYSTEM_PROCESSOR}
  HINTS ${runtime} ${packaged} REQUIRED)

include(CheckLinkerFlag)
check_linker_flag(CXX -fuse-ld=lld REGPROOF_USE_LLD)
if(REGPROOF_USE_LLD)
  add_link_options(-fuse-ld=lld)
endif()

find_program(CCACHE ccache)
if(CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  # Without this sloppiness ccache skips every file that uses a precompiled header.
  # It must go by the files that were read: preprocessed text lacks the macros and
  # comments whose change makes a precompiled header stale.
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CMAKE_COMMAND} -E env CCACHE_DEPEND=1
    CCACHE_SLOPPINESS=pch_defines,time_macros,include_file_mtime,include_file_ctime
    ${CCACHE})
endif()
