#include "fuzz/trial/Steering.h"

using namespace llvm;

namespace regproof::fuzz {

Steering::Steering(ArrayRef<KnownCause> Causes, const TargetInstrInfo &TII) {
  for (const KnownCause &Cause : Causes) {
    Hindrance &New = Hindrances.emplace_back(Hindrance{Cause});
    if (!Cause.Root.Opcodes.empty())
      for (unsigned Opcode : seq(TII.getNumOpcodes()))
        if (is_contained(Cause.Root.Opcodes, TII.getName(Opcode)))
          New.Opcodes.push_back(Opcode);
  }
}

bool Steering::noteIfRepeat(const std::string &Symptom, triage::Traits Has) {
  bool IsRepeat = false;
  for (Hindrance &Each : Hindrances)
    if (Each.Cause.explains(Symptom, Has)) {
      ++Each.Hits;
      IsRepeat = true;
    }
  return IsRepeat;
}

Avoidance Steering::avoidance(Random &Dice) const {
  Avoidance Avoid;
  // One throw for all, or many causes that need one trait would shut it out.
  unsigned Throw = Dice.below(100);
  for (const Hindrance &Each : Hindrances)
    if (Throw < std::min(Each.Hits * 15, 75U)) {
      Avoid.Traits |= Each.Cause.Root.Needs;
      append_range(Avoid.Opcodes, Each.Opcodes);
    }
  return Avoid;
}

triage::Traits Steering::wantedFromIR(Random &Dice) const {
  if (Hindrances.empty() || Dice.percent(50))
    return {};
  const KnownCause &Sought = Dice.pick(Hindrances).Cause;
  if (Sought.showsFromIR() || Sought.Root.Needs.none())
    return {};
  // IR gets sub-registers from vectors and wide integers.
  return triage::Traits(Sought.Root.Needs)
      .set(triage::trait::SubRegister)
      .set(triage::trait::Tuple);
}

} // namespace regproof::fuzz
