// The length and the type under which a vector instruction runs.
//
// At first each instruction has them as operands. Once the `vsetvli`s are
// inserted it finds them in `$vl` and `$vtype`, which need agree with those
// operands only as far as the instruction can tell. So the model's `$vtype`
// has a bit for each thing that an instruction may need of the type, which is
// set if that does not hold. An instruction's inputs are its length and the
// bits that it needs to be clear, and before insertion they simply are.

#include "targets/generic/Checks.h"
#include "targets/riscv/RISCV.h"
#include "llvm/CodeGen/TargetInstrInfo.h"

using namespace llvm;

namespace regproof::targets::riscv {

constexpr LegalityRule ChangedRatio{
    "vector-type", Policy::Untrue,
    "a `vsetvli` keeps the length, but may change how many elements fit"};
constexpr LegalityRule WithoutSettings{
    ChangedRatio.Name, Policy::Untrue,
    "a vector instruction does not read `$vtype`, though others do"};
constexpr LegalityRule LostSettings{
    ChangedRatio.Name, Policy::Kept,
    "no vector instruction reads `$vtype` any more", true};

namespace {

/// Sizes are logarithms. The ratio is the element's width over the number of
/// registers, and decides how many elements fit.
struct VectorType {
  int Element = 3, Registers = 0;
  bool KeepsTail = true, KeepsMasked = true;

