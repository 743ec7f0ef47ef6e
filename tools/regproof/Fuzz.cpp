// `regproof fuzz` and `regproof generate`.

#include "fuzz/campaign/Campaign.h"
#include "fuzz/campaign/Samples.h"
#include "fuzz/trial/Placement.h"
#include "harness/input/Source.h"
#include "harness/pipeline/Pipeline.h"
#include "harness/pipeline/Plugins.h"
#include "reports/Text.h"
#include "targets/Dialects.h"
#include "tools/regproof/Console.h"
#include "tools/regproof/Inserting.h"
#include "llvm/Support/Process.h"

using namespace llvm;
using regproof::fuzz::Aim;

namespace regproof::tool {

static ExitStatus runFuzz(ArrayRef<TypedWord> Words);
static ExitStatus runGenerate(ArrayRef<TypedWord> Words);
static CommandFiles files();

static ToolCommand Fuzz("fuzz",
                        "Judge LLVM and the engine on generated functions",
                        runFuzz, files);
static ToolCommand Generate("generate",
                            "Write generated functions as MIR files",
                            runGenerate, files);
static cl::SubCommandGroup Both{&Fuzz, &Generate};

static cl::list<std::string> Seeds(cl::Positional,
                                   cl::desc("[seed file or folder]..."),
                                   cl::sub(Fuzz), cl::cat(category()));

static cl::opt<std::string> TargetName(
    "target", cl::Required, cl::value_desc("name"),
    cl::desc("x86-64, i386, aarch64, arm, thumb2, mve, riscv64 or riscv32"),
    cl::sub(Both), cl::cat(category()));

static cl::opt<std::string>
    Out("out", cl::Required, cl::value_desc("folder"),
        cl::desc("Where the files go; a campaign resumes from them"),
        cl::sub(Both), cl::cat(category()));

static cl::opt<double> Seconds("seconds", cl::init(60), cl::value_desc("N"),
                               cl::desc("How long to run (default: 60)"),
                               cl::sub(Fuzz), cl::cat(category()));

static cl::opt<unsigned>
    Runs("runs", cl::value_desc("N"),
         cl::desc("Run N cases for each aim, whatever time that takes"),
         cl::sub(Fuzz), cl::cat(category()));

static cl::opt<unsigned> Seed("seed", cl::value_desc("N"),
                              cl::desc("Fix the randomness"), cl::sub(Both),
                              cl::cat(category()));

static cl::opt<unsigned> Count("count", cl::init(100), cl::value_desc("N"),
                               cl::desc("How many functions (default: 100)"),
                               cl::sub(Generate), cl::cat(category()));

static cl::list<Aim> Aims(
    "aim", cl::CommaSeparated,
    cl::desc("What to fuzz (default: all but exotic)"),
    cl::values(clEnumValN(Aim::Coalesce, "coalesce", "Coalescing"),
               clEnumValN(Aim::Lower, "lower", "PHI and two-address lowering"),
               clEnumValN(Aim::Edits, "edits", "Edits to intervals"),
               clEnumValN(Aim::Allocate, "allocate", "Register allocation"),
               clEnumValN(Aim::Late, "late", "Passes after allocation"),
               clEnumValN(Aim::Passes, "passes",
                          "All other passes that are proved"),
               clEnumValN(Aim::IR, "ir", "The whole backend, from IR"),
               clEnumValN(Aim::Midway, "midway",
                          "Any pass, on its real input after a few edits"),
               clEnumValN(Aim::Exotic, "exotic",
                          "Forced options, and code that LLVM never makes")),
    cl::sub(Fuzz), cl::cat(category()));

static cl::opt<bool> EngineOnly("engine", cl::desc("Fuzz only the engine"),
                                cl::sub(Fuzz), cl::cat(category()));

static cl::list<std::string> Passes(
    "run-pass", cl::CommaSeparated, cl::value_desc("a,b"),
    cl::desc("Fuzz these passes, on the input of --aim (default: coalesce)"),
    cl::sub(Fuzz), cl::cat(category()));

static InsertAfterOption InsertAfter(Fuzz);

static cl::opt<bool>
    Prune("prune", cl::desc("Drop the inputs that add nothing to the corpus"),
          cl::sub(Fuzz), cl::cat(category()));

static CommandFiles files() {
  reports::Report Unlisted;
  return {harness::findInputs(Seeds, Unlisted)};
}

static std::vector<Aim> chosenAims() {
  if (!Aims.empty())
    return Aims;
  if (!Passes.empty())
    return {Aim::Coalesce};
  if (EngineOnly)
    return {Aim::Coalesce, Aim::Lower, Aim::Edits, Aim::Coalesce, Aim::Late};
  return {Aim::Coalesce, Aim::Coalesce, Aim::Coalesce, Aim::Lower,
          Aim::Lower,    Aim::IR,       Aim::IR,       Aim::Late,
          Aim::Late,     Aim::Allocate, Aim::Allocate, Aim::Passes,
          Aim::Edits,    Aim::Midway};
}

static Error checkTarget() {
  if (targets::findDialect(TargetName))
    return Error::success();
  return createStringError("unknown target '" + TargetName + "'; use one of " +
                           join(map_range(targets::dialects(),
                                          [](const targets::Dialect &D) {
                                            return StringRef(D.Name);
                                          }),
                                ", "));
}

/// Turns --insert-after into the --aim and -run-pass that it stands for.
static Error placeInsertion() {
  Expected<harness::Insertion> Inserted = InsertAfter.take(*&Passes);
  if (!Inserted || Inserted->After.empty())
    return Inserted.takeError();
  if (EngineOnly || !Aims.empty())
    return createStringError("--insert-after chooses the aim and the passes, "
                             "so it takes no --aim or --engine");
  Expected<fuzz::FuzzingPlace> Place =
      fuzz::placementOf(*Inserted, *targets::findDialect(TargetName));
  if (!Place)
    return Place.takeError();
  Aims.push_back(Place->At);
  *&Passes = Place->Passes;
  return Error::success();
}

static ExitStatus runGenerate(ArrayRef<TypedWord>) {
  if (!reportPaths().empty())
    return fail("generate judges nothing, so it has no report");
  Error E = checkTarget();
  if (!E)
    E = fuzz::writeSamples(TargetName, Count, Seed, Out);
  return E ? fail(std::move(E)) : Clean;
}

static ExitStatus runFuzz(ArrayRef<TypedWord> Words) {
  if (Error E = checkTarget())
    return fail(std::move(E));
  if (!(Seconds > 0))
    return fail("--seconds takes a positive number");
  if (Error E = placeInsertion())
    return fail(std::move(E));
  if (Error E = harness::checkPassNames(Passes))
    return fail(std::move(E));
  if (EngineOnly && !Passes.empty())
    return fail("--engine and -run-pass each choose the passes; give one");
  if (EngineOnly && is_contained(Aims, Aim::Allocate))
    return fail("the engine has no allocator, so --engine has no pass for "
                "--aim=allocate");
  for (Aim At : {Aim::Passes, Aim::IR, Aim::Midway})
    if (is_contained(Aims, At) && (EngineOnly || !Passes.empty()))
      return fail(
          "--aim=" + name(At) +
          " runs LLVM's own passes, so it takes no --engine or -run-pass");
  if (EngineOnly && is_contained(Aims, Aim::Exotic))
    return fail(
        "--engine gets exotic code in each aim, so it takes no --aim=exotic");

  Console Shown;
  reports::Report Unlisted;
  fuzz::CampaignOptions Options{
      .Out = {Out, TargetName},
      .Programs = installedPath("bin"),
      .Aims = chosenAims(),
      .EngineOnly = EngineOnly,
      .Passes = Passes,
      .Seeds = harness::findInputs(Seeds, Unlisted),
      .Seconds = Seconds,
      .Runs = Runs,
      .Seed =
          (Seed.getNumOccurrences() ? Seed : sys::Process::GetRandomNumber()) +
          104729 * shard().value_or(reports::Shard()).Index,
      .Jobs = jobs(),
      .Prune = Prune,
      .Causes = {
          .Base = {.Judging = {.NamedPasses = harness::pluginPasses(Passes)},
                   .Timeout = timeout(),
                   .Spelled = backendOptions(Words)},
          .Loads = backendOptions(Words),
          .EngineLoad = "-load=" + installedPath("lib/regproof-plugin.so")}};
  Options.OnProgress = [&](uint64_t Cases, size_t Bugs) {
    Shown.showProgress(reports::counted(Cases, "case") + ", " +
                       reports::counted(Bugs, "bug"));
  };
  Shown.add(std::move(Unlisted));

  Expected<reports::Report> Result = fuzz::runCampaign(Options);
  if (!Result)
    return fail(Result.takeError());
  Shown.add(std::move(*Result));
  return Shown.finish();
}

} // namespace regproof::tool
