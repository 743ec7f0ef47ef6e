#include "engine/coalescer/join/Plan.h"
#include "engine/coalescer/join/Partition.h"
#include "llvm/ADT/IntEqClasses.h"

using namespace llvm;

namespace regproof::engine {
namespace {

struct Stretch {
  WebId Owner;
  LiveSegment Seg;
};

} // namespace

/// The value that \p Value is a copy of, looking back a few copies.
static CodeSlot contentOf(Editor &E, Webs &All, CodeSlot Value) {
  for (unsigned Depth = 0; Depth != 8; ++Depth) {
    MachineInstr *MI = E.slots().instrAt(Value);
    std::optional<Copy> C = MI ? Copy::of(*MI, E.TRI) : std::nullopt;
    std::optional<WebPlace> From = C ? All.find(C->Src) : std::nullopt;
    if (!From || All[From->Id].Runs.empty())
      break;
    const LiveSegment *Read = All[From->Id].Runs.front().Live.before(Value);
    if (!Read)
      break;
    Value = Read->Value;
  }
  return Value;
}

/// Sweeps the \p Stretches of one family for defs at which another web holds
/// something else. Gives up when very many are live at once.
static void findRivals(Editor &E, Webs &All, MutableArrayRef<Stretch> Stretches,
                       std::vector<Rivalry> &Rivals) {
  std::sort(Stretches.begin(), Stretches.end(),
            [](const Stretch &A, const Stretch &B) {
              return A.Seg.Begin != B.Seg.Begin ? A.Seg.Begin < B.Seg.Begin
                                                : A.Owner < B.Owner;
            });
  constexpr size_t MostLive = 16;
  SmallVector<const Stretch *, MostLive> Live;
  for (const Stretch &Next : Stretches) {
    erase_if(Live, [&](const Stretch *Held) {
      return Held->Seg.End <= Next.Seg.Begin;
    });
    if (!Live.empty() && Next.Seg.beginsAtDef()) {
      CodeSlot Written = contentOf(E, All, Next.Seg.Value);
      for (const Stretch *Held : Live)
        if (Held->Owner != Next.Owner &&
            contentOf(E, All, Held->Seg.Value) != Written)
          Rivals.emplace_back(Held->Owner, Next.Owner);
    }
    if (Live.size() < MostLive)
      Live.push_back(&Next);
  }
}

void planJoins(Editor &E, Webs &All, MutableArrayRef<Candidate> Candidates) {
  SmallVector<Link, 32> Links;
  Links.reserve(Candidates.size());
  for (const Candidate &Next : Candidates)
    Links.push_back(
        {All.place(Next.C.Dst).Id, All.place(Next.C.Src).Id, Next.Weight});
  // The parts of a tuple are live together, and yet no rivals.
  for (auto [L, Next] : zip(Links, Candidates))
    if (Next.C.def().getSubReg())
      L.B = L.A;

  // Webs that no chain of copies links cannot be rivals.
  unsigned NumWebs = All.all().size();
  IntEqClasses Families(NumWebs);
  for (const Link &L : Links)
    Families.join(L.A, L.B);
  Families.compress();
  constexpr WebId NoWeb = ~0U;
  SmallVector<WebId, 64> FirstWeb(Families.getNumClasses(), NoWeb),
      NextWeb(NumWebs);
  for (WebId Id : seq(NumWebs))
    NextWeb[Id] = std::exchange(FirstWeb[Families[Id]], Id);

  std::vector<Rivalry> Rivals;
  SmallVector<Stretch, 64> Stretches;
  for (WebId First : FirstWeb) {
    // Fewer than three leave nothing to choose.
    if (NextWeb[First] == NoWeb || NextWeb[NextWeb[First]] == NoWeb)
      continue;
    Stretches.clear();
    for (WebId Id = First; Id != NoWeb; Id = NextWeb[Id])
      if (!All[Id].Runs.empty())
        for (const LiveSegment &Seg : All[Id].Runs.front().Live)
          Stretches.push_back({Id, Seg});
    findRivals(E, All, Stretches, Rivals);
  }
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
