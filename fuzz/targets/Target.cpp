// The entry points of each libFuzzer binary. Our options and LLVM's follow
// -ignore_remaining_args=1.

#include "fuzz/targets/Target.h"
#include "fuzz/campaign/Stopwatch.h"
#include "fuzz/causes/Folder.h"
#include "fuzz/trial/Fuzzer.h"
#include "fuzz/trial/Watchdog.h"
#include "harness/input/Machine.h"
#include "harness/pipeline/Plugins.h"
#include "host/Scratch.h"
#include "reports/Formats.h"
#include "reports/Text.h"

using namespace llvm;
using namespace regproof;

static ExitOnError Check("regproof-fuzz: ", 2);

static cl::opt<std::string> TargetName("target", cl::init("x86-64"));
static cl::opt<bool> EngineOnly("engine");
static cl::list<std::string> Passes("run-pass", cl::CommaSeparated);
static cl::list<std::string> Plugins("load",
                                     cl::callback([](const std::string &Path) {
                                       Check(harness::loadPlugin(Path));
                                     }));
// The rest are for a campaign.
static cl::opt<std::string>
    Candidates("candidates", cl::desc("Save errors in this folder and go on"));
static cl::opt<std::string>
    Doubts("doubts", cl::desc("Save some unproved cases in this folder"));
static cl::opt<std::string> Tally("tally",
                                  cl::desc("Keep counts in this JSON file"));
static cl::opt<std::string>
    Causes("causes", cl::desc("The JSON file of the causes that are known"));
static cl::opt<double> Seconds("seconds", cl::desc("Stop after this long"));
static cl::opt<unsigned> Cases("cases",
                               cl::desc("Stop after this many new cases"));
static cl::opt<unsigned>
    Stuck("stuck", cl::desc("Give up on a case after this many seconds"));
static cl::opt<std::string>
    Artifacts("artifacts", cl::desc("Save that case in this folder"));

[[gnu::used, gnu::section("__libfuzzer_extra_counters")]]
static uint8_t Counters[1 << 12];

static fuzz::Fuzzer *Instance;
static const fuzz::Stopwatch Running;
/// None while libFuzzer still runs the corpus.
static std::optional<unsigned> NewCases;

static void saveTally() {
  if (!Tally.empty())
    Check(reports::writeReport(Instance->tally(), Tally));
}

static void handle(const fuzz::FailedCase &Found) {
  if (Candidates.empty() && Found.Seen.isError()) {
    errs() << Found.File;
    reports::printFinding(Found.Seen, errs());
    abort();
  }
  bool IsError = Found.Seen.isError();
  const std::string &Folder = IsError ? Candidates : Doubts;
  // A doubt from the corpus may have been run before, and is not counted.
  bool IsRepeat = IsError ? Found.IsRepeat : !NewCases;
  // A few of each symptom are enough to tell its causes apart.
  unsigned Most = IsRepeat ? 1 : IsError ? 3 : 30;
  fuzz::CandidateSort Sort{IsRepeat ? fuzz::CandidateSort::Repeat
                           : Found.Seen.Is == reports::Kind::Miscompile
                               ? fuzz::CandidateSort::WrongCode
                               : fuzz::CandidateSort::Other,
                           Found.Symptom};
  static StringMap<unsigned> Saved;
  if (!Folder.empty() && ++Saved[Sort.name()] <= Most)
    Check(fuzz::saveCandidate(Folder, Sort, Found.File));
}

static StringRef text(const uint8_t *Data, size_t Size) {
  return toStringRef(ArrayRef(Data, Size));
}

/// A body that does not fit is dropped whole, since a part of one is invalid.
static size_t store(StringRef Body, uint8_t *Out, size_t Room) {
  if (!NewCases) {
    NewCases = 0;
    Instance->resetTally();
  }
  return Body.size() > Room ? 0 : copy(Body, Out) - Out;
}

// NOLINTBEGIN(readability-identifier-naming): libFuzzer's names.
extern "C" int LLVMFuzzerInitialize(int *Count, char ***Words) {
  harness::initializeLLVM();
  SmallVector<const char *> Ours(*Words, *Words + *Count);
  auto *Mark = find(Ours, StringRef("-ignore_remaining_args=1"));
  Ours.erase(Ours.begin() + 1, Mark == Ours.end() ? Mark : Mark + 1);
  cl::ParseCommandLineOptions(Ours.size(), Ours.data());

  const targets::Dialect *Target = targets::findDialect(TargetName);
  if (!Target)
    Check(createStringError("unknown target '" + TargetName + "'"));
  std::vector<fuzz::KnownCause> Known;
  if (!Causes.empty())
    Known = Check(json::parse<decltype(Known)>(host::contentsOf(Causes)));
  Instance =
      new fuzz::Fuzzer(Check(fuzz::Sandbox::create(*Target)),
                       {fuzz::TargetAim, EngineOnly, Passes}, Known, Counters);
  // The statistics must have made their statics before the handler is queued.
  saveTally();
  std::atexit(saveTally);
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *Data, size_t Size) {
  if (Stuck)
    fuzz::expectProgress(text(Data, Size), Artifacts, Stuck);
  // libFuzzer starts with an empty input and a bare newline.
  if (Size < 2) {
    Counters[0] = 1;
    return 0;
  }
  // However large the corpus has grown, most of the time goes to new cases.
  if (Seconds && !NewCases && Running.seconds() > Seconds / 8)
    return -1;
  std::vector<fuzz::FailedCase> Found = Instance->test(text(Data, Size));
  for_each(Found, handle);
  if (NewCases &&
      (++*NewCases == Cases || (Seconds && Running.seconds() > Seconds))) {
    saveTally();
    // libFuzzer would take a call of exit for a fault.
    _Exit(0);
  }
  // A hang ends the process without a word.
  if (NewCases && (*NewCases % 256 == 0 || isPowerOf2_32(*NewCases)))
    saveTally();
  // Kept, an input with an error would breed more of the same.
  return any_of(Found, [](auto &Case) { return Case.Seen.isError(); }) ? -1 : 0;
}

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t *Data, size_t Size,
                                          size_t Room, unsigned Seed) {
  return store(Instance->mutate(text(Data, Size), Seed), Data, Room);
}

extern "C" size_t LLVMFuzzerCustomCrossOver(const uint8_t *Data, size_t Size,
                                            const uint8_t *Donor,
                                            size_t DonorSize, uint8_t *Out,
                                            size_t Room, unsigned Seed) {
  return store(
      Instance->crossOver(text(Data, Size), text(Donor, DonorSize), Seed), Out,
      Room);
}
// NOLINTEND(readability-identifier-naming)
