regproof_library(triage PCH CodeGen USES regproof-fuzz)
regproof_lit_tests(triage tests)
