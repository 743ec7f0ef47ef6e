#include "execute/Experiment.h"
#include "execute/compare/Change.h"
#include "execute/compare/Mutation.h"

using namespace llvm;
using namespace regproof::oracle;

namespace regproof::execute {

/// One hit of a change shows little, so a step gets this many runs in any case.
constexpr unsigned MinRuns = 32;
/// A witness is dismissed only after this many.
constexpr unsigned MinRunsWithWitness = 128;
/// Runs without a new block, after which the guide is asked or the search ends.
constexpr unsigned StalledRuns = 64, MaxGuided = 4;
/// See Executor::effort. A large change gets more.
constexpr uint64_t BaseEffort = 1500, EffortPerBlock = 100, MaxEffort = 40'000;
constexpr unsigned ProbeRuns = 64;

namespace {

class Experiment {
public:
  Experiment(Executor &Sides, Contestant Before, Contestant After);
  Expected<ExperimentResult> run(const ExperimentPlan &Plan);

private:
  RunInput fresh(unsigned PointersPercent);
  Error tryHint(const InputHint &Hint);
  Error tryInput(RunInput Input);
  void credit(unsigned Side, const RunLog &Log, unsigned Agreed);
  Error accept(RunDifference Found, const RunInput &Input, const RunLog &Log);
  bool isOver() const;

  Executor &Sides;
  const Object &Old, &New;
  std::vector<uint64_t> Constants;
  std::mt19937_64 Random;
  /// By side: the changed blocks that no agreeing event has followed yet.
  std::array<std::set<BlockId>, 2> Open;
  DenseSet<BlockId> Entered;
  std::vector<KnownInput> Corpus;
  unsigned LastGain = 0, RunsWanted = MinRuns;
  /// The best that the first event of any run has been.
  decltype(RunEvent::Is) Furthest = RunEvent::Cut;
  ExperimentResult Result;
};

} // namespace

static std::vector<uint64_t> constantsOf(const Snapshot &S) {
  std::set<uint64_t> All;
  for (const Operand &Op : S.Operands)
    if (Op.Kind == OperandKind::Immediate)
      All.insert(Op.Value);
  return {All.begin(), All.end()};
}

Experiment::Experiment(Executor &Sides, Contestant Before, Contestant After)
    : Sides(Sides), Old(*Sides.image().Parts[BeforeObject].Built),
      New(*Sides.image().Parts[AfterObject].Built),
      Constants(constantsOf(Before.Code)) {
  for (BlockId B : Before.Code.blocks())
    Sides.watch(BeforeObject, B);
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

RunInput Experiment::fresh(unsigned PointersPercent) {
  return {Old.On.WordSize, Constants, {Random(), PointersPercent}};
}

void Experiment::credit(unsigned Side, const RunLog &Log, unsigned Agreed) {
  for (auto [Index, E] : enumerate(Log.Events)) {
    if (Index < Agreed && E.Shown.HidesSome)
      Result.Doubt = "a run cannot see all the registers that it hands on";
    for (BlockId B : E.Blocks)
      if (Index < Agreed && Open[Side].erase(B)) {
        ++Result.Reached;
        LastGain = Result.Runs;
      } else if (Open[Side].contains(B)) {
        Sides.watch(Side, B);
      }
  }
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
  if (Old.Outside.PromisedOrder != New.Outside.PromisedOrder)
    return createStringError(
        "the results differ, but accesses have moved, and the "
        "inputs may break a range that the IR promises");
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

Error Experiment::tryInput(RunInput Input) {
  ++Result.Runs;
  Expected<RunLog> Before = Sides.run(BeforeObject, Input);
  if (!Before)
    return Before.takeError();
  RunLog After;
  RunComparison Both;
  Furthest = std::min(Furthest, Before->Events.front().Is);
  if (Before->Events.front().isSeen())
    if (Error E = compareWith(Sides, Input, *Before, After).moveInto(Both))
      return E;
  if (Both.Difference)
    return accept(std::move(*Both.Difference), Input, *Before);

  credit(BeforeObject, *Before, Both.Agreed);
  credit(AfterObject, After, Both.Agreed);
  for (const RunEvent &E : Before->Events)
    for (BlockId B : E.Blocks)
      if (Entered.insert(B).second)
        LastGain = Result.Runs;
  // Each child of an input that runs out of time would be slow too.
  bool IsSlow = Before->Events.back().Is == RunEvent::TimeOut;
  if (Corpus.empty() || (LastGain == Result.Runs && !IsSlow))
    Corpus.emplace_back(std::move(Input), *Before, Old.Outside);
  return Error::success();
}

Error Experiment::tryHint(const InputHint &Hint) {
  for (unsigned PointersPercent : {100, 50, 0}) {
    RunInput Input = fresh(PointersPercent);
    for (auto [Place, Byte] : Hint.Bytes)
      Input.write(Place, Byte);
    if (Error E = tryInput(std::move(Input)); E || Result.Difference)
      return E;
  }
  return Error::success();
}

bool Experiment::isOver() const {
  return Result.Difference ||
         (Result.Runs >= RunsWanted && Result.Reached == Result.Changed) ||
         Sides.effort() >
             std::min(BaseEffort + EffortPerBlock * Result.Changed, MaxEffort);
}

Expected<ExperimentResult> Experiment::run(const ExperimentPlan &Plan) {
  if (Error E = tryHint(Plan.Witness.value_or(InputHint())))
    return E;
  Result.IsFromWitness = Plan.Witness && Result.Difference;
  if (Plan.Witness) {
    RunsWanted = MinRunsWithWitness;
    // Z3 leaves 0 in what its model does not need, but the processor may.
    InputHint Needed = *Plan.Witness;
    std::erase_if(Needed.Bytes, [](auto &Byte) { return !Byte.second; });
    for (unsigned Left = 4; Left && !Result.Difference; --Left)
      if (Error E = tryHint(Needed))
        return E;
  }
  std::set<BlockId> Guided;
  while (!isOver()) {
    if (Result.Runs < RunsWanted || Result.Runs - LastGain < StalledRuns) {
      // The latest inputs go deepest.
      size_t Parent =
          std::max(Random() % Corpus.size(), Random() % Corpus.size());
      if (Error E = tryInput(Random() % 8 ? Corpus[Parent].mutate(Random)
                                          : fresh(Random() % 100)))
        return E;
      continue;
    }
    auto Next = find_if(Open[BeforeObject],
                        [&](BlockId B) { return !Guided.contains(B); });
    if (!Plan.Guide || Next == Open[BeforeObject].end() ||
        Guided.size() == MaxGuided)
      break;
    Guided.insert(*Next);
    if (std::optional<InputHint> Hint = Plan.Guide(*Next))
      if (Error E = tryHint(*Hint))
        return E;
  }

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
  return Experiment(**Sides, Before, After).run(Plan);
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
