#include "reports/Formats.h"
#include "reports/Json.h"
#include "reports/Text.h"
#include "reports/render/Markdown.h"
#include "reports/render/Render.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace regproof::reports {

namespace {
struct Format {
  StringLiteral Extension;
  void (*Write)(const Report &, raw_ostream &);
};
} // namespace

constexpr Format Formats[] = {
    {".sarif", writeSarif}, {".sarif.json", writeSarif}, {".json", writeJson},
    {".xml", writeJUnit},   {".md", writeMarkdown},      {".html", writeHtml},
    {".txt", writeText}};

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
  std::string Text;
  raw_string_ostream OS(Text);
  (*F)->Write(R, OS);
  return writeFile(Path, Text);
}

Expected<Report> readReport(StringRef Path) {
  ErrorOr<std::unique_ptr<MemoryBuffer>> File = MemoryBuffer::getFile(Path);
  if (!File)
    return createFileError(Path, File.getError());
  Expected<Report> R = parseJson((*File)->getBuffer());
  if (!R)
    return createFileError(Path, R.takeError());
  return R;
}

// llvm::writeToOutput would keep what a full disk has cut short.
Error writeFile(const Twine &Path, StringRef Text) {
  std::string Name = Path.str();
  if (Name == "-") {
    outs() << Text;
    return Error::success();
  }
  Expected<sys::fs::TempFile> Temporary =
      sys::fs::TempFile::create(Name + ".%%%%%%.tmp");
  if (!Temporary)
    return createFileError(Name, Temporary.takeError());
  raw_fd_ostream OS(Temporary->FD, /*shouldClose=*/false);
  (OS << Text).flush();
  std::error_code EC = OS.error();
  OS.clear_error();
  if (Error E = EC ? joinErrors(errorCodeToError(EC), Temporary->discard())
                   : Temporary->keep(Name))
    return createFileError(Name, std::move(E));
  return Error::success();
}

} // namespace regproof::reports
