// The one wrapper around Z3. Every term is a bit-vector; a truth value has one
// bit. Operations on numbers fold, and equal terms are one object.

#ifndef REGPROOF_PROVER_SMT_SOLVER_H
#define REGPROOF_PROVER_SMT_SOLVER_H

#include "llvm/ADT/APInt.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/Twine.h"
#include <memory>
#include <optional>

namespace regproof::prover {

/// Valid as long as the solver that made it.
using Term = struct OpaqueTerm *;

enum class Answer : uint8_t { Sat, Unsat, Unknown };

class Solver {
public:
  enum Binary : uint8_t { Add, Sub, Mul, And, Or, Xor, LShr, Equal, Below };

  /// Queries are written to files that start with \p DumpPrefix, unless it is
  /// empty. Z3 starts on first use.
  explicit Solver(std::string DumpPrefix = "");
  ~Solver();

  Term number(const llvm::APInt &Bits);
  Term number(uint64_t Bits, unsigned Width);
  /// The uninterpreted function \p Name; a variable if there are no \p Args.
  Term apply(const llvm::Twine &Name, unsigned Width,
             llvm::ArrayRef<Term> Args = {});
  Term binary(Binary Kind, Term A, Term B);
  Term invert(Term A);
  Term differ(Term A, Term B) { return invert(binary(Equal, A, B)); }
  Term select(Term Condition, Term IfSet, Term IfClear);
  Term extract(Term A, unsigned From, unsigned Width);
  /// Lowest bits first.
  Term concat(llvm::ArrayRef<Term> Parts);
  /// The value of \p A. If its low bits are zeros, it is written as a product,
  /// so that Z3 can collect a sum of shifts without going down to bits.
  Term shiftAsProduct(Term A);
  Term signExtend(Term A, unsigned Width);
  Term forAll(llvm::ArrayRef<Term> Variables, Term Condition);

  unsigned width(Term A);
  std::optional<llvm::APInt> asNumber(Term A);

  /// Whether all \p Conditions can hold together. The limit is on Z3's own
  /// count of steps, so the answer does not depend on the machine's load.
  Answer check(llvm::StringRef QueryName, llvm::ArrayRef<Term> Conditions);
  /// Whether \p Condition can never hold. Answers are remembered.
  bool isImpossible(llvm::StringRef QueryName, Term Condition);
  /// The value of \p A in the last query that was satisfiable.
  llvm::APInt valueOf(Term A);
  unsigned queries() const { return Queries; }

  /// Allows all further queries at most so many of Z3's steps together.
  void limitSteps(uint64_t Steps) { StepsLeft = std::min(StepsLeft, Steps); }
  uint64_t stepsLeft() const { return StepsLeft; }
  bool isExhausted() const { return !StepsLeft; }

private:
  struct State;
  State &state();
  Answer solve(llvm::ArrayRef<Term> Conditions, bool Simplifies);
  void dump(llvm::StringRef QueryName, llvm::ArrayRef<Term> Conditions,
            Answer Result);

  std::unique_ptr<State> Z3;
  std::string DumpPrefix;
  unsigned Queries = 0;
  uint64_t StepsLeft = UINT64_MAX;
};

} // namespace regproof::prover

#endif
