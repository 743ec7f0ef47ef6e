// Changes a function and keeps its liveness true.
//
// A change only notes the registers that it touches. settle() then repairs each
// of them once, however many changes it has seen.

#ifndef REGPROOF_ENGINE_EDITS_EDITOR_H
#define REGPROOF_ENGINE_EDITS_EDITOR_H

#include "engine/intervals/Liveness.h"
#include "llvm/CodeGen/TargetInstrInfo.h"

namespace regproof::engine {

class Editor {
public:
  explicit Editor(llvm::MachineFunction &MF);
  ~Editor();

  llvm::MachineFunction &MF;
  llvm::MachineRegisterInfo &MRI;
  const llvm::TargetInstrInfo &TII;
  const llvm::TargetRegisterInfo &TRI;

  /// Until settle(), the range of a touched register may be an earlier one.
  Liveness &live() { return Live; }
  const Numbering &slots() const { return Live.slots(); }

  /// Notes that operands of \p Reg were added, removed or altered.
  void touch(llvm::Register Reg);
  /// Touches each register of \p MI.
  void touch(const llvm::MachineInstr &MI);

  /// Numbers \p MI, which is new in its block, and touches its registers.
  void inserted(llvm::MachineInstr &MI);

  /// Takes \p MI, which is in no bundle, out of the function and touches its
  /// registers. It stays allocated, without a parent, while this lives.
  void erase(llvm::MachineInstr &MI);
  /// As erase(), for a caller that answers for the registers itself.
  void unlink(llvm::MachineInstr &MI);
  /// As unlink(), and gives the slot of \p Old to \p New, its new neighbour.
  void replace(llvm::MachineInstr &Old, llvm::MachineInstr &New);

  /// Repairs each touched register: solves its range anew, sets its undef and
  /// dead flags and clears its kill flags, erases defs that nothing reads, and
  /// splits it if it fell apart.
  void settle();

  /// The virtual registers, by index, that were repaired since the last call.
  llvm::BitVector takeSettled();

private:
  void repair(llvm::Register Reg);
  void bury(llvm::MachineInstr &MI);

  Liveness Live;
  llvm::SmallVector<llvm::Register, 16> Touched;
  /// By virtual register index.
  llvm::BitVector IsTouched, IsSettled;
  llvm::SmallVector<llvm::MachineInstr *, 64> Erased;
};

} // namespace regproof::engine

#endif