  int ratio() const { return Element - Registers; }
};

/// The bits of `$vtype`. Each that has a size is the first of a run.
enum Need : uint8_t {
  ElementIs,
  ElementAtLeast = ElementIs + 7,
  RatioIs = ElementAtLeast + 4,
  RegistersAtMost = RatioIs + 7,
  ElementBelow64 = RegistersAtMost + 4,
  TailIsKept,
  MaskedAreKept,
  NumNeeds
};

/// What an opcode heeds of the settings.
enum class Heeds : uint8_t {
  All,
  Ratio,   ///< It has the width in its encoding, or works on masks.
  Element, ///< It reads element 0.
  Scalar,  ///< It writes element 0, unless the length is zero.
  Splat,   ///< As All, but with a length of 1 much like Scalar.
  Slide,   ///< As All, but with a length of 1 it may write more.
};

struct VectorOpcode {
  Heeds What = Heeds::All;
  /// The operands. An opcode that heeds only Element has no length.
  unsigned Length = 0, Width = 0;
  /// Of a mask, which has no width.
  std::optional<int> Ratio;
  int Registers = 0;
  bool IsFloat = false, MayKeepTail = false, MayKeepMasked = false;
};

} // namespace

/// `$vl` holds the length, and above it a bit that is set if that is zero.
constexpr unsigned LengthWidth = 17;
constexpr unsigned MostNeeded = 6;

static const MachineInstr &instrOf(const SymbolicInstr &I) {
  return *I.operand(0)->getParent();
}

static bool has(const MachineInstr &MI, StringRef Feature) {
  return Description::of(*MI.getMF()).provides(*MI.getMF(), Feature);
}

static bool isNamed(const MachineOperand &MO, StringRef Name) {
  return MO.isReg() && MO.getReg().isPhysical() &&
         MO.getParent()->getMF()->getSubtarget().getRegisterInfo()->getName(
             MO.getReg()) == Name;
}

static bool readsType(const MachineInstr &MI) {
  return any_of(MI.implicit_operands(), [](const MachineOperand &MO) {
    return isNamed(MO, "VTYPE") && MO.isUse();
  });
}

/// What the `vsetvli` \p MI sets; nothing unless every processor takes that.
static std::optional<VectorType> typeSetBy(const MachineInstr &MI) {
  const MachineOperand &Encoded = MI.getOperand(2);
  if (!Encoded.isImm() || !isUInt<8>(Encoded.getImm()))
    return std::nullopt;
  int Code = Encoded.getImm();
  VectorType Type{3 + (Code >> 3 & 7), SignExtend32<3>(Code), !(Code & 64),
                  !(Code & 128)};
  int Largest = std::max(Type.Element, Type.ratio());
  if (Type.Registers < -3 || Largest > 6 ||
      (Largest == 6 && !has(MI, "+zve64x")))
    return std::nullopt;
  return Type;
}

static uint64_t unmetNeeds(const VectorType &Type) {
  uint64_t Met =
      1 << (ElementIs + Type.Element) | 1 << (RatioIs + Type.ratio()) |
      (Type.Element < 6) << ElementBelow64 | Type.KeepsTail << TailIsKept |
      Type.KeepsMasked << MaskedAreKept;
  for (int Size : seq(4))
    Met |= (Type.Element >= 3 + Size) << (ElementAtLeast + Size) |
           (Type.Registers <= Size) << (RegistersAtMost + Size);
  return ~Met;
}

/// What `$vl` holds if a program asks for \p Wanted elements, which is \p
/// Number if an immediate says so.
static Bits lengthFor(SymbolicInstr &I, Bits Wanted,
                      std::optional<int64_t> Number, int Ratio) {
  Bits Length = I.idempotent("length " + Twine(Ratio), Wanted, LengthWidth);
  return I.concat(
      {I.slice(Length, 0, LengthWidth),
       Number ? I.constant(!*Number, 1) : I.opaque("no length", Length, 1)});
}

static Bits lengthIn(SymbolicInstr &I, unsigned At, int Ratio) {
  return lengthFor(I, I.in(At, I.PointerWidth),
                   I.isImm(At) ? std::optional(I.imm(At)) : std::nullopt,
                   Ratio);
}

static bool keepsLength(const MachineInstr &MI) {
  return isNamed(MI.getOperand(0), "X0") && isNamed(MI.getOperand(1), "X0");
}

constexpr StringLiteral Setters =
    "PseudoVSETVLI PseudoVSETIVLI PseudoVSETVLIX0 PseudoVSETVLIX0X0";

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

static bool passesThrough(const MachineInstr &MI) {
  return any_of(MI.explicit_uses(), [&](const MachineOperand &MO) {
    return MI.getDesc().getOperandConstraint(MO.getOperandNo(),
                                             MCOI::TIED_TO) == 0 &&
           MO.getReg() && !MO.isUndef();
  });
}

/// The bits of `$vtype` that \p I needs to be clear. If \p WritesOne, it is to
/// write element 0 and may spoil all others.
static SmallVector<unsigned, MostNeeded> needsOf(const SymbolicInstr &I,
                                                 const VectorOpcode &Op,
                                                 const VectorType &Own,
                                                 bool WritesOne) {
  SmallVector<unsigned, MostNeeded> Needs;
  if (WritesOne && Op.What != Heeds::Slide) {
    Needs = {unsigned(ElementAtLeast + Own.Element - 3)};
    if (Op.What == Heeds::Splat)
      Needs.push_back(RegistersAtMost + std::max(Own.Registers, 0));
    if (Op.IsFloat && !has(instrOf(I), "+zve64d"))
      Needs.push_back(ElementBelow64);
    return Needs;
  }
  if (Op.What != Heeds::Ratio)
    Needs.push_back(ElementIs + Own.Element);
  if (Op.What != Heeds::Element && Op.What != Heeds::Scalar)
    Needs.push_back(RatioIs + Own.ratio());
  if (passesThrough(instrOf(I))) {
    int64_t Agnostic = Op.Width + 1 < I.numOperands() ? I.imm(Op.Width + 1) : 0;
    if (Op.MayKeepTail && !(Agnostic & 1))
      Needs.push_back(TailIsKept);
    if (Op.MayKeepMasked && !(Agnostic & 2))
      Needs.push_back(MaskedAreKept);
  }
  return Needs;
}

static SmallVector<Bits, 2> readSettings(SymbolicInstr &I,
                                         const VectorOpcode &Op) {
  const MachineInstr &MI = instrOf(I);
  VectorType Own{int(std::clamp<int64_t>(I.imm(Op.Width), 3, 6)), Op.Registers};
  if (Op.Ratio)
    Own.Registers = Own.Element - *Op.Ratio;
  Own.Registers = std::clamp(Own.Registers, Own.Element - 6, Own.Element);
  bool HasLength = Op.What != Heeds::Element;
  bool IsInserted =
      readsType(MI) || (HasLength && I.operand(Op.Length)->isReg() &&
                        !I.operand(Op.Length)->getReg());
  bool WritesOne = IsInserted && !passesThrough(MI) &&
                   (Op.What == Heeds::Scalar ||
                    ((Op.What == Heeds::Splat || Op.What == Heeds::Slide) &&
                     I.imm(Op.Length) == 1));

  SmallVector<Bits, MostNeeded + 1> Unmet;
  if (IsInserted) {
    Bits Type = I.control("VTYPE");
    for (unsigned Bit : needsOf(I, Op, Own, WritesOne))
      Unmet.push_back(I.slice(Type, Bit, 1));
  }
  Unmet.push_back(I.constant(0, MostNeeded - Unmet.size()));
  if (!HasLength)
    return {I.concat(Unmet)};

  Bits Length =
      IsInserted ? I.control("VL") : lengthIn(I, Op.Length, Own.ratio());
  Bits IsZero = I.slice(Length, LengthWidth, 1);
  if (Op.What == Heeds::Scalar)
    return {I.concat(Unmet), IsZero};
  if (WritesOne)
    return {
        I.concat(Unmet),
        I.concat({I.slice(lengthIn(I, Op.Length, Own.ratio()), 0, LengthWidth),
                  IsZero})};
  // A length that is right is zero just when it should be.
  return {I.concat(Unmet),
          I.zeroExtend(I.slice(Length, 0, LengthWidth), LengthWidth + 1)};
}

/// Either all instructions read the settings, or none does yet.
static void checkInsertion(Inspection &In) {
  const MachineInstr *With = nullptr, *Without = nullptr;
  for (const MachineBasicBlock &MBB : In.MF)
    for (const MachineInstr &MI : MBB.instrs())
      if (In.factsOf(MI).Settings)
        (readsType(MI) ? With : Without) = &MI;
  if (With)
    In.raise(
        {Without ? WithoutSettings : LostSettings, Without ? Without : With});
}

/// The form of `vsetvli` that keeps the length is reserved unless it keeps the
/// ratio too.
static void checkRatios(Inspection &In) {
  constexpr uint8_t Unknown = 1 << 7;
  // By block: a bit for each ratio with which it may be entered.
  SmallVector<uint8_t> Entered(In.MF.getNumBlockIDs());
  SmallVector<const MachineBasicBlock *> Work{&In.MF.front()};
  Entered[In.MF.front().getNumber()] = Unknown;
  while (!Work.empty()) {
    const MachineBasicBlock &MBB = *Work.pop_back_val();
    uint8_t Ratios = MBB.isEHPad() ? Unknown : Entered[MBB.getNumber()];
    for (const MachineInstr &MI : MBB.instrs())
      if (is_contained(In.factsOf(MI).FunctionChecks, checkRatios)) {
        std::optional<VectorType> Type = typeSetBy(MI);
        uint8_t Old =
            std::exchange(Ratios, Type ? 1 << Type->ratio() : Unknown);
        if (keepsLength(MI) && Type && Old != Ratios)
          return In.raise({ChangedRatio, &MI});
      } else if (MI.isCall() || MI.isInlineAsm() ||
                 any_of(MI.all_defs(), [](const MachineOperand &Def) {
                   return isNamed(Def, "VTYPE");
                 })) {
        Ratios = Unknown;
      }
    for (const MachineBasicBlock *Succ : MBB.successors())
      if (uint8_t &Next = Entered[Succ->getNumber()]; Ratios & ~Next) {
        Next |= Ratios;
        Work.push_back(Succ);
      }
  }
}

/// The type that LLVM gives the operand for a length.
static unsigned lengthOperandType(const TargetInstrInfo &TII) {
  static const unsigned Type = [&] {
    unsigned Sum = *find_if(seq(TII.getNumOpcodes()), [&](unsigned Opcode) {
      return TII.getName(Opcode) == "PseudoVADD_VV_M1";
    });
    return TII.get(Sum).operands()[4].OperandType;
  }();
  return Type;
}

/// Reads `M2`, `MF4` or `B8` from \p Name. An indexed access names the
/// registers of its index first, and a gather names them last.
static bool readGroup(StringRef Name, VectorOpcode &Op) {
  bool IsFound = false, TakesLast = matches(Name, "V[LS][UO]X*");
  for (StringRef Word : split(Name, '_')) {
    bool IsMask = Word.consume_front("B"),
         IsFraction = Word.consume_front("MF");
    unsigned Count = 0;
    if ((IsFound && !TakesLast) ||
        !(IsMask || IsFraction || Word.consume_front("M")) ||
        !to_integer(Word, Count))
      continue;
    IsFound = true;
    if (IsMask)
      Op.Ratio = Log2_32(Count);
    else
      Op.Registers = IsFraction ? -Log2_32(Count) : Log2_32(Count);
  }
  return IsFound;
}

static Heeds whatIsHeeded(StringRef Name) {
  return matches(Name, "VMV_X_S* VFMV_F*_S*")         ? Heeds::Element
         : matches(Name, "VMV_S_X* VFMV_S_F*")        ? Heeds::Scalar
         : matches(Name, "VMV_V_[IX]_* VFMV_V_F*")    ? Heeds::Splat
         : matches(Name, "VSLIDEUP_V* VSLIDEDOWN_V*") ? Heeds::Slide
         : matches(Name, "V[LS]E[0-9]* V[LS]SE[0-9]* *_MM_* *_B[0-9]*")
             ? Heeds::Ratio
             : Heeds::All;
}

void describeSettings(const TargetInstrInfo &TII, unsigned Opcode,
                      OpcodeFacts &Facts) {
  StringRef Name = TII.getName(Opcode);
  if (matches(Name, Setters))
    Facts.FunctionChecks.push_back(checkRatios);
  if (!Name.starts_with("PseudoV") || matches(Name, "*VSET* *_ALT* PseudoVC_*"))
    return;
  Name.consume_front("Pseudo");
  ArrayRef Operands = TII.get(Opcode).operands();
  VectorOpcode Op{whatIsHeeded(Name)};
  Op.Length = find_if(Operands,
                      [&](const MCOperandInfo &Info) {
                        return Info.OperandType == lengthOperandType(TII);
                      }) -
              Operands.begin();
  Op.Width = Op.What == Heeds::Element ? Operands.size() - 1 : Op.Length + 1;
  if (Op.Width >= Operands.size() ||
      !(readGroup(Name, Op) || Op.What == Heeds::Element ||
        Op.What == Heeds::Scalar))
    return;
  Op.IsFloat = Name.starts_with("VF");
  // The tail of a mask is always agnostic, and a reduction has no masked
  // elements in its result.
  Op.MayKeepTail =
      !matches(Name, "VMS[EGLN]* VMF* VMADC* VMSBC* VMS[BIO]F* *_MM_*");
  Op.MayKeepMasked = Name.contains("_MASK") && !Name.contains("RED");

  Facts.Settings = {[Op](const MachineOperand &MO) {
                      return MO.isReg() && MO.isImplicit()
                                 ? isNamed(MO, "VL") || isNamed(MO, "VTYPE")
                                 : Op.What != Heeds::Element &&
                                       MO.getOperandNo() == Op.Length;
                    },
                    [Op](SymbolicInstr &I) { return readSettings(I, Op); }};
  Facts.FunctionChecks.push_back(checkInsertion);
}

} // namespace regproof::targets::riscv
