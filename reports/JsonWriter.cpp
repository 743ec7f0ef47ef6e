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
    O[jsonText(Name).getAsString()->str()] = Each;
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

static Value toJSON(const LineChange &C) {
  Object O;
  if (C.Before)
    O["before"] = *C.Before;
  if (C.After)
    O["after"] = *C.After;
  if (!C.Moved.empty())
    O["moved"] = C.Moved;
  return O;
}

static Value toJSON(const Drawing::Line &L) {
  return json::Array{L.Position, jsonText(L.Text)};
}

static Value toJSON(const Drawing::Span &S) {
  return json::Array{S.Begin, S.End};
}

Value toJSON(const Drawing::LinePair &L) {
  return json::Array{L.Before, L.After};
}

static Value toJSON(const Drawing::Track &T) {
  Object O{{"name", jsonText(T.Name)}, {"live", jsonMap(T.Live)}};
  if (!T.Registers.empty())
    O["registers"] = jsonTexts(T.Registers);
  return O;
}

static Value toJSON(const Drawing::Destiny &D) {
  return Object{
      {"name", jsonText(D.Name)}, {"how", D.How}, {"into", jsonTexts(D.Into)}};
}

static Value toJSON(const Drawing::FlowNode &B) {
  return Object{{"name", B.Name}, {"successors", B.Successors}};
}

Value toJSON(const Drawing &D) {
  Object O{{"function", jsonText(D.Function)},
           {"pass", jsonText(D.Pass)},
           {"before", D.Before},
           {"after", D.After},
           {"blocks", D.Blocks},
           {"tracks", D.Tracks}};
  if (D.Step.empty())
    return O;
  O["step"] = D.Step;
  O["whole"] = D.IsWhole;
  O["kept"] = D.Aligned.Kept;
  O["moved"] = D.Aligned.Moved;
  O["tracks_before"] = D.TracksBefore;
  O["became"] = D.Destinies;
  O["marks"] = jsonMap(D.Marks);
  if (!D.Target.empty()) {
    O["file"] = jsonText(D.File);
    O["target"] = D.Target;
  }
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
  for (auto [Name, Text] : {std::pair("reproducer", &F.Reproducer),
                            {"cause", &F.Cause},
                            {"input_digest", &F.InputDigest},
                            {"coarse_fingerprint", &F.CoarseFingerprint},
                            {"known", &F.KnownAs},
                            {"first_seen", &F.FirstSeen}})
    if (!Text->empty())
      O[Name] = jsonText(*Text);
  if (F.Rank)
    O["rank"] = F.Rank;
  if (!F.Bug.empty())
    O["bug"] = jsonText(F.Bug);
  if (!F.Variants.empty())
    O["variants"] = jsonTexts(F.Variants);
  if (F.IsDemanded)
    O["demanded"] = true;
  if (F.IsTested)
    O["tested"] = true;
  if (F.VerifierAgrees)
    O["verifier_agrees"] = true;
  if (F.Confirmed)
    O["confirmed"] = *F.Confirmed;
  if (F.ChangedLines) {
    O["changes"] = F.Changes;
    O["changed_lines"] = F.ChangedLines;
  }
  if (!F.Path.empty())
    O["path"] = F.Path;
  if (F.Picture)
    O["drawing"] = *F.Picture;
  return O;
}

static Value toJSON(const Tally &T) {
  Object O{
      {"proved", T.Proved}, {"refuted", T.Refuted}, {"unknown", T.Unknown}};
  if (T.Tested)
    O["tested"] = T.Tested;
  if (T.Run)
    O["run"] = T.Run;
  if (T.Unchanged)
    O["unchanged"] = *T.Unchanged;
  if (T.NeededZ3)
    O["needed_z3"] = *T.NeededZ3;
  return O;
}

Value toJSON(const Totals &T) {
  Object O{{"functions", T.Functions},
           {"proofs", jsonMap(T.Proofs)},
           {"liveness_only", jsonTexts(T.LivenessOnly)}};
  if (T.EndToEnd) {
    O["end_to_end"] = T.EndToEnd;
    O["proved_end_to_end"] = T.ProvedEndToEnd;
  }
  return O;
}

Value toJSON(const Problem &P) {
  Object O{{"file", jsonText(P.File)},
           {"line", P.Line},
           {"message", jsonText(P.Message)}};
  if (P.IsInternal)
    O["internal"] = true;
  return O;
}

static Value toJSON(Fate Is) { return FateNames[unsigned(Is)]; }

static Value jsonGroup(const Clearance &C,
                       const std::set<CheckedFunction> &Functions) {
  std::map<std::string, std::map<std::string, std::string>> ByFile;
  for (const CheckedFunction &F : Functions)
    ByFile[F.File][F.Name] = F.InputDigest;
  Object Files;
  for (const auto &[File, Digests] : ByFile)
    Files[jsonText(File).getAsString()->str()] = jsonMap(Digests);
  return Object{{"target", C.Target},
                {"sound", jsonTexts(C.Sound)},
                {"proved", jsonTexts(C.Proved)},
                {"functions", std::move(Files)}};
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

static Value toJSON(const CodeCost &C) {
  return Object{{"copies", C.Copies}, {"seconds", C.Seconds}};
}

static Value toJSON(const PatchFigures &F) {
  return Object{{"changed", F.Changed},
                {"changed_unreached", F.ChangedUnreached},
                {"unchanged_unreached", F.UnchangedUnreached},
                {"files_unreached", F.FilesUnreached},
                {"files_left_out", F.FilesLeftOut},
                {"baseline", F.Baseline},
                {"patched", F.Patched}};
}

static Value toJSON(const PastRun &R) {
  return Object{{"name", jsonText(R.Name)},
                {"errors", R.Errors},
                {"new_errors", R.NewErrors},
                {"targets", jsonMap(R.Targets)}};
}

static Value toJSON(const AimShare &S) {
  return Object{{"cases", S.Cases},
                {"seconds", S.Seconds},
                {"errors", S.Errors},
                {"repeats", S.Repeats}};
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
    if (!R.Fuzzed->Aims.empty()) {
      O["aims"] = jsonMap(R.Fuzzed->Aims);
      O["seconds_reducing"] = R.Fuzzed->SecondsReducing;
    }
  }
  O["findings"] = R.Findings;
  O["problems"] = R.Problems;
  O["inputs"] = jsonTexts(R.Inputs);
  if (!R.Date.empty()) {
    O["date"] = R.Date;
    O["llvm"] = jsonTexts(R.LLVMVersions);
  }
  if (!R.Shards.empty())
    O["shards"] = json::Array(R.Shards);
  if (!R.Drawings.empty())
    O["drawings"] = R.Drawings;
  if (!R.Remarks.empty())
    O["remarks"] = json::Array(R.Remarks);
  if (!R.Checked.empty())
    O["checked"] = json::Array(map_range(R.Checked, [](const auto &Group) {
      return jsonGroup(Group.first, Group.second);
    }));
  if (!R.AskedFunctions.empty())
    O["asked_functions"] = jsonMap(R.AskedFunctions);
  if (!R.AskedPasses.empty())
    O["asked_passes"] = jsonMap(R.AskedPasses);
  if (R.Compared) {
    O["fixed"] = R.Compared->Fixed;
    O["rate_changes"] = R.Compared->Rates;
    if (R.Compared->Patch)
      O["patch"] = *R.Compared->Patch;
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
