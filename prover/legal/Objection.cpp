#include "prover/legal/Objection.h"

using namespace llvm;

namespace regproof::prover {

using targets::LegalityRule, targets::Policy;

std::optional<Objection> findObjection(const Concerns &Before,
                                       const Concerns &After, bool LaysOutFrame,
                                       function_ref<bool()> Assembles) {
  std::optional<Objection> Gravest;
  auto Object = [&](Objection::Gravity Is, const LegalityRule &Rule,
                    const ConcernTally &Tally,
                    oracle::InstrId Objection::*Side) {
    bool AsksAssembler = Rule.Is == Policy::Assembled;
    if ((Gravest && Gravest->Is >= Is) ||
        (LaysOutFrame && Rule.LapsesAtLayout) || (AsksAssembler && Assembles()))
      return;
    Gravest = {.Is = Is,
               .Rule = Rule.Name,
               .Message = Rule.Clause.str(),
               .AsksAssembler = AsksAssembler};
    if (!Tally.Detail.empty())
      Gravest->Message += (": " + Tally.Detail).str();
    (*Gravest).*Side = Tally.At;
  };

  for (const auto &[Id, Now] : After) {
    const LegalityRule &Rule = *Id.first;
    bool IsForbidden =
        Rule.Is == Policy::Illegal || Rule.Is == Policy::Misencoded;
    if (Rule.Is == Policy::Passing)
      continue;
    if (Rule.Is == Policy::Untrue)
      Object(Objection::VoidsModel, Rule, Now, &Objection::After);
    else if (Rule.Is == Policy::Unmodelled ||
             (Rule.Is != Policy::Kept && !Now.IsPrecedent &&
              Now.Count > Before.lookup(Id).Count))
      Object(IsForbidden ? Objection::Error : Objection::Doubt, Rule, Now,
             &Objection::After);
  }
  for (const auto &[Id, Then] : Before) {
    const LegalityRule &Rule = *Id.first;
    bool MustStay = Rule.Is == Policy::Kept || Rule.Is == Policy::Fixed;
    if (Rule.Is == Policy::Misencoded || Rule.Is == Policy::Untrue)
      Object(Objection::VoidsModel, Rule, Then, &Objection::Before);
    else if (Rule.Is == Policy::Unmodelled ||
             (MustStay && After.lookup(Id).Count < Then.Count))
      Object(Objection::Doubt, Rule, Then, &Objection::Before);
  }
  return Gravest;
}

std::optional<Objection>
findUnmended(const Concerns &After, ArrayRef<StringRef> Passes, bool Changed) {
  for (const auto &[Id, Now] : After) {
    const LegalityRule &Rule = *Id.first;
    bool IsPassing = Rule.Is == Policy::Passing;
    if (Rule.MendedBy == Passes.back() ||
        (IsPassing && Changed && is_contained(Passes, Rule.MendedBy)))
      return Objection{.Is = IsPassing ? Objection::Doubt : Objection::Error,
                       .Rule = Rule.Name,
                       .Message = (Rule.Clause + ", and none will").str(),
                       .After = Now.At};
  }
  return std::nullopt;
}

} // namespace regproof::prover
