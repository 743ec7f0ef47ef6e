regproof_library(harness PCH CodeGen USES regproof-engine regproof-oracle regproof-reports)
