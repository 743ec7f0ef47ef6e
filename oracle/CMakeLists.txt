regproof_library(oracle PCH Support USES z3)
regproof_unit_tests(oracle PCH Test USES regproof-oracle)
