// Connects a program's segments: finds the definition or the phi that an
// Incoming node stands for. This is SSA construction, done for a cell only when
// a proof first asks about it.

#ifndef REGPROOF_PROVER_MODEL_FLOW_H
#define REGPROOF_PROVER_MODEL_FLOW_H

#include "prover/model/Dominators.h"

namespace regproof::prover {

class Flow {
public:
  /// \p P must be complete and outlive this. It gains Phi nodes.
  explicit Flow(Program &P);

  Program &program() const { return P; }
  Graph &terms() const { return P.Terms; }
  const Dominators &dominators() const { return Dom; }

  /// Appends to \p Out the same bits as \p Bits, free of Incoming nodes and of
  /// any Freeze of bits that are always defined.
  void resolve(Piece Bits, llvm::SmallVectorImpl<Piece> &Out);
  /// Likewise for the low \p Width bits of \p V.
  void resolve(Value V, unsigned Width, llvm::SmallVectorImpl<Piece> &Out);
  /// Likewise for all of argument \p Index of \p N.
  void resolveArg(NodeId N, unsigned Index, llvm::SmallVectorImpl<Piece> &Out) {
    resolve(P.Terms.arg(N, Index), P.Terms.arg(N, Index).Width, Out);
  }
  /// Likewise for the bits that a piece of a Freeze freezes.
  void resolveFrozen(Piece Freeze, llvm::SmallVectorImpl<Piece> &Out);
  /// Likewise for what \p Bits are as control enters \p Join from \p Pred: what
  /// a phi of that join receives, or else the same bits.
  void resolveEdge(Piece Bits, SegmentId Pred, SegmentId Join,
                   llvm::SmallVectorImpl<Piece> &Out);
  /// Likewise for what an event finds in the place that \p Like speaks of.
  /// Returns false if the program does not say.
  bool resolveObserved(NodeId EventId, const Observed &Like,
                       llvm::SmallVectorImpl<Piece> &Out);

  /// A half-open range of bits, outside which \p Phi is defined on every path.
  std::pair<unsigned, unsigned> undefinedBits(NodeId Phi);
  /// Whether resolved \p Bits are defined on every path.
  bool isDefined(Piece Bits);
  /// Whether \p N has one value on all edges into \p Join and after it. A
  /// rematerialized instruction has, wherever it stands, if its arguments have.
  bool isFixedAbove(NodeId N, SegmentId Join, unsigned Depth = 4);

  /// Whether \p N has no effect, and cannot fault as a load wherever it stands.
  bool maySpeculate(NodeId N);
  /// Likewise where \p Place stands, a node of a program of the same shape.
  bool isFreeAt(NodeId N, const Node &Place);

  /// An address as a number of bytes from a base.
  using Displaced = std::pair<llvm::SmallVector<Piece, 2>, uint64_t>;
  Displaced displaced(Value Pointer);

  /// Whether two nodes may touch the same memory. One must dominate the other.
  /// \p MayLoop says that they may run in different rounds of a loop.
  bool mayAlias(NodeId A, NodeId B, bool MayLoop = false);
  /// Whether \p Load finds the same bytes on either side of event \p Other.
  bool mayPass(NodeId Load, NodeId Other, bool MayLoop = false);
  /// Likewise for all events on any way from the end of \p Upper to the start
  /// of \p Lower, which it must strictly dominate, that does not pass \p Upper
  /// again.
  bool mayPassBetween(NodeId Load, SegmentId Upper, SegmentId Lower);
  /// Whether two accesses of one segment are known to touch just the same
  /// bytes.
  bool mustAlias(NodeId A, NodeId B);

private:
  /// A segment that gives one cell a value, by a phi or by writing it.
  struct Site {
    SegmentId Segment;
    /// The nearest site that dominates this one, or NoId.
    unsigned Parent = NoId;
    NodeId Phi = NoId;
    bool HasPhi = false;
    /// Indexes Program::Definitions.
    unsigned Definition = NoId;
  };
  struct SiteRange {
    unsigned First = NoId, Count = 0;
  };

  /// The bits of a phi from the lowest to the highest that may be undefined.
  struct Hull {
    uint16_t Begin = UINT16_MAX, End = 0;
    bool IsKnown = false;
  };

  Displaced addressOf(NodeId Access) {
    return displaced(P.Terms.arg(Access, 0));
  }
  bool isLinkTimeConstant(Value V, unsigned Depth);
  SiteRange sitesOf(CellId C);
  Value lookUp(CellId C, SegmentId S, bool AtEnd);
  Value thaw(NodeId Freeze);
  bool leadsOn(NodeId N, NodeId Owner, bool Thaws) const;
  Value behind(NodeId Id);
  void resolveWithin(Value V, Piece Bits, bool Thaws,
                     llvm::SmallVectorImpl<Piece> &Out);
  Hull &hullOf(NodeId Phi) { return Hulls[Phi - Resolved.size()]; }
  void findHulls(NodeId Phi);

  Program &P;
  Dominators Dom;
  /// Each cell's sites are together, in the dominator tree's preorder.
  std::vector<Site> Sites;
  std::vector<SiteRange> SitesByCell;
  /// By Incoming or Freeze node; of width 0 until it is known.
  std::vector<Value> Resolved;
  /// By phi. The phis follow all other nodes.
  std::vector<Hull> Hulls;
  /// By segment: its site for the cell that was worked on last, if it has one.
  std::vector<unsigned> SiteOfSegment;
  /// By kind and payload: the node that stands for a symbol in addresses.
  llvm::DenseMap<std::pair<Op, uint64_t>, NodeId> SymbolNodes;
};

} // namespace regproof::prover

#endif
