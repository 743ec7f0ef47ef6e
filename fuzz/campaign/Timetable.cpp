#include "fuzz/campaign/Timetable.h"

using namespace llvm;

namespace regproof::fuzz {

/// Of all workers' time: for reducing, and of that for errors that are probably
/// known.
constexpr double ReducingShare = 0.2, RepeatsShare = 0.05;
/// What a slice needs to start, and a candidate to be filed.
constexpr double ShortestSlice = 0.3, ShortestReduction = 0.8,
                 ShortestIRReduction = 4;

Timetable::Timetable(ArrayRef<Aim> Aims, double Seconds, unsigned Runs,
                     unsigned Jobs, StringSet<> Filed)
    : Seconds(Seconds), Runs(Runs), Jobs(Jobs), Weights(Aims.size()),
      Filed(std::move(Filed)) {
  for (Aim At : Aims)
    ++Accounts[At].Weight;
}

std::optional<SliceOrder> Timetable::nextSlice(double Now) {
  auto &[At, Next] = *std::ranges::min_element(Accounts, {}, [&](auto &Entry) {
    const Account &A = Entry.second;
    return Runs ? double(A.Cases) : A.Seconds / A.Weight;
  });
  SliceOrder Order{At};
  if (Runs) {
    if (Next.Cases >= Runs)
      return std::nullopt;
    Order.Cases = Runs - Next.Cases;
  } else {
    // The end is kept for what the last slice finds.
    double Left = Seconds - std::min(Seconds / 25, 5.0) - Now;
    if (Left < ShortestSlice && Next.Slices)
      return std::nullopt;
    // Each slice starts with its corpus, so it should be long; but only the
    // next knows what it has found. Rounds shorten towards the end, to finish
    // even.
    double Round = std::min({Seconds * 0.4, 240.0, std::max(Left * 0.8, 5.0)});
    Order.Seconds = std::clamp(Round * Jobs * Next.Weight / Weights,
                               ShortestSlice, std::max(Left, ShortestSlice));
  }
  Next.Seconds += Order.Seconds;
  Next.Cases += Order.Cases;
  ++Next.Slices;
  ++SlicesRunning;
  return Order;
}

bool Timetable::finishSlice(const SliceOrder &Order, double Took,
                            uint64_t Cases) {
  constexpr unsigned MostBarren = 5;
  Account &Of = Accounts[Order.At];
  Of.Seconds += Took - Order.Seconds;
  Of.Cases += Cases - Order.Cases;
  Of.Barren = Cases ? 0 : Of.Barren + 1;
  Fuzzing += Took;
  --SlicesRunning;
  return Of.Barren < MostBarren;
}

bool Timetable::isNews(StringRef Candidate) const {
  CandidateSort Sort = CandidateSort::of(Candidate);
  // Nothing is known of what ended a fuzz target.
  return Sort.Is == CandidateSort::Death
             ? !Taken.contains(Candidate)
             : Sort.Is != CandidateSort::Repeat && !Tries.lookup(Sort.Symptom);
}

static bool isFromIR(StringRef Candidate) { return Candidate.ends_with(".ll"); }

bool Timetable::hasTimeFor(StringRef Candidate, double Now) const {
  double Takes = isFromIR(Candidate) ? ShortestIRReduction : ShortestReduction;
  // Causes that are known early steer the rest, so reducing may run ahead.
  double Whole = Seconds * Jobs;
  double Allowed = (isNews(Candidate) ? ReducingShare : RepeatsShare) *
                   std::min(Whole, Fuzzing * 1.25 + Whole / 5);
  return !Runs && Reducing + Takes <= Allowed && Now + Takes <= Seconds;
}

std::optional<std::string>
Timetable::nextCandidate(ArrayRef<std::string> Candidates, double Now,
                         bool HasFinding) {
  // With a fixed number of cases, what is reduced must not depend on timing.
  if (IsReducing ||
      (Runs && (SlicesRunning || any_of(Accounts, [&](auto &Entry) {
                  return Entry.second.Cases < Runs;
                }))))
    return std::nullopt;
  // Each aim's first slice comes first, lest time run out before it.
  bool OwesNews = (Runs || !HasFinding) && all_of(Accounts, [](auto &Entry) {
                    return Entry.second.Slices;
                  });
  auto Due = to_vector(make_filter_range(Candidates, [&](StringRef Path) {
    return !Taken.contains(Path) &&
           (hasTimeFor(Path, Now) || (OwesNews && isNews(Path)));
  }));
  if (Due.empty())
    return std::nullopt;
  std::string Path = std::ranges::min(Due, {}, [&](StringRef Each) {
    CandidateSort Sort = CandidateSort::of(Each);
    return std::tuple(!isNews(Each), Sort.Is == CandidateSort::Repeat,
                      Tries.lookup(Sort.Symptom), Filed.contains(Sort.Symptom),
                      !isFromIR(Each), Sort.Is);
  });
  ++Tries[CandidateSort::of(Path).Symptom];
  Taken.insert(Path);
  IsReducing = true;
  return Path;
}

double Timetable::secondsForCandidate(double Now) const {
  constexpr double Least = 1, Most = 20;
  double Left =
      std::min(Seconds - Now, ReducingShare * Seconds * Jobs - Reducing);
  // The rest is for the checks before and after.
  return Runs ? Most : std::clamp(Left / 2, Least, Most);
}

void Timetable::finishCandidate(double Took) {
  Reducing += Took;
  IsReducing = false;
}

} // namespace regproof::fuzz
