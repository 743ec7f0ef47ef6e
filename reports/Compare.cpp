#include "reports/Compare.h"
#include "reports/Fingerprint.h"
#include "reports/Text.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace regproof::reports {

/// Whether \p File is what the earlier run called \p Old, as it is in another
/// checkout.
static bool mayHaveMoved(const std::string &Old, StringRef File,
                         const Report &Now) {
  return !Now.Inputs.contains(Old) &&
         sys::path::filename(Old) == sys::path::filename(File);
}

static bool isSameFault(const Finding &Old, const Finding &New,
                        const Report &Now) {
  bool IsSameFile = Old.File == New.File;
  if (hasOnlyCoarseFingerprint(Old) || hasOnlyCoarseFingerprint(New))
    return coarseFingerprint(Old) == coarseFingerprint(New) &&
           (IsSameFile || (mayHaveMoved(Old.File, New.File, Now) &&
                           Old.At.value_or(Excerpt()).Text ==
                               New.At.value_or(Excerpt()).Text));
  // Its file identifies a function that has been edited since.
  if (IsSameFile)
    return StringRef(Old.Fingerprint).substr(SiteLength) ==
           StringRef(New.Fingerprint).substr(SiteLength);
  return Old.Fingerprint == New.Fingerprint && !Now.Inputs.contains(Old.File);
}

namespace {

/// The findings of the earlier run that none of this one has matched yet.
class Unmatched {
public:
  Unmatched(const Report &Earlier, const Report &Now) : Now(Now) {
    for (const Finding &F : Earlier.Findings)
      Left[{F.Function, F.Pass, F.Target}].push_back(&F);
  }

  /// Prefers a match in the same file. Null if there is none.
  const Finding *take(const Finding &F) {
    std::vector<const Finding *> &Alike = Left[{F.Function, F.Pass, F.Target}];
    for (bool AnyFile : {false, true})
      if (auto It = find_if(Alike,
                            [&](const Finding *Old) {
                              return (AnyFile || Old->File == F.File) &&
                                     isSameFault(*Old, F, Now);
                            });
          It != Alike.end()) {
        const Finding *Match = *It;
        Alike.erase(It);
        return Match;
      }
    return nullptr;
  }

  std::vector<const Finding *> errors() const {
    std::vector<const Finding *> Errors;
    for (const auto &Alike : make_second_range(Left))
      copy_if(Alike, std::back_inserter(Errors),
              std::mem_fn(&Finding::isError));
    return Errors;
  }

private:
  const Report &Now;
  std::map<std::array<StringRef, 3>, std::vector<const Finding *>> Left;
};

} // namespace

static bool isCleared(const Finding &Old, const Report &Now) {
  auto IsItsFunction = [&](const CheckedFunction &F) {
    return F.Name == Old.Function &&
           (F.File == Old.File || (F.InputDigest == Old.InputDigest &&
                                   mayHaveMoved(Old.File, F.File, Now)));
  };
  return any_of(Now.Checked, [&](const auto &Group) {
    const auto &[Cleared, Functions] = Group;
    return Cleared.Target == Old.Target &&
           is_contained(Old.isFromProver() ? Cleared.Proved : Cleared.Sound,
                        Old.Pass) &&
           any_of(Functions, IsItsFunction);
  });
}

/// Those of \p Sites at which \p Now found the pass right, and never otherwise.
static StringSet<> clearedSites(StringSet<> Sites, const Report &Now) {
  for (const Finding &F : Now.Findings)
    if (F.Level != Severity::Warning)
      Sites.erase(F.Fingerprint.substr(0, SiteLength));
  StringSet<> Found;
  if (Sites.empty())
    return Found;
  for (const auto &[Cleared, Functions] : Now.Checked)
    for (bool OfProver : {false, true})
      for (const CheckedFunction &F : Functions)
        for (StringRef Pass : OfProver ? Cleared.Proved : Cleared.Sound)
          if (std::string Site =
                  siteOf(Cleared.Target, F.Name, F.InputDigest, Pass, OfProver);
              Sites.contains(Site))
            Found.insert(Site);
  return Found;
}

/// Rates over different functions say nothing about each other.
static std::vector<RateChange> rateChanges(const Report &Earlier,
                                           const Report &Now) {
  std::vector<RateChange> Changes;
  for (const auto &[Target, Sum] : Now.Targets) {
    auto Old = Earlier.Targets.find(Target);
    if (Old == Earlier.Targets.end() || Old->second.Functions != Sum.Functions)
      continue;
    for (const auto &[Pass, After] : Sum.Proofs) {
      auto It = Old->second.Proofs.find(Pass);
      if (It == Old->second.Proofs.end())
        continue;
      RateChange C{Target, Pass, It->second, After};
      // The same functions most likely had as many changed steps then as now.
      for (auto [Lacks, Has] :
           {std::pair(&C.Before, &C.After), std::pair(&C.After, &C.Before)})
        if (!Lacks->Unchanged && Has->Unchanged)
          Lacks->Unchanged =
              Lacks->total() - std::min(Lacks->total(), Has->changed());
      if (C.fell() || C.Before.changedAndProved() * C.After.changed() !=
                          C.After.changedAndProved() * C.Before.changed())
        Changes.push_back(std::move(C));
    }
  }
  return Changes;
}

