regproof_library(harness PCH CodeGen USES regproof-oracle regproof-reports)
