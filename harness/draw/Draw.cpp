#include "harness/draw/Draw.h"
#include "oracle/snapshot/Printer.h"
#include "llvm/ADT/StringSet.h"

using namespace llvm;
using namespace regproof::oracle;
using regproof::reports::Drawing;
using regproof::reports::Excerpt;

namespace regproof::harness {

static std::vector<Drawing::FlowNode> flowOf(const Snapshot &S,
                                             const std::set<BlockId> &Ids) {
  std::vector<Drawing::FlowNode> Blocks;
  for (BlockId B : Ids) {
    Blocks.push_back({printBlock(S, B)});
    for (BlockId Next : S.Blocks[B].Succs)
      Blocks.back().Successors.push_back(printBlock(S, Next));
  }
  return Blocks;
}

/// The ranges that registers had before they were joined, split or replaced.
static std::vector<Drawing::Track> tracksBefore(const Listing &Before,
                                                const Drawing &D) {
  StringSet<> Unaffected;
  for (const Drawing::Track &T : D.Tracks)
    Unaffected.insert(T.Name);
  for (const Drawing::Destiny &Became : D.Destinies)
    if (Became.How == "joined")
      Unaffected.erase(StringRef(Became.Into.front()).split('.').first);
    else if (Became.How == "split" || Became.How == "spilled")
      Unaffected.erase(Became.Name);

  Reference Truth(*Before.Code);
  std::vector<Drawing::Track> Tracks;
  for (Reg R : Truth.registers())
    if (std::string Name = printReg(*Before.Code, R);
        !Unaffected.contains(Name))
      Tracks.push_back({Name, {{"oracle", spansOf(Truth.mainRange(R))}}});
  return Tracks;
}

Drawing drawWhole(const Scene &What) {
  const StepDiff &Step = What.Step;
  const Snapshot &S = *Step.After.Code;
  Drawing D{.Function = S.Name,
            .After = Step.After.Lines,
            .Blocks = flowOf(S, {S.blocks().begin(), S.blocks().end()}),
            .Aligned = Step.Aligned,
            .Destinies = findDestinies(Step, What.Assignment),
            .IsWhole = true};
  addTracks(What.Live, registersOf(S), What.Broken, D);
  if (Step.Before) {
    D.Before = Step.Before->Lines;
    D.TracksBefore = tracksBefore(*Step.Before, D);
  }
  return D;
}

/// The positions of After that \p About points at.
static SmallVector<unsigned> fociOf(const StepDiff &Step,
                                    const reports::Finding &About) {
  SmallVector<unsigned> Foci;
  auto Add = [&](const std::optional<Excerpt> &At, bool IsBefore) {
    if (At && At->Position)
      Foci.push_back(IsBefore ? Step.placeOf(*At->Position) : *At->Position);
    else if (auto B = At ? Step.After.blockNamed(At->Block) : std::nullopt)
      Foci.push_back(Step.After.labelOf(*B));
  };
  Add(About.At, false);
  for (const reports::Note &N : About.Notes)
    Add(N.At, N.IsBefore);
  for (const reports::LineChange &C : About.Changes) {
    Add(C.After, false);
    Add(C.Before, true);
  }
  if (Foci.empty())
    Foci.push_back(0);
  return Foci;
}

static void addLines(const StepDiff &Step, const std::set<unsigned> &Shown,
                     Drawing &D) {
  for (unsigned Position : Shown)
    D.After.push_back(Step.After.Lines[Position]);
  if (!Step.Before)
    return;
  auto WasShown = [&](unsigned Old) {
    return Shown.contains(Step.placeOf(Old));
  };
  copy_if(Step.Before->Lines, std::back_inserter(D.Before),
          [&](const Drawing::Line &L) { return WasShown(L.Position); });
  auto IsShown = [&](Drawing::LinePair L) {
    return Shown.contains(L.After) || WasShown(L.Before);
  };
  copy_if(Step.Aligned.Kept, std::back_inserter(D.Aligned.Kept), IsShown);
  copy_if(Step.Aligned.Moved, std::back_inserter(D.Aligned.Moved), IsShown);
}

/// A range may run through thousands of lines that are not drawn.
static void cropTracks(const std::set<unsigned> &Shown, Drawing &D) {
  for (Drawing::Track &T : D.Tracks)
    for (auto &Spans : make_second_range(T.Live))
      erase_if(Spans, [&](Drawing::Span Live) {
        auto First = Shown.lower_bound(Live.Begin / Drawing::SlotsPerLine);
        return First == Shown.end() ||
               *First * Drawing::SlotsPerLine >= Live.End;
      });
}

Drawing drawAround(const Scene &What, const reports::Finding &About,
                   unsigned Reach) {
  constexpr size_t MostRegisters = 6, FewBlocks = 16;
  const Listing &After = What.Step.After;
  const Snapshot &S = *After.Code;
  std::set<unsigned> Shown;
  std::set<Reg> Registers;
  for (unsigned Focus : fociOf(What.Step, About)) {
    unsigned First = Focus - std::min(Focus, Reach);
    Shown.insert(After.labelOf(After.blockAt(First)));
    for (unsigned Line : seq(First, std::min(Focus + Reach + 1, After.size())))
      Shown.insert(Line);
    for (const Operand &Op : After.operandsAt(Focus))
      if (Op.reg() && Registers.size() < MostRegisters)
        Registers.insert(Op.reg());
  }

  std::set<BlockId> Blocks;
  for (unsigned Position : Shown)
    Blocks.insert(After.blockAt(Position));
  for (BlockId B : to_vector(Blocks))
    for (BlockId Next :
         concat<const BlockId>(S.Blocks[B].Preds, S.Blocks[B].Succs))
      if (Blocks.size() < FewBlocks)
        Blocks.insert(Next);

  Drawing D{.Function = S.Name, .Blocks = flowOf(S, Blocks)};
  addLines(What.Step, Shown, D);
  addTracks(What.Live, Registers, What.Broken, D);
  cropTracks(Shown, D);
  for (Drawing::Destiny &Became : findDestinies(What.Step, What.Assignment))
    if (any_of(D.Tracks, [&](auto &T) { return T.Name == Became.Name; }))
      D.Destinies.push_back(std::move(Became));
  return D;
}

} // namespace regproof::harness
