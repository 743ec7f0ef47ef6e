#include "harness/capture/UndefinedLanes.h"
#include "harness/judge/Describe.h"
#include "harness/proof/Assembly.h"
#include "harness/proof/Explain.h"
#include "harness/proof/TryOut.h"
#include "prover/Decide.h"
#include "prover/legal/Objection.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace regproof::oracle;
using namespace regproof::prover;

namespace regproof::harness {

static cl::opt<bool> PrintProofs(
    "print-proofs", cl::Hidden,
    cl::desc("Print the prover's model of both sides, and each certificate"));

/// A call that loses its register mask still clobbers, whatever it says, so no
/// model of the second side means anything. Calls are told apart by callee.
static std::optional<ProofResult> findLostMask(const Snapshot &Before,
                                               const Snapshot &After) {
  auto HasMask = [](const Snapshot &S, InstrId I) {
    return any_of(S.operands(I), [](const Operand &Op) {
      return Op.Kind == OperandKind::RegMask;
    });
  };
  auto CountMasks = [&](const Snapshot &S) {
    return count_if(seq<InstrId>(S.Instrs.size()), [&](InstrId I) {
      return S.Instrs[I].Is != Role::Bundle && HasMask(S, I);
    });
  };
  auto CalleeOf = [](const Snapshot &S, InstrId I) -> StringRef {
    for (const Operand &Op : S.operands(I))
      if (Op.Kind == OperandKind::Symbol)
        return S.Symbols[Op.Value];
    return "";
  };
  for (auto [New, Call] : enumerate(After.Instrs)) {
    if (!Call.IsCall || Call.IsReturn || HasMask(After, New))
      continue;
    auto Same =
        make_filter_range(seq<InstrId>(Before.Instrs.size()), [&](InstrId Old) {
          return Before.Instrs[Old].IsCall &&
                 CalleeOf(Before, Old) == CalleeOf(After, New);
        });
    if (Same.empty() ||
        !all_of(Same, [&](InstrId Old) { return HasMask(Before, Old); }))
      continue;
    // One that stood for two calls may leave its mask to the first.
    bool IsLost = CountMasks(After) < CountMasks(Before);
    return ProofResult{IsLost ? ProofResult::Refuted : ProofResult::Unknown,
                       IsLost ? "a call lost its register mask, so the "
                                "registers that it clobbers seem to survive it"
                              : "a call without a register mask is new",
                       "call-lost-mask",
                       {*Same.begin()},
                       {InstrId(New)}};
  }
  return std::nullopt;
}

/// Where the queries about a function go; each proof gets a number of its own.
static std::string dumpPrefix(const ProofOptions &Options, StringRef Function) {
  if (Options.QueryDumpDir.empty())
    return "";
  static thread_local StringMap<unsigned> Proofs;
  SmallString<128> Name(Function.take_front(100));
  std::replace_if(
      Name.begin(), Name.end(), [](char C) { return !isAlnum(C); }, '_');
  SmallString<128> Path(Options.QueryDumpDir);
  std::ignore = sys::fs::create_directories(Path);
  sys::path::append(Path, Name + "." + Twine(++Proofs[Name]));
  return Path.str().str();
}

static void printNumbered(const Snapshot &Code, raw_ostream &OS) {
  for (InstrId I : seq<InstrId>(Code.Instrs.size())) {
    reports::Excerpt Line = excerptOf(Code, {I});
    OS << formatv("  @{0} {1} | {2}\n", I, Line.Block, Line.Text);
  }
}

static std::optional<ProofResult> findObstacle(const ProofSubject &Before,
                                               const ProofSubject &After) {
  for (const ProofSubject *Side : {&Before, &After})
    if (const std::optional<Obstacle> &Why = Side->effective().Failure) {
      ProofResult Result{ProofResult::Unknown, Why->Reason.str(),
                         Why->Rule.str()};
      (Side == &After ? Result.After : Result.Before) = {Why->At};
      return Result;
    }
  if (Before.Bits->cellWidths() != After.Bits->cellWidths())
    return ProofResult{ProofResult::Unknown,
                       "the two sides are for different registers",
                       "subtarget"};
  return std::nullopt;
}

static ProofResult proveModels(const ProofSubject &Before,
                               const ProofSubject &After,
                               const ProofOptions &Options) {
  if (std::optional<ProofResult> Result =
          findLostMask(*Before.Code, *After.Code))
    return *Result;
  if (std::optional<ProofResult> Result = findObstacle(Before, After))
    return *Result;

  ProverOptions Settings{.Audit = Options.AllToZ3,
                         .Refute = Options.Refute && !Before.Assigned,
                         .IsThorough = Options.IsThorough,
                         .DumpPrefix = dumpPrefix(Options, After.Code->Name),
                         .Window = runWindow(),
                         .Log = PrintProofs ? &errs() : nullptr};
  if (PrintProofs) {
    printNumbered(*Before.Code, errs() << "instructions before:\n");
    printNumbered(*After.Code, errs() << "instructions after:\n");
  }
  Flow &New = *After.effective().Connected;
  bool Stackifies = Before.ToStack && Before.ToStack->Connected &&
                    After.Stacked && After.Stacked->Connected;
  // A difference may lie in just the names of two operations.
  Settings.Refute &= !Stackifies;
  Verdict V = Stackifies
                  ? prover::prove(*Before.ToStack->Connected,
                                  *After.Stacked->Connected, Settings)
                  : prover::prove(*Before.effective().Connected, New, Settings);
  // An assignment gives stale values to lanes that the text leaves undefined,
  // and the rewriter need not keep those.
  if (V.Is != Verdict::Proved && Before.Assigned && Before.Written->Connected) {
    Settings.Refute = Options.Refute;
    Settings.DumpPrefix = dumpPrefix(Options, After.Code->Name);
    V = prover::prove(*Before.Written->Connected, New, Settings);
  }
  ProofResult Result = explain(V, Before, After);
  Result.NeededZ3 = V.NeededZ3;
  Result.FillsUndefined = V.FillsUndefined;
  if (V.Is == Verdict::Unknown &&
      is_contained(ArrayRef<StringRef>{"value", "event-changed", "control-flow",
                                       "search-limit"},
                   V.Rule))
    blameChange(Result, Before, After);
  Result.IsSuspect |= V.Rule == "load-order" || V.Rule == "store-order";
  return Result;
}

/// The coalescer and the allocators drop the defs of undefined values, which
/// leaves old values in their place. Only the intervals say that those mean
/// nothing, and later passes may rely on that. A difference is in those lanes
/// alone if the result still refines the function that had them undefined.
static ProofResult proveDefinedBits(const ProofSubject &Before,
                                    const ProofSubject &After,
                                    const ProofOptions &Options) {
  ProofResult Result = proveModels(Before, After, Options);
  if (Result.Verdict != ProofResult::Refuted)
    return Result;
  auto Stale = [&](StringRef How) {
    return ProofResult{ProofResult::Unknown,
                       ("the sides differ, but " + How +
                        " in bits that were undefined before an "
                        "earlier pass left old values in them")
                           .str(),
                       "stale-value", Result.Before, Result.After};
  };
  // A proof across several passes may fail for other reasons.
  bool IsUnsure =
      Options.Undefined && Result.Before.Index != NoId &&
      !Before.Earlier.empty() &&
      Options.Undefined->areNamedBy(
          *Before.Code,
          Before.Code->operands(Result.Before.Parent)[Result.Before.Index]);
  for (const auto &State : reverse(Before.Earlier)) {
    auto Verdict = proveModels(*State, After, {}).Verdict;
    if (Verdict == ProofResult::Proved)
      return Stale("only");
    IsUnsure &= Verdict == ProofResult::Unknown;
  }
  return IsUnsure ? Stale("perhaps only") : Result;
}

ProofResult prove(const ProofSubject &Before, const ProofSubject &After,
                  const ProofOptions &Options) {
  std::optional<Objection> Why =
      findLostObject(*Before.Code, Before.DoubleReturns, *After.Code);
  if (!Why)
    Why = findObjection(Before.Legality, After.Legality,
                        !Before.Code->HasFrame && After.Code->HasFrame,
                        [&] { return assembles(After); });
  ProofResult Result;
  if (!Why || Why->Is != Objection::VoidsModel) {
    // A witness says more than an objection, and so does the reason for a
    // failed proof, unless the code is illegal.
    Result = proveDefinedBits(Before, After, Options);
    Result.HasObjection = Why.has_value();
    if (!Why || Result.Verdict == ProofResult::Refuted ||
        (Result.Verdict == ProofResult::Unknown && Why->Is == Objection::Doubt))
      return Result;
  }
  return {.Verdict = Why->Is == Objection::Error ? ProofResult::Refuted
                                                 : ProofResult::Unknown,
          .Message = Why->Message,
          .Rule = Why->Rule.str(),
          .Before = {Why->Before},
          .After = {Why->After},
          .HasObjection = true,
          .AsksAssembler = Why->AsksAssembler,
          .FillsUndefined = Result.FillsUndefined};
}

ProofResult proveStep(const std::shared_ptr<const ProofSubject> &Before,
                      const ProofSubject &After, const ProofOptions &Options) {
  constexpr unsigned MaxEarlier = 3;
  ProofResult Result = prove(*Before, After, Options);
  auto Earlier = std::exchange(Before->Earlier, {});
  if (Result.Verdict == ProofResult::Refuted)
    return Result;
  if (Result.FillsUndefined)
    Earlier.push_back(Before);
  if (Earlier.size() > MaxEarlier)
    Earlier.erase(Earlier.begin());
  After.Earlier = std::move(Earlier);
  return Result;
}

} // namespace regproof::harness
