#include "fuzz/campaign/Causes.h"
#include "harness/input/LLVMOptions.h"
#include "harness/input/RunLine.h"
#include "host/Scratch.h"
#include "reports/Formats.h"
#include "reports/Output.h"
#include "triage/reduce/LitTest.h"
#include "triage/reduce/WithRecipe.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;
using namespace regproof::harness;
using namespace std::chrono_literals;

namespace regproof::fuzz {

constexpr StringLiteral ForcedLanes = "-enable-subreg-liveness";

static Recipe recipeOf(const Source &File) {
  std::vector<Command> Commands = llcCommands(File.Bytes);
  return Commands.empty() ? Recipe() : recipeOf(Commands.front());
}

/// The traits that the fault was seen to need, as the name of its function.
/// Since fingerprints depend on that name, each cause has its own.
static std::string shapeOf(const triage::Reduced &Small, const Recipe &How) {
  SmallVector<StringRef> Parts;
  if (Small.CopiesUndefined)
    Parts.push_back("undef");
  for (triage::trait::Id Id :
       {triage::trait::PartialDef, triage::trait::EarlyClobber,
        triage::trait::Bundle, triage::trait::Predicated,
        triage::trait::LandingPad})
    if (Small.Has[Id])
      Parts.push_back(triage::traitName(Id));
  if (is_contained(How.Options, ForcedLanes))
    Parts.push_back("forced-lanes");
  std::string Name = Parts.empty() ? "plain" : join(Parts, "_");
  std::ranges::replace(Name, '-', '_');
  return Name;
}

static void rename(triage::Reduced &Small, StringRef Name) {
  std::string Text;
  for (StringRef Line : split(StringRef(Small.Input.Bytes).rtrim(), '\n')) {
    auto [Before, After] = Line.split("@f(");
    Text += Line.starts_with("name:") ? ("name: " + Name).str()
            : After.empty() ? Line.str()
                            : (Before + "@" + Name + "(" + After).str();
    Text += '\n';
  }
  Small.Input.Bytes = std::move(Text);
  Small.Shows.Function = Name;
  reports::assignFingerprints(Small.Shows);
}

Error fileCandidate(StringRef Path, const Folder &Out,
                    const CauseOptions &Options) {
  Expected<Source> From = readSource(Path);
  if (!From)
    return From.takeError();
  Recipe How = recipeOf(*From);
  // No small function takes this long, and each step that still hangs costs it.
  CheckOptions Base = Options.Base;
  Base.Timeout = std::min(Base.Timeout, 1.0);
  Base.Judging.Proofs.Confirm = false;

  std::vector<std::string> Loads = Options.Loads;
  if (any_of(How.Passes,
             [](StringRef Pass) { return Pass.starts_with("regproof-"); }))
    Loads.push_back(Options.EngineLoad);
  std::optional<triage::Reduced> Small =
      triage::reduceWithRecipe(*From, How, Base, Loads, 20s);
  if (!Small)
    return Error::success();
  rename(*Small, shapeOf(*Small, How));

  std::string Test = triage::litTest(*Small, How, Base, Loads);
  std::string Filed = Out.findings() + "/" + Small->Shows.Fingerprint + ".mir";
  auto Rank = [](StringRef Text) {
    return std::tuple(Text.empty(), Text.contains(triage::UnsteadyRemark),
                      Text.size());
  };
  if (Rank(host::contentsOf(Filed)) <= Rank(Test))
    return Error::success();
  return reports::writeFile(Filed, Test);
}

static Expected<reports::Report> replay(const std::string &Path,
                                        const CauseOptions &Options) {
  Expected<Source> File = readSource(Path);
  if (!File)
    return File.takeError();
  Recipe How = recipeOf(*File);
  ScopedOptions Set(How.Options);
  CheckOptions Check = optionsFor(How, Options.Base);
  Check.Timeout = std::min(Check.Timeout, 5.0);
  Check.Judging.Illustrate = true;
  append_range(Check.Spelled, How.arguments());

  reports::Report R{.Inputs = {Path}};
  if (std::optional<reports::Finding> F = triage::firstError(*File, Check)) {
    F->Reproducer = Path;
    if (is_contained(How.Options, ForcedLanes))
      F->Notes.push_back({"this needs sub-register liveness forced on, which "
                          "the target does not have by default"});
    R.Findings.push_back(std::move(*F));
  }
  return R;
}

Task replayTask(const std::string &Path, const CauseOptions &Options) {
  return {{Path},
          [Path, &Options](TaskProgress &) { return replay(Path, Options); }};
}

} // namespace regproof::fuzz
