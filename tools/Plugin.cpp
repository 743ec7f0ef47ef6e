// Brings regproof into a stock llc, clang or lld:
//
//   llc -load=regproof-plugin.so in.ll
//   clang -fplugin=regproof-plugin.so -mllvm -regproof-reports=DIR -c in.c
//   ld.lld -mllvm -load=regproof-plugin.so -mllvm -regproof-reports=DIR ...
//   llc -load=regproof-plugin.so -regproof-engine in.ll
//   llc -load=regproof-plugin.so -run-pass=regproof-coalescer in.mir
//   llc -load=regproof-plugin.so -load=My.so -insert-after=A -insert-pass=B
//   in.ll

#include "compat/Passes.h"
#include "engine/passes/Passes.h"
#include "fuzz/edits/Passes.h"
#include "harness/pipeline/Insertion.h"
#include "harness/plugin/InBuild.h"
#include "llvm/Support/CommandLine.h"

using namespace llvm;
using namespace regproof;

static cl::opt<bool> UseEngine(
    "regproof-engine",
    cl::desc("Run regproof's PHI elimination and coalescer in place of "
             "LLVM's, and check nothing"));

static cl::opt<std::string> Reports(
    "regproof-reports", cl::value_desc("folder"),
    cl::desc("Leave a JSON report of each module, for 'regproof report'"));

static void extend(TargetMachine &, legacy::PassManagerBase &Passes,
                   TargetPassConfig *Config) {
  ExitOnError("regproof: ")(harness::Insertion::asked()).applyTo(*Config);
  if (UseEngine)
    engine::substituteEnginePasses(*Config);
  else
    harness::checkInBuild(Passes, *Config, Reports);
}

static const compat::PipelineHook Hook(extend);

[[maybe_unused]] static const bool IsLoaded = [] {
  engine::registerEnginePasses();
  fuzz::registerEditPasses();
  if (!compat::HasPipelineHooks)
    errs() << "regproof: this LLVM lets no plugin into its pipeline, so "
              "nothing is checked and only -run-pass reaches the engine\n";
  return true;
}();
