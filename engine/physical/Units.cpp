#include "engine/physical/Units.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"

using namespace llvm;

namespace regproof::engine {

template <typename Fn>
static BitVector unitsWhoseRoot(const TargetRegisterInfo &TRI, Fn Test) {
  BitVector Units(TRI.getNumRegUnits());
  for (unsigned Unit : seq(Units.size()))
    if (Test(rootOf(TRI, Unit)))
      Units.set(Unit);
  return Units;
}

BitVector reservedUnits(const MachineFunction &MF) {
  const MachineRegisterInfo &MRI = MF.getRegInfo();
  const TargetRegisterInfo &TRI = *MRI.getTargetRegisterInfo();
  BitVector Reserved = MRI.reservedRegsFrozen() ? MRI.getReservedRegs()
                                                : TRI.getReservedRegs(MF);
  return unitsWhoseRoot(TRI,
                        [&](MCRegister Root) { return Reserved[Root.id()]; });
}

BitVector clobberedUnits(const TargetRegisterInfo &TRI, const uint32_t *Mask) {
  return unitsWhoseRoot(TRI, [&](MCRegister Root) {
    return MachineOperand::clobbersPhysReg(Mask, Root);
  });
}

} // namespace regproof::engine
