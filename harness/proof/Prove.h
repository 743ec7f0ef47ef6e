// The prover as the rest of the harness sees it: capture a function on each
// side of a pass, then ask whether the second refines the first.

#ifndef REGPROOF_HARNESS_PROOF_PROVE_H
#define REGPROOF_HARNESS_PROOF_PROVE_H

#include "harness/capture/Capturer.h"
#include "prover/Verdict.h"
#include <optional>

namespace llvm {
class VirtRegMap;
} // namespace llvm

namespace regproof::harness {

class UndefinedLanes;

/// A snapshot and the facts that proofs need. Holds plain values, so it stays
/// valid after the function changes.
struct ProofSubject;

/// \p C must be a capture of \p MF as it stands. \p Assignment is non-null
/// while an allocator's result is pending.
std::shared_ptr<const ProofSubject>
captureForProof(const llvm::MachineFunction &MF, const oracle::Capture &C,
                const llvm::VirtRegMap *Assignment);

/// Lets \p Subject, which \p MF must still match, be run later. That costs a
/// process for as long as the subject lives.
void makeRunnable(const ProofSubject &Subject, const llvm::MachineFunction &MF,
                  const oracle::Capture &C,
                  const llvm::VirtRegMap *Assignment = nullptr);

struct ProofOptions {
  /// A proof also needs Z3 to accept all conditions of its certificate.
  bool AllToZ3 = false;
  /// Where to write each query as SMT-LIB; empty for nowhere.
  std::string QueryDumpDir;
  /// Whether the judge may run code at all, to try a counterexample or for want
  /// of a proof.
  bool Confirm = true;
  /// Whether there is a search for a counterexample, and whether it may take
  /// seconds.
  bool Refute = true, IsThorough = true;
  /// What earlier passes have shown of the function, if there were any.
  const UndefinedLanes *Undefined = nullptr;
};

/// The note for a step that a run or the assembler has taken from the prover.
constexpr const char *OverruledProof =
    "the prover had accepted this step; please report that";

struct ProofResult {
  enum { Proved, Refuted, Tested, Unknown } Verdict = Unknown;
  /// One sentence: what differs, or why the verdict is unknown.
  std::string Message;
  /// A short stable tag of the cause, free of register and block numbers.
  std::string Rule;
  /// The instruction and operand on each side, if any.
  oracle::OperandRef Before, After;
  /// The read of the second side at which the proof failed, if not After.
  oracle::OperandRef FailsAt;
  /// The blocks of the second side that a counterexample runs through.
  std::vector<std::string> Path;
  /// The witness: path, input values, differing bits, results of running.
  std::vector<std::string> Notes;
  /// Set if both sides were executed: whether they differed.
  std::optional<bool> Confirmed;
  std::optional<prover::Counterexample> Witness;
  /// Whether the doubt is also about something that no run shows.
  bool HasObjection = false;
  /// Whether the doubt is one that the assembler can settle.
  bool AsksAssembler = false;
  /// Whether the proof fails on a value or an order, though the prover knows
  /// each instruction that was changed.
  bool IsSuspect = false;
  /// Whether the verdict took a query to Z3.
  bool NeededZ3 = false, WasRun = false;
  /// Whether the second side has values in bits that the first left undefined.
  bool FillsUndefined = false;
};

/// Decides whether \p After refines \p Before. The two may come from different
/// modules.
ProofResult prove(const ProofSubject &Before, const ProofSubject &After,
                  const ProofOptions &Options);

/// As prove, for one pass of a pipeline. Call it for the passes in their order.
ProofResult proveStep(const std::shared_ptr<const ProofSubject> &Before,
                      const ProofSubject &After, const ProofOptions &Options);

} // namespace regproof::harness

#endif
