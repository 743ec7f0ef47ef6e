#include "tools/regproof/Options.h"
#include "harness/input/LLVMOptions.h"
#include "harness/pipeline/Plugins.h"
#include "reports/Formats.h"
#include "reports/Text.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Threading.h"

using namespace llvm;

namespace regproof::tool {

static std::vector<const Command *> &commands() {
  static std::vector<const Command *> All;
  return All;
}

Command::Command(StringRef Name, StringRef Description, Runner Run)
    : SubCommand(Name, Description), Run(Run) {
  commands().push_back(this);
}

const Command *Command::chosen() {
  auto It = find_if(commands(), [](const Command *C) { return bool(*C); });
  return It == commands().end() ? nullptr : *It;
}

cl::OptionCategory &category() {
  static cl::OptionCategory Ours("Options",
                                 "llc's options work too, in llc's spelling.");
  return Ours;
}

static const cl::sub Everywhere(cl::SubCommand::getAll());

static cl::opt<unsigned> Jobs("j", cl::Prefix, cl::value_desc("N"),
                              cl::desc("Run N workers (default: one a core)"),
                              Everywhere, cl::cat(category()));

static cl::opt<double>
    Timeout("timeout", cl::init(60), cl::value_desc("seconds"),
            cl::desc("Time allowed for one function (default: 60)"), Everywhere,
            cl::cat(category()));

static cl::list<std::string>
    Reports("report", cl::value_desc("file"),
            cl::desc("Write a report, in the format of the extension"),
            Everywhere, cl::cat(category()));

static cl::opt<std::string>
    ShardText("shard", cl::value_desc("I/N"),
              cl::desc("Do share I of N, for 'regproof report' to merge"),
              Everywhere, cl::cat(category()));

static cl::opt<std::string> TargetTriple("mtriple", cl::value_desc("triple"),
                                         cl::desc("Override the target triple"),
                                         Everywhere, cl::cat(category()));

static cl::opt<char> OptLevel("O", cl::Prefix, cl::init('2'),
                              cl::value_desc("level"),
                              cl::desc("-O0, -O1, -O2 (default) or -O3"),
                              Everywhere, cl::cat(category()));

// Loads at once, so that the plugin's own options can follow. LLVM's -load only
// warns if it cannot, which would let a run pass without the pass under test.
static cl::list<std::string>
    Plugins("load", cl::value_desc("plugin"),
            cl::desc("Load a plugin, and check the passes that it brings"),
            cl::callback([](const std::string &Path) {
              if (Error E = harness::loadPlugin(Path))
                exit(fail(std::move(E)));
            }),
            Everywhere, cl::cat(category()));

unsigned jobs() { return hardware_concurrency(Jobs).compute_thread_count(); }

double timeout() { return Timeout; }

ArrayRef<std::string> reportPaths() { return *&Reports; }

/// Schedulers count from 0 or from 1, so share N is share 0.
std::optional<reports::Shard> shard() {
  auto [Index, Count] = StringRef(ShardText).split('/');
  reports::Shard S;
  if (Index.getAsInteger(10, S.Index) || Count.getAsInteger(10, S.Count) ||
      !S.Count || S.Index > S.Count)
    return std::nullopt;
  S.Index %= S.Count;
  return S;
}

harness::MachineChoice machineChoice() {
  return harness::withCodeGenFlags(
      {.Triple = TargetTriple,
       .Level = OptLevel.getNumOccurrences() ? CodeGenOpt::parseLevel(OptLevel)
                                             : std::nullopt});
}

Error checkCommonOptions() {
  if (!CodeGenOpt::parseLevel(OptLevel))
    return createStringError("-O takes a level from 0 to 3");
  if (!(Timeout > 0))
    return createStringError("--timeout takes a positive number of seconds");
  if (ShardText.getNumOccurrences() && !shard())
    return createStringError("--shard takes I/N, with I from 1 to N");
  for (const std::string &Path : Reports)
    if (Error E = reports::checkReportPath(Path))
      return E;
  return Error::success();
}

std::vector<std::string> replayOptions(Arguments All,
                                       std::vector<unsigned> Dropped) {
  addPositions(Reports, Dropped);
  Dropped.push_back(Jobs.getPosition());
  Dropped.push_back(ShardText.getPosition());
  std::vector<std::string> Kept;
  for (unsigned Index : seq<unsigned>(2, All.size())) {
    // A value may stand apart from its option, as in `-o out.mir`.
    bool NamesNext = is_contained(Dropped, Index + 1) &&
                     is_contained({"j", "o", "report", "shard", "function"},
                                  StringRef(All[Index]).ltrim('-'));
    if (!is_contained(Dropped, Index) && !NamesNext &&
        StringRef(All[Index]) != "--")
      Kept.emplace_back(All[Index]);
  }
  return Kept;
}

std::vector<std::string> loadOptions() {
  std::vector<std::string> Words;
  for (const std::string &Path : Plugins)
    Words.push_back("-load=" + Path);
  return Words;
}

std::vector<std::string> backendOptions(Arguments All) {
  std::vector<std::string> Words = loadOptions();
  for (StringRef Word : All)
    if (harness::isBackendOption(Word))
      Words.push_back(Word.str());
  return Words;
}

std::string installedPath(StringRef Relative) {
  std::string Program = sys::fs::getMainExecutable("regproof", &Plugins);
  return (sys::path::parent_path(sys::path::parent_path(Program)) + "/" +
          Relative)
      .str();
}

ExitStatus fail(const Twine &Message) {
  reports::printProblem({"", 0, Message.str()}, errs());
  return Unusable;
}

ExitStatus fail(Error E) { return fail(toString(std::move(E))); }

} // namespace regproof::tool
