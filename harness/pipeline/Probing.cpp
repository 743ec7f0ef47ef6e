#include "harness/pipeline/Probing.h"
#include "harness/pipeline/Names.h"

using namespace llvm;

namespace regproof::harness {

void ProbingManager::addCheckpoint(StringRef After) {
  Trailing = LastCheckpoint = new Probe(Watcher, Skips);
  Trailing->At = Checkpoint{After};
  Inner.add(Trailing);
}

void ProbingManager::add(Pass *P) {
  if (P->getAsImmutablePass())
    return Inner.add(P);
  StringRef Name = Names.save(passName(*P));
  if (Name == "machineverifier")
    return KeepsVerifier ? Inner.add(P) : delete P;

  bool IsMachinePass = usesMachineCode(*P);
  bool IsLoopPass = P->getPassKind() == PT_Loop;
  if (IsMachinePass && LastCheckpoint)
    LastCheckpoint->At->Next = Name;

  if (P->getPassKind() == PT_Module) {
    if (LastCheckpoint)
      LastCheckpoint->At->Waits = true;
    Inner.add(createModuleProbe(
        [this, Name](Module &) { Watcher.beforePass(nullptr, Name); }));
  } else if (!(IsLoopPass && InLoopPasses)) {
    // A probe between loop passes would change the order in which they run.
    if (!Trailing)
      Inner.add(Trailing = new Probe(Watcher, Skips));
    Trailing->Upcoming = Name;
  }
  Trailing = nullptr;
  InLoopPasses = IsLoopPass;

  Inner.add(P);
  if (IsMachinePass) {
    addCheckpoint(Name);
    MachinePasses.push_back(Name);
  }
}

} // namespace regproof::harness
