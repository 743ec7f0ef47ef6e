#include "triage/reduce/WithRecipe.h"
#include "harness/input/LLVMOptions.h"
#include "harness/passes/Table.h"
#include "harness/pipeline/Insertion.h"
#include "triage/reduce/Llc.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace regproof::harness;
using regproof::reports::Finding;

namespace regproof::triage {

static std::optional<Finding> errorUnder(const Source &From, const Recipe &How,
                                         const CheckOptions &Base) {
  ScopedOptions Set(How.Options);
  CheckOptions Options = optionsFor(How, Base);
  Options.Judging.Proofs.Confirm = false;
  return firstError(From, Options);
}

static void trim(Recipe &How, function_ref<bool(const Recipe &)> Suffices) {
  for (auto List : {&Recipe::Options, &Recipe::Passes})
    for (size_t Index = (How.*List).size(); Index--;) {
      // The user's own options stay set, so no trial can do without them.
      if (StringRef Word = (How.*List)[Index];
          isPipelineLimit(Word) || isInsertionOption(Word) || isSet(Word))
        continue;
      Recipe Less = How;
      (Less.*List).erase((Less.*List).begin() + Index);
      if (Suffices(Less))
        How = std::move(Less);
    }
}

std::optional<Reduced> reduceWithRecipe(const Source &From, Recipe &How,
                                        const CheckOptions &Base,
                                        ArrayRef<std::string> Loads,
                                        std::chrono::duration<double> Limit,
                                        bool KeepsDefined) {
  auto Deadline = std::chrono::steady_clock::now() + Limit;
  std::optional<Finding> First = errorUnder(From, How, Base);
  if (!First)
    return std::nullopt;
  Llc Stock(From, Base, Loads);
  bool ShouldDie = stopsLlc(*First) && First->Is != reports::Kind::Hang;
  // Asking llc at each step costs more than all else, and tidying seldom spoils
  // a crash.
  if (ShouldDie && Limit.count() <= 0) {
    ScopedOptions Set(How.Options);
    if (std::optional<Reduced> Tidy = reduce(
            From, optionsFor(How, Base), Limit,
            [](const Source &) { return true; }, KeepsDefined);
        Tidy && Stock.dies(Tidy->Input, How))
      return Tidy;
  }
  bool MustDie = ShouldDie && Stock.dies(From, How);

  // With fewer options and passes, more of the function may go.
  std::optional<Reduced> Small;
  for (Recipe Tried; !Small || Tried != How;) {
    Tried = How;
    {
      ScopedOptions Set(How.Options);
      Small = reduce(
          Small ? Small->Input : From, optionsFor(How, Base),
          Deadline - std::chrono::steady_clock::now(),
          [&](const Source &Next) { return !MustDie || Stock.dies(Next, How); },
          KeepsDefined);
    }
    if (!Small)
      return std::nullopt;
    if (std::chrono::steady_clock::now() > Deadline)
      break;
    trim(How, [&](const Recipe &Less) {
      std::optional<Finding> F = errorUnder(Small->Input, Less, Base);
      return F && F->CoarseFingerprint == Small->Shows.CoarseFingerprint &&
             stopsLlc(*F) == stopsLlc(Small->Shows) &&
             (!MustDie || Stock.dies(Small->Input, Less));
    });
  }
  Small->IsSteady =
      !ShouldDie || MustDie || Stock.dies(Small->Input, How) || !Llc::starts();
  return Small;
}

Recipe stoppedAtFault(const Reduced &Small, const Recipe &How,
                      const CheckOptions &Base) {
  // An assignment is not in the text until it is rewritten.
  StringRef Pass = Small.Shows.Pass;
  for (StringRef Run : AllocationRuns)
    if (auto [Allocator, Rewriter] = Run.split(',');
        Pass == Allocator && !Rewriter.empty())
      Pass = Rewriter;
  if (errorToBool(checkPassNames(Pass.str())))
    return How;
  constexpr unsigned MostRuns = 3;
  for (unsigned Run : seq(MostRuns)) {
    Recipe Cut = How;
    Cut.Options.push_back(
        ("-stop-after=" + Pass + (Run ? "," + utostr(Run) : "")).str());
    if (std::optional<Finding> F = errorUnder(Small.Input, Cut, Base);
        F && F->Fingerprint == Small.Shows.Fingerprint)
      return Cut;
  }
  return How;
}

} // namespace regproof::triage
