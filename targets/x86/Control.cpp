// The exact meanings of x86's pushes, pops, returns and tail calls.

#include "targets/x86/X86.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/IR/Function.h"

using namespace llvm;

namespace regproof::targets::x86 {

static void addStack(MeaningTable &T, unsigned W) {
  auto Moved = [=](SymbolicInstr &I, int Words) {
    return I.compute(BitOp::Add, I.stackPointer(),
                     I.constant(Words * int(W / 8), W));
  };
  for (bool Loads : {false, true})
    T.add(Loads ? formatv("PUSH{0}rmm", W)
                : formatv("PUSH{0}r PUSH{0}rmr PUSH{0}i PUSH{0}i32", W),
          [=](SymbolicInstr &I) {
            if (W != I.stackPointer().Width || I.isOrdered())
              return false;
            Bits Top = Moved(I, -1);
            I.store({Top}, Loads ? I.load(addressAt(I, 0), W) : I.in(0, W));
            I.setStackPointer(Top);
            return true;
          });
  T.add(formatv("POP{0}r", W), [=](SymbolicInstr &I) {
    if (W != I.stackPointer().Width || I.isOrdered() ||
        I.registerName(0).ends_with("SP"))
      return false;
    I.out(0, I.load({I.stackPointer()}, W));
    I.setStackPointer(Moved(I, 1));
    return true;
  });
}

/// On i386, a function pops the pointer to the structure that it returns.
unsigned X86Description::calleePops(const MachineInstr &Call) const {
  const Triple &TT = Call.getMF()->getSubtarget().getTargetTriple();
  if (TT.isArch64Bit() || TT.isOSWindows() || TT.isOSIAMCU() ||
      Call.isReturn() || !Call.getNumOperands() ||
      !Call.getOperand(0).isGlobal())
    return 0;
  const auto *Callee = dyn_cast<Function>(Call.getOperand(0).getGlobal());
  return Callee && Callee->getCallingConv() == CallingConv::C &&
                 Callee->hasParamAttribute(0, Attribute::StructRet) &&
                 !Callee->hasParamAttribute(0, Attribute::InReg)
             ? 4
             : 0;
}

void addControlMeanings(MeaningTable &T) {
  addStack(T, 32);
  addStack(T, 64);
  // A processor that has CMOV knows them at least as a NOP.
  T.add("ENDBR32 ENDBR64", [](SymbolicInstr &I) {
    return I.PointerWidth == 64 ||
           I.function().getSubtarget().checkFeatures("+cmov");
  });
  // It pops so many bytes of arguments.
  T.add("RET RETI32 RETI64", [](SymbolicInstr &I) {
    return I.isImm(0) && isUInt<16>(I.imm(0)) &&
           I.leave("return " + Twine(I.imm(0)));
  });
  T.add("RET32 RET64", [](SymbolicInstr &I) { return I.leave("return 0"); });
  T.add("TCRETURNdi TCRETURNdi64 TCRETURNri TCRETURNri64",
        [](SymbolicInstr &I) {
          return !I.isImm(0) && I.isZero(1) &&
                 I.leave("tail call", I.in(0, I.PointerWidth));
        });
  T.add("TAILJMPd TAILJMPd64 TAILJMPr TAILJMPr64", [](SymbolicInstr &I) {
    // The unwinder of Windows knows an epilogue by a prefix that this lacks.
    const Triple &TT = I.function().getSubtarget().getTargetTriple();
    bool HidesEpilogue = (!I.operand(0) || I.operand(0)->isReg()) &&
                         TT.isArch64Bit() && (TT.isOSWindows() || TT.isUEFI());
    return !HidesEpilogue && !I.isImm(0) &&
           I.leave("tail call", I.in(0, I.PointerWidth));
  });
}

} // namespace regproof::targets::x86
