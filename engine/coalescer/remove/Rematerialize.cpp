// Replaces a copy by the cheap instruction that made its source.
//
//   %0 = MOV32ri 7           %0 = MOV32ri 7
//   $edi = COPY %0     =>    $edi = MOV32ri 7
//
// The def may be narrower than the copy, which leaves the rest to the hardware
// as the original did. It may also be wider, if the destination has room.

#include "engine/edits/Rematerialize.h"
#include "compat/CodeGen.h"
#include "engine/coalescer/join/Layout.h"
#include "engine/coalescer/remove/Removals.h"
#include "engine/physical/LiveUnits.h"
#include "llvm/ADT/Statistic.h"

using namespace llvm;

#define DEBUG_TYPE "regproof-coalescer"
ALWAYS_ENABLED_STATISTIC(NumRematerialized, "Copies rematerialized");

namespace regproof::engine {
namespace {

/// How the repeated def lies against what the copy writes.
struct Fit {
  /// What the instruction can write.
  const TargetRegisterClass *Class;
  /// The def is this part of what is copied, or the other way round. At most
  /// one is set.
  unsigned DefInCopy = 0, CopyInDef = 0;
  /// The part of the destination that those two speak of.
  unsigned DstSub = 0;
};

} // namespace

static std::optional<Fit> findFit(const Editor &E, const MachineInstr &Def,
                                  const Copy &C) {
  unsigned DefSub = Def.getOperand(0).getSubReg();
  Fit F{Def.getRegClassConstraint(0, &E.TII, &E.TRI)};
  if (!F.Class && !DefSub)
    F.Class = E.MRI.getRegClass(C.Src);
  if (!F.Class)
    return std::nullopt;
  if (DefSub == C.SrcSub) {
    F.DstSub = C.DstSub;
    return F;
  }
  if (!C.SrcSub)
    F.DefInCopy = DefSub;
  else if (E.TRI.composeSubRegIndices(DefSub, C.SrcSub) == C.SrcSub)
    F.CopyInDef = C.SrcSub;
  else
    return std::nullopt;
  if (!C.DstSub)
    return F;
  // A copy that keeps no other part may as well be as wide as the def.
  if (C.MI->isCopy() && C.DstSub == C.SrcSub && C.def().isUndef())
    return Fit{.Class = F.Class, .DstSub = DefSub};
  return std::nullopt;
}

/// Whether the parts of \p Wide outside \p Narrow are dead after \p MI.
static bool isRestDead(const Editor &E, const MachineInstr &MI, MCRegister Wide,
                       MCRegister Narrow) {
  SmallVector<unsigned> Rest;
  auto Forget = [&](MCRegister Reg) {
    forEachUnit(E.TRI, Reg, [&](unsigned Unit) { erase(Rest, Unit); });
  };
  auto IsNeeded = [&](MCRegister Reg) {
    bool Found = false;
    forEachUnit(E.TRI, Reg,
                [&](unsigned U) { Found |= is_contained(Rest, U); });
    return Found;
  };
  forEachUnit(E.TRI, Wide, [&](unsigned Unit) { Rest.push_back(Unit); });
  Forget(Narrow);

  const MachineBasicBlock &MBB = *MI.getParent();
  bool HasSideExit = MBB.hasEHPadSuccessor() || MBB.mayHaveInlineAsmBr();
  for (const MachineInstr *Next = MI.getNextNode(); Next && !Rest.empty();
       Next = Next->getNextNode()) {
    if (Next->isDebugInstr())
      continue;
    for (const MachineOperand &MO : Next->all_uses())
      if (isPhysical(MO) && MO.readsReg() && IsNeeded(MO.getReg()))
        return false;
    // Such a def may come too late to hide the value from a reader.
    if (Next->isBundled() || HasSideExit)
      continue;
    for (const MachineOperand &MO : Next->all_defs())
      if (isPhysical(MO))
        Forget(MO.getReg());
  }
  return none_of(MBB.successors(), [&](const MachineBasicBlock *Succ) {
    return !E.MRI.tracksLiveness() || any_of(Succ->liveins(), [&](auto &In) {
      return IsNeeded(In.PhysReg);
    });
  });
}

/// Puts \p Def in the place of \p C, writing \p SubReg of \p Reg.
static MachineInstr &replaceCopy(Editor &E, const Copy &C,
                                 const MachineInstr &Def, Register Reg,
                                 unsigned SubReg) {
  MachineInstr &New = compat::repeatBefore(E.TII, Def, *C.MI);
  New.setDebugLoc(C.MI->getDebugLoc());
  New.clearKillInfo();
  MachineOperand &Result = New.getOperand(0);
  Result.setReg(Reg);
  Result.setSubReg(SubReg);
  Result.setIsUndef(SubReg && !C.def().readsReg());
  Result.setIsDead(C.def().isDead());
  if (C.MI->peekDebugInstrNum() && Reg == C.Dst &&
      SubReg == C.def().getSubReg())
    E.MF.substituteDebugValuesForInst(*C.MI, New, 1);
  E.replace(*C.MI, New);
  E.touch(C.Src);
  for (const MachineOperand &Input : New.all_uses())
    E.touch(Input.getReg());
  return New;
}

static bool repeatIntoPhysical(Editor &E, const Copy &C,
                               const MachineInstr &Def, const Fit &F) {
  MCRegister Dst = C.Dst, Written = Dst;
  if (F.DefInCopy)
    Written = E.TRI.getSubReg(Dst, F.DefInCopy);
  else if (F.CopyInDef)
    Written = E.TRI.getMatchingSuperReg(Dst, F.CopyInDef, F.Class);
  if (C.DstSub || !Written || !F.Class->contains(Written) ||
      E.MRI.isReserved(Written) ||
      (F.CopyInDef && !isRestDead(E, *C.MI, Written, Dst)))
    return false;
  MachineInstr &New = replaceCopy(E, C, Def, Written, 0);
  if (Written != Dst)
    New.addOperand(
        MachineOperand::CreateReg(Dst, /*isDef=*/true, /*isImp=*/true));
  return true;
}

/// Makes all that \p Reg was the part \p Index of it.
static void widen(Editor &E, Register Reg, unsigned Index) {
  for (MachineOperand &MO : E.MRI.reg_operands(Reg)) {
    if (MO.isDef() && !MO.getSubReg())
      MO.setIsUndef();
    MO.setSubReg(E.TRI.composeSubRegIndices(Index, MO.getSubReg()));
  }
  for (auto &[Number, Phi] : E.MF.DebugPHIPositions)
    if (Phi.Reg == Reg)
      Phi.SubReg = E.TRI.composeSubRegIndices(Index, Phi.SubReg);
}

static bool repeatIntoVirtual(Editor &E, const Copy &C, const MachineInstr &Def,
                              const Fit &F) {
  const TargetRegisterClass *RC = E.MRI.getRegClassOrNull(C.Dst);
  unsigned SubReg = F.DefInCopy ? F.DefInCopy : F.DstSub;
  Layout L =
      RC ? findLayout(E.MRI, RC, SubReg, F.Class, F.CopyInDef) : Layout();
  auto IsPlain = [](const MachineInstr &MI) {
    return !MI.isBundled() && !MI.isPHI() && !MI.isRegSequence() &&
           !MI.isInsertSubreg();
  };
  if (!L || (L.DstIndex && !all_of(E.MRI.reg_instructions(C.Dst), IsPlain)))
    return false;

  E.MRI.setRegClass(C.Dst, L.Class);
  if (L.DstIndex)
    widen(E, C.Dst, L.DstIndex);
  replaceCopy(E, C, Def, C.Dst, SubReg);
  // Lanes that the copy defined may be undefined now.
  if (SubReg || C.DstSub || L.DstIndex || Def.isImplicitDef())
    E.touch(C.Dst);
  return true;
}

bool removeByRematerializing(Sweep &S, const Copy &C) {
  Editor &E = S.E;
  if (!C.Src.isVirtual() || !E.MRI.getRegClassOrNull(C.Src))
    return false;
  MachineInstr *Def = findRepeatableDef(E, C.source());
  if (!Def || !E.TII.isAsCheapAsAMove(*Def))
    return false;

  auto IsCurrent = [&](Register Reg) {
    return S.isCurrent(Reg, E.slots().slot(*Def)) &&
           S.isCurrent(Reg, E.slots().slot(*C.MI));
  };
  std::optional<Fit> F = findFit(E, *Def, C);
  if (!F || !IsCurrent(C.Src) ||
      !all_of(Def->all_uses(),
              [&](auto &MO) { return IsCurrent(MO.getReg()); }) ||
      !areInputsAvailable(E, *Def, *C.MI) ||
      !(C.Dst.isVirtual() ? repeatIntoVirtual : repeatIntoPhysical)(E, C, *Def,
                                                                    *F))
    return false;
  ++NumRematerialized;
  return true;
}

} // namespace regproof::engine
