#include "execute/compare/Promises.h"

using namespace llvm;
using namespace regproof::oracle;

namespace regproof::execute {

/// By block: when a depth-first walk leaves it. Only an edge back to the head
/// of a loop leads to a block that is left no earlier.
static std::vector<unsigned> postOrder(const Snapshot &Code) {
  std::vector<unsigned> Left(Code.Blocks.size()), NextSucc(Left);
  std::vector<bool> Seen(Code.Blocks.size());
  Seen[0] = true;
  unsigned Clock = 0;
  for (SmallVector<BlockId> Path{0}; !Path.empty();) {
    BlockId B = Path.back();
    ArrayRef Succs = Code.Blocks[B].Succs;
    if (NextSucc[B] == Succs.size()) {
      Left[Path.pop_back_val()] = ++Clock;
    } else if (BlockId Succ = Succs[NextSucc[B]++]; !Seen[Succ]) {
      Seen[Succ] = true;
      Path.push_back(Succ);
    }
  }
  return Left;
}

static AddressRange bytesOf(const TraceStep &Access) {
  return {Access.Address, Access.Address + std::max(Access.Mark->Size, 1U)};
}

static bool overlaps(const TraceStep &Access, AddressRange Other) {
  return Other.contains(Access.Address) ||
         bytesOf(Access).contains(Other.Begin);
}

bool keepsAlignment(const RunTrace &Trace) {
  // One that crosses into a page shows the start of that, which is aligned.
  return none_of(Trace.Steps, [](const TraceStep &Step) {
    return Step.Mark && Step.Address % Step.Mark->Alignment;
  });
}

bool keepsApart(const Snapshot &Code, const RunInput &Input,
                const RunTrace &Trace, AliasQuery MayAlias) {
  if (Trace.HasGaps)
    return false;
  std::vector<unsigned> Order = postOrder(Code);
  SmallVector<TraceStep> Accesses;
  size_t RoundBegin = 0;
  unsigned Last = ~0U;
  for (const TraceStep &Step : Trace.Steps) {
    if (Step.Is == TraceStep::Block &&
        Order[Step.Number] >= std::exchange(Last, Order[Step.Number]))
      RoundBegin = Accesses.size();
    if (Step.Is != TraceStep::Access)
      continue;
    const AccessMark &Now = *Step.Mark;
    if (Now.IsInvariant && any_of(Input.CalleesWrite, [&](uint64_t Word) {
          return overlaps(Step, {Word, Word + Input.WordSize});
        }))
      return false;
    for (auto [Index, Earlier] : enumerate(Accesses)) {
      const AccessMark &Then = *Earlier.Mark;
      if (&Then == &Now || (!Then.Stores && !Now.Stores) ||
          !overlaps(Earlier, bytesOf(Step)))
        continue;
      if (Then.IsInvariant || Now.IsInvariant ||
          (Index >= RoundBegin && Then.Instr != NoId && Now.Instr != NoId &&
           !MayAlias(Then.Instr, Now.Instr)))
        return false;
    }
    Accesses.push_back(Step);
  }
  return true;
}

} // namespace regproof::execute
