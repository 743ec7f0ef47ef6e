#include "harness/draw/Step.h"
#include "oracle/snapshot/Printer.h"
#include "reports/Align.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

using namespace llvm;
using namespace regproof::oracle;
using regproof::reports::Drawing;

namespace regproof::harness {

Listing::Listing(std::shared_ptr<const Snapshot> Of) : Code(std::move(Of)) {
  for (BlockId B : Code->blocks()) {
    std::string Label = printBlock(*Code, B).substr(1) + ":";
    if (!Code->Blocks[B].LiveIns.empty())
      Label += "  " + printLiveIns(*Code, B, {}).Text;
    Lines.push_back({size(), std::move(Label)});
    for (InstrId I : Code->Blocks[B].instrs())
      Lines.push_back({size(), "  " + printInstr(*Code, {I}).Text});
  }
  Partners.assign(size(), NoId);
}

static BlockId blockAtLine(const Snapshot &S, unsigned Position) {
  return *partition_point(
      S.blocks(), [&](BlockId B) { return S.Blocks[B].End + B < Position; });
}

static InstrId instrAtLine(const Snapshot &S, unsigned Position) {
  BlockId B = blockAtLine(S, Position);
  return Position == S.Blocks[B].Begin + B ? NoId : Position - B - 1;
}

BlockId Listing::blockAt(unsigned Position) const {
  return blockAtLine(*Code, Position);
}

InstrId Listing::instrAt(unsigned Position) const {
  return instrAtLine(*Code, Position);
}

ArrayRef<Operand> Listing::operandsAt(unsigned Position) const {
  InstrId I = instrAt(Position);
  return I == NoId ? ArrayRef<Operand>() : Code->operands(I);
}

std::optional<BlockId> Listing::blockNamed(StringRef Name) const {
  for (BlockId B : Code->blocks())
    if (printBlock(*Code, B) == Name)
      return B;
  return std::nullopt;
}

OperandRef operandOf(const Snapshot &S, const reports::Excerpt &At) {
  InstrId I = At.Position ? instrAtLine(S, *At.Position) : NoId;
  if (I != NoId && At.MarkEnd)
    for (unsigned Index : seq(S.Instrs[I].NumOperands))
      if (printInstr(S, {I, Index}).MarkBegin == At.MarkBegin)
        return {I, Index};
  return {I};
}

template <typename T>
static DenseMap<const T *, unsigned>
indexesOf(const std::vector<const T *> &All) {
  DenseMap<const T *, unsigned> Indexes;
  for (auto [Index, Object] : enumerate(All))
    Indexes[Object] = Index;
  return Indexes;
}

void StepDiff::noteRenumbering(std::string From, std::string To) {
  if (From != To)
    Renumbered.push_back({std::move(From), "renumbered", {std::move(To)}});
}

/// A virtual register keeps its index through a pass, but a block need not keep
/// its number. LLVM reuses memory, so one address alone proves little.
std::vector<Drawing::LinePair> StepDiff::followObjects(const Capture &Old,
                                                       const Capture &New) {
  auto Code = std::make_shared<Snapshot>(*Old.Code);
  const Snapshot &Now = *New.Code;
  Code->VirtRegNames = Now.VirtRegNames;

  std::vector<Drawing::LinePair> Same;
  DenseSet<std::pair<BlockId, BlockId>> ShareCode;
  auto Instrs = indexesOf(New.Instrs);
  for (auto [I, Was] : enumerate(Code->Instrs))
    if (auto It = Instrs.find(Old.Instrs[I]);
        It != Instrs.end() && Now.Instrs[It->second].Opcode == Was.Opcode) {
      Same.push_back({I + Was.Parent + 1, After.positionOf(It->second)});
      ShareCode.insert({Was.Parent, Now.Instrs[It->second].Parent});
    }

  auto Blocks = indexesOf(New.Blocks);
  auto IsTaken = [&](size_t Number) {
    return Number < New.BlockIds.size() && New.BlockIds[Number] != NoId;
  };
  int Fresh = std::max(Old.BlockIds.size(), New.BlockIds.size());
  for (auto [Number, B] : enumerate(Old.BlockIds)) {
    if (B == NoId)
      continue;
    Block &Was = Code->Blocks[B];
    BlockId Is = Blocks.contains(Old.Blocks[B]) ? Blocks[Old.Blocks[B]] : NoId;
    bool KeepsNumber = IsTaken(Number) && New.BlockIds[Number] == Is;
    if (Is != NoId &&
        (KeepsNumber || ShareCode.contains({B, Is}) ||
         (Was.instrs().empty() && Now.Blocks[Is].instrs().empty()))) {
      Was.Number = Now.Blocks[Is].Number;
      Same.push_back({Was.Begin + B, After.labelOf(Is)});
    } else {
      Was.Number = IsTaken(Number) ? Fresh++ : Number;
    }
    if (!KeepsNumber)
      noteRenumbering("%bb." + utostr(Number), printBlock(*Code, B));
  }
  Before.emplace(std::move(Code));
  return Same;
}

/// A second file is written either by hand, in the terms of the first, or by
/// llc, which numbers registers and blocks afresh as it reads.
void StepDiff::chooseNumbering(const Capture &Old) {
  auto AsLlc = std::make_shared<Snapshot>(*Old.Code);
  for (auto [Index, Name] : enumerate(AsLlc->VirtRegNames))
    if (all_of(Name, isDigit))
      Name = utostr(Index);
  for (auto [Index, B] : enumerate(AsLlc->Blocks))
    B.Number = Index;

  StringSet<> Words;
  for (const Drawing::Line &L : After.Lines)
    Words.insert(reports::withoutFlags(L.Text));
  auto Shared = [&](const Listing &Side) {
    return count_if(Side.Lines, [&](const Drawing::Line &L) {
      return Words.contains(reports::withoutFlags(L.Text));
    });
  };
  Listing Other(AsLlc);
  if (Shared(Other) <= Shared(Before.emplace(Old.Code)))
    return;
  Before = std::move(Other);
  for (unsigned Index : seq(AsLlc->VirtRegs.size()))
    noteRenumbering(printReg(*Old.Code, Reg::virtualReg(Index)),
                    printReg(*AsLlc, Reg::virtualReg(Index)));
  for (BlockId B : AsLlc->blocks())
    noteRenumbering(printBlock(*Old.Code, B), printBlock(*AsLlc, B));
}

StepDiff::StepDiff(const Capture &Old, const Capture &New) : After(New.Code) {
  if (!Old.Code)
    return;
  std::vector<Drawing::LinePair> Same;
  if (Old.Blocks.empty())
    chooseNumbering(Old);
  else
    Same = followObjects(Old, New);
  Aligned = reports::alignLines(Before->Lines, After.Lines, Same);
  for (Drawing::LinePair L :
       concat<Drawing::LinePair>(Aligned.Kept, Aligned.Moved)) {
    Before->Partners[L.Before] = L.After;
    After.Partners[L.After] = L.Before;
  }
  for (Drawing::LinePair L : Aligned.Moved)
    Moved.insert(L.After);
}

bool StepDiff::isChanged(unsigned Position) const {
  unsigned Origin = After.Partners[Position];
  return Before && (Origin == NoId || isMoved(Position) ||
                    Before->Lines[Origin].Text != After.Lines[Position].Text);
}

unsigned StepDiff::placeOf(unsigned Position) const {
  auto Next = partition_point(
      Aligned.Kept, [&](Drawing::LinePair L) { return L.Before <= Position; });
  return Next == Aligned.Kept.begin() ? 0 : std::prev(Next)->After;
}

} // namespace regproof::harness
