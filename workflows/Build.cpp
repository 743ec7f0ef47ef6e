#include "workflows/Build.h"
#include "host/Lock.h"
#include "host/Programs.h"
#include "host/Scratch.h"
#include "host/Tethered.h"
#include "reports/Output.h"
#include "reports/Text.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace regproof::workflows {

constexpr StringLiteral CMakeFolder = "/lib/cmake/llvm";

static Error checkLLVM(StringRef Path) {
  if (sys::fs::exists(Path + CMakeFolder + "/LLVMConfig.cmake"))
    return Error::success();
  return createStringError(Path + " is no installation or build tree of LLVM: "
                                  "it has no lib/cmake/llvm");
}

Error checkToolPath(StringRef Path) {
  return sys::fs::can_execute(Path) ? Error::success() : checkLLVM(Path);
}

static sys::TimePoint<> lastChange(const Twine &Path) {
  sys::fs::file_status Status;
  std::ignore = sys::fs::status(Path, Status);
  return Status.getLastModificationTime();
}

Expected<std::string> buildAgainst(const Installation &Own, StringRef LLVM,
                                   StringRef Target, unsigned Jobs) {
  if (Error E = checkLLVM(LLVM))
    return E;
  SmallString<128> Real;
  if (std::error_code EC = sys::fs::real_path(LLVM, Real))
    return createFileError(LLVM, EC);
  std::string Folder = Own.cacheFor("against", Own.Data + "\n" + Real);
  Expected<host::FolderLock> Lock = host::FolderLock::take(Folder);
  if (!Lock)
    return Lock.takeError();
  outs() << reports::printable(
                ("Building against " + Real + " in " + Folder).str())
         << '\n';

  // A newer LLVM may deprecate what we call, which is no reason to stop.
  if (Error E = host::runToSuccess(
          {"cmake", "-S", Own.Data, "-B", Folder, "--preset=default",
           "--log-level=WARNING", "-DBUILD_TESTING=OFF",
           "-DREGPROOF_WERROR=OFF", ("-DLLVM_DIR=" + Real + CMakeFolder).str()},
          "/dev/null"))
    return E;
  // An upgrade installs sources with the times at which they were packed, so
  // the objects of the last version may look newer.
  std::string Stamp = Folder + "/built-by",
              Version =
                  itostr(lastChange(Own.Program).time_since_epoch().count());
  if (host::contentsOf(Stamp) != Version) {
    if (Error E = host::runToSuccess(
            {"cmake", "--build", Folder, "--target", "clean"}, "/dev/null"))
      return E;
    if (Error E = reports::writeFile(Stamp, Version))
      return E;
  }
  if (Error E = host::runToSuccess({"cmake", "--build", Folder, "--target",
                                    Target.str(), "-j", utostr(Jobs)}))
    return E;
  return Folder;
}

/// Whether this program has the code of \p LLVM as it is now.
static bool isCurrentFor(const Installation &Own, StringRef LLVM) {
  if (!sys::fs::equivalent(LLVM + "/bin", host::llvmProgram("")))
    return false;
  std::error_code EC;
  for (sys::fs::directory_iterator It(LLVM + "/lib", EC), End; !EC && It != End;
       It.increment(EC))
    if (sys::path::filename(It->path()).starts_with("libLLVM") &&
        lastChange(It->path()) > lastChange(Own.Program))
      return false;
  return !EC;
}

Expected<BuiltTool> toolFor(const Installation &Own, StringRef Path,
                            unsigned Jobs) {
  BuiltTool Tool;
  if (sys::fs::can_execute(Path)) {
    // A bare name would be looked up in PATH.
    Tool.Program = (Path.contains('/') ? "" : "./") + Path.str();
  } else if (isCurrentFor(Own, Path)) {
    Tool.Program = Own.Program;
  } else {
    if (Error E =
            buildAgainst(Own, Path, "regproof", Jobs).moveInto(Tool.Program))
      return E;
    Tool.Program += "/bin/regproof";
  }

  host::Scratch Work;
  if (Error E = host::runToSuccess({Tool.Program, "--version"}, Work / "said"))
    return E;
  std::string Said = host::contentsOf(Work / "said");
  for (StringRef Line : split(Said, '\n'))
    if (Line.consume_front("LLVM ")) {
      Line.consumeInteger(10, Tool.Major);
      Tool.HasAssertions = Line.ends_with("with assertions");
    } else if (Line.consume_front("Targets ")) {
      for (StringRef Name : split(Line, ','))
        Tool.Targets.emplace_back(Name);
    }
  if (!Tool.Major || Tool.Targets.empty())
    return createStringError(Path + " is not a regproof that can compare");
  return Tool;
}

} // namespace regproof::workflows
