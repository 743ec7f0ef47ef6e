// The hardware loops of Armv8.1-M, other than tail-predicated ones.
//
// A loop's end counts down and branches unless that gives zero. The real `LE`
// differs in two ways: it also leaves on a count of zero, which the pseudo-
// instructions are promised never to meet, and it keeps the count when it
// leaves. The checks here keep both from mattering.

#include "targets/arm/ARM.h"
#include "targets/arm/Conditions.h"
#include "targets/generic/Checks.h"

using namespace llvm;

namespace regproof::targets::arm {

constexpr LegalityRule NewLoopEnd{
    "hardware-loop", Policy::Doubtful,
    "a hardware loop is new, and nothing promises that its count is not zero",
    true};
constexpr LegalityRule LostLoopEnd{
    NewLoopEnd.Name, Policy::Kept,
    "an `LE` is gone, which would have left its loop on a count of zero", true};

constexpr unsigned FlagWidth = std::size(FlagPositions);

static void branchOnZero(SymbolicInstr &I, Bits Count, bool IfZero) {
  BitTest IsZero =
      I.test(I.apply(BitOp::SubFlags, FlagWidth, {Count, I.constant(0, 32)}),
             [](bool, bool Z, bool, bool, bool) { return Z; });
  I.branchIf({IsZero.Bit, IsZero.Negated == IfZero});
  // It may yet become a compare and a branch.
  if (!I.desc().implicit_defs().empty())
    I.setFlags(I.undefined(FlagWidth));
}

void addLoopMeanings(MeaningTable &T) {
  T.addMoves("t2DoLoopStart t2WhileLoopSetup t2DLS", 32);
  T.add("t2LoopDec", [](SymbolicInstr &I) {
    I.out(0, I.compute(BitOp::Sub, I.in(1, 32), I.in(2, 32)));
    return true;
  });
  for (bool Starts : {false, true})
    T.add(Starts ? "t2WhileLoopStart" : "t2LoopEnd", [=](SymbolicInstr &I) {
      branchOnZero(I, I.in(0, 32), /*IfZero=*/Starts);
      return true;
    });
  T.add("t2WhileLoopStartLR t2WLS", [](SymbolicInstr &I) {
    Bits Count = I.in(1, 32);
    I.out(0, Count);
    branchOnZero(I, Count, /*IfZero=*/true);
    return true;
  });
  T.add("t2LoopEndDec t2LEUpdate", [](SymbolicInstr &I) {
    Bits Left = I.compute(BitOp::Sub, I.in(1, 32), I.constant(1, 32));
    I.out(0, Left);
    branchOnZero(I, Left, /*IfZero=*/false);
    return true;
  });
}

/// The number of the block that \p MI branches to.
static uint64_t loopOf(const MachineInstr &MI) {
  const MachineOperand &To = MI.getOperand(MI.getDesc().getNumOperands() - 1);
  return To.isMBB() ? To.getMBB()->getNumber() : -1;
}

static void checkPromisedEnd(Inspection &In, const MachineInstr &MI) {
  In.raise(
      {.Rule = NewLoopEnd, .At = &MI, .Key = loopOf(MI), .IsPrecedent = true});
}

/// For `LE` and `WLS`, which write no count on the way out of their loop.
template <bool LeavesByBranch>
static void checkCountIsDead(Inspection &In, const MachineInstr &MI) {
  MCRegister Count = In.physical(MI.getOperand(0));
  if (!Count || !In.MRI.tracksLiveness() ||
      any_of(MI.getParent()->successors(),
             [&](const MachineBasicBlock *Next) {
               return (uint64_t(Next->getNumber()) == loopOf(MI)) ==
                          LeavesByBranch &&
                      Next->isLiveIn(Count);
             }) ||
      any_of(
          make_range(std::next(MI.getIterator()), MI.getParent()->instr_end()),
          [&](const MachineInstr &Later) {
            return !Later.isUnconditionalBranch();
          }))
    checkUntrue(In, MI);
}

static void checkRealEnd(Inspection &In, const MachineInstr &MI) {
  In.raise({NewLoopEnd, &MI, loopOf(MI)});
  In.raise({LostLoopEnd, &MI, loopOf(MI)});
}

void describeLoop(StringRef Name, OpcodeFacts &Facts) {
  if (matches(Name, "t2LoopEnd t2LoopEndDec"))
    Facts.Checks.push_back(checkPromisedEnd);
  else if (Name == "t2LEUpdate")
    Facts.Checks.append({checkRealEnd, checkCountIsDead<false>});
  else if (Name == "t2WLS")
    Facts.Checks.push_back(checkCountIsDead<true>);
}

} // namespace regproof::targets::arm
