// The data flow behind all reference liveness, for one variable at a time. A
// variable is a virtual register, one of its lanes, or a register unit.
//
// A variable is live at a point when both hold:
//   needed:   some path leads from there to a read, past no write (backward);
//   defined:  some path leads there from a write, past no undefine (forward).
//
// Each is the least solution of the textbook equations, found with a worklist
// that starts at the variable's own accesses. So the cost follows the size of
// the answer and not the size of the function.

#ifndef REGPROOF_ORACLE_LIVENESS_FLOW_H
#define REGPROOF_ORACLE_LIVENESS_FLOW_H

#include "oracle/liveness/Claims.h"
#include <optional>

namespace regproof::oracle {

struct Access {
  /// In the order in which they take effect at one slot.
  enum Transfer : uint8_t { Read, Undefine, Write };

  BlockId Block;
  Slot At;
  Transfer Does;
  /// None for a write by a live-in list.
  OperandRef Source;

  bool operator<(const Access &Other) const {
    return std::tie(Block, At, Does) <
           std::tie(Other.Block, Other.At, Other.Does);
  }
};

/// All accesses of one variable, sorted.
using Accesses = llvm::SmallVector<Access, 8>;

/// A read, and the blocks that lead to it.
struct Witness {
  OperandRef Read;
  llvm::SmallVector<BlockId> Path;
};

class ValueFlow {
public:
  explicit ValueFlow(const Snapshot &S) : S(S), Marks(S.Blocks.size()) {}

  /// Appends to \p Live where the variable is live. No segment spans two
  /// blocks, each write begins one, and Def is always Begin.
  /// \returns whether the variable is needed at the function's entry.
  bool solve(llvm::ArrayRef<Access> All,
             llvm::SmallVectorImpl<ValueSegment> &Live);

private:
  enum Mark : uint8_t {
    Touched = 1,
    Stops = 2, ///< Has a write or an undefine.
    Gives = 4, ///< The last of those is a write.
    NeededIn = 8,
    NeededOut = 16,
    DefinedIn = 32,
  };

  /// \returns whether the mark is new.
  bool mark(BlockId B, Mark M);
  void markAccesses(llvm::ArrayRef<Access> All);
  void spreadNeeded();
  void spreadDefined();
  void emitBlock(BlockId B, llvm::ArrayRef<Access> Local,
                 llvm::SmallVectorImpl<ValueSegment> &Live) const;

  const Snapshot &S;
  /// Zero between calls.
  std::vector<uint8_t> Marks;
  std::vector<BlockId> Marked;
  std::vector<BlockId> Worklist;
};

/// The nearest read that sees the value which the variable has just after
/// \p After, a slot of block \p From.
std::optional<Witness> findRead(const Snapshot &S, llvm::ArrayRef<Access> All,
                                BlockId From, Slot After);

/// The segment that holds \p At, if any.
const ValueSegment *segmentAt(llvm::ArrayRef<ValueSegment> Segments, Slot At);

/// The segment whose value a read at \p At sees, if any.
const ValueSegment *segmentBefore(llvm::ArrayRef<ValueSegment> Segments,
                                  Slot At);

/// The block that holds \p At.
BlockId blockAt(const Snapshot &S, Slot At);

/// The instruction at the position of \p At; NoId at a label.
InstrId instrAt(const Snapshot &S, Slot At);

} // namespace regproof::oracle

#endif
