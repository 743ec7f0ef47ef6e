// The engine as machine passes: regproof-coalescer, regproof-phi-elim and
// regproof-liveness.

#ifndef REGPROOF_ENGINE_PASSES_PASSES_H
#define REGPROOF_ENGINE_PASSES_PASSES_H

namespace llvm {
class TargetPassConfig;
} // namespace llvm

namespace regproof::engine {

/// Puts the three passes into the pass registry. May be called again.
void registerEnginePasses();

/// Has \p Config run the engine's PHI elimination and coalescer in the place of
/// LLVM's. Must be called before the pipeline is built.
void substituteEnginePasses(llvm::TargetPassConfig &Config);

} // namespace regproof::engine

#endif
