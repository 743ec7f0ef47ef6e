// Finds ARM code that names registers which its encoding has no room for.

#include "targets/arm/ARM.h"
#include "targets/generic/Checks.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;

namespace regproof::targets::arm {

constexpr LegalityRule MisencodedList{
    "misencoded", Policy::Misencoded,
    "an instruction's registers are not those that its encoding would name"};
constexpr LegalityRule BadPair{
    "register-pair", Policy::Illegal,
    "an LDRD or STRD does not name an even register and the next"};
constexpr LegalityRule OpenPair{
    .Name = "register-pair",
    .Is = Policy::Doubtful,
    .Clause =
        "an LDRD or STRD needs a later pass to mend its pair of registers",
    .MendedBy = "arm-ldst-opt"};

constexpr LegalityRule UnloweredObject{
    "operand-kind", Policy::Doubtful,
    "a stack object stands where frame lowering cannot resolve it", true};
constexpr LegalityRule OpenRegisters{"operand-class", Policy::Doubtful,
                                     "an allocator may choose registers for "
                                     "which an instruction has no encoding"};
constexpr LegalityRule WrongDirection{
    "operand-kind", Policy::Doubtful,
    "a list says that it reads what it loads, or writes what it stores"};
constexpr LegalityRule OddAlignment{
    "bad-immediate", Policy::Doubtful,
    "an access names an alignment that has no encoding", true};

constexpr unsigned StackPointer = 13, LinkRegister = 14, ProgramCounter = 15;

static auto listOf(const MachineInstr &MI) {
  return drop_begin(MI.explicit_operands(), MI.getDesc().getNumOperands() - 1);
}

/// A list of general registers is a set, and one of vector registers a range.
/// Its members have no class in LLVM, but the opcode says what they are.
template <Bank Of, unsigned Width>
static void checkList(Inspection &In, const MachineInstr &MI) {
  constexpr unsigned MaxDoubles = 16;
  constexpr bool IsRange = Of != Bank::General;
  if (Width == 64 && range_size(listOf(MI)) > MaxDoubles)
    return In.raise({MisencodedList, &MI});
  std::optional<unsigned> Last;
  for (const MachineOperand &MO : listOf(MI)) {
    MCRegister R = In.physical(MO);
    if (MO.isReg() && MO.isDef() != MI.getDesc().mayLoad())
      In.raise({WrongDirection, &MI});
    if (!R) {
      In.raise({OpenRegisters, &MI});
      continue;
    }
    const RegisterParts &Parts = In.Registers.parts(R);
    unsigned Number = In.TRI.getEncodingValue(R);
    if (Parts.size() != 1 || Parts[0].In != Of || Parts[0].Width != Width ||
        (!IsRange && Number == StackPointer) ||
        (Last && (IsRange ? Number != *Last + 1 : Number <= *Last)))
      return In.raise({MisencodedList, &MI});
    Last = Number;
  }
}

/// Thumb2 stores no `$pc`, and does not load it together with `$lr`.
static void checkWideList(Inspection &In, const MachineInstr &MI) {
  auto Has = [&](unsigned Number) {
    return any_of(listOf(MI), [&](const MachineOperand &MO) {
      MCRegister R = In.physical(MO);
      return R && In.TRI.getEncodingValue(R) == Number;
    });
  };
  if (Has(ProgramCounter) && (MI.getDesc().mayStore() || Has(LinkRegister)))
    In.raise({MisencodedList, &MI});
}

/// Before Armv8, a wide move may name `$sp` only once, and then sets no flags.
static void checkWideMove(Inspection &In, const MachineInstr &MI) {
  constexpr StringRef Need = "+v8";
  unsigned Count = count_if(seq(2U), [&](unsigned At) {
    MCRegister R = In.physical(MI.getOperand(At));
    return R && In.TRI.getEncodingValue(R) == StackPointer;
  });
  bool SetsFlags = MI.definesRegister(In.Registers.Flags, &In.TRI);
  if (Count + SetsFlags > 1 && !In.Target.provides(In.MF, Need))
    In.raise({MissingFeature, &MI, hash_value(Need), 1, Need});
}

/// Frame lowering mends narrow instructions only without Thumb2, and then only
/// those that are meant for the stack.
template <bool IsForStack>
static void checkNarrowObject(Inspection &In, const MachineInstr &MI) {
  if (any_of(MI.operands(), std::mem_fn(&MachineOperand::isFI)) &&
      (!IsForStack || In.Target.provides(In.MF, "+thumb2")))
    In.raise({UnloweredObject, &MI, MI.getOpcode()});
}

/// The index stands before the shift or offset.
static void checkIndex(Inspection &In, const MachineInstr &MI) {
  if (MI.getOperand(MI.findFirstPredOperandIdx() - 2).isFI())
    In.raise({UnloweredObject, &MI, MI.getOpcode()});
}

/// Any smaller number is encoded as 8.
static void checkNamedAlignment(Inspection &In, const MachineInstr &MI) {
  const MachineOperand &Bytes = MI.getOperand(MI.getDesc().getNumDefs() + 1);
  if (Bytes.isImm() && Bytes.getImm() &&
      !is_contained({8, 16, 32}, Bytes.getImm()))
    In.raise({OddAlignment, &MI, uint64_t(Bytes.getImm())});
}

/// Thumb's narrow lists have a bit for each of `$r0` to `$r7`, and some one for
/// \p Extra.
template <unsigned Extra>
static void checkNarrowList(Inspection &In, const MachineInstr &MI) {
  for (const MachineOperand &MO : listOf(MI))
    if (MCRegister R = In.physical(MO); R && In.TRI.getEncodingValue(R) >= 8 &&
                                        In.TRI.getEncodingValue(R) != Extra)
      return In.raise({MisencodedList, &MI});
}

/// Only the first of the vector registers with \p Width bits is encoded, and
/// the others follow \p Step apart.
template <unsigned Width, unsigned Step>
static void checkSpacing(Inspection &In, const MachineInstr &MI) {
  std::optional<unsigned> Last;
  for (const MachineOperand &MO : MI.explicit_operands()) {
    MCRegister R = In.physical(MO);
    if (!R || (MI.getDesc().mayLoad() && MO.isUse()))
      continue;
    const RegisterParts &Parts = In.Registers.parts(R);
    if (Parts.size() != 1 || Parts[0].In != Bank::Vector ||
        Parts[0].Width != Width)
      continue;
    unsigned Number = In.TRI.getEncodingValue(R);
    if (Last && Number != *Last + Step)
      return In.raise({MisencodedList, &MI});
    Last = Number;
  }
}

/// An allocator need not heed the rule, since LLVM splits a bad pair afterwards
/// if it optimizes. So a pair that is still open counts as a bad one does.
template <unsigned At>
static void checkPair(Inspection &In, const MachineInstr &MI) {
  const MachineOperand &Low = MI.getOperand(At), &High = MI.getOperand(At + 1);
  // The index follows the base.
  if (const MachineOperand &Index =
          MI.getOperand(MI.findFirstPredOperandIdx() - 2);
      Low.isReg() && Low.isDef() &&
      (In.overlap(Low, Index) || In.overlap(High, Index)))
    In.raise({SharedRegister, &MI});
  bool IsMended = In.MF.getTarget().getOptLevel() != CodeGenOptLevel::None &&
                  !In.MF.getFunction().hasOptNone();
  MCRegister First = In.physical(Low), Second = In.physical(High);
  if (!First || !Second) {
    bool AreHalves = Low.isReg() && High.isReg() &&
                     Low.getReg() == High.getReg() &&
                     Low.getSubReg() < High.getSubReg();
    // LLVM makes such pairs while the function is in SSA form.
    if (!AreHalves)
      In.raise({.Rule = OpenPair,
                .At = &MI,
                .IsPrecedent = IsMended && In.MRI.isSSA()});
    return;
  }
  unsigned Number = In.TRI.getEncodingValue(First);
  if (Number % 2 == 0 && Number < LinkRegister &&
      In.TRI.getEncodingValue(Second) == Number + 1)
    return;
  In.raise({IsMended ? OpenPair : BadPair, &MI});
}

/// For an instruction of which one of the first \p Count registers must be
/// high. Raises a doubt if that is up to the allocator.
static bool hasOnlyLowRegisters(Inspection &In, const MachineInstr &MI,
                                unsigned Count = 2) {
  auto IsLow = [&](MCRegister R) { return In.TRI.getEncodingValue(R) < 8; };
  bool IsOpen = false;
  for (const MachineOperand &MO :
       make_range(MI.operands_begin(), MI.operands_begin() + Count)) {
    MCRegister R = In.physical(MO);
    const TargetRegisterClass *RC = MO.isReg() && MO.getReg().isVirtual()
                                        ? In.MRI.getRegClassOrNull(MO.getReg())
                                        : nullptr;
    if (R ? !IsLow(R) : !RC || none_of(*RC, IsLow))
      return false;
    IsOpen |= !R;
  }
  if (IsOpen)
    In.raise({OpenRegisters, &MI});
  return !IsOpen;
}

static void checkHighCompare(Inspection &In, const MachineInstr &MI) {
  if (hasOnlyLowRegisters(In, MI))
    In.raise({MisencodedList, &MI});
}

/// It updates its base, unless it loads that.
static void checkHiddenUpdate(Inspection &In, const MachineInstr &MI) {
  if (none_of(listOf(MI),
              [&](auto &MO) { return In.coincide(MO, MI.getOperand(0)); }))
    checkUnmodelled(In, MI);
}

/// Before version 6, Thumb moves between low registers only by setting the
/// flags.
static void checkLowMove(Inspection &In, const MachineInstr &MI) {
  constexpr StringRef Need = "+v6";
  if (!In.Target.provides(In.MF, Need) && hasOnlyLowRegisters(In, MI))
    In.raise({MissingFeature, &MI, hash_value(Need), 1, Need});
}

/// Likewise it adds them, until Thumb2 and Armv6-M.
static void checkLowSum(Inspection &In, const MachineInstr &MI) {
  constexpr StringRef Need = "+v6m";
  if (!In.Target.provides(In.MF, Need) && hasOnlyLowRegisters(In, MI, 3))
    In.raise({MissingFeature, &MI, hash_value(Need), 1, Need});
}

/// Its result and its last input share a field, though LLVM does not tie them.
static void checkSharedField(Inspection &In, const MachineInstr &MI) {
  if (!In.coincide(MI.getOperand(0), MI.getOperand(2)))
    In.raise({MisencodedList, &MI});
}

void describeEncoding(StringRef Name, const MCInstrDesc &Desc,
                      OpcodeFacts &Facts) {
  bool HasList = Desc.isVariadic() && (Desc.mayLoad() || Desc.mayStore()) &&
                 !Desc.isCall() && (!Desc.isPseudo() || Name.ends_with("_RET"));
  if (HasList)
    Facts.Checks.push_back(matches(Name, "V??MS*") ? checkList<Bank::Vector, 32>
                           : matches(Name, "V* F*")
                               ? checkList<Bank::Vector, 64>
                               : checkList<Bank::General, 32>);
  else if (matches(Name, "VMOVSRR VMOVRRS"))
    Facts.Checks.push_back(checkSpacing<32, 1>);
  else if (!Desc.isPseudo() && matches(Name, "VLD[234]* VST[234]*"))
    Facts.Checks.push_back(Name.contains('q') ? checkSpacing<64, 2>
                                              : checkSpacing<64, 1>);
  else if (matches(Name, "LDRD STRD LDRD_P*"))
    Facts.Checks.push_back(checkPair<0>);
  else if (matches(Name, "STRD_P*"))
    Facts.Checks.push_back(checkPair<1>);
  else if (Name == "tCMPhir")
    Facts.Checks.push_back(checkHighCompare);
  else if (Name == "tMOVr")
    Facts.Checks.push_back(checkLowMove);
  else if (Name == "t2MOVr")
    Facts.Checks.push_back(checkWideMove);
  else if (Name == "tADDhirr")
    Facts.Checks.push_back(checkLowSum);
  else if (Name == "tADDrSP")
    Facts.Checks.push_back(checkSharedField);

  if (HasList && Name.starts_with("t2"))
    Facts.Checks.push_back(checkWideList);
  if (matches(Name, "t[A-Z]*") && Facts.Exact)
    Facts.Checks.push_back(matches(Name, "t[LS][DT]Rspi tADDframe")
                               ? checkNarrowObject<true>
                               : checkNarrowObject<false>);
  if (matches(Name, "t2[LS][DT]R*s [LS][DT]R*rs [LS][DT]R[HD] LDRS[HB]"))
    Facts.Checks.push_back(checkIndex);
  if (Facts.Access && Facts.Access->NamesAlignment)
    Facts.Checks.push_back(checkNamedAlignment);
  if (Name == "tLDMIA")
    Facts.Checks.push_back(checkHiddenUpdate);
  if (Name == "tPUSH")
    Facts.Checks.push_back(checkNarrowList<LinkRegister>);
  else if (Name.starts_with("tPOP"))
    Facts.Checks.push_back(checkNarrowList<ProgramCounter>);
  else if (matches(Name, "tLDMIA* tSTMIA*"))
    Facts.Checks.push_back(checkNarrowList<0>);
}

} // namespace regproof::targets::arm
