// Turns the generator of machine code away from the causes that it keeps
// meeting, and that of IR towards those which no IR has shown yet.

#ifndef REGPROOF_FUZZ_TRIAL_STEERING_H
#define REGPROOF_FUZZ_TRIAL_STEERING_H

#include "fuzz/generate/Generator.h"
#include "fuzz/trial/Symptom.h"

namespace regproof::fuzz {

class Steering {
public:
  Steering(llvm::ArrayRef<KnownCause> Causes, const llvm::TargetInstrInfo &TII);

  /// Whether a known cause explains \p Symptom, in a function that \p Has
  /// these. Each time that one does, it is avoided more often.
  bool noteIfRepeat(const std::string &Symptom, triage::Traits Has);

  /// For the next case. No cause is always avoided: it may hide another.
  Avoidance avoidance(Random &Dice) const;
  triage::Traits wantedFromIR(Random &Dice) const;

private:
  struct Hindrance {
    KnownCause Cause;
    std::vector<unsigned> Opcodes;
    unsigned Hits = 0;
  };
  std::vector<Hindrance> Hindrances;
};

} // namespace regproof::fuzz

#endif
