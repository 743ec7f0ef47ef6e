#include "engine/coalescer/join/Plan.h"
#include "engine/coalescer/join/Partition.h"
#include "llvm/ADT/IntEqClasses.h"

using namespace llvm;

namespace regproof::engine {
namespace {

struct Stretch {
  /// Webs that no chain of copies links cannot be rivals.
  unsigned Family;
  WebId Owner;
  Segment Seg;
};

} // namespace

/// The value that \p Value is a copy of, looking back a few copies.
static Slot contentOf(Editor &E, Webs &All, Slot Value) {
  for (unsigned Depth = 0; Depth != 8; ++Depth) {
    MachineInstr *MI = E.slots().instrAt(Value);
    std::optional<Copy> C = MI ? Copy::of(*MI, E.TRI) : std::nullopt;
    std::optional<Place> From = C ? All.find(C->Src) : std::nullopt;
    if (!From || All[From->Id].Runs.empty())
      break;
    const Segment *Read = All[From->Id].Runs.front().Live.before(Value);
    if (!Read)
      break;
    Value = Read->Value;
  }
  return Value;
}

/// Sweeps \p Stretches, which are sorted, for defs at which another web of the
/// family holds something else. Gives up when very many are live at once.
static std::vector<Rivalry> findRivals(Editor &E, Webs &All,
                                       ArrayRef<Stretch> Stretches) {
  constexpr size_t MostLive = 16;
  std::vector<Rivalry> Rivals;
  SmallVector<const Stretch *, MostLive> Live;
  for (const Stretch &Next : Stretches) {
    erase_if(Live, [&](const Stretch *Held) {
      return Held->Family != Next.Family || Held->Seg.End <= Next.Seg.Begin;
    });
    if (!Live.empty() && Next.Seg.beginsAtDef()) {
      Slot Written = contentOf(E, All, Next.Seg.Value);
      for (const Stretch *Held : Live)
        if (Held->Owner != Next.Owner &&
            contentOf(E, All, Held->Seg.Value) != Written)
          Rivals.emplace_back(Held->Owner, Next.Owner);
    }
    if (Live.size() < MostLive)
      Live.push_back(&Next);
  }
  return Rivals;
}

void planJoins(Editor &E, Webs &All, MutableArrayRef<Candidate> Candidates) {
  SmallVector<Link, 32> Links;
  for (const Candidate &Next : Candidates)
    Links.push_back(
        {All.place(Next.C.Dst).Id, All.place(Next.C.Src).Id, Next.Weight});
  // The parts of a tuple are live together, and yet no rivals.
  for (auto [L, Next] : zip(Links, Candidates))
    if (Next.C.def().getSubReg())
      L.B = L.A;

  unsigned NumWebs = All.all().size();
  IntEqClasses Families(NumWebs);
  for (const Link &L : Links)
    Families.join(L.A, L.B);
  Families.compress();
  SmallVector<unsigned, 32> NumLinks(Families.getNumClasses());
  for (const Link &L : Links)
    ++NumLinks[Families[L.A]];

  SmallVector<Stretch, 64> Stretches;
  for (WebId Id : seq(NumWebs))
    if (NumLinks[Families[Id]] > 1 && !All[Id].Runs.empty())
      for (const Segment &Seg : All[Id].Runs.front().Live)
        Stretches.push_back({Families[Id], Id, Seg});
  std::sort(Stretches.begin(), Stretches.end(),
            [](const Stretch &A, const Stretch &B) {
              return std::tie(A.Family, A.Seg.Begin, A.Owner) <
                     std::tie(B.Family, B.Seg.Begin, B.Owner);
            });
  std::vector<Rivalry> Rivals = findRivals(E, All, Stretches);
  if (Rivals.empty())
    return;

  std::vector<unsigned> Group = partition(NumWebs, Links, Rivals);
  SmallVector<Candidate> GivenUp;
  Candidate *Kept = Candidates.begin();
  for (auto [L, Next] : zip(Links, Candidates))
    if (Group[L.A] == Group[L.B])
      *Kept++ = Next;
    else
      GivenUp.push_back(Next);
  copy(GivenUp, Kept);
}

} // namespace regproof::engine
