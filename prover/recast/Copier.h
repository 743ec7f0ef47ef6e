// Copies a program node by node, for those that rewrite it on the way.

#ifndef REGPROOF_PROVER_RECAST_COPIER_H
#define REGPROOF_PROVER_RECAST_COPIER_H

#include "prover/model/Builder.h"
#include "prover/model/Certificate.h"
#include "prover/model/Flow.h"

namespace regproof::prover {

/// A program that owns its flow.
struct ProgramCopy {
  Program Code;
  std::optional<Flow> Connected;
};

/// Why two programs cannot be recast as was asked.
struct RecastRefusal {
  /// A short stable tag, and a clause.
  llvm::StringRef Rule, Reason;
  /// In After.
  InstrId At = NoId;
};

class Copier {
public:
  /// The copy has the cells and the frame of \p From, and empty segments.
  Copier(const Program &From, unsigned NumSegments);

  /// All nodes that \p V names must have been copied or replaced.
  Value translate(Value V);
  /// Has \p Bits of the copy stand for node \p Id, from now on.
  void replace(NodeId Id, Value Bits) { Copies[Id] = {Bits}; }
  /// Has the nodes that are added next come from the instruction of \p Id.
  void turnTo(NodeId Id);
  /// Adds \p Like in place of node \p Id. Its observations are left to the
  /// caller.
  NodeId add(NodeId Id, Node Like, llvm::ArrayRef<Value> Args);
  /// Likewise with the observations that it has.
  void addWithObservations(NodeId Id, Node Like, llvm::ArrayRef<Value> Args);
  llvm::SmallVector<Value> translateArgs(NodeId Id);
  /// The term for a place in the frame. Both sides spell it alike.
  Value address(StackAddress At);

  std::unique_ptr<ProgramCopy> finish() &&;
  /// Copies each segment as it is. \p Rewrites may add something
  /// else for a node, and then returns true. \p Ends may add to a segment.
  void copyAll(llvm::function_ref<bool(NodeId)> Rewrites,
               llvm::function_ref<void(SegmentId)> Ends = nullptr);

  const Program &From;

private:
  struct Counterpart {
    Value Bits;
    /// If set, it stands for all results, and Bits are unused.
    NodeId Id = NoId;
  };

  std::unique_ptr<ProgramCopy> Result;
  /// By node of From.
  std::vector<Counterpart> Copies;

public:
  Builder Out;
};

} // namespace regproof::prover

#endif
