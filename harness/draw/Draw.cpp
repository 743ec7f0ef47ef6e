#include "harness/draw/Draw.h"
#include "harness/draw/Tracks.h"
#include "oracle/snapshot/Printer.h"
#include "llvm/ADT/SetVector.h"

using namespace llvm;
using namespace regproof::oracle;
using regproof::reports::Drawing;
using regproof::reports::Excerpt;

namespace regproof::harness {

namespace {

/// Some lines of a snapshot, by position: labels and instructions in one count.
class View {
public:
  explicit View(const Snapshot &S) : S(S) {}

  unsigned size() const { return S.Instrs.size() + S.Blocks.size(); }
  unsigned label(BlockId B) const { return S.Blocks[B].Begin + B; }
  BlockId blockAt(unsigned Position) const {
    return *partition_point(
        S.blocks(), [&](BlockId B) { return S.Blocks[B].End + B < Position; });
  }
  /// None for a label.
  ArrayRef<Operand> operandsAt(unsigned Position) const {
    BlockId B = blockAt(Position);
    return Position == label(B) ? ArrayRef<Operand>()
                                : S.operands(Position - B - 1);
  }
  std::optional<BlockId> blockNamed(StringRef Name) const {
    for (BlockId B : S.blocks())
      if (printBlock(S, B) == Name)
        return B;
    return std::nullopt;
  }

  void showAround(unsigned Position, unsigned Reach) {
    unsigned First = Position - std::min(Position, Reach);
    Shown.insert(label(blockAt(First)));
    for (unsigned Line : seq(First, std::min(Position + Reach + 1, size())))
      Shown.insert(Line);
  }
  void showAll() { showAround(0, size()); }

  std::vector<Drawing::Line> lines() const;
  /// Those that are shown, and their neighbours while there are few.
  std::vector<Drawing::FlowNode> blocks() const;

