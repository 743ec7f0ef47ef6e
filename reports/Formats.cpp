#include "reports/Formats.h"
#include "reports/Json.h"
#include "reports/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace regproof::reports {

namespace {
struct Format {
  StringLiteral Extension;
  void (*Write)(const Report &, raw_ostream &);
};
} // namespace

constexpr Format Formats[] = {{".json", writeJson}, {".txt", writeText}};

static Expected<const Format *> formatOf(StringRef Path) {
  SmallVector<StringRef> Known;
  for (const Format &F : Formats) {
    if (Path.ends_with_insensitive(F.Extension))
      return &F;
    Known.push_back(F.Extension);
  }
  return createFileError(
      Path, createStringError("a report's name must end in one of " +
                              join(Known, ", ")));
}

Error checkReportPath(StringRef Path) {
  if (Error E = formatOf(Path).takeError())
    return E;
  StringRef Folder = sys::path::parent_path(Path);
  if (std::error_code EC = sys::fs::access(Folder.empty() ? "." : Folder,
                                           sys::fs::AccessMode::Write))
    return createFileError(Path, EC);
  return Error::success();
}

Error writeReport(const Report &R, StringRef Path) {
  Expected<const Format *> F = formatOf(Path);
  if (!F)
    return F.takeError();
  return writeToOutput(Path, [&](raw_ostream &OS) {
    (*F)->Write(R, OS);
    return Error::success();
  });
}

} // namespace regproof::reports
