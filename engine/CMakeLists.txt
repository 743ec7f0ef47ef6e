regproof_library(engine PCH CodeGen)
regproof_lit_tests(engine tests)
