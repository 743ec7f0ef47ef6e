regproof_library(oracle PCH Support USES z3)
