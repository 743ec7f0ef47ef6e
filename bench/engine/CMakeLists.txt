add_executable(regproof-bench Main.cpp Measure.cpp)
regproof_configure(regproof-bench CodeGen)
target_link_libraries(regproof-bench PRIVATE regproof-harness llvm-code)
