regproof_library(reports PCH Support)
