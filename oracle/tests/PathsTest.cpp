// The reference against its definition: every path of small random graphs is
// walked, one at a time, with no data flow.

#include "oracle/rules/Rules.h"
#include "oracle/tests/Builder.h"
#include <gtest/gtest.h>
#include <random>

using namespace llvm;

namespace regproof::oracle {
namespace {

constexpr unsigned NumRegs = 2;

Snapshot randomFunction(std::mt19937 &Random) {
  SnapshotBuilder Build(NumRegs);
  unsigned Blocks = 1 + Random() % 6;
  for (unsigned B = 0; B != Blocks; ++B) {
    SmallVector<BlockId> Succs;
    for (BlockId To = 0; To != Blocks; ++To)
      if (Random() % 3 == 0)
        Succs.push_back(To);
    Build.block(Succs);
    for (unsigned Count = Random() % 4; Count; --Count) {
      SmallVector<Operand> Ops;
      if (uint16_t SubReg = Random() % (NumLanes + 1); Random() % 2) {
        unsigned R = Random() % NumRegs;
        Ops.push_back(def(R, SubReg, SubReg && Random() % 3 == 0));
      }
      for (unsigned Uses = Random() % 3; Uses; --Uses) {
        unsigned R = Random() % NumRegs;
        Ops.push_back(use(R, Random() % (NumLanes + 1)));
        Ops.back().IsUndef = Random() % 8 == 0;
      }
      Build.instr(Ops);
    }
  }
  return Build.finish();
}

/// One register, or with Lane set one of its lanes.
struct Paths {
  const Snapshot &S;
  Reg R;
  unsigned Lane = 0;

  bool names(const Operand &Op) const {
    return Op.reg() == R && (!Lane || !Op.SubReg || Op.SubReg == Lane);
  }
  bool reads(InstrId I) const {
    return any_of(S.operands(I), [&](const Operand &Op) {
      return names(Op) && !Op.IsUndef && (!Op.IsDef || (!Lane && Op.SubReg));
    });
  }
  bool writes(InstrId I) const {
    return any_of(S.operands(I),
                  [&](const Operand &Op) { return names(Op) && Op.IsDef; });
  }
  bool undefines(InstrId I) const {
    return any_of(S.operands(I), [&](const Operand &Op) {
      return Op.reg() == R && Op.IsDef && Op.IsUndef && !names(Op);
    });
  }

  /// \p Entered has a bit for each block that this path has been through.
  bool needed(BlockId B, InstrId From, unsigned Entered = 0) const {
    for (InstrId I = From; I != S.Blocks[B].End; ++I)
      if (reads(I) || writes(I) || undefines(I))
        return reads(I);
    return any_of(S.Blocks[B].Succs, [&](BlockId To) {
      return !(Entered >> To & 1) &&
             needed(To, S.Blocks[To].Begin, Entered | 1 << To);
    });
  }

  bool defined(BlockId B, InstrId Before, unsigned Entered = 0) const {
    for (InstrId I = Before; I != S.Blocks[B].Begin; --I)
      if (writes(I - 1) || undefines(I - 1))
        return writes(I - 1);
    return any_of(S.Blocks[B].Preds, [&](BlockId From) {
      return !(Entered >> From & 1) &&
             defined(From, S.Blocks[From].End, Entered | 1 << From);
    });
  }
};

TEST(Paths, RangesHoldExactlyTheLivePoints) {
  std::mt19937 Random(1);
  unsigned LivePoints = 0;
  for (unsigned Round = 0; Round != 3000; ++Round) {
    Snapshot S = randomFunction(Random);
    Reference Truth(S);
    for (Reg R : Truth.registers())
      for (unsigned Lane = 0; Lane <= NumLanes; ++Lane) {
        Paths Walk{S, R, Lane};
        Range Live = Lane ? Truth.solve(Truth.laneAccesses(
                                R, S.Machine->SubRegs[Lane].Covers))
                          : Range(Truth.mainRange(R));
        for (BlockId B : S.blocks())
          for (InstrId I : seq_inclusive(S.Blocks[B].Begin, S.Blocks[B].End)) {
            Slot At = I == S.Blocks[B].End ? Slot::blockEnd(S, B)
                                           : Slot::at(S, I, Slot::Base);
            bool IsLive = Walk.needed(B, I) && Walk.defined(B, I);
            ASSERT_EQ(segmentBefore(Live, At) != nullptr, IsLive)
                << "round " << Round << ", lane " << Lane << ", before " << I;
            LivePoints += IsLive;
          }
      }
  }
  EXPECT_GT(LivePoints, 10000U);
}

TEST(Paths, UndefinedReadsAndWrongFlagsAreExactlyThoseThatAPathShows) {
  std::mt19937 Random(2);
  unsigned Wrong = 0, Right = 0;
  for (unsigned Round = 0; Round != 5000; ++Round) {
    Snapshot S = randomFunction(Random);
    if (S.Operands.empty())
      continue;
    InstrId I = Random() % S.Instrs.size();
    if (S.operands(I).empty())
      continue;
    Operand &Op = S.Operands[S.Instrs[I].FirstOperand];
    (Op.IsDef ? Op.IsDead = true : Op.IsKill = true);

    Reference Truth(S);
    FaultList Faults;
    judgeVirtRegs(Truth, Faults);
    std::vector<Fault> Found = Faults.take();
    bool IsBlamed = any_of(Found, [](const Fault &F) {
      return F.Broken->Kind != FaultKind::UndefinedRead && F.Shown;
    });

    BlockId B = S.Instrs[I].Parent;
    Paths Whole{S, Op.reg()};
    bool IsWrong =
        Op.IsDef ? Paths{S, Op.reg(), Op.SubReg}.needed(B, I + 1)
                 : !Op.IsUndef && Whole.defined(B, I) && Whole.needed(B, I + 1);
    ASSERT_EQ(IsBlamed, IsWrong) << "round " << Round;
    ASSERT_EQ(is_contained(Truth.neededAtEntry(), Op.reg()),
              Whole.needed(0, 0));
    ++(IsWrong ? Wrong : Right);
  }
  EXPECT_GT(Wrong, 300U);
  EXPECT_GT(Right, 300U);
}

} // namespace
} // namespace regproof::oracle
