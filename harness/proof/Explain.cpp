#include "harness/proof/Explain.h"
#include "execute/compare/Change.h"
#include "oracle/snapshot/Printer.h"

using namespace llvm;
using namespace regproof::oracle;
using namespace regproof::prover;

namespace regproof::harness {

/// Longer lists are cut in the middle.
constexpr unsigned MaxListed = 12;

static std::string printCell(const ProofSubject &S, CellId Cell) {
  // The last of those that fill it, so that i386 has `$eax` and no `$rax`.
  MCRegister Name;
  for (MCRegister R : S.Bits->registersIn(Cell))
    if (S.Bits->parts(R)[0].Width == S.Bits->cellWidths()[Cell])
      Name = R;
  return printReg(*S.Code, Reg(Name.id()));
}

OperandRef locate(const Snapshot &S, Culprit At) {
  if (At.Instr == NoId || !At.Reads)
    return {At.Instr};
  for (auto [Index, Op] : enumerate(S.operands(At.Instr)))
    if (Op.reg() == At.Reads && !Op.IsDef)
      return {At.Instr, unsigned(Index)};
  return {At.Instr};
}

std::string abridge(std::vector<std::string> Items, StringRef Separator) {
  if (Items.size() > MaxListed) {
    Items.erase(Items.begin() + MaxListed / 2, Items.end() - MaxListed / 2);
    Items.insert(Items.begin() + MaxListed / 2, "...");
  }
  return join(Items, Separator);
}

std::string printBits(const APInt &Bits) {
  return "0x" + StringRef(toString(Bits, 16, false)).lower();
}

static void addWitness(const Counterexample &Witness, const ProofSubject &After,
                       ProofResult &Result) {
  std::vector<std::string> &Notes = Result.Notes, &Path = Result.Path, Inputs;
  for (SegmentId S : Witness.Path)
    for (BlockId B : After.effective().Code.Segments[S].Blocks)
      Path.push_back(printBlock(*After.Code, B));
  Notes.push_back("path: " + abridge(Path, " -> "));

  for (auto [Where, Bits] : Witness.Inputs) {
    auto [Cell, Word] = Where;
    unsigned Width = After.Bits->cellWidths()[Cell];
    std::string Name = printCell(After, Cell);
    if (Width > 64)
      Name += formatv("[{0}..{1}]", Word * 64, Word * 64 + 63);
    Inputs.push_back(
        Name + " = " +
        printBits(APInt(64, Bits).zextOrTrunc(std::min(Width, 64U))));
  }
  for (auto [Address, Byte] : Witness.Memory)
    Inputs.push_back(formatv("[{0:x}] = {1:x}", Address, Byte));
  if (!Inputs.empty())
    Notes.push_back("inputs: " + abridge(Inputs, ", "));
  auto Differing = [&](const APInt &Whole) {
    return printBits(Whole.extractBits(Witness.LastBit + 1 - Witness.FirstBit,
                                       Witness.FirstBit));
  };
  if (Witness.Before)
    Notes.push_back(formatv("bits {0}-{1} differ: {2} before, {3} after",
                            Witness.FirstBit, Witness.LastBit,
                            Differing(*Witness.Before),
                            Differing(*Witness.After)));
}

static std::string describeDifference(const Verdict &V,
                                      const ProofSubject &After) {
  std::string What = V.ObservedCell != NoId ? printCell(After, V.ObservedCell)
                     : V.After.Reads ? printReg(*After.Code, V.After.Reads)
                                     : "an operand";
  if (V.Rule == "branch-condition")
    return "a branch can go the other way";
  StringRef Where = V.Rule == "returned-value" ? "at a return"
                    : V.Rule == "call-argument"
                        ? "at a call"
                        : "at a store or other side effect";
  return formatv("bits {0}-{1} of {2} can differ {3}", V.Witness->FirstBit,
                 V.Witness->LastBit, What, Where);
}

ProofResult explain(const Verdict &V, const ProofSubject &Before,
                    const ProofSubject &After) {
  if (V.Is == Verdict::Proved)
    return {ProofResult::Proved};
  ProofResult Result{
      V.Is == Verdict::Refuted ? ProofResult::Refuted : ProofResult::Unknown,
      V.Reason.str(), V.Rule.str(), locate(*Before.Code, V.Before),
      locate(*After.Code, V.After)};
  if (!V.Witness)
    return Result;
  Result.Witness = V.Witness;
  if (V.Witness->Before)
    Result.Message = describeDifference(V, After);
  if (V.AfterCause.Instr != NoId && V.AfterCause.Instr != V.After.Instr &&
      V.AfterCause.Reads)
    Result.FailsAt = locate(*After.Code, V.AfterCause);
  addWitness(*V.Witness, After, Result);
  return Result;
}

/// Whether the prover knows nothing of what instruction \p I of \p Own
/// computes, and \p Other has fewer with its opcode.
static bool lacksMeaning(const ProofSubject &Own, InstrId I,
                         const ProofSubject &Other) {
  auto Count = [&](const ProofSubject &S) {
    return count_if(S.Code->Instrs, [&](const Instr &Each) {
      return Each.Opcode == Own.Code->Instrs[I].Opcode;
    });
  };
  const Graph &G = Own.effective().Code.Terms;
  return Count(Own) > Count(Other) && any_of(seq(G.size()), [&](NodeId N) {
           return G[N].Origin == I && G[N].IsInstruction &&
                  G[N].Does != Effect::Branches && !G[N].isMarker();
         });
}

/// Moves \p At to the nearest changed instruction, for choice one without a
/// meaning. \returns its name in that case.
static StringRef moveToChange(OperandRef &At, const ProofSubject &Own,
                              const ProofSubject &Other) {
  constexpr size_t MostTried = 16;
  std::vector<InstrId> Changed =
      execute::changeOf(*Own.Code, *Other.Code).Instrs;
  // A value goes wrong before it is seen.
  InstrId From = At ? At.Parent : 0;
  sort(Changed, [&](InstrId A, InstrId B) {
    auto Distance = [&](InstrId I) {
      return std::pair(I > From, AbsoluteDifference(I, From));
    };
    return Distance(A) < Distance(B);
  });
  for (InstrId I : ArrayRef(Changed).take_front(MostTried))
    if (lacksMeaning(Own, I, Other)) {
      At = {I};
      return Own.Code->Machine->OpcodeNames[Own.Code->Instrs[I].Opcode];
    }
  if (!Changed.empty() && Changed.front() != At.Parent)
    At = {Changed.front()};
  return "";
}

void blameChange(ProofResult &Result, const ProofSubject &Before,
                 const ProofSubject &After) {
  SmallVector<StringRef, 2> Names{moveToChange(Result.Before, Before, After),
                                  moveToChange(Result.After, After, Before)};
  erase(Names, "");
  Result.IsSuspect = Result.Rule == "value" && Names.empty();
  if (Result.Rule != "value" && Result.Rule != "event-changed")
    return;
  if (!Names.empty())
    Result.Message = formatv(
        "the prover has no exact meaning for {0}, which the pass has changed",
        join(Names, " or "));
  else if (Result.Rule == "value")
    Result.Message =
        "no rule shows that this change keeps a value, and Z3 found "
        "no inputs for which it does not";
}

} // namespace regproof::harness
