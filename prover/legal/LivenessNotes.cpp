// The model takes what an instruction reads and writes from its opcode. Later
// passes take it from the operands, so those must tell the same.

#include "prover/legal/Checks.h"

using namespace llvm;

namespace regproof::prover {

constexpr LegalityRule Unlisted{
    "operand-kind", Policy::Doubtful,
    "an instruction lacks an implicit operand that its opcode has", true};
constexpr LegalityRule NotInternal{
    "operand-kind", Policy::Doubtful,
    "a read is marked internal, and no bundle defines its register", true};
constexpr LegalityRule NotWritten{
    "operand-kind", Policy::Doubtful,
    "an instruction claims to define a register that it leaves alone"};

/// Without its `$lr`, a call does not make the prologue save that.
static void checkListed(Inspection &In, const MachineInstr &MI,
                        ArrayRef<MCPhysReg> Described, bool IsDef) {
  // The stackifier does not list the top of the stack, which nothing tracks.
  auto IsOfStack = [&](MCRegister R) {
    return !IsDef && In.factsOf(MI).OnFloatStack &&
           In.Registers.isLostInCalls(In.Registers.parts(R).front().Cell);
  };
  for (MCPhysReg R : Described)
    if (!IsOfStack(R) && none_of(MI.operands(), [&](const MachineOperand &MO) {
          return MO.isReg() && MO.isDef() == IsDef && MO.getReg() == R;
        }))
      In.raise({Unlisted, &MI, hash_combine(MI.getOpcode(), R, IsDef)});
}

static bool isDefinedInBundle(const Inspection &In, const MachineOperand &MO) {
  for (const MachineInstr *MI = MO.getParent(); MI->isBundledWithPred();) {
    MI = MI->getPrevNode();
    if (!MI->isBundle() && MI->modifiesRegister(MO.getReg(), &In.TRI))
      return true;
  }
  return false;
}

/// Whether \p Def is no result, and no note on the liveness of a real operand.
static bool isStray(const Inspection &In, const MachineOperand &Def) {
  const MachineInstr &MI = *Def.getParent();
  // The KILL that stands for a copy of undefined bits is an IMPLICIT_DEF.
  if (MI.isKill())
    return none_of(MI.all_uses(), [&](const MachineOperand &Use) {
      return Use.isUndef() || In.overlap(Def, Use);
    });
  // A return that authenticates has the operands of both instructions.
  if (MI.isReturn() && In.factsOf(MI).Signing != targets::RegionEdge::None)
    return false;
  auto Overlaps = [&](MCPhysReg R) {
    return In.TRI.regsOverlap(R, Def.getReg());
  };
  return Def.isImplicit() && !MI.getDesc().isCall() && !MI.isInlineAsm() &&
         none_of(MI.getDesc().implicit_defs(), Overlaps) &&
         none_of(MI.explicit_operands(),
                 [&](const MachineOperand &MO) { return In.overlap(Def, MO); });
}

void inspectLivenessNotes(Inspection &In, const MachineInstr &MI) {
  checkListed(In, MI, MI.getDesc().implicit_defs(), /*IsDef=*/true);
  checkListed(In, MI, MI.getDesc().implicit_uses(), /*IsDef=*/false);
  // Until then, the model has a stray def overwrite its register.
  bool IsAllocated =
      In.MF.getFrameInfo().isCalleeSavedInfoValid() || !In.MRI.getNumVirtRegs();
  for (const MachineOperand &MO : MI.operands()) {
    if (!MO.isReg() || !MO.getReg())
      continue;
    if (MO.isInternalRead() && !isDefinedInBundle(In, MO))
      In.raise({NotInternal, &MI, MI.getOpcode()});
    // No pass trusts a def of a reserved register, such as the top of the x87
    // stack.
    if (IsAllocated && MO.isDef() && !MO.isDead() && isStray(In, MO) &&
        !(MO.getReg().isPhysical() && In.Reserved[MO.getReg().id()]))
      In.raise({NotWritten, &MI});
  }
}

} // namespace regproof::prover
