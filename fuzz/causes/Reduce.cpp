#include "fuzz/causes/Reduce.h"
#include "fuzz/causes/QuickShrink.h"
#include "fuzz/generate/Exotic.h"
#include "harness/input/Load.h"
#include "reports/Fingerprint.h"
#include "triage/Isolate.h"
#include "triage/reduce/ByRuns.h"
#include "triage/reduce/LitTest.h"
#include "triage/reduce/Llc.h"
#include "triage/reduce/WithRecipe.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace regproof::harness;
using regproof::reports::Finding;
using regproof::reports::Report;

namespace regproof::fuzz {

/// The traits that the fault was seen to need, as the name of its function.
static std::string shapeOf(const triage::Reduced &Small, const Recipe &How) {
  SmallVector<StringRef> Parts;
  if (Small.CopiesUndefined)
    Parts.push_back("undef");
  for (triage::trait::Id Id :
       {triage::trait::PartialDef, triage::trait::EarlyClobber,
        triage::trait::Bundle, triage::trait::Predicated,
        triage::trait::LandingPad})
    if (Small.Has[Id])
      Parts.push_back(triage::traitName(Id));
  if (is_contained(How.Options, ForcedLanes))
    Parts.push_back("forced-lanes");
  std::string Name = Parts.empty() ? "plain" : join(Parts, "_");
  std::ranges::replace(Name, '-', '_');
  return Name;
}

static void rename(triage::Reduced &Small, StringRef Name) {
  std::string Text;
  for (StringRef Line : split(StringRef(Small.Input.Bytes).rtrim(), '\n')) {
    auto [Before, After] = Line.split("@f(");
    Text += Line.starts_with("name:") ? ("name: " + Name).str()
            : After.empty() ? Line.str()
                            : (Before + "@" + Name + "(" + After).str();
    Text += '\n';
  }
  Small.Input.Bytes = std::move(Text);
  Small.Shows.Function = Name;
  reports::assignFingerprints(Small.Shows);
}

namespace {

class Filing {
public:
  Filing(Source Candidate, const Folder &Out, ArrayRef<FiledBug> Open,
         const CauseOptions &Options, double Seconds)
      : Candidate(std::move(Candidate)), Out(Out), Open(Open), Options(Options),
        Target(*targets::findDialect(Out.Target)), Base(Options.Base),
        Seconds(Seconds) {
    // No small function takes this long, and each step that hangs costs it.
    Base.Timeout = std::min(Base.Timeout, 1.0);
    Base.Judging.Proofs.Confirm = false;
  }

  Expected<Report> run();

private:
  /// The error of \p File, if it is like \p Goal.
  std::optional<Finding> errorLike(const Finding &Goal,
                                   const Source &File) const;
  /// Null if there is none.
  const FiledBug *bugWith(const RootCause &Root) const;
  std::optional<triage::Reduced> reduce(const Source &From, double Limit);
  std::optional<RootCause> rootBehindIR(const triage::Reduced &Small) const;
  Error noteSymptom(const FiledBug &Bug) const {
    return Bug.noteSymptom(CandidateSort::of(Candidate.Path).Symptom);
  }
  Expected<Report> file(triage::Reduced Small);

