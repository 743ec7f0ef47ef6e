#include "triage/edit/Traits.h"
#include "llvm/CodeGen/MachineCycleAnalysis.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/CodeGen/TargetInstrInfo.h"

using namespace llvm;

namespace regproof::triage {

StringRef traitName(unsigned Id) {
  static constexpr StringLiteral Names[] = {
      "sub-register",    "partial-def",   "tuple",
      "undef",           "implicit-def",  "tied",
      "commutable",      "early-clobber", "constant",
      "flags",           "call",          "reserved",
      "callee-saved",    "predicated",    "bundle",
      "landing-pad",     "debug-value",   "phi",
      "critical-edge",   "loop",          "nested-loop",
      "irreducible-loop"};
  static_assert(std::size(Names) == trait::Count);
  return Names[Id];
}

static void note(Traits &Found, trait::Id Id, bool IsThere) {
  if (IsThere)
    Found.set(Id);
}

static void noteOperand(const MachineOperand &MO,
                        const MachineRegisterInfo &MRI, Traits &Found) {
  Register R = MO.getReg();
  note(Found, trait::SubRegister, MO.getSubReg());
  note(Found, trait::PartialDef, MO.getSubReg() && MO.isDef());
  note(Found, trait::Undef, MO.isUndef() && MO.isUse());
  note(Found, trait::Tied, MO.isTied());
  note(Found, trait::EarlyClobber, MO.isEarlyClobber());
  if (R.isVirtual()) {
    const TargetRegisterClass *RC = MRI.getRegClassOrNull(R);
    note(Found, trait::Tuple,
         RC && RC->CoveredBySubRegs && RC->HasDisjunctSubRegs);
  } else if (!MRI.reservedRegsFrozen()) {
    return;
  } else if (MRI.isReserved(R)) {
    note(Found, trait::Reserved, !MO.isImplicit());
  } else if (!MRI.isAllocatable(R)) {
    note(Found, trait::Flags, MO.isUse() && !MO.getParent()->isTerminator());
  } else if (!MO.isImplicit()) {
    for (const MCPhysReg *Saved = MRI.getCalleeSavedRegs(); *Saved; ++Saved)
      note(Found, trait::CalleeSaved, *Saved == R);
  }
}

static void noteInstr(const MachineInstr &MI, Traits &Found) {
  const MachineFunction &MF = *MI.getMF();
  note(Found, trait::DebugValue, MI.isDebugInstr());
  if (MI.isDebugInstr())
    return;
  note(Found, trait::ImplicitDef, MI.isImplicitDef());
  note(Found, trait::Commutable, MI.getDesc().isCommutable());
  note(Found, trait::Constant,
       MI.getDesc().isRematerializable() && MI.isAsCheapAsAMove() &&
           !MI.isTransient());
  note(Found, trait::Call, MI.isCall());
  note(Found, trait::Predicated,
       !MI.isTerminator() &&
           MF.getSubtarget().getInstrInfo()->isPredicated(MI));
  note(Found, trait::Bundle, MI.isBundled());
  note(Found, trait::Phi, MI.isPHI());
  for (const MachineOperand &MO : MI.operands())
    if (MO.isReg() && MO.getReg())
      noteOperand(MO, MF.getRegInfo(), Found);
}

Traits traitsOf(MachineFunction &MF) {
  Traits Found;
  MachineCycleInfo Cycles;
  Cycles.compute(MF);
  for (const MachineBasicBlock &MBB : MF) {
    note(Found, trait::LandingPad, MBB.isEHPad());
    for (const MachineBasicBlock *Succ : MBB.successors())
      note(Found, trait::CriticalEdge,
           MBB.succ_size() > 1 && Succ->pred_size() > 1);
    if (const MachineCycle *Cycle = Cycles.getCycle(&MBB)) {
      Found.set(trait::Loop);
      note(Found, trait::NestedLoop, Cycle->getDepth() > 1);
      note(Found, trait::IrreducibleLoop, !Cycle->isReducible());
    }
    for (const MachineInstr &MI : MBB.instrs())
      noteInstr(MI, Found);
  }
  return Found;
}

} // namespace regproof::triage
