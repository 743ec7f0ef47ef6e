// One bug in a campaign's folder: its first test in findings/, and under the
// same name in details/:
//
//   cause.json            its RootCause
//   <rank>-<number>.mir   variants: tests that show it in another way
//   report.md             for the first test, and likewise for a variant
//   seen/                 a file for each symptom that has been traced to it
//
// Files are only ever added, and all but the first test can be done without.

#ifndef REGPROOF_FUZZ_CAUSES_BUG_H
#define REGPROOF_FUZZ_CAUSES_BUG_H

#include "fuzz/causes/Examine.h"
#include "fuzz/causes/Folder.h"

namespace regproof::fuzz {

class FiledBug {
public:
  FiledBug(const Folder &Out, llvm::StringRef FirstTest);

  const std::string &firstTest() const { return FirstTest; }
  /// The highest rank first, and then in the order in which they were found.
  std::vector<std::string> variants() const;
  static unsigned rankOfVariant(llvm::StringRef Path);
  /// Whether \p Test is the first or a variant.
  bool has(llvm::StringRef Test) const;
  /// Where the bug report on one of those belongs.
  std::string reportPath(llvm::StringRef Test) const;

  /// Nothing if it has not been worked out yet.
  std::optional<KnownCause> cause() const;
  /// Whether a test of \p Rank that shows \p F would add nothing.
  bool hasLike(FindingRank Rank, const reports::Finding &F) const;

  /// Notes that it has such a test, and the \p Root of the first.
  llvm::Error noteTest(FindingRank Rank, const reports::Finding &F,
                       const RootCause &Root) const;
  llvm::Error noteSymptom(llvm::StringRef Symptom) const;
  llvm::Error addVariant(FindingRank Rank, llvm::StringRef Extension,
                         llvm::StringRef Test) const;

private:
  std::string FirstTest;
  std::string Details;
};

} // namespace regproof::fuzz

#endif
