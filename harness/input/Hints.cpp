#include "harness/input/Hints.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace regproof::harness {

/// Names and keys come and go between releases; syntax errors have other
/// causes.
static std::string versionHint(StringRef Message) {
  static const Regex Name(
      "^(unknown (key|machine instruction name|register name|subregister index|"
      "enumerated scalar)|use of (undefined|unknown) (register "
      "class|subregister index|target flag)|"
      "missing (required key|implicit register operand)|not a "
      "sequence|expected sequence|unexpected scalar|"
      "unterminated attribute group)|Producer: ");
  return Name.match(Message) ? " (the likely cause is a file from another LLVM "
                               "version; this is " LLVM_VERSION_STRING ")"
                             : "";
}

/// What a web page, a terminal or an editor has left in \p Line, if anything.
static StringRef strayIn(StringRef Line, bool IsMir) {
  if (Line.starts_with("```"))
    return "a Markdown fence";
  if (Line.contains("\x1B["))
    return "colour codes";
  if (IsMir && Line.starts_with("\t"))
    return "a tab, which YAML does not take for indentation";
  // Comments and strings may hold any character.
  if (Line.take_front(Line.find_first_of(";\"")).contains("\xC2\xA0") &&
      !Line.starts_with("#"))
    return "a no-break space";
  return "";
}

std::string likelyCause(const Source &From, StringRef Message) {
  unsigned Number = 0;
  for (StringRef Line : split(From.text(), '\n')) {
    ++Number;
    if (StringRef Stray = strayIn(Line, From.Is == Source::MIR); !Stray.empty())
      return (" (line " + Twine(Number) + " has " + Stray + ")").str();
  }
  return versionHint(Message);
}

} // namespace regproof::harness
