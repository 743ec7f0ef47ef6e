// The page holds the JSON report as data, and its script builds all that is
// shown from text nodes. So no name or MIR is ever parsed as markup.

#include "reports/Align.h"
#include "reports/Compare.h"
#include "reports/History.h"
#include "reports/Json.h"
#include "reports/Text.h"
#include "reports/render/Render.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Demangle/Demangle.h"

using namespace llvm;

namespace regproof::reports {

/// page/Page.html, with the style and the scripts filled in by the build.
constexpr StringLiteral Page =
#include "Page.inc"
    ;

/// Leaves out the digests and numbers the names, since a nightly run has tens
/// of thousands of functions.
static void packChecked(const Report &R, json::Object &Members) {
  json::Array Names, Groups;
  StringMap<size_t> Numbers;
  auto Number = [&](StringRef Name) {
    auto [It, IsNew] = Numbers.try_emplace(Name, Names.size());
    if (IsNew)
      Names.push_back(jsonText(Name));
    return It->second;
  };
  for (const auto &[Cleared, Functions] : R.Checked) {
    json::Array Pairs;
    for (const CheckedFunction &F : Functions)
      Pairs.push_back(json::Array{Number(F.File), Number(F.Name)});
    Groups.push_back(json::Object{
        {"target", Cleared.Target},
        {"sound", json::Array(map_range(Cleared.Sound, jsonText))},
        {"proved", json::Array(map_range(Cleared.Proved, jsonText))},
        {"functions", std::move(Pairs)}});
  }
  Members["names"] = std::move(Names);
  Members["checked"] = std::move(Groups);
}

/// As `std::map::find`, which fits a row. Empty unless \p Name is mangled.
static std::string shortName(const std::string &Name) {
  ItaniumPartialDemangler Parsed;
  if (!StringRef(Name).starts_with("_Z") ||
      Parsed.partialDemangle(Name.c_str()) || !Parsed.isFunction())
    return "";
  auto Take = [](char *Text) {
    std::string Copy = Text ? Text : "";
    std::free(Text);
    return Copy;
  };
  std::string Scope;
  int Depth = 0;
  for (char C : Take(Parsed.getFunctionDeclContextName(nullptr, nullptr))) {
    Depth += C == '<';
    if (!Depth)
      Scope += C;
    Depth -= C == '>' && Depth;
  }
  return Scope + (Scope.empty() ? "" : "::") +
         Take(Parsed.getFunctionBaseName(nullptr, nullptr));
}

static json::Object shortNames(const Report &R) {
  std::set<std::string> Names;
  for (const auto &Functions : make_second_range(R.Checked))
    for (const CheckedFunction &F : Functions)
      Names.insert(F.Name);
  for (const Finding &F : R.Findings)
    Names.insert(F.Function);
  for (const Drawing &D : R.Drawings)
    Names.insert(D.Function);
  json::Object Short;
  for (const std::string &Name : Names)
    if (std::string Text = shortName(Name); !Text.empty())
      Short[jsonText(Name).getAsString()->str()] = jsonText(Text);
  return Short;
}

/// A drawing that was stored without an alignment gets one from its text.
static void align(const Drawing &D, json::Value &Out) {
  if (!D.Step.empty())
    return;
  Drawing::Alignment Aligned = alignLines(D.Before, D.After);
  (*Out.getAsObject())["kept"] = Aligned.Kept;
  (*Out.getAsObject())["moved"] = Aligned.Moved;
}

void writeHtml(const Report &R, raw_ostream &OS) {
  json::Value Data = toJSON(R);
  json::Object &Members = *Data.getAsObject();
  Members["verdict"] = R.verdict();
  if (R.Compared && R.Compared->Patch)
    Members["patch_lines"] = describe(*R.Compared->Patch);
  packChecked(R, Members);
  Members["short_names"] = shortNames(R);
  for (auto [F, Out] : zip(R.Findings, *Members.getArray("findings"))) {
    json::Object &Shown = *Out.getAsObject();
    Shown["diagnostic"] = jsonText(diagnostic(F));
    Shown["open_since"] = jsonText(openSince(F));
    if (!F.Replay.empty())
      Shown["command"] = jsonText("regproof " + shellWords(F.Replay));
    if (F.Picture)
      align(*F.Picture, Shown["drawing"]);
  }
  if (json::Array *Drawings = Members.getArray("drawings"))
    for (auto [D, Out] : zip(R.Drawings, *Drawings))
      align(D, Out);
  std::string Text;
  raw_string_ostream(Text) << Data;

  auto [Head, Tail] = Page.split("REPORT_DATA");
  OS << Head;
  // Only a `<` can end a script element, and JSON has another spelling for it.
  for (char C : Text)
    C == '<' ? OS << "\\u003c" : OS << C;
  OS << Tail;
}

} // namespace regproof::reports
