// A function as the prover sees it: straight runs of code, called segments,
// each described by terms over what the cells hold as it starts.
//
// Every edge out of a branch starts a segment, and a segment runs on through
// blocks until it branches or reaches a join. Successors are ordered by what
// selects them, and segments are numbered as they are found. So splitting an
// edge, inverting a branch or moving a block leaves the numbers as they were.

#ifndef REGPROOF_PROVER_MODEL_PROGRAM_H
#define REGPROOF_PROVER_MODEL_PROGRAM_H

#include "prover/model/Frame.h"
#include "targets/ElementForm.h"
#include <memory>

namespace regproof::prover {

/// Bits of a physical cell that a call or return observes without naming them.
struct Observed {
  CellId Cell;
  uint16_t Offset;
  Value Holds;
};

struct Event {
  NodeId Id;
  /// A range of Program::Observations, ordered by cell. A cell that is left out
  /// holds what it held on entry.
  uint32_t FirstObserved = 0, NumObserved = 0;
  /// Equal for one instruction before and after a pass. Only guides guesses.
  uintptr_t Hint = 0;
};

struct Segment {
  /// If there are several, the last event chooses among them.
  llvm::SmallVector<SegmentId, 2> Succs;
  llvm::SmallVector<SegmentId, 2> Preds;
  /// The range of the nodes that it computes.
  NodeId FirstNode = 0, EndNode = 0;
  /// A range of Program::Events.
  uint32_t FirstEvent = 0, NumEvents = 0;
  /// A range of Program::Definitions.
  uint32_t FirstDefinition = 0, NumDefinitions = 0;
  /// If not empty, the last event is a branch on one-bit arguments, and this
  /// gives the index in Succs for each of their values, argument 0 lowest.
  llvm::SmallVector<uint8_t, 8> Decision;
  /// The blocks that start in it.
  llvm::SmallVector<BlockId, 2> Blocks;
};

/// What a cell holds at the end of a segment that writes it.
struct Definition {
  SegmentId Segment;
  CellId Cell;
  Value Holds;
  /// The cell's previous entry in Program::Definitions, or NoId.
  uint32_t Previous;
};

struct Cell {
  uint16_t Width = 0;
  bool IsSpillSlot = false;
  /// Indexes Program::Definitions; NoId if nothing writes the cell.
  uint32_t LastDefinition = NoId;
};

/// What the memory operands of a function's instructions say.
class MemoryOperands {
public:
  virtual ~MemoryOperands() = default;
  /// Whether two instructions may touch the same memory while the IR's values
  /// stay as they are. A scope of `noalias` may last for just one round of a
  /// loop, and so counts only \p InOneRound.
  virtual bool mayAlias(InstrId A, InstrId B, bool InOneRound) = 0;
  /// Which of the memory operands that \p Other has for \p Theirs, by their
  /// positions, follow from what this says of \p Ours, given that both have one
  /// address. Nothing if they leave out a part of the access. \p Hosts gives,
  /// by local object, the one that it has become; it is empty if none have
  /// merged.
  virtual std::optional<uint64_t> imply(const Node &Ours, MemoryOperands &Other,
                                        const Node &Theirs,
                                        llvm::ArrayRef<uint32_t> Hosts) = 0;
  /// The positions of all memory operands of \p I but those of its spill slots.
  virtual uint64_t positions(InstrId I) const = 0;
  /// The positions of those that name the spill slot with index \p Slot.
  virtual uint64_t positionsOfSlot(InstrId I, int Slot) const = 0;
  /// Whether the memory operands of \p I allow that it touches a local object.
  virtual bool mayTouchLocals(InstrId I) const = 0;
  /// Likewise the memory that a call sequence allocates.
  virtual bool mayTouchCallFrame(InstrId I) const = 0;
  /// Whether they allow \p Access, at byte \p Offset of the spill slot with
  /// index \p Slot.
  virtual bool mayTouchSlot(const Node &Access, int Slot,
                            int64_t Offset) const = 0;
};

struct Program {
  Graph Terms;
  /// The entry comes first and has no predecessor.
  std::vector<Segment> Segments;
  std::vector<Event> Events;
  std::vector<Observed> Observations;
  std::vector<Definition> Definitions;
  /// The physical cells come first. The others start undefined.
  std::vector<Cell> Cells;
  unsigned NumPhysicalCells = 0;
  /// By frame index.
  std::vector<LocalObject> Frame;
  std::shared_ptr<const FrameRules> Stack;
  std::shared_ptr<MemoryOperands> Memory;
  /// The positions of the memory operands whose spill slot, laid out in the
  /// frame, has been turned back into a cell.
  llvm::DenseMap<InstrId, uint64_t> OfUnframedSlots;
  /// By node. Its Width is then that of its first result. No copy has any.
  llvm::DenseMap<NodeId, targets::ElementForm> Vectors;
  /// Whether a plain access may have any address.
  bool IgnoresAlignment = false;
  /// Whether it is a copy, in which a segment may stand for several or for one
  /// of many runs of the same.
  bool IsRecast = false;
  /// Whether an event observes the entry value in each cell that it leaves out,
  /// whatever has been written there: a prologue is yet to save them all.
  bool SavesAllCells = false;

  /// The positions of the memory operands of \p I that a proof must justify.
  uint64_t claimedPositions(InstrId I) const {
    return Memory->positions(I) & ~OfUnframedSlots.lookup(I);
  }
  llvm::ArrayRef<Event> events(SegmentId S) const {
    return {Events.data() + Segments[S].FirstEvent, Segments[S].NumEvents};
  }
  llvm::ArrayRef<Definition> definitions(SegmentId S) const {
    return {Definitions.data() + Segments[S].FirstDefinition,
            Segments[S].NumDefinitions};
  }
  auto nodes(SegmentId S) const {
    return llvm::seq(Segments[S].FirstNode, Segments[S].EndNode);
  }
  llvm::ArrayRef<Observed> observed(NodeId EventId) const {
    const Event &E = events(Terms[EventId].Segment)[Terms[EventId].Clock];
    return {Observations.data() + E.FirstObserved, E.NumObserved};
  }
  /// What \p C holds before anything writes it.
  Piece initial(CellId C) const {
    return C < NumPhysicalCells
               ? Piece{Graph::EntryNode, fieldOffset(C), Cells[C].Width}
               : Piece{Graph::UndefinedNode, fieldOffset(C), Cells[C].Width};
  }
};

} // namespace regproof::prover

#endif
