#include "execute/steer/InputSearch.h"

using namespace llvm;
using namespace regproof::oracle;

namespace regproof::execute {

/// Later rounds of a loop say little more about what it reads.
constexpr unsigned TracedVisits = 2;
constexpr unsigned NearEdges = 2;

static std::vector<uint64_t> constantsOf(const Snapshot &S) {
  std::set<uint64_t> All;
  for (const Operand &Op : S.Operands)
    if (Op.Kind == OperandKind::Immediate)
      All.insert(Op.Value);
  return {All.begin(), All.end()};
}

InputSearch::InputSearch(Executor &Sides, const Snapshot &Code,
                         std::vector<InstrId> Suspects, AliasQuery MayAlias)
    : Sides(Sides), Code(Code), Built(*Sides.image().Parts[BeforeObject].Built),
      Suspects(std::move(Suspects)), MayAlias(MayAlias),
      Constants(constantsOf(Code)), Entering(Code.Blocks.size()),
      IsEmpty(Code.Blocks.size()), IsShown(Code.Blocks.size()) {
  for (BlockId B : Code.blocks())
    IsEmpty[B] = !Sides.watch(BeforeObject, B);
}

RunInput InputSearch::fresh(unsigned PointersPercent) {
  return {Built.On.WordSize, Constants, {Random(), PointersPercent}};
}

void InputSearch::learn(RunInput Input, const RunLog &Log) {
  bool IsSlow = Log.Events.back().Is == RunEvent::TimeOut ||
                Log.Touched.size() > MaxNewPages;
  SmallVector<BlockId> Taken;
  for (const RunEvent &E : Log.Events)
    for (BlockId B : E.Blocks) {
      const CorpusEntry *Old = Entering[B];
      // No difference shows in the children of an input that then faults.
      bool IsBetter = Old && (E.isSeen() ? !IsShown[B] || B == Renewed
                                         : !IsShown[B] && Log.Touched.size() >
                                                              Old->Progress);
      if (!Old || (!IsSlow && (IsBetter || Old->IsSlow))) {
        Taken.push_back(B);
        IsShown[B] = E.isSeen();
      }
      // Each child of a slow input would be slow too, so a better is welcome.
      if (IsSlow && (!Old || Old->IsSlow))
        Sides.watch(BeforeObject, B);
    }
  if (Corpus.empty() || !Taken.empty())
    Corpus.push_back(
        {{std::move(Input), Log, Built.Outside}, Log.Touched.size(), IsSlow});
  for (BlockId B : Taken)
    Entering[B] = &Corpus.back();
  if (is_contained(Taken, Renewed))
    Renewed = NoId;
}

RunInput InputSearch::blind() {
  // The latest inputs go deepest.
  const CorpusEntry &Parent =
      Corpus[std::max(Random() % Corpus.size(), Random() % Corpus.size())];
  return Random() % 8 && !Parent.IsSlow ? Parent.Input.mutate(Random)
                                        : fresh(Random() % 100);
}

Expected<RunInput> InputSearch::aim(CorpusEntry &Parent, Purpose Make) {
  if (!Parent.Traced)
    if (Error E = Sides
                      .run(BeforeObject, Parent.Input.Given,
                           {.TracedVisits = TracedVisits})
                      .moveInto(Parent.Traced))
      return E;
  if (Parent.Traced->Trace.Steps.empty())
    return blind();
  Aiming From(Code, Built, Parent.Input.Given, *Parent.Traced, Random);
  if (std::optional<RunInput> Made = Make(From))
    return std::move(*Made);
  return Parent.IsSlow ? blind() : Parent.Input.mutate(Random);
}

/// By block that no run has entered: the fewest edges to one of \p Open, or
/// NoId.
std::vector<unsigned>
InputSearch::distancesTo(const std::set<BlockId> &Open) const {
  std::vector<unsigned> Distance(Code.Blocks.size(), NoId);
  SmallVector<BlockId> Queue;
  auto Reach = [&](BlockId B, unsigned Edges) {
    if (!Entering[B] && Distance[B] == NoId) {
      Distance[B] = Edges;
      Queue.push_back(B);
    }
  };
  // If only blocks of AFTER are open, any new one may lead there.
  for (BlockId B : Code.blocks())
    if (Open.empty() ? !IsEmpty[B] : Open.contains(B))
      Reach(B, 0);
  for (size_t Next = 0; Next != Queue.size(); ++Next)
    for (BlockId Pred : Code.Blocks[Queue[Next]].Preds)
      Reach(Pred, Distance[Queue[Next]] + 1);
  return Distance;
}

Expected<RunInput> InputSearch::towards(const std::set<BlockId> &Open) {
  std::vector<unsigned> Distance = distancesTo(Open);
  std::optional<std::pair<BlockId, BlockId>> Best;
  uint64_t LeastCost = UINT64_MAX;
  auto Consider = [&](BlockId From, BlockId To, unsigned Edges) {
    uint64_t Cost = uint64_t(Tries.lookup({From, To}) + 4) * (Edges + 4);
    if (Cost < LeastCost) {
      LeastCost = Cost;
      Best = {From, To};
    }
  };
  for (BlockId B : Code.blocks()) {
    if (!Entering[B])
      continue;
    if (Open.contains(B))
      Consider(B, B, 0);
    for (BlockId Succ : Code.Blocks[B].Succs)
      if (Distance[Succ] != NoId)
        Consider(B, Succ, Distance[Succ]);
  }
  if (!Best) {
    ++LeastTries;
    return blind();
  }
  LeastTries = Tries[*Best]++;
  auto [From, To] = *Best;
  return aim(*Entering[From], [&](Aiming &A) {
    return From == To || (Entering[From]->IsSlow && Random() % 2)
               ? A.rescue()
               : A.turn(From);
  });
}

std::set<BlockId> InputSearch::surroundings() const {
  std::set<BlockId> Near;
  for (InstrId I : Suspects)
    Near.insert(Code.Instrs[I].Parent);
  for (unsigned Left = NearEdges; Left; --Left)
    for (BlockId B : std::set(Near)) {
      Near.insert(Code.Blocks[B].Preds.begin(), Code.Blocks[B].Preds.end());
      Near.insert(Code.Blocks[B].Succs.begin(), Code.Blocks[B].Succs.end());
    }
  std::erase_if(Near, [&](BlockId B) { return Entering[B] || IsEmpty[B]; });
  return Near;
}

Expected<RunInput> InputSearch::atChange() {
  auto Reached = to_vector(make_filter_range(Suspects, [&](InstrId I) {
    const CorpusEntry *Parent = Entering[Code.Instrs[I].Parent];
    return Parent && !Parent->IsSlow;
  }));
  if (Reached.empty())
    return blind();
  // The first is the one that the prover has stumbled over, if it has.
  InstrId Chosen = Reached[Random() % 2 ? 0 : Random() % Reached.size()];
  BlockId Block = Code.Instrs[Chosen].Parent;
  // The other values of one input may mask a difference in all its children.
  if (Random() % 8 == 0) {
    Sides.watch(BeforeObject, Renewed = Block);
    return Entering[Block]->Input.mutate(Random);
  }
  // Those of the successors go through the block too, each another way.
  SmallVector<CorpusEntry *> Parents{Entering[Block]};
  for (BlockId Succ : Code.Blocks[Block].Succs)
    if (Entering[Succ] && !Entering[Succ]->IsSlow)
      Parents.push_back(Entering[Succ]);
  return aim(*Parents[Random() % Parents.size()], [&](Aiming &A) {
    std::optional<RunInput> Made;
    if (Random() % 2)
      Made = A.collide(Chosen, MayAlias);
    // Its result may show only in a branch, or on some paths.
    if (!Made && Random() % 2)
      Made = A.turn(Block);
    return Made ? Made : A.vary(Chosen);
  });
}

} // namespace regproof::execute
