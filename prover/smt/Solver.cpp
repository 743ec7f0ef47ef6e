#include "prover/smt/Solver.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/raw_ostream.h"
#include <z3.h>

using namespace llvm;

namespace regproof::prover {

/// Z3's plain solver starts quickly, but can lose its way among uninterpreted
/// functions; what it leaves goes to the one that simplifies first. The second
/// limit is about a second's work.
constexpr unsigned PlainStepLimit = 200'000, StepLimit = 3'000'000;

static Z3_ast raw(Term A) { return reinterpret_cast<Z3_ast>(A); }
static Term wrap(Z3_ast A) { return reinterpret_cast<Term>(A); }

struct Solver::State {
  Z3_context C;
  Z3_model Model = nullptr;
  /// The quantified conditions. The simplifying solver is not made for them.
  DenseSet<Term> Quantified;
  DenseMap<Term, bool> Impossible;
  uint64_t StepsSeen = 0;

  State() {
    Z3_config Config = Z3_mk_config();
    C = Z3_mk_context(Config);
    Z3_del_config(Config);
    Z3_set_error_handler(C, [](Z3_context In, Z3_error_code Code) {
      report_fatal_error(Twine("Z3: ") + Z3_get_error_msg(In, Code));
    });
  }
  ~State() {
    setModel(nullptr);
    Z3_del_context(C);
  }

