#include "harness/tests/proofs/Fixture.h"
#include "harness/proof/TryOut.h"
#include <gtest/gtest.h>

using namespace llvm;

namespace regproof::harness::test {

LoadedModule loadMir(const MachineChoice &On, std::string Text) {
  initializeLLVM();
  Source From{"test.mir", Source::MIR, std::move(Text)};
  Expected<LoadedModule> Loaded = loadModule(From, On);
  if (!Loaded)
    report_fatal_error(Twine(toString(Loaded.takeError())) + "\n" + From.Bytes,
                       false);
  return std::move(*Loaded);
}

std::string mirOf(StringRef Body, StringRef Header) {
  std::string Text = "--- |\n"
                     "  @g = dso_local global i64 0\n"
                     "  @h = dso_local global i64 0\n"
                     "  declare dso_local void @callee()\n"
                     "  define void @f(ptr %p, ptr %q) { ret void }\n"
                     "...\n---\nname: f\n" +
                     Header.str() + "\nbody: |\n";
  if (!Body.ltrim().starts_with("bb."))
    Text += "  bb.0:\n";
  for (StringRef Rest = Body; !Rest.empty();) {
    StringRef Line =
        Rest.take_until([](char C) { return C == ';' || C == '\n'; });
    Rest = Rest.substr(Line.size() + 1);
    Text += (Line.ltrim().starts_with("bb.") ? "  " : "    ") +
            Line.trim().str() + "\n";
  }
  return Text + "...\n";
}

std::shared_ptr<const ProofSubject> subjectOf(const MachineFunction &MF,
                                              bool Runnable) {
  oracle::Capture C = Capturer().capture(MF);
  auto Subject = captureForProof(MF, C, nullptr);
  if (Runnable)
    makeRunnable(*Subject, MF, C);
  return Subject;
}

ProofResult proveBodies(const MachineChoice &On, StringRef Before,
                        StringRef After, StringRef Header, bool Runs) {
  LoadedModule Old = loadMir(On, mirOf(Before, Header));
  LoadedModule New = loadMir(On, mirOf(After, Header));
  auto From = subjectOf(Old.machineFunction(Old.Functions.front()), Runs);
  auto To = subjectOf(New.machineFunction(New.Functions.front()), Runs);
  ProofResult Result = prove(*From, *To, {});
  if (Runs && isWorthRunning(Result))
    tryOut(Result, *From, *To);
  if (Result.Verdict == ProofResult::Proved) {
    EXPECT_EQ(prove(*From, *To, {.AllToZ3 = true}).Message, "") << After.str();
  }
  return Result;
}

} // namespace regproof::harness::test
