#include "prover/recast/Product.h"
#include "prover/recast/Elements.h"
#include "prover/recast/Resize.h"
#include "prover/recast/Splice.h"
#include "prover/recast/Unframe.h"
#include "prover/recast/Words.h"

using namespace llvm;

namespace regproof::prover {

static SmallVector<SplicedPath, 0>
pathsOf(const Program &P, ArrayRef<Point> Points,
        SmallVector<SegmentId, 2> Point::*Own) {
  SmallVector<SplicedPath, 0> Paths;
  for (const Point &At : Points)
    Paths.push_back({At.*Own, At.Succs, At.SplitsEdges});
  return Points.empty() ? plainPaths(P) : Paths;
}

static bool hasOneShape(const Program &Before, const Program &After) {
  return std::ranges::equal(Before.Segments, After.Segments, {},
                            &Segment::Succs, &Segment::Succs);
}

static std::vector<Placement> placementsOf(const Program &Before,
                                           const Recasting &How) {
  std::vector<Placement> Frame = How.Frame;
  while (How.Frame.empty() && !How.Layout &&
         Frame.size() != Before.Frame.size())
    Frame.push_back({uint32_t(Frame.size())});
  return Frame;
}

std::optional<Product> Product::make(Flow &Before, Flow &After,
                                     const Recasting &How, RecastRefusal *Why) {
  const Program &Old = Before.program(), &New = After.program();
  RecastRefusal Unread;
  RecastRefusal &Refusal = Why ? *Why : Unread;
  Refusal = {"control-flow", "the control-flow graphs differ, and no paths "
                             "were found that run in step"};
  bool RecastsBoth = !How.Points.empty() || How.HeedsTests || How.ExtendsWords;
  bool MovesObjects = How.Layout || How.DropsLifetimes || !How.Frame.empty();
  if ((How.Points.empty() && !hasOneShape(Old, New)) ||
      (!How.Frame.empty() &&
       (How.Frame.size() != Old.Frame.size() || How.Layout)) ||
      (How.Layout && How.ExtendsWords) ||
      (How.ByElements + How.resizes() + (RecastsBoth || MovesObjects) > 1) ||
      How.Layout.has_value() != (!Old.Stack->IsLaidOut && New.Stack->IsLaidOut))
    return std::nullopt;

  std::array<std::unique_ptr<ProgramCopy>, 2> Copies;
  if (How.Layout) {
    Copies[AfterSide] = unframe(Old, After, *How.Layout, Refusal);
    if (!Copies[AfterSide])
      return std::nullopt;
  }
  if (How.ByElements)
    Copies = {byElements(Before), byElements(After)};
  for (Side Of : {BeforeSide, AfterSide})
    if (!How.Resized[Of].empty()) {
      Copies[Of] =
          resize(Of == BeforeSide ? Before : After, Of, How.Resized[Of]);
      if (!Copies[Of])
        return std::nullopt;
    }
  auto WordsOf = [&](Flow &Code) {
    return How.ExtendsWords ? findWords(Code) : DenseSet<NodeId>();
  };
  if (RecastsBoth) {
    const Program &From = How.Layout ? Copies[AfterSide]->Code : New;
    Copies[AfterSide] =
        splice(From, pathsOf(From, How.Points, &Point::After),
               {.HeedsTests = How.HeedsTests, .Words = WordsOf(After)});
    if (!Copies[AfterSide])
      return std::nullopt;
  }
  if (RecastsBoth || MovesObjects) {
    auto Drops = [&](const Node &N) {
      return (How.DropsLifetimes && N.marksLifetime()) ||
             (How.Layout &&
              (N.Marks == Marker::CallFrame || N.Marks == Marker::Unwind));
    };
    std::optional<FramePointers> Places;
    if (How.Layout)
      Places.emplace(Before, &*How.Layout);
    Copies[BeforeSide] = splice(Old, pathsOf(Old, How.Points, &Point::Before),
                                {Drops, How.Frame, Places ? &*Places : nullptr,
                                 How.HeedsTests, WordsOf(Before)});
    if (!Copies[BeforeSide])
      return std::nullopt;
  }

  Product Result(Copies[BeforeSide] ? *Copies[BeforeSide]->Connected : Before,
                 Copies[AfterSide] ? *Copies[AfterSide]->Connected : After,
                 Old);
  Result.Copies = std::move(Copies);
  Result.Frame = placementsOf(Old, How);
  // The members of a block have addresses of their own.
  if (any_of(enumerate(How.Frame), [&](auto At) {
        return At.value().Object != At.index() &&
               !(At.index() < New.Frame.size() &&
                 New.Frame[At.index()].Host != NoId);
      }))
    append_range(Result.Hosts,
                 map_range(How.Frame, [](Placement At) { return At.Object; }));
  return Result;
}

} // namespace regproof::prover
