#include "targets/generic/Unwind.h"
#include "compat/Assembly.h"
#include "llvm/MC/MCDwarf.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;

namespace regproof::targets {

static void forget(CfiState &State, unsigned Register) {
  erase_if(State.Saved, [&](auto Place) { return Place.first == Register; });
}

static bool isOfStateStack(const MCCFIInstruction &CFI) {
  return CFI.getOperation() == MCCFIInstruction::OpRememberState ||
         CFI.getOperation() == MCCFIInstruction::OpRestoreState;
}

/// Returns false for a directive whose effect the state does not show in full.
static bool apply(const MCCFIInstruction &CFI, CfiState &State) {
  // It may undo an escape.
  if (State.Escapes && !isOfStateStack(CFI))
    State.Escapes = hash_combine(State.Escapes, CFI.getOperation(),
                                 is_contained({MCCFIInstruction::OpRestore,
                                               MCCFIInstruction::OpSameValue,
                                               MCCFIInstruction::OpOffset},
                                              CFI.getOperation())
                                     ? CFI.getRegister()
                                     : 0);
  switch (CFI.getOperation()) {
  case MCCFIInstruction::OpDefCfa:
    State.Offset = CFI.getOffset();
    [[fallthrough]];
  case MCCFIInstruction::OpDefCfaRegister:
    State.Base = CFI.getRegister();
    return true;
  case MCCFIInstruction::OpDefCfaOffset:
    State.Offset = CFI.getOffset();
    return true;
  case MCCFIInstruction::OpAdjustCfaOffset:
    State.Offset += CFI.getOffset();
    return true;
  case MCCFIInstruction::OpOffset: {
    forget(State, CFI.getRegister());
    std::pair Place(CFI.getRegister(), int64_t(CFI.getOffset()));
    State.Saved.insert(lower_bound(State.Saved, Place), Place);
    return true;
  }
  case MCCFIInstruction::OpRestore:
  case MCCFIInstruction::OpSameValue:
    if (CFI.getRegister() == State.StackPointer)
      break;
    forget(State, CFI.getRegister());
    return true;
  case MCCFIInstruction::OpNegateRAState:
    State.IsSigned = !State.IsSigned;
    return true;
  case MCCFIInstruction::OpRememberState:
  case MCCFIInstruction::OpRestoreState:
    return true;
  case MCCFIInstruction::OpGnuArgsSize:
    // It only says what the unwinder pops on its way to a landing pad.
    return false;
  case MCCFIInstruction::OpEscape:
    State.Escapes = hash_combine(State.Escapes, CFI.getValues());
    State.IsPartial = true;
    return false;
  default:
    break;
  }
  State.IsPartial = State.HasUnknown = true;
  return false;
}

const MCCFIInstruction *directiveOf(const MachineInstr &MI) {
  return MI.isCFIInstruction() && MI.getNumOperands() &&
                 MI.getOperand(0).isCFIIndex()
             ? &MI.getMF()
                    ->getFrameInstructions()[MI.getOperand(0).getCFIIndex()]
             : nullptr;
}

/// Only asynchronous tables describe an epilogue, and nothing follows a return.
bool togglesSigning(const OpcodeTable &Opcodes, const MachineInstr &MI) {
  RegionEdge Edge = Opcodes[MI.getOpcode()].Signing;
  if (Edge == RegionEdge::None || MI.getDesc().isReturn() ||
      !MI.getMF()->needsFrameMoves())
    return false;
  const Function &F = MI.getMF()->getFunction();
  return Edge == RegionEdge::Opens ||
         (F.getUWTableKind() == UWTableKind::Async && !F.hasMinSize());
}

const MCCFIInstruction *UnwindTables::effectOf(const MachineInstr &MI) const {
  static const MCCFIInstruction Toggle =
      MCCFIInstruction::createNegateRAState(nullptr);
  return MI.getDesc().isPseudo() && togglesSigning(Opcodes, MI)
             ? &Toggle
             : directiveOf(MI);
}

UnwindTables::UnwindTables(const MachineFunction &MF)
    : MF(MF), Opcodes(MF), Entries(MF.getNumBlockIDs()) {
  for (const MCCFIInstruction &CFI :
       compat::asmInfo(MF.getTarget()).getInitialFrameState())
    apply(CFI, Initial);
  Initial.StackPointer = Initial.Base;
  if (MF.empty())
    return;
  Entries[MF.front().getNumber()] = Initial;
  for (SmallVector<const MachineBasicBlock *> Work{&MF.front()};
       !Work.empty();) {
    const MachineBasicBlock &MBB = *Work.pop_back_val();
    CfiState State = *Entries[MBB.getNumber()];
    for (const MachineInstr &MI : MBB.instrs())
      if (const MCCFIInstruction *CFI = effectOf(MI))
        if (CfiState Old = State;
            apply(*CFI, State) && State == Old &&
            !(isOfStateStack(*CFI) ? State.HasUnknown : State.IsPartial))
          Restating.insert(&MI);
    for (const MachineBasicBlock *Succ : MBB.successors())
      if (std::optional<CfiState> &Entry = Entries[Succ->getNumber()]) {
        EdgesAgree &= *Entry == State;
      } else {
        Entry = State;
        Work.push_back(Succ);
      }
  }
  // Else a directive may change something on another way.
  if (!EdgesAgree)
    Restating.clear();
}

CfiState UnwindTables::after(const MachineInstr &MI, CfiState State) const {
  if (const MCCFIInstruction *CFI = effectOf(MI))
    apply(*CFI, State);
  return State;
}

hash_code UnwindTables::digestOfRestating() const {
  size_t Sum = 0;
  for (const MachineInstr *MI : Restating) {
    CfiState State;
    apply(*directiveOf(*MI), State);
    Sum += hash_combine(directiveOf(*MI)->getOperation(), State.Base,
                        State.Offset, ArrayRef(State.Saved));
  }
  return Sum;
}

bool UnwindTables::agree() const {
  CfiState Read = Initial;
  SmallVector<CfiState, 1> Remembered;
  for (const MachineBasicBlock &MBB : MF) {
    std::optional<CfiState> Meant = Entries[MBB.getNumber()];
    for (bool IsCompared = false; const MachineInstr &MI : MBB.instrs()) {
      const MCCFIInstruction *CFI = effectOf(MI);
      if (!CFI) {
        if (Meant && !MI.isMetaInstruction() &&
            !std::exchange(IsCompared, true) && *Meant != Read)
          return false;
        continue;
      }
      IsCompared = false;
      if (Meant)
        apply(*CFI, *Meant);
      apply(*CFI, Read);
      if (CFI->getOperation() == MCCFIInstruction::OpRememberState)
        Remembered.push_back(Read);
      if (CFI->getOperation() != MCCFIInstruction::OpRestoreState)
        continue;
      if (Remembered.empty())
        return false;
      Read = Remembered.pop_back_val();
    }
  }
  return EdgesAgree;
}

void UnwindTables::forEach(
    function_ref<void(const MachineInstr &, const CfiState &)> Visit) const {
  for (const MachineBasicBlock &MBB : MF) {
    std::optional<CfiState> State = Entries[MBB.getNumber()];
    if (!State)
      continue;
    for (const MachineInstr &MI : MBB.instrs()) {
      Visit(MI, *State);
      if (const MCCFIInstruction *CFI = effectOf(MI))
        apply(*CFI, *State);
    }
  }
}

} // namespace regproof::targets
