// Flags, reads and live-in lists of physical registers.
//
// Reading a register of which only a part is defined is legal, and live-in
// lists decide which parts are. So this walks forward, believing the flags and
// the lists, and asks at each read whether what they leave is enough:
//
//   - some unit of the register must be defined, on every path;
//   - no flag may have ended one part of a value that the read takes whole. A
//     note takes no value, so this is not asked of it.
//
// A read that only the live-in list satisfies is asked again at the end of each
// predecessor that can run, and so on up to a def or to the entry.

#include "oracle/liveness/LiveSets.h"
#include "oracle/rules/Rules.h"
#include "oracle/snapshot/Printer.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace regproof::oracle {

constexpr Rule WrongKill{FaultKind::KillFlag, "physical-kill"};
constexpr Rule WrongDead{FaultKind::DeadFlag, "physical-dead"};
constexpr Rule NoDef{FaultKind::UndefinedRead, "physical-no-def"};
constexpr Rule Clobbered{FaultKind::UndefinedRead, "physical-clobbered"};
constexpr Rule NotListed{FaultKind::LiveIn, "live-in-missing"};
constexpr Rule NotProvided{FaultKind::LiveIn, "live-in-undefined"};
constexpr Rule NotRestored{FaultKind::LiveIn, "exit-needs-unrestored"};
constexpr Rule Unbacked{FaultKind::LiveIn, "live-in-unbacked", true};
constexpr Rule LaneUnbacked{FaultKind::UndefinedRead, "physical-no-lane-def",
                            true};

static BitVector reachableBlocks(const Snapshot &S) {
  BitVector Reached(S.Blocks.size());
  SmallVector<BlockId> Work{0};
  while (!Work.empty())
    if (BlockId B = Work.pop_back_val(); !Reached.test(B)) {
      Reached.set(B);
      append_range(Work, S.Blocks[B].Succs);
    }
  return Reached;
}

namespace {

/// What flags and lists say at one point of a block.
struct State {
  /// The instructions before this one have run.
  InstrId Next = 0;
  UnitSet Defined;
  /// Defined in this block, at some time.
  UnitSet Written;
  /// Ended by a flag in this block. A unit that is also in Defined has since
  /// had one predicated def, which may not have run.
  UnitSet Ended;
  /// Those of Ended whose flag holds only under a predicate.
  UnitSet Conditional;
  /// Ended by a flag, and in Defined only because notes have since passed a
  /// wider register on. They still hold the ended value.
  UnitSet Carried;

  void noteFlag(const UnitSet &Units, bool IsConditional) {
    if (IsConditional)
      Conditional |= Units;
    else
      Conditional -= Units;
  }
};

/// Units of which a read needs at least one.
struct Need {
  UnitSet Units;
  OperandRef Read;
  /// Where they are needed.
  BlockId Block;
  /// The need in a successor that gave rise to this one.
  unsigned Cause = NoId;
};

class PhysRegJudge {
public:
  PhysRegJudge(const Snapshot &S, FaultList &Faults,
               const UnitSet &OnceUndefined)
      : S(S), Faults(Faults), OnceUndefined(OnceUndefined),
        Pristine(pristineUnits(S)), Owed(calleeSavedUnits(S) - S.Reserved),
        FuncletInputs(funcletInputs(S)), CanRun(reachableBlocks(S)) {}

  void judge();

private:
  void walk(BlockId B);
  void stepBundle(InstrId Head, InstrId End, State &Now);
  void judgeReads(InstrId I, bool Internal, const State &Now);
  void applyNotes(InstrId I, State &Now) const;
  void applyKills(InstrId I, bool Internal, State &Now) const;
  void applyDefs(InstrId I, State &Now) const;
  void judgeExit(InstrId I, const State &Now);

  /// Judges \p N at a point of its block, and passes on to the block's entry
  /// what is left of it.
  void ask(Need N, const State &Now);
  void askPredecessors();
  SmallVector<const State *, 2> statesOnEdge(BlockId Pred, BlockId Succ) const;

