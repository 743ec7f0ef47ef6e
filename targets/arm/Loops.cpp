// The hardware loops of Armv8.1-M, other than tail-predicated ones.
//
// A loop's end counts down and branches unless that gives zero. The real `LE`
// differs in two ways. It also leaves on a count of zero, so each end is safe
// only for a count that an end had before. And it keeps the count when it
// leaves, so nothing may read that.

#include "targets/arm/ARM.h"
#include "targets/arm/Conditions.h"
#include "targets/generic/Checks.h"
#include "llvm/ADT/SetVector.h"

using namespace llvm;

namespace regproof::targets::arm {

constexpr LegalityRule NewLoopPart{
    "hardware-loop", Policy::Doubtful,
    "a part of a hardware loop is new, and is expanded only with the others"};
constexpr LegalityRule LostLoopEnd{
    NewLoopPart.Name, Policy::Kept,
    "an `LE` is gone, which would have left its loop on a count of zero"};

static void branchOnZero(SymbolicInstr &I, Bits Count, bool IfZero) {
  BitTest IsZero = I.isZeroValue(Count);
  I.branchIf({IsZero.Bit, IsZero.Negated == IfZero});
  // It may yet become a compare and a branch.
  if (!I.desc().implicit_defs().empty())
    I.setFlags(I.undefined(std::size(FlagPositions)));
}

/// Ends a round, after which \p Left are to come.
static void endRound(SymbolicInstr &I, Bits Left) {
  I.opaque("rounds left", Left, 1, /*MayFault=*/true);
  branchOnZero(I, Left, /*IfZero=*/false);
}

static Bits countDown(SymbolicInstr &I) {
  Bits Left = I.compute(BitOp::Sub, I.in(1, 32), I.constant(1, 32));
  I.out(0, Left);
  return Left;
}

/// A later pass takes operand 2 for the number of elements, and no longer heeds
/// the count. Nothing here shows that the two agree.
static void promiseElements(SymbolicInstr &I) {
  I.opaque("elements", {I.in(1, 32), I.in(2, 32)}, 1, /*MayFault=*/true);
}

void addLoopMeanings(MeaningTable &T) {
  T.addMoves("t2DoLoopStart t2WhileLoopSetup t2DLS", 32);
  T.add("t2DoLoopStartTP", [](SymbolicInstr &I) {
    promiseElements(I);
    I.out(0, I.in(1, 32));
    return true;
  });
  // Whatever its step, it may become an `LE`.
  T.add("t2LoopDec", [](SymbolicInstr &I) {
    if (!I.isImm(2) || I.imm(2) != 1)
      return false;
    countDown(I);
    return true;
  });
  T.add("t2LoopEnd", [](SymbolicInstr &I) {
    endRound(I, I.in(0, 32));
    return true;
  });
  T.add("t2WhileLoopStart", [](SymbolicInstr &I) {
    branchOnZero(I, I.in(0, 32), /*IfZero=*/true);
    return true;
  });
  T.add("t2WhileLoopStartLR t2WhileLoopStartTP t2WLS", [](SymbolicInstr &I) {
    if (I.numOperands() == 4)
      promiseElements(I);
    Bits Count = I.in(1, 32);
    I.out(0, Count);
    branchOnZero(I, Count, /*IfZero=*/true);
    return true;
  });
  T.add("t2LoopEndDec t2LEUpdate", [](SymbolicInstr &I) {
    endRound(I, countDown(I));
    return true;
  });
}

/// The number of the block that \p MI branches to.
static uint64_t loopOf(const MachineInstr &MI) {
  const MachineOperand &To = MI.getOperand(MI.getDesc().getNumOperands() - 1);
  return To.isMBB() ? To.getMBB()->getNumber() : -1;
}

static void checkPart(Inspection &In, const MachineInstr &MI) {
  In.raise({NewLoopPart, &MI, MI.getOpcode()});
}

/// A set-up becomes code only together with the start that reads it.
static void checkSetup(Inspection &In, const MachineInstr &MI) {
  const MachineOperand &Count = MI.getOperand(0);
  if (!Count.isReg() || !Count.getReg().isVirtual() ||
      none_of(In.MRI.use_instructions(Count.getReg()),
              [&](const MachineInstr &Use) {
                return In.TII.getName(Use.getOpcode()) == "t2WhileLoopStart";
              }))
    checkUntrue(In, MI);
}

/// Whether \p Count, as \p From leaves it, is read by way of \p Next.
static bool isReadVia(const Inspection &In, Register Count,
                      const MachineBasicBlock &From,
                      const MachineBasicBlock &Next) {
  // A callee-saved register may be read though no list has it.
  if (Count.isPhysical() && (!In.MRI.tracksLiveness() || Next.isLiveIn(Count)))
    return true;
  auto IsDefined = [&](auto Instrs) {
    return any_of(Instrs, [&](const MachineInstr &MI) {
      return MI.definesRegister(Count, nullptr);
    });
  };
  // The blocks that it is live into.
  SmallSetVector<const MachineBasicBlock *, 8> Live;
  for (const MachineOperand &Use : In.MRI.use_nodbg_operands(Count)) {
    const MachineInstr &MI = *Use.getParent();
    const MachineBasicBlock *MBB = MI.getParent();
    if (!MI.isPHI()) {
      if (!IsDefined(make_range(MBB->instr_begin(), MI.getIterator())))
        Live.insert(MBB);
      continue;
    }
    const MachineBasicBlock *Pred =
        MI.getOperand(Use.getOperandNo() + 1).getMBB();
    if (Pred == &From && MBB == &Next)
      return true;
    if (!IsDefined(Pred->instrs()))
      Live.insert(Pred);
  }
  for (unsigned Index = 0; Index != Live.size(); ++Index)
    for (const MachineBasicBlock *Pred : Live[Index]->predecessors())
      if (!IsDefined(Pred->instrs()))
        Live.insert(Pred);
  return Live.contains(&Next);
}

/// For `LE`, `WLS` and what becomes those, which write no count on the way out
/// of their loop.
template <bool LeavesByBranch>
static void checkCountIsDead(Inspection &In, const MachineInstr &MI) {
  const MachineBasicBlock &MBB = *MI.getParent();
  if (any_of(MBB.successors(),
             [&](const MachineBasicBlock *Next) {
               return (uint64_t(Next->getNumber()) == loopOf(MI)) ==
                          LeavesByBranch &&
                      isReadVia(In, MI.getOperand(0).getReg(), MBB, *Next);
             }) ||
      any_of(make_range(std::next(MI.getIterator()), MBB.instr_end()),
             [&](const MachineInstr &Later) {
               return !Later.isUnconditionalBranch() && !Later.isDebugInstr();
             }))
    checkUntrue(In, MI);
}

static void checkRealEnd(Inspection &In, const MachineInstr &MI) {
  In.raise({LostLoopEnd, &MI});
}

void describeLoop(StringRef Name, OpcodeFacts &Facts) {
  Facts.IsExpandedLast = matches(Name, "t2*Loop*");
  if (matches(Name, "t2LoopDec t2WhileLoopStart"))
    Facts.Checks.push_back(checkPart);
  else if (Name == "t2WhileLoopSetup")
    Facts.Checks.append({checkPart, checkSetup});
  else if (Name == "t2LEUpdate")
    Facts.Checks.append({checkRealEnd, checkCountIsDead<false>});
  else if (matches(Name, "t2WLS t2WhileLoopStart??"))
    Facts.Checks.push_back(checkCountIsDead<true>);
  else if (Name == "t2LoopEndDec")
    Facts.Checks.push_back(checkCountIsDead<false>);
}

} // namespace regproof::targets::arm
