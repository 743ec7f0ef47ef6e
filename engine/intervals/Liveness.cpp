#include "engine/intervals/Liveness.h"
#include "engine/physical/Units.h"

using namespace llvm;

namespace regproof::engine {

Liveness::Liveness(const MachineFunction &MF)
    : MF(MF), MRI(MF.getRegInfo()), Slots(MF), Solver(Slots) {}

Liveness::RegInterval &Liveness::interval(Register Reg) {
  if (Reg.virtRegIndex() >= Intervals.size())
    Intervals.resize(MRI.getNumVirtRegs());
  return Intervals[Reg.virtRegIndex()];
}

Range Liveness::range(Register Reg) {
  std::optional<Range> Known = interval(Reg).Main;
  return Known ? *Known : range(mentions(Reg));
}

Range Liveness::range(const Mentions &All) {
  std::optional<Range> &Main = interval(All.reg()).Main;
  if (!Main) {
    SmallVector<RangeEvent, 32> Events;
    All.wholeEvents(Events);
    Main = solve(Events);
  }
  return *Main;
}

ArrayRef<LaneRange> Liveness::laneRanges(const Mentions &All) {
  ArrayRef<LaneRange> &Known = interval(All.reg()).Lanes;
  if (!Known.empty())
    return Known;
  SmallVector<LaneRange> Parts;
  SmallVector<RangeEvent, 32> Events;
  for (LaneBitmask Part : All.parts()) {
    Events.clear();
    All.laneEvents(Part, Events);
    Parts.push_back({Part, solve(Events)});
  }
  return Known = keep<LaneRange>(Parts);
}

void Liveness::solvePhysical() {
  const TargetRegisterInfo &TRI = *MRI.getTargetRegisterInfo();
  std::vector<SmallVector<RangeEvent, 0>> Events(TRI.getNumRegUnits());
  Masks.clear();
  for (const MachineBasicBlock &MBB : MF) {
    BlockId B = Slots.graph().id(MBB);
    if (MRI.tracksLiveness() && (B == 0 || MBB.isEHPad()))
      for (const auto &In : MBB.liveins())
        forEachUnit(TRI, In.PhysReg, In.LaneMask, [&](unsigned Unit) {
          Events[Unit].push_back({Slots.begin(B), B, RangeEvent::Write});
        });
    for (const MachineInstr &MI : MBB.instrs()) {
      if (MI.isDebugOrPseudoInstr())
        continue;
      CodeSlot At = Slots.slot(MI);
      for (const MachineOperand &MO : MI.operands()) {
        if (MO.isRegMask())
          Masks.push_back({At, MO.getRegMask()});
        if (!isPhysical(MO) || !(MO.isDef() || MO.readsReg()))
          continue;
        RangeEvent E{At.with(phaseOf(MO)), B,
                     MO.isDef() ? RangeEvent::Write : RangeEvent::Read};
        forEachUnit(TRI, MO.getReg(),
                    [&](unsigned Unit) { addEvent(Events[Unit], E); });
      }
    }
  }

  BitVector Reserved = reservedUnits(MF);
  Units.resize(Events.size());
  for (auto [Unit, Own] : enumerate(Events))
    if (!Own.empty() && !Reserved[Unit])
      Units[Unit] = solve(Own);
}

ArrayRef<Range> Liveness::unitRanges() {
  if (Units.empty())
    solvePhysical();
  return Units;
}

ArrayRef<MaskSite> Liveness::masks() {
  if (Units.empty())
    solvePhysical();
  return Masks;
}

BitVector Liveness::preservedAcross(Range Live) {
  BitVector Preserved(MRI.getTargetRegisterInfo()->getNumRegs(), true);
  ArrayRef<MaskSite> Sites = masks();
  for (const LiveSegment &Seg : Live) {
    // A call's own results begin after its mask, and its arguments end before.
    const MaskSite *Site = partition_point(Sites, [&](const MaskSite &Site) {
      return Seg.beginsAtDef() ? Site.At <= Seg.Begin : Site.At < Seg.Begin;
    });
    for (; Site != Sites.end() && Site->At < Seg.End; ++Site)
      Preserved.clearBitsNotInMask(Site->Mask);
  }
  return Preserved;
}

void Liveness::changed(Register Reg) {
  if (Reg.isPhysical())
    changedPhysical();
  else if (Reg && Reg.virtRegIndex() < Intervals.size())
    Intervals[Reg.virtRegIndex()] = {};
}

void Liveness::inserted(MachineInstr &MI) {
  // A new numbering takes in all instructions, also those still to be reported.
  if (!Slots.contains(MI) && !Slots.insert(MI))
    renumber();
}

void Liveness::inserted(MachineBasicBlock &MBB) {
  if (!Slots.insert(MBB))
    return renumber();
  // The new block took the tail of the one before it, and with it every value
  // that left that block by any edge.
  CodeSlot Label = Slots.begin(MBB);
  auto Crosses = [&](const LaneRange &Part) { return Part.Live.at(Label); };
  for (RegInterval &I : Intervals)
    if ((I.Main && I.Main->at(Label)) || any_of(I.Lanes, Crosses))
      I = {};
  Units.clear();
  for (MachineInstr &MI : MBB)
    inserted(MI);
}

void Liveness::renumber() {
  Slots = Numbering(MF);
  Intervals.clear();
  Units.clear();
  ++Generation;
}

} // namespace regproof::engine
