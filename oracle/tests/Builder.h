// Builds small snapshots for a made-up target, whose one register class has
// three lanes, each with a sub-register index of its own.

#ifndef REGPROOF_ORACLE_TESTS_BUILDER_H
#define REGPROOF_ORACLE_TESTS_BUILDER_H

#include "oracle/snapshot/Snapshot.h"

namespace regproof::oracle {

constexpr unsigned NumLanes = 3;

inline Operand use(unsigned Index, uint16_t SubReg = 0) {
  return {.Value = Reg::virtualReg(Index).id(), .SubReg = SubReg};
}

inline Operand def(unsigned Index, uint16_t SubReg = 0, bool IsUndef = false) {
  Operand Op = use(Index, SubReg);
  Op.IsDef = true;
  Op.IsUndef = IsUndef;
  return Op;
}

class SnapshotBuilder {
public:
  explicit SnapshotBuilder(unsigned Registers) {
    auto T = std::make_shared<Target>();
    T->PhysRegs.resize(1);
    T->SubRegs = {
        {"", Lanes::all()}, {"a", Lanes(1)}, {"b", Lanes(2)}, {"c", Lanes(4)}};
    T->RegClasses = {{"triple", Lanes(7)}};
    T->OpcodeNames = {"OP"};
    S.Machine = T;
    S.TracksLanes = true;
    S.VirtRegs.assign(Registers, {0, true});
  }

  /// Starts the next block.
  SnapshotBuilder &block(llvm::ArrayRef<BlockId> Succs = {}) {
    Block &B = S.Blocks.emplace_back();
    B.Number = S.Blocks.size() - 1;
    B.Begin = B.End = S.Instrs.size();
    B.Succs.assign(Succs.begin(), Succs.end());
    return *this;
  }

  SnapshotBuilder &instr(llvm::ArrayRef<Operand> Ops) {
    S.Instrs.push_back({.Parent = BlockId(S.Blocks.size() - 1),
                        .FirstOperand = unsigned(S.Operands.size()),
                        .NumOperands = unsigned(Ops.size())});
    S.Operands.insert(S.Operands.end(), Ops.begin(), Ops.end());
    ++S.Blocks.back().End;
    return *this;
  }

  Snapshot finish() {
    for (BlockId B : S.blocks())
      for (BlockId Succ : S.Blocks[B].Succs)
        S.Blocks[Succ].Preds.push_back(B);
    return std::move(S);
  }

private:
  Snapshot S;
};

} // namespace regproof::oracle

#endif
