#include "reports/Output.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"
#include <filesystem>

using namespace llvm;

namespace regproof::reports {

/// Whether another file can take the place of \p Path, and nobody loses by it.
static bool isReplaceable(StringRef Path, sys::fs::file_status &Status) {
  std::ignore = sys::fs::status(Path, Status, /*Follow=*/false);
  return !sys::fs::exists(Status) ||
         (sys::fs::is_regular_file(Status) && Status.getLinkCount() == 1);
}

/// Where \p Path leads, through links that may lead to no file yet.
static std::string destinationOf(StringRef Path) {
  constexpr unsigned MostLinks = 40;
  std::error_code EC;
  std::filesystem::path At = std::filesystem::absolute(Path.str(), EC);
  for (unsigned Links = 0; Links != MostLinks && is_symlink(At, EC); ++Links)
    At = At.parent_path() / read_symlink(At, EC);
  std::filesystem::path Canonical = weakly_canonical(At, EC);
  return EC ? At : Canonical;
}

/// sys::fs::TempFile would leave LLVM's signal handlers in every worker.
static std::error_code createBeside(StringRef Path, int &FD,
                                    SmallVectorImpl<char> &Name) {
  SmallString<128> Model = sys::path::parent_path(Path);
  sys::path::append(Model, ".regproof-%%%%%%%%.tmp");
  return sys::fs::createUniqueFile(Model, FD, Name);
}

/// A stream that still has an error when it is destroyed aborts.
static std::error_code writeAll(raw_fd_ostream &OS, StringRef Text) {
  (OS << Text).flush();
  std::error_code EC = OS.error();
  OS.clear_error();
  return EC;
}

// llvm::writeToOutput would keep what a full disk has cut short.
static std::error_code replace(StringRef Path, const sys::fs::file_status &Old,
                               StringRef Text) {
  int FD = -1;
  SmallString<128> New;
  if (std::error_code EC = createBeside(Path, FD, New))
    return EC;
  raw_fd_ostream OS(FD, /*shouldClose=*/true);
  std::error_code EC = writeAll(OS, Text);
  if (!EC && sys::fs::exists(Old))
    EC = sys::fs::setPermissions(FD, Old.permissions());
  if (!EC)
    EC = sys::fs::rename(New, Path);
  if (EC)
    std::ignore = sys::fs::remove(New);
  return EC;
}

static std::error_code writeThrough(StringRef Path, StringRef Text) {
  outs().flush();
  std::error_code EC;
  raw_fd_ostream OS(Path, EC);
  return EC ? EC : writeAll(OS, Text);
}

Error writeFile(const Twine &Path, StringRef Text) {
  std::string Name = Path.str();
  sys::fs::file_status Old;
  if (std::error_code EC = Name != "-" && isReplaceable(Name, Old)
                               ? replace(Name, Old, Text)
                               : writeThrough(Name, Text))
    return createFileError(Name, EC);
  return Error::success();
}

Error checkWritable(StringRef Path) {
  if (Path == "-")
    return Error::success();
  if (sys::fs::is_directory(Path))
    return createFileError(Path, make_error_code(std::errc::is_a_directory));
  std::error_code EC = sys::fs::access(Path, sys::fs::AccessMode::Write);
  if (EC && EC != std::errc::no_such_file_or_directory)
    return createFileError(Path, EC);
  if (sys::fs::file_status Old; !EC && !isReplaceable(Path, Old))
    return Error::success();
  int FD = -1;
  SmallString<128> Trial;
  if (std::error_code EC = createBeside(destinationOf(Path), FD, Trial))
    return createFileError(Path, EC);
  std::ignore = sys::fs::closeFile(FD);
  return errorCodeToError(sys::fs::remove(Trial));
}

bool isStream(StringRef Path) {
  sys::fs::file_status Status;
  return Path == "-" ||
         (!sys::fs::status(Path, Status) && sys::fs::is_other(Status));
}

Error discardOutput(StringRef Path) {
  if (isStream(Path) || !sys::fs::exists(Path))
    return Error::success();
  if (sys::fs::file_status Old; !isReplaceable(Path, Old))
    return writeFile(Path, "");
  if (std::error_code EC = sys::fs::remove(Path))
    return createFileError(Path, EC);
  return Error::success();
}

void removeUnfinishedWrites(StringRef Folder) {
  const Regex Temporary("^\\.regproof-.{8}\\.tmp$");
  std::error_code EC;
  for (sys::fs::recursive_directory_iterator It(Folder, EC, false), End;
       !EC && It != End; It.increment(EC))
    if (Temporary.match(sys::path::filename(It->path())))
      std::ignore = sys::fs::remove(It->path());
}

bool isSameFile(StringRef A, StringRef B) {
  if (isStream(A))
    return false;
  if (sys::fs::exists(A))
    return sys::fs::equivalent(A, B);
  return !sys::fs::exists(B) && destinationOf(A) == destinationOf(B);
}

} // namespace regproof::reports
