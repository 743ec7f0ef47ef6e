// In the last round of a tail-predicated loop, each vector instruction writes
// only some of its lanes. No operand says so, and the model does not know.

#include "targets/Inspection.h"
#include "targets/arm/ARM.h"
#include "targets/generic/Regions.h"
#include "llvm/ADT/DenseSet.h"

using namespace llvm;

namespace regproof::targets::arm {

constexpr LegalityRule PartialCopy{
    "tail-predication", Policy::Illegal,
    "a vector copy in a tail-predicated loop moves only some lanes, and its "
    "result outlives the loop"};
constexpr LegalityRule LoopChanged{
    "tail-predication", Policy::Fixed,
    "a tail-predicated loop, or the vector code around it, has changed"};

static bool isVectorRegister(const Inspection &In, const MachineOperand &MO) {
  if (!MO.isReg() || !MO.getReg())
    return false;
  const TargetRegisterClass *RC =
      MO.getReg().isVirtual() ? In.MRI.getRegClassOrNull(MO.getReg()) : nullptr;
  if (MO.getReg().isVirtual() && !RC)
    return false;
  const RegisterParts &Parts =
      RC ? In.Registers.elements(*RC) : In.Registers.parts(MO.getReg());
  return !Parts.empty() && Parts[0].In == Bank::Vector;
}

/// Whether \p MI copies a `$q` register, and says nothing of lanes that it
/// might leave.
static bool copiesWholeVector(const Inspection &In, const MachineInstr &MI) {
  if (!(In.factsOf(MI).Traits & MayCopyVector) ||
      MI.getNumOperands() < MI.getDesc().getNumOperands())
    return false;
  if (MI.isCopy())
    return isVectorRegister(In, MI.getOperand(0)) &&
           In.Registers.parts(In.physical(MI.getOperand(0))).size() > 1;
  const MachineOperand &Inactive =
      MI.getOperand(MI.getDesc().getNumOperands() - 1);
  return In.coincide(MI.getOperand(1), MI.getOperand(2)) && Inactive.isReg() &&
         Inactive.isUndef();
}

/// Whether what \p Copy writes is live where its block leaves the loop.
static bool outlivesLoop(const Inspection &In, const MachineInstr &Copy,
                         const DenseSet<const MachineInstr *> &InLoop) {
  MCRegister R = In.physical(Copy.getOperand(0));
  if (!R || !In.MRI.tracksLiveness())
    return false;
  for (const MachineInstr *MI = Copy.getNextNode(); MI; MI = MI->getNextNode())
    if (MI->modifiesRegister(R, &In.TRI))
      return false;
  return any_of(
      Copy.getParent()->successors(), [&](const MachineBasicBlock *Next) {
        return !Next->empty() && !InLoop.contains(&Next->instr_front()) &&
               any_of(Next->liveins(), [&](const auto &Live) {
                 return In.TRI.regsOverlap(Live.PhysReg, R);
               });
      });
}

static hash_code spelling(const Inspection &In, const MachineInstr &MI) {
  hash_code Hash = hash_value(MI.getOpcode());
  for (const MachineOperand &MO : MI.explicit_operands()) {
    MCRegister R = In.physical(MO);
    int64_t Number = R            ? R.id()
                     : MO.isReg() ? MO.getReg().id()
                     : MO.isImm() ? MO.getImm()
                     : MO.isFI()  ? MO.getIndex()
                                  : 0;
    Hash = hash_combine(Hash, Number);
  }
  return Hash;
}

static void checkTailLoops(Inspection &In) {
  auto EdgeOf = [&](const MachineInstr &MI) {
    unsigned Traits = In.factsOf(MI).Traits;
    return Traits & StartsTailLoop ? RegionEdge::Opens
           : Traits & EndsTailLoop ? RegionEdge::Closes
                                   : RegionEdge::None;
  };
  std::vector<const MachineInstr *> Enclosed = findEnclosed(In.MF, EdgeOf);
  DenseSet<const MachineInstr *> InLoop(Enclosed.begin(), Enclosed.end());
  for (const MachineInstr *MI : Enclosed)
    if (copiesWholeVector(In, *MI) && outlivesLoop(In, *MI, InLoop))
      In.raise({PartialCopy, MI});

  // What a register held before the loop shows through in its inactive lanes,
  // so the vector code outside counts too.
  hash_code Hash = 0;
  for (const MachineBasicBlock &MBB : In.MF)
    for (const MachineInstr &MI : MBB.instrs()) {
      if (MI.isMetaInstruction() || MI.isBundle())
        continue;
      if (InLoop.contains(&MI) || EdgeOf(MI) != RegionEdge::None ||
          any_of(MI.explicit_operands(), [&](const MachineOperand &MO) {
            return isVectorRegister(In, MO);
          }))
        Hash = hash_combine(Hash, spelling(In, MI), InLoop.contains(&MI));
    }
  In.raise({LoopChanged, Enclosed.empty() ? nullptr : Enclosed.front(), Hash});
}

void describeTailPredication(StringRef Name, OpcodeFacts &Facts) {
  if (matches(Name, "COPY MVE_VORR"))
    Facts.Traits |= MayCopyVector;
  if (matches(Name, "MVE_LETP MVE_LCTP"))
    Facts.Traits |= EndsTailLoop;
  if (matches(Name, "MVE_[DW]LSTP_*")) {
    Facts.Traits |= StartsTailLoop;
    Facts.FunctionChecks.push_back(checkTailLoops);
  }
}

} // namespace regproof::targets::arm
