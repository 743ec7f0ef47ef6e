// Turns the reads and writes of one variable into its live range.
//
// A walk back from the reads finds the blocks that need the variable on entry.
// Each of those gets a tentative PHI value. One that no write reaches is
// dropped; one that merges a single value is replaced by it, until none is
// left. A merge of a value with nothing stays, so that each value dominates all
// points where it is live. No dominator tree is needed, and the cost follows
// the size of the range.

#ifndef REGPROOF_ENGINE_INTERVALS_RANGESOLVER_H
#define REGPROOF_ENGINE_INTERVALS_RANGESOLVER_H

#include "engine/intervals/Numbering.h"
#include "engine/intervals/Range.h"

namespace regproof::engine {

struct RangeEvent {
  /// In the order in which they take effect at one slot.
  enum LaneAccess : uint8_t { Read, Undefine, Write };

  CodeSlot At;
  BlockId Block;
  LaneAccess Does;

  bool operator<(const RangeEvent &Other) const {
    return At != Other.At ? At < Other.At : Does < Other.Does;
  }
};

class RangeSolver {
public:
  explicit RangeSolver(const Numbering &Slots) : Slots(Slots) {}

  /// The points that lie between a write and a read of \p Events, which must be
  /// sorted, and each write. The result holds until the next call.
  Range solve(llvm::ArrayRef<RangeEvent> Events);

private:
  /// A value at a block boundary: twice the block that it comes from, plus one
  /// if it is that block's last write and not its PHI value.
  using Source = unsigned;
  static constexpr Source Nothing = ~0U;

  struct BlockState {
    Source In = Nothing;
    CodeSlot LastWrite;
    bool Stops = false; ///< Has a write or an undefine.
    bool Gives = false; ///< The last of those is a write.
    bool NeededIn = false;
    bool NeededOut = false;
  };

  void touch(BlockId B) {
    if (!Touched[B / 64])
      TouchedWords.push_back(B / 64);
    Touched[B / 64] |= uint64_t(1) << B % 64;
  }
  void recordEvents(llvm::ArrayRef<RangeEvent> Events);
  /// \returns whether a write lies on each path to each read.
  bool findNeeded();
  void findReached();
  void dropTrivialPhis();
  Source resolve(Source S);
  Source leaving(BlockId B);
  void emitBlocks(llvm::ArrayRef<RangeEvent> Events);
  /// Consumes the events of \p B. \returns whether the last segment is open.
  bool emitEvents(BlockId B, llvm::ArrayRef<RangeEvent> &Events, bool IsOpen);

  const Numbering &Slots;
  /// These are clear between calls.
  llvm::SmallVector<BlockState, 32> States;
  llvm::SmallVector<uint64_t, 4> Touched;
  /// A short range must not pay for each block of a large function.
  llvm::SmallVector<unsigned, 4> TouchedWords;
  /// The blocks that need the variable on entry, and those that give it.
  llvm::SmallVector<BlockId, 32> Needing, Giving;
  llvm::SmallVector<LiveSegment, 32> Result;
};

} // namespace regproof::engine

#endif
