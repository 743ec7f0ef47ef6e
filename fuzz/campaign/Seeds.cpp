#include "fuzz/campaign/Seeds.h"
#include "fuzz/generate/Generator.h"
#include "fuzz/trial/Runner.h"
#include "harness/input/LLVMOptions.h"
#include "harness/input/Load.h"
#include "harness/run/Check.h"
#include "host/Child.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;
using namespace regproof::harness;

namespace regproof::fuzz {

static Expected<reports::Report> addSeeds(const std::string &Path,
                                          const Folder &Out) {
  Expected<LoadedModule> Loaded = loadFile(Path, {});
  if (!Loaded)
    return Loaded.takeError();
  if (Loaded->Target != Out.Target)
    return reports::Report();
  Expected<std::unique_ptr<Sandbox>> Box =
      Sandbox::create(*targets::findDialect(Out.Target));
  if (!Box)
    return Box.takeError();
  Catalog Known(**Box);
  Generator Maker(Known);
  Runner Check(**Box);

  // Each takes a copy of all the module's declarations.
  constexpr unsigned MostFromIR = 200;
  unsigned Adopted = 0;
  for (const LoadedFunction &F : Loaded->Functions) {
    if (Loaded->IsMir || Adopted == MostFromIR)
      break;
    std::string Text = IRMaker::adopt(*F.Definition);
    if (LLVMContext Context;
        Text.empty() || !Check.modules().parse(Text, Context))
      continue;
    ++Adopted;
    if (Error E = addFile(
            Out.seeds(Aim::IR) + "/" + utohexstr(xxh3_64bits(Text)), Text))
      return E;
  }

  std::optional<ScopedOptions> Stop;
  if (!Loaded->IsMir)
    Stop.emplace(std::string("-stop-before=register-coalescer"));
  CheckOptions Options{.Judging = {.OnlyPasses = {"none"}}};
  Options.AfterJudging = [&](MachineFunction &MF, const Checkpoint &At,
                             const FunctionJudge &) {
    if (!(Loaded->IsMir ? At.Pass : At.Next).empty() ||
        !MF.getRegInfo().getNumVirtRegs())
      return;
    std::string Body = Maker.adopt(MF);
    if (!Body.empty() && Check.run(Body, {}).IsValid)
      if (Error E = addFile(Out.seeds(Aim::Coalesce) + "/" +
                                utohexstr(xxh3_64bits(Body)),
                            Body))
        host::giveUp(toString(std::move(E)));
  };
  // What LLVM does wrong with a seed is for `check` to report.
  reports::Report R{.Problems = checkLoaded(*Loaded, Options).Problems};
  erase_if(R.Problems, [](const reports::Problem &P) { return !P.IsInternal; });
  return R;
}

Task seedTask(const std::string &Path, const Folder &Out) {
  return {{Path}, [Path, &Out](TaskProgress &) { return addSeeds(Path, Out); }};
}

} // namespace regproof::fuzz
