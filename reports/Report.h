// The result of a run, or of any part of one.

#ifndef REGPROOF_REPORTS_REPORT_H
#define REGPROOF_REPORTS_REPORT_H

#include "reports/Finding.h"
#include <map>
#include <set>

namespace regproof::reports {

/// The steps of one pass, by how their proofs ended.
struct Tally {
  uint64_t Proved = 0;
  uint64_t Refuted = 0;
  uint64_t Unknown = 0;
  /// Those of Proved that changed nothing, and those of all that took a query
  /// to Z3. Reports of regproof 0.1 do not say.
  std::optional<uint64_t> Unchanged = 0, NeededZ3 = 0;
  /// Those of Unknown whose two sides ran alike.
  uint64_t Tested = 0;
  /// Those of all whose two sides were run, with whatever result.
  uint64_t Run = 0;

  uint64_t total() const { return Proved + Refuted + Unknown; }
  uint64_t changedAndProved() const {
    return Proved - std::min(Proved, Unchanged.value_or(0));
  }
  /// What every rate is a share of.
  uint64_t changed() const { return changedAndProved() + Refuted + Unknown; }

  Tally &operator+=(const Tally &Other);
};

struct Totals {
  uint64_t Functions = 0;
  /// By pass. A pass that runs twice counts each function twice.
  std::map<std::string, Tally> Proofs;
  /// The passes that changed a function and had only their liveness checked.
  std::set<std::string> LivenessOnly;
  /// The functions whose every step after instruction selection was judged,
  /// and those of them that have no error and no step without a proof.
  uint64_t EndToEnd = 0, ProvedEndToEnd = 0;

  Totals &operator+=(const Totals &Other);
};

/// Input that could not be checked.
struct Problem {
  std::string File;
  /// From 1; 0 if unknown.
  unsigned Line = 0;
  std::string Message;
  /// Whether regproof itself failed, or was killed.
  bool IsInternal = false;

  auto operator<=>(const Problem &) const = default;
};

struct CheckedFunction {
  std::string File;
  std::string Name;
  std::string InputDigest;

  auto operator<=>(const CheckedFunction &) const = default;
};

/// The passes that were definitely right about a function. Most functions of a
/// target have the same.
struct Clearance {
  std::string Target;
  /// Those that ran to their end and broke no rule, and those that are proved.
  /// Sorted.
  std::vector<std::string> Sound, Proved;

  auto operator<=>(const Clearance &) const = default;
};

/// What became of a function or pass that the user asked for. The greatest that
/// any part of a run saw counts.
enum class Fate { Unknown, Absent, Skipped, Done };

/// What one aim of a campaign was given, and what it met.
struct AimShare {
  uint64_t Cases = 0;
  double Seconds = 0;
  /// The cases with an error, and those of them whose fault was known already.
  uint64_t Errors = 0, Repeats = 0;
};

/// What a fuzzing campaign has done.
struct Campaign {
  uint64_t Executions = 0;
  /// The generated functions that were not valid, and so were not run.
  uint64_t Invalid = 0;
  /// How many cases had each trait, and how often each of the engine's
  /// transformations fired.
  std::map<std::string, uint64_t> Traits;
  std::map<std::string, uint64_t> Transformations;
  /// By name. Older reports have neither.
  std::map<std::string, AimShare> Aims;
  double SecondsReducing = 0;

  Campaign &operator+=(const Campaign &Other);
};

/// One of several shares of a run.
struct Shard {
  /// From 0.
  unsigned Index = 0;
  unsigned Count = 1;

  auto operator<=>(const Shard &) const = default;
};

/// An error that was known, or in the earlier run, and no longer shows.
struct FixedFault {
  std::string Fingerprint;
  std::string Description;
};

/// A proved rate that differs between two runs over the same functions.
struct RateChange {
  std::string Target;
  std::string Pass;
  Tally Before;
  Tally After;

  /// Whether more steps are unknown, and a larger share of them. A refutation
  /// is an error, and is judged as one.
  bool fell() const {
    return After.Unknown > Before.Unknown &&
           (!Before.Unknown || After.Unknown * Before.changed() >
                                   Before.Unknown * After.changed());
  }
};

/// What a backend makes of the real code.
struct CodeCost {
  /// After the coalescer.
  uint64_t Copies = 0;
  double Seconds = 0;
};

/// What `regproof compare` saw of a patch, and what it had no time for.
struct PatchFigures {
  /// The functions whose code differs between the two LLVMs.
  uint64_t Changed = 0;
  /// Those of them, and of the others, that were not checked.
  uint64_t ChangedUnreached = 0, UnchangedUnreached = 0;
  /// The files that were not even compiled.
  uint64_t FilesUnreached = 0;
  /// Those of regproof's own that one of two releases cannot run.
  uint64_t FilesLeftOut = 0;
  CodeCost Baseline, Patched;
};

struct Comparison {
  std::vector<FixedFault> Fixed;
  std::vector<RateChange> Rates;
  std::optional<PatchFigures> Patch;
};

struct PastRun {
  std::string Name;
  uint64_t Errors = 0;
  uint64_t NewErrors = 0;
  std::map<std::string, Totals> Targets;
};

struct Report {
  std::map<std::string, Totals> Targets;
  std::vector<Finding> Findings;
  std::vector<Problem> Problems;
  std::optional<Campaign> Fuzzed;
  /// The files that were read.
  std::set<std::string> Inputs;
  /// Empty for a run that was not shared out.
  std::set<Shard> Shards;
  /// Of whole functions, where the user asked for them.
  std::vector<Drawing> Drawings;
  /// What was passed over, although nothing failed.
  std::set<Problem> Remarks;
  /// The evidence that an earlier fault is fixed.
  std::map<Clearance, std::set<CheckedFunction>> Checked;
  /// By name.
  std::map<std::string, Fate> AskedFunctions, AskedPasses;

  /// The day of the run, in UTC, and the releases of LLVM that it checked.
  /// Older reports do not say.
  std::string Date;
  std::set<std::string> LLVMVersions;

  /// merge() leaves these two alone, since they are about a whole run.
  std::optional<Comparison> Compared;
  std::vector<PastRun> Trend;

  /// Over all targets.
  Totals totals() const;
  unsigned count(Severity Level) const;
  unsigned newErrors() const;
  /// Whether there is a new error or a fall in a proved rate.
  bool fails() const;
  /// Whether anything went unchecked, or nothing was checked.
  bool isIncomplete() const { return !Problems.empty() || !totals().Functions; }
  /// Whether a proof that the user asked for is missing. A comparison judges
  /// missing proofs by their rates instead.
  bool isInconclusive() const;
  /// "incomplete", "failed", "inconclusive" or "passed".
  llvm::StringRef verdict() const;

  /// Says that this program makes the report today.
  void stamp();
  /// Adds a problem for each function or pass that was asked for in vain. Only
  /// a whole run can tell, and no single shard.
  void addUnmetRequests();
  void merge(Report Other);
  /// Orders findings and problems and drops repeats, so that the result does
  /// not depend on how the work was shared out.
  void normalize();
};

} // namespace regproof::reports

#endif