  void setModel(Z3_model New) {
    if (New)
      Z3_model_inc_ref(C, New);
    if (Model)
      Z3_model_dec_ref(C, Model);
    Model = New;
  }
  void limit(Z3_solver Query, unsigned Steps) const {
    Z3_params Limits = Z3_mk_params(C);
    Z3_params_inc_ref(C, Limits);
    Z3_params_set_uint(C, Limits, Z3_mk_string_symbol(C, "rlimit"), Steps);
    Z3_solver_set_params(C, Query, Limits);
    Z3_params_dec_ref(C, Limits);
  }
  /// The steps since the last call. Z3 counts them for the whole context.
  uint64_t takeSteps(Z3_solver Query) {
    Z3_stats Counts = Z3_solver_get_statistics(C, Query);
    Z3_stats_inc_ref(C, Counts);
    uint64_t Now = StepsSeen;
    for (unsigned I : seq(Z3_stats_size(C, Counts)))
      if (StringRef(Z3_stats_get_key(C, Counts, I)) == "rlimit count")
        Now = Z3_stats_is_uint(C, Counts, I)
                  ? Z3_stats_get_uint_value(C, Counts, I)
                  : Z3_stats_get_double_value(C, Counts, I);
    Z3_stats_dec_ref(C, Counts);
    return Now - std::exchange(StepsSeen, Now);
  }
  /// Has a fixed strategy, so that no choice of Z3's goes by the clock.
  Z3_solver simplifyingSolver() const {
    Z3_tactic Steps = Z3_mk_tactic(C, "qfufbv");
    Z3_tactic_inc_ref(C, Steps);
    Z3_solver Query = Z3_mk_solver_from_tactic(C, Steps);
    Z3_tactic_dec_ref(C, Steps);
    return Query;
  }
  /// Sorts sums and products, so that their grouping does not show.
  Z3_ast normalize(Z3_ast A) const {
    Z3_params Sorting = Z3_mk_params(C);
    Z3_params_inc_ref(C, Sorting);
    Z3_params_set_bool(C, Sorting, Z3_mk_string_symbol(C, "bv_sort_ac"), true);
    Z3_ast Result = Z3_simplify_ex(C, A, Sorting);
    Z3_params_dec_ref(C, Sorting);
    return Result;
  }
  Z3_ast bit(bool Set) const {
    return Z3_mk_unsigned_int(C, Set, Z3_mk_bv_sort(C, 1));
  }
  Z3_ast toBool(Term A) const { return Z3_mk_eq(C, raw(A), bit(true)); }
  Z3_ast toBit(Z3_ast A) const {
    return Z3_mk_ite(C, A, bit(true), bit(false));
  }
  /// \p Result, as a number if all its \p Inputs are numbers.
  Term fold(Z3_ast Result, ArrayRef<Term> Inputs) const {
    bool Known =
        all_of(Inputs, [&](Term A) { return Z3_is_numeral_ast(C, raw(A)); });
    return wrap(Known ? Z3_simplify(C, Result) : Result);
  }
};

Solver::Solver(std::string DumpPrefix) : DumpPrefix(std::move(DumpPrefix)) {}
Solver::~Solver() = default;

Solver::State &Solver::state() {
  if (!Z3)
    Z3 = std::make_unique<State>();
  return *Z3;
}

Term Solver::number(const APInt &Bits) {
  Z3_context C = state().C;
  return wrap(Z3_mk_numeral(C, toString(Bits, 10, false).c_str(),
                            Z3_mk_bv_sort(C, Bits.getBitWidth())));
}

Term Solver::number(uint64_t Bits, unsigned Width) {
  Z3_context C = state().C;
  return wrap(Z3_mk_unsigned_int64(C, Bits, Z3_mk_bv_sort(C, Width)));
}

Term Solver::apply(const Twine &Name, unsigned Width, ArrayRef<Term> Args) {
  Z3_context C = state().C;
  SmallVector<Z3_sort> Sorts;
  SmallVector<Z3_ast> Raw;
  for (Term A : Args) {
    Sorts.push_back(Z3_get_sort(C, raw(A)));
    Raw.push_back(raw(A));
  }
  Z3_func_decl Function =
      Z3_mk_func_decl(C, Z3_mk_string_symbol(C, Name.str().c_str()),
                      Sorts.size(), Sorts.data(), Z3_mk_bv_sort(C, Width));
  return wrap(Z3_mk_app(C, Function, Raw.size(), Raw.data()));
}

Term Solver::binary(Binary Kind, Term A, Term B) {
  static constexpr std::array Make{Z3_mk_bvadd,  Z3_mk_bvsub, Z3_mk_bvmul,
                                   Z3_mk_bvand,  Z3_mk_bvor,  Z3_mk_bvxor,
                                   Z3_mk_bvlshr, Z3_mk_eq,    Z3_mk_bvult};
  State &S = state();
  Z3_ast Result = Make[Kind](S.C, raw(A), raw(B));
  return S.fold(Kind >= Equal ? S.toBit(Result) : Result, {A, B});
}

Term Solver::invert(Term A) {
  return state().fold(Z3_mk_bvnot(state().C, raw(A)), A);
}

Term Solver::select(Term Condition, Term IfSet, Term IfClear) {
  if (std::optional<APInt> Known = asNumber(Condition))
    return Known->isOne() ? IfSet : IfClear;
  State &S = state();
  return wrap(Z3_mk_ite(S.C, S.toBool(Condition), raw(IfSet), raw(IfClear)));
}

Term Solver::extract(Term A, unsigned From, unsigned Width) {
  if (Width == width(A))
    return A;
  if (std::optional<APInt> Known = asNumber(A))
    return number(Known->extractBits(Width, From));
  return wrap(Z3_mk_extract(state().C, From + Width - 1, From, raw(A)));
}

Term Solver::concat(ArrayRef<Term> Parts) {
  // Neighbouring numbers merge, so that how a constant was cut does not show.
  SmallVector<Term> Merged;
  for (Term Part : Parts) {
    std::optional<APInt> High = asNumber(Part);
    std::optional<APInt> Low =
        High && !Merged.empty() ? asNumber(Merged.back()) : std::nullopt;
    if (Low)
      Merged.back() = number(High->concat(*Low));
    else
      Merged.push_back(Part);
  }
  Z3_ast Result = raw(Merged.front());
  for (Term Part : drop_begin(Merged))
    Result = Z3_mk_concat(state().C, raw(Part), Result);
  return wrap(Result);
}

Term Solver::shiftAsProduct(Term A) {
  Z3_context C = state().C;
  auto DeclOf = [&](Term T) {
    return Z3_get_app_decl(C, Z3_to_app(C, raw(T)));
  };
  auto Is = [&](Term T, Z3_decl_kind Kind) {
    return Z3_get_decl_kind(C, DeclOf(T)) == Kind;
  };
  auto Arg = [&](Term T, unsigned Index) {
    return wrap(Z3_get_app_arg(C, Z3_to_app(C, raw(T)), Index));
  };
  // This undoes concat().
  SmallVector<Term> Parts;
  Term Low = A;
  for (; Is(Low, Z3_OP_CONCAT); Low = Arg(Low, 1))
    Parts.insert(Parts.begin(), Arg(Low, 0));
  std::optional<APInt> Zeros = asNumber(Low);
  if (Parts.empty() || !Zeros || !Zeros->isZero())
    return A;

  // The product drops the top bits, so any will do. Those that the shift has
  // dropped make the factor the term that was shifted.
  unsigned Shift = Zeros->getBitWidth(), Wanted = width(Parts.back()) + Shift;
  Term &Top = Parts.back();
  if (unsigned From = Is(Top, Z3_OP_EXTRACT)
                          ? Z3_get_decl_int_parameter(C, DeclOf(Top), 1)
                          : 0;
      Is(Top, Z3_OP_EXTRACT) && From + Wanted <= width(Arg(Top, 0)))
    Top = extract(Arg(Top, 0), From, Wanted);
  else
    Parts.push_back(number(0, Shift));
  return binary(Mul, concat(Parts),
                number(APInt::getOneBitSet(width(A), Shift)));
}

Term Solver::signExtend(Term A, unsigned Width) {
  return state().fold(Z3_mk_sign_ext(state().C, Width - width(A), raw(A)), A);
}

Term Solver::forAll(ArrayRef<Term> Variables, Term Condition) {
  if (Variables.empty())
    return Condition;
  State &S = state();
  SmallVector<Z3_app> Bound;
  for (Term Variable : Variables)
    Bound.push_back(Z3_to_app(S.C, raw(Variable)));
  Term Result = wrap(S.toBit(Z3_mk_forall_const(
      S.C, 0, Bound.size(), Bound.data(), 0, nullptr, S.toBool(Condition))));
  S.Quantified.insert(Result);
  return Result;
}

unsigned Solver::width(Term A) {
  Z3_context C = state().C;
  return Z3_get_bv_sort_size(C, Z3_get_sort(C, raw(A)));
}

std::optional<APInt> Solver::asNumber(Term A) {
  Z3_context C = state().C;
  if (!Z3_is_numeral_ast(C, raw(A)))
    return std::nullopt;
  unsigned Width = width(A);
  return APInt(Width, Z3_get_numeral_string(C, raw(A)), 10);
}

Answer Solver::solve(ArrayRef<Term> Conditions, bool Simplifies) {
  if (isExhausted())
    return Answer::Unknown;
  State &S = state();
  Z3_solver Query =
      Simplifies ? S.simplifyingSolver() : Z3_mk_simple_solver(S.C);
  Z3_solver_inc_ref(S.C, Query);
  S.limit(Query, std::min<uint64_t>(StepsLeft,
                                    Simplifies ? StepLimit : PlainStepLimit));
  for (Term Condition : Conditions)
    Z3_solver_assert(S.C, Query, S.toBool(Condition));
  Z3_lbool Result = Z3_solver_check(S.C, Query);
  if (Result == Z3_L_TRUE)
    S.setModel(Z3_solver_get_model(S.C, Query));
  StepsLeft -= std::min(StepsLeft, S.takeSteps(Query));
  Z3_solver_dec_ref(S.C, Query);
  return Result == Z3_L_TRUE    ? Answer::Sat
         : Result == Z3_L_FALSE ? Answer::Unsat
                                : Answer::Unknown;
}

void Solver::dump(StringRef QueryName, ArrayRef<Term> Conditions,
                  Answer Result) {
  static constexpr const char *Statuses[] = {"sat", "unsat", "unknown"};
  State &S = state();
  auto Assumed =
      to_vector(map_range(Conditions, [&](Term T) { return S.toBool(T); }));
  std::string Path =
      (DumpPrefix + "." + Twine(Queries) + "." + QueryName + ".smt2").str();
  if (Error Failure = writeToOutput(Path, [&](raw_ostream &OS) {
        OS << Z3_benchmark_to_smtlib_string(
            S.C, QueryName.str().c_str(), "UFBV", Statuses[unsigned(Result)],
            "", Assumed.size(), Assumed.data(), Z3_mk_true(S.C));
        return Error::success();
      }))
    report_fatal_error(std::move(Failure), /*gen_crash_diag=*/false);
}

Answer Solver::check(StringRef QueryName, ArrayRef<Term> Conditions) {
  ++Queries;
  Answer Result = solve(Conditions, /*Simplifies=*/false);
  if (Result == Answer::Unknown && none_of(Conditions, [&](Term T) {
        return state().Quantified.contains(T);
      }))
    Result = solve(Conditions, /*Simplifies=*/true);
  if (!DumpPrefix.empty())
    dump(QueryName, Conditions, Result);
  return Result;
}

bool Solver::isImpossible(StringRef QueryName, Term Condition) {
  State &S = state();
  auto [Entry, IsNew] = S.Impossible.try_emplace(Condition);
  if (!IsNew)
    return Entry->second;
  // Rewriting alone settles most, in a fraction of the time of a solver.
  if (Z3_get_bool_value(S.C, S.normalize(S.toBool(Condition))) != Z3_L_FALSE)
    return Entry->second = check(QueryName, Condition) == Answer::Unsat;
  ++Queries;
  if (!DumpPrefix.empty())
    dump(QueryName, Condition, Answer::Unsat);
  return Entry->second = true;
}

APInt Solver::valueOf(Term A) {
  State &S = state();
  Z3_ast Result = nullptr;
  if (!S.Model || !Z3_model_eval(S.C, S.Model, raw(A), true, &Result))
    report_fatal_error("Z3 has no value for a term");
  return asNumber(wrap(Result)).value_or(APInt::getZero(width(A)));
}

} // namespace regproof::prover
