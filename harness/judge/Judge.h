// Follows one function through a pipeline and judges it after each pass.

#ifndef REGPROOF_HARNESS_JUDGE_JUDGE_H
#define REGPROOF_HARNESS_JUDGE_JUDGE_H

#include "harness/judge/Illustrator.h"
#include "harness/judge/Liveness.h"

namespace regproof::harness {

class FunctionJudge {
public:
  /// All arguments must outlive the judge.
  FunctionJudge(const JudgeOptions &Options, Capturer &Captures,
                Listener &Reporter, const SourceSpelling *Spelling = nullptr)
      : Options(Options), Spelling(Spelling), Versions(Captures),
        Out(Options, Versions, Reporter),
        Liveness(Options, Versions, Out, Spelling) {}
  FunctionJudge(const FunctionJudge &) = delete;
  FunctionJudge &operator=(const FunctionJudge &) = delete;

  void judge(const llvm::MachineFunction &MF, const Checkpoint &At);

  /// Proves, in the name of \p Pass, that the function which was judged last
  /// refines \p Before.
  void judgePair(const ProofSide &Before, llvm::StringRef Pass);

  bool hasFoundError() const { return Out.errors(); }
  bool isBroken() const { return Liveness.health().isBroken(); }
  /// Whether MIR, judged as it was read, is fit for any pass.
  bool isValidInput() const {
    return !isBroken() && !Liveness.health().fails(Health::Webs);
  }

private:
  Passage passage(const Checkpoint &At, bool Changed) const;
  void judgeProof(const Checkpoint &At, bool Changed);
  ProofSide proofSide(const Checkpoint &At);

  const JudgeOptions &Options;
  const SourceSpelling *Spelling;
  VersionTracker Versions;
  Illustrator Out;
  LivenessJudge Liveness;

  /// Those that have run.
  std::vector<llvm::StringRef> Passes;
  /// Whether instruction selection is over.
  bool IsSelected = false;
  Outline Assigned;
  /// The function as the last proof, or the next, sees it.
  ProofSide Proved;
};

} // namespace regproof::harness

#endif
