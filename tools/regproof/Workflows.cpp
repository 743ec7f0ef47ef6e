// `regproof nightly`, `regproof compare` and `regproof build`.

#include "harness/input/LLVMOptions.h"
#include "host/Tethered.h"
#include "host/Workspace.h"
#include "reports/Formats.h"
#include "reports/Text.h"
#include "tools/regproof/Console.h"
#include "workflows/Build.h"
#include "workflows/Nightly.h"
#include "workflows/code/Database.h"
#include "workflows/compare/Patch.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace regproof::workflows;

namespace regproof::tool {

static ExitStatus runNightly(ArrayRef<TypedWord> Words);
static ExitStatus runCompare(ArrayRef<TypedWord> Words);
static ExitStatus runBuild(ArrayRef<TypedWord> Words);
static CommandFiles files();

static ToolCommand Nightly("nightly",
                           "Check, fuzz, and tell what is new since last night",
                           runNightly, files);
static ToolCommand Compare("compare", "Tell what a patch to LLVM breaks",
                           runCompare, files);
static ToolCommand Build("build", "Build regproof against another LLVM",
                         runBuild, [] { return CommandFiles(); });
static cl::SubCommandGroup Both{&Nightly, &Compare};
static cl::SubCommandGroup AllThree{&Nightly, &Compare, &Build};

static cl::list<std::string>
    Sides(cl::Positional, cl::OneOrMore,
          cl::desc("<baseline LLVM> <patched LLVM> [input of check]..."),
          cl::sub(Compare), cl::cat(category()));

static cl::list<std::string> Inputs(cl::Positional,
                                    cl::desc("[input of check]..."),
                                    cl::sub(Nightly), cl::cat(category()));

static cl::opt<std::string>
    OtherLLVM(cl::Positional, cl::Required,
              cl::desc("<installation or build tree of LLVM>"), cl::sub(Build),
              cl::cat(category()));

/// See optionsFor.
static cl::list<std::string> HandedOn(cl::Sink, cl::sub(Both));

static cl::opt<double> Minutes(
    "minutes", cl::init(5), cl::value_desc("N"),
    cl::desc("How long to run. nightly needs it, and with 0 does not fuzz; "
             "compare counts from the end of the builds (default: 5)"),
    cl::sub(Both), cl::cat(category()));

static cl::opt<std::string>
    Out("out", cl::init("regproof-out"), cl::value_desc("folder"),
        cl::desc("Where the reports go (default: regproof-out)"), cl::sub(Both),
        cl::cat(category()));

static cl::list<std::string>
    Targets("targets", cl::CommaSeparated, cl::value_desc("a,b"),
            cl::desc("Make real code and generate functions only for these"),
            cl::sub(Both), cl::cat(category()));

static cl::list<std::string>
    Levels("levels", cl::CommaSeparated, cl::value_desc("O0,O2,Os"),
           cl::desc("Compile real code only so (default for compare: O2)"),
           cl::sub(Both), cl::cat(category()));

static cl::list<std::string> Programs(
    "programs", cl::CommaSeparated, cl::value_desc("a,b"),
    cl::desc("Only this real code, such as stb_image, gtest or csmith1"),
    cl::sub(Both), cl::cat(category()));

static cl::opt<std::string>
    Cache("cache", cl::value_desc("folder"),
          cl::desc("Keeps real code and builds (default: ~/.cache/regproof)"),
          cl::sub(AllThree), cl::cat(category()));

static cl::opt<std::string>
    State("state", cl::init("regproof-state"), cl::value_desc("folder"),
          cl::desc("Keeps the fuzz corpus, the findings and the history "
                   "(default: regproof-state)"),
          cl::sub(Nightly), cl::cat(category()));

static cl::opt<std::string> KnownPath(
    "known", cl::value_desc("file"),
    cl::desc("Accept these fingerprints (default without inputs: those of the "
             "corpus in LLVM 22)"),
    cl::sub(Nightly), cl::cat(category()));

static cl::opt<bool> UpgradeKnown(
    "upgrade-known",
    cl::desc("Rewrite the lines of --known that regproof 0.1 made"),
    cl::sub(Nightly), cl::cat(category()));

static cl::opt<bool> Merge("merge",
                           cl::desc("Judge what the shards have left in --out"),
                           cl::sub(Nightly), cl::cat(category()));

static cl::opt<unsigned> Generated(
    "generated", cl::value_desc("N"),
    cl::desc("Generate N functions a target (default without inputs: 500)"),
    cl::sub(Compare), cl::cat(category()));

static cl::opt<std::string> Prefix("prefix", cl::value_desc("folder"),
                                   cl::desc("Install the result here"),
                                   cl::sub(Build), cl::cat(category()));

static std::vector<std::string> inputs() {
  return Nightly
             ? ArrayRef(*&Inputs)
             : ArrayRef(*&Sides).drop_front(std::min<size_t>(Sides.size(), 2));
}

static std::vector<std::string> finalReports() {
  std::vector<std::string> Paths;
  for (const char *Extension : {"json", "html", "md", "sarif", "xml"})
    Paths.push_back(Out + "/report." + Extension);
  return Paths;
}

static CommandFiles files() {
  reports::Report Unlisted;
  CommandFiles Files{findFiles(inputs(), Unlisted)};
  if (!KnownPath.empty())
    Files.Inputs.push_back(KnownPath);
  if (Out.empty())
    return Files;
  if (!shard())
    Files.OwnReports = finalReports();
  if (Compare)
    for (const char *Name : SideReports)
      Files.OwnReports.push_back(Out + Name);
  else if (!Merge)
    Files.OwnReports.push_back(
        sharePath(Out, shard().value_or(reports::Shard())));
  return Files;
}

static Expected<Installation> installation() {
  Installation Own{installedPath("bin/regproof"), "", Cache};
  SmallString<128> Path;
  if (sys::fs::real_path(installedPath("share/regproof"), Path))
    return createStringError(installedPath("share/regproof") +
                             " is missing; install regproof whole");
  Own.Data = Path.str();
  if (Cache.empty()) {
    if (!sys::path::cache_directory(Path))
      return createStringError("there is no home folder; give --cache");
    Own.Cache = (Path + "/regproof").str();
  }
  return Own;
}

static bool takes(StringRef Command, const TypedWord &W) {
  return harness::findOption(W.Text) ||
         any_of(cl::getRegisteredSubcommands(), [&](const cl::SubCommand *C) {
           return C->getName() == Command && C->OptionsMap.count(W.Option);
         });
}

/// Whether \p W is an option that the chosen command does not deal with.
static bool isHandedOn(const TypedWord &W) {
  if (is_contained({"", "report", "shard"}, W.Option))
    return false;
  if (cl::SubCommand::getAll().OptionsMap.count(W.Option))
    return W.Option != "j" || Nightly;
  return !ToolCommand::chosen()->OptionsMap.count(W.Option);
}

/// The user's options that go on to \p Command.
static std::vector<std::string> optionsFor(StringRef Command,
                                           ArrayRef<TypedWord> Words) {
  std::vector<std::string> Kept;
  for (const TypedWord &W : Words)
    if (isHandedOn(W) && takes(Command, W))
      Kept.push_back(W.Text);
  return Kept;
}

/// Tries all that can be tried before the work.
static Error checkUsage(ArrayRef<TypedWord> Words) {
  for (const TypedWord &W : Words)
    if (isHandedOn(W) && !takes("check", W) && !(Nightly && takes("fuzz", W)))
      return createStringError("unknown option '" + W.Text + "'");
  if (!(Minutes >= 0 && Minutes < 1e6) || (Compare && Minutes == 0))
    return createStringError("--minutes takes a positive number");
  for (const std::string &Name : Targets)
    if (!is_contained(availableTargets(), Name))
      return createStringError("unknown target '" + Name + "'; use " +
                               join(availableTargets(), ","));
  if (Out.empty() || State.empty())
    return createStringError("--out and --state take a folder");
  if (std::error_code EC = sys::fs::create_directories(Out))
    return createFileError(Out, EC);
  for (const std::string &Path : files().OwnReports)
    if (Error E = reports::checkReportPath(Path))
      return E;
  return Error::success();
}

/// The user's own code takes the place of ours, unless ours is asked for.
static std::optional<RealCodeChoice> realCode() {
  if (!inputs().empty() && Levels.empty() && Programs.empty())
    return std::nullopt;
  return RealCodeChoice{Targets.empty() ? availableTargets() : *&Targets,
                        Levels, Programs};
}

static ExitStatus conclude(Expected<reports::Report> Result) {
  if (!Result)
    return fail(Result.takeError());
  if (Error E = claimOutputs(finalReports(), {}))
    return fail(std::move(E));
  ExitStatus Status = Console(std::move(*Result)).finish();
  outs() << "The full report is " << reports::printable(Out)
         << "/report.html\n";
  return Status;
}

static Expected<NightlyOptions> nightlyOptions(ArrayRef<TypedWord> Words) {
  if (Merge ? shard().has_value() : !Minutes.getNumOccurrences())
    return createStringError("nightly takes --minutes=N, or --merge without "
                             "--shard");
  if (UpgradeKnown && KnownPath.empty())
    return createStringError("--upgrade-known needs --known");
  if (Error E = checkUsage(Words))
    return E;
  NightlyOptions Options{.Inputs = Inputs,
                         .RealCode = realCode(),
                         .Targets = Targets,
                         .Seconds = Minutes * 60,
                         .State = State,
                         .Out = Out,
                         .KnownPath = KnownPath,
                         .UpgradeKnown = UpgradeKnown,
                         .Mine = shard().value_or(reports::Shard()),
                         .ForCheck = optionsFor("check", Words),
                         .ForFuzz = optionsFor("fuzz", Words)};
  if (Error E = installation().moveInto(Options.Own))
    return E;
  if (Options.RealCode)
    Options.Targets = Options.RealCode->Targets;
  if (KnownPath.empty() && Inputs.empty())
    Options.KnownPath = Options.Own.Data + "/ci/known.txt";
  if (Error E = openState(Options))
    return E;
  return Options;
}

static ExitStatus runNightly(ArrayRef<TypedWord> Words) {
  Expected<NightlyOptions> Options = nightlyOptions(Words);
  if (!Options)
    return fail(Options.takeError());
  std::vector<std::string> Shares{sharePath(Out, Options->Mine)};
  if (Merge) {
    Shares = waitingShares(Out);
    if (Shares.empty())
      return fail("no shard has reported in " + Out);
  } else if (Expected<reports::Report> Share =
                 runShare(*Options, shard().has_value());
             !Share) {
    return fail(Share.takeError());
  } else if (shard()) {
    // Whether its errors are news is for the merge to say.
    outs() << reports::headline(*Share) << '\n';
    if (Error E = writeReports(*Share))
      return fail(std::move(E));
    return Share->isIncomplete() ? Unusable : Clean;
  }

  ExitStatus Status = conclude(judgeShares(Shares, *Options));
  // A shard that dies tomorrow must be missed, and not taken from today.
  if (Status != Unusable)
    for (const std::string &Path : Shares)
      std::ignore = sys::fs::remove(Path);
  return Status;
}

static ExitStatus runCompare(ArrayRef<TypedWord> Words) {
  if (Sides.size() < 2)
    return fail("compare takes two LLVMs: the baseline and the patched one");
  if (shard())
    return fail("compare cannot be shared out; use -j");
  for (const TypedWord &W : Words)
    if (is_contained({"function", "source", "exclude", "o"}, W.Option))
      return fail(
          "compare chooses the files and functions itself, so it takes no " +
          W.Text);
  if (Error E = checkUsage(Words))
    return fail(std::move(E));
  PatchOptions Options{
      .Sides = {Sides[0], Sides[1]},
      .Inputs = inputs(),
      .RealCode = realCode(),
      .Generated =
          Generated.getNumOccurrences() || !inputs().empty() ? Generated : 500U,
      .Targets = Targets,
      .Seconds = Minutes * 60,
      .Jobs = jobs(),
      .Out = Out,
      .ForCheck = optionsFor("check", Words)};
  if (Error E = installation().moveInto(Options.Own))
    return fail(std::move(E));
  if (Options.RealCode && Levels.empty())
    Options.RealCode->Levels = {"O2"};
  return conclude(comparePatch(Options));
}

static Error build() {
  Expected<Installation> Own = installation();
  if (!Own)
    return Own.takeError();
  host::Workspace Temporary;
  std::string Folder;
  if (Error E = buildAgainst(*Own, OtherLLVM, "all", jobs()).moveInto(Folder))
    return E;
  if (!Prefix.empty())
    if (Error E = host::runToSuccess(
            {"cmake", "--install", Folder, "--prefix", Prefix}, "/dev/null"))
      return E;
  outs() << "The program is "
         << reports::printable(Prefix.empty() ? Folder : Prefix.getValue())
         << "/bin/regproof\n";
  return Error::success();
}

static ExitStatus runBuild(ArrayRef<TypedWord>) {
  if (!reportPaths().empty())
    return fail("build judges nothing, so it has no report");
  Error E = build();
  return E ? fail(std::move(E)) : Clean;
}

} // namespace regproof::tool
