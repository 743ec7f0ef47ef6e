// Which bits each register covers. Neither register units nor the offsets of
// sub-register indexes tell: `$eax` and `$rax` have the same units, and all
// elements of an AArch64 tuple the same offset.
//
// State lives in cells, one for each widest register that is no tuple. Any
// other register is a list of parts of cells. Where a target names no cells,
// each register is its sub-registers and a cell for whatever they leave over.

#ifndef REGPROOF_TARGETS_REGISTERLAYOUT_H
#define REGPROOF_TARGETS_REGISTERLAYOUT_H

#include "targets/RegisterFacts.h"
#include "llvm/CodeGen/TargetRegisterInfo.h"

namespace regproof::targets {

/// What becomes of the rest of a cell when an instruction writes a part of it.
enum class Above : uint8_t { Kept, Cleared, Undefined };

struct RegisterPart {
  uint32_t Cell = 0;
  uint16_t Offset = 0, Width = 0;
  Bank In = Bank::Other;
  Above Rest = Above::Kept;
  /// If not 0, the rest ends so many bits from Offset, and not with the cell.
  uint16_t Extent = 0;

  bool overlaps(RegisterPart P) const {
    return Cell == P.Cell && Offset < P.Offset + P.Width &&
           P.Offset < Offset + Width;
  }
};

using RegisterParts = llvm::SmallVector<RegisterPart, 2>;

class RegisterLayout {
public:
  /// The layout for the subtarget of \p MF, built once for each process.
  static RegisterLayout &of(const llvm::MachineFunction &MF);

  llvm::ArrayRef<uint16_t> cellWidths() const { return Widths; }
  /// The registers that lie within one cell, the widest first.
  llvm::ArrayRef<llvm::MCRegister> registersIn(unsigned Cell) const {
    return Members[Cell];
  }
  const RegisterParts &parts(llvm::MCRegister R) const { return Parts[R.id()]; }
  /// The parts of sub-register \p SubReg of a virtual register, with its own
  /// elements in place of cells. Empty if the class has no such sub-register.
  const RegisterParts &parts(const llvm::TargetRegisterInfo &TRI,
                             const llvm::TargetRegisterClass &RC,
                             unsigned SubReg);
  /// The physical parts that give the elements of \p RC their widths.
  const RegisterParts &elements(const llvm::TargetRegisterClass &RC) const;

  /// How many bits of its register a value of class \p RC takes, if not all, as
  /// an `fr32` takes 32 of an `$xmm`; else 0.
  unsigned narrowWidth(unsigned Class) const { return Narrow[Class]; }
  /// Likewise for an operand that asks for the class: of a write mask, only the
  /// bits that select lanes.
  unsigned askedWidth(unsigned Class) const { return Asked[Class]; }
  /// The number that instructions give the cell's register.
  unsigned encoding(unsigned Cell) const { return Encodings[Cell]; }
  /// No cell's number if the target has no condition flags.
  unsigned flagsCell() const { return Flags ? parts(Flags).front().Cell : ~0U; }
  bool isZeroCell(unsigned Cell) const { return is(Cell, ZeroCells); }
  bool isLostInCalls(unsigned Cell) const { return is(Cell, LostCells); }
  /// Whether a reserved cell only records what the last instruction did, so
  /// that no callee reads it.
  bool isStatusCell(unsigned Cell) const { return Cell == StatusCell; }
  /// What code must have in order to name \p R, as FeatureRow spells it.
  llvm::ArrayRef<llvm::StringRef> needs(llvm::MCRegister R) const {
    return Needs[R.id()];
  }
  /// Whether \p R is more than bits of its own.
  bool isUnmodelled(llvm::MCRegister R) const { return Unmodelled[R.id()]; }

  /// The condition flags, and where the hardware keeps each FlagBit.
  llvm::MCRegister Flags;
  llvm::ArrayRef<unsigned> FlagPositions;
  unsigned PointerWidth;
  /// In bytes.
  unsigned RedZone = 0;
  bool PointsAboveRecord = false, UnwindsInOrder = false, MendsCfi = false,
       ShortensCfi = false, AddsOffsetsLast = false;

private:
  explicit RegisterLayout(const llvm::MachineFunction &MF);
  void addCell(const llvm::TargetRegisterInfo &TRI, llvm::MCRegister Widest,
               const CellClass &Like);
  void addCells(const llvm::TargetRegisterInfo &TRI,
                const RegisterFacts &Facts);
  void deriveCells(const llvm::MachineFunction &MF);
  static bool is(unsigned Cell, const llvm::BitVector &Cells) {
    return Cell < Cells.size() && Cells[Cell];
  }
  void addTuple(const llvm::TargetRegisterInfo &TRI, llvm::MCRegister R);
  void noteSpecialCells(const llvm::TargetRegisterInfo &TRI,
                        const RegisterFacts &Facts);
  void noteNeeds(const llvm::TargetRegisterInfo &TRI,
                 const RegisterFacts &Facts);
  void narrowClasses(const llvm::TargetRegisterInfo &TRI,
                     const RegisterFacts &Facts);

  std::vector<uint16_t> Widths, Encodings, Narrow, Asked;
  std::vector<llvm::SmallVector<llvm::MCRegister, 4>> Members;
  std::vector<RegisterParts> Parts;
  std::vector<llvm::SmallVector<llvm::StringRef, 1>> Needs;
  llvm::BitVector Unmodelled, ZeroCells, LostCells;
  /// By class and sub-register index.
  std::vector<std::vector<std::optional<RegisterParts>>> VirtualParts;
  unsigned StatusCell = ~0U;
};

} // namespace regproof::targets

#endif
