regproof_library(fuzz PCH CodeGen USES regproof-triage EXCEPT targets/)
regproof_unit_tests(fuzz PCH CodeGen USES regproof-fuzz)
regproof_unit_tests(engine-random PCH CodeGen FOLDER tests/engine USES regproof-fuzz)

include(Instrument.cmake)

# -fsanitize=fuzzer would also intercept each memcmp, which costs an eighth of
# the time and tells a structure-aware mutator nothing.
foreach(aim Coalesce Lower Edits Allocate Late Passes IR Midway Exotic)
  string(TOLOWER regproof-fuzz-${aim} target)
  file(CONFIGURE OUTPUT ${aim}.cpp CONTENT "#include \"fuzz/targets/Target.h\"
const regproof::fuzz::Aim regproof::fuzz::TargetAim = Aim::${aim};\n")
  add_executable(${target} ${CMAKE_CURRENT_BINARY_DIR}/${aim}.cpp)
  regproof_configure(${target} Support)
  target_link_libraries(${target} PRIVATE
    llvm-instrumented regproof-fuzz-entry regproof-fuzz llvm-code ${LIBFUZZER})
  list(APPEND fuzz_targets ${target})
endforeach()
set(fuzz_targets ${fuzz_targets} PARENT_SCOPE)

add_library(regproof-fuzz-entry OBJECT targets/Target.cpp)
regproof_configure(regproof-fuzz-entry CodeGen)