  OperandRef lastOperand(BlockId B, InstrId Before, const UnitSet &Units,
                         function_ref<bool(const Operand &)> Matches) const;
  OperandRef flagBehindNotes(const Need &N, const State &Now) const;
  OperandRef flagThatSplits(const Need &N, const State &Now) const;
  const Operand *noteAround(OperandRef Read) const;
  void blameFlag(OperandRef Flag, const Need &N);
  void blameAbsence(const Need &N, const State &Now);
  Witness witness(const Need &N) const;

  const UnitSet &units(const Operand &Op) const {
    return Op.Kind == OperandKind::RegMask ? S.Masks[Op.Value]->Clobbered
                                           : S.Machine->units(Op.reg());
  }
  const Operand &operand(OperandRef Ref) const {
    return S.operands(Ref.Parent)[Ref.Index];
  }
  bool isNote(OperandRef Read) const {
    return Read.Index != NoId && operand(Read).IsNote;
  }

  const Snapshot &S;
  FaultList &Faults;
  const UnitSet &OnceUndefined;
  UnitSet Pristine;
  /// To the caller.
  UnitSet Owed;
  UnitSet FuncletInputs;
  BitVector CanRun;
  /// By block. The second holds where an edge to a landing pad or to the target
  /// of an INLINEASM_BR leaves.
  std::vector<State> AtEnd;
  DenseMap<BlockId, State> AtMidExit;
  std::vector<UnitSet> Listed;
  /// At the entries of their blocks.
  std::vector<Need> Needs;
  /// Reads that nothing in their block meets. They are blamed once all blocks
  /// are walked, since the blame depends on what predecessors define.
  std::vector<std::pair<Need, State>> Unmet;
};

} // namespace

static bool isFlagged(const Operand &Op) {
  return Op.IsDead || (Op.IsKill && !Op.IsUndef);
}

void PhysRegJudge::judge() {
  AtEnd.reserve(S.Blocks.size());
  Listed.reserve(S.Blocks.size());
  for (BlockId B : S.blocks())
    walk(B);

  SmallVector<std::tuple<BlockId, BlockId, UnitSet>, 0> Shortfalls;
  for (BlockId B : S.blocks())
    for (BlockId Pred : S.Blocks[B].Preds)
      for (const State *Left : statesOnEdge(Pred, B)) {
        UnitSet Short = Listed[B] - (Left->Defined - Left->Ended);
        if (!Short.empty())
          Shortfalls.emplace_back(Pred, B, Short - Left->Defined);
      }
  // With every list backed by every predecessor, no need can go unmet.
  if (!Shortfalls.empty())
    askPredecessors();
  for (const auto &[N, Now] : Unmet)
    blameAbsence(N, Now);

  for (const auto &[Pred, B, Short] : Shortfalls)
    if (!Short.empty() && Unmet.empty())
      Faults.add(Unbacked, [&] {
        return Fault{formatv("{0} is listed as live-in, but is not live at the "
                             "end of {1}",
                             printUnits(S, Short), printBlock(S, Pred)),
                     {{}, B, Short},
                     {.Units = Short}};
      });
}

void PhysRegJudge::walk(BlockId B) {
  const Block &Code = S.Blocks[B];
  State Now{Code.Begin, listedUnits(S, B) | Pristine};
  // These come from the unwinder and from the caller, not from a predecessor.
  Now.Written = Code.IsLandingPad ? Pristine | S.ExceptionUnits : Pristine;
  if (Code.IsFuncletEntry)
    Now.Written |= FuncletInputs;
  Listed.push_back(Now.Defined - Now.Written - S.Reserved);

  auto Reaches = [&](bool Block::*Kind) {
    return any_of(Code.Succs, [&](BlockId To) { return S.Blocks[To].*Kind; });
  };
  bool Throws = Reaches(&Block::IsLandingPad);
  bool Jumps = Reaches(&Block::IsAsmTarget);
  while (Now.Next != Code.End) {
    InstrId Head = Now.Next, End = Head + 1;
    while (End != Code.End && S.Instrs[End].InsideBundle)
      ++End;
    stepBundle(Head, End, Now);
    if (Throws || Jumps)
      for (InstrId I : seq(Head, End))
        if (Throws ? S.Instrs[I].IsCall
                   : S.Instrs[I].Is == Role::InlineAsmBranch)
          AtMidExit[B] = Now;
  }
  AtEnd.push_back(Now);
}

