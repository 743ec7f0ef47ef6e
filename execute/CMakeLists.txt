regproof_library(execute PCH CodeGen USES regproof-host regproof-targets)
