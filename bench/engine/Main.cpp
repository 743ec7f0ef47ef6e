// regproof-bench: compiles modules with LLVM's passes and with the engine's, by
// turns, and prints the sums for each and their ratio.

#include "bench/engine/Measure.h"
#include "harness/input/Machine.h"
#include "harness/pipeline/Pipeline.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/InitLLVM.h"

using namespace llvm;
using regproof::bench::Figures;
using regproof::bench::FiguresByFunction;

static cl::list<std::string> Files(cl::Positional, cl::OneOrMore,
                                   cl::desc("<IR files>"));
static cl::opt<unsigned>
    Repeat("repeat", cl::init(1),
           cl::desc("Compile each file this often and take the least times"));

static cl::opt<bool>
    ListsDifferences("differences",
                     cl::desc("List the functions whose results differ"));

static void printDifference(StringRef File, StringRef Function,
                            const Figures &OfLLVM, const Figures &OfEngine) {
  auto More = [&](double Figures::*Field) {
    return std::lround(OfEngine.*Field - OfLLVM.*Field);
  };
  long Copies = More(&Figures::Copies),
       Weighted = More(&Figures::WeightedCopies),
       Instrs = More(&Figures::FinalInstrs),
       Spills = More(&Figures::SpillsAndReloads);
  if (Copies || Weighted || Instrs || Spills)
    outs() << formatv(
        "copies {0,4} weighted {1,8} instructions {2,4} spills {3,4} {4} {5}\n",
        Copies, Weighted, Instrs, Spills, File, Function);
}

/// Keeps in \p Best the least times of each function.
static void takeLeast(FiguresByFunction &Best, const FiguresByFunction &Now) {
  for (const auto &[Name, New] : Now) {
    Figures &Kept = Best.try_emplace(Name, New).first->second;
    Kept.Seconds = std::min(Kept.Seconds, New.Seconds);
    Kept.WholeSeconds = std::min(Kept.WholeSeconds, New.WholeSeconds);
  }
}

static void printRow(StringRef Name, double OfLLVM, double OfEngine) {
  if (OfLLVM || OfEngine)
    outs() << formatv("{0,-24}{1,16:f1}{2,16:f1}{3,9:f3}\n", Name, OfLLVM,
                      OfEngine, OfEngine / OfLLVM);
}

int main(int Count, char **Arguments) {
  InitLLVM Init(Count, Arguments);
  regproof::harness::initializeLLVM();
  cl::ParseCommandLineOptions(Count, Arguments,
                              "LLVM's coalescer beside the engine's\n");
  ExitOnError Check("regproof-bench: ", 2);

  Figures Sums[2];
  for (const std::string &File : Files) {
    FiguresByFunction Best[2];
    for (unsigned Round = 0; Round != std::max(1U, +Repeat); ++Round)
      for (bool UseEngine : {false, true})
        takeLeast(Best[UseEngine],
                  Check(regproof::bench::measure(File, UseEngine)));
    for (const auto &[Name, OfLLVM] : Best[0]) {
      Sums[0] += OfLLVM;
      Sums[1] += Best[1][Name];
      if (ListsDifferences)
        printDifference(File, Name, OfLLVM, Best[1][Name]);
    }
  }

  outs() << formatv("{0,-24}{1,16}{2,16}{3,9}\n", "", "LLVM", "engine",
                    "ratio");
  auto Row = [&](StringRef Name, double Figures::*Field, double Scale = 1) {
    printRow(Name, Sums[0].*Field * Scale, Sums[1].*Field * Scale);
  };
  Row("instructions in", &Figures::InputInstrs);
  Row("copies in", &Figures::InputCopies);
  Row("coalescing, ms", &Figures::Seconds, 1e3);
  Row("coalescing, KiB", &Figures::Bytes, 1.0 / 1024);
  Row("copies left", &Figures::Copies);
  Row("copies left, weighted", &Figures::WeightedCopies);
  if (!regproof::harness::isBackendLimited()) {
    Row("final instructions", &Figures::FinalInstrs);
    Row("spills and reloads", &Figures::SpillsAndReloads);
    Row("whole backend, ms", &Figures::WholeSeconds, 1e3);
  }
}
