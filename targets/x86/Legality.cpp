// What x86 cannot encode, and its fixed sequences.

#include "targets/generic/Checks.h"
#include "targets/x86/X86.h"
#include "llvm/CodeGen/TargetInstrInfo.h"

using namespace llvm;

namespace regproof::targets::x86 {

constexpr LegalityRule HighByteWithRex{
    "high-byte-with-rex", Policy::Illegal,
    "an instruction names a high byte register, and needs a prefix that has "
    "none"};
constexpr LegalityRule BadAddress{
    "bad-address", Policy::Illegal,
    "no encoding has this scale, or an index beside $rip", true};
constexpr LegalityRule AbsoluteAddress{
    "absolute-address", Policy::Illegal,
    "a symbol is newly given by 32 absolute bits, which need not reach it",
    true};
constexpr LegalityRule BadTlsAccess{
    "broken-sequence", Policy::Illegal,
    "the linker cannot relax a thread-local offset in this instruction", true};
constexpr LegalityRule StrayLock{
    "broken-sequence", Policy::Illegal,
    "what follows a LOCK prefix does not update memory"};

constexpr StringRef LongMode = "+64bit-mode";

/// The bits of OpcodeFacts::Traits.
enum X86Trait : uint8_t {
  /// It has a REX or EVEX prefix whatever its registers.
  IsPrefixed = 1,
  /// Its immediate or address has 64 bits.
  IsFarReaching = 2,
  /// The linker can replace its load of a thread-local offset by a constant.
  IsRelaxable = 4,
};

static bool isRip(const Inspection &In, const MachineOperand &MO) {
  MCRegister R = In.physical(MO);
  return R && R == In.TRI.getProgramCounter();
}

static void checkByteRegisters(Inspection &In, const MachineInstr &MI) {
  bool HasHighByte = false, NeedsRex = In.factsOf(MI).Traits & IsPrefixed;
  for (const MachineOperand &MO : MI.explicit_operands()) {
    MCRegister R = In.physical(MO);
    if (!R || In.Registers.parts(R).empty())
      continue;
    RegisterPart Part = In.Registers.parts(R).front();
    unsigned Number = In.TRI.getEncodingValue(R);
    HasHighByte |= Part.Offset == 8;
    // Without the prefix, `$spl` to `$dil` would be the high bytes.
    NeedsRex |= Number >= (Part.Width == 8 && !Part.Offset ? 4U : 8U);
  }
  if (HasHighByte && NeedsRex)
    In.raise({HighByteWithRex, &MI});
  if (NeedsRex && !MI.isCopy() && In.Registers.PointerWidth != 64)
    In.raise({MissingFeature, &MI, hash_value(LongMode), 1, LongMode});
}

static void checkAddressAt(Inspection &In, const MachineInstr &MI,
                           unsigned First) {
  if (First + MemoryParts > MI.getNumOperands())
    return;
  const MachineOperand &By = MI.getOperand(First + Scale),
                       &Scaled = MI.getOperand(First + Index);
  if (!By.isImm() || !Scaled.isReg() || !Scaled.getReg())
    return;
  if (!is_contained({1, 2, 4, 8}, By.getImm()) ||
      isRip(In, MI.getOperand(First + Base)) || isRip(In, Scaled))
    In.raise({BadAddress, &MI, uint64_t(By.getImm())});
}

static unsigned firstMemoryOperand(const MCInstrDesc &Desc) {
  return find_if(Desc.operands(),
                 [](const MCOperandInfo &Info) {
                   return Info.OperandType == MCOI::OPERAND_MEMORY;
                 }) -
         Desc.operands().begin();
}

static void checkAccess(Inspection &In, const MachineInstr &MI) {
  checkAddressAt(In, MI, firstMemoryOperand(MI.getDesc()));
}

static void checkLea(Inspection &In, const MachineInstr &MI) {
  checkAddressAt(In, MI, 1);
}

/// The condition is the last operand.
static void checkCondition(Inspection &In, const MachineInstr &MI) {
  const MachineOperand &Code = MI.getOperand(MI.getDesc().getNumOperands() - 1);
  if (Code.isImm() && !isUInt<4>(Code.getImm()))
    In.raise({BadImmediate, &MI, uint64_t(Code.getImm())});
}

static void checkLock(Inspection &In, const MachineInstr &MI) {
  const MachineInstr *Next = nextEmitted(MI);
  if (!Next || !Next->mayLoad() || !Next->mayStore())
    In.raise({StrayLock, &MI});
}

void describeChecks(StringRef Name, const MCInstrDesc &Desc,
                    OpcodeFacts &Facts) {
  if (matches(Name, "MOV[SZ]X64rr8 CRC32r64r8* *_ND *_NF *_EVEX"))
    Facts.Traits |= IsPrefixed;
  if (matches(Name, "MOV64ri MOV*ao64 MOV*o64a"))
    Facts.Traits |= IsFarReaching;
  if (matches(Name, "MOV32rm MOV64rm ADD32rm ADD64rm* ADD64mr_*ND"))
    Facts.Traits |= IsRelaxable;
  // Each funclet has a prologue of its own.
  Facts.MayRepeat = Name.starts_with("SEH_");
  Facts.MayShareResults = Name.starts_with("MULX");

  if (matches(Name, "COPY *[A-Z]8[rm]* *X*rr8* CRC32r*r8* SETCCr"))
    Facts.Checks.push_back(checkByteRegisters);
  if (matches(Name, "LEA[136]*"))
    Facts.Checks.push_back(checkLea);
  else if (firstMemoryOperand(Desc) + MemoryParts <= Desc.getNumOperands())
    Facts.Checks.push_back(checkAccess);
  if (matches(Name, "JCC_1 SETCC[rm] CMOV[136]?r[rm]"))
    Facts.Checks.push_back(checkCondition);
  if (matches(Name, "*_PREFIX KCFI_CHECK"))
    Facts.Checks.push_back(checkGluedToNext);
  if (Name == "LOCK_PREFIX")
    Facts.Checks.push_back(checkLock);
  if (Name.starts_with("ENDBR"))
    Facts.Checks.push_back(checkLandingMark);
}

static bool isInitialExec(const Inspection &In, const MachineOperand &MO) {
  return MO.getTargetFlags() &&
         any_of(In.TII.getSerializableDirectMachineOperandTargetFlags(),
                [&](auto Flag) {
                  return Flag.first == MO.getTargetFlags() &&
                         Flag.second == StringRef("x86-gottpoff");
                });
}

/// Passes fold an address from one opcode into another, so only its reach
/// counts.
void X86Description::inspectSymbol(Inspection &In,
                                   const MachineOperand &MO) const {
  if (In.Registers.PointerWidth != 64)
    return;
  const MachineInstr &MI = *MO.getParent();
  unsigned At = MO.getOperandNo(), Traits = In.factsOf(MI).Traits;
  if (!(Traits & IsRelaxable) && isInitialExec(In, MO))
    In.raise({BadTlsAccess, &MI, MI.getOpcode()});

  enum : uint8_t { Relative, Far, Absolute } Reach = Absolute;
  if ((At >= Displacement && isRip(In, MI.getOperand(At - Displacement))) ||
      (!At && (MI.getDesc().isCall() || MI.getDesc().isBranch())))
    Reach = Relative;
  else if (Traits & IsFarReaching)
    Reach = Far;

  // The spiller makes pool entries of its own.
  if (Reach == Relative && MO.isCPI() && !MO.getTargetFlags())
    return;
  bool IsData = MO.isGlobal() || MO.isCPI() || MO.isJTI();
  In.raise({Reach == Absolute && IsData ? AbsoluteAddress : SymbolForm, &MI,
            hash_combine(symbolKey(MO), Reach)});
}

} // namespace regproof::targets::x86
