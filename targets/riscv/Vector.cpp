// The vector extension.
//
// A vector pseudo-instruction is an uninterpreted function of its operands,
// among which are its element width, policy, mask and the value that it passes
// through, and of its settings: see Settings.cpp. Its register classes and
// early clobbers say which operands may overlap.

#include "targets/generic/Checks.h"
#include "targets/riscv/VectorTypes.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;

namespace regproof::targets::riscv {

constexpr LegalityRule KeepsNothing{
    "vector-policy", Policy::Illegal,
    "a masked instruction is given a value to pass through, but is agnostic of "
    "both tail and mask, and so need keep none of it",
    true};
constexpr LegalityRule MoveWithoutType{
    "vector-type", Policy::Doubtful,
    "a vector register is moved where `vtype` may be invalid", true};

/// The bits of OpcodeFacts::Traits.
enum RISCVTrait : uint8_t { SetsVectorType = 1 };

/// In SSA form, a pass gives a pass-through only to have it kept. Later on,
/// joining registers may give one that means nothing.
static void checkPolicy(Inspection &In, const MachineInstr &MI) {
  constexpr int64_t TailAndMaskAgnostic = 3;
  const MachineOperand &Kept = MI.getOperand(1),
                       &Given =
                           MI.getOperand(MI.getDesc().getNumOperands() - 1);
  if (!In.MRI.isSSA() || !Given.isImm() ||
      Given.getImm() != TailAndMaskAgnostic || !Kept.isReg() ||
      !Kept.getReg().isVirtual() || Kept.isUndef())
    return;
  if (const MachineInstr *Def = In.MRI.getUniqueVRegDef(Kept.getReg());
      Def && !Def->isImplicitDef())
    In.raise({KeepsNothing, &MI});
}

/// A move of whole registers heeds no field of `vtype`, but traps if that is
/// invalid, as it may be at the entry and after a call.
static void checkMoves(Inspection &In) {
  // Once the `vsetvli`s are inserted, none will be for a copy that lacks one.
  bool AreInserted =
      any_of(In.MF,
             [&](const MachineBasicBlock &MBB) {
               return any_of(MBB.instrs(), [&](const MachineInstr &MI) {
                 return !(In.factsOf(MI).Traits & SetsVectorType) &&
                        !MI.isCall() && !MI.isInlineAsm() && reads(MI, "VTYPE");
               });
             }) ||
      !In.MRI.getNumVirtRegs();
  if (!AreInserted)
    In.raise({.Rule = MoveWithoutType, .Key = false, .IsPrecedent = true});
  auto MovesVector = [&](const MachineInstr &MI) {
    MCRegister To = In.physical(MI.getOperand(0));
    return To && !In.coincide(MI.getOperand(0), MI.getOperand(1)) &&
           any_of(In.Registers.parts(To),
                  [](RegisterPart P) { return P.In == Bank::Vector; });
  };
  SmallVector<const MachineBasicBlock *> Work;
  DenseSet<const MachineBasicBlock *> Entered{&In.MF.front()};
  auto Walk = [&](const MachineBasicBlock &MBB, bool MayBeInvalid) {
    for (const MachineInstr &MI : MBB.instrs()) {
      const OpcodeFacts &Facts = In.factsOf(MI);
      if (MI.isCall() || MI.isInlineAsm())
        MayBeInvalid = true;
      else if (Facts.Traits & SetsVectorType)
        MayBeInvalid = false;
      else if (MayBeInvalid && is_contained(Facts.FunctionChecks, checkMoves) &&
               (reads(MI, "VTYPE") || MovesVector(MI)))
        In.raise({MoveWithoutType, &MI, AreInserted});
    }
    for (const MachineBasicBlock *Succ : MBB.successors())
      if ((MayBeInvalid || Succ->isEHPad() ||
           Succ->isInlineAsmBrIndirectTarget()) &&
          Entered.insert(Succ).second)
        Work.push_back(Succ);
  };
  for (const MachineBasicBlock &MBB : In.MF)
    Walk(MBB, MBB.isEntryBlock());
  while (!Work.empty())
    Walk(*Work.pop_back_val(), true);
}

/// The two inputs after the pass-through, or the accumulator, commute.
constexpr StringLiteral Commutative =
    "ADD AND OR XOR MUL MULH MULHU MIN MINU MAX MAXU WADD WADDU WMUL WMULU "
    "SADD "
    "SADDU AADD AADDU SMUL MACC NMSAC WMACC WMACCU FMACC FNMACC FMSAC FNMSAC";

/// Without a pass-through, the rest of the result is undefined, and so it does
/// not matter that each repetition finds other bits there.
static bool isUndefinedPassThrough(const OperandView &I, unsigned At) {
  const MachineOperand &MO = *I.operand(At);
  if (At != 1 || !MO.getReg() || MO.isUndef())
    return At == 1;
  // Only an optimizing pipeline turns such a def into a flag.
  const MachineFunction &MF = *MO.getParent()->getMF();
  if (MF.getTarget().getOptLevel() == CodeGenOptLevel::None ||
      !MF.getRegInfo().isSSA() || !MO.getReg().isVirtual())
    return false;
  const MachineInstr *Def = MF.getRegInfo().getUniqueVRegDef(MO.getReg());
  return Def && Def->isImplicitDef();
}

static bool hasAgnosticTail(const OperandView &I) {
  return I.imm(I.numOperands() - 1) & 1;
}

/// Two-address lowering chooses the input that an instruction overwrites. The
/// tail comes from that one, and so must not matter.
static void describeOverwriting(StringRef Name, OpcodeFacts &Facts) {
  auto [Operation, Form] = Name.drop_front(strlen("PseudoV")).split('_');
  if (Form.contains("MASK"))
    return;
  static constexpr std::pair<StringLiteral, StringLiteral> MultiplyAdds[] = {
      {"MACC", "MADD"},     {"NMSAC", "NMSUB"}, {"FMACC", "FMADD"},
      {"FNMACC", "FNMADD"}, {"FMSAC", "FMSUB"}, {"FNMSAC", "FNMSUB"}};
  for (auto [OntoSum, OntoFactor] : MultiplyAdds)
    if (Operation == OntoSum || Operation == OntoFactor) {
      Facts.Synonym = (OntoSum + Form).str();
      Facts.IsSynonymous = hasAgnosticTail;
      if (Operation == OntoFactor)
        Facts.SynonymExchanges = {0, 2};
      if (Operation == OntoFactor && Form.starts_with("VV_")) {
        Facts.CommutesPlainly = hasAgnosticTail;
        Facts.CommutesAfterFirst = true;
      }
    }
  if (matches(Operation, "WADD WADDU WSUB WSUBU FWADD FWSUB") &&
      Form.starts_with("WV_")) {
    bool IsTied = Form.consume_back("_TIED");
    Facts.Synonym = (Operation + Form).str();
    if (IsTied) {
      Facts.IsSynonymous = hasAgnosticTail;
    } else {
      Facts.IsSynonymous = [](const OperandView &I) {
        return isUndefinedPassThrough(I, 1);
      };
      Facts.Ignores = isUndefinedPassThrough;
    }
  }
  // A proof finds each in BEFORE, in one of the forms, and both need the same.
  Facts.NeedsAreKnown |= !Facts.Synonym.empty();
}

void describeVector(StringRef Name, const MCInstrDesc &Desc,
                    OpcodeFacts &Facts) {
  if (Name.starts_with("PseudoV") && Desc.getNumOperands() > 1 &&
      Desc.getOperandConstraint(1, MCOI::TIED_TO) == 0) {
    auto [Operation, Form] = Name.drop_front(strlen("PseudoV")).split('_');
    if (Desc.isRematerializable()) {
      Facts.Ignores = isUndefinedPassThrough;
    } else if (Form.starts_with("VV_") && matches(Operation, Commutative)) {
      Facts.CommutesPlainly = [](const OperandView &) { return true; };
      Facts.CommutesAfterFirst = true;
    }
    describeOverwriting(Name, Facts);
  }
  if (Name.contains("VSET"))
    Facts.Traits |= SetsVectorType;
  if (matches(Name, "COPY VMV[1248]R_V"))
    Facts.FunctionChecks.push_back(checkMoves);
  // A real instruction names only the first register of a group, and not what
  // it leaves undisturbed.
  if (matches(Name, "V* *_V[A-Z]* !Pseudo* !G_* !DBG_* !VMV[1248]R_V "
                    "!VS[1248]R_V !VL[1248]RE*_V !VT_MASKC*") &&
      isTargetSpecificOpcode(Desc.getOpcode()))
    Facts.Checks.push_back(checkUnmodelled);
  // The tied operand of the others is an accumulator, or slides through.
  if (matches(Name, "PseudoV*_MASK !*MACC* !*MSAC* !*MADD* !*MSUB* !*DOT* "
                    "!*SLIDEUP* !*_TIED*") &&
      Desc.getNumDefs() == 1 && Desc.getNumOperands() > 2 &&
      Desc.getOperandConstraint(1, MCOI::TIED_TO) == 0)
    Facts.Checks.push_back(checkPolicy);
}

} // namespace regproof::targets::riscv
