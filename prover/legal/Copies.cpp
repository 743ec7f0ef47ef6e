// A COPY is no instruction yet, and the target has one only for some pairs of
// registers. So a pass may make any copy within a bank, and others only as
// there were before.

#include "prover/legal/Checks.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"

using namespace llvm;

namespace regproof::prover {

using targets::Bank, targets::RegisterPart;

constexpr LegalityRule NewCopy{
    "new-copy", Policy::Doubtful,
    "it is not known whether the target can copy between these registers",
    true};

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
  return hash_combine(Parts[0].In, Parts[0].Width, Parts.size(), Family);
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
  bool IsGeneralPair = Parts.size() > 1 && Parts[0].In == Bank::General;
  if (IsReserved(To) && IsReserved(From) &&
      MI.getOperand(0).getReg().isPhysical())
    In.raise({NewCopy, &MI, hash_combine(To.id(), From.id())});
  else if (ToKind != FromKind || To == In.Registers.Flags || IsGeneralPair)
    In.raise({NewCopy, &MI, hash_combine(*ToKind, *FromKind)});
}

void inspectCopy(Inspection &In, const MachineInstr &MI) {
  if (MI.isCopy())
    return checkPair(In, MI, representative(In, MI.getOperand(0)),
                     representative(In, MI.getOperand(1)));
  // These become copies, of each register that an index follows.
  if (MI.isInsertSubreg() || MI.isSubregToReg() || MI.isRegSequence())
    for (auto [From, Index] :
         zip(drop_begin(MI.operands()), drop_begin(MI.operands(), 2)))
      if (From.isReg() && Index.isImm() &&
          uint64_t(Index.getImm()) < In.TRI.getNumSubRegIndices())
        checkPair(In, MI, representative(In, MI.getOperand(0), Index.getImm()),
                  representative(In, From));
}

} // namespace regproof::prover