  const Source Candidate;
  const Folder &Out;
  ArrayRef<FiledBug> Open;
  const CauseOptions &Options;
  const targets::Dialect &Target;
  CheckOptions Base;
  const double Seconds;
  /// For the result of the last call of reduce.
  Recipe How;
};

} // namespace

std::optional<Finding> Filing::errorLike(const Finding &Goal,
                                         const Source &File) const {
  std::optional<Report> R = expectedToOptional(checkFile(File, Base));
  if (!R || R->Findings.empty() || R->Findings.front().Is != Goal.Is ||
      R->Findings.front().Pass != Goal.Pass)
    return std::nullopt;
  return R->Findings.front();
}

const FiledBug *Filing::bugWith(const RootCause &Root) const {
  const FiledBug *It = find_if(Open, [&](const FiledBug &Bug) {
    std::optional<KnownCause> Known = Bug.cause();
    return Known && Known->Root.Key == Root.Key;
  });
  return It == Open.end() ? nullptr : It;
}

std::optional<triage::Reduced> Filing::reduce(const Source &From,
                                              double Limit) {
  How = recipeIn(From.Bytes);
  return triage::reduceWithRecipe(From, How, Base, Options.loadsFor(How),
                                  std::chrono::duration<double>(Limit),
                                  /*KeepsDefined=*/true);
}

/// That of the machine code which the guilty pass gets, so that a fault from IR
/// meets the same one in MIR.
std::optional<RootCause>
Filing::rootBehindIR(const triage::Reduced &Small) const {
  CheckOptions Check = Base;
  Check.Judging.Prove &= Small.Shows.Is == reports::Kind::Miscompile;
  triage::Isolated Around = triage::isolate(Small.Input, Check, Small.Shows, 0);
  if (Around.Steps.empty())
    return std::nullopt;
  Recipe Alone{{Small.Shows.Pass}};
  std::optional<triage::Reduced> Mir = triage::reduceWithRecipe(
      {Candidate.Path, Source::MIR, Around.Steps.back().Mir}, Alone, Base,
      Options.loadsFor(Alone), std::chrono::duration<double>(Seconds / 2),
      /*KeepsDefined=*/true);
  if (!Mir || Mir->Shows.Pass != Small.Shows.Pass)
    return std::nullopt;
  return appraise(Mir->Input, Alone, Mir->Shows, Target).Root;
}

Expected<Report> Filing::file(triage::Reduced Small) {
  bool IsMir = Small.Input.Is == Source::MIR;
  Appraisal Worth = appraise(Small.Input, How, Small.Shows, Target);
  if (IsMir)
    rename(Small, shapeOf(Small, How));
  else
    Worth.Root = rootBehindIR(Small).value_or(Worth.Root);

  StringRef Extension = IsMir ? ".mir" : ".ll";
  const FiledBug *Known = bugWith(Worth.Root);
  FiledBug Bug =
      Known ? *Known
            : FiledBug(Out, Out.findings() + "/" + Small.Shows.Fingerprint +
                                Extension.str());
  if (Error E = noteSymptom(Bug))
    return E;
  // A variant that would not shrink tells nothing more.
  constexpr unsigned MostInVariant = 25;
  if (Known && (Bug.hasLike(Worth.Rank, Small.Shows) ||
                (IsMir && Small.Instructions > MostInVariant)))
    return Report();
  if (!IsMir && !triage::stopsLlc(Small.Shows))
    How = triage::stoppedAtFault(Small, How, Base);
  // A test is never replaced: a known list may hold its fingerprint.
  std::string Test = triage::litTest(Small, How, Base, Options.loadsFor(How));
  // Reducing asks only the prover, whose witness a run may yet dismiss.
  if (Small.Shows.isFromProver())
    if (std::optional<Report> R = expectedToOptional(
            checkOrRun({Candidate.Path, Small.Input.Is, Test}, Options.Base));
        R && R->Findings.empty())
      return Report();
  if (Error E = Known ? Bug.addVariant(Worth.Rank, Extension, Test)
                      : addFile(Bug.firstTest(), Test))
    return E;
  if (Error E = Bug.noteTest(Worth.Rank, Small.Shows, Worth.Root))
    return E;
  return replayBug(Bug, Target, Options);
}

Expected<Report> Filing::run() {
  Expected<Report> First = checkOrRun(Candidate, Base);
  if (!First)
    return Report{.Remarks = {toProblem(First.takeError(), Candidate.Path)}};
  // The fuzzer cannot tell a crash of its judges from one of the pass.
  if (First->Findings.empty() || First->Findings.front().Target != Out.Target)
    return Report{.Problems = First->Problems};
  const Finding &Goal = First->Findings.front();
  if (triage::isSeenOnlyByRuns(Goal)) {
    Base = triage::byRuns(Base, /*IsThorough=*/false);
    Base.Judging.NamedPasses = {Goal.Pass};
    Base.Timeout = RunTimeout;
  }

  if (Goal.Is == reports::Kind::Hang)
    Base.Timeout /= 5;

  std::optional<Source> Quick = quickShrink(Candidate, Target, Seconds);
  std::optional<Finding> Shows = Quick ? errorLike(Goal, *Quick) : std::nullopt;
  std::optional<triage::Reduced> Small;
  if (Shows) {
    Appraisal Worth = appraise(*Quick, recipeIn(Quick->Bytes), *Shows, Target);
    if (const FiledBug *Known = bugWith(Worth.Root);
        Known && Known->hasLike(Worth.Rank, *Shows)) {
      if (Error E = noteSymptom(*Known))
        return E;
      return Report();
    }
    // With no time, the reducer only tidies.
    Small = reduce(*Quick, 0);
  }
  if (!Small ||
      (!Small->IsSteady && triage::Llc(Candidate, Base, Options.loadsFor(How))
                               .dies(Candidate, recipeIn(Candidate.Bytes))))
    Small = reduce(Candidate, Seconds);
  // An error that comes and goes is kept as it is.
  if (!Small)
    How = recipeIn(Candidate.Bytes);
  return file(Small.value_or(triage::Reduced{Candidate, Goal}));
}

Expected<Report> fileCandidate(StringRef Path, const Folder &Out,
                               ArrayRef<FiledBug> Open,
                               const CauseOptions &Options, double Seconds) {
  Expected<Source> From = readSource(Path);
  if (!From)
    return Report{.Remarks = {toProblem(From.takeError(), Path)}};
  return Filing(std::move(*From), Out, Open, Options, Seconds).run();
}

} // namespace regproof::fuzz
