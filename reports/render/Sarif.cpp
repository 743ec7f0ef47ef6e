#include "reports/Fingerprint.h"
#include "reports/Json.h"
#include "reports/Text.h"
#include "reports/render/Render.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using json::Array;
using json::Object;

namespace regproof::reports {

/// Indexed by Kind.
constexpr StringLiteral Descriptions[] = {
    "A pass changed what the function does",
    "A register is read after its kill flag",
    "A def that is flagged dead is read",
    "A live-in list is wrong",
    "A register is read where nothing has defined it",
    "A live range is wrong",
    "A set of live physical registers is wrong",
    "LLVM's machine verifier rejects the function",
    "A pass crashed",
    "A pass did not finish",
    "A pass could not be proved or refuted"};

static std::string uriOf(StringRef Path) {
  std::string Uri = Path.starts_with("/") ? "file://" : "";
  for (char C : Path)
    if (isAlnum(C) || StringRef("/-._~").contains(C))
      Uri += C;
    else
      Uri += "%" + toHex(StringRef(&C, 1));
  return Uri;
}

/// In SARIF's plain text, brackets make links and braces placeholders.
static Object messageOf(StringRef Text) {
  std::string Plain;
  for (char C : Text) {
    if (StringRef("[]\\").contains(C))
      Plain += '\\';
    Plain.append(C == '{' || C == '}' ? 2 : 1, C);
  }
  return Object{{"text", jsonText(Plain)}};
}

/// Code scanning needs a line, which bitcode does not have.
static Object locationOf(StringRef File, unsigned Line) {
  return Object{
      {"physicalLocation",
       Object{{"artifactLocation", Object{{"uri", uriOf(File)}}},
              {"region", Object{{"startLine", std::max(Line, 1U)}}}}}};
}

static Object resultOf(const Finding &F) {
  Object Where = locationOf(F.File, F.Line);
  Where["logicalLocations"] =
      Array{Object{{"name", jsonText(F.Function)}, {"kind", "function"}}};
  std::string Details = StringRef(diagnostic(F)).split('\n').second.str();
  // GitHub matches by the first alone, and would otherwise hash the line, which
  // all findings of a function share. Others match by the latest version that
  // both runs have.
  Object Fingerprints{
      {"primaryLocationLineHash", jsonText(F.Fingerprint + ":1")},
      {"regproof/v1", jsonText(coarseFingerprint(F))}};
  if (!hasOnlyCoarseFingerprint(F))
    Fingerprints["regproof/v2"] = jsonText(F.Fingerprint);
  return Object{{"ruleId", name(F.Is)},
                {"ruleIndex", unsigned(F.Is)},
                {"level", name(F.Level)},
                {"message", messageOf(F.Message + "\n" + Details)},
                {"locations", Array{std::move(Where)}},
                {"partialFingerprints", std::move(Fingerprints)},
                {"properties", Object{{"pass", jsonText(F.Pass)},
                                      {"target", jsonText(F.Target)}}}};
}

void writeSarif(const Report &R, raw_ostream &OS) {
  Array Rules, Results, Notifications;
  for (auto [Name, Description] : zip_equal(kindNames(), Descriptions))
    Rules.push_back(Object{
        {"id", Name}, {"shortDescription", Object{{"text", Description}}}});
  // GitHub ignores suppressions, so what is known is left out. A baselineState
  // would claim that every result of both runs is here (3.27.24).
  for (const Finding &F : R.Findings)
    if (F.KnownAs.empty())
      Results.push_back(resultOf(F));
  auto Notify = [&](const Problem &P, Severity Level) {
    Object Notification{{"level", name(Level)},
                        {"message", messageOf(P.Message)}};
    if (!P.File.empty())
      Notification["locations"] = Array{locationOf(P.File, P.Line)};
    Notifications.push_back(std::move(Notification));
  };
  for (const Problem &P : R.Problems)
    Notify(P, Severity::Error);
  for (const Problem &P : R.Remarks)
    Notify(P, Severity::Warning);

  Object Driver{{"name", "regproof"},
                {"version", REGPROOF_VERSION},
                {"rules", std::move(Rules)}};
  Object Invocation{{"executionSuccessful", !R.isIncomplete()},
                    {"toolExecutionNotifications", std::move(Notifications)}};
  Object Run{{"tool", Object{{"driver", std::move(Driver)}}},
             {"invocations", Array{std::move(Invocation)}},
             {"results", std::move(Results)}};
  json::OStream(OS, 2).value(
      Object{{"$schema", "https://json.schemastore.org/sarif-2.1.0.json"},
             {"version", "2.1.0"},
             {"runs", Array{std::move(Run)}}});
  OS << '\n';
}

} // namespace regproof::reports
