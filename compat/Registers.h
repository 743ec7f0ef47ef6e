// What differs between the LLVM releases that regproof builds against: register
// classes.

#ifndef REGPROOF_COMPAT_REGISTERS_H
#define REGPROOF_COMPAT_REGISTERS_H

#include "llvm/CodeGen/TargetRegisterInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"

namespace regproof::compat {

/// As pointers, which LLVM's own list does not always hold.
inline auto registerClasses(const llvm::TargetRegisterInfo &TRI) {
  return llvm::map_range(llvm::seq(TRI.getNumRegClasses()),
                         [&TRI](unsigned Id) { return TRI.getRegClass(Id); });
}

/// It may hold reserved registers.
llvm::ArrayRef<llvm::MCPhysReg> allocationOrder(const auto &RC,
                                                const auto &MF) {
  if constexpr (requires { RC.getRawAllocationOrder(MF); })
    return RC.getRawAllocationOrder(MF);
  else
    return MF.getSubtarget().getRegisterInfo()->getRawAllocationOrder(RC, MF);
}

} // namespace regproof::compat

#endif
