#include "engine/coalescer/remove/Sweep.h"
#include "engine/edits/DebugValues.h"

using namespace llvm;

namespace regproof::engine {

bool Sweep::isCurrent(Register Reg, CodeSlot First, CodeSlot Last) const {
  auto It = Edited.find(Reg);
  return It == Edited.end() ||
         !Range(It->second)
              .overlaps(First.with(CodeSlot::Block), Last.with(CodeSlot::Dead));
}

void Sweep::willEdit(Register Reg, CodeSlot First, CodeSlot Last) {
  auto [It, IsFirst] = Edited.try_emplace(Reg);
  // Where the register is dead, it may be about to hold something new.
  if (IsFirst && E.slots().hasDebugInstrs())
    dropDeadDebugUses(E.live(), Reg);
  E.touch(Reg);

  SmallVectorImpl<LiveSegment> &Spans = It->second;
  LiveSegment New{First.with(CodeSlot::Block), Last.with(CodeSlot::Dead)};
  LiveSegment *From = Spans.end() - Range(Spans).after(New.Begin).size(),
              *To = From;
  for (; To != Spans.end() && To->Begin < New.End; ++To)
    New = {std::min(New.Begin, To->Begin), std::max(New.End, To->End)};
  Spans.insert(Spans.erase(From, To), New);
}

void Sweep::inserted(MachineInstr &MI) {
  unsigned Generation = E.live().generation();
  E.inserted(MI);
  NewCopies.push_back(&MI);
  // A new numbering has all ranges solved anew.
  if (Generation != E.live().generation())
    for (auto &[Reg, Spans] : Edited)
      Spans.clear();
}

MachineInstr *Sweep::definingCopy(const LiveSegment *Seg,
                                  const Copy &Like) const {
  MachineInstr *MI = Seg ? E.slots().instrAt(Seg->Value) : nullptr;
  std::optional<Copy> C = MI ? Copy::of(*MI, E.TRI) : std::nullopt;
  return C && C->hasOperandsOf(Like) && !C->source().isUndef() ? MI : nullptr;
}

bool allInstrsIn(Editor &E, const LiveSegment &Seg,
                 function_ref<bool(MachineInstr &)> Visit) {
  const Numbering &Slots = E.slots();
  MachineInstr *First = Slots.instrAt(Seg.Begin);
  MachineInstr *Last = Slots.instrAt(Seg.End);
  for (BlockId B = Slots.blockAt(Seg.Begin); Slots.begin(B) < Seg.End; ++B) {
    MachineBasicBlock &MBB = Slots.graph().block(B);
    auto It = First ? First->getIterator() : MBB.instr_begin();
    for (First = nullptr; It != MBB.instr_end(); ++It) {
      if (!Visit(*It))
        return false;
      if (&*It == Last && Last->isBundledWithSucc())
        Last = Last->getNextNode();
      else if (&*It == Last)
        return true;
    }
  }
  return true;
}

} // namespace regproof::engine
