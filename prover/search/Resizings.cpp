#include "prover/search/Resizings.h"
#include "prover/recast/Resize.h"
#include "prover/search/Samples.h"
#include <map>

using namespace llvm;

namespace regproof::prover {

/// By kind and sampled address.
using Accesses = std::multimap<std::pair<Op, uint64_t>, NodeId>;

static Accesses accessesIn(const Program &P, SampleValues &Samples,
                           SegmentId S) {
  Accesses Found;
  for (NodeId Id : P.nodes(S))
    if (isPlainAccess(P.Terms[Id]))
      Found.emplace(std::pair(P.Terms[Id].Kind, Samples.ofArgument(Id, 0)), Id);
  return Found;
}

static bool storesAlike(const Program &Before, const Program &After,
                        SegmentId S) {
  auto Widths = [&](const Program &P) {
    SmallVector<unsigned> List;
    for (const Event &E : P.events(S))
      if (P.Terms[E.Id].Kind == Op::Store)
        List.push_back(P.Terms[E.Id].Width);
    sort(List);
    return List;
  };
  return Widths(Before) == Widths(After);
}

/// Covers accesses of \p P with those of \p Other, and takes both from their
/// lists.
static void tile(const Program &P, Accesses &Wholes, const Program &Other,
                 Accesses &Tiles, bool MayWiden, std::vector<Resizing> &Out) {
  std::erase_if(Wholes, [&](const auto &Whole) {
    auto [Kind, Address] = Whole.first;
    Resizing Guess{Whole.second};
    SmallVector<Accesses::iterator> Used;
    unsigned Covered = 0, Size = P.Terms[Whole.second].Width / 8;
    for (Accesses::iterator Next;
         Covered < Size &&
         (Next = Tiles.find({Kind, Address + Covered})) != Tiles.end();) {
      Used.push_back(Next);
      Covered += Guess.Bytes.emplace_back(Other.Terms[Next->second].Width / 8);
    }
    if (Covered != Size && !(MayWiden && Covered > Size && Kind == Op::Store))
      return false;
    for (Accesses::iterator It : Used)
      Tiles.erase(It);
    Out.push_back(Guess);
    return true;
  });
}

std::array<std::vector<Resizing>, 2> guessResizings(Flow &Before, Flow &After) {
  const Program &Old = Before.program(), &New = After.program();
  SampleValues OldSamples(Before), NewSamples(After);
  std::array<std::vector<Resizing>, 2> Guesses;
  for (SegmentId S : seq<SegmentId>(Old.Segments.size())) {
    if (storesAlike(Old, New, S))
      continue;
    Accesses Lost = accessesIn(Old, OldSamples, S),
             Added = accessesIn(New, NewSamples, S);
    std::erase_if(Lost, [&](const auto &Own) {
      for (auto [It, End] = Added.equal_range(Own.first); It != End; ++It)
        if (New.Terms[It->second].Width == Old.Terms[Own.second].Width) {
          Added.erase(It);
          return true;
        }
      return false;
    });
    tile(Old, Lost, New, Added, /*MayWiden=*/false, Guesses[BeforeSide]);
    tile(New, Added, Old, Lost, /*MayWiden=*/false, Guesses[AfterSide]);
    tile(Old, Lost, New, Added, /*MayWiden=*/true, Guesses[BeforeSide]);
  }
  return Guesses;
}

} // namespace regproof::prover
