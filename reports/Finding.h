// One thing that regproof has to say about one function.

#ifndef REGPROOF_REPORTS_FINDING_H
#define REGPROOF_REPORTS_FINDING_H

#include "reports/Drawing.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include <optional>
#include <string>
#include <vector>

namespace regproof::reports {

enum class Kind {
  Miscompile,
  KillFlag,
  DeadFlag,
  LiveIn,
  UndefinedRead,
  Interval,
  LiveRegs,
  Verifier,
  Crash,
  Hang,
  Unproved,
};

enum class Severity {
  Error,   ///< Breaks a contract that other passes rely on.
  Warning, ///< Safe but imprecise.
  Note,    ///< An unproved function.
};

/// The names that users see, indexed by the enumerators.
llvm::ArrayRef<llvm::StringLiteral> kindNames();
llvm::ArrayRef<llvm::StringLiteral> severityNames();
inline llvm::StringRef name(Kind K) { return kindNames()[unsigned(K)]; }
inline llvm::StringRef name(Severity S) { return severityNames()[unsigned(S)]; }

/// Stands for the pass in a finding about MIR as it was read.
constexpr llvm::StringLiteral InputPass = "input";
/// Stands for the pass between the two files of `regproof prove`.
constexpr llvm::StringLiteral PairPass = "pair";
/// Stands, among the passes that were asked for, for any of the engine's.
constexpr llvm::StringLiteral AnyEnginePass = "--engine";

/// A line of MIR, with the bytes of one operand marked.
struct Excerpt {
  std::string Block;
  std::string Text;
  unsigned MarkBegin = 0;
  unsigned MarkEnd = 0;
  /// Which line of its function it is, as a Drawing counts them.
  std::optional<uint64_t> Position;
};

struct Note {
  std::string Message;
  std::optional<Excerpt> At;
  /// Whether At is from the code before the pass.
  bool IsBefore = false;
};

/// A line that the pass removed, added, rewrote or moved.
struct LineChange {
  std::optional<Excerpt> Before, After;
  /// `up` or `down`; empty if it has not moved.
  std::string Moved;
};

struct Finding {
  Kind Is = Kind::Crash;
  Severity Level = Severity::Error;
  /// Which check failed, free of register and block numbers.
  std::string Rule;
  std::string Pass;
  /// What sets it apart from other faults under that rule: the blamed opcodes,
  /// or the frame that crashed.
  std::string Cause;
  std::string Message;
  std::optional<Excerpt> At;
  /// The witness, and what else helps to understand the finding.
  std::vector<Note> Notes;
  /// The changes of the pass that bear most on the finding, and how many lines
  /// it changed in all.
  std::vector<LineChange> Changes;
  unsigned ChangedLines = 0;
  /// The blocks that the witness runs through.
  std::vector<std::string> Path;
  std::optional<Drawing> Picture;
  /// Set if both sides of a miscompile were executed.
  std::optional<bool> Confirmed;
  /// Whether LLVM's verifier rejects the same code.
  bool VerifierAgrees = false;
  /// Whether the user asked for the proof that this says is missing.
  bool IsDemanded = false;
  /// Whether, with no proof, both sides ran alike where the pass changed them.
  bool IsTested = false;

  std::string File;
  /// From 1; 0 if unknown.
  unsigned Line = 0;
  std::string Function;
  std::string Target;
  /// See reports/Fingerprint.h for these three.
  std::string InputDigest;
  std::string Fingerprint;
  std::string CoarseFingerprint;
  /// The arguments to regproof that show it again.
  std::vector<std::string> Replay;
  /// The reduced file, for a finding of `fuzz` or `triage`.
  std::string Reproducer;
  /// For a finding of `fuzz`: its bug in words that fit any target, how much it
  /// matters, from 1 for the most, and the other tests that seem to show it.
  std::string Bug;
  unsigned Rank = 0;
  std::vector<std::string> Variants;
  /// Why it is no news; empty if it is.
  std::string KnownAs;
  /// For an error of a run that has a history: the name, as in the trend, of
  /// the run since which it has been open.
  std::string FirstSeen;

  bool isError() const { return Level == Severity::Error; }
  bool isNewError() const { return isError() && KnownAs.empty(); }
  bool isDeath() const { return Is == Kind::Crash || Is == Kind::Hang; }
  bool isFromProver() const {
    return Is == Kind::Miscompile || Is == Kind::Unproved;
  }
};

} // namespace regproof::reports

#endif
