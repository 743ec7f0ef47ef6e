#include "engine/coalescer/join/Webs.h"

using namespace llvm;

namespace regproof::engine {

Webs::Webs(Editor &E, size_t Expected)
    : E(E), MayNeedLowering(!E.MF.getProperties().hasProperty(
                MachineFunctionProperties::Property::TiedOpsRewritten)),
      Places(E.MRI.getNumVirtRegs()) {
  All.reserve(std::min(Expected, Places.size()));
}

/// Whether two-address lowering will put a copy for \p MO before its
/// instruction, and so write the result before the other inputs are read.
static bool actsEarly(const MachineOperand &MO) {
  const MachineInstr &MI = *MO.getParent();
  if (!MO.isTied())
    return MO.isDef() && MI.isRegSequence();
  const MachineOperand &Mate =
      MI.getOperand(MI.findTiedOperandIdx(MO.getOperandNo()));
  return Mate.getReg() != MO.getReg() || MI.isInsertSubreg();
}

/// As Mentions::laneEvents, for a range that shows only what must be kept.
static void valueEvents(const Mentions &All, LaneBitmask Part,
                        SmallVectorImpl<RangeEvent> &Events) {
  for (const RegMention &M : All) {
    auto Add = [&](RangeEvent::LaneAccess Does) {
      addEvent(Events, {M.At, M.Block, Does});
    };
    LaneBitmask Named = All.lanes(*M.Op);
    if ((Named & Part).none()) {
      if (M.Op->isDef() && M.Op->isUndef())
        Add(RangeEvent::Undefine);
      continue;
    }
    // A sub-register IMPLICIT_DEF keeps bits that a real write of its part may
    // clear. So that part is not free, before it or after.
    bool IsImplicit = M.Op->isDef() && M.Op->getParent()->isImplicitDef();
    // A sub-register def that names all lanes keeps bits that have none.
    if (M.Op->readsReg() &&
        (M.Op->isUse() || Named == All.lanes() || IsImplicit))
      Add(RangeEvent::Read);
    if (M.Op->isDef())
      Add(IsImplicit && !M.Op->readsReg() ? RangeEvent::Undefine
                                          : RangeEvent::Write);
  }
}

/// An early-clobber def may not overlap an input, even where that is undefined.
static bool needsGuard(const RegMention &M) {
  return M.Op->isUse() && M.At.phase() == CodeSlot::Register &&
         any_of(M.Op->getParent()->all_defs(),
                std::mem_fn(&MachineOperand::isEarlyClobber));
}

/// Takes \p Part at each such input that \p Live does not reach.
static SmallVector<LiveSegment, 0> guardsOf(const Mentions &All,
                                            LaneBitmask Part, Range Live) {
  SmallVector<LiveSegment, 0> Guards;
  for (const RegMention &M : All)
    if (needsGuard(M) && (All.lanes(*M.Op) & Part).any() &&
        !Live.before(M.At) && (Guards.empty() || Guards.back().End != M.At))
      Guards.push_back(
          {M.At.with(CodeSlot::Block), M.At, M.At.with(CodeSlot::Block)});
  return Guards;
}

static bool hasDeadDef(Range Live) {
  return any_of(Live, [](const LiveSegment &Seg) { return Seg.isDeadDef(); });
}

Web Webs::makeWeb(Register Reg) {
  Web W{{Reg}, E.MRI.getRegClassOrNull(Reg)};
  W.IsPinned = !W.Class;
  // In an unreachable loop, copies alone can define each other.
  W.NeedsFlagRepair = !E.slots().graph().isAllReachable();
  Mentions All = E.live().mentions(Reg);
  for (RegMention &M : All) {
    const MachineInstr &MI = *M.Op->getParent();
    W.IsPinned |= MI.isBundled() || MI.isPHI() ||
                  (MI.isImplicitDef() && MI.getNumOperands() != 1);
    W.NeedsFlagRepair |=
        MI.isImplicitDef() || (M.Op->isUndef() && needsGuard(M));
    if (MayNeedLowering && actsEarly(*M.Op)) {
      W.MustStayWhole = true;
      M.At = M.At.with(CodeSlot::EarlyClobber);
    }
  }

  // For most registers the main range is the answer, and may be known already.
  if (!All.hasSubRegs() && !W.NeedsFlagRepair && !W.MustStayWhole) {
    Range Main = E.live().range(All);
    W.NeedsFlagRepair = hasDeadDef(Main);
    if (!Main.empty())
      W.Runs.push_back({LaneBitmask::getAll(), Main});
    return W;
  }

  SmallVector<RangeEvent, 32> Events;
  SmallVector<LaneBitmask> Parts = All.parts();
  for (LaneBitmask Part : Parts) {
    Events.clear();
    valueEvents(All, Part, Events);
    Range Live = E.live().solve(Events);
    W.NeedsFlagRepair |= Parts.size() > 1 || hasDeadDef(Live);
    LaneBitmask Lanes = Parts.size() > 1 ? Part : LaneBitmask::getAll();
    if (!Live.empty())
      W.Runs.push_back({Lanes, Live});
    if (auto Guards = guardsOf(All, Part, Live); !Guards.empty()) {
      W.Runs.push_back({Lanes, E.live().keep<LiveSegment>(Guards)});
      W.NeedsFlagRepair = true;
    }
  }
  return W;
}

WebPlace Webs::place(Register Reg, unsigned SubReg) {
  WebPlace &P = Places[Reg.virtRegIndex()];
  if (P == WebPlace()) {
    P.Id = All.size();
    All.push_back(makeWeb(Reg));
  }
  return {P.Id, E.TRI.composeSubRegIndices(P.SubReg, SubReg)};
}

std::optional<WebPlace> Webs::find(Register Reg, unsigned SubReg) const {
  if (!Reg.isVirtual() || Places[Reg.virtRegIndex()] == WebPlace())
    return std::nullopt;
  WebPlace P = Places[Reg.virtRegIndex()];
  return WebPlace{P.Id, E.TRI.composeSubRegIndices(P.SubReg, SubReg)};
}

LaneBitmask Webs::shift(LaneBitmask Lanes, unsigned Index) const {
  return Index && Lanes.all() ? E.TRI.getSubRegIndexLaneMask(Index)
                              : E.TRI.composeSubRegIndexLaneMask(Index, Lanes);
}

void Webs::moveTo(Web &W, WebId Id, unsigned Index) {
  for (Register Member : W.Members) {
    WebPlace &P = Places[Member.virtRegIndex()];
    P = {Id, E.TRI.composeSubRegIndices(Index, P.SubReg)};
  }
  for (LaneRange &Run : W.Runs)
    Run.Lanes = shift(Run.Lanes, Index);
}

/// Where two segments overlap they hold the same, and the earlier one stands.
static void unite(Range A, Range B, SmallVectorImpl<LiveSegment> &Out) {
  Out.reserve(A.size() + B.size());
  while (!A.empty() || !B.empty()) {
    Range &From =
        B.empty() || (!A.empty() && A.front().Begin <= B.front().Begin) ? A : B;
    LiveSegment Next = From.front();
    From = From.drop_front();
    if (!Out.empty())
      Next.Begin = std::max(Next.Begin, Out.back().End);
    if (Next.Begin < Next.End)
      Out.push_back(Next);
  }
}

void Webs::addRun(Web &W, LaneRange Run) {
  // Below this length, copying a run costs less than searching one more.
  constexpr size_t ShortRun = 16;
  auto IsPeer = [&](const LaneRange &Other) {
    return Other.Lanes == Run.Lanes &&
           Other.Live.size() <= std::max(ShortRun, 2 * Run.Live.size());
  };
  for (LaneRange *Peer; (Peer = find_if(W.Runs, IsPeer)) != W.Runs.end();) {
    SmallVector<LiveSegment, 32> United;
    unite(Peer->Live, Run.Live, United);
    Run.Live = E.live().keep<LiveSegment>(United);
    W.Runs.erase(Peer);
  }
  W.Runs.push_back(Run);
}

Web &Webs::merge(WebId Dst, WebId Src, const Layout &L) {
  std::pair Large(Dst, L.DstIndex), Small(Src, L.SrcIndex);
  if (All[Src].Members.size() > All[Dst].Members.size())
    std::swap(Large, Small);
  Web &Into = All[Large.first];
  Web From = std::move(All[Small.first]);
  All[Small.first].Members.clear();

  // A web can grow wider only a few times.
  if (Large.second)
    moveTo(Into, Large.first, Large.second);
  moveTo(From, Large.first, Small.second);
  append_range(Into.Members, From.Members);
  for (const LaneRange &Run : From.Runs)
    addRun(Into, Run);
  auto IsPartial = [&](unsigned Index) {
    return (L.Class->getLaneMask() & ~shift(LaneBitmask::getAll(), Index))
        .any();
  };
  Into.NeedsFlagRepair |=
      From.NeedsFlagRepair || IsPartial(L.DstIndex) || IsPartial(L.SrcIndex);
  Into.IsMixed |= From.IsMixed || From.Class != Into.Class;
  Into.MustStayWhole |= From.MustStayWhole;
  Into.Class = L.Class;
  return Into;
}

} // namespace regproof::engine
