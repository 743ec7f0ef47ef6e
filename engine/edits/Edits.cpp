#include "engine/edits/Edits.h"
#include "compat/CodeGen.h"
#include "engine/edits/DebugValues.h"
#include "engine/edits/Rematerialize.h"
#include "engine/physical/LiveUnits.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/Statistic.h"
#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/MachineInstrBuilder.h"

using namespace llvm;

#define DEBUG_TYPE "regproof-edit"
ALWAYS_ENABLED_STATISTIC(NumMoved, "Instructions moved");
ALWAYS_ENABLED_STATISTIC(NumUsesReplaced, "Dominated uses replaced");
ALWAYS_ENABLED_STATISTIC(NumRangesSplit, "Ranges split");
ALWAYS_ENABLED_STATISTIC(NumSpilled, "Registers spilled");
ALWAYS_ENABLED_STATISTIC(NumRepeated, "Defs repeated at a use");
ALWAYS_ENABLED_STATISTIC(NumMerged, "Instructions merged");

namespace regproof::engine {

/// Whether an instruction can be put right before \p MI.
static bool admitsPredecessor(const MachineInstr &MI) {
  return !MI.isPHI() && !MI.isBundled() && !MI.isDebugInstr() &&
         !MI.isPosition() &&
         (!MI.isTerminator() ||
          MI.getIterator() == MI.getParent()->getFirstTerminator());
}

/// Whether an edge may leave the block of \p MI above it. Ranges do not show
/// that such an edge misses what \p MI writes.
static bool followsSideExit(const MachineInstr &MI) {
  const MachineBasicBlock &MBB = *MI.getParent();
  return any_of(MBB.successors(), [&](const MachineBasicBlock *Succ) {
    return (Succ->isEHPad() || Succ->isInlineAsmBrIndirectTarget()) &&
           std::any_of(MBB.instr_begin(), MI.getIterator(),
                       [&](const MachineInstr &Above) {
                         return leavesAt(Above, *Succ);
                       });
  });
}

/// Whether \p MO reads a value that another register could provide.
static bool isPlainRead(const MachineOperand &MO) {
  const MachineInstr &MI = *MO.getParent();
  return MO.isUse() && MO.readsReg() && !MO.isTied() && !MI.isBundled() &&
         !MI.isPHI() && !MI.isDebugInstr();
}

/// Two reads of a physical register count too, since one may be its kill.
static bool areIndependent(const MachineInstr &A, const MachineInstr &B,
                           const TargetRegisterInfo &TRI) {
  if (B.isCall() || B.isBundled() || B.isInlineAsm() || B.isPosition() ||
      B.isPHI() || B.isTerminator())
    return false;
  for (const MachineOperand &X : A.operands())
    for (const MachineOperand &Y : B.operands())
      if (X.isReg() && Y.isReg() && X.getReg() &&
          TRI.regsOverlap(X.getReg(), Y.getReg()) &&
          (X.isDef() || Y.isDef() || X.getReg().isPhysical()))
        return false;
  return true;
}

//   %0 = A          %1 = B
//   %1 = B    =>    %0 = A
//   use %0          use %0
bool moveBefore(Editor &E, MachineInstr &MI, MachineBasicBlock::iterator Pos) {
  MachineBasicBlock &MBB = *MI.getParent();
  MachineBasicBlock::iterator Here = MI;
  if (Pos == Here || !admitsPredecessor(MI) || MI.isTerminator() ||
      MI.isCall() || MI.mayLoadOrStore() || MI.hasUnmodeledSideEffects() ||
      MI.mayRaiseFPException())
    return false;
  bool GoesUp =
      E.slots().slotBefore(MBB, Pos.getInstrIterator()) < E.slots().slot(MI);
  if (!all_of(GoesUp ? make_range(Pos, Here) : make_range(std::next(Here), Pos),
              [&](const MachineInstr &Other) {
                return Other.isDebugInstr() || areIndependent(MI, Other, E.TRI);
              }))
    return false;

  auto DropDeadDebugUses = [&] {
    for (const MachineOperand &Def : MI.all_defs())
      if (Def.getReg().isVirtual()) {
        E.live().changed(Def.getReg());
        dropDeadDebugUses(E.live(), Def.getReg());
      }
  };
  // A debug use that the def passes is dead either before the move or after it.
  DropDeadDebugUses();
  E.live().removing(MI);
  MBB.splice(Pos, &MBB, Here);
  E.inserted(MI);
  DropDeadDebugUses();
  ++NumMoved;
  return true;
}

//   %1 = COPY %0          %1 = COPY %0
//   use %0          =>    use %1
unsigned replaceDominatedUses(Editor &E, MachineInstr &Copy) {
  if (!Copy.isFullCopy() || Copy.isBundled() || Copy.getOperand(1).isUndef() ||
      followsSideExit(Copy))
    return 0;
  Register New = Copy.getOperand(0).getReg(), Old = Copy.getOperand(1).getReg();
  if (!New.isVirtual() || !Old.isVirtual() || New == Old ||
      E.MRI.getRegClass(New) != E.MRI.getRegClass(Old))
    return 0;

  // The two are equal wherever a variable that only the copy writes, and that
  // each other def undefines, is live without a PHI value.
  Mentions OfOld = E.live().mentions(Old), OfNew = E.live().mentions(New);
  SmallVector<RangeEvent, 32> Events;
  for (const RegMention &M : concat<const RegMention>(OfOld, OfNew))
    if (M.Op->isDef())
      Events.push_back({M.At, M.Block,
                        M.Op->getParent() == &Copy ? RangeEvent::Write
                                                   : RangeEvent::Undefine});
    else if (M.Op->getReg() == Old)
      Events.push_back({M.At, M.Block, RangeEvent::Read});
  sort(Events);
  Range Equal = E.live().solve(Events);

  dropDeadDebugUses(E.live(), New);
  unsigned Count = 0;
  for (const RegMention &M : OfOld)
    if (const LiveSegment *Seen = Equal.before(M.At);
        Seen && !Seen->isPhiValue() && isPlainRead(*M.Op)) {
      M.Op->setReg(New);
      ++Count;
    }
  if (Count) {
    Copy.getOperand(0).setIsDead(false);
    E.touch(Copy);
  }
  NumUsesReplaced += Count;
  return Count;
}

//   use %0          use %0
//             =>    %1 = COPY %0
//   use %0          use %1
MachineInstr *splitRange(Editor &E, Register Reg, MachineInstr &Pos) {
  if (!admitsPredecessor(Pos) ||
      !E.live().range(Reg).before(E.slots().slot(Pos).with(CodeSlot::Block)))
    return nullptr;
  MachineInstr *Copy =
      BuildMI(*Pos.getParent(), Pos, DebugLoc(), E.TII.get(TargetOpcode::COPY),
              E.MRI.cloneVirtualRegister(Reg))
          .addReg(Reg);
  E.inserted(*Copy);
  replaceDominatedUses(E, *Copy);
  ++NumRangesSplit;
  return Copy;
}

/// Lets the target store or reload \p Reg before \p Pos, and numbers its work.
static void accessSlot(Editor &E, bool IsStore, MachineBasicBlock &MBB,
                       MachineBasicBlock::iterator Pos, Register Reg,
                       int Index) {
  MachineInstrSpan Span(Pos, &MBB);
  compat::accessStackSlot(IsStore, MBB, Pos, Reg, Index);
  for (MachineInstr &MI : make_range(Span.begin(), Pos))
    E.inserted(MI);
}

//   %0 = A          %1 = A; store %1
//   ...       =>    ...
//   use %0          %2 = reload; use %2
bool spillAroundUses(Editor &E, Register Reg) {
  SetVector<MachineInstr *> Users;
  for (const RegMention &M : E.live().mentions(Reg)) {
    MachineInstr &MI = *M.Op->getParent();
    if (!admitsPredecessor(MI) ||
        (M.Op->isDef() && (MI.isTerminator() || MI.isInlineAsm())))
      return false;
    Users.insert(&MI);
  }
  if (Users.empty())
    return false;

  for (const DebugUse &Use : debugUses(E.live(), Reg))
    Use.drop();
  const TargetRegisterClass &RC = *E.MRI.getRegClass(Reg);
  int Index = E.MF.getFrameInfo().CreateSpillStackObject(
      E.TRI.getSpillSize(RC), E.TRI.getSpillAlign(RC));
  for (MachineInstr *MI : Users) {
    auto [Reads, Writes] = MI->readsWritesVirtualRegister(Reg);
    Register Own = E.MRI.cloneVirtualRegister(Reg);
    MI->substituteRegister(Reg, Own, 0, E.TRI);
    MachineBasicBlock::iterator Pos = MI;
    if (Reads)
      accessSlot(E, /*IsStore=*/false, *MI->getParent(), Pos, Own, Index);
    if (Writes)
      accessSlot(E, /*IsStore=*/true, *MI->getParent(), std::next(Pos), Own,
                 Index);
  }
  E.touch(Reg);
  ++NumSpilled;
  return true;
}

//   %0 = MOV32ri 7          %0 = MOV32ri 7
//   ...               =>    ...
//   use %0                  %1 = MOV32ri 7; use %1
bool rematerializeAt(Editor &E, MachineOperand &Use) {
  MachineInstr &User = *Use.getParent();
  Register Reg = Use.getReg();
  if (!Reg.isVirtual() || !isPlainRead(Use) || !admitsPredecessor(User))
    return false;
  MachineInstr *Def = findRepeatableDef(E, Use);
  if (!Def || !areInputsAvailable(E, *Def, User))
    return false;

  MachineInstr &New = compat::repeatBefore(E.TII, *Def, User);
  New.clearKillInfo();
  Register Own = E.MRI.cloneVirtualRegister(Reg);
  New.getOperand(0).setReg(Own);
  Use.setReg(Own);
  E.inserted(New);
  E.touch(Reg);
  ++NumRepeated;
  return true;
}

//   %1 = COPY %0
//   use %1          =>    use %0
void replaceByMerged(Editor &E, ArrayRef<MachineInstr *> Old,
                     MachineInstr &Merged) {
  E.inserted(Merged);
  for (MachineInstr *MI : Old)
    E.erase(*MI);
  NumMerged += Old.size();
}

} // namespace regproof::engine
