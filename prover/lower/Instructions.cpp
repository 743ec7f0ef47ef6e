#include "prover/lower/Instructions.h"
#include "compat/CodeGen.h"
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
    MachineInstr::NoConvergent | compat::SplitCopyFlag;

static uint32_t promisesOf(const MachineInstr &MI) {
  return (MI.getFlags() & ~PlacementFlags) * FirstOtherPromise |
         (MI.getFlag(MachineInstr::NoSWrap) ? NoSignedWrap : 0);
}

static void lowerResults(Operands &I) {
  Builder &Out = I.C.Out;
  bool MayBeExact = !raisesVisibly(I.MI);
  Out.freezeReads(!movesSpill(I));
  bool IsExact = MayBeExact && lowerExactly(I);
  if (!IsExact && lowerSpill(I))
    return;

  Out.freezeReads(true);
  if (!IsExact && I.unfold())
    IsExact = MayBeExact && lowerExactly(I);
  if (!IsExact)
    lowerUninterpreted(I);
  else if (I.desc().implicit_defs().size() > I.ImplicitResultsSet)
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
  return I.Branch;
}

} // namespace regproof::prover
