// x86-64 and i386.

#ifndef REGPROOF_TARGETS_X86_X86_H
#define REGPROOF_TARGETS_X86_X86_H

#include "targets/Description.h"
#include "llvm/MC/MCInstrDesc.h"

namespace regproof::targets::x86 {

class X86Description final : public Description {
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
  bool ignoresAlignment(const llvm::MachineFunction &) const override {
    return true;
  }
  bool heedsOpaqueAdjustments() const override { return true; }
  unsigned calleePops(const llvm::MachineInstr &Call) const override;
  std::optional<FloatStack>
  floatStack(const llvm::MachineFunction &MF) const override;
  std::optional<RunDriver>
  driver(const llvm::MCSubtargetInfo &STI) const override;
  llvm::ArrayRef<Dialect> dialects() const override;
};

/// The parts of a memory operand.
enum MemoryPart : uint8_t {
  Base,
  Scale,
  Index,
  Displacement,
  SegmentRegister,
  MemoryParts
};

/// The address in the memory operand that starts at operand \p First.
MemoryRef addressAt(SymbolicInstr &I, unsigned First);

std::optional<AddressOperands> findAddress(const llvm::TargetInstrInfo &TII,
                                           unsigned Opcode);
std::optional<RegisterForm> findRegisterForm(const llvm::TargetInstrInfo &TII,
                                             unsigned Opcode);

/// Parts of the table of meanings: vectors, masks, x87, and what moves the
/// stack or leaves the function.
void addVectorMeanings(MeaningTable &T);
void addMaskMeanings(MeaningTable &T);
void addFloatAccesses(MeaningTable &T);
void addControlMeanings(MeaningTable &T);
/// Entries that load or store the low \p W bits of a register; with 0, all.
void addTransfers(MeaningTable &T, const llvm::Twine &Loads,
                  const llvm::Twine &Stores, unsigned W);
/// These come after describeNeeds.
void describeFloat(llvm::StringRef Name, OpcodeFacts &Facts);
void describeMaskedAccess(llvm::StringRef Name, OpcodeFacts &Facts);
void describeSynonym(llvm::StringRef Name, OpcodeFacts &Facts);

/// Parts of describeOpcode: what the subtarget must have, which bytes a plain
/// access touches, and the checks of legality.
void describeNeeds(llvm::StringRef Name, OpcodeFacts &Facts);
void describeAccess(llvm::StringRef Name, OpcodeFacts &Facts);
void describeChecks(llvm::StringRef Name, const llvm::MCInstrDesc &Desc,
                    OpcodeFacts &Facts);

/// The bits of OpcodeFacts::Traits.
enum X86Trait : uint8_t {
  /// It has a REX or EVEX prefix whatever its registers.
  IsPrefixed = 1,
  /// Its immediate or address has 64 bits.
  IsFarReaching = 2,
  /// The linker can replace its load of a thread-local offset by a constant.
  IsRelaxable = 4,
  /// Its immediate has fewer than 32 bits.
  IsShortReaching = 8,
};

/// For a function that may reload an x87 register from four or eight bytes.
void checkFloatReloads(Inspection &In);

bool isRip(const Inspection &In, const llvm::MachineOperand &MO);

} // namespace regproof::targets::x86

#endif
