add_executable(regproof-bench-faults Main.cpp Inject.cpp)
regproof_configure(regproof-bench-faults CodeGen)
target_link_libraries(regproof-bench-faults PRIVATE regproof-fuzz llvm-code)

if(BUILD_TESTING)
  add_test(NAME injected-faults COMMAND regproof-bench-faults --functions=20 --least=97)
endif()
