// All that was found out about one function.

#ifndef REGPROOF_HARNESS_JUDGE_RECORD_H
#define REGPROOF_HARNESS_JUDGE_RECORD_H

#include "harness/judge/Listener.h"

namespace regproof::harness {

/// What a finding says of where it was made.
struct Origin {
  std::string File;
  std::string Target;
  std::string Function;
  unsigned Line = 0;
  std::vector<std::string> Replay;
};

class Record : public Listener {
public:
  void enter(Stage, llvm::StringRef) override {}
  void found(reports::Finding F) override;
  void drew(reports::Drawing D) override { Drawings.push_back(std::move(D)); }
  void decided(llvm::StringRef Pass, Verdict Is) override;
  void leftUnproved(llvm::StringRef Pass) override;

  /// The first error, which later ones may only follow from.
  const reports::Finding *firstError() const;

  std::optional<reports::Drawing> lastDrawing() const {
    return Drawings.empty() ? std::nullopt : std::optional(Drawings.back());
  }

  /// Moves it all into \p Into, as one more function checked.
  void moveTo(reports::Report &Into, const Origin &From);

private:
  std::vector<reports::Finding> Findings;
  std::vector<reports::Drawing> Drawings;
  reports::Totals Totals;
};

} // namespace regproof::harness

#endif
