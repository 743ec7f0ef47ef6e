#include "triage/Isolate.h"
#include "harness/input/Print.h"
#include "harness/judge/Judge.h"
#include "host/Child.h"
#include "host/Scratch.h"
#include "reports/Output.h"
#include "triage/reduce/Reducer.h"
#include "triage/reduce/Shrinks.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace regproof::harness;

namespace regproof::triage {

/// In a child, since the passes still need the rest of the module.
static void saveAlone(MachineFunction &MF, const Checkpoint &At,
                      const std::string &Path) {
  host::Child Printer([&](raw_ostream &) {
    pruneModule(MF);
    if (Error E = reports::writeFile(Path, printMir(MF, *At.Module)))
      host::giveUp(toString(std::move(E)));
  });
  Printer.wait();
}

Isolated isolate(const Source &Code, CheckOptions Options,
                 const reports::Finding &Error, unsigned Run) {
  constexpr unsigned MostSteps = 8;
  host::Scratch Work;
  // The first run counts the checkpoints, and the second saves the last few.
  std::shared_ptr<unsigned> Reached = host::makeShared<unsigned>();
  std::optional<unsigned> Total;
  bool IsPast = false;
  Options.AfterJudging = [&, Index = 0U,
                          Runs = 0U](MachineFunction &MF, const Checkpoint &At,
                                     const FunctionJudge &Judge) mutable {
    if (IsPast)
      return;
    Runs += At.Pass == Error.Pass;
    IsPast = Run ? Runs == Run : Judge.hasFoundError();
    if (!IsPast)
      *Reached = ++Index;
    if (!Total || Index + MostSteps <= *Total)
      return;
    saveAlone(MF, At, Work / (IsPast ? "after" : utostr(Index)));
    if (!IsPast)
      consumeError(
          reports::writeFile(Work / (utostr(Index) + ".pass"), At.Next));
  };
  firstError(Code, Options);
  Total = *Reached;
  firstError(Code, Options);

  Isolated Result{.After = host::contentsOf(Work / "after")};
  for (unsigned Index : seq_inclusive(1U, std::max(*Total, 1U)))
    if (std::string Mir = host::contentsOf(Work / Twine(Index)); !Mir.empty())
      Result.Steps.push_back(
          {host::contentsOf(Work / (Twine(Index) + ".pass")), std::move(Mir)});
  if (!Result.Steps.empty() && Result.Steps.back().Pass != Error.Pass)
    Result.Steps.clear();
  return Result;
}

} // namespace regproof::triage
