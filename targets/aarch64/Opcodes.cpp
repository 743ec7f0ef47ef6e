// What the names of AArch64's opcodes say of them.

#include "targets/aarch64/AArch64.h"
#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/TargetInstrInfo.h"

using namespace llvm;

namespace regproof::targets::aarch64 {

static ImmediateTest immediateTest(StringRef Name) {
  if (Name.starts_with("MOV") && !Name.ends_with("imm"))
    return [](unsigned, int64_t N) { return isUInt<16>(N); };
  if (Name.starts_with("LDUR") || Name.starts_with("STUR"))
    return [](unsigned At, int64_t N) { return At != 2 || isInt<9>(N); };
  if (Name.ends_with("ui") || Name.starts_with("ADD") ||
      Name.starts_with("SUB"))
    return [](unsigned At, int64_t N) { return At != 2 || isUInt<12>(N); };
  return nullptr;
}

static bool namesScalableSlot(const OperandView &I) {
  return I.isZero(2) && I.spillSlot(1) &&
         I.operand(1)->getParent()->getMF()->getFrameInfo().getStackID(
             *I.spillSlot(1));
}

void AArch64Description::describeOpcode(const TargetInstrInfo &TII,
                                        unsigned Opcode,
                                        OpcodeFacts &Facts) const {
  StringRef Name = TII.getName(Opcode);
  Facts.Fits = immediateTest(Name);
  if (Name == "LDR_ZXI" || Name == "STR_ZXI")
    Facts.IsSpill = namesScalableSlot;
}

} // namespace regproof::targets::aarch64
