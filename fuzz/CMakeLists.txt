regproof_library(fuzz PCH CodeGen USES regproof-harness EXCEPT targets/Target.cpp)
regproof_unit_tests(fuzz PCH CodeGen USES regproof-fuzz)

foreach(aim Coalesce Lower Edits Allocate Late)
  string(TOLOWER regproof-fuzz-${aim} target)
  file(CONFIGURE OUTPUT ${aim}.cpp CONTENT "#include \"fuzz/targets/Target.h\"
const regproof::fuzz::Aim regproof::fuzz::TargetAim = Aim::${aim};\n")
  add_executable(${target} ${CMAKE_CURRENT_BINARY_DIR}/${aim}.cpp)
  regproof_configure(${target} Support)
  target_link_libraries(${target} PRIVATE regproof-fuzz-entry regproof-fuzz llvm-code)
  target_link_options(${target} PRIVATE -fsanitize=fuzzer)
  list(APPEND fuzz_targets ${target})
endforeach()
set(fuzz_targets ${fuzz_targets} PARENT_SCOPE)

add_library(regproof-fuzz-entry OBJECT targets/Target.cpp)
regproof_configure(regproof-fuzz-entry CodeGen)
