// Shares out a campaign's time among its aims and its candidates. It starts
// nothing and reads no clock, so that its choices can be tested.

#ifndef REGPROOF_FUZZ_CAMPAIGN_TIMETABLE_H
#define REGPROOF_FUZZ_CAMPAIGN_TIMETABLE_H

#include "fuzz/causes/Folder.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"

namespace regproof::fuzz {

struct SliceOrder {
  Aim At;
  /// One of these is 0.
  double Seconds;
  unsigned Cases;
};

class Timetable {
public:
  /// The arguments are those of CampaignOptions. \p Filed are the symptoms that
  /// any target's bugs have shown, which are reduced after the others.
  Timetable(llvm::ArrayRef<Aim> Aims, double Seconds, unsigned Runs,
            unsigned Jobs, llvm::StringSet<> Filed = {});

  /// \p Now counts from the start of the campaign.
  std::optional<SliceOrder> nextSlice(double Now);
  /// \returns false if the aim has had no case for so many slices that it never
  /// will.
  bool finishSlice(const SliceOrder &Order, double Took, uint64_t Cases);

  /// The one of \p Candidates to reduce now, if any. Until the campaign
  /// \p HasFinding, no error waits for want of time.
  std::optional<std::string>
  nextCandidate(llvm::ArrayRef<std::string> Candidates, double Now,
                bool HasFinding);
  double secondsForCandidate(double Now) const;
  void finishCandidate(double Took);

  /// Whether no error like this candidate has been reduced.
  bool isNews(llvm::StringRef Candidate) const;
  double secondsReducing() const { return Reducing; }

private:
  struct Account {
    unsigned Weight = 0;
    /// With the slices that are running.
    double Seconds = 0;
    uint64_t Cases = 0;
    unsigned Slices = 0, Barren = 0;
  };

  bool hasTimeFor(llvm::StringRef Candidate, double Now) const;

  const double Seconds;
  const unsigned Runs, Jobs, Weights;
  const llvm::StringSet<> Filed;
  llvm::MapVector<Aim, Account> Accounts;
  unsigned SlicesRunning = 0;
  double Fuzzing = 0, Reducing = 0;
  bool IsReducing = false;
  llvm::StringSet<> Taken;
  /// By symptom.
  llvm::StringMap<unsigned> Tries;
};

} // namespace regproof::fuzz

#endif
