// Register units as plain numbers, and which of them registers, lanes and call
// masks cover.

#ifndef REGPROOF_ENGINE_PHYSICAL_UNITS_H
#define REGPROOF_ENGINE_PHYSICAL_UNITS_H

#include "llvm/ADT/BitVector.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/TargetRegisterInfo.h"

namespace regproof::engine {

inline bool isPhysical(const llvm::MachineOperand &MO) {
  return MO.isReg() && MO.getReg().isPhysical();
}

template <typename Fn>
void forEachUnit(const llvm::TargetRegisterInfo &TRI, llvm::MCRegister Reg,
                 Fn Visit) {
  for (auto Unit : TRI.regunits(Reg))
    Visit(static_cast<unsigned>(Unit));
}

/// Visits the units of \p Reg that hold any of \p Lanes.
template <typename Fn>
void forEachUnit(const llvm::TargetRegisterInfo &TRI, llvm::MCRegister Reg,
                 llvm::LaneBitmask Lanes, Fn Visit) {
  for (llvm::MCRegUnitMaskIterator It(Reg, &TRI); It.isValid(); ++It)
    if (auto [Unit, Held] = *It; (Held & Lanes).any())
      Visit(static_cast<unsigned>(Unit));
}

/// The smallest register that holds \p Unit.
inline llvm::MCRegister rootOf(const llvm::TargetRegisterInfo &TRI,
                               unsigned Unit) {
  return *llvm::MCRegUnitRootIterator(static_cast<llvm::MCRegUnit>(Unit), &TRI);
}

/// The units whose root is reserved. Nothing tracks their liveness.
llvm::BitVector reservedUnits(const llvm::MachineFunction &MF);

/// The units whose root \p Mask does not preserve.
llvm::BitVector clobberedUnits(const llvm::TargetRegisterInfo &TRI,
                               const uint32_t *Mask);

} // namespace regproof::engine

#endif
