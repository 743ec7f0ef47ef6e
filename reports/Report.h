// The result of a run, or of any part of one.

#ifndef REGPROOF_REPORTS_REPORT_H
#define REGPROOF_REPORTS_REPORT_H

#include "reports/Finding.h"
#include <map>
#include <set>

namespace regproof::reports {

struct Tally {
  uint64_t Proved = 0;
  uint64_t Refuted = 0;
  uint64_t Unknown = 0;

  uint64_t total() const { return Proved + Refuted + Unknown; }
};

struct Totals {
  uint64_t Functions = 0;
  /// By pass. A pass that runs twice counts each function twice.
  std::map<std::string, Tally> Proofs;
  /// The passes that changed a function and had only their liveness checked.
  std::set<std::string> LivenessOnly;

  Totals &operator+=(const Totals &Other);
};

/// Input that could not be checked.
struct Problem {
  std::string File;
  /// From 1; 0 if unknown.
  unsigned Line = 0;
  std::string Message;

  auto operator<=>(const Problem &) const = default;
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

  /// Whether more is unknown. A refutation is an error, and is judged as one.
  bool fell() const {
    return After.Unknown * Before.total() > Before.Unknown * After.total();
  }
};

struct Comparison {
  std::vector<FixedFault> Fixed;
  std::vector<RateChange> Rates;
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

  /// merge() leaves these two alone, since they are about a whole run.
  std::optional<Comparison> Compared;
  std::vector<PastRun> Trend;

  /// Over all targets.
  Totals totals() const;
  unsigned count(Severity Level) const;
  unsigned newErrors() const;
  /// Whether there is a new error or a fall in a proved rate.
  bool fails() const;

  void merge(Report Other);
  /// Orders findings and problems and drops repeats, so that the result does
  /// not depend on how the work was shared out.
  void normalize();
};

} // namespace regproof::reports

#endif
