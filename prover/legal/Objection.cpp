#include "prover/legal/Objection.h"

using namespace llvm;

namespace regproof::prover {

using targets::LegalityRule, targets::Policy;

std::optional<Objection> findObjection(const Concerns &Before,
                                       const Concerns &After,
                                       bool LaysOutFrame) {
  std::optional<Objection> Gravest;
  auto Object = [&](Objection::Gravity Is, const LegalityRule &Rule,
                    const ConcernTally &Tally,
                    oracle::InstrId Objection::*Side) {
    if ((Gravest && Gravest->Is >= Is) || (LaysOutFrame && Rule.LapsesAtLayout))
      return;
    Gravest = {Is, Rule.Name, Rule.Clause.str()};
    if (!Tally.Detail.empty())
      Gravest->Message += (": " + Tally.Detail).str();
    (*Gravest).*Side = Tally.At;
  };

  for (const auto &[Id, Now] : After) {
    const LegalityRule &Rule = *Id.first;
    bool IsForbidden =
        Rule.Is == Policy::Illegal || Rule.Is == Policy::Misencoded;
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

std::optional<Objection> findUnmended(const Concerns &After, StringRef Pass) {
  for (const auto &[Id, Now] : After)
    if (const LegalityRule &Rule = *Id.first; Rule.MendedBy == Pass)
      return Objection{.Is = Objection::Error,
                       .Rule = Rule.Name,
                       .Message = (Rule.Clause + ", and none will").str(),
                       .After = Now.At};
  return std::nullopt;
}

} // namespace regproof::prover
