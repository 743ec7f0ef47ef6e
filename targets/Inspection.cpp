#include "targets/Inspection.h"
#include "compat/Assert.h"
#include "targets/Description.h"
#include "llvm/CodeGen/MachineConstantPool.h"
#include "llvm/CodeGen/VirtRegMap.h"

using namespace llvm;

namespace regproof::targets {

Inspection::Inspection(const MachineFunction &MF, const VirtRegMap *Assignment)
    : MF(MF), MRI(MF.getRegInfo()), TII(*MF.getSubtarget().getInstrInfo()),
      TRI(*MF.getSubtarget().getRegisterInfo()), Target(Description::of(MF)),
      Registers(RegisterLayout::of(MF)), Opcodes(MF),
      Reserved(MRI.reservedRegsFrozen() ? MRI.getReservedRegs()
                                        : TRI.getReservedRegs(MF)),
      AvoidsFloats(
          MF.getFunction().hasFnAttribute(Attribute::NoImplicitFloat) ||
          MF.getFunction().getFnAttribute("use-soft-float").getValueAsBool()),
      Assignment(Assignment) {}

MCRegister Inspection::physical(const MachineOperand &MO) const {
  if (!MO.isReg())
    return {};
  Register R = MO.getReg();
  MCRegister Whole = !R.isVirtual() ? R.asMCReg()
                     : Assignment   ? Assignment->getPhys(R)
                                    : MCRegister();
  return Whole && MO.getSubReg() ? TRI.getSubReg(Whole, MO.getSubReg()) : Whole;
}

bool Inspection::overlap(const MachineOperand &A,
                         const MachineOperand &B) const {
  if (MCRegister X = physical(A), Y = physical(B); X && Y)
    return TRI.regsOverlap(X, Y);
  return A.isReg() && B.isReg() && A.getReg() && A.getReg() == B.getReg() &&
         (TRI.getSubRegIndexLaneMask(A.getSubReg()) &
          TRI.getSubRegIndexLaneMask(B.getSubReg()))
             .any();
}

bool Inspection::coincide(const MachineOperand &A,
                          const MachineOperand &B) const {
  if (MCRegister X = physical(A), Y = physical(B); X && Y)
    return X == Y;
  return A.isReg() && B.isReg() && A.getReg() == B.getReg() &&
         A.getSubReg() == B.getSubReg();
}

bool isSymbolic(const MachineOperand &MO) {
  return MO.isGlobal() || MO.isSymbol() || MO.isMCSymbol() || MO.isCPI() ||
         MO.isJTI() || MO.isBlockAddress();
}

const MachineConstantPoolEntry *poolEntryAt(const MachineOperand &MO) {
  if (!MO.isCPI())
    return nullptr;
  ArrayRef Pool = MO.getParent()->getMF()->getConstantPool()->getConstants();
  return unsigned(MO.getIndex()) < Pool.size() ? &Pool[MO.getIndex()] : nullptr;
}

uint64_t symbolKey(const MachineOperand &MO) {
  return symbolKey(MO, MO.getTargetFlags());
}

uint64_t symbolKey(const MachineOperand &MO, unsigned TargetFlags) {
  REGPROOF_ASSERT(isSymbolic(MO) && "the operand names no symbol");
  StringRef Name = MO.isGlobal()   ? MO.getGlobal()->getName()
                   : MO.isSymbol() ? MO.getSymbolName()
                                   : "";
  // Passes fold small offsets in, for which a relocation has room if the symbol
  // lies among the data.
  const auto *Data =
      MO.isGlobal() ? dyn_cast<GlobalVariable>(MO.getGlobal()) : nullptr;
  bool HasRoom =
      Data && !Data->hasExternalWeakLinkage() && !Data->isAbsoluteSymbolRef();
  int64_t Offset = MO.isGlobal() || MO.isSymbol() ? MO.getOffset() : 0;
  return hash_combine(MO.getType(), TargetFlags, Name,
                      HasRoom && isInt<21>(Offset) ? 0 : Offset);
}

} // namespace regproof::targets
