// ARM and Thumb2, with VFP, NEON and MVE.

#ifndef REGPROOF_TARGETS_ARM_ARM_H
#define REGPROOF_TARGETS_ARM_ARM_H

#include "targets/Description.h"
#include "llvm/MC/MCInstrDesc.h"

namespace regproof::targets::arm {

class ARMDescription final : public Description {
public:
  bool covers(const llvm::Triple &TT) const override;
  llvm::StringRef name(const llvm::MCSubtargetInfo &STI) const override;
  RegisterFacts registers(const llvm::MCSubtargetInfo &STI) const override;
  const MeaningTable &meanings() const override;
  void describeOpcode(const llvm::TargetInstrInfo &TII, unsigned Opcode,
                      OpcodeFacts &Facts) const override;
  void inspectSymbol(Inspection &In,
                     const llvm::MachineOperand &MO) const override;
  std::optional<PrologueTable>
  prologueTable(const llvm::MachineFunction &MF) const override;
  llvm::StringRef notesOnFrame() const override { return "isLRSpilled"; }
  bool suitsFrame(const llvm::MachineFunction &MF,
                  llvm::StringRef Note) const override;
  std::optional<RunDriver>
  driver(const llvm::MCSubtargetInfo &STI) const override;
  llvm::ArrayRef<Dialect> dialects() const override;
};

/// The bits of OpcodeFacts::Traits.
enum ARMTrait : uint16_t {
  IsVector = 1 << 0, ///< Of MVE, and so under a VPT block's predicate.
  OpensIT = 1 << 1,
  OpensVPT = 1 << 2,
  IsSelfPredicated = 1 << 3, ///< A branch or a select, which needs no IT.
  SetsFlagsOutsideIT = 1 << 4,
  StartsTailLoop = 1 << 5,
  EndsTailLoop = 1 << 6,
  MayCopyVector = 1 << 7,
  IsAnchor = 1 << 8, ///< It has the label that operand 2 numbers.
};

/// The target flags of the halves of a symbol's address, and of its entry in
/// the GOT.
enum SymbolFlag : uint8_t { LowHalf = 1, HighHalf = 2, InGot = 8 };

/// Whether \p MO is plain `__aeabi_read_tp`, whose call is no more than a read.
bool namesThreadPointerHelper(const llvm::MachineOperand &MO);

/// Parts of the table of meanings. A plain entry covers only what is sure to
/// run.
void addPlain(MeaningTable &T, const llvm::Twine &Names, const Meaning &M);
void addMemoryMeanings(MeaningTable &T);
/// Comes after those, and falls back on them.
void addAddressMeanings(MeaningTable &T);
/// Adds those of hardware loops.
void addLoopMeanings(MeaningTable &T);
void addTableMeanings(MeaningTable &T);
void addVectorCompares(MeaningTable &T);

/// Parts of describeOpcode: what the subtarget must have, which bytes a plain
/// access touches, and the checks of legality.
void describeNeeds(llvm::StringRef Name, OpcodeFacts &Facts);
void describeAccess(llvm::StringRef Name, OpcodeFacts &Facts);
void describeChecks(llvm::StringRef Name, const llvm::MCInstrDesc &Desc,
                    OpcodeFacts &Facts);
/// Parts of describeChecks.
void describeEncoding(llvm::StringRef Name, const llvm::MCInstrDesc &Desc,
                      OpcodeFacts &Facts);
void describePredication(llvm::StringRef Name, const llvm::MCInstrDesc &Desc,
                         OpcodeFacts &Facts);
void describeReach(llvm::StringRef Name, OpcodeFacts &Facts);
void describeAddressing(llvm::StringRef Name, OpcodeFacts &Facts);
void describeLoop(llvm::StringRef Name, OpcodeFacts &Facts);
void describeTailPredication(llvm::StringRef Name, OpcodeFacts &Facts);

} // namespace regproof::targets::arm

#endif
