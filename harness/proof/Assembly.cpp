#include "harness/proof/Assembly.h"

using namespace llvm;

namespace regproof::harness {

/// Only the optimized pipeline is sure to mend these.
static bool awaitsMending(const ProofSubject &Code) {
  return any_of(make_first_range(Code.Legality), [](auto Id) {
    return Id.first->Is == targets::Policy::Doubtful &&
           !Id.first->MendedBy.empty();
  });
}

bool assembles(const ProofSubject &Code) {
  if (!Code.Runnable)
    return false;
  std::optional<std::string> Complaint =
      expectedToOptional(Code.Runnable->complaint());
  return Complaint && Complaint->empty();
}

void checkAssembles(ProofResult &Result, const ProofSubject &Before,
                    const ProofSubject &After) {
  if (Result.Verdict == ProofResult::Refuted || !Before.Runnable ||
      !After.Runnable || awaitsMending(After))
    return;
  Expected<std::string> Complaint = After.Runnable->complaint();
  bool IsRejected = Complaint && !Complaint->empty();
  std::string Why = Complaint ? *Complaint : toString(Complaint.takeError());
  // The plain way of finishing may be at fault, and not the code.
  if (Why.empty() || (!IsRejected && Result.Verdict != ProofResult::Proved) ||
      !assembles(Before))
    return;
  std::vector<std::string> Notes;
  if (Result.Verdict == ProofResult::Proved)
    Notes.emplace_back(OverruledProof);
  else
    Notes.push_back("the proof had failed: " + Result.Message + " [" +
                    Result.Rule + "]");
  Result = {.Verdict = IsRejected ? ProofResult::Refuted : ProofResult::Unknown,
            .Message = IsRejected
                           ? "the code no longer assembles: " + Why
                           : "only the first side can be compiled on: " + Why,
            .Rule = IsRejected ? "not-assembled" : "not-compiled",
            .Before = Result.Before,
            .After = Result.After,
            .Notes = std::move(Notes),
            .HasObjection = true,
            .NeededZ3 = Result.NeededZ3,
            .WasRun = Result.WasRun};
}

} // namespace regproof::harness
