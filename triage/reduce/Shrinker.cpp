#include "triage/reduce/Shrinker.h"
#include "triage/edit/Repair.h"
#include "llvm/CodeGen/MachineFunction.h"

using namespace llvm;

namespace regproof::triage {

namespace {
/// IMPLICIT_DEFs, and reads that say `undef`.
struct Undefined {
  unsigned All = 0;
  unsigned Physical = 0;
  /// Those that make or copy an undefined value.
  unsigned Moved = 0;

  explicit Undefined(const MachineFunction &MF) {
    for (const MachineBasicBlock &MBB : MF)
      for (const MachineInstr &MI : MBB.instrs())
        for (const MachineOperand &MO : MI.operands())
          if (MO.isReg() && (MO.isDef() ? MI.isImplicitDef() : MO.isUndef())) {
            ++All;
            Physical += MO.getReg().isPhysical();
            Moved += MI.isTransient();
          }
  }
};
} // namespace

bool copiesUndefined(const MachineFunction &MF) { return Undefined(MF).Moved; }

bool Shrinker::applyToMir(const Shrink &Step, bool MustShorten) {
  Undefined Before(code());
  unsigned Size = code().getInstructionCount();
  Step();
  harness::Capturer Captures;
  // Or one input could take the place of another without end.
  MustShorten |= keepsDefined() && supplyInputs(code(), Captures);
  if (MustShorten && code().getInstructionCount() >= Size)
    return false;
  repairVirtRegs(code(), Captures);
  repairPhysRegs(code());
  // No compiler branches on undefined flags, and wrong code over undefined
  // values convinces nobody and cannot be run.
  Undefined After(code());
  return After.Physical <= Before.Physical &&
         (!keepsDefined() || After.All <= Before.All);
}

bool Shrinker::tryAll(function_ref<std::vector<Shrink>()> List,
                      bool MustShorten) {
  bool Progress = false;
  for (size_t Index = 0; hasTime();) {
    std::vector<Shrink> Steps = List();
    if (Index >= Steps.size())
      break;
    // After a success the next step has moved up into this place.
    if (attempt(Steps[Index], MustShorten))
      Progress = true;
    else
      ++Index;
  }
  return Progress;
}

void Shrinker::cutChunks(unsigned Chunk) {
  // Each may shrink the function so far that smaller runs do better.
  auto Try = [&](function_ref<std::vector<Shrink>()> List) {
    tryAll(
        [&] {
          return Chunk < code().getInstructionCount() ? List()
                                                      : std::vector<Shrink>();
        },
        /*MustShorten=*/true);
  };
  for (StandIn Choice :
       {StandIn::Input, StandIn::FirstOperand, StandIn::LastOperand})
    Try([&] { return cutShrinks(code(), Chunk, Choice); });
  for (bool Skips : {true, false})
    Try([&] { return pathShrinks(code(), Chunk, Skips); });
}

bool Shrinker::shrinkMir() {
  unsigned Before = code().getInstructionCount();
  // A step costs in proportion to the function, so those that can take much
  // away come first.
  constexpr unsigned Coarse = 16;
  unsigned Chunk = bit_floor(Before / (keepsDefined() ? 2 : 4) + 1);
  auto TryChunks = [&](unsigned Least) {
    for (; Chunk >= Least; Chunk /= 2) {
      if (keepsDefined())
        cutChunks(Chunk);
      if (!keepsDefined() || Chunk < Coarse)
        tryAll([&] { return instrShrinks(code(), Chunk); });
    }
  };
  TryChunks(Coarse);
  tryAll([&] { return exitShrinks(code()); });
  tryAll([&] { return blockShrinks(code()); });
  TryChunks(1);
  return code().getInstructionCount() < Before ||
         tryAll([&] { return operandShrinks(code()); });
}

bool Shrinker::shrinkIR(function_ref<Function &()> Subject) {
  bool Progress = false;
  for (unsigned Chunk = bit_floor(Subject().getInstructionCount() / 4 + 1);
       Chunk; Chunk /= 2)
    Progress |= tryAll([&] { return irShrinks(Subject(), Chunk); });
  return Progress;
}

} // namespace regproof::triage
