# A library of its own, since it touches LLVM's liveness and the engine may not.
regproof_library(engine-passes PCH CodeGen USES regproof-engine)
