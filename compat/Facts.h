// Facts of a machine function that releases name or keep differently.

#ifndef REGPROOF_COMPAT_FACTS_H
#define REGPROOF_COMPAT_FACTS_H

#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/Config/llvm-config.h"

namespace regproof::compat {

#if LLVM_VERSION_MAJOR >= 22

/// Whether the runtime may resume at \p MBB after a catch.
inline bool isEHContTarget(const llvm::MachineBasicBlock &MBB) {
  return MBB.isEHContTarget();
}

inline bool isSavePoint(const llvm::MachineBasicBlock &MBB) {
  return MBB.getParent()->getFrameInfo().getSavePoints().contains(&MBB);
}

inline bool isRestorePoint(const llvm::MachineBasicBlock &MBB) {
  return MBB.getParent()->getFrameInfo().getRestorePoints().contains(&MBB);
}

/// The symbol by which the linker may turn \p MI into a no-op, if any.
inline const llvm::Value *deactivationSymbol(const llvm::MachineInstr &MI) {
  return MI.getDeactivationSymbol();
}

#else

inline bool isEHContTarget(const llvm::MachineBasicBlock &MBB) {
  return MBB.isEHCatchretTarget();
}

inline bool isSavePoint(const llvm::MachineBasicBlock &MBB) {
  return MBB.getParent()->getFrameInfo().getSavePoint() == &MBB;
}

inline bool isRestorePoint(const llvm::MachineBasicBlock &MBB) {
  return MBB.getParent()->getFrameInfo().getRestorePoint() == &MBB;
}

inline const llvm::Value *deactivationSymbol(const llvm::MachineInstr &) {
  return nullptr;
}

#endif

} // namespace regproof::compat

#endif
