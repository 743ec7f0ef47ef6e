#include "reports/Json.h"

using namespace llvm;
using json::Object;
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
  Object O{{"block", E.Block},
           {"text", jsonText(E.Text)},
           {"mark_begin", E.MarkBegin},
           {"mark_end", E.MarkEnd}};
  if (E.Position)
    O["position"] = *E.Position;
  return O;
}

static Value toJSON(const Note &N) {
  Object O{{"message", jsonText(N.Message)}};
  if (N.At)
    O["at"] = *N.At;
  if (N.IsBefore)
    O["before"] = true;
  return O;
}

static Value toJSON(const Drawing::Line &L) {
  return json::Array{L.Position, jsonText(L.Text)};
}

static Value toJSON(const Drawing::Span &S) {
  return json::Array{S.Begin, S.End};
}

static Value toJSON(const Drawing::Track &T) {
  return Object{{"name", jsonText(T.Name)}, {"live", jsonMap(T.Live)}};
}

static Value toJSON(const Drawing::Block &B) {
  return Object{{"name", B.Name}, {"successors", B.Successors}};
}

Value toJSON(const Drawing &D) {
  return Object{{"function", jsonText(D.Function)},
                {"pass", jsonText(D.Pass)},
                {"before", D.Before},
                {"after", D.After},
                {"blocks", D.Blocks},
                {"tracks", D.Tracks}};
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
  if (!F.Path.empty())
    O["path"] = F.Path;
  if (F.Picture)
    O["drawing"] = *F.Picture;
  if (!F.KnownAs.empty())
    O["known"] = jsonText(F.KnownAs);
  return O;
}

static Value toJSON(const Tally &T) {
  return Object{
      {"proved", T.Proved}, {"refuted", T.Refuted}, {"unknown", T.Unknown}};
}

Value toJSON(const Totals &T) {
  return Object{{"functions", T.Functions},
                {"proofs", jsonMap(T.Proofs)},
                {"liveness_only", jsonTexts(T.LivenessOnly)}};
}

Value toJSON(const Problem &P) {
  return Object{{"file", jsonText(P.File)},
                {"line", P.Line},
                {"message", jsonText(P.Message)}};
}

static Value toJSON(const Shard &S) {
  return Object{{"index", S.Index}, {"count", S.Count}};
}

static Value toJSON(const FixedFault &F) {
  return Object{{"fingerprint", jsonText(F.Fingerprint)},
                {"description", jsonText(F.Description)}};
}

static Value toJSON(const RateChange &C) {
  return Object{{"target", C.Target},
                {"pass", C.Pass},
                {"before", C.Before},
                {"after", C.After},
                {"fell", C.fell()}};
}

static Value toJSON(const PastRun &R) {
  return Object{{"name", jsonText(R.Name)},
                {"errors", R.Errors},
                {"new_errors", R.NewErrors},
                {"targets", jsonMap(R.Targets)}};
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
  O["inputs"] = jsonTexts(R.Inputs);
  if (!R.Shards.empty())
    O["shards"] = json::Array(R.Shards);
  if (!R.Drawings.empty())
    O["drawings"] = R.Drawings;
  if (R.Compared) {
    O["fixed"] = R.Compared->Fixed;
    O["rate_changes"] = R.Compared->Rates;
  }
  if (!R.Trend.empty())
    O["trend"] = R.Trend;
  return V;
}

void writeJson(const Report &R, raw_ostream &OS) {
  // Indenting would make drawings, which are mostly numbers, five times as
  // long.
  OS << toJSON(R) << '\n';
}

} // namespace regproof::reports
