// ARM and Thumb2, with VFP, NEON and MVE.

#ifndef REGPROOF_TARGETS_ARM_ARM_H
#define REGPROOF_TARGETS_ARM_ARM_H

#include "targets/Description.h"

namespace regproof::targets::arm {

class ARMDescription final : public Description {
public:
  bool covers(const llvm::Triple &TT) const override;
  llvm::StringRef name(const llvm::MCSubtargetInfo &STI) const override;
  RegisterFacts registers(const llvm::MCSubtargetInfo &STI) const override;
  const MeaningTable &meanings() const override;
  void describeOpcode(const llvm::TargetInstrInfo &TII, unsigned Opcode,
                      OpcodeFacts &Facts) const override;
  const llvm::MachineInstr *
  findMisencoding(const llvm::MachineFunction &MF) const override;
  std::optional<RunDriver> driver(const llvm::Triple &TT) const override;
  llvm::ArrayRef<Dialect> dialects() const override;
};

} // namespace regproof::targets::arm

#endif
