#include "prover/model/Product.h"

using namespace llvm;

namespace regproof::prover {

static bool tracesExecutions(const Program &P, ArrayRef<Point> Points,
                             SmallVector<SegmentId, 2> Point::*Own) {
  BitVector Reached(Points.size());
  for (auto [Index, At] : enumerate(Points)) {
    ArrayRef<SegmentId> Path = At.*Own;
    if (Path.empty() || Path.size() > UINT8_MAX ||
        (Index ? !Reached[Index] : Path.front() != 0))
      return false;
    // Each segment is reached from one that exists, so it exists too.
    for (auto [From, To] : zip(Path, Path.drop_front()))
      if (ArrayRef(P.Segments[From].Succs) != ArrayRef(To))
        return false;
    ArrayRef<SegmentId> Succs = P.Segments[Path.back()].Succs;
    if (Succs.size() != At.Succs.size())
      return false;
    for (auto [Start, Next] : zip(Succs, At.Succs)) {
      if (Next >= Points.size() ||
          ArrayRef(Points[Next].*Own).take_front() != ArrayRef(Start))
        return false;
      Reached.set(Next);
    }
  }
  return true;
}

static std::unique_ptr<Splice> splice(const Program &P, ArrayRef<Point> Points,
                                      SmallVector<SegmentId, 2> Point::*Own) {
  SmallVector<SplicedPath> Paths;
  for (const Point &At : Points)
    Paths.push_back({At.*Own, At.Succs});
  return std::make_unique<Splice>(P, Paths);
}

std::optional<Product> Product::cut(Flow &Before, Flow &After,
                                    ArrayRef<Point> Points) {
  const Program &Old = Before.program(), &New = After.program();
  if (Points.empty()) {
    if (!std::ranges::equal(Old.Segments, New.Segments, {}, &Segment::Succs,
                            &Segment::Succs))
      return std::nullopt;
    return Product(Before, After);
  }
  if (!tracesExecutions(Old, Points, &Point::Before) ||
      !tracesExecutions(New, Points, &Point::After))
    return std::nullopt;
  std::array Copies{splice(Old, Points, &Point::Before),
                    splice(New, Points, &Point::After)};
  Product Result(Copies[0]->flow(), Copies[1]->flow());
  Result.Copies = std::move(Copies);
  return Result;
}

} // namespace regproof::prover
