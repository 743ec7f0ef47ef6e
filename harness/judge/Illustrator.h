// Stands between the judges and their listener, and adds to each finding what
// the pass changed, and the drawings.

#ifndef REGPROOF_HARNESS_JUDGE_ILLUSTRATOR_H
#define REGPROOF_HARNESS_JUDGE_ILLUSTRATOR_H

#include "harness/draw/Step.h"
#include "harness/judge/Options.h"
#include "harness/judge/Versions.h"
#include "harness/pipeline/Pipeline.h"
#include "oracle/rules/Fault.h"

namespace regproof::harness {

class Illustrator final : public Listener {
public:
  Illustrator(const JudgeOptions &Options, VersionTracker &Versions,
              Listener &Out)
      : Options(Options), Versions(Versions), Out(Out) {}

  /// What follows is about the step that ends at \p At.
  void turnTo(const Checkpoint &At);
  /// \p Code is what the next pass is given; see StepDiff.
  void setBefore(const oracle::Capture &Code);
  /// Draws the whole function as \p Pass has left it.
  void drawResultOf(llvm::StringRef Pass);
  /// Draws what the pass after \p At is given, since that will die of it.
  void drawInputAt(const Checkpoint &At);

  /// As found, with a mark where \p Broken, if given, shows a claim false.
  void illustrate(reports::Finding F, const oracle::Fault *Broken);

  unsigned errors() const { return Errors; }

  void enter(Stage Now, llvm::StringRef Pass) override { Out.enter(Now, Pass); }
  void found(reports::Finding F) override { illustrate(std::move(F), nullptr); }
  void drew(reports::Drawing D) override { Out.drew(std::move(D)); }
  void passed(llvm::StringRef Pass, Passage How) override {
    Out.passed(Pass, How);
  }
  void decided(llvm::StringRef Pass, StepResult Result) override {
    Out.decided(Pass, Result);
  }
  void wantsRun(llvm::StringRef Pass) override { Out.wantsRun(Pass); }
  void leftUnproved(llvm::StringRef Pass) override { Out.leftUnproved(Pass); }

private:
  const StepDiff &step();
  /// The whole function if \p Around is null.
  reports::Drawing draw(llvm::StringRef Pass, const reports::Finding *Around,
                        const oracle::Fault *Broken = nullptr);

  const JudgeOptions &Options;
  VersionTracker &Versions;
  Listener &Out;
  oracle::Capture Before;
  /// These three last for one step.
  std::unique_ptr<StepDiff> Step;
  const llvm::VirtRegMap *Assignment = nullptr;
  bool HasDrawnWhole = false;
  unsigned Errors = 0;
};

} // namespace regproof::harness

#endif
