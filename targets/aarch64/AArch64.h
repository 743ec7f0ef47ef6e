// AArch64.

#ifndef REGPROOF_TARGETS_AARCH64_AARCH64_H
#define REGPROOF_TARGETS_AARCH64_AARCH64_H

#include "targets/Description.h"
#include "llvm/MC/MCInstrDesc.h"

namespace regproof::targets::aarch64 {

class AArch64Description final : public Description {
public:
  bool covers(const llvm::Triple &TT) const override;
  llvm::StringRef name(const llvm::MCSubtargetInfo &STI) const override;
  RegisterFacts registers(const llvm::MCSubtargetInfo &STI) const override;
  const MeaningTable &meanings() const override;
  void describeOpcode(const llvm::TargetInstrInfo &TII, unsigned Opcode,
                      OpcodeFacts &Facts) const override;
  bool holdsState(const llvm::MCRegisterInfo &MRI,
                  llvm::MCRegister Root) const override;
  bool provides(const llvm::MachineFunction &MF,
                llvm::StringRef Need) const override;
  void inspectSymbol(Inspection &In,
                     const llvm::MachineOperand &MO) const override;
  bool mayMoveFrameCode(const llvm::MachineBasicBlock &MBB) const override;
  bool signsPlainly(const llvm::MachineFunction &MF) const override;
  bool copiesTuples(const llvm::MachineFunction &MF,
                    unsigned Width) const override;
  bool ignoresAlignment(const llvm::MachineFunction &MF) const override {
    return provides(MF, "-strict-align");
  }
  llvm::StringRef notesOnFrame() const override {
    return "hasStackFrame hasRedZone stackSize*";
  }
  std::optional<RunDriver>
  driver(const llvm::MCSubtargetInfo &STI) const override;
  llvm::ArrayRef<Dialect> dialects() const override;
};

/// The target flags of a symbol's page, of its low 12 bits, and of its entry in
/// the GOT.
enum AddressFlag : unsigned {
  PageFlag = 1,
  LowFlags = 0x22,
  GotFlag = 0x10,
  TlsFlag = 0x40
};

/// Parts of the table of meanings.
void addMemoryMeanings(MeaningTable &T);
/// Whether \p MO names an entry of the GOT, with the further flags \p Part. It
/// holds an address, or what finds a thread-local variable.
bool isInGot(const llvm::MachineOperand &MO, unsigned Part = 0);
Bits loadFromGot(SymbolicInstr &I, Bits Page, Bits Low);

/// Parts of describeOpcode: what the subtarget must have, which bytes a plain
/// access touches, and the checks of legality.
void describeNeeds(llvm::StringRef Name, OpcodeFacts &Facts);
void describeAccess(llvm::StringRef Name, OpcodeFacts &Facts);
void describeChecks(llvm::StringRef Name, const llvm::MCInstrDesc &Desc,
                    OpcodeFacts &Facts);

/// Whether a HINT with this number is a BTI that admits something.
constexpr bool isBti(int64_t Hint) {
  return Hint == 34 || Hint == 36 || Hint == 38;
}

} // namespace regproof::targets::aarch64

#endif
