regproof_library(engine PCH CodeGen EXCEPT passes/)
add_subdirectory(passes)
regproof_lit_tests(engine tests)
