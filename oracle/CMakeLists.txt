regproof_library(oracle PCH Support)
regproof_unit_tests(oracle PCH Test USES regproof-oracle)
