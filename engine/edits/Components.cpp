#include "engine/edits/Components.h"
#include "engine/edits/DebugValues.h"
#include "llvm/ADT/IntEqClasses.h"
#include "llvm/ADT/Statistic.h"

using namespace llvm;

#define DEBUG_TYPE "regproof-coalescer"
ALWAYS_ENABLED_STATISTIC(NumComponents, "Registers split off as unconnected");

namespace regproof::engine {

/// Numbers the components, by segment. A PHI value is connected to the values
/// that it merges, and a def to the value that its instruction ends.
static IntEqClasses classify(Range Main, const Numbering &Slots) {
  IntEqClasses Classes(Main.size());
  auto Connect = [&](const LiveSegment &A, const LiveSegment *B) {
    if (B)
      Classes.join(&A - Main.begin(), B - Main.begin());
  };
  for (const LiveSegment &Seg : Main)
    // A PHI value's segment can begin in a block that is laid out above its
    // own.
    if (Seg.Value < Seg.Begin || Seg.Value >= Seg.End)
      Connect(Seg, Main.at(Seg.Value));
    else if (!Seg.isPhiValue())
      Connect(Seg, Main.before(Seg.Begin));
    else
      for (BlockId Pred : Slots.graph().preds(Slots.blockAt(Seg.Value)))
        Connect(Seg, Main.before(Slots.end(Pred)));
  Classes.compress();
  return Classes;
}

/// The segment that decides which register \p M gets, if any does.
static const LiveSegment *segmentOf(const RegMention &M, Range Main) {
  if (M.Op->isDef() || (M.Op->isUndef() && M.Op->isTied()))
    return Main.at(M.At);
  return M.Op->isUndef() ? nullptr : Main.before(M.At);
}

SmallVector<Register> splitComponents(Editor &E, Register Reg) {
  Range Main = E.live().range(Reg);
  IntEqClasses Classes = classify(Main, E.slots());
  if (Classes.getNumClasses() < 2)
    return {};
  Mentions All = E.live().mentions(Reg);
  if (any_of(All, [](RegMention &M) { return M.Op->getParent()->isBundled(); }))
    return {};

  SmallVector<Register> Regs{Reg};
  while (Regs.size() != Classes.getNumClasses())
    Regs.push_back(E.MRI.cloneVirtualRegister(Reg));
  auto RegOf = [&](const LiveSegment *Seg) {
    return Seg ? Regs[Classes[Seg - Main.begin()]] : Reg;
  };
  for (const DebugUse &Use : debugUses(E.live(), Reg))
    if (Use.Held)
      Use.Op->setReg(RegOf(Use.Held));
    else
      Use.drop();
  for (auto &[Number, Phi] : E.MF.DebugPHIPositions)
    if (Phi.Reg == Reg)
      Phi.Reg = RegOf(Main.at(E.slots().begin(*Phi.MBB)));
  for (const RegMention &M : All)
    M.Op->setReg(RegOf(segmentOf(M, Main)));

  E.live().changed(Reg);
  Regs.erase(Regs.begin());
  NumComponents += Regs.size();
  return Regs;
}

} // namespace regproof::engine
