#include "harness/judge/Illustrator.h"
#include "harness/capture/EngineClaims.h"
#include "harness/capture/LLVMClaims.h"
#include "harness/draw/Draw.h"

using namespace llvm;

namespace regproof::harness {

void Illustrator::found(reports::Finding F) {
  Errors += F.isError();
  if (Options.Illustrate && (F.At || F.isError()))
    F.Picture = draw(F.Pass, &F);
  Out.found(std::move(F));
}

void Illustrator::drawResultOf(StringRef Pass) { drew(draw(Pass, nullptr)); }

void Illustrator::drawInputAt(const Checkpoint &At) {
  Versions.release();
  if (FunctionVersion &Now = Versions.current(); At.Intervals)
    Now.Intervals = claimIntervals(*At.Intervals, Now.Captured);
  reports::Finding Death{.Pass = At.Next.str()};
  drew(draw(At.Next, &Death));
}

reports::Drawing Illustrator::draw(StringRef Pass,
                                   const reports::Finding *About) {
  FunctionVersion &Now = Versions.current();
  Scene What{Before.get(), Now.Truth};
  // Analyses that a pass has left stale may point to erased code, so they are
  // read only where they have been judged.
  if (Now.Intervals)
    What.LLVM = &*Now.Intervals;
  std::optional<oracle::IntervalClaim> OfEngine;
  if (Now.Truth.code().TracksLiveness && Now.Truth.neededAtEntry().empty())
    What.Engine = &OfEngine.emplace(
        claimEngineIntervals(Versions.function(), Now.Captured));
  reports::Drawing D = About ? drawFinding(What, *About) : drawFunction(What);
  D.Pass = Pass;
  return D;
}

} // namespace regproof::harness
