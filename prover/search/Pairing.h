// Pairs the events of two programs, segment by segment.
//
// Events keep their order, except that plain stores between two other events
// may change places if they cannot alias. Which store became which is a guess,
// and a wrong guess can only make the proof fail.

#ifndef REGPROOF_PROVER_SEARCH_PAIRING_H
#define REGPROOF_PROVER_SEARCH_PAIRING_H

#include "prover/model/Certificate.h"
#include "prover/search/Samples.h"
#include "llvm/ADT/BitVector.h"

namespace regproof::prover {

/// Why the events of a segment have no pairing.
struct EventMismatch {
  enum Cause : uint8_t {
    Lost,      ///< Only Before has this event.
    Added,     ///< Only After has it.
    Swapped,   ///< Two events that must keep their order did not.
    Reordered, ///< Two stores that may alias changed places.
    Changed,   ///< Any other difference.
  } Why;
  SegmentId Segment;
  NodeId Before = NoId, After = NoId;
};

/// A hash of the top levels of a term that ignores registers.
uint64_t outline(Flow &F, NodeId Id, unsigned Depth = 4);

class Pairing {
public:
  /// The programs must have one shape.
  Pairing(Flow &Before, Flow &After);

  llvm::ArrayRef<EventMismatch> mismatches() const { return Mismatches; }
  bool isPaired(SegmentId S) const { return !Unpaired[S]; }
  /// The event of Before that event \p N of After stands for, or null.
  const Event *partner(NodeId N) const;

  /// Whether a node of Before and one of After that read memory see the same
  /// bytes if they have the same address.
  bool seeSameMemory(NodeId Reader, NodeId Counterpart) const;

  SampleValues &samples(Side Of) const { return Samples[Of]; }

private:
  bool pairSegment(SegmentId S);
  bool pairStores(SegmentId S, unsigned Begin, unsigned End);
  std::optional<EventMismatch> findSwap(SegmentId S) const;
  EventMismatch explain(SegmentId S) const;

  Flow &Before, &After;
  mutable std::array<SampleValues, 2> Samples;
  /// By event of After: its partner's position in their segment.
  std::vector<uint32_t> Positions;
  llvm::BitVector Unpaired, Permuted;
  llvm::SmallVector<EventMismatch, 0> Mismatches;
};

} // namespace regproof::prover

#endif
