#include "harness/capture/LLVMClaims.h"
#include "llvm/CodeGen/LiveIntervals.h"
#include "llvm/CodeGen/LivePhysRegs.h"
#include "llvm/CodeGen/LiveRegUnits.h"
#include "llvm/CodeGen/LiveVariables.h"

using namespace llvm;
using namespace regproof::oracle;

namespace regproof::harness {

namespace {

/// Turns LLVM's slot indexes into slots.
class SlotMap {
public:
  SlotMap(SlotIndexes &Indexes, const Capture &C);

  Range convert(const LiveRange &From) const {
    Range To;
    To.reserve(From.size());
    for (const LiveRange::Segment &Seg : From)
      To.push_back({convert(Seg.start), convert(Seg.end),
                    convert(Seg.valno ? Seg.valno->def : SlotIndex())});
    return To;
  }

private:
  /// LLVM numbers its list of indexes in steps of four, one for each phase.
  size_t entryOf(SlotIndex Index) const { return Zero.distance(Index) / 4; }
  Slot convert(SlotIndex Index) const;

  SlotIndex Zero;
  /// By entry. One without an instruction holds the gap after the one before.
  std::vector<Slot> Slots;
};

} // namespace

SlotMap::SlotMap(SlotIndexes &Indexes, const Capture &C)
    : Zero(Indexes.getZeroIndex()) {
  const Snapshot &S = *C.Code;
  Slots.reserve(entryOf(Indexes.getLastIndex()) + 1);
  auto Add = [&](SlotIndex Index, Slot To) {
    size_t Entry = entryOf(Index);
    if (Entry > Slots.size())
      Slots.resize(Entry,
                   Slots.empty() ? Slot() : Slots.back().with(Slot::Gap));
    if (Entry == Slots.size())
      Slots.push_back(To);
    else
      Slots[Entry] = To;
  };
  for (BlockId B : S.blocks()) {
    Add(Indexes.getMBBStartIdx(C.Blocks[B]), Slot::blockBegin(S, B));
    for (InstrId I : S.Blocks[B].instrs())
      if (Indexes.hasIndex(*C.Instrs[I]))
        Add(Indexes.getInstructionIndex(*C.Instrs[I], /*IgnoreBundle=*/true),
            Slot::at(S, I, Slot::Base));
    Add(Indexes.getMBBEndIdx(C.Blocks[B]), Slot::blockEnd(S, B));
  }
}

Slot SlotMap::convert(SlotIndex Index) const {
  if (!Index.isValid() || entryOf(Index) >= Slots.size())
    return Slots.back().with(Slot::Gap);
  Slot At = Slots[entryOf(Index)];
  if (At.phase() == Slot::Gap || Index.isBlock())
    return At;
  return At.with(Index.isEarlyClobber() ? Slot::EarlyClobber
                 : Index.isRegister()   ? Slot::Register
                                        : Slot::Dead);
}

IntervalClaim claimIntervals(const LiveIntervals &LIS, const Capture &C) {
  const Snapshot &S = *C.Code;
  SlotMap Slots(*LIS.getSlotIndexes(), C);
  IntervalClaim Claim;
  Claim.Intervals.reserve(S.VirtRegs.size());
  for (unsigned Index : seq<unsigned>(S.VirtRegs.size())) {
    Register R = Register::index2VirtReg(Index);
    if (!LIS.hasInterval(R))
      continue;
    const LiveInterval &From = LIS.getInterval(R);
    Interval &To = Claim.Intervals.emplace_back(
        Interval{Reg(R.id()), Slots.convert(From)});
    for (const LiveInterval::SubRange &Sub : From.subranges())
      To.Subs.push_back(
          {Lanes(Sub.LaneMask.getAsInteger()), Slots.convert(Sub)});
  }
  for (unsigned Index : seq<unsigned>(S.Machine->UnitRoots.size()))
    if (const LiveRange *From =
            LIS.getCachedRegUnit(static_cast<MCRegUnit>(Index)))
      Claim.Units.push_back({Unit(Index), Slots.convert(*From)});
  return Claim;
}

std::vector<VariableClaim> claimVariables(LiveVariables &LV, const Capture &C) {
  const Snapshot &S = *C.Code;
  // A kill may point to an erased instruction, so it is only looked up.
  DenseMap<const MachineInstr *, InstrId> Ids(C.Instrs.size());
  for (auto [Id, MI] : enumerate(C.Instrs))
    Ids[MI] = Id;

  std::vector<VariableClaim> Claims(S.VirtRegs.size());
  for (auto [Index, Claim] : enumerate(Claims)) {
    Claim.Register = Reg::virtualReg(Index);
    const LiveVariables::VarInfo &Info = LV.getVarInfo(Claim.Register.id());
    for (unsigned Number : Info.AliveBlocks)
      if (Number < C.BlockIds.size() && C.BlockIds[Number] != NoId)
        Claim.AliveBlocks.push_back(C.BlockIds[Number]);
    sort(Claim.AliveBlocks);
    for (const MachineInstr *MI : Info.Kills)
      if (auto It = Ids.find(MI); It != Ids.end())
        Claim.Kills.push_back(It->second);
  }
  return Claims;
}

/// \p UnitsOf reads the set that a \p Stepper holds.
template <typename Stepper, typename Fn>
static LiveSetClaim stepThrough(const MachineFunction &MF, const Capture &C,
                                Fn UnitsOf) {
  const Snapshot &S = *C.Code;
  Stepper Live(*MF.getSubtarget().getRegisterInfo());
  // LiveRegUnits looks at one instruction, be that the header of a bundle.
  constexpr bool StepsOverBundles = std::is_same_v<Stepper, LivePhysRegs>;
  LiveSetClaim Claim;
  Claim.AtEnd.reserve(S.Blocks.size());
  Claim.Before.resize(S.Instrs.size());
  for (BlockId B : S.blocks()) {
    Live.clear();
    Live.addLiveOuts(*C.Blocks[B]);
    Claim.AtEnd.push_back(UnitsOf(Live));
    InstrId End = S.Blocks[B].End;
    for (InstrId I : reverse(S.Blocks[B].instrs())) {
      if (S.Instrs[I].InsideBundle)
        continue;
      Live.stepBackward(*C.Instrs[I]);
      if (!StepsOverBundles)
        for (InstrId Inside : reverse(seq(I + 1, End)))
          Live.stepBackward(*C.Instrs[Inside]);
      Claim.Before[I] = UnitsOf(Live);
      End = I;
    }
  }
  return Claim;
}

LiveSetClaim claimLivePhysRegs(const MachineFunction &MF, const Capture &C) {
  const oracle::Target &Machine = *C.Code->Machine;
  return stepThrough<LivePhysRegs>(MF, C, [&](const LivePhysRegs &Live) {
    UnitSet Units;
    for (MCPhysReg R : Live)
      Units |= Machine.units(Reg(R));
    return Units;
  });
}

LiveSetClaim claimLiveRegUnits(const MachineFunction &MF, const Capture &C) {
  return stepThrough<LiveRegUnits>(MF, C, [&](const LiveRegUnits &Live) {
    return UnitSet(Live.getBitVector().getData()) & C.Code->Machine->AllUnits;
  });
}

} // namespace regproof::harness
