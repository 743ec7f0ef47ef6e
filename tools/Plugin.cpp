// Loads the engine into stock llc or clang:
//
//   llc -load=regproof-plugin.so -run-pass=regproof-coalescer in.mir
//   llc -load=regproof-plugin.so -regproof-engine in.ll
//   clang -fplugin=regproof-plugin.so -mllvm -regproof-engine in.c

#include "compat/Passes.h"
#include "harness/engine/Passes.h"
#include "llvm/Support/CommandLine.h"

using namespace llvm;

[[maybe_unused]] static const bool IsRegistered =
    (regproof::harness::registerEnginePasses(), true);

static cl::opt<bool> UseEngine(
    "regproof-engine",
    cl::desc(
        "Run regproof's PHI elimination and coalescer in place of LLVM's"));

static regproof::compat::PipelineHook Substitute([](TargetMachine &,
                                                    PassManagerBase &,
                                                    TargetPassConfig *Config) {
  if (UseEngine)
    regproof::harness::substituteEnginePasses(*Config);
});
