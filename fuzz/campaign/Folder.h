// The folder of a campaign. Each file in it is whole or absent, so a campaign
// that is killed loses nothing and the next goes on from there.
//
//   corpus/<target>/       function bodies, named by libFuzzer
//   candidates/<target>/   errors still to be reduced, as <sort>.<hash>.mir
//   findings/<target>/     one reduced lit test for each cause
//   damaged/               inputs that no longer match their name
//
// Inputs and candidates have their hash in their name, which tells them from
// files that a user has added or edited. Those are never replaced or deleted.

#ifndef REGPROOF_FUZZ_CAMPAIGN_FOLDER_H
#define REGPROOF_FUZZ_CAMPAIGN_FOLDER_H

#include "fuzz/trial/Case.h"
#include "reports/Finding.h"
#include "llvm/Support/Error.h"

namespace regproof::fuzz {

struct Folder {
  std::string Root;
  std::string Target;

  /// Holds inputs that came from real functions, for every aim.
  std::string seeds() const { return Root + "/corpus/" + Target + "/seeds"; }
  std::string corpus(Aim At) const {
    return Root + "/corpus/" + Target + "/" + name(At).str();
  }
  std::string candidates() const { return Root + "/candidates/" + Target; }
  std::string findings() const { return Root + "/findings/" + Target; }

  /// Makes what is missing, and clears away what a kill has left half done.
  llvm::Error open() const;
  /// Those that saveCandidate wrote, and that are unchanged.
  std::vector<std::string> savedCandidates() const;
};

/// Whether the file at \p Path is an input just as libFuzzer wrote it.
bool isWholeInput(llvm::StringRef Path);

/// Writes \p Path unless it exists.
llvm::Error addFile(const llvm::Twine &Path, llvm::StringRef Text);

/// What can be told of an error's cause before it is reduced. Fit for a name.
std::string sortOf(const reports::Finding &F);

llvm::Error saveCandidate(llvm::StringRef Candidates, llvm::StringRef Sort,
                          llvm::StringRef File);

/// The paths in \p Path that end in \p Suffix, sorted.
std::vector<std::string> filesIn(llvm::StringRef Path,
                                 llvm::StringRef Suffix = "");

} // namespace regproof::fuzz

#endif
