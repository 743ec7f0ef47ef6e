#include "triage/bisect/UserTest.h"
#include "host/Scratch.h"
#include "reports/Output.h"
#include "triage/bisect/Builder.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace regproof::triage {

UserTest::UserTest(StringRef Typed, std::vector<std::string> Linker,
                   double Seconds)
    : Command(Typed.rtrim()), Linker(std::move(Linker)), MostSeconds(Seconds) {
  if (!Regex(R"(\$\{?[1@*])").match(Command))
    Command += " \"$1\"";
}

Expected<std::string> UserTest::link(StringRef Object) const {
  if (!getsProgram())
    return Object.str();
  host::Scratch Work;
  if (Error E = reports::writeFile(Work / "built.o", Object))
    return E;
  std::vector<std::string> Words = Linker;
  Words.insert(Words.begin() + 1, Work / "built.o");
  if (Error E = runLinker(Words, Work / "built"))
    return createStringError(toString(std::move(E)) +
                             "; give the linker's flags after --, or link in "
                             "the test, with --object");
  return host::contentsOf(Work / "built");
}

Expected<bool> UserTest::run(StringRef File) {
  // Afresh for each run, since the command may do anything to it.
  host::Scratch Work;
  std::string Path = Work / (getsProgram() ? "built" : "built.o");
  if (Error E = reports::writeFile(Path, File))
    return E;
  if (std::error_code EC = sys::fs::setPermissions(Path, sys::fs::owner_all))
    return createFileError(Path, EC);

  // A wrong program often hangs, and each such run costs the whole limit.
  constexpr double Slack = 10, LeastSeconds = 5;
  host::ShellResult Result = host::runShell(
      Command, Path,
      Usual ? std::min(MostSeconds, std::max(Slack * Usual, LeastSeconds))
            : MostSeconds);
  if (Result.Failure.empty()) {
    Usual = std::max(Usual, Result.Seconds);
    return false;
  }
  LastFailure = std::move(Result);
  return true;
}

Expected<bool> UserTest::runOften(StringRef Object, unsigned Least,
                                  unsigned Most) {
  using Clock = std::chrono::steady_clock;
  Trials &Seen = Results[xxh3_64bits(Object)];
  if (Seen.Count >= Least)
    return Seen.Failed;
  Expected<std::string> File = link(Object);
  if (!File)
    return File.takeError();
  for (auto Enough = Clock::now() + std::chrono::seconds(1);
       Seen.Count < (Clock::now() < Enough ? Most : Least); ++Seen.Count) {
    Expected<bool> Failed = run(*File);
    if (!Failed)
      return Failed;
    if (Seen.Count && *Failed != Seen.Failed)
      return createStringError("the test is flaky: it both passes and fails (" +
                               LastFailure.Failure + ") on one build");
    Seen.Failed = *Failed;
  }
  return Seen.Failed;
}

} // namespace regproof::triage
