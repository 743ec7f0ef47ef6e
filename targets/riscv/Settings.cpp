// The length and the type under which a vector instruction runs.
//
// At first each instruction has them as operands. Once the `vsetvli`s are
// inserted it finds them in `$vl` and `$vtype`, which need agree with those
// operands only as far as the instruction can tell. So the model's `$vtype`
// has a bit for each thing that an instruction may need of the type, which is
// set if that does not hold. An instruction's inputs are its length and the
// bits that it needs to be clear, and before insertion they simply are.

#include "targets/riscv/VectorTypes.h"
#include "llvm/CodeGen/TargetInstrInfo.h"

using namespace llvm;

namespace regproof::targets::riscv {

/// `$vl` holds the length, and above it a bit that is set if that is zero.
constexpr unsigned LengthWidth = 17;

static const MachineInstr &instrOf(const SymbolicInstr &I) {
  return *I.operand(0)->getParent();
}

/// What `$vl` holds if a program asks for \p Wanted elements, which is \p
/// Number if an immediate says so.
static Bits lengthFor(SymbolicInstr &I, Bits Wanted,
                      std::optional<int64_t> Number, int Ratio) {
  Bits Length = I.idempotent("length " + Twine(Ratio), Wanted, LengthWidth);
  return I.concat({I.slice(Length, 0, LengthWidth),
                   Number ? I.constant(!*Number, 1)
                          : I.select(I.isZeroValue(Length), I.constant(1, 1),
                                     I.constant(0, 1))});
}

static Bits lengthIn(SymbolicInstr &I, unsigned At, int Ratio) {
  return lengthFor(I, I.in(At, I.PointerWidth),
                   I.isImm(At) ? std::optional(I.imm(At)) : std::nullopt,
                   Ratio);
}

void addVectorSettings(MeaningTable &T) {
  T.add(Setters, [](SymbolicInstr &I) {
    std::optional<VectorType> Type = typeSetBy(instrOf(I));
    if (!Type || (I.isImm(1) ? !isUInt<5>(I.imm(1)) : !I.operand(1)->getReg()))
      return false;
    I.setControl("VTYPE", I.constant(unmetNeeds(*Type), NumNeeds));
    if (keepsLength(instrOf(I)))
      return true;
    Bits Length = I.isZeroRegister(1) ? lengthFor(I, I.allOnes(I.PointerWidth),
                                                  -1, Type->ratio())
                                      : lengthIn(I, 1, Type->ratio());
    I.setControl("VL", Length);
    I.out(0, I.zeroExtend(I.slice(Length, 0, LengthWidth), I.PointerWidth));
    return true;
  });
}

static SmallVector<Bits, 2> readSettings(SymbolicInstr &I,
                                         const VectorOpcode &Op) {
  const MachineInstr &MI = instrOf(I);
  VectorType Own = ownType(MI, Op);
  bool IsInserted = isInserted(MI, Op);

  SmallVector<Bits, MostNeeded + 1> Unmet;
  if (IsInserted) {
    Bits Type = I.control("VTYPE");
    for (unsigned Bit : needsOf(MI, Op))
      Unmet.push_back(I.slice(Type, Bit, 1));
  }
  Unmet.push_back(I.constant(0, MostNeeded - Unmet.size()));
  if (Op.What == Heeds::Element)
    return {I.concat(Unmet)};

  Bits Length =
      IsInserted ? I.control("VL") : lengthIn(I, Op.Length, Own.ratio());
  Bits IsZero = I.slice(Length, LengthWidth, 1);
  if (Op.What == Heeds::Scalar)
    return {I.concat(Unmet), IsZero};
  if (IsInserted && writesOne(MI, Op))
    return {
        I.concat(Unmet),
        I.concat({I.slice(lengthIn(I, Op.Length, Own.ratio()), 0, LengthWidth),
                  IsZero})};
  // A length that is right is zero just when it should be.
  return {I.concat(Unmet),
          I.zeroExtend(I.slice(Length, 0, LengthWidth), LengthWidth + 1)};
}

void describeSettings(const TargetInstrInfo &TII, unsigned Opcode,
                      OpcodeFacts &Facts) {
  const std::optional<VectorOpcode> &Known = opcodeOf(TII, Opcode);
  if (!Known)
    return;
  Facts.LengthOperand = lengthOperand(TII, Opcode);
  Facts.Settings = {[Op = *Known](const MachineOperand &MO) {
                      return MO.isReg() && MO.isImplicit()
                                 ? isNamed(MO, "VL") || isNamed(MO, "VTYPE") ||
                                       isRoundingRegister(MO, Op)
                                 : Op.What != Heeds::Element &&
                                       MO.getOperandNo() == Op.Length;
                    },
                    [Op = *Known](SymbolicInstr &I) {
                      SmallVector<Bits, 2> All = readSettings(I, Op);
                      if (std::optional<Bits> Mode =
                              readRounding(I, instrOf(I), Op))
                        All.push_back(*Mode);
                      return All;
                    }};
}

} // namespace regproof::targets::riscv
