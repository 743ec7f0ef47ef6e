// The reference liveness of one snapshot: what each operand does to a register,
// a lane or a unit, put through Flow. It believes no kill or dead flag.

#ifndef REGPROOF_ORACLE_LIVENESS_REFERENCE_H
#define REGPROOF_ORACLE_LIVENESS_REFERENCE_H

#include "oracle/liveness/Flow.h"

namespace regproof::oracle {

/// An operand that names a virtual register, with where it takes effect.
struct Mention {
  const Operand *Op;
  OperandRef Ref;
  /// For an input of a PHI, the end of the predecessor.
  BlockId Block;
  Slot At;

  bool isPhiInput() const { return At.phase() == Slot::Base; }
};

/// Ranges follow the conventions in Claims.h, cut at each block boundary.
class Reference {
public:
  /// \p S must outlive this.
  explicit Reference(const Snapshot &S);

  const Snapshot &code() const { return S; }

  /// The virtual registers that some operand names, in order.
  llvm::ArrayRef<Reg> registers() const { return Registers; }

  /// In layout order of their instructions.
  llvm::ArrayRef<Mention> mentions(Reg R) const {
    return slice<Mention>(Mentions, FirstMention, R);
  }

  llvm::ArrayRef<ValueSegment> mainRange(Reg R) const {
    return slice<ValueSegment>(MainRanges, FirstSegment, R);
  }

  /// The registers that some path from the entry reads before any def.
  llvm::ArrayRef<Reg> neededAtEntry() const { return NeededAtEntry; }

  Accesses mainAccesses(Reg R) const;
  /// An operand counts if it names any of \p L.
  Accesses laneAccesses(Reg R, Lanes L) const;
  llvm::ArrayRef<Access> unitAccesses(Unit U);

  /// \p L, split so that each def of \p R writes all of a part or none of it.
  llvm::SmallVector<Lanes> splitByDefs(Reg R, Lanes L) const;

  /// The lanes of \p R that an `undef` def of others leaves to be read.
  Lanes lanesLeftUndefined(Reg R) const;

  /// The reads of \p R that some def of it reaches, but none of their lanes.
  llvm::SmallVector<OperandRef> readsOfUndefinedLanes(Reg R);

  Range solve(llvm::ArrayRef<Access> All);

private:
  template <typename T>
  static llvm::ArrayRef<T> slice(llvm::ArrayRef<T> All,
                                 const std::vector<unsigned> &First, Reg R) {
    unsigned Index = R.virtualIndex();
    return All.slice(First[Index], First[Index + 1] - First[Index]);
  }

  void collectMentions();
  void collectUnitAccesses();

  const Snapshot &S;
  ValueFlow Solver;
  std::vector<Reg> Registers;
  std::vector<Reg> NeededAtEntry;
  std::vector<Mention> Mentions;
  std::vector<unsigned> FirstMention;
  llvm::SmallVector<ValueSegment, 0> MainRanges;
  std::vector<unsigned> FirstSegment;
  /// By unit, filled on first use.
  std::vector<llvm::SmallVector<Access, 0>> UnitAccesses;
};

} // namespace regproof::oracle

#endif
