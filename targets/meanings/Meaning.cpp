#include "targets/meanings/Meaning.h"
#include "llvm/TargetParser/Triple.h"

using namespace llvm;
using namespace regproof::oracle;
using namespace regproof::prover;

namespace regproof::targets {

using Bits = prover::Value;

bool Instruction::isZero(unsigned I) const {
  const MachineOperand *MO = operand(I);
  if (!MO || !MO->isReg())
    return isImm(I) && !imm(I);
  return !MO->getReg() || registerName(I) == "WZR" || registerName(I) == "XZR";
}

bool Instruction::isSameRegister(unsigned A, unsigned B) const {
  const MachineOperand *X = operand(A), *Y = operand(B);
  return X && Y && X->isReg() && Y->isReg() && X->getReg() == Y->getReg() &&
         X->getSubReg() == Y->getSubReg() && X->isUndef() == Y->isUndef();
}

bool Instruction::isSameUndef(unsigned A, unsigned B) const {
  return isSameRegister(A, B) && operand(A)->isUndef();
}

Bits Instruction::constant(uint64_t Number, unsigned Width) {
  return Code.terms().constant(Number, Width);
}

Bits Instruction::allOnes(unsigned Width) {
  if (Width <= 64)
    return constant(-1, Width);
  return concat(SmallVector<Bits>(Width / 64, constant(-1, 64)));
}

Bits Instruction::slice(Bits V, unsigned From, unsigned Width) {
  return Code.terms().slice(V, From, Width);
}

Bits Instruction::concat(ArrayRef<Bits> Parts) {
  return Code.terms().concat(Parts);
}

Bits Instruction::zeroExtend(Bits V, unsigned Width) {
  return V.Width == Width ? V : concat({V, constant(0, Width - V.Width)});
}

Bits Instruction::signExtend(Bits V, unsigned Width) {
  return V.Width == Width ? V : Code.compute(Op::SignExtend, Width, V);
}

Bits Instruction::shift(Shift Kind, Bits V, unsigned By) {
  if (!By)
    return V;
  if (Kind == Left)
    return concat({constant(0, By), slice(V, 0, V.Width - By)});
  Bits High = slice(V, By, V.Width - By);
  return Kind == Right         ? zeroExtend(High, V.Width)
         : Kind == RightSigned ? signExtend(High, V.Width)
                               : concat({High, slice(V, 0, By)});
}

Bits Instruction::compute(Op Kind, Bits A, Bits B) {
  return Code.compute(Kind, A.Width, {A, B});
}

Bits Instruction::sum(ArrayRef<Bits> Terms, unsigned Width) {
  if (Terms.size() > 1)
    return Code.compute(Op::Add, Width, Terms);
  return Terms.empty() ? constant(0, Width) : Terms.front();
}

Bits Instruction::select(Condition C, Bits IfTrue, Bits IfFalse) {
  if (C.Negated)
    std::swap(IfTrue, IfFalse);
  return Code.compute(Op::Select, IfTrue.Width, {C.Bit, IfTrue, IfFalse});
}

Condition Instruction::test(Bits Flags, FlagTest Holds) {
  // A condition and its opposite share the node that is false with no flag set.
  bool Negated = Holds(false, false, false, false, false);
  uint64_t Table = 0;
  for (unsigned Set : seq(1U << Flags.Width))
    if (Holds(Set >> Negative & 1, Set >> ZeroFlag & 1, Set >> Carry & 1,
              Set >> Overflow & 1, Set >> Parity & 1) != Negated)
      Table |= uint64_t(1) << Set;
  return {Code.compute(Op::Holds, 1, Flags, Table), Negated};
}

Address Instruction::address(unsigned Base, int64_t Offset) {
  if (std::optional<int> Slot = spillSlot(Base))
    return {.SpillSlot = Slot, .Offset = Offset};
  Bits Pointer = in(Base, PointerWidth);
  return {Offset ? compute(Op::Add, Pointer, constant(Offset, PointerWidth))
                 : Pointer};
}

Condition testArmCondition(Instruction &I, unsigned Code) {
  return I.test(I.flags(), [=](bool N, bool Z, bool C, bool V, bool) {
    std::array Even{Z, C, N, V, C && !Z, N == V, !Z && N == V};
    return Code >= 14 || Even[Code / 2] != (Code & 1);
  });
}

void MeaningTable::add(const Twine &Names, const Meaning &M) {
  for (std::string List = Names.str(); StringRef Name : split(List, ' '))
    Entries[Name] = M;
}

void MeaningTable::addMoves(const Twine &Names, unsigned Width) {
  add(Names, [=](Instruction &I) {
    if (I.isPredicated())
      return false;
    I.out(0, I.zeroExtend(I.in(1, Width ? Width : I.width(0)), I.width(0)));
    return true;
  });
}

void MeaningTable::addSpills(const Twine &Names, unsigned ZeroAfter) {
  add(Names, [=](Instruction &I) {
    auto Operands = seq(I.numOperands());
    auto Base = find_if(Operands, [&](unsigned At) { return I.spillSlot(At); });
    if (Base == Operands.end() || I.isPredicated() ||
        (ZeroAfter && !I.isZero(*Base + ZeroAfter)))
      return false;
    Address Next = I.address(*Base, 0);
    for (unsigned At : Operands) {
      if (!I.operand(At)->isReg() || !I.operand(At)->getReg())
        continue;
      if (I.operand(At)->isDef())
        I.out(At, I.load(Next, I.width(At)));
      else
        I.store(Next, I.in(At, I.width(At)));
      Next.Offset += I.width(At) / 8;
    }
    return true;
  });
}

const MeaningTable &meaningsFor(const Triple &TT) {
  if (TT.isX86()) {
    static const MeaningTable X86 = describeX86();
    return X86;
  }
  if (TT.isAArch64()) {
    static const MeaningTable AArch64 = describeAArch64();
    return AArch64;
  }
  static const MeaningTable ARM = describeARM();
  return ARM;
}

} // namespace regproof::targets
