regproof_library(engine PCH CodeGen)
