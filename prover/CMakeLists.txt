regproof_library(prover PCH CodeGen USES regproof-targets z3)
