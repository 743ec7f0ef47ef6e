// A COPY is no instruction yet, and the target has one only for some pairs of
// registers. So a pass may make any copy within a bank, and others only as
// there were before.

#include "prover/legal/Checks.h"
#include "targets/Description.h"
#include "targets/Registers.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"

using namespace llvm;

namespace regproof::prover {

using targets::Bank, targets::RegisterPart;

constexpr LegalityRule NewCopy{
    "new-copy", Policy::Doubtful,
    "it is not known whether the target can copy between these registers",
    true};
constexpr LegalityRule NoCopy{
    "new-copy", Policy::Doubtful,
    "no later pass makes a copy of this instruction with these registers",
    true};
constexpr LegalityRule LacksSubRegister{
    "operand-class", Policy::Doubtful,
    "some registers of a class lack the sub-register that is written", true};
constexpr LegalityRule FenceLost{
    "sequence-changed", Policy::Kept,
    "a fence is gone, so later passes may reassociate across it"};

/// Sub-register \p Index of the register of \p MO, or of one that it might get.
static MCRegister representative(const Inspection &In, const MachineOperand &MO,
                                 unsigned Index = 0) {
  if (!MO.isReg() || !MO.getReg())
    return {};
  auto Part = [&](MCRegister R, unsigned Of) {
    return R && Of ? In.TRI.getSubReg(R, Of) : R;
  };
  if (MCRegister R = In.physical(MO))
    return Part(R, Index);
  if (const TargetRegisterClass *RC = In.MRI.getRegClassOrNull(MO.getReg()))
    for (MCRegister Whole : *RC)
      if (MCRegister R = Part(Part(Whole, MO.getSubReg()), Index))
        return R;
  return {};
}

/// Equal for the registers among which any target can copy.
static std::optional<hash_code> kindOf(const Inspection &In, MCRegister R) {
  ArrayRef<RegisterPart> Parts = In.Registers.parts(R);
  if (Parts.empty())
    return std::nullopt;
  // Outside the banks, those of a kind differ only in their numbers.
  StringRef Family;
  if (Parts[0].In == Bank::Other)
    Family = StringRef(In.TRI.getName(
                           In.Registers.registersIn(Parts[0].Cell).front()))
                 .take_until(isDigit);
  bool IsSpaced = Parts.size() > 1 && Parts[1].Cell == Parts[0].Cell + 2;
  return hash_combine(Parts[0].In, Parts[0].Width, Parts.size(), IsSpaced,
                      Family);
}

static void checkPair(Inspection &In, const MachineInstr &MI, MCRegister To,
                      MCRegister From) {
  std::optional<hash_code> ToKind = kindOf(In, To), FromKind = kindOf(In, From);
  auto IsReserved = [&](MCRegister R) {
    return In.MRI.reservedRegsFrozen() && In.MRI.isReserved(R);
  };
  if (!ToKind || !FromKind)
    return;
  ArrayRef<RegisterPart> Parts = In.Registers.parts(To);
  // Only a vector unit is sure to copy a tuple, and only one of its own.
  bool IsOddTuple =
      Parts.size() > 1 && (Parts[0].In != Bank::Vector ||
                           !In.Target.copiesTuples(In.MF, Parts[0].Width));
  // Few instructions can name the stack pointer.
  auto IsPointer = [&](MCRegister R) {
    return In.TRI.regsOverlap(R, targets::stackPointerOf(In.MF));
  };
  if (IsReserved(To) && IsReserved(From) &&
      MI.getOperand(0).getReg().isPhysical())
    In.raise({NewCopy, &MI, hash_combine(To.id(), From.id())});
  else if (ToKind != FromKind || To == In.Registers.Flags || IsOddTuple)
    In.raise(
        {NewCopy, &MI,
         hash_combine(*ToKind, *FromKind, IsPointer(To), IsPointer(From))});
}

/// The model has these move bits, which they do only with some registers.
static void checkIsLowered(Inspection &In, const MachineInstr &MI) {
  auto IsPhysical = [](const MachineOperand &MO) {
    return MO.isReg() && MO.getReg().isPhysical();
  };
  bool NeedsVirtual = MI.isPHI() || MI.isInsertSubreg() || MI.isRegSequence();
  bool KillsIntoAnother =
      MI.isKill() && MI.getNumExplicitOperands() > 1 &&
      MI.getOperand(0).isReg() && MI.getOperand(0).isDef() &&
      MI.getOperand(0).getReg().isVirtual() && !MI.getOperand(0).isDead() &&
      !In.coincide(MI.getOperand(0), MI.getOperand(1));
  if (MI.isExtractSubreg() || KillsIntoAnother ||
      (NeedsVirtual && any_of(MI.explicit_operands(), IsPhysical)))
    In.raise({NoCopy, &MI, MI.getOpcode()});
}

static void checkInsertion(Inspection &In, const MachineInstr &MI,
                           const MachineOperand &From, unsigned Index) {
  const MachineOperand &To = MI.getOperand(0);
  checkPair(In, MI, representative(In, To, Index), representative(In, From));
  if (!To.isReg() || !To.getReg().isVirtual() || In.physical(To))
    return;
  if (const TargetRegisterClass *RC = In.MRI.getRegClassOrNull(To.getReg());
      RC && In.TRI.getSubClassWithSubReg(RC, Index) != RC)
    In.raise({LacksSubRegister, &MI, hash_combine(RC->getID(), Index)});
}

void inspectCopy(Inspection &In, const MachineInstr &MI) {
  auto CheckWhole = [&](unsigned At) {
    checkPair(In, MI, representative(In, MI.getOperand(0)),
              representative(In, MI.getOperand(At)));
  };
  checkIsLowered(In, MI);
  bool IsFence = MI.getOpcode() == TargetOpcode::ARITH_FENCE;
  if (IsFence)
    In.raise({FenceLost, &MI});
  if (MI.isCopy() || MI.isInsertSubreg() || IsFence)
    CheckWhole(1);
  for (unsigned At = 1; MI.isPHI() && At < MI.getNumOperands(); At += 2)
    CheckWhole(At);
  // These become copies, of each register that an index follows.
  if (MI.isInsertSubreg() || MI.isSubregToReg() || MI.isRegSequence())
    for (auto [From, Index] :
         zip(drop_begin(MI.operands()), drop_begin(MI.operands(), 2)))
      if (From.isReg() && Index.isImm() &&
          uint64_t(Index.getImm()) < In.TRI.getNumSubRegIndices())
        checkInsertion(In, MI, From, Index.getImm());
}

} // namespace regproof::prover
