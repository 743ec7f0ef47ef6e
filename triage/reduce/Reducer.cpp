#include "triage/reduce/Reducer.h"
#include "harness/input/Load.h"
#include "harness/input/MirKeys.h"
#include "harness/input/Print.h"
#include "triage/edit/Repair.h"
#include "triage/reduce/Shrinks.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/IR/Verifier.h"
#include <unistd.h>

using namespace llvm;
using namespace regproof::harness;
using regproof::reports::Finding;
using Clock = std::chrono::steady_clock;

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
  return Loaded ? firstErrorOfPass(checkLoaded(*Loaded, Options))
                : std::nullopt;
}

bool stopsLlc(const Finding &F) {
  return F.Is == reports::Kind::Crash || F.Is == reports::Kind::Hang ||
         F.Is == reports::Kind::Verifier || F.VerifierAgrees;
}

namespace {
/// IMPLICIT_DEFs, and reads that say `undef`.
struct Undefined {
  unsigned All = 0;
  unsigned Physical = 0;
  /// Those that make or copy an undefined value.
  unsigned Moved = 0;

  explicit Undefined(const MachineFunction &MF) {
    for (const MachineBasicBlock &MBB : MF)
      for (const MachineInstr &MI : MBB.instrs())
        for (const MachineOperand &MO : MI.operands())
          if (MO.isReg() && (MO.isDef() ? MI.isImplicitDef() : MO.isUndef())) {
            ++All;
            Physical += MO.getReg().isPhysical();
            Moved += MI.isTransient();
          }
  }
};
} // namespace

namespace {

class Reducer {
public:
  Reducer(Source From, CheckOptions Options, Clock::time_point Deadline,
          function_ref<bool(const Source &)> Accepts)
      : Best(std::move(From)), Options(std::move(Options)), Deadline(Deadline),
        Accepts(Accepts) {}

  std::optional<Reduced> run();

private:
  bool load(const Source &From);
  /// Tries each of the steps that \p List gives for the function as it is.
  bool tryAll(function_ref<std::vector<Shrink>()> List,
              bool MustShorten = false);
  bool attempt(const Shrink &Step, bool MustShorten = false);
  /// \returns false if the result is not worth checking.
  bool apply(const Shrink &Step, bool MustShorten);
  /// Keeps \p Text if it shows the goal.
  bool adopt(std::string Text, Source::Language Is);
  void dropMirKeys();
  bool showsGoal(const reports::Report &R);
  void cutChunks(unsigned Chunk);
  bool shrinkMir();
  bool shrinkIR();

  bool isMiscompile() const { return Goal.Is == reports::Kind::Miscompile; }
  const LoadedFunction &subject() const {
    return *find_if(Loaded->Functions,
                    [&](auto &F) { return Goal.Function == F.Name; });
  }
  Function &function() { return *subject().Definition; }
  MachineFunction &code() { return Loaded->machineFunction(subject()); }
  unsigned size() {
    return Loaded->IsMir ? code().getInstructionCount()
                         : function().getInstructionCount();
  }

