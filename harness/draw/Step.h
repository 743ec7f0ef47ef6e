// The two sides of one pass as lines of text, in one numbering, and which line
// is which. A position counts labels and instructions alike, as a Slot's does.

#ifndef REGPROOF_HARNESS_DRAW_STEP_H
#define REGPROOF_HARNESS_DRAW_STEP_H

#include "oracle/snapshot/Capture.h"
#include "reports/Finding.h"
#include <set>

namespace regproof::harness {

/// One side of a step.
struct Listing {
  explicit Listing(std::shared_ptr<const oracle::Snapshot> Code);

  unsigned size() const { return Lines.size(); }
  unsigned labelOf(oracle::BlockId B) const {
    return Code->Blocks[B].Begin + B;
  }
  unsigned positionOf(oracle::InstrId I) const {
    return I + Code->Instrs[I].Parent + 1;
  }
  oracle::BlockId blockAt(unsigned Position) const;
  /// NoId for a label.
  oracle::InstrId instrAt(unsigned Position) const;
  llvm::ArrayRef<oracle::Operand> operandsAt(unsigned Position) const;
  std::optional<oracle::BlockId> blockNamed(llvm::StringRef Name) const;

  std::shared_ptr<const oracle::Snapshot> Code;
  std::vector<reports::Drawing::Line> Lines;
  /// By position, the same line on the other side, or NoId.
  std::vector<unsigned> Partners;
};

/// The operand of \p S that \p At marks, or else its instruction, if any.
oracle::OperandRef operandOf(const oracle::Snapshot &S,
                             const reports::Excerpt &At);

class StepDiff {
public:
  /// \p Old has no code if there was none before the step, and no pointers if
  /// it is of another function. Those that it has are only compared.
  StepDiff(const oracle::Capture &Old, const oracle::Capture &New);

  /// These two take a position of After.
  bool isMoved(unsigned Position) const { return Moved.contains(Position); }
  bool isChanged(unsigned Position) const;
  /// Where in After the line at \p Position of Before would stand if it had
  /// stayed: at the nearest that was kept, at or above it.
  unsigned placeOf(unsigned Position) const;

  Listing After;
  /// Numbered as After is.
  std::optional<Listing> Before;
  reports::Drawing::Alignment Aligned;
  /// The names of Before that had to change for that.
  std::vector<reports::Drawing::Destiny> Renumbered;

private:
  std::vector<reports::Drawing::LinePair>
  followObjects(const oracle::Capture &Old, const oracle::Capture &New);
  void chooseNumbering(const oracle::Capture &Old);
  void noteRenumbering(std::string From, std::string To);

  std::set<unsigned> Moved;
};

} // namespace regproof::harness

#endif
