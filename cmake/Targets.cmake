# How a folder becomes a library and its tests.

# What another compiler warns of should not stop its user.
string(REGEX MATCH "^Clang 22" checked "${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}")
string(COMPARE NOTEQUAL "${checked}" "" checked)
option(REGPROOF_WERROR "Treat the compiler's warnings as errors" ${checked})

add_library(regproof-options INTERFACE)
target_include_directories(regproof-options INTERFACE ${PROJECT_SOURCE_DIR})
target_compile_options(regproof-options INTERFACE
  -Wall -Wextra -Wno-missing-field-initializers
  $<$<BOOL:${REGPROOF_WERROR}>:-Werror>
  # GCC says so of LLVM's containers, once it has inlined them.
  $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>
  "$<$<CXX_COMPILER_ID:Clang>:SHELL:-Xclang -fno-pch-timestamp>"
  $<$<CXX_COMPILER_ID:Clang>:-fno-semantic-interposition>)
target_link_libraries(regproof-options INTERFACE llvm-headers)

# One precompiled header for each weight of file: cmake/pch/<name>.h.
foreach(pch Support CodeGen Test)
  file(CONFIGURE OUTPUT pch/${pch}.cpp CONTENT "")
  add_library(pch-${pch} OBJECT EXCLUDE_FROM_ALL ${PROJECT_BINARY_DIR}/pch/${pch}.cpp)
  target_link_libraries(pch-${pch} PRIVATE regproof-options)
  target_precompile_headers(pch-${pch} PRIVATE <cmake/pch/${pch}.h>)
endforeach()
if(BUILD_TESTING)
  target_link_libraries(pch-Test PRIVATE GTest::gtest)
endif()

# Gives a target the project's options and a precompiled header.
function(regproof_configure target pch)
  target_link_libraries(${target} PUBLIC regproof-options)
  target_precompile_headers(${target} REUSE_FROM pch-${pch})
  # A precompiled header is valid only under the flags that made it, so
  # programs are compiled with -fPIC like libraries, not with -fPIE.
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE OFF DEFINE_SYMBOL "")
  target_compile_options(${target} PRIVATE -fPIC)
endfunction()

# regproof_library(<name> PCH <header> [USES <library>...] [EXCEPT <folder>/...])
# Builds regproof-<name> from this folder's sources outside tests/.
function(regproof_library name)
  cmake_parse_arguments(ARG "" PCH "USES;EXCEPT" ${ARGN})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
  foreach(folder tests/ ${ARG_EXCEPT})
    list(FILTER sources EXCLUDE REGEX "^${folder}")
  endforeach()
  add_library(regproof-${name} STATIC ${sources})
  regproof_configure(regproof-${name} ${ARG_PCH})
  target_link_libraries(regproof-${name} PUBLIC ${ARG_USES})
endfunction()

# regproof_unit_tests(<name> PCH <header> [FOLDER <folder>] USES <library>...)
# Builds and registers <name>-tests from the sources in tests/, or in <folder>.
function(regproof_unit_tests name)
  if(NOT BUILD_TESTING)
    return()
  endif()
  cmake_parse_arguments(ARG "" "PCH;FOLDER" USES ${ARGN})
  if(NOT ARG_FOLDER)
    set(ARG_FOLDER tests)
  endif()
  file(GLOB sources CONFIGURE_DEPENDS ${ARG_FOLDER}/*.cpp)
  add_executable(${name}-tests ${sources})
  regproof_configure(${name}-tests ${ARG_PCH})
  target_link_libraries(${name}-tests PRIVATE ${ARG_USES} llvm-code GTest::gtest_main)
  set_target_properties(${name}-tests PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  add_test(NAME ${name}-unit COMMAND ${name}-tests WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
endfunction()

# regproof_lit_tests(<name> <folder>)
# Registers the .mir, .ll and .test files of a folder, outside Inputs/, with lit.
function(regproof_lit_tests name folder)
  if(NOT BUILD_TESTING)
    return()
  endif()
  set(source_root ${CMAKE_CURRENT_SOURCE_DIR}/${folder})
  set(exec_root ${PROJECT_BINARY_DIR}/lit/${name})
  configure_file(${PROJECT_SOURCE_DIR}/cmake/lit.cfg.in ${exec_root}/lit.cfg @ONLY)
  add_test(NAME ${name}-lit COMMAND ${REGPROOF_LIT} --succinct --verbose --no-progress-bar ${exec_root})
endfunction()
