#include "harness/judge/Illustrator.h"
#include "harness/capture/EngineClaims.h"
#include "harness/capture/LLVMClaims.h"
#include "harness/draw/Changes.h"
#include "harness/draw/Draw.h"
#include "harness/judge/Describe.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;
using regproof::reports::Drawing;
using regproof::reports::Finding;

namespace regproof::harness {

/// In lines. A function up to the first size is always drawn whole, and one
/// beyond the second only on request.
constexpr unsigned TinyFunction = 16, HugeFunction = 20'000;

void Illustrator::turnTo(const Checkpoint &At) {
  Step.reset();
  Assignment = At.Assignment;
  HasDrawnWhole = false;
}

void Illustrator::setBefore(const oracle::Capture &Code) {
  Step.reset();
  HasDrawnWhole = false;
  if (Code.Code != Before.Code)
    Before = Code;
}

const StepDiff &Illustrator::step() {
  if (!Step)
    Step = std::make_unique<StepDiff>(Before, Versions.current().Captured);
  return *Step;
}

/// The verifier prints an instruction in its own way, and not where it is.
static void locate(reports::Excerpt &At, StringRef Opcode, const Listing &In) {
  std::optional<oracle::BlockId> B = In.blockNamed(At.Block);
  if (!B)
    return;
  const oracle::Snapshot &S = *In.Code;
  SmallVector<std::pair<unsigned, unsigned>> ByDistance;
  for (oracle::InstrId I : S.Blocks[*B].instrs())
    if (S.Machine->OpcodeNames[S.Instrs[I].Opcode] == Opcode)
      ByDistance.emplace_back(
          StringRef(At.Text).edit_distance(In.Lines[In.positionOf(I)].Text),
          In.positionOf(I));
  sort(ByDistance);
  if (ByDistance.size() == 1 ||
      (ByDistance.size() > 1 && ByDistance[0].first < ByDistance[1].first))
    At.Position = ByDistance[0].second;
}

void Illustrator::illustrate(Finding F, const oracle::Fault *Broken) {
  Errors += F.isError();
  // Real code has thousands of warnings and missing proofs.
  bool Matters = F.isError() || (F.IsDemanded && !Options.ProveAll);
  if (F.Is == reports::Kind::Verifier && F.At)
    locate(*F.At, F.Cause, step().After);
  for (reports::Note &N : F.Notes)
    if (N.IsBefore && N.At && Before.Code)
      N.At = excerptOf(*step().Before->Code, operandOf(*Before.Code, *N.At));
  if (Matters)
    addChanges(step(), F);

  if (Options.Illustrate && (F.At || Matters)) {
    // The page shows the later findings of a step within the first's drawing.
    unsigned Size = step().After.size();
    bool IsWhole =
        Size <= TinyFunction || (Matters && Size <= HugeFunction &&
                                 !std::exchange(HasDrawnWhole, true));
    F.Picture = draw(F.Pass, IsWhole ? nullptr : &F, Broken);
  }
  Out.found(std::move(F));
}

void Illustrator::drawResultOf(StringRef Pass) { drew(draw(Pass, nullptr)); }

void Illustrator::drawInputAt(const Checkpoint &At) {
  Versions.release();
  if (FunctionVersion &Now = Versions.current(); At.Intervals)
    Now.Intervals = claimIntervals(*At.Intervals, Now.Captured);
  Finding Death;
  drew(draw(At.Next, step().After.size() <= HugeFunction ? nullptr : &Death));
}

static std::string nameOf(const StepDiff &Step, StringRef Pass) {
  std::string Text = join_items('\n', Step.After.Code->Name, Pass);
  for (const Listing *Side :
       {&Step.After, Step.Before ? &*Step.Before : nullptr})
    for (const Drawing::Line &L :
         Side ? ArrayRef(Side->Lines) : ArrayRef<Drawing::Line>())
      Text += L.Text;
  return utohexstr(xxh3_64bits(Text), /*LowerCase=*/true, 16);
}

Drawing Illustrator::draw(StringRef Pass, const Finding *Around,
                          const oracle::Fault *Broken) {
  FunctionVersion &Now = Versions.current();
  Scene What{step(), {Now.Truth}, Assignment, Broken};
  // Analyses that a pass has left stale may point to erased code, so they are
  // read only where they have been judged.
  if (Now.Intervals)
    What.Live.LLVM = &*Now.Intervals;
  if (Now.Variables)
    What.Live.Variables = *Now.Variables;
  std::optional<oracle::IntervalClaim> OfEngine;
  if (Now.Truth.code().TracksLiveness && Now.Truth.neededAtEntry().empty())
    What.Live.Engine = &OfEngine.emplace(
        claimEngineIntervals(Versions.function(), Now.Captured));
  Drawing D = Around ? drawAround(What, *Around, /*Reach=*/4) : drawWhole(What);
  D.Pass = Pass;
  D.Step = nameOf(step(), Pass);
  return D;
}

} // namespace regproof::harness
