#include "harness/input/MirKeys.h"
#include "compat/Mir.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace regproof::harness {

/// The module's text is indented, so only a function's keys start a line.
static StringRef keyOf(StringRef Line) {
  return !Line.empty() && isAlpha(Line[0]) ? Line.split(':').first : "";
}

std::vector<std::string> mirKeys(StringRef Printed) {
  std::vector<std::string> Keys;
  for (StringRef Line : split(Printed, '\n'))
    if (StringRef Key = keyOf(Line); !Key.empty())
      Keys.push_back(Key.str());
  return Keys;
}

std::string withoutMirKey(StringRef Printed, StringRef Key) {
  std::string Text;
  bool IsInside = false;
  for (StringRef Line : split(Printed.rtrim(), '\n')) {
    if (!Line.starts_with(" "))
      IsInside = keyOf(Line) == Key;
    if (!IsInside)
      Text.append(Line).push_back('\n');
  }
  return Text;
}

std::string Respeller::respell(StringRef Line) {
  auto [Head, Value] = Line.split(':');
  StringRef Key = Head.trim();
  Value = Value.trim();
  if (Key == "- point" && !OpenList.empty())
    return (std::exchange(OpenList, "") + ": " + Value).str();

  if (Key == "savePoint" || Key == "restorePoint") {
    bool IsScalar = Value.starts_with("'") || Value.starts_with("\"");
    if (IsScalar == !compat::ListsSavePoints)
      return Line.str();
    if (Value.empty())
      OpenList = Head;
    if (!Value.contains("%bb"))
      return "";
    if (IsScalar)
      return (Head + ": [ { point: " + Value + " } ]").str();
    // Any other list stays, so that the parser refuses it.
    static const Regex OnePoint("^\\[ *\\{ *point: *([^,}]*)} *]");
    SmallVector<StringRef, 2> Parts;
    return OnePoint.match(Value, &Parts) ? (Head + ": " + Parts[1]).str()
                                         : Line.str();
  }

  for (const compat::MirKey &Known : compat::ChangingMirKeys) {
    if (Key != Known.Name || !Known.isForeign())
      continue;
    if (!Known.OtherName.empty())
      return (Head.take_while(isSpace) + Known.OtherName + ": " + Value).str();
    if (Known.IsInferred || is_contained({"false", "0", "[]", "''"}, Value))
      return "";
  }

  static const Regex NoRegisterFlags(", +flags: *\\[ *\\]");
  return compat::HasRegisterFlags ? Line.str() : NoRegisterFlags.sub("", Line);
}

std::string respellInstruction(StringRef Line) {
  static const Regex Widening("= SUBREG_TO_REG (0, *)?([%$a-z])");
  // llc prints its temporary labels so, and the parser asserts on them.
  if (auto [Front, Back] = Line.split("<mcsymbol >"); Front != Line)
    return (Front + "<mcsymbol .L>" + respellInstruction(Back)).str();
  if (!Line.contains("SUBREG_TO_REG"))
    return Line.str();
  return Widening.sub(compat::SubregToRegHasImmediate ? "= SUBREG_TO_REG 0, \\2"
                                                      : "= SUBREG_TO_REG \\2",
                      Line);
}

} // namespace regproof::harness
