// What differs between the LLVM releases that regproof builds against: passes
// and pipelines. Apart from CodeGen.h, since the engine may not see LLVM's
// liveness.

#ifndef REGPROOF_COMPAT_PASSES_H
#define REGPROOF_COMPAT_PASSES_H

#include "compat/CodeGen.h"
#include "llvm/CodeGen/LiveStacks.h"
#include "llvm/CodeGen/TargetPassConfig.h"
#include "llvm/CodeGen/VirtRegMap.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/IR/OptBisect.h"

#if __has_include("llvm/Analysis/RuntimeLibcallInfo.h")
#include "llvm/Analysis/RuntimeLibcallInfo.h"
#define REGPROOF_HAS_RUNTIME_LIBRARY_INFO
#endif
#if __has_include("llvm/Target/RegisterTargetPassConfigCallback.h")
#include "llvm/Target/RegisterTargetPassConfigCallback.h"
#define REGPROOF_HAS_PIPELINE_HOOKS
#endif

namespace regproof::compat {

#if LLVM_VERSION_MAJOR >= 20
using LiveStacksPass = llvm::LiveStacksWrapperLegacy;
using VirtRegMapPass = llvm::VirtRegMapWrapperLegacy;
inline llvm::VirtRegMap &resultOf(VirtRegMapPass &P) { return P.getVRM(); }
#else
using LiveStacksPass = llvm::LiveStacks;
using VirtRegMapPass = llvm::VirtRegMap;
inline llvm::VirtRegMap &resultOf(VirtRegMapPass &P) { return P; }
#endif

#ifdef REGPROOF_HAS_RUNTIME_LIBRARY_INFO
inline void addRuntimeLibrary(llvm::legacy::PassManagerBase &Passes,
                              const llvm::TargetMachine &Machine) {
  const llvm::TargetOptions &Options = Machine.Options;
  Passes.add(new llvm::RuntimeLibraryInfoWrapper(
      Machine.getTargetTriple(), Options.ExceptionModel, Options.FloatABIType,
      Options.EABIVersion, Options.MCOptions.ABIName, Options.VecLib));
}
#else
inline void addRuntimeLibrary(llvm::legacy::PassManagerBase &,
                              const llvm::TargetMachine &) {}
#endif

#ifdef REGPROOF_HAS_PIPELINE_HOOKS
/// A static object through which a plugin changes each pipeline that is built.
using PipelineHook = llvm::RegisterTargetPassConfigCallback;
constexpr bool HasPipelineHooks = true;
inline void runPipelineHooks(llvm::TargetMachine &Machine,
                             llvm::legacy::PassManagerBase &Passes,
                             llvm::TargetPassConfig *Config) {
  llvm::invokeGlobalTargetPassConfigCallbacks(Machine, Passes, Config);
}
#else
struct PipelineHook {
  explicit PipelineHook(void (*)(llvm::TargetMachine &,
                                 llvm::legacy::PassManagerBase &,
                                 llvm::TargetPassConfig *)) {}
};
constexpr bool HasPipelineHooks = false;
inline void runPipelineHooks(llvm::TargetMachine &,
                             llvm::legacy::PassManagerBase &,
                             llvm::TargetPassConfig *) {}
#endif

/// An OptPassGate whose question has one signature.
class PassGate : public llvm::OptPassGate {
  virtual bool admits(llvm::StringRef Pass, llvm::StringRef Unit) const = 0;
#if LLVM_VERSION_MAJOR >= 21
  bool shouldRunPass(llvm::StringRef Pass, llvm::StringRef Unit) const final {
    return admits(Pass, Unit);
  }
#else
  bool shouldRunPass(llvm::StringRef Pass, llvm::StringRef Unit) final {
    return admits(Pass, Unit);
  }
#endif
};

} // namespace regproof::compat

#endif