  const Snapshot &S;
  std::set<unsigned> Shown;
};

} // namespace

std::vector<Drawing::Line> View::lines() const {
  std::vector<Drawing::Line> Lines;
  for (unsigned Position : Shown) {
    BlockId B = blockAt(Position);
    std::string Text = Position == label(B)
                           ? printBlock(S, B).substr(1) + ":"
                           : "  " + printInstr(S, {Position - B - 1}).Text;
    if (Position == label(B) && !S.Blocks[B].LiveIns.empty())
      Text += "  " + printLiveIns(S, B, {}).Text;
    Lines.push_back({Position, std::move(Text)});
  }
  return Lines;
}

std::vector<Drawing::FlowNode> View::blocks() const {
  constexpr size_t Few = 16;
  std::set<BlockId> Ids;
  for (unsigned Position : Shown)
    Ids.insert(blockAt(Position));
  for (BlockId B : to_vector(Ids))
    for (BlockId Next :
         concat<const BlockId>(S.Blocks[B].Preds, S.Blocks[B].Succs))
      if (Ids.size() < Few)
        Ids.insert(Next);

  std::vector<Drawing::FlowNode> Blocks;
  for (BlockId B : Ids) {
    Blocks.push_back({printBlock(S, B)});
    for (BlockId Next : S.Blocks[B].Succs)
      Blocks.back().Successors.push_back(printBlock(S, Next));
  }
  return Blocks;
}

/// The tracks of the registers that the lines at \p Positions name, in order.
static Tracks tracksAt(const Scene &What, const View &After,
                       ArrayRef<unsigned> Positions, size_t Most) {
  const Snapshot &S = After.S;
  Tracks All;
  DenseSet<unsigned> Drawn;
  UnitSet Units;
  for (unsigned Position : Positions)
    for (const Operand &Op : After.operandsAt(Position)) {
      Reg R = Op.reg();
      if (All.size() >= Most || !R || !Drawn.insert(R.id()).second)
        continue;
      if (R.isVirtual()) {
        addVirtRegTracks(What, R, All);
      } else if (S.TracksLiveness) {
        addUnitTracks(What, R, Units, All);
        Units |= S.Machine->units(R);
      }
    }

  // A range may run through thousands of lines that are not drawn.
  for (Drawing::Track &Track : All)
    for (auto &Spans : make_second_range(Track.Live))
      erase_if(Spans, [&](Drawing::Span Live) {
        auto First =
            After.Shown.lower_bound(Live.Begin / Drawing::SlotsPerLine);
        return First == After.Shown.end() ||
               *First * Drawing::SlotsPerLine >= Live.End;
      });
  return All;
}

Drawing drawFunction(const Scene &What) {
  View After(What.After.code());
  After.showAll();
  Drawing D{.Function = After.S.Name,
            .After = After.lines(),
            .Blocks = After.blocks(),
            .Tracks = tracksAt(What, After, to_vector(After.Shown), SIZE_MAX)};
  if (What.Before) {
    View Before(*What.Before);
    Before.showAll();
    D.Before = Before.lines();
  }
  return D;
}

/// What stood, before the pass, about where each of \p Foci stands after it.
static void showCounterparts(View &Before, const View &After,
                             ArrayRef<unsigned> Foci, unsigned Reach) {
  for (unsigned Position : Foci) {
    BlockId Now = After.blockAt(Position);
    if (auto Then = Before.blockNamed(printBlock(After.S, Now))) {
      uint64_t Offset = Position - After.label(Now);
      size_t Length = After.S.Blocks[Now].instrs().size();
      Before.showAround(Before.label(*Then) +
                            Offset * Before.S.Blocks[*Then].instrs().size() /
                                std::max<size_t>(Length, 1),
                        Reach);
    }
  }
}

Drawing drawFinding(const Scene &What, const reports::Finding &About) {
  // Real code has thousands of warnings, and each goes into the report.
  const unsigned Reach = About.isError() ? 15 : 4;
  const unsigned Whole = About.isError() ? 100 : 12;
  const unsigned MostTracks = About.isError() ? 24 : 4;

  View After(What.After.code());
  SmallVector<unsigned> Foci, FociBefore;
  auto Locate = [&](const std::optional<Excerpt> &At, bool IsBefore) {
    if (At && At->Position)
      (IsBefore ? FociBefore : Foci).push_back(*At->Position);
    else if (auto B = At ? After.blockNamed(At->Block) : std::nullopt)
      Foci.push_back(After.label(*B));
  };
  Locate(About.At, false);
  for (const reports::Note &N : About.Notes)
    Locate(N.At, N.IsBefore);
  if (Foci.empty())
    Foci.push_back(0);

  for (unsigned Position : Foci)
    After.showAround(Position, After.size() <= Whole ? Whole : Reach);
  for (StringRef Name : ArrayRef(About.Path).take_back(Reach))
    if (auto B = After.blockNamed(Name))
      After.Shown.insert(After.label(*B));
  // The registers at fault come first, and then those near them.
  SmallVector<unsigned> Nearest = to_vector(After.Shown);
  sort(Nearest, [&](unsigned A, unsigned B) {
    auto Distance = [&](unsigned P) {
      return is_contained(Foci, P) ? 0 : AbsoluteDifference(P, Foci.front());
    };
    return std::pair(Distance(A), A) < std::pair(Distance(B), B);
  });
  Drawing D{After.S.Name,
            About.Pass,
            {},
            After.lines(),
            After.blocks(),
            tracksAt(What, After, Nearest, MostTracks)};

  // The page has the instructions to the right of the last track.
  std::ranges::reverse(D.Tracks);

  if (What.Before) {
    View Before(*What.Before);
    for (unsigned Position : FociBefore)
      Before.showAround(Position, Reach);
    if (After.size() <= Whole && Before.size() <= 3 * Whole)
      Before.showAll();
    else if (FociBefore.empty())
      showCounterparts(Before, After, Foci, Reach);
    D.Before = Before.lines();
  }
  return D;
}

} // namespace regproof::harness
