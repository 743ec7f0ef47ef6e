cmake_minimum_required(VERSION 3.21)
project(regproof VERSION 0.1.0 LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

include(CTest)
include(cmake/Dependencies.cmake)
include(cmake/Targets.cmake)

add_subdirectory(engine)
option(REGPROOF_ENGINE_COVERAGE "Count the engine's lines, for bench/engine-coverage" OFF)
if(REGPROOF_ENGINE_COVERAGE)
  target_compile_options(regproof-engine PRIVATE -fprofile-instr-generate -fcoverage-mapping)
  target_link_options(regproof-engine INTERFACE -fprofile-instr-generate)
endif()
add_subdirectory(oracle)
add_subdirectory(reports)
add_subdirectory(harness)
add_subdirectory(fuzz)
add_subdirectory(triage)
add_subdirectory(tools)
add_subdirectory(bench/engine)
add_subdirectory(bench/faults)
include(cmake/Install.cmake)

if(BUILD_TESTING)
  add_test(NAME corpus COMMAND ${PROJECT_SOURCE_DIR}/corpus/run $<TARGET_FILE:regproof>)

  # Agreement between engine, oracle and LLVM is evidence only while they share
  # no liveness code.
  set(engine_forbidden "(regproof::oracle|llvm::(Live(Interval|Range|Variables|PhysRegs|RegUnits)|SlotIndex))[A-Za-z]*::")
  set(oracle_forbidden "(regproof::engine|llvm::(Machine|Target|MC|Live|SlotIndex))")
  foreach(library engine oracle)
    add_test(NAME ${library}-independence COMMAND ${CMAKE_COMMAND} -DNM=${CMAKE_NM}
      -DLIBRARY=$<TARGET_FILE:regproof-${library}> -DEXPECTED=regproof::${library}::
      "-DFORBIDDEN=${${library}_forbidden}" -P ${PROJECT_SOURCE_DIR}/cmake/CheckSymbols.cmake)
  endforeach()
endif()
