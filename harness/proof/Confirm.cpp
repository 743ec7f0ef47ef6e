#include "harness/proof/Confirm.h"
#include "harness/proof/Explain.h"
#include "host/Child.h"
#include "oracle/snapshot/Printer.h"
#include <random>

using namespace llvm;
using namespace regproof::oracle;
using namespace regproof::prover;

namespace regproof::harness {

/// The first half of the runs keep to the counterexample, and the rest vary it.
/// A testable one gets many more before it is dismissed.
constexpr unsigned Runs = 6, TestRuns = 96;

MemoryWindow confirmationWindow() {
  // An access starts inside the window, and may reach past its end.
  return {execute::MachineState::MemoryBegin + 1024,
          execute::MachineState::MemorySize - 2048};
}

static execute::MachineState startingState(const Counterexample &Witness,
                                           const ProofSubject &S,
                                           unsigned Run) {
  std::mt19937_64 Random(Run);
  auto Pointer = [&] {
    return execute::MachineState::MemoryBegin +
           execute::MachineState::MemorySize / 2 + Random() % 64 * 16;
  };
  auto Noise = [&] {
    return Run % 3 == 1 ? Random() : Run % 3 == 2 ? Random() % 4 : Pointer();
  };
  execute::MachineState State(S.Around.processor(), *S.Bits);
  for (MutableArrayRef<uint8_t> Area : {State.memory(), State.stackArguments()})
    for (unsigned At = 0; At != Area.size(); At += S.Bits->PointerWidth / 8)
      StoreIntToMemory(
          APInt(64, Area.size() == execute::MachineState::MemorySize
                        ? Noise()
                        : Pointer()),
          &Area[At], S.Bits->PointerWidth / 8);
  for (auto [Address, Byte] : Witness.Memory)
    if (Run < Runs && Address - execute::MachineState::MemoryBegin <
                          execute::MachineState::MemorySize)
      State.memory()[Address - execute::MachineState::MemoryBegin] = Byte;

  for (unsigned Cell : seq<unsigned>(S.Bits->cellWidths().size())) {
    if (!State.visibleWidth(Cell))
      continue;
    std::array<uint64_t, 2> Words;
    for (auto [Index, Word] : enumerate(Words)) {
      auto Given = Witness.Inputs.find({Cell, Index});
      if (Given == Witness.Inputs.end())
        Word = State.visibleWidth(Cell) > 64 ? Random()
               : Run < Runs - 1              ? Pointer()
                                             : Noise();
      // Z3 knows nothing of what an uninterpreted instruction makes of a value.
      else if (Run < Runs / 2 ||
               Given->second - execute::MachineState::MemoryBegin <
                   execute::MachineState::MemorySize)
        Word = Given->second;
      else
        Word = Noise();
    }
    State.setCell(Cell, APInt(128, Words));
  }
  return State;
}

namespace {
/// Something that a caller can see, as each side left it.
struct Observation {
  std::string Name;
  APInt Before, After;
};
} // namespace

/// The registers that the verdict speaks of, or else all that are returned.
static SmallVector<Reg> resultRegisters(const Verdict &V,
                                        const ProofSubject &S) {
  if (V.ObservedCell != NoId)
    return {Reg(S.Bits->registersIn(V.ObservedCell).front().id())};
  if (V.Rule == "returned-value" && V.Before.Reads.isPhysical())
    return {V.Before.Reads};
  SmallVector<Reg> Returned;
  for (auto [Id, I] : enumerate(S.Code->Instrs))
    for (const Operand &Op : S.Code->operands(Id))
      if (I.IsReturn && Op.reg().isPhysical() && !Op.IsDef && !Op.IsUndef)
        Returned.push_back(Op.reg());
  return Returned;
}

static SmallVector<Observation> observe(const Verdict &V, const ProofSubject &S,
                                        execute::MachineState Old,
                                        execute::MachineState New) {
  SmallVector<Observation> Seen;
  for (Reg R : resultRegisters(V, S)) {
    const targets::RegisterParts &Parts = S.Bits->parts(R.id());
    if (any_of(Parts, [&](targets::RegisterPart P) {
          return P.Offset + P.Width > Old.visibleWidth(P.Cell);
        }))
      continue;
    auto Read = [&](const execute::MachineState &State) {
      APInt Bits = APInt::getZeroWidth();
      for (targets::RegisterPart P : Parts)
        Bits = State.cell(P.Cell).extractBits(P.Width, P.Offset).concat(Bits);
      return Bits;
    };
    Seen.push_back({printReg(*S.Code, R), Read(Old), Read(New)});
  }

  size_t At = std::ranges::mismatch(Old.memory(), New.memory()).in1 -
              Old.memory().begin();
  if (At != execute::MachineState::MemorySize) {
    At = alignDown(At, 4);
    Observation Word{
        formatv("the word at {0:x}", execute::MachineState::MemoryBegin + At),
        APInt(32, 0), APInt(32, 0)};
    LoadIntFromMemory(Word.Before, &Old.memory()[At], 4);
    LoadIntFromMemory(Word.After, &New.memory()[At], 4);
    Seen.push_back(Word);
  }
  return Seen;
}

static Expected<execute::Executable> build(const ProofSubject &S) {
  Expected<execute::MirFunctions> Code = execute::rebuild(*S.Code, S.Around);
  return Code ? execute::Executable::build(S.Around.processor(), *Code)
              : Code.takeError();
}

/// The note on the first run that shows a difference, or on the first that
/// ends. Empty if the runs dismiss the counterexample.
static Expected<std::string> runBoth(const Verdict &V,
                                     const ProofSubject &Before,
                                     const ProofSubject &After,
                                     std::optional<bool> &Differed) {
  Expected<execute::Executable> Old = build(Before);
  if (!Old)
    return Old.takeError();
  Expected<execute::Executable> New = build(After);
  if (!New)
    return New.takeError();

  std::string Agreed, Failure, Crash;
  bool Tests = V.Witness->IsTestable && !V.Witness->IsExact;
  for (unsigned Run : seq(Runs + Tests)) {
    std::vector<execute::MachineState> Starts;
    for (unsigned Seed : seq(Run, Run < Runs ? Run + 1 : TestRuns))
      Starts.push_back(startingState(*V.Witness, Before, Seed));
    auto Left = Old->run(Starts);
    bool Returned = bool(Left);
    auto Right = Returned ? New->run(Starts) : Left.takeError();
    if (!Right) {
      Failure = toString(Right.takeError());
      // Waiting for one endless loop is enough.
      if (StringRef(Failure).contains("timed out"))
        break;
      // Any other end may be the fault of the build or the emulator.
      if (Returned && StringRef(Failure).contains("Segmentation fault"))
        Crash = Failure;
      continue;
    }
    Differed = false;
    for (auto [From, To] : zip(*Left, *Right))
      for (const Observation &O : observe(V, Before, From, To)) {
        std::string Text = formatv("{0} is {1} before and {2} after", O.Name,
                                   printBits(O.Before), printBits(O.After));
        if (O.Before != O.After) {
          Differed = true;
          return (Run ? "confirmed by running both sides on varied inputs: "
                      : "confirmed by running both sides: ") +
                 Text;
        }
        if (Agreed.empty())
          Agreed = " (" + Text + ")";
      }
    if (Run == Runs && !Agreed.empty() && Crash.empty())
      return std::string();
  }
  if (!Crash.empty()) {
    Differed = true;
    return "confirmed by running both sides: it returns before, and after it "
           "ends with: " +
           Crash;
  }
  if (!Differed)
    return createStringError("a run ended with: " + Failure);
  return "running both sides showed no difference" + Agreed +
         (V.Witness->IsExact ? "; the differing bits may not reach a result"
                             : "; it hangs on undefined bits, a side effect or "
                               "an uninterpreted instruction");
}

/// As runBoth, but in a child: whatever becomes of that, the refutation stands.
static Expected<std::string> runApart(const Verdict &V,
                                      const ProofSubject &Before,
                                      const ProofSubject &After,
                                      std::optional<bool> &Differed) {
  auto Shared = host::makeShared<std::optional<bool>>();
  constexpr char Ran = '+', Failed = '-';
  host::Child Runner([&](raw_ostream &Lines) {
    Expected<std::string> Note = runBoth(V, Before, After, *Shared);
    Lines << (Note ? Ran + *Note : Failed + toString(Note.takeError())) << '\n';
  });
  std::string Answer;
  while (Runner.drain([&](StringRef Line) { Answer += Line; }))
    host::Child::awaitAny(&Runner, std::chrono::seconds(1));
  if (!Runner.death().empty())
    return createStringError(Runner.death());
  Differed = *Shared;
  if (Answer.front() == Failed)
    return createStringError(Answer.substr(1));
  return Answer.substr(1);
}

void confirm(const Verdict &V, const ProofSubject &Before,
             const ProofSubject &After, ProofResult &Result) {
  Expected<std::string> Note = runApart(V, Before, After, Result.Confirmed);
  if (Note && Note->empty()) {
    Result = {ProofResult::Unknown,
              "an uninterpreted instruction gets other inputs, but both sides "
              "gave the same results when run",
              "not-reproduced", Result.Before, Result.After};
    return;
  }
  Result.Notes.push_back(Note ? *Note
                              : "not run: " + toString(Note.takeError()));
}

} // namespace regproof::harness
