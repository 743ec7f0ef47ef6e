// What the liveness rules find.

#ifndef REGPROOF_ORACLE_RULES_FAULT_H
#define REGPROOF_ORACLE_RULES_FAULT_H

#include "oracle/liveness/Flow.h"
#include "llvm/ADT/STLFunctionalExtras.h"

namespace regproof::oracle {

enum class FaultKind {
  KillFlag,
  DeadFlag,
  LiveIn,
  UndefinedRead,
  Interval,
  LiveRegs,
};

/// Each rule is one constant, beside the code that applies it.
struct Rule {
  FaultKind Kind;
  /// Stable, since fingerprints are made from it.
  const char *Name;
  /// Breaking it is safe, and costs only precision.
  bool IsOnlyImprecise = false;
};

/// Who makes a claim.
struct Claimant {
  llvm::StringRef Name;
  /// Whether imprecision is an error too.
  bool MustBeExact = false;
  /// By virtual register, the lanes that it may remember as undefined where the
  /// text no longer shows it, as after joining a partly defined register with a
  /// whole one. It may leave those out of a read of several. May be empty.
  llvm::ArrayRef<Lanes> OnceUndefined;
};

/// An operand, an instruction, or else some units of a block's live-in list.
struct Place {
  OperandRef At;
  BlockId Block = NoId;
  UnitSet Units;
};

/// What a false claim is about.
struct Disputed {
  /// A virtual register, with the lanes of a sub-range or none for all of it.
  Reg Register;
  Lanes Part;
  /// Or else these.
  UnitSet Units;
  /// Where the claim is false from, if that is finer than the fault's place;
  /// and up to where, unless the witness says.
  std::optional<Slot> From, To;
};

struct Fault {
  /// What was claimed and what is true, as one sentence.
  std::string Message;
  Place Where;
  Disputed About;
  /// A read that shows the claim to be false.
  std::optional<Witness> Shown;

  const Rule *Broken = nullptr;
  Claimant Of;

  bool isError() const { return !Broken->IsOnlyImprecise || Of.MustBeExact; }
};

/// Collects the faults of one function. It bounds what a badly broken function
/// costs: past a few errors of a rule, or one warning, nothing is described.
class FaultList {
public:
  static constexpr unsigned ErrorsPerRule = 5;

  void add(const Rule &Broken, llvm::function_ref<Fault()> Describe,
           const Claimant &Of = {});

  /// Hands over the faults of one snapshot. Warnings stay counted, so that
  /// later snapshots of the function do not repeat them.
  std::vector<Fault> take();

private:
  using Key = std::pair<const Rule *, llvm::StringRef>;
  std::vector<Fault> Faults;
  llvm::SmallVector<Key> Warned;
};

} // namespace regproof::oracle

#endif
