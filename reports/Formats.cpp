#include "reports/Formats.h"
#include "reports/Json.h"
#include "reports/Output.h"
#include "reports/Text.h"
#include "reports/render/Markdown.h"
#include "reports/render/Render.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MemoryBuffer.h"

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
  return checkWritable(Path);
}

Error discardReport(StringRef Path) {
  constexpr StringLiteral Marks[] = {
      "# regproof: ", "\"schema\":", "\"name\": \"regproof\"",
      "<testsuites name=\"regproof\""};
  if (isStream(Path))
    return Error::success();
  if (auto File = MemoryBuffer::getFile(Path);
      File && (*File)->getBufferSize() && none_of(Marks, [&](StringRef Mark) {
        return (*File)->getBuffer().contains(Mark);
      }))
    return createStringError(Path + " is not a report of regproof's, and "
                                    "would be overwritten");
  return discardOutput(Path);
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

} // namespace regproof::reports
