#include "fuzz/campaign/Causes.h"
#include "harness/input/LLVMOptions.h"
#include "harness/input/Load.h"
#include "harness/input/RunLine.h"
#include "host/Scratch.h"
#include "reports/Fingerprint.h"
#include "triage/reduce/LitTest.h"
#include "triage/reduce/WithRecipe.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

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

/// Checks \p File as its RUN line says. Of the problems, only regproof's own
/// are kept: LLVM may refuse a generated function.
static Expected<reports::Report> checkFile(const Source &File,
                                           const CheckOptions &Base) {
  Recipe How = recipeOf(File);
  ScopedOptions Set(How.Options);
  CheckOptions Check = optionsFor(How, Base);
  append_range(Check.Spelled, How.arguments());
  Expected<LoadedModule> Loaded = loadModule(File, Check.Machine);
  if (!Loaded)
    return Loaded.takeError();
  reports::Report All = checkLoaded(*Loaded, Check);
  reports::Report R{.Inputs = {File.Path}, .Checked = std::move(All.Checked)};
  if (std::optional<reports::Finding> F = triage::firstErrorOfPass(All))
    R.Findings.push_back(std::move(*F));
  copy_if(All.Problems, std::back_inserter(R.Problems),
          std::mem_fn(&reports::Problem::IsInternal));
  return R;
}

/// The comment by which the tests of one cause are known. A liveness rule names
/// what is wrong, whichever instruction shows it; a miscompile or a crash does
/// not.
static std::string causeLine(const reports::Finding &F) {
  bool NeedsCause = F.Is == reports::Kind::Miscompile || F.isDeath();
  return "# cause " +
         (NeedsCause ? utohexstr(xxh3_64bits(F.CoarseFingerprint + F.Cause),
                                 /*LowerCase=*/true, reports::FingerprintLength)
                     : F.CoarseFingerprint) +
         "\n";
}

/// Whether \p Out has a test of the cause of \p Small that is as good.
static bool isFiled(const triage::Reduced &Small, const Folder &Out) {
  std::string Line = causeLine(Small.Shows);
  return any_of(filesIn(Out.findings(), ".mir"), [&](StringRef Path) {
    std::string Text = host::contentsOf(Path);
    // regproof 0.1 named a test by its coarse fingerprint, and had no comment.
    return (StringRef(Text).contains(Line) ||
            StringRef(Line).contains(
                (" " + sys::path::stem(Path) + "\n").str())) &&
           !(Small.IsSteady &&
             StringRef(Text).contains(triage::UnsteadyRemark));
  });
}

Expected<reports::Report> fileCandidate(StringRef Path, const Folder &Out,
                                        const CauseOptions &Options) {
  Expected<Source> From = readSource(Path);
  if (!From)
    return From.takeError();
  Recipe How = recipeOf(*From);
  // No small function takes this long, and each step that still hangs costs it.
  CheckOptions Base = Options.Base;
  Base.Timeout = std::min(Base.Timeout, 1.0);
  Base.Judging.Proofs.Confirm = false;

  // The fuzzer cannot tell a crash of its judges from one of the pass.
  if (std::optional<reports::Report> R =
          expectedToOptional(checkFile(*From, Base));
      R && !R->Problems.empty())
    return reports::Report{.Problems = R->Problems};

  std::vector<std::string> Loads = Options.Loads;
  if (any_of(How.Passes, isOwnPass))
    Loads.push_back(Options.EngineLoad);
  std::optional<triage::Reduced> Small =
      triage::reduceWithRecipe(*From, How, Base, Loads, 20s);
  if (!Small)
    return reports::Report();
  rename(*Small, shapeOf(*Small, How));

  // A test is never replaced: a known list may hold its fingerprint.
  if (!isFiled(*Small, Out))
    if (Error E =
            addFile(Out.findings() + "/" + Small->Shows.Fingerprint + ".mir",
                    triage::litTest(*Small, How, Base, Loads) +
                        causeLine(Small->Shows)))
      return E;
  return reports::Report();
}

static Expected<reports::Report> replay(const std::string &Path,
                                        const CauseOptions &Options) {
  Expected<Source> File = readSource(Path);
  if (!File)
    return File.takeError();
  CheckOptions Check = Options.Base;
  Check.Timeout = std::min(Check.Timeout, 5.0);
  Check.Judging.Illustrate = true;
  Expected<reports::Report> R = checkFile(*File, Check);
  // Another release of LLVM may have written it.
  if (!R)
    return reports::Report{.Remarks = {toProblem(R.takeError(), Path)}};
  for (reports::Finding &F : R->Findings) {
    F.Reproducer = Path;
    if (is_contained(recipeOf(*File).Options, ForcedLanes))
      F.Notes.push_back({"this needs sub-register liveness forced on, which "
                         "the target does not have by default"});
  }
  return R;
}

Task replayTask(const std::string &Path, const CauseOptions &Options) {
  return {{Path},
          [Path, &Options](TaskProgress &) { return replay(Path, Options); }};
}

} // namespace regproof::fuzz