  Source Best;
  CheckOptions Options;
  Clock::time_point Deadline;
  function_ref<bool(const Source &)> Accepts;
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
  if (!Loaded->IsMir) {
    Step();
    return !verifyModule(*Loaded->IR);
  }
  Undefined Before(code());
  unsigned Size = size();
  Step();
  Capturer Captures;
  // Or one input could take the place of another without end.
  MustShorten |= isMiscompile() && supplyInputs(code(), Captures);
  if (MustShorten && size() >= Size)
    return false;
  repairVirtRegs(code(), Captures);
  repairPhysRegs(code());
  // No compiler branches on undefined flags, and wrong code over undefined
  // values convinces nobody and cannot be run.
  Undefined After(code());
  return After.Physical <= Before.Physical &&
         (!isMiscompile() || After.All <= Before.All);
}

bool Reducer::attempt(const Shrink &Step, bool MustShorten) {
  Finding Before = Goal;
  if (!showsGoal(checkLoaded(*Loaded, Options, [&] {
        if (!apply(Step, MustShorten))
          _exit(1);
      })))
    return false;
  Goal = std::move(Before);

  apply(Step, MustShorten);
  if (Loaded->IsMir)
    return adopt(printMir(code(), Loaded->MachineCode->getMMI()), Source::MIR);
  std::string Text;
  raw_string_ostream(Text) << *Loaded->IR;
  return adopt(std::move(Text), Source::IR);
}

bool Reducer::adopt(std::string Text, Source::Language Is) {
  Source Next{Best.Path, Is, std::move(Text)};
  if (Next.Bytes != Best.Bytes && Accepts(Next) && load(Next) &&
      showsGoal(checkLoaded(*Loaded, Options))) {
    Best = std::move(Next);
    return true;
  }
  load(Best);
  return false;
}

/// LLVM prints much that it would infer, and that other releases cannot read.
void Reducer::dropMirKeys() {
  for (const std::string &Key : mirKeys(Best.Bytes))
    if (!is_contained({"name", "tracksRegLiveness", "body"}, Key))
      adopt(withoutMirKey(Best.Bytes, Key), Source::MIR);
}

bool Reducer::tryAll(function_ref<std::vector<Shrink>()> List,
                     bool MustShorten) {
  bool Progress = false;
  for (size_t Index = 0; Clock::now() < Deadline;) {
    std::vector<Shrink> Steps = List();
    if (Index >= Steps.size())
      break;
    // After a success the next step has moved up into this place.
    if (attempt(Steps[Index], MustShorten))
      Progress = true;
    else
      ++Index;
  }
  return Progress;
}

void Reducer::cutChunks(unsigned Chunk) {
  // Each may shrink the function so far that smaller runs do better.
  auto Try = [&](function_ref<std::vector<Shrink>()> List) {
    tryAll([&] { return Chunk < size() ? List() : std::vector<Shrink>(); },
           /*MustShorten=*/true);
  };
  for (StandIn Choice :
       {StandIn::Input, StandIn::FirstOperand, StandIn::LastOperand})
    Try([&] { return cutShrinks(code(), Chunk, Choice); });
  for (bool Skips : {true, false})
    Try([&] { return pathShrinks(code(), Chunk, Skips); });
}

bool Reducer::shrinkMir() {
  unsigned Before = size();
  // A step costs in proportion to the function, so those that can take much
  // away come first.
  constexpr unsigned Coarse = 16;
  unsigned Chunk = bit_floor(size() / (isMiscompile() ? 2 : 4) + 1);
  auto TryChunks = [&](unsigned Least) {
    for (; Chunk >= Least; Chunk /= 2) {
      if (isMiscompile())
        cutChunks(Chunk);
      if (!isMiscompile() || Chunk < Coarse)
        tryAll([&] { return instrShrinks(code(), Chunk); });
    }
  };
  TryChunks(Coarse);
  tryAll([&] { return exitShrinks(code()); });
  tryAll([&] { return blockShrinks(code()); });
  TryChunks(1);
  return size() < Before || tryAll([&] { return operandShrinks(code()); });
}

bool Reducer::shrinkIR() {
  bool Progress = false;
  for (unsigned Chunk = bit_floor(size() / 4 + 1); Chunk; Chunk /= 2)
    Progress |= tryAll([&] { return irShrinks(function(), Chunk); });
  return Progress;
}

std::optional<Reduced> Reducer::run() {
  if (!load(Best))
    return std::nullopt;
  // Running a counterexample is slow, so only the last one is run.
  bool Confirm = std::exchange(Options.Judging.Proofs.Confirm, false);
  std::optional<Finding> First =
      firstErrorOfPass(checkLoaded(*Loaded, Options));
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
  while (Clock::now() < Deadline && (Loaded->IsMir ? shrinkMir() : shrinkIR()))
    ;
  // Tidying a small function is quick, so it is done even when time is up.
  bool HasTime = Clock::now() < Deadline || size() < 100;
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
    showsGoal(checkLoaded(*Loaded, Options));
  Reduced Result{Best, Goal, size()};
  if (Loaded->IsMir) {
    Result.Has = traitsOf(code());
    Result.CopiesUndefined = Undefined(code()).Moved;
  }
  return Result;
}

std::optional<Reduced> reduce(const Source &From, const CheckOptions &Options,
                              std::chrono::duration<double> Limit,
                              function_ref<bool(const Source &)> Accepts) {
  return Reducer(From, Options,
                 Clock::now() + duration_cast<Clock::duration>(Limit), Accepts)
      .run();
}

} // namespace regproof::triage
