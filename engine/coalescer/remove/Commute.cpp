// Commutes a two-address def, so that its result lands where it is wanted.
//
//   %a = ADD %a, killed %b          %b = ADD %b, %a
//   use %a                    =>    use %b
//   %b = COPY %a

#include "engine/coalescer/join/Layout.h"
#include "engine/coalescer/remove/Removals.h"
#include "llvm/ADT/Statistic.h"

using namespace llvm;

#define DEBUG_TYPE "regproof-coalescer"
ALWAYS_ENABLED_STATISTIC(NumCommuted, "Copies removed by commuting a def");

namespace regproof::engine {

using OperandPair = std::pair<unsigned, unsigned>;

/// The inputs of \p Def to exchange: the source of \p C, tied to the only def
/// of either register, and the destination.
static std::optional<OperandPair>
findOperands(const Editor &E, const MachineInstr &Def, const Copy &C) {
  const MachineOperand &Result = Def.getOperand(0);
  if (!Def.isCommutable() || Def.isBundled() || !Result.isReg() ||
      !Result.isDef() || !Result.isTied() || Result.isEarlyClobber())
    return std::nullopt;
  for (const MachineOperand &MO : drop_begin(Def.all_defs()))
    if (MO.getReg() == C.Src || MO.getReg() == C.Dst)
      return std::nullopt;

  auto Names = [&](unsigned Index, Register Reg, unsigned SubReg) {
    const MachineOperand &MO = Def.getOperand(Index);
    return MO.isReg() && MO.getReg() == Reg && MO.getSubReg() == SubReg &&
           (MO.isDef() || !MO.isUndef());
  };
  unsigned Tied = Def.findTiedOperandIdx(0);
  if (!Names(0, C.Src, C.SrcSub) || !Names(Tied, C.Src, C.SrcSub))
    return std::nullopt;
  for (unsigned Other : seq(Def.getNumExplicitOperands()))
    if (OperandPair Pair(Tied, Other);
        Names(Other, C.Dst, C.DstSub) && !Def.getOperand(Other).isTied() &&
        E.TII.findCommutedOpIndices(Def, Pair.first, Pair.second))
      return Pair;
  return std::nullopt;
}

/// The segments of the value that \p First begins; none if a PHI value merges
/// it, since that would have to change registers too.
static SmallVector<LiveSegment>
segmentsOfValue(const Numbering &Slots, Range Live, const LiveSegment &First) {
  if (First.End < Slots.end(Slots.blockAt(First.Begin)))
    return {First};
  SmallVector<LiveSegment> Found;
  for (const LiveSegment &Seg : Live) {
    if (Seg.Value != First.Value)
      continue;
    Found.push_back(Seg);
    for (BlockId B = Slots.blockAt(Seg.Begin);
         B != Slots.graph().size() && Slots.end(B) <= Seg.End; ++B)
      for (BlockId Succ : Slots.graph().succs(B))
        if (const LiveSegment *In = Live.at(Slots.begin(Succ));
            In && In->Value != Seg.Value)
          return {};
  }
  return Found;
}

/// The part of the destination that holds \p SubReg of the source, if one does.
static std::optional<unsigned> partOfDst(const Editor &E, const Copy &C,
                                         unsigned SubReg) {
  if (SubReg == C.SrcSub)
    return C.DstSub;
  if (E.TRI.composeSubRegIndices(C.SrcSub, SubReg) != SubReg)
    return std::nullopt;
  return E.TRI.composeSubRegIndices(C.DstSub, SubReg);
}

/// The subclass of the destination's class whose copied part may stand for the
/// source's in any instruction; null if there is none.
static const TargetRegisterClass *classForBoth(const Editor &E, const Copy &C) {
  const TargetRegisterClass *Dst = E.MRI.getRegClass(C.Dst),
                            *Src = E.MRI.getRegClass(C.Src);
  Layout L = findLayout(E.MRI, Dst, C.DstSub, Src, C.SrcSub);
  if (!L || !L.DstIndex)
    return L.Class;
  // Then the destination is the narrower one, and must do as it is.
  auto IsPartOfSrc = [&](MCPhysReg Reg) {
    return E.MRI.isReserved(Reg) ||
           E.TRI.getMatchingSuperReg(Reg, C.SrcSub, Src);
  };
  return !C.DstSub && all_of(*Dst, IsPartOfSrc) ? Dst : nullptr;
}

/// Adds to \p Reads the operands that read the source of \p C during \p Seg.
/// \returns whether the destination could take the place of each.
static bool collectReads(Editor &E, const Copy &C, const LiveSegment &Seg,
                         SmallVectorImpl<MachineOperand *> &Reads) {
  const MachineInstr *Def =
      Seg.beginsAtDef() ? E.slots().instrAt(Seg.Begin) : nullptr;
  return allInstrsIn(E, Seg, [&](MachineInstr &MI) {
    for (MachineOperand &MO : MI.operands()) {
      if (&MI == Def || !MO.isReg() || MO.getReg() != C.Src || !MO.readsReg())
        continue;
      // A sub-register def reads the value too.
      if (MO.isDef() || MO.isTied() || MI.isBundled() || MI.isPHI() ||
          !(MI.isDebugInstr() || partOfDst(E, C, MO.getSubReg())))
        return false;
      Reads.push_back(&MO);
    }
    return true;
  });
}

bool removeByCommuting(Sweep &S, const Copy &C) {
  Editor &E = S.E;
  Range Source = S.range(C.Src);
  CodeSlot At = E.slots().slot(*C.MI);
  const LiveSegment *Read = Source.before(At);
  MachineInstr *Def = Read ? E.slots().instrAt(Read->Value) : nullptr;
  std::optional<OperandPair> Pair =
      Def ? findOperands(E, *Def, C) : std::nullopt;
  if (!Pair)
    return false;
  const TargetRegisterClass *Common = classForBoth(E, C);
  SmallVector<LiveSegment> Value =
      segmentsOfValue(E.slots(), Source, *Source.at(Read->Value));
  if (!Common || Value.empty())
    return false;

  // While the value lives, the destination may hold only copies of it.
  auto IsCopyOfValue = [&](const LiveSegment &, const LiveSegment &Held) {
    const LiveSegment *Copied = Source.before(Held.Value);
    return S.definingCopy(&Held, C) && Copied && Copied->Value == Read->Value;
  };
  SmallVector<MachineOperand *> Reads;
  auto IsFree = [&](const LiveSegment &Seg) {
    return S.isCurrent(C.Src, Seg.Begin, Seg.End) &&
           S.isCurrent(C.Dst, Seg.Begin, Seg.End) &&
           Range(Seg).allOverlaps(S.range(C.Dst), IsCopyOfValue);
  };
  if (!all_of(Value, IsFree) ||
      !all_of(Value, [&](auto &Seg) { return collectReads(E, C, Seg, Reads); }))
    return false;

  if (!E.TII.commuteInstruction(*Def, /*NewMI=*/false, Pair->first,
                                Pair->second))
    return false;
  for (const LiveSegment &Seg : Value)
    for (Register Reg : {C.Src, C.Dst})
      S.willEdit(Reg, Seg.Begin, Seg.End);
  Def->getOperand(0).setReg(C.Dst);
  Def->getOperand(0).setSubReg(C.DstSub);
  Def->getOperand(0).setIsUndef(false);
  E.MRI.setRegClass(C.Dst, Common);
  for (MachineOperand *MO : Reads) {
    std::optional<unsigned> Part = partOfDst(E, C, MO->getSubReg());
    MO->setReg(Part ? C.Dst : Register());
    MO->setSubReg(Part.value_or(0));
  }
  E.erase(*C.MI);
  ++NumCommuted;
  return true;
}

} // namespace regproof::engine
