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

std::vector<Resizing> guessResizings(Flow &Before, Flow &After) {
  const Program &Old = Before.program(), &New = After.program();
  SampleValues OldSamples(Before), NewSamples(After);
  std::vector<Resizing> Guesses;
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
    for (auto [Key, Id] : Lost) {
      Resizing Guess{Id};
      unsigned Covered = 0, Size = Old.Terms[Id].Width / 8;
      while (Covered < Size) {
        auto Next = Added.find({Key.first, Key.second + Covered});
        if (Next == Added.end())
          break;
        Covered += Guess.Bytes.emplace_back(New.Terms[Next->second].Width / 8);
        Added.erase(Next);
      }
      if (Covered == Size || (Covered > Size && Key.first == Op::Store))
        Guesses.push_back(Guess);
    }
  }
  return Guesses;
}

} // namespace regproof::prover
