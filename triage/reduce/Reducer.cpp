#include "triage/reduce/Reducer.h"
#include "harness/input/Load.h"
#include "harness/input/MirKeys.h"
#include "harness/input/Print.h"
#include "host/Child.h"
#include "triage/reduce/ByRuns.h"
#include "triage/reduce/Shrinker.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/IR/Verifier.h"
#include <unistd.h>

using namespace llvm;
using namespace regproof::harness;
using regproof::reports::Finding;

namespace regproof::triage {

std::optional<Finding> firstErrorOfPass(const reports::Report &R) {
  if (!R.Problems.empty())
    return std::nullopt;
  for (const Finding &F : R.Findings)
    if (F.Pass == reports::InputPass && (F.isError() || F.Rule == "split-web"))
      return std::nullopt;
    else if (F.isError())
      return F;
  return std::nullopt;
}

std::optional<Finding> firstError(const Source &From,
                                  const CheckOptions &Options) {
  std::optional<LoadedModule> Loaded =
      expectedToOptional(loadModule(From, Options.Machine));
  return Loaded ? firstErrorOfPass(checkAsAsked(*Loaded, Options))
                : std::nullopt;
}

bool stopsLlc(const Finding &F) {
  return F.Is == reports::Kind::Crash || F.Is == reports::Kind::Hang ||
         F.Is == reports::Kind::Verifier || F.VerifierAgrees;
}

namespace {

class Reducer final : Shrinker {
public:
  Reducer(Source From, CheckOptions Options,
          std::chrono::duration<double> Limit,
          function_ref<bool(const Source &)> Accepts, bool KeepsDefined)
      : Shrinker(Limit), Best(std::move(From)), Options(std::move(Options)),
        Accepts(Accepts), KeepsDefined(KeepsDefined) {}

  std::optional<Reduced> run();

private:
  bool load(const Source &From);
  bool attempt(const Shrink &Step, bool MustShorten = false) override;
  /// \returns false if the result is not worth checking.
  bool apply(const Shrink &Step, bool MustShorten);
  /// Keeps \p Text if it shows the goal.
  bool adopt(std::string Text, Source::Language Is);
  void dropMirKeys();
  bool showsGoal(const reports::Report &R);

  bool keepsDefined() const override { return KeepsDefined || isMiscompile(); }
  bool isMiscompile() const { return Goal.Is == reports::Kind::Miscompile; }
  const LoadedFunction &subject() const {
    return *find_if(Loaded->Functions,
                    [&](auto &F) { return Goal.Function == F.Name; });
  }
  Function &function() { return *subject().Definition; }
  MachineFunction &code() override {
    return Loaded->machineFunction(subject());
  }
  unsigned size() {
    return Loaded->IsMir ? code().getInstructionCount()
                         : function().getInstructionCount();
  }

  Source Best;
  CheckOptions Options;
  function_ref<bool(const Source &)> Accepts;
  bool KeepsDefined;
  std::optional<LoadedModule> Loaded;
  Finding Goal;
};

} // namespace

bool Reducer::load(const Source &From) {
  Loaded.reset();
  Loaded = expectedToOptional(loadModule(From, Options.Machine));
  return Loaded.has_value();
}

/// Whether \p F is a difference in behaviour, and not a breach of legality.
/// Such a fault is the same whichever event comes to see it.
static bool hasWitness(const Finding &F) {
  return !F.Path.empty() || F.Confirmed.value_or(false);
}

bool Reducer::showsGoal(const reports::Report &R) {
  std::optional<Finding> F = firstErrorOfPass(R);
  if (!F || F->Function != Goal.Function || F->Is != Goal.Is ||
      F->Pass != Goal.Pass ||
      (F->Rule != Goal.Rule &&
       !(isMiscompile() && hasWitness(*F) && hasWitness(Goal))) ||
      stopsLlc(*F) != stopsLlc(Goal))
    return false;
  Goal = std::move(*F);
  return true;
}

bool Reducer::apply(const Shrink &Step, bool MustShorten) {
  if (Loaded->IsMir)
    return applyToMir(Step, MustShorten);
  Step();
  return !verifyModule(*Loaded->IR);
}

bool Reducer::attempt(const Shrink &Step, bool MustShorten) {
  Finding Before = Goal;
  if (!showsGoal(checkAsAsked(*Loaded, Options, [&] {
        host::muteStandardError();
        if (!apply(Step, MustShorten))
          _exit(1);
      })))
    return false;
  Goal = std::move(Before);

  apply(Step, MustShorten);
  if (Loaded->IsMir)
    return adopt(printMir(code(), Loaded->MachineCode->getMMI()), Source::MIR);
  return adopt(textOf(*Loaded->IR), Source::IR);
}

bool Reducer::adopt(std::string Text, Source::Language Is) {
  Source Next{Best.Path, Is, std::move(Text)};
  if (Next.Bytes != Best.Bytes && Accepts(Next) && load(Next) &&
      showsGoal(checkAsAsked(*Loaded, Options))) {
    Best = std::move(Next);
    return true;
  }
  load(Best);
  return false;
}

/// LLVM prints much that it would infer, and that other releases cannot read.
void Reducer::dropMirKeys() {
  auto Keys = mirKeys(Best.Bytes);
  erase_if(Keys, [](const std::string &Key) {
    return is_contained({"name", "tracksRegLiveness", "body"}, Key);
  });
  std::string Bare = Best.Bytes;
  for (const std::string &Key : Keys)
    Bare = withoutMirKey(Bare, Key);
  if (!adopt(std::move(Bare), Source::MIR))
    for (const std::string &Key : Keys)
      adopt(withoutMirKey(Best.Bytes, Key), Source::MIR);
}

std::optional<Reduced> Reducer::run() {
  if (!load(Best))
    return std::nullopt;
  // Running a counterexample is slow, so only the last one is run.
  bool Confirm = std::exchange(Options.Judging.Proofs.Confirm, false);
  std::optional<Finding> First =
      firstErrorOfPass(checkAsAsked(*Loaded, Options));
  if (!First)
    return std::nullopt;
  Goal = std::move(*First);
  Options.Judging.Prove &= isMiscompile();

  auto Tidy = [&] {
    if (!Loaded->IsMir)
      return attempt([&] { pruneModule(function()); });
    attempt([&] { detachFromIR(code()); });
    return attempt([&] { pruneModule(code()); });
  };
  Tidy();
  while (hasTime() &&
         (Loaded->IsMir ? shrinkMir()
                        : shrinkIR([&]() -> Function & { return function(); })))
    ;
  // Tidying a small function is quick, so it is done even when time is up.
  bool HasTime = hasTime() || size() < 100;
  if (HasTime)
    Tidy();
  if (HasTime && Loaded->IsMir) {
    dropMirKeys();
    // Without their list, registers are numbered afresh as they are read.
    if (attempt([] {}))
      dropMirKeys();
  }

  Options.Judging.Proofs.Confirm = Confirm;
  if (isMiscompile())
    showsGoal(checkAsAsked(*Loaded, Options));
  Reduced Result{Best, Goal, size()};
  if (Loaded->IsMir) {
    Result.Has = traitsOf(code());
    Result.CopiesUndefined = copiesUndefined(code());
  }
  return Result;
}

std::optional<Reduced> reduce(const Source &From, const CheckOptions &Options,
                              std::chrono::duration<double> Limit,
                              function_ref<bool(const Source &)> Accepts,
                              bool KeepsDefined) {
  return Reducer(From, Options, Limit, Accepts, KeepsDefined).run();
}

} // namespace regproof::triage
