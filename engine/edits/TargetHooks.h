// The target hooks whose signatures differ between LLVM releases.

#ifndef REGPROOF_ENGINE_EDITS_TARGETHOOKS_H
#define REGPROOF_ENGINE_EDITS_TARGETHOOKS_H

#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/Config/llvm-config.h"

namespace regproof::engine {

/// Whether the target lets \p MI be repeated where its inputs are unchanged.
inline bool isRepeatable(const llvm::TargetInstrInfo &TII,
                         const llvm::MachineInstr &MI) {
#if LLVM_VERSION_MAJOR >= 22
  return TII.isReMaterializable(MI);
#else
  return TII.isTriviallyReMaterializable(MI);
#endif
}

/// Repeats \p Def before \p Pos, into the same register. The target chooses a
/// form that spares the physical registers which are live there.
inline llvm::MachineInstr &repeatBefore(const llvm::TargetInstrInfo &TII,
                                        const llvm::MachineInstr &Def,
                                        llvm::MachineInstr &Pos) {
  llvm::Register Reg = Def.getOperand(0).getReg();
#if LLVM_VERSION_MAJOR >= 22
  TII.reMaterialize(*Pos.getParent(), Pos, Reg, 0, Def);
#else
  TII.reMaterialize(*Pos.getParent(), Pos, Reg, 0, Def,
                    *Pos.getMF()->getSubtarget().getRegisterInfo());
#endif
  return *Pos.getPrevNode();
}

/// Stores \p Reg to \p FrameIndex before \p Pos, or else loads it from there.
inline void accessStackSlot(bool IsStore, llvm::MachineBasicBlock &MBB,
                            llvm::MachineBasicBlock::iterator Pos,
                            llvm::Register Reg, int FrameIndex) {
  const llvm::TargetSubtargetInfo &STI = MBB.getParent()->getSubtarget();
  const llvm::TargetInstrInfo &TII = *STI.getInstrInfo();
  const auto *RC = MBB.getParent()->getRegInfo().getRegClass(Reg);
  auto Emit = [&](auto... Rest) {
    if (IsStore)
      TII.storeRegToStackSlot(MBB, Pos, Reg, false, FrameIndex, RC, Rest...);
    else
      TII.loadRegFromStackSlot(MBB, Pos, Reg, FrameIndex, RC, Rest...);
  };
#if LLVM_VERSION_MAJOR >= 22
  Emit(llvm::Register());
#else
  Emit(STI.getRegisterInfo(), llvm::Register());
#endif
}

} // namespace regproof::engine

#endif