/// Reads without `internal` all see the state before the bundle. Its header
/// only sums up the defs inside, but a dead flag there is a claim of its own.
void PhysRegJudge::stepBundle(InstrId Head, InstrId End, State &Now) {
  for (InstrId I = Head; I != End; ++I)
    judgeReads(I, /*Internal=*/false, Now);
  bool HasHeader = S.Instrs[Head].Is == Role::Bundle && End - Head > 1;
  for (InstrId I = Head + HasHeader; I != End; ++I)
    applyNotes(I, Now);
  for (InstrId I = Head; I != End; ++I)
    applyKills(I, /*Internal=*/false, Now);

  for (InstrId I = Head + HasHeader; I != End; ++I) {
    Now.Next = I;
    if (I != Head) {
      judgeReads(I, /*Internal=*/true, Now);
      applyKills(I, /*Internal=*/true, Now);
    }
    applyDefs(I, Now);
    Now.Next = I + 1;
    // Shrink-wrapping gives no frame to a block that cannot run.
    if (S.Instrs[I].IsReturn && CanRun.test(S.Instrs[I].Parent))
      judgeExit(I, Now);
  }

  if (HasHeader) {
    State Summed;
    applyDefs(Head, Summed);
    Now.Defined = (Now.Defined | (Summed.Defined - Now.Written)) - Summed.Ended;
    Now.Written |= Summed.Written;
    Now.Ended |= Summed.Ended;
  }
}

void PhysRegJudge::judgeReads(InstrId I, bool Internal, const State &Now) {
  ArrayRef<Operand> Ops = S.operands(I);
  for (const Operand &Op : Ops)
    if (Op.reg().isPhysical() && !Op.IsDef && !Op.IsUndef &&
        Op.IsInternalRead == Internal && (units(Op) & S.Reserved).empty() &&
        !units(Op).empty())
      ask({units(Op), {I, unsigned(&Op - Ops.data())}, S.Instrs[I].Parent},
          Now);
}

/// A pair of notes, as in `implicit $q0, implicit-def $q0`, leaves in the parts
/// that the instruction does not write whatever they held.
void PhysRegJudge::applyNotes(InstrId I, State &Now) const {
  UnitSet NotedIn, NotedOut, Written;
  for (const Operand &Op : S.operands(I))
    if (Op.IsNote)
      (Op.IsDef ? NotedOut : NotedIn) |= units(Op);
    else if (Op.IsDef && Op.reg().isPhysical())
      Written |= units(Op);
  UnitSet Kept = (NotedIn & NotedOut) - Written;
  Now.Carried -= Written | (NotedOut - Kept);
  Now.Carried |= (Now.Ended - Now.Defined) & Kept;
}

void PhysRegJudge::applyKills(InstrId I, bool Internal, State &Now) const {
  for (const Operand &Op : S.operands(I))
    if (Op.IsKill && !Op.IsUndef && Op.IsInternalRead == Internal &&
        Op.reg().isPhysical()) {
      Now.Ended |= units(Op) & Now.Defined;
      Now.noteFlag(units(Op), S.Instrs[I].IsPredicated && !Op.IsPredicate);
      Now.Defined -= units(Op);
    }
}

void PhysRegJudge::applyDefs(InstrId I, State &Now) const {
  UnitSet Live, Dead;
  for (const Operand &Op : S.operands(I))
    if (Op.IsDef && Op.reg().isPhysical()) {
      (Op.IsDead ? Dead : Live) |= units(Op);
    } else if (Op.Kind == OperandKind::RegMask && !S.Instrs[I].IsReturn) {
      // What follows a conditional tail call runs only if there was no call.
      Now.Defined -= units(Op);
      Now.Ended -= units(Op);
    }

  if (S.Instrs[I].IsReturn)
    for (auto [Exit, R] : S.RestoredByCallee)
      if (Exit == I)
        Live |= S.Machine->units(R);

  // The first predicated def after a plain flag may leave the ended value
  // there, unless it read that value itself. A second is taken as the other
  // arm.
  UnitSet Unsure;
  if (S.Instrs[I].IsPredicated) {
    Unsure = Now.Ended - Now.Defined - Now.Conditional;
    for (const Operand &Op : S.operands(I))
      if (!Op.IsDef && Op.reg().isPhysical())
        Unsure -= units(Op);
  }
  Now.Defined = (Now.Defined - Dead) | Live;
  Now.Written |= Live;
  Now.noteFlag(Dead, S.Instrs[I].IsPredicated);
  Now.Ended = (Now.Ended | Dead) - (Live - Unsure);

  // Control may get past a conditional exit only if such a def did run, or only
  // if a predicated flag did not hold.
  if (const Instr &This = S.Instrs[I];
      This.IsTerminator &&
      (This.IsPredicated || S.Blocks[This.Parent].Succs.size() > 1)) {
    Now.Defined |= Now.Ended & Now.Conditional;
    Now.Ended -= Now.Defined;
  }
}

