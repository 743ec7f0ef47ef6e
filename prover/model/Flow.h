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

  /// Appends to \p Out the same bits as \p Bits, free of Incoming nodes.
  void resolve(Piece Bits, llvm::SmallVectorImpl<Piece> &Out);
  /// Likewise for the low \p Width bits of \p V.
  void resolve(Value V, unsigned Width, llvm::SmallVectorImpl<Piece> &Out);
  /// Likewise for what a piece of a phi receives from predecessor \p Pred.
  void resolveEdge(Piece Phi, SegmentId Pred,
                   llvm::SmallVectorImpl<Piece> &Out);

  /// Whether two nodes of one segment may touch the same memory.
  bool mayAlias(NodeId A, NodeId B);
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

  /// An address as a number of bytes from a base.
  using Displaced = std::pair<llvm::SmallVector<Piece, 2>, uint64_t>;

  Displaced addressOf(NodeId Access);
  SiteRange sitesOf(CellId C);
  Value lookUp(CellId C, SegmentId S, bool AtEnd);
  void resolveWithin(Value V, Piece Bits, llvm::SmallVectorImpl<Piece> &Out);

  Program &P;
  Dominators Dom;
  /// Each cell's sites are together, in the dominator tree's preorder.
  std::vector<Site> Sites;
  std::vector<SiteRange> SitesByCell;
  /// By Incoming node; of width 0 until it is known.
  std::vector<Value> Resolved;
  /// By segment: its site for the cell that was worked on last, if it has one.
  std::vector<unsigned> SiteOfSegment;
  /// By label: the node that stands for a symbol in addresses.
  llvm::DenseMap<uint64_t, NodeId> SymbolNodes;
};

} // namespace regproof::prover

#endif
