// A function as the prover sees it: straight runs of code, called segments,
// each described by terms over what the cells hold as it starts.
//
// Every edge out of a branch starts a segment, and a segment runs on through
// blocks until it branches or reaches a join. Successors are ordered by what
// selects them, and segments are numbered as they are found. So splitting an
// edge, inverting a branch or moving a block leaves the numbers as they were,
// and segment N of one program is paired with segment N of another.

#ifndef REGPROOF_PROVER_MODEL_PROGRAM_H
#define REGPROOF_PROVER_MODEL_PROGRAM_H

#include "prover/model/Graph.h"
#include <functional>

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
  /// Either one join, or the segments that only this one's branch enters.
  llvm::SmallVector<SegmentId, 2> Succs;
  llvm::SmallVector<SegmentId, 2> Preds;
  /// The range of the nodes that it computes.
  NodeId FirstNode = 0, EndNode = 0;
  /// A range of Program::Events.
  uint32_t FirstEvent = 0, NumEvents = 0;
  /// If not empty, the last event is a branch on one-bit arguments, and this
  /// gives the index in Succs for each of their values, argument 0 lowest.
  llvm::SmallVector<uint8_t, 8> Decision;
  /// The blocks that start in it.
  llvm::SmallVector<BlockId, 2> Blocks;
};

/// What a cell holds at the end of a segment that writes it.
struct Definition {
  SegmentId Segment;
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
  /// Whether two instructions of one segment may touch the same memory.
  std::function<bool(InstrId, InstrId)> MayAlias;

  llvm::ArrayRef<Event> events(SegmentId S) const {
    return {Events.data() + Segments[S].FirstEvent, Segments[S].NumEvents};
  }
  llvm::ArrayRef<Observed> observed(const Event &E) const {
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
