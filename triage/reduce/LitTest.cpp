#include "triage/reduce/LitTest.h"
#include "harness/input/LLVMOptions.h"
#include "reports/Text.h"
#include "triage/reduce/Llc.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileUtilities.h"

using namespace llvm;
using namespace regproof::harness;

namespace regproof::triage {

/// The instructions and lists that the passes print for \p Small, as one
/// FileCheck pattern; empty if they print nothing.
static std::string wrongOutput(const Reduced &Small, const Recipe &How,
                               const CheckOptions &Base) {
  SmallString<128> Path;
  if (sys::fs::createTemporaryFile("regproof", "mir", Path))
    return "";
  FileRemover Remover(Path);
  ScopedOptions Set(How.Options);
  CheckOptions Options = optionsFor(How, Base);
  Options.Output = Path.str();
  Options.Judging.Prove = false;
  firstError(Small.Input, Options);
  std::optional<Source> Printed = expectedToOptional(readSource(Path));
  if (!Printed)
    return "";

  SmallVector<StringRef> Lines;
  for (StringRef Line : drop_begin(
           split(StringRef(Printed->Bytes).split("\nbody:").second, '\n')))
    if (Line.starts_with(" ") && !Line.trim().empty())
      Lines.push_back(Line.trim());
  return join(Lines, "{{[[:space:]]+}}");
}

std::string litTest(const Reduced &Small, const Recipe &How,
                    const CheckOptions &Base, ArrayRef<std::string> Loads) {
  const reports::Finding &F = Small.Shows;
  bool IsMir = Small.Input.Is == Source::MIR;
  std::vector<std::string> Words = Llc(Small.Input, Base, Loads).arguments(How);

  std::string Text;
  raw_string_ostream OS(Text);
  auto Comment = [&](const Twine &Line) {
    OS << (IsMir ? "# " : "; ") << reports::printable(Line.str()) << '\n';
  };
  Comment("RUN: llc " + reports::shellWords(Words) + " -o - %s | FileCheck %s");
  OS << '\n';
  // A message that held a directive would become part of the test.
  std::string Message = F.Message;
  std::ranges::replace(Message, ':', ',');
  Comment(F.Pass + " (" + name(F.Is) + ") - " + Message);
  if (!Small.IsSteady)
    Comment(UnsteadyRemark);
  OS << '\n';
  bool PrintsMir =
      !How.Passes.empty() || any_of(How.Options, [](StringRef Option) {
        return Option.starts_with("-stop-");
      });
  std::string Name =
      all_of(F.Function, [](char C) { return isAlnum(C) || C == '_'; })
          ? F.Function
          : "{{.+}}";
  Comment("CHECK-LABEL: " + (PrintsMir ? "name: " + Name : Name + ":"));
  if (std::string Wrong =
          stopsLlc(F) || !PrintsMir ? "" : wrongOutput(Small, How, Base);
      !Wrong.empty()) {
    Comment("The verifier accepts this wrong output, which a fix must change.");
    Comment("CHECK-NOT: " + Wrong);
  }
  OS << '\n';

  // What the reducer could not print keeps the comments that it came with.
  for (StringRef Line : split(StringRef(Small.Input.Bytes).rtrim(), '\n'))
    if (!Line.ltrim().starts_with("#") &&
        !(Line.ltrim().starts_with(";") && Line.contains(':')))
      OS << Line << '\n';
  return Text;
}

} // namespace regproof::triage
