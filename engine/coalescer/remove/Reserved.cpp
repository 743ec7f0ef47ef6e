// Copies from and to reserved registers, which no allocator can join.
//
//   %0 = COPY $xzr                  %0 = SUBXri %1, 16
//   STRXui %0, %1                   $sp = COPY %0
//     =>  STRXui $xzr, %1             =>  $sp = SUBXri %1, 16

#include "engine/coalescer/remove/Removals.h"
#include "engine/edits/DebugValues.h"
#include "llvm/ADT/Statistic.h"

using namespace llvm;

#define DEBUG_TYPE "regproof-coalescer"
ALWAYS_ENABLED_STATISTIC(NumReserved, "Copies of reserved registers removed");

namespace regproof::engine {

/// Whether each operand of \p Reg could name \p Phys, or its part, instead.
static bool canStandFor(const Editor &E, MCRegister Phys, Register Reg) {
  const TargetRegisterClass *RC = E.MRI.getRegClassOrNull(Reg);
  if (!RC || !RC->contains(Phys) || !E.MRI.isReserved(Phys) ||
      !E.MRI.hasOneDef(Reg))
    return false;
  return all_of(E.MRI.reg_nodbg_operands(Reg), [&](const MachineOperand &MO) {
    const MachineInstr &MI = *MO.getParent();
    if (MO.isTied() || MO.isEarlyClobber() || MI.isPHI() || MI.isBundled() ||
        MI.isInlineAsm() || MI.isRegSequence())
      return false;
    MCRegister Part =
        MO.getSubReg() ? E.TRI.getSubReg(Phys, MO.getSubReg()) : Phys;
    return Part && E.MRI.isReserved(Part) && (MO.isUse() || !MO.getSubReg());
  });
}

/// Whether \p Phys keeps the value that \p C reads while the copy is needed.
static bool staysUnchanged(Editor &E, const Copy &C, MCRegister Phys) {
  return E.MRI.isConstantPhysReg(Phys) ||
         all_of(E.live().range(C.Dst), [&](const LiveSegment &Seg) {
           return allInstrsIn(E, Seg, [&](const MachineInstr &MI) {
             return !MI.modifiesRegister(Phys, &E.TRI);
           });
         });
}

/// Whether nothing would notice if the def of the source wrote \p Phys.
static bool canWriteEarly(Editor &E, const Copy &C, MCRegister Phys) {
  MachineInstr &Def = *E.MRI.getOneDef(C.Src)->getParent();
  if (!E.MRI.hasOneNonDBGUse(C.Src) || Def.getParent() != C.MI->getParent() ||
      Def.isImplicitDef() || Def.modifiesRegister(Phys, &E.TRI) ||
      E.MRI.isConstantPhysReg(Phys))
    return false;
  LiveSegment Between{E.slots().slot(Def), E.slots().slot(*C.MI)};
  // An access to memory may depend on the stack pointer without naming it.
  return Between.Begin < Between.End &&
         allInstrsIn(
             E, Between,
             [&](const MachineInstr &MI) {
               return &MI == &Def || &MI == C.MI || MI.isDebugInstr() ||
                      !(MI.readsRegister(Phys, &E.TRI) ||
                        MI.modifiesRegister(Phys, &E.TRI) || MI.isCall() ||
                        MI.mayLoadOrStore() || MI.hasUnmodeledSideEffects());
             });
}

bool removeReservedCopy(Editor &E, const Copy &C) {
  if (C.Dst.isVirtual() == C.Src.isVirtual() || C.DstSub || C.SrcSub)
    return false;
  bool Reads = C.Dst.isVirtual();
  Register Reg = Reads ? C.Dst : C.Src;
  MCRegister Phys = Reads ? C.Src : C.Dst;
  if (!Phys || !canStandFor(E, Phys, Reg) ||
      !(Reads ? staysUnchanged(E, C, Phys) : canWriteEarly(E, C, Phys)))
    return false;

  if (!E.MRI.isConstantPhysReg(Phys))
    dropDeadDebugUses(E.live(), Reg);
  E.unlink(*C.MI);
  for (MachineOperand &MO : make_early_inc_range(E.MRI.reg_operands(Reg))) {
    MO.substPhysReg(Phys, E.TRI);
    if (MO.isUse())
      MO.setIsKill(false);
  }
  E.live().changed(Reg);
  ++NumReserved;
  return true;
}

} // namespace regproof::engine
