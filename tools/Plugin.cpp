// Loads the engine into stock llc or clang:
//
//   llc -load=regproof-plugin.so -run-pass=regproof-coalescer in.mir
//   llc -load=regproof-plugin.so -regproof-engine in.ll
//   clang -fplugin=regproof-plugin.so -mllvm -regproof-engine in.c

#include "harness/engine/Passes.h"
#include "llvm/Support/CommandLine.h"

using namespace llvm;

[[maybe_unused]] static const bool IsRegistered =
    (regproof::harness::registerEnginePasses(), true);

// Older releases let no plugin change the pipeline.
#if __has_include("llvm/Target/RegisterTargetPassConfigCallback.h")
#include "llvm/Target/RegisterTargetPassConfigCallback.h"

static cl::opt<bool> UseEngine(
    "regproof-engine",
    cl::desc(
        "Run regproof's PHI elimination and coalescer in place of LLVM's"));

static RegisterTargetPassConfigCallback Substitute(
    [](TargetMachine &, PassManagerBase &, TargetPassConfig *Config) {
      if (UseEngine)
        regproof::harness::substituteEnginePasses(*Config);
    });
#endif
