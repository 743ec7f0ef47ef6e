// How two registers can lie within one, so that a copy between them moves
// nothing.

#ifndef REGPROOF_ENGINE_COALESCER_JOIN_LAYOUT_H
#define REGPROOF_ENGINE_COALESCER_JOIN_LAYOUT_H

#include "llvm/CodeGen/MachineRegisterInfo.h"

namespace regproof::engine {

struct Layout {
  const llvm::TargetRegisterClass *Class = nullptr;
  /// The sub-register that each side becomes; 0 for the whole.
  unsigned DstIndex = 0, SrcIndex = 0;

  explicit operator bool() const { return Class; }
};

/// The layout in which \p DstSub of a register of class \p Dst is \p SrcSub of
/// one of class \p Src. None if no register that can be allocated has it.
Layout findLayout(const llvm::MachineRegisterInfo &MRI,
                  const llvm::TargetRegisterClass *Dst, unsigned DstSub,
                  const llvm::TargetRegisterClass *Src, unsigned SrcSub);

/// Whether the allocator has any register to give to class \p RC.
bool isUsable(const llvm::MachineRegisterInfo &MRI,
              const llvm::TargetRegisterClass *RC);

} // namespace regproof::engine

#endif
