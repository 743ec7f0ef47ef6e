#include "workflows/compare/Agenda.h"

using namespace llvm;

namespace regproof::workflows {

/// An errand that is under way when the time is up is lost, and each pays for a
/// process and for reading its files.
constexpr size_t SmallFilesPerErrand = 50;
constexpr double CompileSecondsPerErrand = 2;
/// Every so many turns of the surveys go to unchanged functions.
constexpr unsigned SurveysPerSample = 8;

Agenda::Agenda(ArrayRef<ComparedFile> Files) {
  std::vector<Errand> OfSmall, OfLarge;
  for (const ComparedFile &S : Files) {
    std::vector<Errand> &Into = S.IsSmall ? OfSmall : OfLarge;
    if (!S.IsSmall || Into.empty() ||
        Into.back().Files.size() == SmallFilesPerErrand)
      Into.emplace_back();
    Into.back().Files.push_back(&S);
    append_range(Into.back().Arguments, S.Arguments);
    Figures.FilesUnreached += 1 + !S.Twin.empty();
  }
  // In turn, so that a short run sees some of each.
  for (size_t Index : seq(std::max(OfSmall.size(), OfLarge.size())))
    for (std::vector<Errand> *From : {&OfSmall, &OfLarge})
      if (Index < From->size())
        Waiting[Errand::Survey].push_back(std::move((*From)[Index]));
}

std::optional<Errand> Agenda::next() {
  auto *Queue = find_if(Waiting, [](auto &Q) { return !Q.empty(); });
  if (Queue == std::end(Waiting))
    return std::nullopt;
  // A fault in an analysis that no pass has acted on changes nothing.
  if (Queue == &Waiting[Errand::Survey] &&
      !Waiting[Errand::Unchanged].empty() && ++Surveys % SurveysPerSample == 0)
    Queue = &Waiting[Errand::Unchanged];
  Errand First = std::move(Queue->front());
  Queue->pop_front();
  return First;
}

size_t Agenda::size() const {
  size_t Count = 0;
  for (const std::deque<Errand> &Queue : Waiting)
    Count += Queue.size();
  return Count;
}

static bool isOfChanged(const Errand &E) {
  return E.For == Errand::Changed || E.For == Errand::ChangedTwin;
}

uint64_t &Agenda::unreached(const Errand &E) {
  return isOfChanged(E) ? Figures.ChangedUnreached : Figures.UnchangedUnreached;
}

void Agenda::plan(Errand E) {
  if (E.Arguments.empty())
    return;
  unreached(E) += E.Functions;
  Waiting[E.For].push_back(std::move(E));
}

void Agenda::checked(const Errand &E) { unreached(E) -= E.Functions; }

/// A small file joins the errand in \p Shared that is indexed by whether it has
/// changed.
void Agenda::planFile(const ComparedFile &S, FileSurvey &Old, FileSurvey &New,
                      Errand (&Shared)[2]) {
  for (const std::string &Function : make_first_range(Old.Code))
    New.Code.try_emplace(Function);
  std::vector<std::string> ByChange[2];
  for (const auto &[Function, Code] : New.Code)
    ByChange[Code != Old.Code[Function]].push_back(Function);
  bool AnyChanged = !ByChange[true].empty();

  // A function without a name cannot be picked, nor one that was not listed.
  if (S.IsSmall || New.Code.empty() ||
      New.Code.contains(harness::functionOption(""))) {
    Errand Alone{Shared[AnyChanged].For};
    Errand &Into = S.IsSmall ? Shared[AnyChanged] : Alone;
    append_range(Into.Arguments, S.Arguments);
    Into.Functions += New.Code.size();
    Figures.Changed += ByChange[true].size();
    return plan(std::move(Alone));
  }

  Figures.Changed += ByChange[true].size() * (1 + !S.Twin.empty());
  size_t Most = 1 + New.Code.size() * CompileSecondsPerErrand /
                        std::max(New.Cost.Seconds, CompileSecondsPerErrand);
  for (bool IsChanged : {false, true})
    for (ArrayRef Left = ByChange[IsChanged]; !Left.empty();) {
      // A wrong function costs seconds, and its author waits for the first.
      size_t Planned = ByChange[IsChanged].size() - Left.size();
      ArrayRef Some =
          Left.take_front(IsChanged ? std::min(Most, 4 + Planned) : Most);
      Left = Left.drop_front(Some.size());
      auto PlanOn = [&](std::vector<std::string> Words, Errand::Purpose For) {
        append_range(Words, Some);
        plan({For, std::move(Words), {}, Some.size()});
      };
      PlanOn(S.Arguments, IsChanged ? Errand::Changed : Errand::Unchanged);
      if (!S.Twin.empty())
        PlanOn({harness::pathArgument(S.Twin)},
               IsChanged ? Errand::ChangedTwin : Errand::UnchangedTwin);
    }
}

std::set<std::string>
Agenda::surveyed(const Errand &E, std::map<std::string, FileSurvey> Baseline,
                 std::map<std::string, FileSurvey> Patched) {
  std::set<std::string> LeftOut;
  Errand Shared[2] = {{Errand::Unchanged}, {Errand::Changed}};
  for (const ComparedFile *S : E.Files) {
    Figures.FilesUnreached -= 1 + !S->Twin.empty();
    FileSurvey &Old = Baseline[S->File], &New = Patched[S->File];
    if ((S->IsOptional && !Old.IsFit) || (S->MayNotFitPatched && !New.IsFit) ||
        (S->MayTripAssertion && New.Crashed)) {
      LeftOut.insert(S->File);
      continue;
    }
    if (S->IsRealCode)
      for (auto [Sum, More] : {std::pair(&Figures.Baseline, Old.Cost),
                               {&Figures.Patched, New.Cost}}) {
        Sum->Copies += More.Copies;
        Sum->Seconds += More.Seconds;
      }
    planFile(*S, Old, New, Shared);
  }
  for (Errand &Each : Shared)
    plan(std::move(Each));
  Figures.FilesLeftOut += LeftOut.size();
  return LeftOut;
}

} // namespace regproof::workflows
