#include "targets/generic/Landings.h"
#include "targets/generic/Checks.h"
#include "llvm/CodeGen/MachineJumpTableInfo.h"
#include "llvm/IR/Function.h"

using namespace llvm;

namespace regproof::targets {

constexpr LegalityRule Misplaced{
    "misplaced-landing", Policy::Illegal,
    "the mark for indirect branches is not where they land"};
constexpr LegalityRule Unmarked{
    Misplaced.Name, Policy::Doubtful,
    "an indirect branch may land where there is no mark for it"};
constexpr LegalityRule MarkLost{
    "sequence-changed", Policy::Kept,
    "a mark for indirect branches is gone, or admits others"};

static unsigned admittedBy(const Inspection &In, const MachineInstr *MI) {
  LandingTest Admits = MI ? In.factsOf(*MI).Admits : nullptr;
  return Admits && MI->getNumOperands() >= MI->getDesc().getNumOperands()
             ? Admits(*MI)
             : 0;
}

/// What runs first when \p MBB is entered from afar.
static const MachineInstr *landingOf(const MachineBasicBlock &MBB) {
  auto Start = find_if(MBB.instrs(), [&](const MachineInstr &MI) {
    return !MBB.isEHPad() || MBB.isEHFuncletEntry() || MI.isEHLabel();
  });
  if (Start == MBB.instr_end())
    Start = MBB.instr_begin();
  const MachineInstr *First = Start == MBB.instr_end() ? nullptr
                              : emits(*Start)          ? &*Start
                                                       : nextEmitted(*Start);
  const MachineBasicBlock *Next = MBB.getNextNode();
  return First || !Next || mayBePadded(*Next) ? First : landingOf(*Next);
}

static SmallPtrSet<const MachineBasicBlock *, 8>
trackedTargets(const Inspection &In) {
  SmallPtrSet<const MachineBasicBlock *, 8> Targets;
  const MachineJumpTableInfo *Tables = In.MF.getJumpTableInfo();
  if (Tables && any_of(In.MF, [&](const MachineBasicBlock &MBB) {
        return any_of(MBB.terminators(), [&](const MachineInstr &MI) {
          return MI.isIndirectBranch() && !In.factsOf(MI).IsUntracked;
        });
      }))
    for (const MachineJumpTableEntry &Table : Tables->getJumpTables())
      Targets.insert(Table.MBBs.begin(), Table.MBBs.end());
  return Targets;
}

/// A second return is an indirect jump.
static void checkCall(Inspection &In, const MachineInstr &Call) {
  uint64_t Callee = 0;
  bool ReturnsTwice = false;
  for (const MachineOperand &MO : Call.operands())
    if (MO.isGlobal()) {
      const auto *F = dyn_cast<Function>(MO.getGlobal());
      ReturnsTwice |= F && F->hasFnAttribute(Attribute::ReturnsTwice);
      Callee = symbolKey(MO, 0);
    }
  const MachineInstr *Next = nextEmitted(Call);
  if (admittedBy(In, Next) & ForJumps)
    In.raise({MarkLost, Next, Callee});
  else if (ReturnsTwice)
    In.raise({Unmarked, &Call, Callee});
}

static void checkLandings(Inspection &In) {
  const Function &F = In.MF.getFunction();
  auto Targets = trackedTargets(In);
  for (const MachineBasicBlock &MBB : In.MF) {
    unsigned Needed = 0;
    if (MBB.isEntryBlock() && (!F.hasLocalLinkage() || F.hasAddressTaken()))
      Needed |= ForCalls;
    if (Targets.contains(&MBB) || MBB.hasAddressTaken() || MBB.isEHPad())
      Needed |= ForJumps;
    const MachineInstr *First = landingOf(MBB);
    unsigned Admitted =
        MBB.isEntryBlock() && mayBePadded(MBB) ? 0 : admittedBy(In, First);
    if (Needed & ~Admitted)
      In.raise({Unmarked, First,
                hash_combine(Needed, MBB.hasAddressTaken(), MBB.isEHPad())});
    if (Admitted)
      In.raise({MarkLost, First,
                hash_combine(Admitted, MBB.isEntryBlock(),
                             MBB.hasAddressTaken(), MBB.isEHPad())});
    // What also signs the return address may stand anywhere.
    for (const MachineInstr &MI : MBB.instrs())
      if (MI.getDesc().isCall())
        checkCall(In, MI);
      else if (&MI != First && admittedBy(In, &MI) &&
               MI.getDesc().implicit_defs().empty())
        if (const MachineInstr *Previous = previousEmitted(MI);
            !Previous || !Previous->getDesc().isCall())
          In.raise({Misplaced, &MI});
  }
}

void describeLanding(LandingTest Admits, OpcodeFacts &Facts) {
  Facts.Admits = Admits;
  Facts.FunctionChecks.push_back(checkLandings);
}

} // namespace regproof::targets
