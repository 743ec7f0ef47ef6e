#include "prover/lower/ReturnsTwice.h"
#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/CodeGen/PseudoSourceValue.h"

using namespace llvm;

namespace regproof::prover {

static const Function *calleeOf(const MachineInstr &Call) {
  const auto *Named =
      find_if(Call.operands(), [](auto &MO) { return MO.isGlobal(); });
  return Named == Call.operands_end() ? nullptr
                                      : dyn_cast<Function>(Named->getGlobal());
}

/// Once the frame is laid out, a proof takes the word of memory operands.
static bool mayName(const MachineInstr &MI, int Slot) {
  return MI.memoperands_empty() ||
         any_of(MI.memoperands(), [&](const MachineMemOperand *Access) {
           const auto *Place = dyn_cast_or_null<FixedStackPseudoSourceValue>(
               Access->getPseudoValue());
           return Place ? Place->getFrameIndex() == Slot : !Access->getValue();
         });
}

/// The spill slots that \p Code may write.
template <typename Range>
static void addWritten(const Context &C, Range &&Code, DenseSet<int> &Slots) {
  for (const MachineInstr &MI : Code) {
    if (MI.mayStore() || MI.isCall())
      for (const MachineOperand &MO : MI.operands())
        if (C.isSpillSlot(MO))
          Slots.insert(MO.getIndex());
    if (C.Code.HasFrame && MI.getDesc().mayStore())
      for (const SpillSlot &Slot : C.Stack.Slots)
        if (!Slot.IsForSaving && mayName(MI, Slot.Index))
          Slots.insert(Slot.Index);
  }
}

static bool rewritesSlot(const Context &C, const MachineInstr &Call) {
  const MachineBasicBlock &Own = *Call.getParent();
  DenseSet<int> Earlier, Later;
  addWritten(C, make_range(Own.instr_begin(), Call.getIterator()), Earlier);
  addWritten(C, make_range(Call.getIterator(), Own.instr_end()), Later);
  df_iterator_default_set<const MachineBasicBlock *> Above, Below;
  for (const MachineBasicBlock *Pred : Own.predecessors())
    for (const MachineBasicBlock *MBB : inverse_depth_first_ext(Pred, Above))
      addWritten(C, MBB->instrs(), Earlier);
  for (const MachineBasicBlock *Succ : Own.successors())
    for (const MachineBasicBlock *MBB : depth_first_ext(Succ, Below))
      addWritten(C, MBB->instrs(), Later);
  return any_of(Earlier, [&](int Slot) { return Later.contains(Slot); });
}

void checkSecondReturns(Context &C) {
  // Only SelectionDAG marks the function, and MIR need not have a body in IR.
  bool IsMarked = C.MF.exposesReturnsTwice();
  std::optional<bool> IRHasOne;
  for (auto [Id, MI] : enumerate(C.Captured.Instrs)) {
    bool IsBuiltin = C.Opcodes[MI->getOpcode()].ReturnsTwice;
    if (!MI->getDesc().isCall() && !IsBuiltin)
      continue;
    if (!IRHasOne)
      IRHasOne = C.MF.getFunction().callsFunctionThatReturnsTwice();
    // A call may have the attribute, though its callee does not.
    const Function *Callee = calleeOf(*MI);
    if (!IsBuiltin && !IsMarked && !*IRHasOne &&
        !(Callee && Callee->hasFnAttribute(Attribute::ReturnsTwice)))
      continue;
    C.Stack.ReturnsTwice = true;
    if (!rewritesSlot(C, *MI))
      continue;
    constexpr StringLiteral Why = "a spill slot is written both before and "
                                  "after a call that may return twice";
    // Slots are then memory, in any proof but that of the layout.
    if (C.Code.HasFrame) {
      C.Stack.Refusal = Why;
      return;
    }
    C.turnTo(Id);
    return C.giveUp("returns-twice", Why);
  }
  if (IsMarked && !C.Stack.ReturnsTwice)
    C.giveUp("returns-twice", "something other than a call may return twice");
}

} // namespace regproof::prover
