#include "harness/input/MirText.h"
#include "harness/input/MirKeys.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace regproof::harness {

namespace {

/// Collects the spelling of one function from its lines.
class SpellingReader {
public:
  void readLine(StringRef Section, StringRef Content, unsigned Number,
                SourceSpelling &Into);

private:
  /// LLVM numbers virtual registers in the order in which it meets them.
  void meet(StringRef Name, SourceSpelling &Into) {
    if (!Name.empty() && Met.insert(Name).second)
      Into.VirtRegs.push_back(Name.str());
  }

  DenseSet<StringRef> Met;
};

} // namespace

void SpellingReader::readLine(StringRef Section, StringRef Content,
                              unsigned Number, SourceSpelling &Into) {
  if (Section == "registers")
    return meet(Content.split("id:").second.ltrim().take_while(isDigit), Into);
  if (Section != "body" || Content.starts_with(";") || Content == "}" ||
      Content.starts_with("liveins:") || Content.starts_with("successors:"))
    return;
  if (Content.consume_front("bb.")) {
    Content.consumeInteger(10, Into.Blocks.emplace_back());
    return;
  }
  Into.InstrLines.push_back(Number);
  for (StringRef After : drop_begin(split(Content.split(';').first, '%'))) {
    StringRef Name = After.take_while(
        [](char C) { return isAlnum(C) || C == '_' || C == '-'; });
    if (!is_contained({"bb", "const", "fixed-stack", "ir", "ir-block",
                       "jump-table", "stack", "subreg"},
                      Name))
      meet(Name, Into);
  }
}

MirText::MirText(StringRef Original) {
  Marked.reserve(Original.size() + 64);
  enum { Expecting, InModule, InFunction } State = Expecting;
  SpellingReader Reader;
  Respeller Spelling;
  // The last key of the function's own mapping.
  StringRef Section;
  size_t KeyIndent = 0;
  unsigned Number = 0;
  for (StringRef Line : split(Original, '\n')) {
    ++Number;
    StringRef Content = Line.trim();
    size_t Indent = Line.size() - Line.ltrim().size();
    if (Line.starts_with("---") || Line.starts_with("...")) {
      IsOpen = Line.starts_with("---");
      ClosesSome |= !IsOpen;
      State =
          Content.drop_front(3).ltrim().starts_with("|") ? InModule : Expecting;
    } else if (State != InModule && !Content.empty() && Content[0] != '#') {
      auto [Key, Value] = Content.split(':');
      bool IsKey = isAlpha(Content[0]) && Key != Content;
      if (State == Expecting && IsKey) {
        Functions.push_back({Number});
        Reader = {};
        KeyIndent = Indent;
        State = InFunction;
        Added.push_back(Number + Added.size());
        Marked.append(Indent, ' ').append("failedISel: true\n");
      }
      if (State == InFunction && IsKey && Indent == KeyIndent) {
        Section = Key.rtrim();
        if (Section == "failedISel") {
          Functions.back().FailedISel = Value.contains("true");
          Line = "";
        }
      } else if (State == InFunction) {
        Reader.readLine(Section, Content, Number, Functions.back().Spelling);
      }
    }
    Marked
        .append(State != InFunction ? Line.str()
                : Section == "body" ? respellInstruction(Line)
                                    : Spelling.respell(Line))
        .push_back('\n');
  }
}

unsigned MirText::originalLine(unsigned MarkedLine) const {
  return MarkedLine - (lower_bound(Added, MarkedLine) - Added.begin());
}

} // namespace regproof::harness
