regproof_library(targets PCH CodeGen USES regproof-oracle regproof-prover)
