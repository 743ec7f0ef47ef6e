// The order in which a comparison spends its time: first on the functions whose
// code is known to differ, then on finding more of them, and last on the rest,
// of which it takes a sample on the way.

#ifndef REGPROOF_WORKFLOWS_COMPARE_AGENDA_H
#define REGPROOF_WORKFLOWS_COMPARE_AGENDA_H

#include "workflows/compare/Survey.h"
#include <deque>

namespace regproof::workflows {

/// One file to compare.
struct ComparedFile {
  /// As reports name it.
  std::string File;
  /// What makes `check` take it.
  std::vector<std::string> Arguments;
  /// Whether it is so small that many should share a process.
  bool IsSmall = false;
  /// Whether what it costs to compile is counted.
  bool IsRealCode = false;
  /// Whether it is dropped if the baseline cannot run it. Nobody asked for such
  /// a file, and it says nothing of the patch.
  bool IsOptional = false;
  /// Whether it is also dropped if the patched side cannot.
  bool MayNotFitPatched = false;
  /// Whether it is dropped if the patched side crashes on it.
  bool MayTripAssertion = false;
  /// A file with the same code and debug information, which needs no survey.
  std::string Twin;
};

/// One run of `check` with each LLVM.
struct Errand {
  /// In the order of their urgency.
  enum Purpose { Changed, Survey, ChangedTwin, Unchanged, UnchangedTwin };
  Purpose For = Survey;
  std::vector<std::string> Arguments;
  /// Those that it surveys.
  std::vector<const ComparedFile *> Files;
  /// How many it checks.
  uint64_t Functions = 0;
};

class Agenda {
public:
  /// \p Files must outlive this.
  explicit Agenda(llvm::ArrayRef<ComparedFile> Files);

  /// The most urgent errand that has not begun.
  std::optional<Errand> next();
  /// How many have not begun.
  size_t size() const;

  /// Plans the checks that follow from the two sides' results of survey \p E.
  /// \returns the files that are left out.
  std::set<std::string> surveyed(const Errand &E,
                                 std::map<std::string, FileSurvey> Baseline,
                                 std::map<std::string, FileSurvey> Patched);
  void checked(const Errand &E);

  /// All that has not been reported done counts as not reached.
  const reports::PatchFigures &figures() const { return Figures; }

private:
  void planFile(const ComparedFile &S, FileSurvey &Old, FileSurvey &New,
                Errand (&Shared)[2]);
  void plan(Errand E);
  uint64_t &unreached(const Errand &E);

  std::deque<Errand> Waiting[Errand::UnchangedTwin + 1];
  unsigned Surveys = 0;
  reports::PatchFigures Figures;
};

} // namespace regproof::workflows

#endif
