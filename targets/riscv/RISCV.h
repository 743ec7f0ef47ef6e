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
  llvm::SmallVector<llvm::MCRegister>
  restoredBy(const llvm::MachineInstr &TailCall) const override;
  bool mayMoveFrameCode(const llvm::MachineBasicBlock &MBB) const override;
  llvm::SmallVector<llvm::MCRegister>
  wordArguments(const llvm::MachineFunction &MF) const override;
  llvm::MCRegister wordResult(const llvm::MachineInstr &Call) const override;
  std::optional<RunDriver>
  driver(const llvm::MCSubtargetInfo &STI) const override;
  llvm::ArrayRef<Dialect> dialects() const override;
};

/// Parts of the table of meanings. That for addresses comes after the entries
/// for numbers, and falls back on them.
void addAddressMeanings(MeaningTable &T);
void addVectorSettings(MeaningTable &T);
void addRoundingModes(MeaningTable &T);

/// Of `$frm` and of `$vxrm`.
constexpr unsigned FloatModeWidth = 3, FixedModeWidth = 2;

/// Whether \p MO is the `%lo` of some data, or a `%pcrel_lo`.
bool isLowHalf(const llvm::MachineOperand &MO);
/// \p Base plus the low half, of any relocation, in operand \p At.
Bits addLowerHalf(SymbolicInstr &I, Bits Base, unsigned At);

/// Parts of describeOpcode: what the subtarget must have, the checks of
/// legality, those for addresses and for vector code, and what an instruction
/// takes from `vsetvli`.
void describeNeeds(llvm::StringRef Name, OpcodeFacts &Facts);
void describeChecks(llvm::StringRef Name, OpcodeFacts &Facts);
void describeVector(llvm::StringRef Name, const llvm::MCInstrDesc &Desc,
                    OpcodeFacts &Facts);
void describeAddressing(llvm::StringRef Name, OpcodeFacts &Facts);
void describeWords(const llvm::TargetInstrInfo &TII, unsigned Opcode,
                   OpcodeFacts &Facts);
void describeSettings(const llvm::TargetInstrInfo &TII, unsigned Opcode,
                      OpcodeFacts &Facts);
void describeSettingsChecks(const llvm::TargetInstrInfo &TII, unsigned Opcode,
                            OpcodeFacts &Facts);
void describeElements(const llvm::TargetInstrInfo &TII, unsigned Opcode,
                      OpcodeFacts &Facts);
void describeRounding(const llvm::TargetInstrInfo &TII, unsigned Opcode,
                      OpcodeFacts &Facts);

} // namespace regproof::targets::riscv

#endif
