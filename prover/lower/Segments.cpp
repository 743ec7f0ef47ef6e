#include "prover/lower/Segments.h"
#include "prover/lower/Frames.h"
#include "prover/lower/Instructions.h"
#include "prover/lower/Meanings.h"
#include "prover/lower/Moves.h"
#include "prover/lower/Positions.h"
#include "prover/lower/Predicates.h"
#include "prover/lower/Signing.h"
#include "prover/lower/UnwindRules.h"
#include "prover/lower/Unwinding.h"
#include "llvm/CodeGen/MachineJumpTableInfo.h"
#include "llvm/IR/Function.h"

using namespace llvm;
using namespace regproof::oracle;
using namespace regproof::prover;

namespace regproof::prover {

namespace {

/// Where a segment starts.
struct Start {
  /// The block that it leaves, or NoId if it starts at a join.
  BlockId From = NoId;
  BlockId To = NoId;
  /// If set, it goes on within From at this instruction instead.
  InstrId Resume = NoId;
  /// The event after which the runtime takes this edge, if it does.
  NodeId Thrower = NoId;
  /// The first instruction of From that an edge out of its middle skips.
  InstrId Skipped = NoId;
  /// For a way through a run of predicated instructions: the run, and the
  /// condition code that holds.
  PredicatedRun Within;
  unsigned Holds = 0;
  /// Whether the other way through such a run comes to Resume too.
  bool Rejoins = false;
};

class Walker {
public:
  explicit Walker(Context &C);
  void run();

private:
  using Exits = SmallVector<Start, 2>;
  using Targets = SmallVector<BlockId, 2>;

  SegmentId schedule(Start At);
  void lowerSegment(Start At);
  Exits lowerBlock(BlockId B, InstrId From, const Start &At);
  Exits enterBlock(const Start &At);
  BlockId findShortCut(BlockId B, PredicatedRun Run) const;
  Exits enterRun(BlockId B, InstrId First, PredicatedRun Run);
  InstrId lowerUnit(InstrId First, InstrId End, std::optional<Condition> &When);
  Exits leaveEarly(BlockId B, InstrId At);
  Exits leaveFunclet(BlockId B);
  void checkAllReached();
  void checkTablesSpelled();
  Targets decide(ArrayRef<std::pair<Condition, BlockId>> Tests, BlockId Else);
  Targets orderIndirect(BlockId B);

