#include "harness/capture/EngineClaims.h"
#include "engine/intervals/Liveness.h"
#include "engine/physical/LiveUnits.h"

using namespace llvm;

namespace regproof::harness {

/// \p Neutral translates one of the engine's slots.
template <typename Fn>
static oracle::IntervalClaim
claimIntervals(engine::Liveness &Live, const oracle::Capture &C, Fn Neutral) {
  const oracle::Snapshot &S = *C.Code;
  auto Convert = [&](engine::Range From, oracle::Range &To) {
    To.reserve(From.size());
    for (const engine::LiveSegment &Seg : From)
      To.push_back({Neutral(Seg.Begin), Neutral(Seg.End), Neutral(Seg.Value)});
  };

  oracle::IntervalClaim Claim;
  const MachineRegisterInfo &MRI = Live.function().getRegInfo();
  Claim.Intervals.reserve(MRI.getNumVirtRegs());
  for (unsigned Index : seq(MRI.getNumVirtRegs())) {
    Register Reg = Register::index2VirtReg(Index);
    if (MRI.reg_nodbg_empty(Reg))
      continue;
    oracle::Interval &Interval = Claim.Intervals.emplace_back();
    Interval.Register = oracle::Reg(Reg.id());
    Convert(Live.range(Reg), Interval.Main);
    auto HasSubReg = [](const MachineOperand &MO) { return MO.getSubReg(); };
    if (!S.VirtRegs[Index].TracksLanes ||
        none_of(MRI.reg_nodbg_operands(Reg), HasSubReg))
      continue;
    for (const engine::LaneRange &Part : Live.laneRanges(Live.mentions(Reg))) {
      if (Part.Live.empty())
        continue;
      oracle::SubRange &Sub = Interval.Subs.emplace_back();
      Sub.Covers = oracle::Lanes(Part.Lanes.getAsInteger());
      Convert(Part.Live, Sub.Segments);
    }
  }

  for (auto [Unit, Range] : enumerate(Live.unitRanges()))
    if (!Range.empty() && S.Machine->UnitRoots[Unit]) {
      Claim.Units.push_back({oracle::Unit(Unit)});
      Convert(Range, Claim.Units.back().Segments);
    }
  return Claim;
}

/// A slot for each label and instruction in layout order, and one for the end.
static std::vector<oracle::Slot> neutralPositions(const oracle::Snapshot &S) {
  std::vector<oracle::Slot> Positions;
  Positions.reserve(S.Blocks.size() + S.Instrs.size() + 1);
  for (oracle::BlockId B : S.blocks()) {
    Positions.push_back(oracle::Slot::blockBegin(S, B));
    for (oracle::InstrId I : S.Blocks[B].instrs())
      Positions.push_back(oracle::Slot::at(S, I, oracle::Slot::Base));
  }
  if (!S.Blocks.empty())
    Positions.push_back(oracle::Slot::blockEnd(S, S.Blocks.size() - 1));
  return Positions;
}

static oracle::Slot::Phase neutralPhase(engine::CodeSlot S) {
  static_assert(unsigned(engine::CodeSlot::Register) ==
                    oracle::Slot::Register &&
                unsigned(engine::CodeSlot::Dead) == oracle::Slot::Dead);
  return oracle::Slot::Phase(S.phase());
}

oracle::IntervalClaim claimEngineIntervals(const MachineFunction &MF,
                                           const oracle::Capture &C) {
  engine::Liveness Live(MF);
  std::vector<oracle::Slot> Neutral = neutralPositions(*C.Code);
  return claimIntervals(Live, C, [&](engine::CodeSlot S) {
    return Neutral[Live.slots().ordinal(S)].with(neutralPhase(S));
  });
}

oracle::IntervalClaim claimEngineIntervals(engine::Liveness &Live,
                                           const oracle::Capture &C) {
  const engine::Numbering &Slots = Live.slots();
  std::vector<uint32_t> Positions;
  for (oracle::BlockId B : C.Code->blocks()) {
    Positions.push_back(Slots.begin(B).position());
    for (oracle::InstrId I : C.Code->Blocks[B].instrs())
      Positions.push_back(Slots.slot(*C.Instrs[I]).position());
  }
  Positions.push_back(Slots.begin(C.Blocks.size()).position());
  std::vector<oracle::Slot> Neutral = neutralPositions(*C.Code);
  return claimIntervals(Live, C, [&](engine::CodeSlot S) {
    auto It = lower_bound(Positions, S.position());
    unsigned Position = It - Positions.begin();
    return *It == S.position() ? Neutral[Position].with(neutralPhase(S))
                               : Neutral[Position - 1].with(oracle::Slot::Gap);
  });
}

oracle::LiveSetClaim claimEngineLiveSets(const MachineFunction &MF,
                                         const oracle::Capture &C) {
  const oracle::Snapshot &S = *C.Code;
  engine::LiveUnits Live(MF);
  // One step changes few units, so only those are translated.
  oracle::UnitSet Set;
  SmallVector<uintptr_t> Previous(Live.units().getData().size());
  auto Current = [&]() -> const oracle::UnitSet & {
    for (auto [Index, Word] : enumerate(Live.units().getData()))
      for (uintptr_t Changed = Word ^ std::exchange(Previous[Index], Word);
           Changed; Changed &= Changed - 1) {
        unsigned Unit = Index * sizeof Word * CHAR_BIT + countr_zero(Changed);
        if (Live.units()[Unit] && S.Machine->UnitRoots[Unit])
          Set.insert(oracle::Unit(Unit));
        else
          Set.erase(oracle::Unit(Unit));
      }
    return Set;
  };

  oracle::LiveSetClaim Claim;
  Claim.AtEnd.reserve(S.Blocks.size());
  Claim.Before.resize(S.Instrs.size());
  for (oracle::BlockId B : S.blocks()) {
    Live.enterAtEnd(*C.Blocks[B]);
    Claim.AtEnd.push_back(Current());
    for (oracle::InstrId I : reverse(S.Blocks[B].instrs()))
      if (!S.Instrs[I].InsideBundle) {
        Live.stepBackward(*C.Instrs[I]);
        Claim.Before[I] = Current();
      }
  }
  return Claim;
}

} // namespace regproof::harness
