// The page holds the JSON report as data, and its script builds all that is
// shown from text nodes. So no name or MIR is ever parsed as markup.

#include "reports/Json.h"
#include "reports/Text.h"
#include "reports/render/Render.h"

using namespace llvm;

namespace regproof::reports {

/// page/Page.html, with the style and the scripts filled in by the build.
constexpr StringLiteral Page =
#include "Page.inc"
    ;

void writeHtml(const Report &R, raw_ostream &OS) {
  json::Value Data = toJSON(R);
  json::Object &Members = *Data.getAsObject();
  Members["headline"] = headline(R);
  Members["verdict"] = R.verdict();
  Members.erase("checked");
  for (auto [F, Out] : zip(R.Findings, *Members.getArray("findings")))
    (*Out.getAsObject())["diagnostic"] = jsonText(diagnostic(F));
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
