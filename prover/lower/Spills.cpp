#include "prover/lower/Spills.h"
#include "compat/CodeGen.h"

using namespace llvm;

namespace regproof::prover {

static Value rotateRight(Graph &Terms, Value V, unsigned By) {
  return By ? Terms.concat(
                  {Terms.slice(V, By, V.Width - By), Terms.slice(V, 0, By)})
            : V;
}

/// The first operand that names a spill slot.
static std::optional<int> findSlot(const Operands &I) {
  for (unsigned At : seq(I.numOperands()))
    if (std::optional<int> Slot = I.spillSlot(At))
      return Slot;
  return std::nullopt;
}

bool movesSpill(const Operands &I) {
  auto IsUse = [](const MachineOperand &MO) {
    return MO.isReg() && MO.getReg() && MO.isUse();
  };
  return findSlot(I) && I.MI.mayLoad() != I.MI.mayStore() &&
         (I.MI.mayStore() || none_of(I.MI.explicit_operands(), IsUse));
}

/// The register that \p I moves to or from the start of its slot, if it does.
static Register spilledRegister(const Operands &I, bool IsKnownToTarget) {
  Register Moved;
  if (IsKnownToTarget) {
    for (unsigned At : seq(I.numOperands()))
      if (I.operand(At)->isReg() && !I.isZero(At))
        Moved = I.operand(At)->getReg();
    return Moved;
  }
  int Slot = 0;
  Moved = I.C.TII.isLoadFromStackSlot(I.MI, Slot);
  if (!Moved)
    Moved = I.C.TII.isStoreToStackSlot(I.MI, Slot);
  // LLVM's hooks overlook a segment or a vector predicate.
  bool HasOther =
      count_if(I.MI.explicit_operands(), [](const MachineOperand &MO) {
        return MO.isReg() && MO.getReg();
      }) > 1;
  return HasOther ? Register() : Moved;
}

/// A class may use only the low bits of its vector or mask registers.
static unsigned spilledWidth(Operands &I, unsigned At, int Slot) {
  unsigned Width = I.width(At);
  if (const auto &Shape = I.facts().Access; Shape && !Shape->IsScalable)
    Width = std::min(Width, 8 * Shape->Bytes);
  if (unsigned Bytes = compat::spilledBytes(I.C.TII, I.MI);
      isPowerOf2_32(Bytes))
    return std::min(Width, 8 * Bytes);
  const MachineOperand &MO = *I.operand(At);
  RegisterParts Parts = I.C.parts(MO.getReg(), MO.getSubReg());
  bool MayBeNarrower =
      isPowerOf2_32(Width) && Parts.size() == 1 && Parts[0].In != Bank::General;
  return MayBeNarrower ? std::min(Width, I.C.slotWidth(Slot)) : Width;
}

bool lowerSpill(Operands &I) {
  std::optional<int> Slot = findSlot(I);
  if (!Slot || I.isPredicated())
    return false;
  bool IsKnownToTarget = I.facts().IsSpill && I.facts().IsSpill(I);
  Register Moved = spilledRegister(I, IsKnownToTarget);
  for (unsigned At : seq(I.numOperands())) {
    if (!Moved || !I.operand(At)->isReg() || I.operand(At)->getReg() != Moved)
      continue;
    unsigned Width = spilledWidth(I, At, *Slot);
    // A rotation stands for a format, so that a reload in another goes wrong.
    unsigned By = IsKnownToTarget ? I.facts().SpillFormat : 0;
    Graph &Terms = I.C.Out.terms();
    if (I.isDef(At))
      I.out(At, rotateRight(Terms, I.load({.SpillSlot = Slot}, Width),
                            (Width - By) % Width));
    else
      I.store({.SpillSlot = Slot}, rotateRight(Terms, I.in(At, Width), By));
    return true;
  }
  return false;
}

} // namespace regproof::prover
