// Puts a function through the oracle's rules and LLVM's verifier, pass after
// pass.
//
// A fault is reported once, at the pass that introduced it: from an error on,
// no pass is blamed until the function is whole again.

#ifndef REGPROOF_HARNESS_JUDGE_LIVENESS_H
#define REGPROOF_HARNESS_JUDGE_LIVENESS_H

#include "harness/capture/SurvivingLanes.h"
#include "harness/capture/UndefinedLanes.h"
#include "harness/judge/Illustrator.h"
#include "harness/judge/Options.h"
#include "harness/judge/Versions.h"
#include "harness/pipeline/Pipeline.h"
#include "oracle/rules/Fault.h"
#include <bitset>

namespace regproof::harness {

/// The examinations that a function failed when it last had them.
class Health {
public:
  enum Exam {
    /// Of the input: it has 'tracksRegLiveness', and no register has two webs.
    Tracking,
    Webs,
    /// Flags and live-in lists.
    Text,
    /// LLVM's intervals and variables.
    Analyses,
    /// It is small enough for LLVM's verifier, and that accepts it.
    Size,
    Verifier,
    /// A wrong helper is wrong after every pass, so these end once they fail.
    LiveSets,
    EngineIntervals,
    ExamCount
  };

  void record(Exam E, bool Fails) { Failed[E] = Fails; }
  bool fails(Exam E) const { return Failed[E]; }

  /// Whether a pass may go wrong on it through no fault of its own.
  bool isBroken() const {
    return fails(Text) || fails(Analyses) || fails(Verifier);
  }
  /// Whether any error of the next pass would be reported.
  bool showsEveryError() const { return Failed.count() == Failed[Webs]; }

private:
  std::bitset<ExamCount> Failed;
};

class LivenessJudge {
public:
  /// All arguments must outlive the judge.
  LivenessJudge(const JudgeOptions &Options, VersionTracker &Versions,
                Illustrator &Out, const SourceSpelling *Spelling)
      : Options(Options), Versions(Versions), Out(Out), Spelling(Spelling) {}

  /// \p Changed says whether the code is new; its analyses may be so anyway.
  void judge(const Checkpoint &At, bool Changed);

  const Health &health() const { return State; }
  /// As the pass that was judged last was given it.
  const Health &healthBefore() const { return Given; }
  const UndefinedLanes &undefined() const { return Undefined; }

private:
  void judgeTracking();
  void judgeText(const Checkpoint &At);
  void judgeLiveSets(const Checkpoint &At);
  /// \returns whether the analyses say anything new.
  bool judgeAnalyses(const Checkpoint &At);
  void judgeEngineIntervals(const Checkpoint &At);
  void verify(const Checkpoint &At);

  /// Takes the collected faults as the result of \p E, and reports them if the
  /// pass is to be blamed.
  void conclude(Health::Exam E, const Checkpoint &At);
  bool mayBlame(const Checkpoint &At) const;

  const JudgeOptions &Options;
  VersionTracker &Versions;
  Illustrator &Out;
  const SourceSpelling *Spelling;

  Health Given, State;
  oracle::FaultList Faults;
  UndefinedLanes Undefined;
  SurvivingLanes Surviving;
};

} // namespace regproof::harness

#endif