/// The caller reads what the epilogue restores, and the runtime what a funclet
/// has saved. A register that the frame calls not restored is live at no exit.
/// So if a pass could take it for a value, each exit must pop its own target.
void PhysRegJudge::judgeExit(InstrId I, const State &Now) {
  bool PopsOwnTarget = any_of(S.operands(I), [](const Operand &Op) {
    return Op.IsDef && !Op.IsImplicit;
  });
  // The exit has been asked for these itself, and no code follows its flag.
  UnitSet Handed;
  for (const Operand &Op : S.operands(I))
    if (Op.IsKill && !Op.IsUndef && Op.reg().isPhysical())
      Handed |= units(Op);
  for (const SavedReg &Saved : S.Saved) {
    Need N{S.Machine->units(Saved.Register), {I}, S.Instrs[I].Parent};
    bool IsTarget = Saved.Register == S.Machine->ReturnAddress;
    if (!(N.Units - Owed).empty() || (PopsOwnTarget && IsTarget) ||
        (S.Instrs[I].LeavesFunclet && (N.Units & FuncletInputs).empty()))
      continue;
    N.Units -= Handed;
    if (N.Units.empty())
      continue;
    if (!Saved.CanHoldValues) {
      // No list need hold it, but this block must not have ended the target.
      if (IsTarget && (N.Units - (Now.Ended - Now.Defined)).empty())
        Unmet.emplace_back(N, Now);
    } else if (Saved.IsRestored) {
      ask(N, Now);
    } else {
      Faults.add(NotRestored, [&] {
        return Fault{formatv("this exit needs {0}, but the frame marks it as "
                             "not restored, so it is not live out",
                             printReg(S, Saved.Register)),
                     {{I}},
                     {.Units = N.Units}};
      });
    }
  }
}

void PhysRegJudge::ask(Need N, const State &Now) {
  UnitSet Left = N.Units & Now.Defined;
  if (Left.empty()) {
    Unmet.emplace_back(N, Now);
    return;
  }
  OperandRef Flag;
  if ((Left - Now.Carried).empty() && !isNote(N.Read))
    Flag = flagBehindNotes(N, Now);
  else if (!(N.Units & Now.Ended).empty())
    Flag = flagThatSplits(N, Now);
  if (Flag)
    blameFlag(Flag, N);
  if ((Left & Now.Written).empty()) {
    N.Units = Left;
    Needs.push_back(N);
  }
}

SmallVector<const State *, 2> PhysRegJudge::statesOnEdge(BlockId Pred,
                                                         BlockId Succ) const {
  const Block &To = S.Blocks[Succ];
  if (To.IsLandingPad || To.IsAsmTarget)
    if (auto It = AtMidExit.find(Pred); It != AtMidExit.end()) {
      // The target of an INLINEASM_BR may be where the block goes on to, too.
      if (S.Blocks[Pred].Succs.size() == 1 && To.IsAsmTarget)
        return {&It->second, &AtEnd[Pred]};
      bool IsAsm = S.Instrs[It->second.Next - 1].Is == Role::InlineAsmBranch;
      if (IsAsm ? To.IsAsmTarget : To.IsLandingPad)
        return {&It->second};
    }
  return {&AtEnd[Pred]};
}

