#include "execute/Experiment.h"
#include "execute/compare/Change.h"
#include "execute/steer/InputSearch.h"

using namespace llvm;
using namespace regproof::oracle;

namespace regproof::execute {

namespace {
/// How hard an experiment tries.
struct RunBudget {
  /// Runs that vary the changed instructions, since one hit shows little.
  unsigned RunsAtChange;
  /// How often an edge is tried before the guide is asked, and how often that
  /// is.
  unsigned TriesPerEdge, Guided;
  /// See Executor::effort. A large change gets more.
  uint64_t BaseEffort, EffortPerBlock, MaxEffort;
};
} // namespace

constexpr RunBudget Quick{8, 48, 1, 1200, 60, 20'000},
    Thorough{320, 200, 4, 60'000, 1000, 100'000};
/// Most changes are reached by so many runs, with no need of a trace.
constexpr unsigned BlindRuns = 24;
/// A witness is dismissed only after this many.
constexpr unsigned BlindRunsWithWitness = 128;
/// A trace that is to show that an input keeps its promises must have no gap.
constexpr unsigned AllVisits = ~0U;
constexpr unsigned ProbeRuns = 64;

namespace {

class Experiment {
public:
  Experiment(Executor &Sides, Contestant Before, Contestant After,
             const ExperimentPlan &Plan);
  Expected<ExperimentResult> run();

private:
  Error tryHint(const InputHint &Hint);
  bool entersOpen(const RunLog &Before) const;
  /// Unless \p Compares, AFTER is run only if that may reach more.
  Error tryInput(Expected<RunInput> Input, bool Compares = true);
  Error tryWitness();
  Error reachChange();
  Error varyChange();
  void credit(unsigned Side, const RunLog &Log, unsigned Agreed);
  Expected<bool> isFair(const RunInput &Input);
  Error accept(RunDifference Found, const RunInput &Input, const RunLog &Log);
  /// \p Share is in percent of the budget.
  bool isOver(unsigned Share = 100) const;

  Executor &Sides;
  const Snapshot &Code;
  const Object &Old, &New;
  const ExperimentPlan &Plan;
  const RunBudget &Budget;
  InputSearch Inputs;
  /// By side: the changed blocks that no agreeing event has followed yet.
  std::array<std::set<BlockId>, 2> Open;
  /// The best that the first event of any run has been.
  decltype(RunEvent::Is) Furthest = RunEvent::Cut;
  ExperimentResult Result;
};

} // namespace

static std::vector<InstrId> suspectsOf(const Snapshot &Before,
                                       const Snapshot &After, InstrId First) {
  SideChange Change = changeOf(Before, After);
  // The pass has only added code, which then reads what is near it.
  if (Change.Instrs.empty())
    for (BlockId B : Change.Blocks)
      append_range(Change.Instrs, Before.Blocks[B].instrs());
  if (First != NoId)
    Change.Instrs.insert(Change.Instrs.begin(), First);
  return Change.Instrs;
}

Experiment::Experiment(Executor &Sides, Contestant Before, Contestant After,
                       const ExperimentPlan &Plan)
    : Sides(Sides), Code(Before.Code),
      Old(*Sides.image().Parts[BeforeObject].Built),
      New(*Sides.image().Parts[AfterObject].Built), Plan(Plan),
      Budget(Plan.IsThorough ? Thorough : Quick),
      Inputs(Sides, Code, suspectsOf(Code, After.Code, Plan.Suspect),
             Plan.MayAlias) {
  auto Demand = [&](unsigned Side, auto &&Blocks) {
    for (BlockId B : Blocks)
      if (Sides.watch(Side, B))
        Open[Side].insert(B);
    Result.Changed += Open[Side].size();
  };
  Demand(BeforeObject, changeOf(Before.Code, After.Code).Blocks);
  Demand(AfterObject, changeOf(After.Code, Before.Code).Blocks);
  // The change is then in a pool, say, or in an assignment, and may be
  // anywhere.
  if (!Result.Changed)
    Demand(AfterObject, After.Code.blocks());
}

void Experiment::credit(unsigned Side, const RunLog &Log, unsigned Agreed) {
  for (auto [Index, E] : enumerate(Log.Events)) {
    if (Index < Agreed && E.Shown.HidesSome)
      Result.Doubt = "a run cannot see all the registers that it hands on";
    for (BlockId B : E.Blocks)
      if (Index < Agreed && Open[Side].erase(B))
        ++Result.Reached;
      else if (Open[Side].contains(B))
        Sides.watch(Side, B);
  }
}

/// Whether a right pass must keep what BEFORE does on \p Input.
Expected<bool> Experiment::isFair(const RunInput &Input) {
  Expected<RunLog> Log = Sides.run(
      BeforeObject, Input, {.Repeats = true, .TracedVisits = AllVisits});
  if (!Log)
    return Log.takeError();
  return keepsAlignment(Log->Trace) &&
         (Old.Outside.AccessOrder == New.Outside.AccessOrder ||
          keepsApart(Code, Input, Log->Trace, Plan.MayAlias));
}

Error Experiment::accept(RunDifference Found, const RunInput &Input,
                         const RunLog &Log) {
  const std::map<uint64_t, std::string> &Globals = Sides.image().Globals;
  auto Callee = Globals.find(Found.After.Target);
  if (Found.Of.Is == Sight::Control && Found.After.isSeen() &&
      Callee != Globals.end() &&
      !StringRef(Old.Elf).contains(Callee->second + '\0'))
    return createStringError("it newly calls " + Callee->second +
                             ", which may do what was done in place");
  if (Old.Outside.LooseFloats != New.Outside.LooseFloats)
    return createStringError("the results differ, but its floating-point code "
                             "is allowed to round in another way");
  if (Old.Outside.HasAlloca)
    return createStringError(
        "the results differ, but it has a stack object of variable size");
  if (Old.Outside.SeenFrameSize != New.Outside.SeenFrameSize)
    return createStringError("the results differ, but it reads the stack "
                             "pointer, and its two frames differ in size");
  auto WordAt = [&](uint64_t Place) {
    uint64_t Word = 0;
    Input.read(Place, {reinterpret_cast<uint8_t *>(&Word), Input.WordSize});
    return Word;
  };
  for (uint64_t Address : Log.Touched)
    if (uint64_t Word = alignDown(Address, Input.WordSize);
        !addresses::Stack.contains(Word))
      Result.Memory.push_back({Word, WordAt(Word)});
  for (auto [Number, Call] :
       enumerate(ArrayRef(Log.Events).take_front(Found.Event)))
    for (unsigned At = 0; At != RegisterBytes::Flags;
         At += RegisterBytes::SlotSize)
      if (Call.Site->Results[At] && !Call.Throws) {
        Result.CallResults.push_back(
            {Call.Target, WordAt(resultPlace(Number, At))});
        break;
      }
  Result.Entry = Log.Entry;
  Result.Globals = Globals;
  Result.Difference = std::move(Found);
  return Error::success();
}

bool Experiment::entersOpen(const RunLog &Before) const {
  return Open[BeforeObject].empty() ||
         any_of(Before.Events, [](const RunEvent &E) {
           return E.isSeen() && !E.Blocks.empty();
         });
}

Error Experiment::tryInput(Expected<RunInput> Input, bool Compares) {
  if (!Input)
    return Input.takeError();
  ++Result.Runs;
  Expected<RunLog> Before = Sides.run(BeforeObject, *Input);
  if (!Before)
    return Before.takeError();
  RunLog After;
  RunComparison Both;
  Furthest = std::min(Furthest, Before->Events.front().Is);
  if (Before->Events.front().isSeen() && (Compares || entersOpen(*Before)))
    if (Error E = compareWith(Sides, *Input, *Before, After).moveInto(Both))
      return E;
  if (Both.Difference) {
    Expected<bool> IsFair = isFair(*Input);
    if (!IsFair)
      return IsFair.takeError();
    if (*IsFair)
      return accept(std::move(*Both.Difference), *Input, *Before);
    Both.Agreed = Both.Difference->Event;
    Result.Doubt = "the sides differed on inputs that may break what the IR "
                   "promises of its accesses";
  }
  credit(BeforeObject, *Before, Both.Agreed);
  credit(AfterObject, After, Both.Agreed);
  Inputs.learn(std::move(*Input), *Before);
  return Error::success();
}

Error Experiment::tryHint(const InputHint &Hint) {
  for (unsigned PointersPercent : {100, 50, 0}) {
    RunInput Input = Inputs.fresh(PointersPercent);
    for (auto [Place, Byte] : Hint.Bytes)
      Input.write(Place, Byte);
    if (Error E = tryInput(std::move(Input)); E || Result.Difference)
      return E;
  }
  return Error::success();
}

Error Experiment::tryWitness() {
  if (Error E = tryHint(Plan.Witness.value_or(InputHint())); E || !Plan.Witness)
    return E;
  Result.IsFromWitness = Result.Difference.has_value();
  // Z3 leaves 0 in what its model does not need, but the processor may.
  InputHint Needed = *Plan.Witness;
  std::erase_if(Needed.Bytes, [](auto &Byte) { return !Byte.second; });
  for (unsigned Left = 4; Left && !Result.Difference; --Left)
    if (Error E = tryHint(Needed))
      return E;
  return Error::success();
}

bool Experiment::isOver(unsigned Share) const {
  return Result.Difference ||
         100 * Sides.effort() >
             Share * std::min(Budget.BaseEffort +
                                  Budget.EffortPerBlock * Result.Changed,
                              Budget.MaxEffort);
}

Error Experiment::reachChange() {
  std::set<BlockId> Guided;
  // The rest is for the changed instructions that have been reached.
  while (!isOver(85) && Result.Reached != Result.Changed) {
    if (Inputs.leastTries() < Budget.TriesPerEdge * (1 + Guided.size())) {
      if (Error E =
              tryInput(Result.Runs % 8 ? Inputs.towards(Open[BeforeObject])
                                       : Inputs.blind(),
                       /*Compares=*/Result.Runs % 8 == 4))
        return E;
      continue;
    }
    auto Next = find_if(Open[BeforeObject],
                        [&](BlockId B) { return !Guided.contains(B); });
    if (!Plan.Guide || Next == Open[BeforeObject].end() ||
        Guided.size() == Budget.Guided)
      break;
    Guided.insert(*Next);
    if (std::optional<InputHint> Hint = Plan.Guide(*Next))
      if (Error E = tryHint(*Hint))
        return E;
  }
  return Error::success();
}

Error Experiment::varyChange() {
  for (unsigned Left = Budget.RunsAtChange; Left && !isOver(); --Left) {
    std::set<BlockId> Near = Inputs.surroundings();
    if (Error E =
            tryInput(Left % 4 == 0                    ? Inputs.blind()
                     : Left % 2 == 0 && !Near.empty() ? Inputs.towards(Near)
                                                      : Inputs.atChange()))
      return E;
  }
  return Error::success();
}

Expected<ExperimentResult> Experiment::run() {
  if (Error E = tryWitness())
    return E;
  while (!isOver(40) &&
         Result.Runs < (Plan.Witness ? BlindRunsWithWitness : BlindRuns))
    if (Error E = tryInput(Inputs.blind()))
      return E;
  if (Error E = reachChange())
    return E;
  if (Error E = varyChange())
    return E;

  if (Furthest >= RunEvent::Fault)
    return createStringError(
        Twine("no input takes the first side to a call or a return: it ") +
        (Furthest == RunEvent::Fault ? "faults"
         : Furthest == RunEvent::TimeOut
             ? "does not end"
             : "touches too much memory, or has an instruction that the "
               "processor lacks"));
  if (Plan.Pass.empty() ? Old.Passes != New.Passes
                        : is_contained(Old.Passes, Plan.Pass))
    Result.Doubt = "the builds are not independent, since finishing the first "
                   "takes what the step has done to the second";
  return std::move(Result);
}

static bool sharesLocals(const Object &Old, const Object &New) {
  return all_of(Old.Locals, [&](const PlacedLocal &Was) {
    return any_of(New.Locals, [&](const PlacedLocal &Is) {
      return Is.Index == Was.Index && Is.Bytes.Begin == Was.Bytes.Begin;
    });
  });
}

Expected<ExperimentResult> runBoth(Contestant Before, Contestant After,
                                   const ExperimentPlan &Plan) {
  Expected<const Object &> Old = Before.Kept.object();
  if (!Old)
    return Old.takeError();
  Expected<const Object &> New = After.Kept.object();
  if (!New)
    return New.takeError();
  if (!sharesLocals(*Old, *New))
    return createStringError(
        "the local objects have other addresses afterwards");
  Expected<std::unique_ptr<Executor>> Sides = Executor::start({&*Old, &*New});
  if (!Sides)
    return Sides.takeError();
  return Experiment(**Sides, Before, After, Plan).run();
}

static bool showSame(const RunEvent &A, const RunEvent &B) {
  return all_of(A.Shown.slices(),
                [&](RegisterSlice S) {
                  return A.Registers.valueOf(S) == B.Registers.valueOf(S);
                }) &&
         std::ranges::equal(A.Stores, B.Stores);
}

Expected<bool> heedsBits(Contestant Side, OperandRef At, const APInt &Bits) {
  Expected<Object> Alone = Side.Kept.instruction(At);
  if (!Alone)
    return Alone.takeError();
  Expected<std::unique_ptr<Executor>> Runner = Executor::start(&*Alone);
  if (!Runner)
    return Runner.takeError();

  std::mt19937_64 Random;
  unsigned Compared = 0;
  for (unsigned Run : seq(ProbeRuns)) {
    RunInput First{Alone->On.WordSize, {}, {Random(), Run % 2 ? 0U : 60U}};
    if (Run % 4 == 3)
      for (unsigned Byte : seq(RegisterBytes::Size))
        First.write(entryPlace(Byte), uint8_t(Random()));
    RegisterBytes Entry;
    First.read(entryPlace(0), Entry.Bytes);
    RunInput Second = First;
    // Few bits keep an address valid, and many find a mask's.
    unsigned Flips = Run % 3 ? 1 : 0xffff;
    unsigned Most = Bits.popcount();
    for (RegisterSlice S : Alone->Outside.Probed.slices())
      for (unsigned Bit : seq(8U * S.Size)) {
        unsigned Of = S.At == RegisterBytes::Flags ? Bits.countr_zero()
                                                   : S.FirstBit + Bit;
        if (Of < Bits.getBitWidth() && Bits[Of] &&
            (Flips == 1 ? Random() % Most == 0 : Random() % 2))
          Entry.Bytes[S.At + Bit / 8] ^= 1U << Bit % 8;
      }
    Second.write(entryPlace(0), Entry.Bytes);

    std::array<RunLog, 2> Logs;
    for (auto [Log, Input] : zip(Logs, std::array{&First, &Second}))
      if (Error E = (*Runner)->run(0, *Input).moveInto(Log))
        return E;
    const RunEvent &A = Logs[0].Events.front(), &B = Logs[1].Events.front();
    if (A.isSeen() && (!B.isSeen() || !showSame(A, B)))
      return true;
    Compared += A.isSeen();
  }
  const Interface &Outside = Alone->Outside;
  if (!Compared || Outside.Probed.HidesSome || Outside.Results.HidesSome)
    return createStringError("a run cannot see all that it reads and writes");
  return false;
}

} // namespace regproof::execute
