#include "prover/lower/Instructions.h"
#include "compat/Facts.h"
#include "prover/lower/Meanings.h"
#include "prover/lower/Moves.h"
#include "prover/lower/Spills.h"
#include "prover/lower/Uninterpreted.h"

using namespace llvm;

namespace regproof::prover {

/// The flags that say how an instruction is placed or printed, and promise
/// nothing of its values.
constexpr uint32_t PlacementFlags =
    MachineInstr::FrameSetup | MachineInstr::FrameDestroy |
    MachineInstr::BundledPred | MachineInstr::BundledSucc |
    MachineInstr::NoMerge | MachineInstr::Unpredictable |
    MachineInstr::NoConvergent | compat::splitCopyFlag();

static uint32_t promisesOf(const MachineInstr &MI) {
  return (MI.getFlags() & ~PlacementFlags) * FirstOtherPromise |
         (MI.getFlag(MachineInstr::NoSWrap) ? NoSignedWrap : 0);
}

/// A shift only moves bits, and leaves no node to carry what it promises. This
/// one does, and has the checker ask whether Before promised the same.
static void addPromise(Operands &I, NodeId First) {
  const Graph &Terms = I.C.Out.terms();
  uint32_t Flags =
      I.MI.getFlags() &
      (MachineInstr::NoUWrap | MachineInstr::NoSWrap | MachineInstr::IsExact);
  if (!Flags || any_of(seq(First, Terms.size()),
                       [&](NodeId N) { return isExact(Terms[N].Kind); }))
    return;
  std::string Label = formatv("promise {0}", I.desc().getOpcode());
  SmallVector<Value, 2> Inputs;
  for (unsigned At : seq(I.numOperands()))
    if (I.isImm(At))
      Label += " " + itostr(I.imm(At));
    else if (!I.isDef(At) && !I.isZero(At) &&
             (!I.operand(At) || I.operand(At)->isReg()))
      Inputs.push_back(I.in(At, I.width(At)));
  I.C.Out.add({.MayTrap = true, .Payload = internLabel(Label)}, Inputs);
}

static void lowerResults(Operands &I) {
  Builder &Out = I.C.Out;
  NodeId First = Out.terms().size();
  bool MayBeExact = !raisesVisibly(I.MI);
  Out.freezeReads(!movesSpill(I));
  bool IsExact = MayBeExact && lowerExactly(I);
  if (!IsExact && lowerSpill(I))
    return;

  Out.freezeReads(true);
  if (!IsExact && I.unfold())
    IsExact = MayBeExact && lowerExactly(I);
  if (!IsExact)
    return lowerUninterpreted(I);
  addPromise(I, First);
  if (I.desc().implicit_defs().size() > I.ImplicitResultsSet)
    lowerImplicitResults(I);
}

std::optional<Condition> lowerInstruction(Context &C) {
  Operands I(C);
  const MachineInstr &MI = I.MI;
  if (I.numOperands() < I.desc().getNumOperands()) {
    C.giveUp("malformed-instruction", "an instruction lacks an operand");
    return std::nullopt;
  }
  C.Out.promise(promisesOf(MI));
  lowerResults(I);

  SmallVector<const MachineOperand *, 2> Notes;
  for (const MachineOperand &MO : MI.operands())
    if (MO.isRegMask())
      C.Registers.clobber(MO.getRegMask());
    else if (MO.isReg() && MO.isImplicit() && MO.isDef() && MO.getReg() &&
             !is_contained(I.desc().implicit_defs(), MO.getReg().id()))
      Notes.push_back(&MO);
  if (!MI.isCall())
    overwriteImplicitly(C, Notes);
  I.commit();
  if (I.facts().ClobbersFlags)
    C.Registers.forget(C.Bits.parts(C.Bits.Flags));
  return I.Branch;
}

} // namespace regproof::prover