void PhysRegJudge::askPredecessors() {
  std::vector<SmallVector<UnitSet, 0>> Asked(S.Blocks.size());
  // Needs grows as it is read.
  for (unsigned Index = 0; Index != Needs.size(); ++Index) {
    Need N = Needs[Index];
    if (is_contained(Asked[N.Block], N.Units))
      continue;
    Asked[N.Block].push_back(N.Units);
    for (BlockId Pred : S.Blocks[N.Block].Preds)
      if (CanRun.test(Pred))
        for (const State *Left : statesOnEdge(Pred, N.Block))
          ask({N.Units, N.Read, Pred, Index}, *Left);
  }
}

/// The operand that last took effect on \p Units, of those that match.
OperandRef
PhysRegJudge::lastOperand(BlockId B, InstrId Before, const UnitSet &Units,
                          function_ref<bool(const Operand &)> Matches) const {
  for (InstrId I : reverse(seq(S.Blocks[B].Begin, Before))) {
    OperandRef Last;
    // Within an instruction, kills come first, then masks, then defs.
    auto Order = [](const Operand &Op) { return Op.IsDef * 2 + !Op.isReg(); };
    for (auto [Index, Op] : enumerate(S.operands(I)))
      if ((Op.reg().isPhysical() || Op.Kind == OperandKind::RegMask) &&
          Matches(Op) && !(units(Op) & Units).empty() &&
          (!Last || Order(Op) > Order(operand(Last))))
        Last = {I, unsigned(Index)};
    if (Last)
      return Last;
  }
  return {};
}

/// The flag that ended what \p N reads, before notes passed it on.
OperandRef PhysRegJudge::flagBehindNotes(const Need &N,
                                         const State &Now) const {
  UnitSet Held = N.Units & Now.Defined;
  auto IsPassedOn = [&](OperandRef Flag) {
    return operand(Flag).IsNote &&
           any_of(S.operands(Flag.Parent), [&](const Operand &Op) {
             return Op.IsNote && Op.IsDef && !Op.IsDead &&
                    !(units(Op) & Held).empty();
           });
  };
  OperandRef Flag{Now.Next};
  do
    Flag = lastOperand(N.Block, Flag.Parent, Held, isFlagged);
  while (Flag && IsPassedOn(Flag));
  return Flag;
}

/// The flag that wrongly ended a part of what \p N reads, if one did.
OperandRef PhysRegJudge::flagThatSplits(const Need &N, const State &Now) const {
  auto Last = [&](InstrId Before, const UnitSet &Units, auto Matches) {
    return lastOperand(N.Block, Before, Units, Matches);
  };
  auto IsDef = [](const Operand &Op) { return Op.IsDef; };

  const Instr &Reader = S.Instrs[N.Read.Parent];
  UnitSet Unsure = N.Units & Now.Ended & Now.Defined;
  if (!Unsure.empty() && !Reader.IsPredicated && Reader.Is != Role::Bundle)
    return Last(Now.Next, Unsure, isFlagged);

  if (isNote(N.Read))
    return {};
  UnitSet Gone = (N.Units & Now.Ended) - Now.Defined;
  OperandRef Flag = Last(Now.Next, Gone, isFlagged);
  if (!Flag || (Gone - OnceUndefined).empty())
    return {};
  UnitSet Left = N.Units & Now.Defined;
  // With lanes tracked, an undefined lane may have held another register's
  // value. Only parts that one def wrote are known to belong together.
  if (S.TracksLanes) {
    OperandRef Def = Last(Now.Next, Left, IsDef);
    return Def && Def == Last(Now.Next, Gone, IsDef) ? Flag : OperandRef();
  }
  // A flag on the whole, and then a def of a part, starts a new value.
  bool StartsAfresh = (Left - units(operand(Flag))).empty() &&
                      (operand(Flag).IsKill ||
                       Last(Now.Next, Left, IsDef).Parent != Flag.Parent);
  return StartsAfresh ? OperandRef() : Flag;
}

Witness PhysRegJudge::witness(const Need &N) const {
  Witness Shown{N.Read, {N.Block}};
  for (unsigned Cause = N.Cause; Cause != NoId; Cause = Needs[Cause].Cause)
    Shown.Path.push_back(Needs[Cause].Block);
  return Shown;
}