  Context &C;
  const Snapshot &Code;
  PhiInputs Phis;
  /// By block: how many reachable edges enter it, and its segment if several.
  std::vector<unsigned> Entries;
  std::vector<SegmentId> Joins;
  /// By block, and the instruction before which two ways through a run meet.
  DenseMap<std::pair<BlockId, InstrId>, SegmentId> InnerJoins;
  /// By segment.
  std::vector<Start> Starts;
  /// The jump tables whose entries some branch's event gives.
  SmallDenseSet<unsigned> SpelledTables;
};

} // namespace

Walker::Walker(Context &C)
    : C(C), Code(C.Code), Phis(Code), Entries(Code.Blocks.size()),
      Joins(Code.Blocks.size(), NoId) {
  Entries[0] = 1;
  std::vector<BlockId> LastFrom(Code.Blocks.size(), NoId);
  for (SmallVector<BlockId> Work{0}; !Work.empty();)
    for (BlockId B = Work.pop_back_val(); BlockId Succ : Code.Blocks[B].Succs)
      if (std::exchange(LastFrom[Succ], B) != B && !Entries[Succ]++)
        Work.push_back(Succ);
}

SegmentId Walker::schedule(Start At) {
  Starts.push_back(At);
  return C.Out.addSegment();
}

static BlockId targetOf(const Snapshot &Code, InstrId I) {
  for (const Operand &Op : Code.operands(I))
    if (Op.Kind == OperandKind::Block)
      return Op.Value;
  return NoId;
}

Walker::Exits Walker::leaveEarly(BlockId B, InstrId At) {
  Exits Edges{{.From = B, .Resume = At + 1}};
  for (const Operand &Op : Code.operands(At))
    if (Op.Kind == OperandKind::Block &&
        none_of(Edges, [&](Start Edge) { return Edge.To == Op.Value; }))
      Edges.push_back({.From = B, .To = BlockId(Op.Value), .Skipped = At + 1});
  for (BlockId Succ : Code.Blocks[B].Succs)
    if (Code.Blocks[Succ].IsLandingPad)
      Edges.push_back(
          {B, Succ, NoId, C.Out.program().Events.back().Id, At + 1});
  return Edges;
}

/// The runtime goes on from the end of a funclet.
Walker::Exits Walker::leaveFunclet(BlockId B) {
  Exits Edges;
  for (BlockId Succ : Code.Blocks[B].Succs)
    if (BlockId Named = targetOf(Code, C.Current);
        Named == NoId ? Code.Blocks[Succ].IsLandingPad : Succ == Named)
      Edges.push_back({B, Succ, NoId, C.Out.program().Events.back().Id});
  return Edges;
}

/// Orders the targets by the first setting of the conditions that selects each,
/// which inverting a branch does not change.
Walker::Targets Walker::decide(ArrayRef<std::pair<Condition, BlockId>> Tests,
                               BlockId Else) {
  constexpr unsigned MaxTests = 4;
  if (Tests.size() > MaxTests) {
    C.giveUp("control-flow", "a block ends in too many branches");
    return {};
  }
  Targets Order;
  SmallVector<uint8_t, 8> Decision;
  for (unsigned Setting : seq(1U << Tests.size())) {
    BlockId To = Else;
    for (unsigned I : reverse(seq<unsigned>(Tests.size())))
      if (bool(Setting >> I & 1) != Tests[I].first.Negated)
        To = Tests[I].second;
    Decision.push_back(find(Order, To) - Order.begin());
    if (Decision.back() == Order.size())
      Order.push_back(To);
  }
  if (Order.size() > 1) {
    SmallVector<prover::Value, 2> Atoms;
    for (const auto &[When, To] : Tests)
      Atoms.push_back(When.Bit);
    C.Out.add({.Does = Effect::Branches}, Atoms);
    C.Out.segment().Decision = Decision;
  }
  return Order;
}

/// Orders the targets by where the jump tables first list them, and adds an
/// event that spells the tables out, so that both sides must agree on them.
Walker::Targets Walker::orderIndirect(BlockId B) {
  Targets Order;
  DenseMap<BlockId, unsigned> Position;
  for (BlockId Succ : Code.Blocks[B].Succs)
    Position[Succ] = NoId;
  std::string Label;
  raw_string_ostream OS(Label);
  auto List = [&](BlockId Succ) {
    if (Position[Succ] == NoId) {
      Position[Succ] = Order.size();
      Order.push_back(Succ);
    }
    OS << ' ' << Position[Succ];
  };
  auto IdOf = [&](const MachineBasicBlock *MBB) {
    return C.Captured.BlockIds[MBB->getNumber()];
  };

  if (const MachineJumpTableInfo *Info = C.MF.getJumpTableInfo())
    for (auto [Index, Table] : enumerate(Info->getJumpTables()))
      if (all_of(Table.MBBs,
                 [&](auto *MBB) { return Position.contains(IdOf(MBB)); })) {
        SpelledTables.insert(Index);
        OS << " table " << Index << " of " << Table.MBBs.size();
        for (const MachineBasicBlock *MBB : Table.MBBs)
          List(IdOf(MBB));
      }
  for (BlockId Succ : Code.Blocks[B].Succs) {
    if (const BasicBlock *Named =
            C.Captured.Blocks[Succ]->getAddressTakenIRBlock())
      Named->printAsOperand(OS);
    else if (Position[Succ] != NoId)
      continue;
    List(Succ);
  }
  C.Out.add({.Does = Effect::Branches, .Payload = internLabel(Label)});
  return Order;
}

/// Lowers one instruction, or one bundle of copies. Returns the next.
InstrId Walker::lowerUnit(InstrId First, InstrId End,
                          std::optional<Condition> &When) {
  InstrId Next = First + 1;
  while (Next != End && Code.Instrs[Next].InsideBundle &&
         Code.Instrs[Next].Is == Role::Copy &&
         !Code.Instrs[First].InsideBundle &&
         Code.Instrs[First].Is == Role::Copy)
    ++Next;
  C.turnTo(First);
  markForUnwinding(C);
  lowerPositionBefore(C);
  const MachineInstr &MI = *C.Captured.Instrs[First];
  if (Next != First + 1) {
    lowerParallelCopies(C, First, Next);
  } else if (lowerCallFrame(C) || describesPush(C, MI) ||
             describesSigning(C, MI) ||
             (MI.isCFIInstruction() && C.Directives &&
              C.Directives->restates(MI))) {
    return Next;
  } else if (!lowerMove(C)) {
    When = lowerInstruction(C);
    return Next;
  }
  for (InstrId I : seq(First, Next))
    lowerPositionAfter(C, I);
  return Next;
}

/// Where block \p B goes if the last instruction of \p Run is skipped, provided
/// that it sets the flags, and that the old ones decide all that follows. Such
/// is the code for `a && b`.
BlockId Walker::findShortCut(BlockId B, PredicatedRun Run) const {
  const Block &Own = Code.Blocks[B];
  if (Run.Leaves || C.Captured.Instrs[Run.End - 1]->getDesc().isCall() ||
      !C.Captured.Instrs[Run.End - 1]->modifiesRegister(C.Bits.Flags, &C.TRI))
    return NoId;
  unsigned Fails = *predicateOf(C, Run.End - 1);
  bool HasBranch = false;
  BlockId To = B + 1;
  for (InstrId I : seq(Run.End, Own.End)) {
    const MachineInstr &MI = *C.Captured.Instrs[I];
    if (MI.isBundle() || C.Opcodes[MI.getOpcode()].OpensBlock)
      continue;
    bool Jumps = MI.getDesc().isBranch() && !MI.getDesc().isIndirectBranch() &&
                 MI.all_defs().empty();
    HasBranch |= Jumps;
    if (predicateOf(C, I) == Fails)
      continue;
    if (!Jumps || (predicateOf(C, I) != (Fails ^ 1) &&
                   (Code.Instrs[I].IsPredicated || !MI.getDesc().isBarrier())))
      return NoId;
    To = targetOf(Code, I);
    break;
  }
  return HasBranch && is_contained(Own.Succs, To) &&
                 !Code.Blocks[To].IsLandingPad
             ? To
             : NoId;
}

Walker::Exits Walker::enterRun(BlockId B, InstrId First, PredicatedRun Run) {
  Run.ShortCut = findShortCut(B, Run);
  if (Run.ShortCut != NoId)
    ++Entries[Run.ShortCut];
  C.turnTo(First);
  Operands I(C);
  unsigned Code = *predicateOf(C, First);
  Condition When = testPredicate(I, Code);
  C.Out.add({.Does = Effect::Branches}, When.Bit);
  C.Out.segment().Decision = {0, 1};
  return {{.From = B,
           .Resume = First,
           .Within = Run,
           .Holds = Code ^ !When.Negated},
          {.From = B,
           .Resume = First,
           .Within = Run,
           .Holds = Code ^ When.Negated}};
}

constexpr StringLiteral MoreThanBranch =
    "more than a branch follows a conditional branch";

Walker::Exits Walker::lowerBlock(BlockId B, InstrId From, const Start &At) {
  const Block &Own = Code.Blocks[B];
  InstrId Early = findEarlyExit(C, B);
  SmallVector<std::pair<Condition, BlockId>, 2> Tests;
  std::optional<Targets> Order;
  for (InstrId I = From; !Order;) {
    if (I == At.Within.End && !At.Within.Leaves) {
      if (At.Within.ShortCut == NoId)
        return {{.From = B, .Resume = I, .Rejoins = true}};
      if (predicateOf(C, I - 1) != At.Holds)
        return {{B, At.Within.ShortCut}};
    }
    if (I == Own.End)
      break;
    std::optional<unsigned> Predicate = predicateOf(C, I);
    C.PredicateHolds = Predicate && At.Within.End != NoId && I < At.Within.End;
    if (C.PredicateHolds && Predicate != At.Holds) {
      ++I;
      continue;
    }
    if (Predicate && !C.PredicateHolds && Tests.empty())
      if (std::optional<PredicatedRun> Run = findBranchingRun(
              C, I, I <= Early ? std::min(Early, Own.End) : Own.End))
        return enterRun(B, I, *Run);

    const MCInstrDesc &Desc = C.Captured.Instrs[I]->getDesc();
    bool IsPredicated = Code.Instrs[I].IsPredicated && !C.PredicateHolds;
    bool Ends = (Desc.isBarrier() && !IsPredicated) ||
                C.Opcodes[Desc.getOpcode()].AlwaysJumps ||
                (C.PredicateHolds && (Desc.isBranch() || Desc.isReturn()));
    BlockId To = Desc.isBranch() && I != Early ? targetOf(Code, I) : NoId;
    if (To != NoId && Ends && !Desc.isIndirectBranch()) {
      // A far jump may be a call, or need a register for its address.
      const MachineInstr &Jump = C.turnTo(I);
      lowerPositionBefore(C);
      for (const MachineOperand &MO : Jump.all_defs())
        if (MO.getReg() && !Tests.empty())
          C.giveUp("control-flow", MoreThanBranch);
        else if (MO.getReg())
          C.Registers.forget(C.parts(MO.getReg(), MO.getSubReg()));
      Order = decide(Tests, To);
      break;
    }

    std::optional<Condition> When;
    unsigned Events = C.Out.segment().NumEvents;
    InstrId Lowered = std::exchange(I, lowerUnit(I, Own.End, When));
    if (!Tests.empty() &&
        (!When || Desc.getNumDefs() || Events != C.Out.segment().NumEvents))
      C.giveUp("control-flow", MoreThanBranch);
    if (Desc.isIndirectBranch() && IsPredicated)
      C.giveUp("control-flow", "an indirect branch is predicated");
    if (Lowered == Early)
      return leaveEarly(B, Early);
    if (When && To != NoId)
      Tests.push_back({*When, To});
    else if (Desc.isIndirectBranch())
      Order = orderIndirect(B);
    else if (Desc.isReturn() && Ends)
      return C.Captured.Instrs[Lowered]->isEHScopeReturn() ? leaveFunclet(B)
                                                           : Exits();
  }

  if (!Order) {
    // Without an edge to the next block, the end of this one is unreachable.
    bool FallsThrough =
        is_contained(Own.Succs, B + 1) && !Code.Blocks[B + 1].IsLandingPad;
    if (!FallsThrough && Tests.empty() && all_of(Own.Succs, [&](BlockId S) {
          return Code.Blocks[S].IsLandingPad || Code.Blocks[S].IsAsmTarget;
        }))
      return {};
    Order = decide(Tests, B + 1);
  }
  Exits Edges;
  for (BlockId To : *Order) {
    if (Order->size() <= 4 && !is_contained(Own.Succs, To)) {
      C.giveUp("control-flow",
               "a block goes on to one that is not its successor");
      return {};
    }
    Edges.push_back({B, To});
  }
  return Edges;
}

Walker::Exits Walker::enterBlock(const Start &At) {
  C.Out.segment().Blocks.push_back(At.To);
  InstrId First = findEntry(C, At.To);
  doubtSkipped(C, Code.Blocks[At.To].Begin, First);
  return lowerBlock(At.To, First, At);
}

void Walker::lowerSegment(Start At) {
  for (;;) {
    if (At.Rejoins) {
      auto [Join, IsNew] = InnerJoins.try_emplace({At.From, At.Resume});
      if (IsNew)
        Join->second = schedule({.From = At.From, .Resume = At.Resume});
      return C.Out.end(Join->second);
    }
    if (At.Skipped != NoId)
      doubtSkipped(C, At.Skipped, Code.Blocks[At.From].End);
    if (At.Thrower != NoId)
      unwind(C, At.Thrower, At.To);
    if (At.Resume == NoId && At.From != NoId)
      Phis.lower(C, At.From, At.To);
    bool StartsHere = At.From == NoId && C.Out.program().Segments.size() > 1;
    if (At.Resume == NoId && !StartsHere && Entries[At.To] > 1) {
      if (Joins[At.To] == NoId)
        Joins[At.To] = schedule({.To = At.To});
      return C.Out.end(Joins[At.To]);
    }

    Exits Edges =
        At.Resume == NoId ? enterBlock(At) : lowerBlock(At.From, At.Resume, At);
    if (Edges.size() != 1 || C.Failure) {
      SmallVector<SegmentId, 2> Succs;
      for (Start Edge : Edges)
        Succs.push_back(schedule(Edge));
      return C.Out.end(Succs);
    }
    At = Edges.front();
  }
}

/// Code that seems not to run may be entered in a way that we do not know.
void Walker::checkAllReached() {
  BitVector Reached(Code.Blocks.size());
  for (const Segment &S : C.Out.program().Segments)
    for (BlockId B : S.Blocks)
      Reached.set(B);
  // CFI and assembly act on the text around them, whether or not they run.
  auto ActsOnText = [&](InstrId I) {
    return C.Captured.Instrs[I]->isCFIInstruction() ||
           C.Captured.Instrs[I]->isInlineAsm();
  };
  for (BlockId B : Code.blocks())
    if (const Block &Own = Code.Blocks[B];
        !Reached[B] && Own.Begin != Own.End &&
        (Entries[B] || C.Captured.Blocks[B]->hasAddressTaken() ||
         any_of(Own.instrs(), ActsOnText))) {
      C.Current = Own.Begin;
      return C.giveUp(
          "unreached-block",
          "no instruction is known to enter a block that may matter");
    }
}

/// An operand gives only the number of its table.
void Walker::checkTablesSpelled() {
  if (!C.MF.getJumpTableInfo())
    return;
  for (const Segment &S : C.Out.program().Segments)
    for (BlockId B : S.Blocks)
      for (InstrId I : Code.Blocks[B].instrs())
        for (const MachineOperand &MO : C.Captured.Instrs[I]->operands())
          if (MO.isJTI() && !SpelledTables.contains(MO.getIndex())) {
            C.Current = I;
            return C.giveUp("control-flow",
                            "no branch leads to all entries of a jump table");
          }
}

void Walker::run() {
  schedule({.To = 0});
  for (SegmentId S = 0; S != Starts.size() && !C.Failure; ++S) {
    C.Out.begin(S);
    if (!S)
      for (MCRegister R : targets::Description::of(C.MF).wordArguments(C.MF))
        C.assumeWord(R);
    lowerSegment(Starts[S]);
  }
  checkAllReached();
  checkTablesSpelled();
}

void lowerSegments(Context &C) { Walker(C).run(); }

} // namespace regproof::prover
