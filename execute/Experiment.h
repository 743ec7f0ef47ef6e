// The third judge: runs both sides of a step on the same inputs, and compares
// what a caller and the callees see. It needs no meanings, so it serves for any
// pass. It can show a fault, but never that there is none.

#ifndef REGPROOF_EXECUTE_EXPERIMENT_H
#define REGPROOF_EXECUTE_EXPERIMENT_H

#include "execute/Frozen.h"
#include "execute/compare/Difference.h"
#include "execute/compare/Promises.h"
#include "llvm/ADT/APInt.h"

namespace regproof::execute {

/// Part of an input, from someone who knows more of the function.
struct InputHint {
  /// By place.
  std::map<uint64_t, uint8_t> Bytes;
};

struct Contestant {
  const oracle::Snapshot &Code;
  Frozen &Kept;
};

struct ExperimentPlan {
  /// The pass between the sides; empty if that is not known.
  llvm::StringRef Pass;
  /// Tried first.
  std::optional<InputHint> Witness;
  /// Asked, where mutation stalls, for an input that takes BEFORE to a block.
  llvm::function_ref<std::optional<InputHint>(oracle::BlockId)> Guide;
  /// About instructions of BEFORE.
  AliasQuery MayAlias = anythingMayAlias;
  /// The instruction of BEFORE at which a proof has failed, if any.
  oracle::InstrId Suspect = oracle::NoId;
  /// Whether reaching the change is worth seconds.
  bool IsThorough = false;
};

struct ExperimentResult {
  std::optional<RunDifference> Difference;
  /// The rest of this group is set with a difference.
  bool IsFromWitness = false;
  RegisterBytes Entry;
  /// What BEFORE found at the first address that it touched in each page, and
  /// what each call up to the difference returned.
  std::vector<std::pair<uint64_t, uint64_t>> Memory, CallResults;
  /// By address.
  std::map<uint64_t, std::string> Globals;

  unsigned Runs = 0;
  /// The changed blocks of both sides, and those after which an event agreed.
  unsigned Changed = 0, Reached = 0;
  /// Why the runs say less than they seem to; empty if they do not.
  std::string Doubt;

  bool isTested() const {
    return !Difference && Doubt.empty() && Changed && Reached == Changed;
  }
};

/// Fails, with the reason, if a side cannot be run.
llvm::Expected<ExperimentResult> runBoth(Contestant Before, Contestant After,
                                         const ExperimentPlan &Plan);

/// Whether the instruction that has operand \p At ever gives other results when
/// only \p Bits of that operand change.
llvm::Expected<bool> heedsBits(Contestant Side, oracle::OperandRef At,
                               const llvm::APInt &Bits);

} // namespace regproof::execute

#endif
