// Corrupts what the passes on control flow, frames, memory and encodings really
// produce. The processor says whether that has changed the function, and then
// the step must not be proved.

#include "execute/Experiment.h"
#include "harness/capture/Outline.h"
#include "harness/pipeline/Pipeline.h"
#include "harness/proof/Subject.h"
#include "harness/tests/proofs/Corruptions.h"
#include "harness/tests/proofs/Fixture.h"
#include "targets/Patterns.h"
#include <gtest/gtest.h>
#include <set>

using namespace llvm;

namespace regproof::harness::test {
namespace {

struct PassFamily {
  StringLiteral Name, Passes;
};

constexpr PassFamily Families[] = {
    {"control flow",
     "branch-folder block-placement *tailduplication if-converter "
     "finalize-isel early-ifcvt x86-cmov-conversion arm-cp-islands"},
    {"frames",
     "prolog*epilog shrink-wrap stack-coloring localstackalloc x86-cf-opt"},
    {"memory", "*ldst-opt *machine-sink x86-avoid-* post-RA-sched postmisched"},
    {"meanings", "*pseudo* *-reduce-size peephole-opt machine-combiner "
                 "*domain* x86-fixup-*"}};

class Wrecker final : public Observer {
public:
  void beforePass(const Function *, StringRef) override {}
  void observe(MachineFunction &MF, const Checkpoint &At) override;

  /// The families and the corruptions for which a run has shown a difference.
  std::set<StringRef> Shown;
  unsigned Tried = 0, Harmless = 0;

private:
  void judge(const MachineFunction &MF, const ProofSubject &Clean,
             StringRef Pass, StringRef PassFamily, StringRef Kind);

  Outline Seen;
  std::shared_ptr<const ProofSubject> Before;
  // NOLINTNEXTLINE(bugprone-random-generator-seed): a test must repeat.
  std::mt19937 Random{1};
};

/// A run cannot compare two layouts of a frame, so it takes the pass's true
/// output for the first side.
void Wrecker::judge(const MachineFunction &MF, const ProofSubject &Clean,
                    StringRef Pass, StringRef PassFamily, StringRef Kind) {
  ++Tried;
  bool IsProved = prove(*Before, *subjectOf(MF), {.Refute = false}).Verdict ==
                  ProofResult::Proved;
  if (!IsProved && Shown.contains(PassFamily) && Shown.contains(Kind))
    return;
  auto Wrecked = subjectOf(MF, /*Runnable=*/true);
  std::optional<execute::ExperimentResult> Runs = expectedToOptional(
      execute::runBoth({*Clean.Code, *Clean.Runnable},
                       {*Wrecked->Code, *Wrecked->Runnable}, {}));
  if (!Runs || !Runs->Difference) {
    Harmless += Runs && IsProved;
    return;
  }
  Shown.insert({PassFamily, Kind});
  std::string Text;
  raw_string_ostream OS(Text);
  MF.print(OS);
  EXPECT_FALSE(IsProved) << Pass.str() << ", " << Kind.str() << '\n' << Text;
}

void Wrecker::observe(MachineFunction &MF, const Checkpoint &At) {
  if (!Seen.update(MF))
    return;
  const PassFamily *Own = find_if(Families, [&](const PassFamily &F) {
    return targets::matches(At.Pass, F.Passes);
  });
  bool IsWanted = Own != std::end(Families);
  auto Clean = subjectOf(MF, /*Runnable=*/IsWanted);
  for (const Corruption &How :
       IsWanted ? lateCorruptions() : ArrayRef<Corruption>())
    if (Repair Mend = corruptSomewhere(MF, How, nullptr, Random)) {
      judge(MF, *Clean, At.Pass, Own->Name, How.Name);
      Mend();
    }
  Before = Clean;
}

TEST(Backend, NoCorruptionThatRunsDifferentlyIsProved) {
  initializeLLVM();
  std::set<StringRef> Shown;
  for (const MachineChoice *On :
       {&X86, &I386, &AArch64, &ARM, &Thumb2, &RV64}) {
    SCOPED_TRACE(On->Triple);
    LoadedModule File =
        cantFail(loadFile("harness/tests/proofs/Inputs/backend.ll", *On));
    Wrecker Watcher;
    cantFail(Pipeline::create(*File.Machine, std::move(File.MachineCode), {},
                              Watcher))
        .run(*File.IR);
    outs() << formatv(
        "{0}: {1} corruptions, of which {2} were harmless and proved\n",
        On->Triple, Watcher.Tried, Watcher.Harmless);
    outs().flush();
    Shown.merge(Watcher.Shown);
  }
  for (const PassFamily &F : Families)
    EXPECT_TRUE(Shown.contains(F.Name)) << F.Name.str();
  for (const Corruption &How : lateCorruptions())
    EXPECT_TRUE(Shown.contains(How.Name)) << How.Name.str();
}

} // namespace
} // namespace regproof::harness::test
