#include "engine/intervals/RangeSolver.h"

using namespace llvm;

namespace regproof::engine {

Range RangeSolver::solve(ArrayRef<RangeEvent> Events) {
  Result.clear();
  if (Events.empty())
    return {};
  if (Events.front().Block == Events.back().Block &&
      Events.front().Does != RangeEvent::Read) {
    emitEvents(Events.front().Block, Events, /*IsOpen=*/false);
    return Range(Result);
  }

  States.resize(Slots.graph().size());
  Touched.resize(divideCeil(States.size(), 64));
  recordEvents(Events);
  if (findNeeded() && Giving.size() == 1) {
    for (BlockId B : Needing)
      States[B].In = 2 * Giving.front() + 1;
  } else {
    findReached();
    dropTrivialPhis();
  }
  emitBlocks(Events);
  return Range(Result);
}

void RangeSolver::recordEvents(ArrayRef<RangeEvent> Events) {
  Needing.clear();
  Giving.clear();
  for (const RangeEvent &E : Events) {
    BlockState &State = States[E.Block];
    touch(E.Block);
    if (E.Does == RangeEvent::Read) {
      if (!State.Stops && !std::exchange(State.NeededIn, true))
        Needing.push_back(E.Block);
    } else if (!State.Gives || State.LastWrite.position() != E.At.position()) {
      State.Stops = true;
      State.Gives = E.Does == RangeEvent::Write;
      State.LastWrite = E.At;
    }
  }
}

bool RangeSolver::findNeeded() {
  const BlockGraph &Graph = Slots.graph();
  bool IsAlwaysWritten = Graph.isAllReachable();
  for (unsigned Next = 0; Next != Needing.size(); ++Next)
    for (BlockId Pred : Graph.preds(Needing[Next])) {
      BlockState &State = States[Pred];
      if (std::exchange(State.NeededOut, true))
        continue;
      touch(Pred);
      if (State.Gives)
        Giving.push_back(Pred);
      else if (State.Stops)
        IsAlwaysWritten = false;
      else if (!std::exchange(State.NeededIn, true))
        Needing.push_back(Pred);
    }
  return IsAlwaysWritten && !States.front().NeededIn;
}

/// Gives a PHI value to each needing block that a write reaches, and leaves
/// just those in Needing, nearest to a write first.
void RangeSolver::findReached() {
  Needing.clear();
  for (unsigned Next = 0; Next != Giving.size(); ++Next)
    for (BlockId Succ : Slots.graph().succs(Giving[Next])) {
      BlockState &State = States[Succ];
      if (!State.NeededIn || State.In != Nothing)
        continue;
      State.In = 2 * Succ;
      Needing.push_back(Succ);
      if (!State.Stops)
        Giving.push_back(Succ);
    }
}

RangeSolver::Source RangeSolver::resolve(Source S) {
  Source Root = S;
  while (Root % 2 == 0 && States[Root / 2].In != Root)
    Root = States[Root / 2].In;
  while (S != Root)
    S = std::exchange(States[S / 2].In, Root);
  return Root;
}

RangeSolver::Source RangeSolver::leaving(BlockId B) {
  const BlockState &State = States[B];
  if (State.Stops)
    return State.Gives ? 2 * B + 1 : Nothing;
  return resolve(State.In);
}

void RangeSolver::dropTrivialPhis() {
  auto IsDropped = [&](BlockId B) {
    // The entry block also merges the nothing that the caller provides.
    if (B == 0)
      return false;
    Source Own = 2 * B, Only = Own;
    for (BlockId Pred : Slots.graph().preds(B)) {
      Source S = leaving(Pred);
      if (S == Own || S == Only)
        continue;
      if (Only != Own || S == Nothing)
        return false;
      Only = S;
    }
    States[B].In = Only;
    return true;
  };
  for (size_t Count = 0;
       std::exchange(Count, Needing.size()) != Needing.size();)
    erase_if(Needing, IsDropped);
}

void RangeSolver::emitBlocks(ArrayRef<RangeEvent> Events) {
  sort(TouchedWords);
  auto ForEachTouched = [&](auto Visit) {
    for (unsigned Index : TouchedWords)
      for (uint64_t Rest = Touched[Index]; Rest; Rest &= Rest - 1)
        Visit(BlockId(Index * 64 + countr_zero(Rest)));
  };
  ForEachTouched([&](BlockId B) {
    Source In = resolve(States[B].In);
    bool IsOpen = In != Nothing;
    if (IsOpen) {
      CodeSlot Label = Slots.begin(B);
      CodeSlot Value = In % 2 ? States[In / 2].LastWrite : Slots.begin(In / 2);
      if (Result.empty() || Result.back().End != Label ||
          Result.back().Value != Value)
        Result.push_back({Label, Label, Value});
    }
    if (emitEvents(B, Events, IsOpen) && States[B].NeededOut)
      Result.back().End = Slots.end(B);
  });
  ForEachTouched([&](BlockId B) { States[B] = {}; });
  for (unsigned Index : TouchedWords)
    Touched[Index] = 0;
  TouchedWords.clear();
}

bool RangeSolver::emitEvents(BlockId B, ArrayRef<RangeEvent> &Events,
                             bool IsOpen) {
  for (; !Events.empty() && Events.front().Block == B;
       Events = Events.drop_front()) {
    const RangeEvent &E = Events.front();
    CodeSlot Dead = E.At.with(CodeSlot::Dead);
    if (E.Does == RangeEvent::Read) {
      if (IsOpen)
        Result.back().End = std::max(Result.back().End, E.At);
    } else if (!IsOpen || Result.back().End != Dead) {
      // Later defs of the same instruction add to the value of its first.
      IsOpen = E.Does == RangeEvent::Write;
      if (IsOpen)
        Result.push_back({E.At, Dead, E.At});
    }
  }
  return IsOpen;
}

} // namespace regproof::engine