void PhysRegJudge::blameFlag(OperandRef Flag, const Need &N) {
  const Operand &Op = operand(Flag);
  Faults.add(Op.IsDef ? WrongDead : WrongKill, [&] {
    return Fault{formatv("{0} is marked {1}, but its value is {2}",
                         printReg(S, Op.reg()), Op.IsDef ? "dead" : "killed",
                         N.Read.Index == NoId ? "the caller's" : "read later"),
                 {Flag},
                 {.Units = units(Op) & N.Units},
                 witness(N)};
  });
}

/// LLVM splits the read of a partly defined register into reads of its parts,
/// each with a note of the whole, which is judged in their place.
const Operand *PhysRegJudge::noteAround(OperandRef Read) const {
  if (Read.Index == NoId || isNote(Read))
    return nullptr;
  const UnitSet &Piece = units(operand(Read));
  for (const Operand &Op : S.operands(Read.Parent))
    if (Op.IsNote && Op.reg().isPhysical() && !Op.IsDef && !Op.IsUndef &&
        (Piece - units(Op)).empty() && units(Op) != Piece)
      return &Op;
  return nullptr;
}

void PhysRegJudge::blameAbsence(const Need &N, const State &Now) {
  if (N.Read.Index != NoId && (N.Units - OnceUndefined).empty())
    return Faults.add(LaneUnbacked, [&] {
      return Fault{printUnits(S, N.Units) +
                       " is read where it has no value, but may be a lane that "
                       "was undefined before allocation",
                   {N.Read},
                   {.Units = N.Units},
                   witness(N)};
    });
  bool IsLocal = N.Cause == NoId;
  const Operand *Whole = IsLocal ? noteAround(N.Read) : nullptr;
  auto LastDef = [&](const UnitSet &Units) {
    return lastOperand(N.Block, Now.Next, Units,
                       [](const Operand &Op) { return Op.IsDef; });
  };
  OperandRef Mask = lastOperand(N.Block, Now.Next, N.Units,
                                [](const Operand &Op) { return !Op.isReg(); });
  // The piece may be an undefined lane, where another value has been. A flag or
  // a call is at fault only if the piece came with the rest.
  if (Whole && S.TracksLanes &&
      ((!Mask && (N.Units & Now.Ended).empty()) ||
       LastDef(N.Units) != LastDef(units(*Whole) & Now.Defined)))
    return;
  if (!(N.Units & Now.Ended).empty())
    return blameFlag(
        lastOperand(N.Block, Now.Next, N.Units & Now.Ended, isFlagged), N);

  auto Blame = [&](const Rule &Broken, const Place &Where,
                   const Twine &Problem) {
    Faults.add(Broken, [&] {
      Reg Read = N.Read.Index == NoId ? Reg() : operand(N.Read).reg();
      bool IsWhole = Read && S.Machine->units(Read) == N.Units;
      return Fault{
          ((IsWhole ? printReg(S, Read) : printUnits(S, N.Units)) + Problem)
              .str(),
          Where,
          {.Units = N.Units},
          witness(N)};
    });
  };
  if (Mask)
    return Blame(IsLocal ? Clobbered : NotProvided, {Mask},
                 " is clobbered by this call, but its value is read later");

  if (any_of(S.Blocks[N.Block].Preds, [&](BlockId Pred) {
        return !(AtEnd[Pred].Defined & N.Units).empty();
      }))
    return Blame(NotListed, {{}, N.Block},
                 " is live into this block, but is not in its live-in list");
  if (Whole)
    return;
  if (IsLocal)
    return Blame(
        NoDef, {N.Read},
        N.Read.Index == NoId
            ? " goes back to the caller, but it is neither live-in nor restored"
            : " is read, but it is neither live-in nor defined");
  Blame(NotProvided, {{}, Needs[N.Cause].Block, N.Units},
        " is listed as live-in and read, but " + printBlock(S, N.Block) +
            " does not define it");
}

void judgePhysRegs(const Snapshot &S, FaultList &Faults,
                   const UnitSet &OnceUndefined) {
  if (S.TracksLiveness && !S.Blocks.empty())
    PhysRegJudge(S, Faults, OnceUndefined).judge();
}

} // namespace regproof::oracle
