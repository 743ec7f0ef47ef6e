// RISC-V, 32 and 64 bits, with the vector extension.

#ifndef REGPROOF_TARGETS_RISCV_RISCV_H
#define REGPROOF_TARGETS_RISCV_RISCV_H

#include "targets/Description.h"
#include "llvm/MC/MCInstrDesc.h"

namespace regproof::targets::riscv {

class RISCVDescription final : public Description {
public:
  bool covers(const llvm::Triple &TT) const override;
  llvm::StringRef name(const llvm::MCSubtargetInfo &STI) const override;
  RegisterFacts registers(const llvm::MCSubtargetInfo &STI) const override;
  const MeaningTable &meanings() const override;
  void describeOpcode(const llvm::TargetInstrInfo &TII, unsigned Opcode,
                      OpcodeFacts &Facts) const override;
  bool provides(const llvm::MachineFunction &MF,
                llvm::StringRef Need) const override;
  void inspectSymbol(Inspection &In,
                     const llvm::MachineOperand &MO) const override;
  std::optional<RunDriver>
  driver(const llvm::MCSubtargetInfo &STI) const override;
  llvm::ArrayRef<Dialect> dialects() const override;
};

/// Parts of describeOpcode: what the subtarget must have, the checks of
/// legality, and those for vector code.
void describeNeeds(llvm::StringRef Name, OpcodeFacts &Facts);
void describeChecks(llvm::StringRef Name, OpcodeFacts &Facts);
void describeVector(llvm::StringRef Name, const llvm::MCInstrDesc &Desc,
                    OpcodeFacts &Facts);

} // namespace regproof::targets::riscv

#endif
