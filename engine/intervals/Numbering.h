// Slot indexes: the position of each label and instruction of a function.
//
// Positions start as far apart as 30 bits allow. Removal frees one and
// insertion halves a gap, so neither moves another. Only when a gap is used up
// must the function be numbered anew.

#ifndef REGPROOF_ENGINE_INTERVALS_NUMBERING_H
#define REGPROOF_ENGINE_INTERVALS_NUMBERING_H

#include "engine/intervals/BlockGraph.h"
#include "engine/intervals/Slot.h"
#include "llvm/ADT/DenseMap.h"

namespace regproof::engine {

class Numbering {
public:
  explicit Numbering(const llvm::MachineFunction &MF);

  const BlockGraph &graph() const { return Graph; }

  /// Whether the function had any when it was numbered. They get no position.
  bool hasDebugInstrs() const { return HasDebugInstrs; }

  CodeSlot begin(BlockId B) const { return Labels[B]; }
  CodeSlot end(BlockId B) const { return Labels[B + 1]; }
  CodeSlot begin(const llvm::MachineBasicBlock &MBB) const {
    return begin(Graph.id(MBB));
  }
  CodeSlot end(const llvm::MachineBasicBlock &MBB) const {
    return end(Graph.id(MBB));
  }

  /// The block that holds \p S.
  BlockId blockAt(CodeSlot S) const;

  /// The register slot of \p MI, which must not be a debug instruction. The
  /// members of a bundle share one.
  CodeSlot slot(const llvm::MachineInstr &MI) const {
    return Slots.find(&MI)->second;
  }

  bool contains(const llvm::MachineInstr &MI) const {
    return Slots.contains(&MI);
  }

  /// A slot at which a read sees what is live just before \p Pos in \p MBB.
  CodeSlot slotBefore(const llvm::MachineBasicBlock &MBB,
                      llvm::MachineBasicBlock::const_instr_iterator Pos) const;

  /// The instruction or bundle at \p S; null at a label or a freed position.
  llvm::MachineInstr *instrAt(CodeSlot S) const {
    return isOriginal(S) ? Original[ordinal(S)] : Added.lookup(S.position());
  }

  /// How many labels and instructions stood before \p S when the function was
  /// numbered.
  unsigned ordinal(CodeSlot S) const { return S.position() >> Shift; }

  /// Numbers \p MI, which is new in its block and in no bundle.
  /// \returns false, and does nothing, if no position is free there.
  [[nodiscard]] bool insert(llvm::MachineInstr &MI);

  /// Numbers the label of \p MBB, a new block, and rereads all edges. Its
  /// instructions must be inserted afterwards.
  /// \returns false if no position is free there. This is then unusable.
  [[nodiscard]] bool insert(const llvm::MachineBasicBlock &MBB);

  /// Frees the position of \p MI, which is in no bundle.
  void remove(const llvm::MachineInstr &MI);

  /// Gives the position of \p Old to \p New.
  void replace(const llvm::MachineInstr &Old, llvm::MachineInstr &New);

private:
  bool isOriginal(CodeSlot S) const {
    return !(S.position() & ((1 << Shift) - 1));
  }
  void setInstrAt(CodeSlot S, llvm::MachineInstr *MI);
  /// The slot of the first numbered instruction in \p Instrs, or else
  /// \p Label.
  template <typename Range>
  CodeSlot firstNumbered(const Range &Instrs, CodeSlot Label) const;

  BlockGraph Graph;
  /// Original positions are multiples of two to this power.
  unsigned Shift;
  bool HasDebugInstrs = false;
  /// By block, then the end of the function.
  llvm::SmallVector<CodeSlot, 32> Labels;
  llvm::DenseMap<const llvm::MachineInstr *, CodeSlot> Slots;
  /// By ordinal.
  llvm::SmallVector<llvm::MachineInstr *, 128> Original;
  /// By position.
  llvm::DenseMap<uint32_t, llvm::MachineInstr *> Added;
};

} // namespace regproof::engine

#endif
