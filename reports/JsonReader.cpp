#include "reports/Json.h"

using namespace llvm;
using json::ObjectMapper;
using json::Path;
using json::Value;

namespace regproof::reports {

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

static bool fromJSON(const Value &V, Fate &Is, Path P) {
  return fromName(V, FateNames, Is, P);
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
      !mapCount(O, "mark_end", E.MarkEnd) || !O.map("position", E.Position))
    return false;
  if (E.MarkBegin <= E.MarkEnd && E.MarkEnd <= E.Text.size())
    return true;
  P.report("the mark lies outside the text");
  return false;
}

static bool fromJSON(const Value &V, Note &N, Path P) {
  ObjectMapper O(V, P);
  return O && O.map("message", N.Message) && O.map("at", N.At) &&
         O.mapOptional("before", N.IsBefore);
}

static bool fromJSON(const Value &V, LineChange &C, Path P) {
  ObjectMapper O(V, P);
  return O && O.map("before", C.Before) && O.map("after", C.After) &&
         O.mapOptional("moved", C.Moved);
}

template <typename A, typename B>
static bool fromPair(const Value &V, A &First, B &Second, Path P) {
  const json::Array *Both = V.getAsArray();
  if (Both && Both->size() == 2)
    return json::fromJSON((*Both)[0], First, P.index(0)) &&
           json::fromJSON((*Both)[1], Second, P.index(1));
  P.report("expected a pair");
  return false;
}

static bool fromJSON(const Value &V, Drawing::Line &L, Path P) {
  return fromPair(V, L.Position, L.Text, P);
}

static bool fromJSON(const Value &V, Drawing::Span &S, Path P) {
  return fromPair(V, S.Begin, S.End, P);
}

static bool fromJSON(const Value &V, Drawing::LinePair &L, Path P) {
  return fromPair(V, L.Before, L.After, P);
}

static bool fromJSON(const Value &V, Drawing::Destiny &D, Path P) {
  ObjectMapper O(V, P);
  return O && O.map("name", D.Name) && O.map("how", D.How) &&
         O.map("into", D.Into);
}

static bool fromJSON(const Value &V, Drawing::Track &T, Path P) {
  ObjectMapper O(V, P);
  return O && O.map("name", T.Name) && O.map("live", T.Live) &&
         O.mapOptional("registers", T.Registers);
}

static bool fromJSON(const Value &V, Drawing::FlowNode &B, Path P) {
  ObjectMapper O(V, P);
  return O && O.map("name", B.Name) && O.map("successors", B.Successors);
}

bool fromJSON(const Value &V, Drawing &D, Path P) {
  ObjectMapper O(V, P);
  return O && O.map("function", D.Function) && O.map("pass", D.Pass) &&
         O.map("before", D.Before) && O.map("after", D.After) &&
         O.map("blocks", D.Blocks) && O.map("tracks", D.Tracks) &&
         O.mapOptional("step", D.Step) && O.mapOptional("whole", D.IsWhole) &&
         O.mapOptional("kept", D.Aligned.Kept) &&
         O.mapOptional("moved", D.Aligned.Moved) &&
         O.mapOptional("tracks_before", D.TracksBefore) &&
         O.mapOptional("became", D.Destinies) &&
         O.mapOptional("marks", D.Marks) && O.mapOptional("file", D.File) &&
         O.mapOptional("target", D.Target);
}

template <typename T>
static bool mapSet(ObjectMapper &O, StringLiteral Name, std::set<T> &Out) {
  std::vector<T> All;
  bool IsValid = O.mapOptional(Name, All);
  Out.insert(All.begin(), All.end());
  return IsValid;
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
         O.mapOptional("coarse_fingerprint", F.CoarseFingerprint) &&
         O.mapOptional("input_digest", F.InputDigest) &&
         O.mapOptional("cause", F.Cause) &&
         O.mapOptional("demanded", F.IsDemanded) &&
         O.mapOptional("tested", F.IsTested) &&
         O.mapOptional("replay", F.Replay) &&
         O.mapOptional("reproducer", F.Reproducer) &&
         O.mapOptional("bug", F.Bug) && mapCount(O, "rank", F.Rank) &&
         O.mapOptional("variants", F.Variants) &&
         O.mapOptional("path", F.Path) && O.map("drawing", F.Picture) &&
         O.mapOptional("changes", F.Changes) &&
         mapCount(O, "changed_lines", F.ChangedLines) &&
         O.mapOptional("known", F.KnownAs) &&
         O.mapOptional("first_seen", F.FirstSeen);
}

static bool fromJSON(const Value &V, Tally &T, Path P) {
  ObjectMapper O(V, P);
  return O && O.map("proved", T.Proved) && O.map("refuted", T.Refuted) &&
         O.map("unknown", T.Unknown) && O.map("unchanged", T.Unchanged) &&
         O.map("needed_z3", T.NeededZ3) && O.mapOptional("tested", T.Tested) &&
         O.mapOptional("run", T.Run);
}

