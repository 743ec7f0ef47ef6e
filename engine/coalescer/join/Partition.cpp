#include "engine/coalescer/join/Partition.h"
#include "llvm/ADT/Sequence.h"
#include <numeric>

using namespace llvm;

namespace regproof::engine {
namespace {

/// For each node, its ends of some pairs. Pair i has the ends 2i and 2i + 1.
class Incidence {
public:
  template <typename Fn>
  Incidence(unsigned NumNodes, unsigned NumPairs, Fn PairAt)
      : First(NumNodes + 1), Ends(2 * NumPairs), Nodes(2 * NumPairs) {
    for (unsigned Index : seq(NumPairs))
      std::tie(Nodes[2 * Index], Nodes[2 * Index + 1]) = PairAt(Index);
    for (unsigned Node : Nodes)
      ++First[Node];
    std::partial_sum(First.begin(), First.end(), First.begin());
    for (auto [End, Node] : enumerate(Nodes))
      Ends[--First[Node]] = End;
  }

  ArrayRef<unsigned> ends(unsigned Node) const {
    return {Ends.data() + First[Node], Ends.data() + First[Node + 1]};
  }
  unsigned near(unsigned End) const { return Nodes[End]; }
  unsigned far(unsigned End) const { return Nodes[End ^ 1]; }

private:
  std::vector<unsigned> First, Ends, Nodes;
};

class Partitioner {
public:
  Partitioner(unsigned NumNodes, ArrayRef<Link> Links,
              ArrayRef<Rivalry> Rivals);
  std::vector<unsigned> run();

private:
  struct Vertex {
    /// The next of its group, in a ring. Kept only while groups grow.
    unsigned Next;
    /// The search that last reached it, and the end that it came from.
    unsigned Visit = 0, Via = 0;
    /// The division in which it must stay on the far side.
    unsigned SinkOf = 0;
  };

  /// The ends of \p L, that of the smaller group first.
  Rivalry smallFirst(const Link &L) const {
    return Size[Group[L.A]] <= Size[Group[L.B]] ? Rivalry(L.A, L.B)
                                                : Rivalry(L.B, L.A);
  }
  void move(unsigned N, unsigned To) {
    --Size[Group[N]];
    ++Size[Group[N] = To];
  }
  void tryToMerge(const Link &L);
  void divideAnew(const Link &L);
  /// Leaves in Reached what can be reached from \p From by ends that \p Admits.
  /// \returns the first node that \p Stops, if any.
  template <typename AdmitFn, typename StopFn>
  std::optional<unsigned> search(ArrayRef<unsigned> From, AdmitFn Admits,
                                 StopFn Stops);

