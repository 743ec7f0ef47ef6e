regproof_library(triage PCH CodeGen USES regproof-harness)
regproof_lit_tests(triage tests)
