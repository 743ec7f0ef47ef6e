#include "targets/generic/Checks.h"
#include "targets/generic/Regions.h"

using namespace llvm;

namespace regproof::targets {

constexpr LegalityRule NewNeighbour{
    "sequence-changed", Policy::Doubtful,
    "a prefix is followed by another instruction than before", true};
constexpr LegalityRule NoLongerFirst{"sequence-changed", Policy::Kept,
                                     "a block no longer starts with its marker",
                                     true};
constexpr LegalityRule MisplacedLanding{
    "misplaced-landing", Policy::Illegal,
    "the mark for indirect branches is not where they land"};
constexpr LegalityRule BetweenExclusives{
    "between-exclusives", Policy::Illegal,
    "an access or call stands between an exclusive load and its store, which "
    "may then never succeed"};

static bool emits(const MachineInstr &MI) {
  return !MI.isMetaInstruction() && !MI.isBundle();
}

const MachineInstr *nextEmitted(const MachineInstr &MI) {
  const MachineInstr *Next = MI.getNextNode();
  while (Next && !emits(*Next))
    Next = Next->getNextNode();
  return Next;
}

const MachineInstr *previousEmitted(const MachineInstr &MI) {
  const MachineInstr *Previous = MI.getPrevNode();
  while (Previous && !emits(*Previous))
    Previous = Previous->getPrevNode();
  return Previous;
}

void checkGluedToNext(Inspection &In, const MachineInstr &MI) {
  const MachineInstr *Next = nextEmitted(MI);
  In.raise({NewNeighbour, &MI,
            hash_combine(MI.getOpcode(), Next ? Next->getOpcode() : ~0U)});
}

void checkStaysFirst(Inspection &In, const MachineInstr &MI) {
  const MachineBasicBlock &MBB = *MI.getParent();
  if (!previousEmitted(MI))
    In.raise({NoLongerFirst, &MI,
              hash_combine(MI.getOpcode(), MBB.isEntryBlock(),
                           MBB.hasAddressTaken(), MBB.isEHPad())});
}

void checkLandingMark(Inspection &In, const MachineInstr &MI) {
  checkStaysFirst(In, MI);
  const MachineInstr *Previous = previousEmitted(MI);
  if (Previous && !Previous->isCall(MachineInstr::IgnoreBundle))
    In.raise({MisplacedLanding, &MI});
}

static void checkExclusives(Inspection &In) {
  auto PartOf = [&](const MachineInstr &MI) {
    return In.factsOf(MI).Exclusive;
  };
  for (const MachineInstr *MI : findEnclosed(In.MF, PartOf))
    if (emits(*MI) && (MI->mayLoadOrStore(MachineInstr::IgnoreBundle) ||
                       MI->isCall(MachineInstr::IgnoreBundle)))
      In.raise({BetweenExclusives, MI});
}

void describeExclusive(RegionEdge Part, OpcodeFacts &Facts) {
  Facts.Exclusive = Part;
  if (Part == RegionEdge::Opens)
    Facts.FunctionChecks.push_back(checkExclusives);
}

} // namespace regproof::targets
