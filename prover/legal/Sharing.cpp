// Which operands of an instruction must share a register, and which must not.
// That holds also where their bits are undefined or dead.

#include "prover/legal/Checks.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"

using namespace llvm;

namespace regproof::prover {

constexpr LegalityRule BrokenTie{
    "tied-operands", Policy::Illegal,
    "two operands that are tied have different registers"};
constexpr LegalityRule FalseTie{
    BrokenTie.Name, Policy::Misencoded,
    "an input of inline assembly has a tie that its constraint does not give"};
constexpr LegalityRule EarlyOverlap{
    "early-clobber", Policy::Illegal,
    "an early-clobber result shares its register with an input"};
constexpr LegalityRule EarlyUnsaid{"early-clobber", Policy::Doubtful,
                                   "a result that must be apart from the "
                                   "inputs does not tell the allocator so"};
constexpr LegalityRule EarlyDropped{
    "early-clobber", Policy::Kept,
    "a call no longer says that it overwrites a register before its inputs "
    "are read"};
constexpr LegalityRule ResultOverlap{
    "overlapping-results", Policy::Illegal,
    "two results of an instruction share a register"};

/// The constraint of inline assembly that stands behind operand \p At, and the
/// operand that holds it.
static std::optional<std::pair<InlineAsm::Flag, unsigned>>
constraintOf(const MachineInstr &MI, unsigned At) {
  int FlagAt = MI.isInlineAsm() ? MI.findInlineAsmFlagIdx(At) : -1;
  if (FlagAt < 0)
    return std::nullopt;
  return std::pair(InlineAsm::Flag(MI.getOperand(FlagAt).getImm()), FlagAt);
}

static const MachineOperand *flaggedTie(const MachineInstr &MI, unsigned At) {
  return MI.getOperand(At).isTied() ? &MI.getOperand(MI.findTiedOperandIdx(At))
                                    : nullptr;
}

/// The result to which use \p At is tied. The text of assembly is written to
/// its constraints, whatever the flags say.
static const MachineOperand *tiedResult(const MachineInstr &MI, unsigned At) {
  if (!MI.isInlineAsm())
    return flaggedTie(MI, At);
  auto Own = constraintOf(MI, At);
  unsigned Wanted = 0;
  if (!Own || !Own->first.isRegUseKind() ||
      !Own->first.isUseOperandTiedToDef(Wanted))
    return nullptr;
  for (unsigned Def : seq<unsigned>(InlineAsm::MIOp_FirstOperand, At))
    if (unsigned Group = 0;
        MI.findInlineAsmFlagIdx(Def, &Group) >= 0 && Group == Wanted)
      return &MI.getOperand(Def + At - Own->second);
  return nullptr;
}

/// Whether the instruction itself asks that result \p At be apart from its
/// inputs, whatever the operand's flag says.
static bool demandsEarlyClobber(const MachineInstr &MI, unsigned At) {
  if (auto Own = constraintOf(MI, At))
    return Own->first.isRegDefEarlyClobberKind() || Own->first.isClobberKind();
  return MI.getDesc().getOperandConstraint(At, MCOI::EARLY_CLOBBER) >= 0;
}

static void checkTie(Inspection &In, const MachineInstr &MI, unsigned At) {
  const MachineOperand &Use = MI.getOperand(At), *Def = tiedResult(MI, At);
  if (Use.isTied() && flaggedTie(MI, At) != Def)
    In.raise({FalseTie, &MI});
  if (!Def || In.coincide(*Def, Use))
    return;
  // Until two-address lowering, a tie between virtual registers is only a wish.
  if ((In.physical(*Def) && In.physical(Use)) ||
      In.MF.getProperties().hasProperty(
          MachineFunctionProperties::Property::TiedOpsRewritten))
    In.raise({BrokenTie, &MI});
}

/// Any other implicit operand is a note on liveness.
static bool isReal(const MachineInstr &MI, const MachineOperand &MO) {
  const MCInstrDesc &Desc = MI.getDesc();
  return !MO.isImplicit() || constraintOf(MI, MO.getOperandNo()) ||
         is_contained(MO.isDef() ? Desc.implicit_defs() : Desc.implicit_uses(),
                      MO.getReg().id());
}

static void checkEarlyClobber(Inspection &In, const MachineInstr &MI,
                              unsigned At) {
  const MachineOperand &Def = MI.getOperand(At);
  bool IsDemanded = demandsEarlyClobber(MI, At);
  auto IsOpen = [&](const MachineOperand &MO) {
    return MO.isReg() && MO.getReg().isVirtual() && !In.physical(MO);
  };
  if (IsDemanded && !Def.isEarlyClobber() && any_of(MI.operands(), IsOpen))
    In.raise({EarlyUnsaid, &MI});
  // Only the flag tells of the scratch registers of a statepoint and its kin.
  if (Def.isEarlyClobber() && Def.isImplicit() && MI.getDesc().isCall())
    In.raise({EarlyDropped, &MI, In.physical(Def).id()});
  if ((!IsDemanded && !Def.isEarlyClobber()) || In.factsOf(MI).MayShareInput)
    return;
  // Assembly may claim the stack pointer, which addresses its operands all the
  // same.
  if (MI.isInlineAsm() && Def.isImplicit() && Def.getReg().isPhysical() &&
      In.MRI.reservedRegsFrozen() && In.MRI.isReserved(Def.getReg()))
    return;
  // A mere flag protects values, and an undefined input has none.
  for (const MachineOperand &Use : MI.all_uses())
    if ((IsDemanded || !Use.isUndef()) && In.overlap(Def, Use) &&
        isReal(MI, Use) && tiedResult(MI, Use.getOperandNo()) != &Def)
      In.raise({EarlyOverlap, &MI});
}

static void checkResult(Inspection &In, const MachineInstr &MI,
                        const MachineOperand &Def) {
  for (const MachineOperand &Other : MI.all_defs())
    if ((Other.isImplicit() || &Other > &Def) && isReal(MI, Other) &&
        In.overlap(Def, Other))
      In.raise({ResultOverlap, &MI});
}

void inspectSharing(Inspection &In, const MachineInstr &MI) {
  for (unsigned At : seq(MI.getNumOperands())) {
    const MachineOperand &MO = MI.getOperand(At);
    if (!MO.isReg() || !MO.getReg())
      continue;
    if (MO.isUse()) {
      checkTie(In, MI, At);
      continue;
    }
    if (!MI.isCopy())
      checkEarlyClobber(In, MI, At);
    if (!MO.isImplicit() && !In.factsOf(MI).MayShareResults)
      checkResult(In, MI, MO);
  }
}

} // namespace regproof::prover
