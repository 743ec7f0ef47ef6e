// The lines that a finding points at come first. Then come the defs that they
// read, on either side and along the witness's path, nearest first.

#include "harness/draw/Changes.h"
#include "oracle/snapshot/Printer.h"
#include "reports/Align.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/StringSet.h"

using namespace llvm;
using namespace regproof::oracle;
using regproof::reports::Excerpt;
using regproof::reports::Finding;

namespace regproof::harness {

namespace {

/// The instructions of one side whose results reach some reads.
class BackwardSlice {
public:
  /// It enters no block that is named in \p OffPath.
  BackwardSlice(const Listing &Side, const StringSet<> &OffPath);

  void addReads(OperandRef At) { Reads.push_back(At); }
  /// Goes one def further back. \returns the positions that are new.
  SmallVector<unsigned> extend();

private:
  void findDefs(InstrId Reader, const Operand &Read,
                SmallVectorImpl<unsigned> &Found);

  const Listing &Side;
  const Snapshot &S;
  BitVector Closed, Reached;
  SmallVector<OperandRef> Reads;
  /// Instructions that may still be looked at.
  unsigned Budget = 1 << 20;
};

enum class Overwrite { None, Part, All };

/// A change, by its positions before and after. One of them may be NoId.
using ChangedRow = std::pair<unsigned, unsigned>;

} // namespace

BackwardSlice::BackwardSlice(const Listing &Side, const StringSet<> &OffPath)
    : Side(Side), S(*Side.Code), Closed(S.Blocks.size()),
      Reached(S.Instrs.size()) {
  for (BlockId B : S.blocks())
    Closed[B] = OffPath.contains(printBlock(S, B));
}

static Overwrite overwrite(const Snapshot &S, InstrId I, const Operand &Read) {
  ArrayRef<Operand> Ops = S.operands(I);
  Overwrite Most = Overwrite::None;
  auto Note = [&](bool Touches, bool Covers) {
    if (Touches)
      Most =
          std::max(Most, Covers && !S.Instrs[I].IsPredicated ? Overwrite::All
                                                             : Overwrite::Part);
  };
  for (const Operand &Op : Ops)
    if (Read.Kind == OperandKind::FrameIndex) {
      // What names a slot and has no result is taken for a store.
      Note(Op.Kind == Read.Kind && Op.Value == Read.Value && !Ops[0].IsDef,
           false);
    } else if (Read.reg().isVirtual()) {
      if (Op.IsDef && Op.reg() == Read.reg())
        Note(bool(S.lanes(Op) & S.lanes(Read)),
             !(S.lanes(Read) & ~S.lanes(Op)));
    } else if (Op.Kind == OperandKind::RegMask) {
      Note(!S.Masks[Op.Value]->preserves(Read.reg()), true);
    } else if (Op.IsDef && Op.reg().isPhysical()) {
      const UnitSet &Needed = S.Machine->units(Read.reg());
      UnitSet Left = Needed - S.Machine->units(Op.reg());
      Note(Left != Needed, Left.empty());
    }
  return Most;
}

void BackwardSlice::findDefs(InstrId Reader, const Operand &Read,
                             SmallVectorImpl<unsigned> &Found) {
  BitVector Entered = Closed;
  SmallVector<std::pair<BlockId, InstrId>> Work{
      {S.Instrs[Reader].Parent, Reader}};
  while (!Work.empty() && Budget) {
    auto [B, I] = Work.pop_back_val();
    Overwrite How = Overwrite::None;
    for (; I != S.Blocks[B].Begin && How != Overwrite::All && Budget;
         --Budget) {
      How = overwrite(S, --I, Read);
      if (How != Overwrite::None && !Reached[I]) {
        Reached.set(I);
        Reads.push_back({I});
        Found.push_back(Side.positionOf(I));
      }
    }
    if (How != Overwrite::All)
      for (BlockId Pred : S.Blocks[B].Preds)
        if (!Entered[Pred]) {
          Entered.set(Pred);
          Work.emplace_back(Pred, S.Blocks[Pred].End);
        }
  }
}

SmallVector<unsigned> BackwardSlice::extend() {
  auto IsTracked = [&](Reg R) {
    return R.isVirtual() || (R && (S.Machine->units(R) & S.Reserved).empty());
  };
  SmallVector<unsigned> Found;
  for (OperandRef At : std::exchange(Reads, {}))
    for (auto [Index, Op] : enumerate(S.operands(At.Parent)))
      if ((At.Index == NoId || At.Index == Index) && !Op.IsDef &&
          (IsTracked(Op.reg()) || Op.Kind == OperandKind::FrameIndex))
        findDefs(At.Parent, Op, Found);
  return Found;
}

static std::vector<ChangedRow> allChanges(const StepDiff &Step) {
  std::vector<ChangedRow> Rows;
  for (unsigned Position : seq(Step.After.size()))
    if (Step.isChanged(Position))
      Rows.emplace_back(Step.After.Partners[Position], Position);
  for (unsigned Position : seq(Step.Before->size()))
    if (Step.Before->Partners[Position] == NoId)
      Rows.emplace_back(Position, NoId);
  return Rows;
}

static bool changesOnlyFlags(const StepDiff &Step, ChangedRow Row) {
  auto [Old, New] = Row;
  return Old != NoId && New != NoId && !Step.isMoved(New) &&
         reports::withoutFlags(Step.Before->Lines[Old].Text) ==
             reports::withoutFlags(Step.After.Lines[New].Text);
}

static std::vector<ChangedRow> leadsTo(const StepDiff &Step, const Finding &F,
                                       size_t Most) {
  const Listing &Before = *Step.Before, &After = Step.After;
  std::vector<ChangedRow> Leads;
  auto Add = [&](const Listing &Side, unsigned Position) {
    ChangedRow Row(Position, Side.Partners[Position]);
    if (&Side == &After)
      std::swap(Row.first, Row.second);
    // Flags mean nothing to the prover.
    if ((Row.second == NoId || Step.isChanged(Row.second)) &&
        !(F.isFromProver() && changesOnlyFlags(Step, Row)) &&
        Leads.size() < Most && !is_contained(Leads, Row))
      Leads.push_back(Row);
  };

  StringSet<> OffPath;
  if (F.isFromProver() && !F.Path.empty())
    for (BlockId B : After.Code->blocks())
      OffPath.insert(printBlock(*After.Code, B));
  for (const std::string &Name : F.Path)
    OffPath.erase(Name);
  BackwardSlice Old(Before, OffPath), New(After, OffPath);
  auto Seed = [&](const std::optional<Excerpt> &At, bool IsBefore) {
    if (!At || !At->Position)
      return;
    const Listing &Side = IsBefore ? Before : After;
    Add(Side, *At->Position);
    OperandRef Read = operandOf(*Side.Code, *At);
    if (!Read)
      return;
    (IsBefore ? Old : New).addReads(Read);
    // The def that a read has lost shows only on the other side.
    if (unsigned Origin = Side.Partners[*At->Position];
        !F.isFromProver() && Origin != NoId && Before.instrAt(Origin) != NoId)
      Old.addReads({Before.instrAt(Origin), Read.Index});
  };
  Seed(F.At, false);
  for (const reports::Note &N : F.Notes)
    Seed(N.At, N.IsBefore);

  // Liveness is a matter of one register, so one step back is all it takes.
  for (bool GoesOn = F.isFromProver() || Leads.empty(); GoesOn;) {
    SmallVector<unsigned> Olds = Old.extend(), News = New.extend();
    for (unsigned Position : News)
      Add(After, Position);
    for (unsigned Position : Olds)
      Add(Before, Position);
    GoesOn =
        F.isFromProver() && Leads.size() < Most && Olds.size() + News.size();
  }
  return Leads;
}

static std::optional<Excerpt> lineAt(const Listing &Side, unsigned Position) {
  if (Position == NoId)
    return std::nullopt;
  return Excerpt{.Block = printBlock(*Side.Code, Side.blockAt(Position)),
                 .Text = StringRef(Side.Lines[Position].Text).ltrim().str(),
                 .Position = Position};
}

void addChanges(const StepDiff &Step, Finding &F) {
  constexpr size_t Most = 6, Nearest = 3;
  if (!Step.Before)
    return;
  auto Place = [&](ChangedRow Row) {
    return Row.second == NoId ? Step.placeOf(Row.first) : Row.second;
  };
  std::vector<ChangedRow> All = allChanges(Step);
  F.ChangedLines = All.size();
  std::vector<ChangedRow> Rows =
      All.size() <= Nearest ? All : leadsTo(Step, F, Most);
  // A store or a branch may be to blame, and no register leads to those.
  if (Rows.empty()) {
    unsigned Fault = F.At ? F.At->Position.value_or(0) : 0;
    auto Remoteness = [&](ChangedRow Row) {
      return std::tuple(changesOnlyFlags(Step, Row),
                        AbsoluteDifference(Place(Row), Fault), Row);
    };
    std::ranges::sort(All, {}, Remoteness);
    Rows = ArrayRef(All).take_front(Nearest);
  }

  std::ranges::sort(Rows, {}, [&](ChangedRow Row) {
    return std::tuple(Place(Row), Row.second == NoId, Row.first);
  });
  for (auto [Old, New] : Rows)
    F.Changes.push_back({lineAt(*Step.Before, Old), lineAt(Step.After, New),
                         !Step.isMoved(New)        ? ""
                         : Step.placeOf(Old) < New ? "down"
                                                   : "up"});
}

} // namespace regproof::harness
