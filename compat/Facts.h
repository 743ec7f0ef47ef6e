// Facts of a machine function that releases name or keep differently.

#ifndef REGPROOF_COMPAT_FACTS_H
#define REGPROOF_COMPAT_FACTS_H

#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/MachineFunction.h"

namespace regproof::compat {

/// Whether Windows may continue in \p MBB after an exception.
bool isContinuationTarget(const auto &MBB) {
  if constexpr (requires { MBB.isEHContTarget(); })
    return MBB.isEHContTarget();
  else
    return MBB.isEHCatchretTarget();
}

bool hasContinuationTarget(const auto &MF) {
  if constexpr (requires { MF.hasEHContTarget(); })
    return MF.hasEHContTarget();
  else
    return MF.hasEHCatchret();
}

bool hasSavePoint(const auto &Frame) {
  if constexpr (requires { Frame.getSavePoints(); })
    return !Frame.getSavePoints().empty() || !Frame.getRestorePoints().empty();
  else
    return Frame.getSavePoint() || Frame.getRestorePoint();
}

/// Which functions keep a frame pointer; 0 where only an attribute says so.
unsigned framePointerPolicy(const auto &Frame) {
  if constexpr (requires { Frame.getFramePointerPolicy(); })
    return unsigned(Frame.getFramePointerPolicy());
  else
    return 0;
}

bool isSavePoint(const auto &MBB) {
  const auto &Frame = MBB.getParent()->getFrameInfo();
  if constexpr (requires { Frame.getSavePoints(); })
    return Frame.getSavePoints().contains(&MBB);
  else
    return Frame.getSavePoint() == &MBB;
}

bool isRestorePoint(const auto &MBB) {
  const auto &Frame = MBB.getParent()->getFrameInfo();
  if constexpr (requires { Frame.getRestorePoints(); })
    return Frame.getRestorePoints().contains(&MBB);
  else
    return Frame.getRestorePoint() == &MBB;
}

/// The symbol by which the linker may turn \p MI into a no-op, or null.
const llvm::Value *deactivationSymbol(const auto &MI) {
  if constexpr (requires { MI.getDeactivationSymbol(); })
    return MI.getDeactivationSymbol();
  else
    return nullptr;
}

/// The flag on the copies that splitting a live range makes.
template <typename Instr = llvm::MachineInstr>
constexpr uint32_t splitCopyFlag() {
  if constexpr (requires { Instr::LRSplit; })
    return Instr::LRSplit;
  else
    return 0;
}

} // namespace regproof::compat

#endif
