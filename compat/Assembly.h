// What LLVM knows of a target's assembly language.

#ifndef REGPROOF_COMPAT_ASSEMBLY_H
#define REGPROOF_COMPAT_ASSEMBLY_H

#include "llvm/MC/MCAsmInfo.h"
#include "llvm/Target/TargetMachine.h"

namespace regproof::compat {

/// LLVM 23 gives a reference, and earlier releases a pointer.
const llvm::MCAsmInfo &asmInfo(const auto &TM) {
  if constexpr (std::is_pointer_v<decltype(TM.getMCAsmInfo())>)
    return *TM.getMCAsmInfo();
  else
    return TM.getMCAsmInfo();
}

/// Likewise.
const llvm::MCSubtargetInfo &subtargetInfo(const auto &TM) {
  if constexpr (std::is_pointer_v<decltype(TM.getMCSubtargetInfo())>)
    return *TM.getMCSubtargetInfo();
  else
    return TM.getMCSubtargetInfo();
}

} // namespace regproof::compat

#endif
