#include "reports/Json.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using json::Object;
using json::ObjectMapper;
using json::Path;
using json::Value;

namespace regproof::reports {

Value jsonText(StringRef Bytes) {
  return json::isUTF8(Bytes) ? Bytes.str() : json::fixUTF8(Bytes);
}

template <typename Strings> static json::Array jsonTexts(const Strings &All) {
  return json::Array(map_range(All, jsonText));
}

template <typename T>
static Object jsonMap(const std::map<std::string, T> &All) {
  Object O;
  for (const auto &[Name, Each] : All)
    O[Name] = Each;
  return O;
}

static Value toJSON(const Excerpt &E) {
  return Object{{"block", E.Block},
                {"text", jsonText(E.Text)},
                {"mark_begin", E.MarkBegin},
                {"mark_end", E.MarkEnd}};
}

static Value toJSON(const Note &N) {
  Object O{{"message", jsonText(N.Message)}};
  if (N.At)
    O["at"] = *N.At;
  return O;
}

Value toJSON(const Finding &F) {
  Object O{{"kind", name(F.Is)},
           {"severity", name(F.Level)},
           {"rule", jsonText(F.Rule)},
           {"pass", jsonText(F.Pass)},
           {"message", jsonText(F.Message)},
           {"notes", F.Notes},
           {"file", jsonText(F.File)},
           {"line", F.Line},
           {"function", jsonText(F.Function)},
           {"target", F.Target},
           {"fingerprint", F.Fingerprint},
           {"replay", jsonTexts(F.Replay)}};
  if (F.At)
    O["at"] = *F.At;
  if (!F.Reproducer.empty())
    O["reproducer"] = jsonText(F.Reproducer);
  if (F.VerifierAgrees)
    O["verifier_agrees"] = true;
  if (F.Confirmed)
    O["confirmed"] = *F.Confirmed;
  return O;
}

Value toJSON(const Totals &T) {
  Object Proofs;
  for (const auto &[Pass, Count] : T.Proofs)
    Proofs[Pass] = Object{{"proved", Count.Proved},
                          {"refuted", Count.Refuted},
                          {"unknown", Count.Unknown}};
  return Object{{"functions", T.Functions},
                {"proofs", std::move(Proofs)},
                {"liveness_only", jsonTexts(T.LivenessOnly)}};
}

Value toJSON(const Problem &P) {
  return Object{{"file", jsonText(P.File)},
                {"line", P.Line},
                {"message", jsonText(P.Message)}};
}

Value toJSON(const Report &R) {
  Value V = R.totals();
  Object &O = *V.getAsObject();
  O["schema"] = JsonSchema;
  O["targets"] = jsonMap(R.Targets);
  if (R.Fuzzed) {
    O["executions"] = R.Fuzzed->Executions;
    O["invalid"] = R.Fuzzed->Invalid;
    O["traits"] = jsonMap(R.Fuzzed->Traits);
    O["transformations"] = jsonMap(R.Fuzzed->Transformations);
  }
  O["findings"] = R.Findings;
  O["problems"] = R.Problems;
  return V;
}

template <typename Enum>
static bool fromName(const Value &V, ArrayRef<StringLiteral> Names, Enum &Out,
                     Path P) {
  const auto *It = find(Names, V.getAsString().value_or(""));
  if (It == Names.end()) {
    P.report("unknown name");
    return false;
  }
  Out = Enum(It - Names.begin());
  return true;
}

static bool fromJSON(const Value &V, Kind &K, Path P) {
  return fromName(V, kindNames(), K, P);
}

static bool fromJSON(const Value &V, Severity &S, Path P) {
  return fromName(V, severityNames(), S, P);
}

static bool mapCount(ObjectMapper &O, StringLiteral Name, unsigned &Out) {
  uint64_t Wide = 0;
  bool IsValid = O.mapOptional(Name, Wide);
  Out = Wide;
  return IsValid;
}

static bool fromJSON(const Value &V, Excerpt &E, Path P) {
  ObjectMapper O(V, P);
  if (!O || !O.map("block", E.Block) || !O.map("text", E.Text) ||
      !mapCount(O, "mark_begin", E.MarkBegin) ||
      !mapCount(O, "mark_end", E.MarkEnd))
    return false;
  if (E.MarkBegin <= E.MarkEnd && E.MarkEnd <= E.Text.size())
    return true;
  P.report("the mark lies outside the text");
  return false;
}

static bool fromJSON(const Value &V, Note &N, Path P) {
  ObjectMapper O(V, P);
  return O && O.map("message", N.Message) && O.map("at", N.At);
}

bool fromJSON(const Value &V, Finding &F, Path P) {
  ObjectMapper O(V, P);
  return O && O.map("kind", F.Is) && O.map("severity", F.Level) &&
         O.mapOptional("rule", F.Rule) && O.map("pass", F.Pass) &&
         O.map("message", F.Message) && O.map("at", F.At) &&
         O.mapOptional("notes", F.Notes) && O.map("confirmed", F.Confirmed) &&
         O.mapOptional("verifier_agrees", F.VerifierAgrees) &&
         O.map("file", F.File) && mapCount(O, "line", F.Line) &&
         O.map("function", F.Function) && O.mapOptional("target", F.Target) &&
         O.map("fingerprint", F.Fingerprint) &&
         O.mapOptional("replay", F.Replay) &&
         O.mapOptional("reproducer", F.Reproducer);
}

static bool fromJSON(const Value &V, Tally &T, Path P) {
  ObjectMapper O(V, P);
  return O && O.map("proved", T.Proved) && O.map("refuted", T.Refuted) &&
         O.map("unknown", T.Unknown);
}

bool fromJSON(const Value &V, Totals &T, Path P) {
  ObjectMapper O(V, P);
  std::vector<std::string> LivenessOnly;
  if (!O || !O.map("functions", T.Functions) || !O.map("proofs", T.Proofs) ||
      !O.mapOptional("liveness_only", LivenessOnly))
    return false;
  T.LivenessOnly = {LivenessOnly.begin(), LivenessOnly.end()};
  return true;
}

bool fromJSON(const Value &V, Problem &Out, Path P) {
  ObjectMapper O(V, P);
  return O && O.map("file", Out.File) && mapCount(O, "line", Out.Line) &&
         O.map("message", Out.Message);
}

bool fromJSON(const Value &V, Report &R, Path P) {
  ObjectMapper O(V, P);
  int Schema = 0;
  if (!O || !O.map("schema", Schema))
    return false;
  if (Schema != JsonSchema) {
    P.field("schema").report("written by a later regproof");
    return false;
  }
  if (V.getAsObject()->get("executions")) {
    Campaign &C = R.Fuzzed.emplace();
    if (!O.map("executions", C.Executions) || !O.map("invalid", C.Invalid) ||
        !O.map("traits", C.Traits) ||
        !O.map("transformations", C.Transformations))
      return false;
  }
  return O.map("targets", R.Targets) && O.map("findings", R.Findings) &&
         O.mapOptional("problems", R.Problems);
}

/// LLVM's parser recurses once for each level, and a report has fewer than ten.
static bool isNestedTooDeeply(StringRef Text) {
  unsigned Depth = 0;
  bool InString = false;
  for (size_t At = 0; At < Text.size() && Depth < 100; ++At)
    if (char C = Text[At]; C == '"')
      InString = !InString;
    else if (InString)
      At += C == '\\';
    else if (C == '[' || C == '{')
      ++Depth;
    else if ((C == ']' || C == '}') && Depth)
      --Depth;
  return Depth == 100;
}

Expected<Report> parseJson(StringRef Text) {
  Text.consume_front("\xEF\xBB\xBF");
  if (isNestedTooDeeply(Text))
    return createStringError("not a report: it is nested too deeply");
  Expected<Report> R = json::parse<Report>(Text, "report");
  if (!R)
    return createStringError("not a report: " + toString(R.takeError()));
  return R;
}

void writeJson(const Report &R, raw_ostream &OS) {
  OS << formatv("{0:2}\n", toJSON(R));
}

} // namespace regproof::reports