bool fromJSON(const Value &V, Totals &T, Path P) {
  ObjectMapper O(V, P);
  return O && O.map("functions", T.Functions) && O.map("proofs", T.Proofs) &&
         mapSet(O, "liveness_only", T.LivenessOnly) &&
         O.mapOptional("end_to_end", T.EndToEnd) &&
         O.mapOptional("proved_end_to_end", T.ProvedEndToEnd);
}

bool fromJSON(const Value &V, Problem &Out, Path P) {
  ObjectMapper O(V, P);
  return O && O.map("file", Out.File) && mapCount(O, "line", Out.Line) &&
         O.map("message", Out.Message) &&
         O.mapOptional("internal", Out.IsInternal);
}

namespace {
/// An element of `checked`.
struct CheckedGroup {
  Clearance Cleared;
  /// By file, and then by function.
  std::map<std::string, std::map<std::string, std::string>> Digests;

  friend bool fromJSON(const Value &V, CheckedGroup &G, Path P) {
    ObjectMapper O(V, P);
    return O && O.map("target", G.Cleared.Target) &&
           O.map("sound", G.Cleared.Sound) &&
           O.map("proved", G.Cleared.Proved) && O.map("functions", G.Digests);
  }
};
} // namespace

static bool mapChecked(ObjectMapper &O, Report &R) {
  std::vector<CheckedGroup> Groups;
  bool IsValid = O.mapOptional("checked", Groups);
  for (const CheckedGroup &G : Groups) {
    std::set<CheckedFunction> &Functions = R.Checked[G.Cleared];
    for (const auto &[File, Digests] : G.Digests)
      for (const auto &[Name, Digest] : Digests)
        Functions.insert({File, Name, Digest});
  }
  return IsValid;
}

static bool fromJSON(const Value &V, Shard &S, Path P) {
  ObjectMapper O(V, P);
  if (!O || !mapCount(O, "index", S.Index) || !mapCount(O, "count", S.Count))
    return false;
  if (S.Index >= S.Count)
    P.report("no such shard");
  return S.Index < S.Count;
}

static bool fromJSON(const Value &V, FixedFault &F, Path P) {
  ObjectMapper O(V, P);
  return O && O.map("fingerprint", F.Fingerprint) &&
         O.map("description", F.Description);
}

static bool fromJSON(const Value &V, RateChange &C, Path P) {
  ObjectMapper O(V, P);
  return O && O.map("target", C.Target) && O.map("pass", C.Pass) &&
         O.map("before", C.Before) && O.map("after", C.After);
}

static bool fromJSON(const Value &V, CodeCost &C, Path P) {
  ObjectMapper O(V, P);
  return O && O.map("copies", C.Copies) && O.map("seconds", C.Seconds);
}

static bool fromJSON(const Value &V, PatchFigures &F, Path P) {
  ObjectMapper O(V, P);
  return O && O.map("changed", F.Changed) &&
         O.map("changed_unreached", F.ChangedUnreached) &&
         O.map("unchanged_unreached", F.UnchangedUnreached) &&
         O.map("files_unreached", F.FilesUnreached) &&
         O.map("files_left_out", F.FilesLeftOut) &&
         O.map("baseline", F.Baseline) && O.map("patched", F.Patched);
}

static bool fromJSON(const Value &V, PastRun &R, Path P) {
  ObjectMapper O(V, P);
  return O && O.map("name", R.Name) && O.map("errors", R.Errors) &&
         O.map("new_errors", R.NewErrors) && O.map("targets", R.Targets);
}

static bool fromJSON(const Value &V, AimShare &S, Path P) {
  ObjectMapper O(V, P);
  return O && O.map("cases", S.Cases) && O.map("seconds", S.Seconds) &&
         O.map("errors", S.Errors) && O.map("repeats", S.Repeats);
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
        !O.map("transformations", C.Transformations) ||
        !O.mapOptional("aims", C.Aims) ||
        !O.mapOptional("seconds_reducing", C.SecondsReducing))
      return false;
  }
  if (V.getAsObject()->get("fixed")) {
    Comparison &C = R.Compared.emplace();
    if (!O.map("fixed", C.Fixed) || !O.map("rate_changes", C.Rates) ||
        !O.map("patch", C.Patch))
      return false;
  }
  return O.map("targets", R.Targets) && O.map("findings", R.Findings) &&
         O.mapOptional("problems", R.Problems) &&
         O.mapOptional("date", R.Date) && mapSet(O, "llvm", R.LLVMVersions) &&
         mapSet(O, "inputs", R.Inputs) && mapSet(O, "shards", R.Shards) &&
         mapSet(O, "remarks", R.Remarks) && mapChecked(O, R) &&
         O.mapOptional("asked_functions", R.AskedFunctions) &&
         O.mapOptional("asked_passes", R.AskedPasses) &&
         O.mapOptional("drawings", R.Drawings) &&
         O.mapOptional("trend", R.Trend);
}

bool isNestedTooDeeply(StringRef Text) {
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

} // namespace regproof::reports
