#include "engine/intervals/Numbering.h"
#include "llvm/CodeGen/MachineInstrBundle.h"

using namespace llvm;

namespace regproof::engine {

Numbering::Numbering(const MachineFunction &MF) : Graph(MF) {
  SmallVector<unsigned, 32> LabelOrdinals;
  bool HasBundles = false;
  for (const MachineBasicBlock &MBB : MF) {
    LabelOrdinals.push_back(Original.size());
    Original.push_back(nullptr);
    for (const MachineInstr &MI : MBB.instrs())
      if (MI.isDebugOrPseudoInstr()) {
        HasDebugInstrs = true;
      } else {
        Original.push_back(const_cast<MachineInstr *>(&MI));
        HasBundles |= MI.isBundled();
      }
  }
  LabelOrdinals.push_back(Original.size());
  Original.push_back(nullptr);

  Shift = CodeSlot::PositionBits - Log2_32_Ceil(Original.size());
  Labels.reserve(LabelOrdinals.size());
  for (unsigned Ordinal : LabelOrdinals)
    Labels.emplace_back(Ordinal << Shift, CodeSlot::Block);

  Slots.reserve(Original.size());
  const MachineInstr *Bundle = nullptr;
  CodeSlot At;
  for (auto [Ordinal, MI] : enumerate(Original)) {
    if (!MI)
      continue;
    const MachineInstr *Head =
        HasBundles ? &*getBundleStart(MI->getIterator()) : MI;
    if (std::exchange(Bundle, Head) != Head)
      At = CodeSlot(Ordinal << Shift, CodeSlot::Register);
    Slots.try_emplace(MI, At);
  }
}

BlockId Numbering::blockAt(CodeSlot S) const {
  return upper_bound(Labels, S) - Labels.begin() - 1;
}

template <typename Range>
CodeSlot Numbering::firstNumbered(const Range &Instrs, CodeSlot Label) const {
  for (const MachineInstr &MI : Instrs)
    if (!MI.isDebugOrPseudoInstr())
      if (auto It = Slots.find(&MI); It != Slots.end())
        return It->second;
  return Label;
}

CodeSlot
Numbering::slotBefore(const MachineBasicBlock &MBB,
                      MachineBasicBlock::const_instr_iterator Pos) const {
  return firstNumbered(make_range(Pos, MBB.instr_end()), end(MBB))
      .with(CodeSlot::Block);
}

void Numbering::setInstrAt(CodeSlot S, MachineInstr *MI) {
  (isOriginal(S) ? Original[ordinal(S)] : Added[S.position()]) = MI;
}

static std::optional<uint32_t> positionBetween(CodeSlot Low, CodeSlot High) {
  uint32_t Gap = High.position() - Low.position();
  return Gap < 2 ? std::nullopt : std::optional(Low.position() + Gap / 2);
}

bool Numbering::insert(MachineInstr &MI) {
  const MachineBasicBlock &MBB = *MI.getParent();
  auto Above =
      make_range(std::as_const(MI).getReverseIterator(), MBB.instr_rend());
  std::optional<uint32_t> Position = positionBetween(
      firstNumbered(Above, begin(MBB)), slotBefore(MBB, MI.getIterator()));
  if (!Position)
    return false;
  CodeSlot At(*Position, CodeSlot::Register);
  Slots[&MI] = At;
  setInstrAt(At, &MI);
  return true;
}

bool Numbering::insert(const MachineBasicBlock &MBB) {
  Graph = BlockGraph(*MBB.getParent());
  BlockId B = Graph.id(MBB);
  if (B == 0)
    return false;
  auto Above = reverse(MBB.getPrevNode()->instrs());
  std::optional<uint32_t> Position =
      positionBetween(firstNumbered(Above, Labels[B - 1]), Labels[B]);
  if (Position)
    Labels.insert(&Labels[B], CodeSlot(*Position, CodeSlot::Block));
  return Position.has_value();
}

void Numbering::remove(const MachineInstr &MI) {
  auto It = Slots.find(&MI);
  setInstrAt(It->second, nullptr);
  Slots.erase(It);
}

void Numbering::replace(const MachineInstr &Old, MachineInstr &New) {
  CodeSlot At = slot(Old);
  Slots.erase(&Old);
  Slots[&New] = At;
  setInstrAt(At, &New);
}

} // namespace regproof::engine
