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
#include <map>

using namespace llvm;

namespace regproof::targets::riscv {

constexpr LegalityRule ChangedRatio{
    "vector-type", Policy::Untrue,
    "a `vsetvli` keeps the length, but may change how many elements fit"};
constexpr LegalityRule UnmetNeed{
    ChangedRatio.Name, Policy::Unmodelled,
    "a vector instruction may run under a type that does not suit it"};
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
enum TypeNeed : uint8_t {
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

static bool reads(const MachineInstr &MI, StringRef Name) {
  return any_of(MI.implicit_operands(), [&](const MachineOperand &MO) {
    return isNamed(MO, Name) && MO.isUse();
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

static int64_t immediate(const MachineInstr &MI, unsigned At) {
  return At < MI.getNumOperands() && MI.getOperand(At).isImm()
             ? MI.getOperand(At).getImm()
             : 0;
}

/// The type that the operands of \p MI ask for.
static VectorType ownType(const MachineInstr &MI, const VectorOpcode &Op) {
  VectorType Own{int(std::clamp<int64_t>(immediate(MI, Op.Width), 3, 6)),
                 Op.Registers};
  if (Op.Ratio)
    Own.Registers = Own.Element - *Op.Ratio;
  Own.Registers = std::clamp(Own.Registers, Own.Element - 6, Own.Element);
  return Own;
}

static bool isInserted(const MachineInstr &MI, const VectorOpcode &Op) {
  return reads(MI, "VTYPE") ||
         (Op.What != Heeds::Element && Op.Length < MI.getNumOperands() &&
          MI.getOperand(Op.Length).isReg() &&
          !MI.getOperand(Op.Length).getReg());
}

/// Whether \p MI is to write element 0, and may spoil all others.
static bool writesOne(const MachineInstr &MI, const VectorOpcode &Op) {
  return !passesThrough(MI) &&
         (Op.What == Heeds::Scalar ||
          ((Op.What == Heeds::Splat || Op.What == Heeds::Slide) &&
           immediate(MI, Op.Length) == 1));
}

/// The bits of `$vtype` that \p MI needs to be clear.
static SmallVector<unsigned, MostNeeded> needsOf(const MachineInstr &MI,
                                                 const VectorOpcode &Op) {
  VectorType Own = ownType(MI, Op);
  SmallVector<unsigned, MostNeeded> Needs;
  if (writesOne(MI, Op) && Op.What != Heeds::Slide) {
    Needs = {unsigned(ElementAtLeast + Own.Element - 3)};
    if (Op.What == Heeds::Splat)
      Needs.push_back(RegistersAtMost + std::max(Own.Registers, 0));
    if (Op.IsFloat && !has(MI, "+zve64d"))
      Needs.push_back(ElementBelow64);
    return Needs;
  }
  if (Op.What != Heeds::Ratio)
    Needs.push_back(ElementIs + Own.Element);
  if (Op.What != Heeds::Element && Op.What != Heeds::Scalar)
    Needs.push_back(RatioIs + Own.ratio());
  if (passesThrough(MI)) {
    int64_t Agnostic = immediate(MI, Op.Width + 1);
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

static std::optional<unsigned> lengthOperand(const TargetInstrInfo &TII,
                                             unsigned Opcode) {
  for (auto [At, Info] : enumerate(TII.get(Opcode).operands()))
    if (Info.OperandType == lengthOperandType(TII))
      return At;
  return std::nullopt;
}

/// Nothing unless it is known what \p Opcode needs of the settings.
static std::optional<VectorOpcode> readOpcode(const TargetInstrInfo &TII,
                                              unsigned Opcode) {
  StringRef Name = TII.getName(Opcode);
  if (!Name.starts_with("PseudoV") || matches(Name, "*VSET* *_ALT* PseudoVC_*"))
    return std::nullopt;
  Name.consume_front("Pseudo");
  unsigned NumOperands = TII.get(Opcode).getNumOperands();
  VectorOpcode Op{whatIsHeeded(Name)};
  Op.Length = lengthOperand(TII, Opcode).value_or(NumOperands);
  Op.Width = Op.What == Heeds::Element ? NumOperands - 1 : Op.Length + 1;
  if (Op.Width >= NumOperands ||
      !(readGroup(Name, Op) || Op.What == Heeds::Element ||
        Op.What == Heeds::Scalar))
    return std::nullopt;
  Op.IsFloat = Name.starts_with("VF");
  // The tail of a mask is always agnostic, and a reduction has no masked
  // elements in its result.
  Op.MayKeepTail =
      !matches(Name, "VMS[EGLN]* VMF* VMADC* VMSBC* VMS[BIO]F* *_MM_*");
  Op.MayKeepMasked = Name.contains("_MASK") && !Name.contains("RED");
  return Op;
}

static const std::optional<VectorOpcode> &opcodeOf(const TargetInstrInfo &TII,
                                                   unsigned Opcode) {
  static std::map<unsigned, std::optional<VectorOpcode>> Read;
  auto [Place, IsNew] = Read.try_emplace(Opcode);
  if (IsNew)
    Place->second = readOpcode(TII, Opcode);
  return Place->second;
}

/// Either all instructions read the settings, or none does yet.
static void checkInsertion(Inspection &In) {
  const MachineInstr *With = nullptr, *Without = nullptr;
  for (const MachineBasicBlock &MBB : In.MF)
    for (const MachineInstr &MI : MBB.instrs())
      if (is_contained(In.factsOf(MI).FunctionChecks, checkInsertion))
        (reads(MI, "VTYPE") ? With : Without) = &MI;
  if (With)
    In.raise(
        {Without ? WithoutSettings : LostSettings, Without ? Without : With});
}

/// A load that faults only on its first element cuts `$vl`, and writes no
/// scalar. The model goes by its operands, so they must say that.
static void checkCutLength(Inspection &In, const MachineInstr &MI) {
  if (reads(MI, "VTYPE") &&
      (!isNamed(MI.getOperand(1), "X0") ||
       none_of(MI.all_defs(),
               [](const MachineOperand &Def) { return isNamed(Def, "VL"); })))
    checkUntrue(In, MI);
}

/// Whether \p MI has what it needs, given the \p Unmet bits of `$vtype`.
static bool isSuited(const Inspection &In, const MachineInstr &MI,
                     uint64_t Unmet) {
  const std::optional<VectorOpcode> &Op = opcodeOf(In.TII, MI.getOpcode());
  if (!Op)
    return !reads(MI, "VTYPE");
  return !isInserted(MI, *Op) ||
         (reads(MI, "VTYPE") &&
          (Op->What == Heeds::Element || reads(MI, "VL")) &&
          none_of(needsOf(MI, *Op),
                  [&](unsigned Bit) { return Unmet >> Bit & 1; }));
}

/// An instruction whose needs are not met may trap or write other registers,
/// even if its result is not used. And the form of `vsetvli` that keeps the
/// length is reserved unless it keeps the ratio too.
static void checkTypes(Inspection &In) {
  constexpr uint64_t Unknown = ~uint64_t(0);
  // By block: the needs that some path leaves unmet, and none if there is no
  // path.
  SmallVector<uint64_t> Entered(In.MF.getNumBlockIDs());
  SmallVector<const MachineBasicBlock *> Work{&In.MF.front()};
  Entered[In.MF.front().getNumber()] = Unknown;
  while (!Work.empty()) {
    const MachineBasicBlock &MBB = *Work.pop_back_val();
    uint64_t Unmet = MBB.isEHPad() ? Unknown : Entered[MBB.getNumber()];
    for (const MachineInstr &MI : MBB.instrs()) {
      ArrayRef Checks = In.factsOf(MI).FunctionChecks;
      if (is_contained(Checks, checkInsertion)) {
        if (!isSuited(In, MI, Unmet))
          return In.raise({UnmetNeed, &MI});
      } else if (is_contained(Checks, checkTypes)) {
        std::optional<VectorType> Type = typeSetBy(MI);
        if (keepsLength(MI) && Type && Unmet >> (RatioIs + Type->ratio()) & 1)
          return In.raise({ChangedRatio, &MI});
        // A later pass may erase one that seems dead.
        Unmet =
            Type && !MI.allImplicitDefsAreDead() ? unmetNeeds(*Type) : Unknown;
        continue;
      }
      if (MI.isCall() || MI.isInlineAsm() ||
          any_of(MI.all_defs(), [](const MachineOperand &Def) {
            return isNamed(Def, "VTYPE");
          }))
        Unmet = Unknown;
    }
    for (const MachineBasicBlock *Succ : MBB.successors())
      if (uint64_t &Next = Entered[Succ->getNumber()]; Unmet & ~Next) {
        Next |= Unmet;
        Work.push_back(Succ);
      }
  }
}

void describeSettings(const TargetInstrInfo &TII, unsigned Opcode,
                      OpcodeFacts &Facts) {
  StringRef Name = TII.getName(Opcode);
  if (matches(Name, Setters))
    Facts.FunctionChecks.push_back(checkTypes);
  const std::optional<VectorOpcode> &Known = opcodeOf(TII, Opcode);
  if (Known || (!Name.contains("VSET") && lengthOperand(TII, Opcode)))
    Facts.FunctionChecks.append({checkInsertion, checkTypes});
  if (!Known)
    return;
  if (matches(Name, "PseudoVL*FF_V*"))
    Facts.Checks.push_back(checkCutLength);
  Facts.Settings = {
      [Op = *Known](const MachineOperand &MO) {
        return MO.isReg() && MO.isImplicit()
                   ? isNamed(MO, "VL") || isNamed(MO, "VTYPE")
                   : Op.What != Heeds::Element &&
                         MO.getOperandNo() == Op.Length;
      },
      [Op = *Known](SymbolicInstr &I) { return readSettings(I, Op); }};
}

} // namespace regproof::targets::riscv
