// Where RV64 has words: 32 bits, with their sign in the 32 above.

#include "targets/riscv/VectorTypes.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetRegisterInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/IR/Function.h"

using namespace llvm;

namespace regproof::targets::riscv {

/// RVE has no more, and other conventions no fewer.
constexpr unsigned NumArgumentRegisters = 6, FirstArgument = 10;

static bool hasPlainConvention(const Function &F, const MachineFunction &MF) {
  return MF.getDataLayout().getPointerSizeInBits() == 64 &&
         is_contained({CallingConv::C, CallingConv::Fast}, F.getCallingConv());
}

static bool isWord(const Type &T, AttributeSet Attributes) {
  unsigned Width = T.isIntegerTy() ? T.getIntegerBitWidth() : 64;
  return (Width <= 32 && Attributes.hasAttribute(Attribute::SExt)) ||
         (Width < 32 && Attributes.hasAttribute(Attribute::ZExt));
}

static MCRegister argumentRegister(const MachineFunction &MF, unsigned Index) {
  return *MF.getSubtarget().getRegisterInfo()->getLLVMRegNum(
      FirstArgument + Index, /*isEH=*/false);
}

/// Only as far as each argument takes one general register.
SmallVector<MCRegister>
RISCVDescription::wordArguments(const MachineFunction &MF) const {
  const Function &F = MF.getFunction();
  SmallVector<MCRegister> Words;
  // Any other result may take the first register for a hidden pointer.
  if (const Type &T = *F.getReturnType();
      T.isAggregateType() || T.isVectorTy() || T.getScalarSizeInBits() > 128)
    return Words;
  for (const Argument &Arg : F.args()) {
    const Type &T = *Arg.getType();
    if (!hasPlainConvention(F, MF) || Arg.getArgNo() == NumArgumentRegisters ||
        Arg.hasNestAttr() ||
        !(T.isPointerTy() || (T.isIntegerTy() && T.getIntegerBitWidth() <= 64)))
      break;
    if (isWord(T, F.getAttributes().getParamAttrs(Arg.getArgNo())))
      Words.push_back(argumentRegister(MF, Arg.getArgNo()));
  }
  return Words;
}

MCRegister RISCVDescription::wordResult(const MachineInstr &Call) const {
  const MachineOperand &Named = Call.getOperand(0);
  const auto *Callee = Named.isGlobal() && !Named.getOffset()
                           ? dyn_cast<Function>(Named.getGlobal())
                           : nullptr;
  return Callee && hasPlainConvention(*Callee, *Call.getMF()) &&
                 isWord(*Callee->getReturnType(),
                        Callee->getAttributes().getRetAttrs())
             ? argumentRegister(*Call.getMF(), 0)
             : MCRegister();
}

/// A scalar is cut to the width of an element, unless it is an index.
static bool isScalarElement(const OperandView &I, unsigned At,
                            const VectorOpcode &Op) {
  const MachineOperand &MO = *I.operand(At);
  const MachineInstr &MI = *MO.getParent();
  const MachineFunction &MF = *MI.getMF();
  return At < Op.Length && I.imm(Op.Width) <= 5 &&
         MI.getRegClassConstraint(At, MF.getSubtarget().getInstrInfo(),
                                  MF.getSubtarget().getRegisterInfo())
             ->contains(argumentRegister(MF, 0));
}

void describeWords(const TargetInstrInfo &TII, unsigned Opcode,
                   OpcodeFacts &Facts) {
  StringRef Name = TII.getName(Opcode);
  Facts.WritesWord =
      matches(Name, "FCVT_W_[HSD] FCVT_WU_[HSD] FEQ_[HSD] FL[TE]_[HSD] "
                    "CLZW CTZW CPOPW RORIW RO[LR]W");
  if (matches(
          Name,
          "SLLI_UW FCVT_[HSD]_W FCVT_[HSD]_WU CLZW CTZW CPOPW RORIW RO[LR]W"))
    Facts.ReadsWord = [](const OperandView &, unsigned At) {
      return At == 1 || At == 2;
    };
  else if (const std::optional<VectorOpcode> &Op = opcodeOf(TII, Opcode);
           Op && matches(Name, "*_[VW]X_* *_VXM_* PseudoVMV_[VS]_X* !*SLIDEUP* "
                               "!*SLIDEDOWN* !*GATHER*"))
    Facts.ReadsWord = [Op = *Op](const OperandView &I, unsigned At) {
      return isScalarElement(I, At, Op);
    };
}

} // namespace regproof::targets::riscv
