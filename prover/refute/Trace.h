// Executes both programs along one path, into terms that they share.
//
// An operation that both sides apply to the same arguments becomes one node.
// After's undefined bits are free variables. Where an instruction of Before
// reads undefined bits, it takes what the matching instruction of After reads;
// if none matches, it gets a choice, and a difference must survive all choices.

#ifndef REGPROOF_PROVER_REFUTE_TRACE_H
#define REGPROOF_PROVER_REFUTE_TRACE_H

#include "prover/recast/Product.h"
#include "prover/search/Rules.h"
#include "prover/smt/Solver.h"
#include <map>

namespace regproof::prover {

class Trace {
public:
  /// What is known of a node besides what the graph holds.
  struct Instance {
    llvm::SmallVector<Term, 2> Args;
    /// Of an uninterpreted instruction that commutes. See factorsOf.
    llvm::SmallVector<uint64_t, 0> Factors;
    /// Of an exact operation.
    Term Result = nullptr;
    /// Which writer of memory it comes after, if it reads memory.
    unsigned Version = 0;
    /// How often each side computed it.
    std::array<unsigned, 2> Runs{};
    bool IsChoice = false;
    /// Whether it reads memory after a store of Before's that may alias it, and
    /// after one of undefined bits.
    bool FollowsStore = false, FollowsUndefinedStore = false;
  };

  Trace(const Rules &Logic, Solver &Z3);

  /// Executes \p S, which the last segment must have left for.
  void run(SegmentId S);
  /// Holds if both sides leave the last segment by its successor \p Index.
  Term leavesBy(unsigned Index);
  /// Whether the last segment compared numbers that the path has not compared
  /// before, as a loop with a counter does.
  bool testsAnew();
  void assume(Term Condition) { Conditions.push_back(Condition); }

  /// What \p V, a value of the last segment, was in it.
  Value valueOf(Side Of, Value V);
  /// \p Wanted, a value of Before, with the undefined bits taken from \p Given.
  Value fill(Value Wanted, Value Given);
  Term encode(Piece P);
  Term encode(Value V);
  /// The 64-bit word \p Index of a node that is no exact operation or load.
  Term word(NodeId N, unsigned Index);

  Graph &terms() { return Terms; }
  const Instance &operator[](NodeId N) const { return Instances[N]; }
  llvm::ArrayRef<SegmentId> path() const { return Path; }
  llvm::ArrayRef<Term> conditions() const { return Conditions; }
  /// The addresses of the loads and stores so far.
  llvm::ArrayRef<Value> accessed() const { return Accessed; }
  /// For each of those, how many of its low bits a processor may want clear.
  llvm::ArrayRef<unsigned> alignedBits() const { return AlignedBits; }
  /// The bits that the path's branches tested.
  llvm::ArrayRef<Value> tested() const { return Tested; }

private:
  struct Replay {
    Flow &Code;
    /// Of width 0 until first used.
    std::vector<Value> Cells;
    /// By node of the program: its last instance, or the bits that an Incoming
    /// or a Freeze was given.
    std::vector<NodeId> Latest;
    std::vector<Value> Given;
    explicit Replay(Flow &Code);
  };

  Term encodeAnew(Piece P);
  NodeId add(Node N, llvm::ArrayRef<Value> Args = {});
  void execute(Side Of, SegmentId S);
  NodeId instantiate(Side Of, NodeId Id);
  llvm::SmallVector<uint64_t, 0> factorsOf(const Node &N,
                                           llvm::ArrayRef<Value> Args,
                                           llvm::ArrayRef<uint64_t> Keys) const;
  NodeId share(Node N, unsigned Version, llvm::ArrayRef<Value> Args);
  unsigned positionOf(Side Of, NodeId EventId) const;
  unsigned versionOf(Side Of, NodeId Id) const;
  int goneFrom(SegmentId S, const Node &N) const;
  bool movesBetweenSegments(const Node &N);
  void settleUndefined(NodeId Id, llvm::SmallVectorImpl<Value> &Args);
  bool isDefined(Value V) const;

  const Rules &Logic;
  Solver &Z3;
  Graph Terms;
  std::vector<Instance> Instances;
  std::array<Replay, 2> Replays;
  std::map<llvm::SmallVector<uint64_t, 6>, NodeId> Shared;
  std::vector<SegmentId> Path;
  std::vector<Term> Conditions;
  std::vector<Value> Tested, Accessed;
  std::vector<unsigned> AlignedBits;
  /// The compares of numbers so far.
  llvm::DenseSet<NodeId> SeenFlags;
  /// Events before the current segment, and the last that was no branch.
  unsigned EventsRun = 0, LastWriter = 0;
  /// The positions of Before's stores, and whether each has undefined bits.
  llvm::DenseMap<unsigned, bool> Stores;
  /// After's nodes in this segment that have settled an instruction of Before.
  llvm::SmallVector<NodeId> Taken;
  /// By kind and payload: what movesBetweenSegments has said.
  llvm::DenseMap<std::pair<unsigned, uint64_t>, bool> Moving;
  llvm::DenseMap<std::tuple<NodeId, uint32_t, uint16_t, uint8_t>, Term>
      Encodings;
};

} // namespace regproof::prover

#endif
