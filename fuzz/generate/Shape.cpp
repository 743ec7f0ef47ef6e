#include "fuzz/generate/Shape.h"
#include "llvm/ADT/Sequence.h"

using namespace llvm;

namespace regproof::fuzz {

triage::Traits randomTraits(Random &Dice) {
  triage::Traits Chosen(Dice.next());
  // Most of what a pass can get wrong needs these.
  for (triage::trait::Id Often :
       {triage::trait::SubRegister, triage::trait::PartialDef,
        triage::trait::Loop})
    Chosen[Often] = Dice.percent(75);
  return Chosen;
}

FlowShape::FlowShape(Random &Dice, triage::Traits Allowed)
    : Succs(Dice.between(1, 7)) {
  unsigned Last = Succs.size() - 1;
  // One bit for each block that dominates it, while all edges lead forward.
  SmallVector<unsigned> Dominators(Succs.size(), ~0U);
  Dominators[0] = 0;
  bool HasLoop = false;
  for (unsigned B : seq(Last)) {
    Dominators[B] |= 1U << B;
    bool NextIsReached = Dominators[B + 1] != ~0U;
    Succs[B].push_back(
        NextIsReached && Dice.percent(50) ? Dice.between(B + 1, Last) : B + 1);
    unsigned Back = B ? Dice.between(1, B) : 0;
    if (Back && Allowed[triage::trait::Loop] && Dice.percent(50) &&
        (!HasLoop || Allowed[triage::trait::NestedLoop]) &&
        (Dominators[B] >> Back & 1 ||
         Allowed[triage::trait::IrreducibleLoop])) {
      Succs[B].push_back(Back);
      HasLoop = true;
    } else if (unsigned Ahead = Dice.between(B + 1, Last);
               Ahead != Succs[B][0] &&
               Dice.percent(Allowed[triage::trait::CriticalEdge] ? 90 : 40)) {
      Succs[B].push_back(Ahead);
    }
    for (unsigned To : Succs[B])
      if (To > B)
        Dominators[To] &= Dominators[B];
  }
}

} // namespace regproof::fuzz
