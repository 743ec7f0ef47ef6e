// Stands between the judges and their listener, and adds the drawings.

#ifndef REGPROOF_HARNESS_JUDGE_ILLUSTRATOR_H
#define REGPROOF_HARNESS_JUDGE_ILLUSTRATOR_H

#include "harness/judge/Options.h"
#include "harness/judge/Versions.h"
#include "harness/pipeline/Pipeline.h"

namespace regproof::harness {

class Illustrator final : public Listener {
public:
  Illustrator(const JudgeOptions &Options, VersionTracker &Versions,
              Listener &Out)
      : Options(Options), Versions(Versions), Out(Out) {}

  /// Later drawings show \p Code as what the pass was given.
  void setBefore(std::shared_ptr<const oracle::Snapshot> Code) {
    Before = std::move(Code);
  }
  /// Draws the whole function as \p Pass has left it.
  void drawResultOf(llvm::StringRef Pass);
  /// Draws what the pass after \p At is given, since that will die of it.
  void drawInputAt(const Checkpoint &At);

  unsigned errors() const { return Errors; }

  void enter(Stage Now, llvm::StringRef Pass) override { Out.enter(Now, Pass); }
  void found(reports::Finding F) override;
  void drew(reports::Drawing D) override { Out.drew(std::move(D)); }
  void passed(llvm::StringRef Pass, Passage How) override {
    Out.passed(Pass, How);
  }
  void decided(llvm::StringRef Pass, StepResult Result) override {
    Out.decided(Pass, Result);
  }
  void leftUnproved(llvm::StringRef Pass) override { Out.leftUnproved(Pass); }

private:
  /// The whole function if \p About is null.
  reports::Drawing draw(llvm::StringRef Pass, const reports::Finding *About);

  const JudgeOptions &Options;
  VersionTracker &Versions;
  Listener &Out;
  std::shared_ptr<const oracle::Snapshot> Before;
  unsigned Errors = 0;
};

} // namespace regproof::harness

#endif
