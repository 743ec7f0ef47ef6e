#include "prover/lower/Predicates.h"
#include "targets/Registers.h"

using namespace llvm;

namespace regproof::prover {

std::optional<unsigned> predicateOf(const Context &C, InstrId I) {
  const MachineInstr &MI = *C.Captured.Instrs[I];
  if (!C.Meanings.Predicate || !C.Code.Instrs[I].IsPredicated ||
      MI.isBundle() || C.Opcodes[MI.getOpcode()].ChoosesByPredicate)
    return std::nullopt;
  int At = MI.findFirstPredOperandIdx();
  if (At < 0 || unsigned(At) + 1 >= MI.getNumExplicitOperands() ||
      !MI.getOperand(At).isImm() ||
      uint64_t(MI.getOperand(At).getImm()) >= C.Meanings.Always ||
      !MI.getOperand(At + 1).isReg() ||
      MI.getOperand(At + 1).getReg() != C.Bits.Flags)
    return std::nullopt;
  return MI.getOperand(At).getImm();
}

bool hasEffect(const MachineInstr &MI) {
  const MCInstrDesc &Desc = MI.getDesc();
  return Desc.mayLoad() || Desc.mayStore() || Desc.isCall() ||
         Desc.isReturn() || Desc.isIndirectBranch() ||
         Desc.hasUnmodeledSideEffects() ||
         (MI.mayRaiseFPException() &&
          MI.getMF()->getFunction().hasFnAttribute(Attribute::StrictFP)) ||
         any_of(MI.all_defs(),
                [&](const MachineOperand &MO) {
                  return MO.getReg() == targets::stackPointerOf(*MI.getMF());
                }) ||
         MI.all_defs().empty() != Desc.isBranch();
}

std::optional<PredicatedRun> findBranchingRun(const Context &C, InstrId First,
                                              InstrId Limit) {
  std::optional<unsigned> Code = predicateOf(C, First);
  PredicatedRun Run;
  bool AnyEffect = false;
  // With virtual registers, a result need not keep its value where it is.
  for (InstrId I = First; Code && C.Code.HasFrame && I != Limit; ++I) {
    const MachineInstr &MI = *C.Captured.Instrs[I];
    if (MI.isBundle() || C.Opcodes[MI.getOpcode()].OpensBlock)
      continue;
    if (std::optional<unsigned> Own = predicateOf(C, I);
        !Own || *Own / 2 != *Code / 2)
      break;
    Run.End = I + 1;
    AnyEffect |= hasEffect(MI);
    Run.Leaves |= MI.getDesc().isBranch() || MI.getDesc().isReturn();
    if (MI.getDesc().isBranch() || MI.getDesc().isCall() ||
        MI.modifiesRegister(C.Bits.Flags, &C.TRI) ||
        C.Opcodes[MI.getOpcode()].ClobbersFlags)
      break;
  }
  return AnyEffect ? std::optional(Run) : std::nullopt;
}

} // namespace regproof::prover
