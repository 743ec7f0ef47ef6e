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

  bool operator==(const Problem &) const = default;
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

struct Report {
  std::map<std::string, Totals> Targets;
  std::vector<Finding> Findings;
  std::vector<Problem> Problems;
  std::optional<Campaign> Fuzzed;

  /// Over all targets.
  Totals totals() const;
  unsigned count(Severity Level) const;
  void merge(Report Other);
};

} // namespace regproof::reports

#endif
