// The ways in which x86 addresses a symbol. The model has only the address, and
// the relocation must suit the instruction that carries it.

#include "targets/generic/Checks.h"
#include "targets/x86/X86.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;

namespace regproof::targets::x86 {

constexpr LegalityRule AbsoluteAddress{
    "absolute-address", Policy::Illegal,
    "a symbol is newly given by 32 absolute bits, which need not reach it",
    true};
constexpr LegalityRule BadTlsAccess{
    "broken-sequence", Policy::Illegal,
    "the linker cannot relax a thread-local offset in this instruction", true};

/// As MIR spells it, without the target's prefix; empty if there is none.
static StringRef flagOf(const Inspection &In, const MachineOperand &MO) {
  if (MO.getTargetFlags())
    for (auto [Flag, Name] :
         In.TII.getSerializableDirectMachineOperandTargetFlags())
      if (Flag == MO.getTargetFlags())
        return StringRef(Name).split('-').second;
  return "";
}

static bool hasRegister(const MachineInstr &MI, unsigned At) {
  return At < MI.getNumOperands() && MI.getOperand(At).isReg() &&
         MI.getOperand(At).getReg();
}

/// The linker rewrites the instruction that loads a thread-local offset, and so
/// must find one that it knows.
static void checkInitialExec(Inspection &In, const MachineOperand &MO) {
  const MachineInstr &MI = *MO.getParent();
  unsigned At = MO.getOperandNo();
  if (!(In.factsOf(MI).Traits & IsRelaxable) || At < Displacement)
    return In.raise({BadTlsAccess, &MI, MI.getOpcode()});
  In.raise({SymbolForm, &MI,
            hash_combine(symbolKey(MO),
                         In.TII.getName(MI.getOpcode()).contains("64"),
                         hasRegister(MI, At - Displacement + Base),
                         hasRegister(MI, At - Displacement + Index))});
}

/// A small offset that is new may be out of range, but need not be.
static void raiseAbsolute(Inspection &In, const MachineOperand &MO,
                          bool IsData) {
  In.raise({SymbolForm, MO.getParent(), symbolKey(MO)});
  MachineOperand Near = MO;
  if (MO.isGlobal() && isInt<21>(MO.getOffset()))
    Near.setOffset(0);
  if (IsData)
    In.raise({AbsoluteAddress, MO.getParent(), symbolKey(Near)});
}

/// Passes fold an address from one opcode into another, so mostly its reach
/// alone counts.
void X86Description::inspectSymbol(Inspection &In,
                                   const MachineOperand &MO) const {
  const MachineInstr &MI = *MO.getParent();
  unsigned At = MO.getOperandNo(), Traits = In.factsOf(MI).Traits;
  StringRef Flag = flagOf(In, MO);
  if (matches(Flag, "gottpoff gotntpoff indntpoff"))
    checkInitialExec(In, MO);
  // The range of an absolute symbol need not suit another encoding.
  if (matches(Flag, "got-absolute-address tls* tlvp*") ||
      (MO.isGlobal() && MO.getGlobal()->isAbsoluteSymbolRef()) ||
      (Traits & IsShortReaching && At + 1 == MI.getDesc().getNumOperands()))
    In.raise({SymbolForm, &MI, hash_combine(symbolKey(MO), MI.getOpcode())});
  // The linker takes the base, and no other register, to point at the table.
  if (Flag == "got" && At >= Displacement &&
      !hasRegister(MI, At - Displacement + Base))
    In.raise({SymbolForm, &MI, hash_combine(symbolKey(MO), Flag)});
  bool IsData = MO.isGlobal() || MO.isCPI() || MO.isJTI();
  bool IsCalled =
      MI.getOpcode() == TargetOpcode::PATCHABLE_TAIL_CALL
          ? At == 1
          : !At && (MI.getDesc().isCall() || MI.getDesc().isBranch());
  // These do not stand for a mere number, to which a pass might add or which it
  // might move into an immediate.
  if (matches(Flag,
              "plt got gotpcrel* *ttpoff gotntpoff indntpoff tls* tlvp*")) {
    const std::optional<AddressOperands> &Address = In.factsOf(MI).Address;
    In.raise({SymbolForm, &MI,
              hash_combine(symbolKey(MO), IsCalled,
                           Address && At == Address->First + Displacement,
                           MO.isJTI() ? 0 : MO.getOffset())});
  }
  if (In.Registers.PointerWidth != 64) {
    if (Flag.empty() && !IsCalled && In.MF.getTarget().isPositionIndependent())
      raiseAbsolute(In, MO, IsData);
    return;
  }

  enum : uint8_t { Relative, Called, Far, Absolute } Reach = Absolute;
  if (At >= Displacement && isRip(In, MI.getOperand(At - Displacement)))
    Reach = Relative;
  else if (IsCalled)
    Reach = Called;
  else if (Traits & IsFarReaching)
    Reach = Far;
  if (Reach == Relative
          ? matches(Flag, "tpoff dtpoff ntpoff gotoff got secrel abs8")
          : matches(Flag, "gotpcrel* gottpoff"))
    In.raise(
        {NotModelled, &MI, 0, 1, "a relocation that does not suit its base"});

  // There the symbols are negative, so it matters how their bits are extended.
  if (Reach == Absolute &&
      In.MF.getTarget().getCodeModel() == CodeModel::Kernel)
    In.raise({SymbolForm, &MI, hash_combine(symbolKey(MO), MI.getOpcode())});

  // The spiller makes pool entries of its own.
  if (Reach == Relative && MO.isCPI() && !MO.getTargetFlags() &&
      In.MF.getTarget().getCodeModel() != CodeModel::Large)
    return;
  if (Reach == Absolute)
    raiseAbsolute(In, MO, IsData);
  else
    In.raise({SymbolForm, &MI, hash_combine(symbolKey(MO), Reach)});
}

} // namespace regproof::targets::x86
