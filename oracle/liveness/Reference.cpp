#include "oracle/liveness/Reference.h"
#include "llvm/ADT/STLExtras.h"
#include <numeric>

using namespace llvm;

namespace regproof::oracle {

/// A read happens at the slot of the def that it is tied to.
static Slot slotOf(const Snapshot &S, InstrId I, const Operand &Op) {
  const Operand &Def = !Op.IsDef && Op.isTied() ? S.operands(I)[Op.TiedTo] : Op;
  return Slot::at(S, I,
                  Def.IsEarlyClobber ? Slot::EarlyClobber : Slot::Register);
}

static Mention mentionOf(const Snapshot &S, InstrId I, unsigned Index) {
  ArrayRef<Operand> Ops = S.operands(I);
  const Operand &Op = Ops[Index];
  if (S.Instrs[I].Is == Role::Phi && !Op.IsDef && Index + 1 < Ops.size())
    if (const Operand &Pred = Ops[Index + 1];
        Pred.Kind == OperandKind::Block && Pred.Value != NoId)
      return {
          &Op, {I, Index}, BlockId(Pred.Value), Slot::blockEnd(S, Pred.Value)};
  return {&Op, {I, Index}, S.Instrs[I].Parent, slotOf(S, I, Op)};
}

static bool readsFromOutside(const Operand &Op) {
  return !Op.IsUndef && !Op.IsInternalRead;
}

/// Operands come in order of instruction, so little is ever out of place.
static void sortAccesses(SmallVectorImpl<Access> &All) {
  if (!std::is_sorted(All.begin(), All.end()))
    std::sort(All.begin(), All.end());
}

Reference::Reference(const Snapshot &S) : S(S), Solver(S) {
  collectMentions();
  FirstSegment.reserve(FirstMention.size());
  MainRanges.reserve(Mentions.size());
  for (unsigned Index : seq<unsigned>(S.VirtRegs.size())) {
    FirstSegment.push_back(MainRanges.size());
    Reg R = Reg::virtualReg(Index);
    if (mentions(R).empty())
      continue;
    Registers.push_back(R);
    if (Solver.solve(mainAccesses(R), MainRanges))
      NeededAtEntry.push_back(R);
  }
  FirstSegment.push_back(MainRanges.size());
}

/// A counting sort of the operands by register.
void Reference::collectMentions() {
  FirstMention.assign(S.VirtRegs.size() + 1, 0);
  if (S.VirtRegs.empty())
    return;
  for (const Operand &Op : S.Operands)
    if (Op.reg().isVirtual())
      ++FirstMention[Op.reg().virtualIndex() + 1];
  std::partial_sum(FirstMention.begin(), FirstMention.end(),
                   FirstMention.begin());
  Mentions.resize(FirstMention.back());
  std::vector<unsigned> Next = FirstMention;
  for (InstrId I = 0, E = S.Instrs.size(); I != E; ++I)
    for (const Operand &Op : S.operands(I))
      if (Op.reg().isVirtual())
        Mentions[Next[Op.reg().virtualIndex()]++] =
            mentionOf(S, I, &Op - S.operands(I).data());
}

Accesses Reference::mainAccesses(Reg R) const {
  Accesses All;
  for (const Mention &M : mentions(R)) {
    if ((!M.Op->IsDef || M.Op->SubReg) && readsFromOutside(*M.Op))
      All.push_back({M.Block, M.At, Access::Read, M.Ref});
    if (M.Op->IsDef)
      All.push_back({M.Block, M.At, Access::Write, M.Ref});
  }
  sortAccesses(All);
  return All;
}

Accesses Reference::laneAccesses(Reg R, Lanes L) const {
  Accesses All;
  for (const Mention &M : mentions(R)) {
    if (!(S.lanes(*M.Op) & L)) {
      if (M.Op->IsDef && M.Op->IsUndef)
        All.push_back({M.Block, M.At, Access::Undefine, M.Ref});
    } else if (M.Op->IsDef) {
      All.push_back({M.Block, M.At, Access::Write, M.Ref});
    } else if (readsFromOutside(*M.Op)) {
      All.push_back({M.Block, M.At, Access::Read, M.Ref});
    }
  }
  sortAccesses(All);
  return All;
}

void Reference::collectUnitAccesses() {
  UnitAccesses.resize(S.Machine->UnitRoots.size());
  auto Add = [&](Reg R, Lanes L, const Access &A) {
    for (UnitLanes U : S.Machine->info(R).Units)
      if (U.Covers & L && !S.Reserved.contains(U.Id))
        UnitAccesses[index(U.Id)].push_back(A);
  };
  for (BlockId B : S.blocks()) {
    if (B == 0 || S.Blocks[B].IsLandingPad)
      for (const LiveIn &In : S.Blocks[B].LiveIns)
        Add(In.Register, In.Covers, {B, Slot::blockBegin(S, B), Access::Write});
    for (InstrId I : S.Blocks[B].instrs())
      for (auto [Index, Op] : enumerate(S.operands(I)))
        if (Op.reg().isPhysical() && (Op.IsDef || readsFromOutside(Op)))
          Add(Op.reg(), Lanes::all(),
              {B, slotOf(S, I, Op), Op.IsDef ? Access::Write : Access::Read,
               OperandRef{I, unsigned(Index)}});
  }
  for (auto &All : UnitAccesses)
    sortAccesses(All);
}

ArrayRef<Access> Reference::unitAccesses(Unit U) {
  if (UnitAccesses.empty())
    collectUnitAccesses();
  return UnitAccesses[index(U)];
}

SmallVector<Lanes> Reference::splitByDefs(Reg R, Lanes L) const {
  SmallVector<Lanes> Parts{L};
  for (const Mention &M : mentions(R)) {
    if (!M.Op->IsDef || !M.Op->SubReg)
      continue;
    Lanes Written = S.lanes(*M.Op);
    for (unsigned Index : seq<unsigned>(Parts.size()))
      if (Lanes Part = Parts[Index]; Part & Written && Part & ~Written) {
        Parts[Index] = Part & Written;
        Parts.push_back(Part & ~Written);
      }
  }
  return Parts;
}

Lanes Reference::lanesLeftUndefined(Reg R) const {
  Lanes Undefined;
  SmallVector<Lanes> Parts = splitByDefs(R, S.lanes(R));
  if (Parts.size() == 1)
    return Undefined;
  for (Lanes Part : Parts) {
    Accesses All = laneAccesses(R, Part);
    if (any_of(All, [&](const Access &A) {
          return A.Does == Access::Undefine && findRead(S, All, A.Block, A.At);
        }))
      Undefined |= Part;
  }
  return Undefined;
}

SmallVector<OperandRef> Reference::readsOfUndefinedLanes(Reg R) {
  SmallVector<Lanes> Parts = splitByDefs(R, S.lanes(R));
  if (Parts.size() == 1)
    return {};
  SmallVector<Range> Live;
  for (Lanes Part : Parts)
    Live.push_back(solve(laneAccesses(R, Part)));

  SmallVector<OperandRef> Reads;
  for (const Mention &M : mentions(R))
    if (!M.Op->IsDef && readsFromOutside(*M.Op) &&
        segmentBefore(mainRange(R), M.At) &&
        none_of(seq(Parts.size()), [&](size_t Index) {
          return Parts[Index] & S.lanes(*M.Op) &&
                 segmentBefore(Live[Index], M.At);
        }))
      Reads.push_back(M.Ref);
  return Reads;
}

Range Reference::solve(ArrayRef<Access> All) {
  Range Live;
  Solver.solve(All, Live);
  return Live;
}

} // namespace regproof::oracle
