#include "tools/regproof/Options.h"
#include "harness/pipeline/Plugins.h"
#include "reports/Text.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Threading.h"

using namespace llvm;

namespace regproof::tool {

static std::vector<const ToolCommand *> &commands() {
  static std::vector<const ToolCommand *> All;
  return All;
}

ToolCommand::ToolCommand(StringRef Name, StringRef Description, Runner Run,
                         Lister Files)
    : SubCommand(Name, Description), Run(Run), Files(Files) {
  commands().push_back(this);
}

const ToolCommand *ToolCommand::chosen() {
  auto It = find_if(commands(), [](const ToolCommand *C) { return bool(*C); });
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
            cl::desc("CPU time allowed for one function (default: 60)"),
            Everywhere, cl::cat(category()));

static cl::list<std::string>
    Reports("report", cl::value_desc("file"),
            cl::desc("Write a report, in the format of the extension"),
            Everywhere, cl::cat(category()));

static cl::opt<bool> Verbose("verbose",
                             cl::desc("List every pass in the summary"),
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

static std::string LoadFailure;

// Loads at once, so that the plugin's own options can follow. LLVM's -load only
// warns if it cannot, which would let a run pass without the pass under test.
static cl::list<std::string>
    Plugins("load", cl::value_desc("plugin"),
            cl::desc("Load a plugin, and check the passes that it brings"),
            cl::callback([](const std::string &Path) {
              if (Error E = harness::loadPlugin(Path))
                LoadFailure = toString(std::move(E));
            }),
            Everywhere, cl::cat(category()));

unsigned jobs() { return hardware_concurrency(Jobs).compute_thread_count(); }

double timeout() { return Timeout; }

bool isVerbose() { return Verbose; }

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
  if (!LoadFailure.empty())
    return createStringError(LoadFailure);
  if (!CodeGenOpt::parseLevel(OptLevel))
    return createStringError("-O takes a level from 0 to 3");
  if (!(Timeout > 0))
    return createStringError("--timeout takes a positive number of seconds");
  if (ShardText.getNumOccurrences() && !shard())
    return createStringError("--shard takes I/N, with I from 1 to N");
  return Error::success();
}

std::vector<std::string> loadOptions() {
  std::vector<std::string> Words;
  for (const std::string &Path : Plugins)
    Words.push_back("-load=" + Path);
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
  // A report that cannot be written has been removed, which says as much.
  consumeError(markUnfinished(Message));
  return Unusable;
}

ExitStatus fail(Error E) {
  handleAllErrors(std::move(E),
                  [](const ErrorInfoBase &Each) { fail(Each.message()); });
  return Unusable;
}

} // namespace regproof::tool