void followRenaming(Report &Earlier, const Report &Now, const std::string &From,
                    const std::string &To) {
  if (none_of(make_second_range(Now.Targets),
              [&](const Totals &Sum) { return Sum.Proofs.contains(To); }))
    return;
  for (Totals &Sum : make_second_range(Earlier.Targets))
    if (auto Rate = Sum.Proofs.extract(From)) {
      Rate.key() = To;
      Sum.Proofs.insert(std::move(Rate));
    }
  // A fingerprint holds the pass.
  std::map<std::array<std::string, 3>, std::vector<Finding>> ByFunction;
  for (const Finding &F : Earlier.Findings)
    if (F.Pass == From)
      ByFunction[{F.File, F.Function, F.Target}].emplace_back(F).Pass = To;
  erase_if(Earlier.Findings, [&](const Finding &F) { return F.Pass == From; });
  for (std::vector<Finding> &Renamed : make_second_range(ByFunction)) {
    assignFingerprints(Renamed);
    append_range(Earlier.Findings, Renamed);
  }
}

size_t countNewErrors(const Report &Now, const Report &Earlier) {
  Unmatched Old(Earlier, Now);
  return count_if(Now.Findings, [&](const Finding &F) {
    return F.isError() && !Old.take(F);
  });
}

void compare(Report &Now, const Report &Earlier, bool EarlierExcuses,
             const KnownFaults &Known) {
  Unmatched Old(Earlier, Now);
  KnownFaults Unseen = Known;
  for (Finding &F : Now.Findings) {
    bool IsOld = Old.take(F);
    Unseen.erase(F.Fingerprint);
    auto Listed = Known.find(F.Fingerprint);
    F.KnownAs = Listed != Known.end()     ? Listed->second
                : IsOld && EarlierExcuses ? "the baseline has it too"
                                          : "";
  }

  Comparison &Result = Now.Compared.emplace();
  for (const Finding *F : Old.errors()) {
    Unseen.erase(F->Fingerprint);
    if (isCleared(*F, Now))
      Result.Fixed.push_back({F->Fingerprint, F->Pass + " in '" + F->Function +
                                                  "' of " + F->File + ": " +
                                                  F->Message});
  }
  StringSet<> Sites;
  for (const std::string &Fingerprint : make_first_range(Unseen))
    Sites.insert(Fingerprint.substr(0, SiteLength));
  Sites = clearedSites(std::move(Sites), Now);
  for (const auto &[Fingerprint, Reason] : Unseen)
    if (Sites.contains(Fingerprint.substr(0, SiteLength)))
      Result.Fixed.push_back({Fingerprint, Reason});
  Result.Rates = rateChanges(Earlier, Now);
}

std::vector<Finding> dateErrors(Report &Now, const Report &Earlier,
                                StringRef Name) {
  Unmatched Old(Earlier, Now);
  for (Finding &F :
       make_filter_range(Now.Findings, std::mem_fn(&Finding::isError)))
    if (const Finding *Same = Old.take(F))
      F.FirstSeen = Same->FirstSeen;
    else if (F.FirstSeen.empty())
      F.FirstSeen = Name;
  std::vector<Finding> Absent;
  for (const Finding *F : Old.errors())
    Absent.push_back(*F);
  return Absent;
}

static std::string growth(double From, double To) {
  double Percent = From ? 100 * (To / From - 1) : 0;
  return formatv("({0}{1:F2}%)", Percent < 0 ? "" : "+", Percent);
}

std::vector<std::string> describe(const PatchFigures &Figures) {
  std::vector<std::string> Lines{"The patch changes the code of " +
                                 counted(Figures.Changed, "function")};
  if (Figures.ChangedUnreached || Figures.UnchangedUnreached ||
      Figures.FilesUnreached)
    Lines.push_back(
        formatv("Not reached in the time: {0}, {1}, and {2} not yet compiled",
                counted(Figures.ChangedUnreached, "changed function"),
                counted(Figures.UnchangedUnreached, "unchanged function"),
                counted(Figures.FilesUnreached, "file")));
  if (Figures.FilesLeftOut)
    Lines.push_back("Left out: " + counted(Figures.FilesLeftOut, "file") +
                    " that one of the two LLVMs cannot run");
  if (const CodeCost &Old = Figures.Baseline, &New = Figures.Patched;
      Old.Seconds) {
    Lines.push_back(formatv("Copies left in real code: {0} -> {1} {2}",
                            Old.Copies, New.Copies,
                            growth(Old.Copies, New.Copies)));
    Lines.push_back(
        formatv("Compile time of real code: {0:F2} s -> {1:F2} s {2}",
                Old.Seconds, New.Seconds, growth(Old.Seconds, New.Seconds)));
  }
  return Lines;
}

} // namespace regproof::reports
