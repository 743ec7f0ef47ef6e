// Follows one function through a pipeline and judges it after each pass.

#ifndef REGPROOF_HARNESS_JUDGE_JUDGE_H
#define REGPROOF_HARNESS_JUDGE_JUDGE_H

#include "harness/capture/Outline.h"
#include "harness/judge/Options.h"
#include "harness/pipeline/Pipeline.h"
#include "oracle/liveness/Reference.h"
#include "oracle/rules/Fault.h"

namespace regproof::harness {

/// A fault is reported once, at the pass that introduced it: from an error on,
/// no pass is blamed until the function is whole again.
class FunctionJudge final : private Listener {
public:
  /// All arguments must outlive the judge.
  FunctionJudge(const JudgeOptions &Options, Capturer &Captures,
                Listener &Reporter, const SourceSpelling *Spelling = nullptr)
      : Options(Options), Captures(Captures), Reporter(Reporter),
        Spelling(Spelling) {}

  void judge(const llvm::MachineFunction &MF, const Checkpoint &At);

  /// Proves, in the name of \p Pass, that the function which was judged last
  /// refines \p Before.
  void judgePair(const llvm::MachineFunction &MF, const ProofSide &Before,
                 llvm::StringRef Pass);

  bool hasFoundError() const { return FoundError; }
  bool isBroken() const { return TextIsBroken || ClaimsAreBroken || Rejected; }
  /// Whether MIR, judged as it was read, is fit for any pass.
  bool isValidInput() const { return !isBroken() && !CameWithSplitWebs; }

private:
  /// What is known of the function while it does not change.
  struct Version {
    oracle::Capture Captured;
    oracle::Reference Truth;
    std::optional<oracle::IntervalClaim> Intervals;
    std::optional<std::vector<oracle::VariableClaim>> Variables;
    bool EngineIsJudged = false;

    explicit Version(oracle::Capture C)
        : Captured(std::move(C)), Truth(*Captured.Code) {}
  };

  // All that is found passes through here, to be illustrated.
  void enter(Stage Now, llvm::StringRef Pass) override {
    Reporter.enter(Now, Pass);
  }
  void found(reports::Finding F) override;
  void drew(reports::Drawing D) override { Reporter.drew(std::move(D)); }
  void passed(llvm::StringRef Pass, Passage How) override {
    Reporter.passed(Pass, How);
  }
  void decided(llvm::StringRef Pass, StepResult Is) override {
    Reporter.decided(Pass, Is);
  }
  void leftUnproved(llvm::StringRef Pass) override {
    Reporter.leftUnproved(Pass);
  }
  /// The whole function if \p About is null.
  reports::Drawing draw(const reports::Finding *About);

  Version &current(const llvm::MachineFunction &MF);
  void judgeLiveness(const llvm::MachineFunction &MF, const Checkpoint &At,
                     bool Changed);
  void judgeText(const llvm::MachineFunction &MF, const Checkpoint &At);
  /// \returns whether the analyses say anything new.
  bool judgeAnalyses(const llvm::MachineFunction &MF, const Checkpoint &At);
  void judgeLiveSets(const llvm::MachineFunction &MF, const Checkpoint &At);
  void judgeEngineIntervals(const llvm::MachineFunction &MF,
                            const Checkpoint &At);
  void judgeProof(const llvm::MachineFunction &MF, const Checkpoint &At,
                  bool Changed);
  ProofSide proofSide(const llvm::MachineFunction &MF, const Checkpoint &At);

  /// Reports the collected faults, unless the pass is not to be blamed.
  /// \returns whether any is an error.
  bool reportFaults(const llvm::MachineFunction &MF, const Checkpoint &At);
  bool mayBlame(const Checkpoint &At) const;

  const JudgeOptions &Options;
  Capturer &Captures;
  Listener &Reporter;
  const SourceSpelling *Spelling;

  Outline Seen;
  Outline Assigned;
  std::optional<Version> Current;
  /// What is being judged, and for drawings what it was before the pass.
  const llvm::MachineFunction *Subject = nullptr;
  Checkpoint Place;
  std::shared_ptr<const oracle::Snapshot> Previous;
  /// The function as the last proof, or the next, sees it.
  ProofSide Proved;
  oracle::FaultList Faults;

  bool FoundError = false;
  bool TextIsBroken = false;
  bool ClaimsAreBroken = false;
  /// By LLVM's verifier.
  bool Rejected = false;
  bool OutgrewVerifier = false;
  /// Whether the pass that has just run was given a broken function.
  bool WasBroken = false;
  bool CameUntracked = false;
  bool CameWithSplitWebs = false;
  bool HadUndefinedLanes = false;
  /// A wrong helper is wrong after every pass, so it is reported once.
  bool LiveSetsFailed = false;
  bool EngineFailed = false;
};

} // namespace regproof::harness

#endif
