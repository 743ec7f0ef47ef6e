// All that was found out about one function.

#ifndef REGPROOF_HARNESS_JUDGE_RECORD_H
#define REGPROOF_HARNESS_JUDGE_RECORD_H

#include "harness/judge/Listener.h"

namespace regproof::harness {

/// What a finding says of where it was made.
struct FunctionOrigin {
  std::string File;
  std::string Target;
  std::string Function;
  std::string InputDigest;
  unsigned Line = 0;
  std::vector<std::string> Replay;
  /// The passes that Replay asks for.
  llvm::ArrayRef<std::string> AskedPasses;
  /// Whether each pass from instruction selection to the last is to be proved.
  bool IsEndToEnd = false;
};

class Record : public Listener {
public:
  void enter(Stage, llvm::StringRef) override {}
  void found(reports::Finding F) override;
  void drew(reports::Drawing D) override { Drawings.push_back(std::move(D)); }
  void passed(llvm::StringRef Pass, Passage How) override;
  void decided(llvm::StringRef Pass, StepResult Result) override;
  void leftUnproved(llvm::StringRef Pass) override;

  /// The first error, which later ones may only follow from.
  const reports::Finding *firstError() const;

  std::optional<reports::Drawing> lastDrawing() const {
    return Drawings.empty() ? std::nullopt : std::optional(Drawings.back());
  }

  /// Forgets what came after the last step that was decided.
  /// \returns how many were.
  unsigned rewindToLastStep();

  /// Whether the same steps came up, and the same of them were proved. Of
  /// \p Retried, the assembler may have let more through.
  bool provesSameAs(const Record &Other,
                    const std::set<std::string> &Retried) const;
  /// Adds to the prover's findings in \p Passes why they were not run.
  void noteUnrun(const std::set<std::string> &Passes, const std::string &Why);

  /// Moves it all into \p Into, as one more function checked.
  void moveTo(reports::Report &Into, const FunctionOrigin &From);
  /// For a function that was not checked to its end: an error stands even so.
  void moveErrorsTo(reports::Report &Into, const FunctionOrigin &From);

private:
  struct Passages {
    bool AnyRan = false;
    bool AllJudged = true;
  };

  reports::Fate fateOf(const std::string &Pass) const;
  reports::Clearance clearance(const FunctionOrigin &From) const;
  void moveFindingsTo(reports::Report &Into, const FunctionOrigin &From);

  std::vector<reports::Finding> Findings;
  std::vector<reports::Drawing> Drawings;
  reports::Totals Totals;
  std::map<std::string, Passages> Passes;
  /// As of the last step that was decided.
  struct {
    unsigned Steps = 0;
    size_t Findings = 0, Drawings = 0;
  } Settled;
};

} // namespace regproof::harness

#endif