  static constexpr unsigned NoEnd = ~0U;
  ArrayRef<Link> Links;
  Incidence Linked, Opposed;
  std::vector<Vertex> Nodes;
  std::vector<unsigned> Group, Size;
  /// By end: what more can flow out through it.
  std::vector<float> Room;
  SmallVector<unsigned, 32> Reached;
  unsigned Visits = 0, Divisions = 0;
  int64_t StepsLeft;
};

} // namespace

Partitioner::Partitioner(unsigned NumNodes, ArrayRef<Link> Links,
                         ArrayRef<Rivalry> Rivals)
    : Links(Links),
      Linked(NumNodes, Links.size(),
             [&](unsigned I) { return Rivalry(Links[I].A, Links[I].B); }),
      Opposed(NumNodes, Rivals.size(), [&](unsigned I) { return Rivals[I]; }),
      Nodes(NumNodes), Group(NumNodes), Size(NumNodes, 1),
      Room(2 * Links.size()), StepsLeft(64 * (Links.size() + Rivals.size())) {
  for (unsigned N : seq(NumNodes))
    Group[N] = Nodes[N].Next = N;
  for (auto [End, Left] : enumerate(Room))
    Left = Links[End / 2].Weight;
}

void Partitioner::tryToMerge(const Link &L) {
  auto [Small, Large] = smallFirst(L);
  if (Group[Small] == Group[Large] || StepsLeft < 0)
    return;
  unsigned N = Small;
  do {
    --StepsLeft;
    for (unsigned End : Opposed.ends(N))
      if (Group[Opposed.far(End)] == Group[Large])
        return;
  } while ((N = Nodes[N].Next) != Small);
  do
    move(N, Group[Large]);
  while ((N = Nodes[N].Next) != Small);
  std::swap(Nodes[Small].Next, Nodes[Large].Next);
}

template <typename AdmitFn, typename StopFn>
std::optional<unsigned> Partitioner::search(ArrayRef<unsigned> From,
                                            AdmitFn Admits, StopFn Stops) {
  ++Visits;
  Reached.assign(From.begin(), From.end());
  for (unsigned N : From) {
    Nodes[N].Visit = Visits;
    Nodes[N].Via = NoEnd;
  }
  for (unsigned Index = 0; Index != Reached.size(); ++Index)
    for (unsigned End : Linked.ends(Reached[Index])) {
      --StepsLeft;
      unsigned N = Linked.far(End);
      if (Nodes[N].Visit == Visits || !Admits(End))
        continue;
      Nodes[N].Visit = Visits;
      Nodes[N].Via = End;
      if (Stops(N))
        return N;
      Reached.push_back(N);
    }
  return std::nullopt;
}

/// Pushes flow from the smaller side's rivals to the larger side's until none
/// fits. What the former still reach then is their side of a minimum cut.
void Partitioner::divideAnew(const Link &L) {
  auto [Small, Large] = smallFirst(L);
  unsigned Near = Group[Small], Far = Group[Large];
  if (Near == Far || StepsLeft < 0 ||
      any_of(
          Opposed.ends(Small),
          [&](unsigned End) { return Opposed.far(End) == Large; }))
    return;
  search(
      Small, [&](unsigned End) { return Group[Linked.far(End)] == Near; },
      [](unsigned) { return false; });
  SmallVector<unsigned, 32> Piece(Reached), Sources;
  ++Divisions;
  for (unsigned N : Piece)
    for (unsigned End : Opposed.ends(N))
      if (unsigned Rival = Opposed.far(End); Group[Rival] == Far) {
        Nodes[Rival].SinkOf = Divisions;
        if (Sources.empty() || Sources.back() != N)
          Sources.push_back(N);
      }

  // The rest of the near group is not connected to the piece, and stays out.
  unsigned Own = Size.size();
  Size.push_back(0);
  for (unsigned N : Piece)
    move(N, Own);
  auto HasRoom = [&](unsigned End) {
    unsigned Of = Group[Linked.far(End)];
    return Room[End] > 0 && (Of == Own || Of == Far);
  };
  SmallVector<unsigned, 32> Used;
  while (std::optional<unsigned> Sink =
             search(Sources, HasRoom,
                    [&](unsigned N) { return Nodes[N].SinkOf == Divisions; })) {
    size_t Start = Used.size();
    for (unsigned End = Nodes[*Sink].Via; End != NoEnd;
         End = Nodes[Linked.near(End)].Via)
      Used.push_back(End);
    float Flow = Room[Used.back()];
    for (unsigned End : drop_begin(Used, Start))
      Flow = std::min(Flow, Room[End]);
    for (unsigned End : drop_begin(Used, Start)) {
      Room[End] -= Flow;
      Room[End ^ 1] += Flow;
    }
    if (StepsLeft < 0)
      return;
  }

  for (unsigned N : Piece)
    move(N, Far);
  for (unsigned N : Reached)
    move(N, Own);
  for (unsigned End : Used)
    Room[End] = Room[End ^ 1] = Links[End / 2].Weight;
}

std::vector<unsigned> Partitioner::run() {
  for (const Link &L : Links)
    tryToMerge(L);
  for (const Link &L : Links)
    divideAnew(L);
  return std::move(Group);
}

std::vector<unsigned> partition(unsigned NumNodes, ArrayRef<Link> Links,
                                ArrayRef<Rivalry> Rivals) {
  return Partitioner(NumNodes, Links, Rivals).run();
}

} // namespace regproof::engine
