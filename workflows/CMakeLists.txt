regproof_library(workflows PCH Support USES regproof-triage)
regproof_lit_tests(workflows tests)
