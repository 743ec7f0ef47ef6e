// The physical registers that are live at one point, as a set of units that
// steps over instructions in either direction.

#ifndef REGPROOF_ENGINE_PHYSICAL_LIVEUNITS_H
#define REGPROOF_ENGINE_PHYSICAL_LIVEUNITS_H

#include "engine/physical/Units.h"

namespace regproof::engine {

/// A bundle is one step, and a predicated def counts as a def. Reserved
/// registers are tracked like others, though what is said of them means little.
class LiveUnits {
public:
  /// Starts empty. One set can serve all blocks of \p MF.
  explicit LiveUnits(const llvm::MachineFunction &MF);

  const llvm::BitVector &units() const { return Live; }
  void assign(const llvm::BitVector &Units) { Live = Units; }
  void add(const llvm::BitVector &Units) { Live |= Units; }
  void clear() { Live.reset(); }

  void add(llvm::MCRegister Reg,
           llvm::LaneBitmask Lanes = llvm::LaneBitmask::getAll());
  void remove(llvm::MCRegister Reg);

  /// Whether any part of \p Reg is live.
  bool overlaps(llvm::MCRegister Reg) const;
  /// Whether \p Reg may be overwritten: it is neither live nor reserved.
  bool isAvailable(llvm::MCRegister Reg) const;

  /// Adds the live-in list of \p MBB.
  void addListed(const llvm::MachineBasicBlock &MBB);
  /// Adds the callee-saved registers that the prologue does not save. They hold
  /// the caller's values throughout. There are none before the frame exists.
  void addPristine() { Live |= Pristine; }
  /// Adds the callee-saved registers that the epilogue restores.
  void addRestored() { Live |= Restored; }

  /// Moves to the top of \p MBB, by its live-in list.
  void enterAtTop(const llvm::MachineBasicBlock &MBB);
  /// Moves to the end of \p MBB, by the live-in lists of its successors.
  void enterAtEnd(const llvm::MachineBasicBlock &MBB);

  /// Moves from after \p MI to before it. This needs no flags but `undef`.
  void stepBackward(const llvm::MachineInstr &MI) {
    removeWritten(MI);
    addRead(MI);
  }
  /// The first half of that step: removes what \p MI writes or clobbers.
  void removeWritten(const llvm::MachineInstr &MI);
  /// The second half: adds what \p MI reads.
  void addRead(const llvm::MachineInstr &MI);

  /// Moves from before \p MI to after it, believing its kill and dead flags.
  /// \p Clobbered, if given, gets each register that \p MI defines, and the
  /// root of each live unit that its call mask destroys.
  void
  stepForward(const llvm::MachineInstr &MI,
              llvm::SmallVectorImpl<llvm::MCRegister> *Clobbered = nullptr);

  /// The units that \p Mask destroys.
  const llvm::BitVector &clobberedBy(const uint32_t *Mask);

private:
  const llvm::MachineRegisterInfo &MRI;
  const llvm::TargetRegisterInfo &TRI;
  llvm::BitVector Live, Pristine, Restored;
  llvm::SmallVector<llvm::MCRegister, 2> FromUnwinder;
  /// Most calls of a function share a mask.
  const uint32_t *LastMask = nullptr;
  llvm::BitVector LastClobbered;
};

/// Whether the last instruction or bundle of \p MBB, debug ones aside, returns.
bool endsInReturn(const llvm::MachineBasicBlock &MBB);

/// Whether the edge to \p Succ can leave its block at \p MI, before the end.
bool leavesAt(const llvm::MachineInstr &MI,
              const llvm::MachineBasicBlock &Succ);

/// Visits the operands of the bundle that \p Head begins, except those of debug
/// instructions.
template <typename Instr, typename Fn>
void forEachBundleOperand(Instr &Head, Fn Visit) {
  for (Instr *MI = &Head;; MI = MI->getNextNode()) {
    if (!MI->isDebugInstr())
      for (auto &MO : MI->operands())
        Visit(MO);
    if (!MI->isBundledWithSucc())
      return;
  }
}

} // namespace regproof::engine

#endif
