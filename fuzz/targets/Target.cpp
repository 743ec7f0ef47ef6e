// The entry points of each libFuzzer binary. Our options and LLVM's follow
// -ignore_remaining_args=1.

#include "fuzz/targets/Target.h"
#include "fuzz/campaign/Folder.h"
#include "fuzz/trial/Fuzzer.h"
#include "harness/input/Machine.h"
#include "harness/pipeline/Plugins.h"
#include "reports/Formats.h"
#include "reports/Text.h"
#include "llvm/Support/xxhash.h"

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
static cl::opt<std::string>
    Candidates("candidates", cl::desc("Save errors in this folder and go on"));
static cl::opt<std::string> Tally("tally",
                                  cl::desc("Keep counts in this JSON file"));

[[gnu::used, gnu::section("__libfuzzer_extra_counters")]]
static uint8_t Counters[1 << 12];

static fuzz::Fuzzer *Instance;

static void saveTally() {
  if (!Tally.empty())
    Check(reports::writeReport(Instance->tally(), Tally));
}

static void handle(const fuzz::FailedCase &Found) {
  if (Candidates.empty()) {
    errs() << Found.File;
    reports::printFinding(Found.Seen, errs());
    abort();
  }
  // A few of each sort are enough to tell its causes apart.
  static StringMap<unsigned> Saved;
  if (std::string Sort = fuzz::sortOf(Found.Seen); ++Saved[Sort] <= 6)
    Check(fuzz::saveCandidate(Candidates, Sort, Found.File));
}

static StringRef text(const uint8_t *Data, size_t Size) {
  return toStringRef(ArrayRef(Data, Size));
}

/// A body that does not fit is dropped whole, since a part of one is invalid.
static size_t store(StringRef Body, uint8_t *Out, size_t Room) {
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
  Instance = new fuzz::Fuzzer(Check(fuzz::Sandbox::create(*Target)),
                              {fuzz::TargetAim, EngineOnly, Passes}, Counters);
  // The statistics must have made their statics before the handler is queued.
  saveTally();
  std::atexit(saveTally);
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *Data, size_t Size) {
  // libFuzzer starts with an empty input and a bare newline.
  if (Size < 2) {
    Counters[0] = 1;
    return 0;
  }
  std::vector<fuzz::FailedCase> Found = Instance->test(text(Data, Size));
  for_each(Found, handle);
  if (static unsigned Tests; ++Tests % 500 == 0)
    saveTally();
  // Kept, an input with an error would breed more of the same.
  return Found.empty() ? 0 : -1;
}

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t *Data, size_t Size,
                                          size_t Room, unsigned Seed) {
  fuzz::Generator &Maker = Instance->generator();
  return store(Seed % 3 ? Maker.mutate(text(Data, Size), Seed)
                        : Maker.generate(Seed),
               Data, Room);
}

extern "C" size_t LLVMFuzzerCustomCrossOver(const uint8_t *Data, size_t Size,
                                            const uint8_t *Donor,
                                            size_t DonorSize, uint8_t *Out,
                                            size_t Room, unsigned Seed) {
  return store(Instance->generator().crossOver(text(Data, Size),
                                               text(Donor, DonorSize), Seed),
               Out, Room);
}
// NOLINTEND(readability-identifier-naming)
