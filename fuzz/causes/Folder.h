// The folder of a campaign. Each file in it is whole or absent, so a campaign
// that is killed loses nothing and the next goes on from there.
//
//   corpus/<target>/       inputs, named by libFuzzer
//   candidates/<target>/   errors still to be reduced, as <sort>.<hash>.mir
//   findings/<target>/     one reduced lit test for each bug
//   details/<target>/      for each of those, a folder: see Bug.h
//   damaged/               inputs that no longer match their name
//
// Inputs and candidates have their hash in their name, which tells them from
// files that a user has added or edited. Those are never replaced or deleted.

#ifndef REGPROOF_FUZZ_CAUSES_FOLDER_H
#define REGPROOF_FUZZ_CAUSES_FOLDER_H

#include "fuzz/trial/Case.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Error.h"

namespace regproof::fuzz {

struct Folder {
  std::string Root;
  std::string Target;

  /// Holds the inputs for \p At that came from real functions.
  std::string seeds(Aim At) const {
    return Root + "/corpus/" + Target +
           (At == Aim::IR || At == Aim::Midway ? "/ir-seeds" : "/seeds");
  }
  std::string corpus(Aim At) const {
    return Root + "/corpus/" + Target + "/" + name(At).str();
  }
  std::string candidates() const { return Root + "/candidates/" + Target; }
  std::string findings() const { return Root + "/findings/" + Target; }
  std::string details() const { return Root + "/details/" + Target; }

  /// Makes what is missing, and clears away what a kill has left half done.
  llvm::Error open() const;
  /// Fails if the disk is full, which libFuzzer does not notice as it writes
  /// the corpus of \p At. Removes the empty inputs that it has then left.
  llvm::Error checkRoom(Aim At) const;
  /// Those that saveCandidate wrote for this target, and that are unchanged.
  std::vector<std::string> savedCandidates() const;
  /// Those that a bug has shown, on any target.
  llvm::StringSet<> filedSymptoms() const;
};

/// Whether the file at \p Path is an input just as libFuzzer wrote it.
bool isWholeInput(llvm::StringRef Path);

/// Writes \p Path unless it exists.
llvm::Error addFile(const llvm::Twine &Path, llvm::StringRef Text);

/// What the name of a candidate says of it.
struct CandidateSort {
  /// The more urgent come first.
  enum Class { WrongCode, Other, Death, Repeat } Is = Other;
  std::string Symptom;

  std::string name() const;
  static CandidateSort of(llvm::StringRef Path);
};

llvm::Error saveCandidate(llvm::StringRef Candidates, const CandidateSort &Sort,
                          llvm::StringRef File);

/// The MIR and IR files in \p Path, sorted.
std::vector<std::string> testsIn(llvm::StringRef Path);

/// Sorted.
std::vector<std::string> filesIn(llvm::StringRef Path);

} // namespace regproof::fuzz

#endif
