// What the checker's files share. Check.h explains the method.

#ifndef REGPROOF_PROVER_CHECK_CHECKER_H
#define REGPROOF_PROVER_CHECK_CHECKER_H

#include "prover/check/Check.h"
#include "llvm/ADT/MapVector.h"
#include <map>

namespace regproof::prover {

class Checker {
public:
  /// \p Proof must be well formed.
  Checker(const Product &Programs, const Certificate &Proof, Solver &Z3);
  llvm::SmallVector<Rejection, 0> run() &&;

private:
  using Pieces = llvm::SmallVector<Piece, 4>;

  // Check.cpp
  bool require(Requirement R, bool IsMet);
  void requireRefined(Requirement R, llvm::ArrayRef<Piece> Old,
                      llvm::ArrayRef<Piece> New);
  bool isEvident(Piece B, Piece A) const;
  bool isClaimed(Piece B, Piece A) const;

  // Frame.cpp
  void checkFrame();

  // Events.cpp
  NodeId partnerOf(SegmentId S, unsigned Position) const;
  bool checkPairing(SegmentId S);
  void checkEvents(SegmentId S);
  void checkObservations(NodeId B, NodeId A);

  // Claims.cpp
  void checkClaim(const Claim &C);
  void checkOperation(Relation R, bool IsCommuted);
  void checkMemoryOperands(const Node &B, const Node &A);
  void checkJoin(Relation R);
  void checkPick(Relation R);
  void checkPicksAgree();

  // Loads.cpp
  bool seeSameMemory(NodeId B, NodeId A);
  bool runsWhenever(NodeId A, llvm::ArrayRef<NodeId> Origins);
  bool overtakesUnmarked(NodeId B, NodeId A,
                         const std::map<NodeId, NodeId> &Keepers);
  void checkLoads();

  const Product &Programs;
  Flow &Before, &After;
  const Graph &Old, &New;
  const Certificate &Proof;
  ClaimIndex Claims;
  Solver &Z3;
  /// By point: whether any of its events changed places.
  llvm::BitVector Permuted;
  /// By instruction of After: a node of it, and the positions of the memory
  /// operands that have been found to follow from Before's.
  llvm::MapVector<InstrId, std::pair<NodeId, uint64_t>> Implied;
  /// The nodes that are being checked, for rejections to name.
  NodeId AtBefore = NoId, AtAfter = NoId;
  llvm::SmallVector<Rejection, 0> Rejections;
};

} // namespace regproof::prover

#endif
