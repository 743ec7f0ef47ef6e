#include "harness/proof/TryOut.h"
#include "execute/finish/Places.h"
#include "harness/proof/Explain.h"
#include "harness/proof/RunText.h"
#include "oracle/snapshot/Printer.h"
#include "prover/Decide.h"

using namespace llvm;
using namespace regproof::execute;
using regproof::prover::Counterexample;

namespace regproof::harness {

prover::MemoryWindow runWindow() {
  return {addresses::Pointees.Begin, addresses::Pointees.size()};
}

bool isWorthRunning(const ProofResult &Result) {
  if (Result.Verdict == ProofResult::Refuted)
    return Result.Witness.has_value();
  // No run unwinds, or knows which inputs give poison.
  if (Result.Rule == "unwind-tables" || Result.Rule == "wrapping")
    return false;
  // BEFORE then computes with bits that mean nothing, and no run can vary them.
  return !is_contained(
      ArrayRef<StringRef>{"stale-value", "stale-spill", "subtarget"},
      Result.Rule);
}

static InputHint hintFrom(const Counterexample &Witness,
                          const ProofSubject &Code) {
  InputHint Hint{Witness.Memory};
  std::erase_if(Hint.Bytes, [](auto &Byte) {
    return !addresses::OnDemand.contains(Byte.first);
  });
  Places Where(*Code.Bits, Code.Runnable->processor().Driver.Frame);
  for (auto [From, Value] : Witness.Inputs) {
    auto [Cell, Word] = From;
    std::optional<unsigned> Slot = Where.slotOf(Cell);
    if (!Slot || Word * 8 >= RegisterBytes::SlotSize)
      continue;
    uint64_t Bits = Value;
    if (Slot == RegisterBytes::Flags) {
      Bits = 0;
      for (auto [Flag, Position] : enumerate(Code.Bits->FlagPositions))
        Bits |= (Value >> Flag & 1) << Position;
    }
    for (unsigned Byte : seq(8))
      Hint.Bytes[entryPlace(*Slot + 8 * Word + Byte)] = Bits >> 8 * Byte;
  }
  return Hint;
}

static Expected<ExperimentResult> experiment(const ProofResult &Result,
                                             const ProofSubject &Before,
                                             const ProofSubject &After,
                                             StringRef Pass, bool IsThorough) {
  if (!Before.Runnable || !After.Runnable)
    return createStringError("the code was gone by then");
  auto Guide = [&](oracle::BlockId Block) -> std::optional<InputHint> {
    std::optional<prover::Flow> &Model = Before.effective().Connected;
    if (std::optional<Counterexample> Found =
            Model ? prover::findInputs(*Model, Block, runWindow())
                  : std::nullopt)
      return hintFrom(*Found, Before);
    return std::nullopt;
  };
  auto MayAlias = [&](oracle::InstrId A, oracle::InstrId B) {
    return Before.Written->Code.Memory->mayAlias(A, B, /*InOneRound=*/true);
  };
  ExperimentPlan Plan{.Pass = Pass,
                      .Guide = Guide,
                      .MayAlias = MayAlias,
                      .Suspect = Result.Before.Parent,
                      .IsThorough = IsThorough};
  if (Result.Witness)
    Plan.Witness = hintFrom(*Result.Witness, Before);
  return runBoth({*Before.Code, *Before.Runnable},
                 {*After.Code, *After.Runnable}, Plan);
}

/// Adds what runs that found no difference are worth.
static void noteAgreement(ProofResult &Result,
                          Expected<ExperimentResult> Runs) {
  if (!Runs)
    return Result.Notes.push_back("not run: " + toString(Runs.takeError()));
  Result.WasRun = true;
  if (Result.HasObjection && Runs->Doubt.empty())
    Runs->Doubt = "no run shows whether the code is still legal";
  if (Result.Verdict == ProofResult::Unknown && Runs->isTested())
    Result.Verdict = ProofResult::Tested;
  Result.Notes.push_back(
      formatv("running both sides showed no difference in {0} runs, which "
              "reached {1} of "
              "{2} changed blocks{3}",
              Runs->Runs, Runs->Reached, Runs->Changed,
              Runs->Doubt.empty() ? "" : "; but " + Runs->Doubt));
}

static void dismiss(ProofResult &Result, const Twine &Why,
                    oracle::OperandRef At) {
  Result = {.Message = Why.str(),
            .Rule = "not-reproduced",
            .After = At,
            .HasObjection = Result.HasObjection,
            .NeededZ3 = Result.NeededZ3};
}

/// For a refutation that running the function has not shown.
static void tryHinge(ProofResult &Result, const ProofSubject &After) {
  const prover::Hinge &Hinge = *Result.Witness->HangsOn;
  oracle::OperandRef At = locate(*After.Code, Hinge.At);
  if (At.Index == oracle::NoId || !After.Runnable)
    return;
  const oracle::Snapshot &Code = *After.Code;
  std::string Opcode(Code.Machine->OpcodeNames[Code.Instrs[At.Parent].Opcode]);
  std::string Bits = formatv("bits {0} of {1}", printBits(Hinge.Bits),
                             oracle::printReg(Code, Hinge.At.Reads));
  Expected<bool> Heeds = heedsBits({Code, *After.Runnable}, At, Hinge.Bits);
  if (Heeds && *Heeds)
    Result.Notes.push_back("run alone, " + Opcode + " heeds " + Bits +
                           ", which can differ");
  else if (Heeds)
    dismiss(Result,
            Bits + " can differ, but " + Opcode +
                " ignored them when it was run",
            At);
  else if (std::string Why = toString(Heeds.takeError());
           !Hinge.Bits.isAllOnes())
    dismiss(Result,
            Bits + " can differ, and no run can tell whether " + Opcode +
                " heeds them: " + Why,
            At);
}

void tryOut(ProofResult &Result, const ProofSubject &Before,
            const ProofSubject &After, StringRef Pass, bool IsThorough) {
  Expected<ExperimentResult> Runs =
      experiment(Result, Before, After, Pass, IsThorough);
  bool WasRefuted = Result.Verdict == ProofResult::Refuted;
  bool WasProved = Result.Verdict == ProofResult::Proved;
  if (Runs && Runs->Difference) {
    std::string Difference = describeDifference(*Runs, Before);
    if (WasRefuted) {
      Result.Notes.push_back(
          formatv("confirmed by running both sides{0}: {1}",
                  Runs->IsFromWitness ? "" : " on varied inputs", Difference));
    } else {
      Result = {ProofResult::Refuted,
                "the two sides run differently: " + Difference, "runs-differ",
                Result.Before, Result.After};
      blameChange(Result, Before, After);
    }
    if (WasProved)
      Result.Notes.emplace_back(OverruledProof);
    if (!Runs->IsFromWitness)
      Result.Notes.push_back("inputs of the run: " +
                             describeInput(*Runs, Before));
    Result.Confirmed = Result.WasRun = true;
    return;
  }

  if (WasRefuted) {
    if (Runs)
      Result.Confirmed = false;
    const Counterexample &Witness = *Result.Witness;
    bool WasTestable = Witness.IsTestable && !Witness.IsExact;
    if (Witness.HangsOn)
      tryHinge(Result, After);
    if (Result.Witness && WasTestable && Runs && Runs->isTested())
      dismiss(Result,
              "an uninterpreted instruction gets other inputs, but both "
              "sides gave the same results when run",
              Result.After);
  }
  noteAgreement(Result, std::move(Runs));
}

} // namespace regproof::harness
