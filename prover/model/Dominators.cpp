#include "prover/model/Dominators.h"

using namespace llvm;

namespace regproof::prover {

static std::vector<SegmentId> orderSegments(ArrayRef<Segment> Segments) {
  std::vector<SegmentId> Order;
  Order.reserve(Segments.size());
  BitVector Seen(Segments.size());
  SmallVector<std::pair<SegmentId, unsigned>, 32> Stack{{0, 0}};
  while (!Stack.empty()) {
    auto &[S, Next] = Stack.back();
    if (Next == Segments[S].Succs.size()) {
      Order.push_back(S);
      Stack.pop_back();
    } else if (SegmentId Succ = Segments[S].Succs[Next++]; !Seen[Succ]) {
      Seen.set(Succ);
      Stack.push_back({Succ, 0});
    }
  }
  std::reverse(Order.begin(), Order.end());
  return Order;
}

/// Iterates "my parent is where my predecessors' ancestors meet" to a fixed
/// point.
void Dominators::findParents(ArrayRef<Segment> Segments) {
  SmallVector<unsigned, 64> Position(Segments.size());
  for (auto [Index, S] : enumerate(Order))
    Position[S] = Index;
  auto Meet = [&](SegmentId A, SegmentId B) {
    while (A != B) {
      SegmentId &Later = Position[A] > Position[B] ? A : B;
      Later = Tree[Later].Parent;
    }
    return A;
  };

  Tree[0].Parent = 0;
  for (bool Changed = true; std::exchange(Changed, false);)
    for (SegmentId S : drop_begin(Order)) {
      SegmentId Parent = NoId;
      // Deepest first, so that a ladder of exits is climbed once.
      for (SegmentId Pred : reverse(Segments[S].Preds))
        if (Tree[Pred].Parent != NoId)
          Parent = Parent == NoId ? Pred : Meet(Parent, Pred);
      Changed |= std::exchange(Tree[S].Parent, Parent) != Parent;
    }
}

Dominators::Dominators(ArrayRef<Segment> Segments)
    : Tree(Segments.size()), Order(orderSegments(Segments)) {
  findParents(Segments);

  for (SegmentId S : reverse(drop_begin(Order)))
    Tree[parent(S)].Size += Tree[S].Size;
  SmallVector<unsigned, 64> NextRank(Segments.size(), 1);
  for (SegmentId S : drop_begin(Order)) {
    Tree[S].Rank = NextRank[parent(S)];
    NextRank[parent(S)] += Tree[S].Size;
    NextRank[S] = Tree[S].Rank + 1;
  }

  for (SegmentId Join : Order)
    for (SegmentId S : Segments[Join].Preds)
      for (; S != parent(Join); S = parent(S)) {
        auto &Frontier = Tree[S].Frontier;
        if (!Frontier.empty() && Frontier.back() == Join)
          break;
        Frontier.push_back(Join);
      }
}

} // namespace regproof::prover
