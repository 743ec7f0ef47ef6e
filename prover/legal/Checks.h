// The checks of legality that are the same for all targets.

#ifndef REGPROOF_PROVER_LEGAL_CHECKS_H
#define REGPROOF_PROVER_LEGAL_CHECKS_H

#include "targets/Inspection.h"

namespace regproof::prover {

using targets::Inspection, targets::LegalityRule, targets::Policy;

/// For the first instruction with each opcode, and the first operand with each
/// physical register.
void inspectOpcodeNeeds(Inspection &In, const llvm::MachineInstr &MI);
void inspectRegisterNeeds(Inspection &In, const llvm::MachineInstr &MI,
                          llvm::MCRegister R);

// For each instruction that has all the operands of its description.
void inspectOperands(Inspection &In, const llvm::MachineInstr &MI);
void inspectCopy(Inspection &In, const llvm::MachineInstr &MI);
void inspectLivenessNotes(Inspection &In, const llvm::MachineInstr &MI);
void inspectSharing(Inspection &In, const llvm::MachineInstr &MI);
void inspectAccess(Inspection &In, const llvm::MachineInstr &MI);

// For each function.
void inspectVirtualRegisters(Inspection &In);
void inspectStage(Inspection &In);
void inspectSequences(Inspection &In);
void inspectProperties(Inspection &In);
void inspectConventions(Inspection &In);
void inspectSavePoints(Inspection &In);
void inspectUnwindTables(Inspection &In);

} // namespace regproof::prover

#endif
