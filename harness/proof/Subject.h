// One side of a proof.

#ifndef REGPROOF_HARNESS_PROOF_SUBJECT_H
#define REGPROOF_HARNESS_PROOF_SUBJECT_H

#include "execute/Frozen.h"
#include "harness/proof/Prove.h"
#include "prover/legal/SecondReturn.h"
#include "prover/lower/Lower.h"
#include "prover/model/Flow.h"
#include "targets/RegisterLayout.h"

namespace regproof::harness {

using prover::Obstacle;

/// A function as the prover sees it, or the reason why it cannot.
struct Model {
  prover::Program Code;
  /// Learns as proofs ask, and keeps that for the next. Empty if Failure is
  /// not.
  std::optional<prover::Flow> Connected;
  std::optional<Obstacle> Failure;
};

struct ProofSubject {
  std::shared_ptr<const oracle::Snapshot> Code;
  const targets::RegisterLayout *Bits = nullptr;
  /// Whether the target has no description of its own.
  bool IsOfGenericTarget = false;
  /// What the model cannot see.
  prover::Concerns Legality;
  llvm::SmallVector<prover::DoubleReturn, 0> DoubleReturns;
  /// The function as its text stands.
  std::unique_ptr<Model> Written;
  /// With the allocator's registers in place of virtual ones, if it chose any.
  std::unique_ptr<Model> Assigned;
  /// With all the precision of x87's registers, if it uses them and the
  /// stackifier may be next, or may just have run.
  std::unique_ptr<Model> ToStack, Stacked;

  /// The latest earlier states of the function that had undefined bits where
  /// the next had old values. Set by proveStep.
  mutable std::vector<std::shared_ptr<const ProofSubject>> Earlier;

  /// Set by makeRunnable.
  mutable std::unique_ptr<execute::Frozen> Runnable;

  /// What will run.
  Model &effective() const { return Assigned ? *Assigned : *Written; }
};

} // namespace regproof::harness

#endif
