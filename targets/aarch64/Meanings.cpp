// The exact meanings of AArch64's instructions.

#include "targets/aarch64/AArch64.h"
#include "targets/arm/Conditions.h"

using namespace llvm;

namespace regproof::targets::aarch64 {

constexpr unsigned FlagWidth = Parity;

/// A logical immediate is a rotated run of ones, repeated to fill the register.
static uint64_t decodeMask(uint64_t Encoded) {
  unsigned Ones = Encoded & 63, Rotation = Encoded >> 6 & 63;
  unsigned Period = bit_floor(unsigned(Encoded >> 6 & 64) | (~Ones & 63) | 1);
  APInt Run = APInt::getLowBitsSet(Period, Ones % Period + 1);
  return APInt::getSplat(64, Run.rotr(Rotation % Period)).getZExtValue();
}

/// Operand 2, shifted as operand 3 says if there is one.
static Bits shifted(SymbolicInstr &I, unsigned W) {
  unsigned Encoded = I.numOperands() > 3 ? I.imm(3) : 0;
  if (I.isImm(2))
    return I.constant(uint64_t(I.imm(2)) << Encoded % 64, W);
  return I.shift(ShiftKind(Encoded >> 6 & 3), I.in(2, W), Encoded % W);
}

static Bits maskOrShifted(SymbolicInstr &I, unsigned W) {
  return I.isImm(2) ? I.constant(decodeMask(I.imm(2)), W) : shifted(I, W);
}

static void addArithmetic(MeaningTable &T, char R, unsigned W) {
  for (bool Subtracts : {false, true})
    for (bool SetsFlags : {false, true})
      T.add(formatv("{0}{1}{2}ri {0}{1}{2}rr {0}{1}{2}rs",
                    Subtracts ? "SUB" : "ADD", SetsFlags ? "S" : "", R),
            [=](SymbolicInstr &I) {
              // Laying out the frame ignores the shift.
              if (I.operand(1)->isFI() && I.numOperands() > 3 && !I.isZero(3))
                return false;
              Bits A = I.in(1, W), B = shifted(I, W);
              I.out(0,
                    I.isZero(2)
                        ? A
                        : I.compute(Subtracts ? BitOp::Sub : BitOp::Add, A, B));
              if (SetsFlags)
                I.setFlags(
                    I.apply(Subtracts ? BitOp::SubFlags : BitOp::AddFlags,
                            FlagWidth, {A, B}));
              return true;
            });
  for (auto [Stem, Kind] :
       {std::pair("AND", BitOp::And), {"ORR", BitOp::Or}, {"EOR", BitOp::Xor}})
    T.add(formatv("{0}{1}ri {0}{1}rr {0}{1}rs", Stem, R),
          [=](SymbolicInstr &I) {
            Bits B = maskOrShifted(I, W);
            I.out(0, Kind != BitOp::And && I.isZero(1)
                         ? B
                         : I.compute(Kind, I.in(1, W), B));
            return true;
          });
  T.add(formatv("ANDS{0}ri ANDS{0}rr ANDS{0}rs", R), [=](SymbolicInstr &I) {
    Bits Result = I.compute(BitOp::And, I.in(1, W), maskOrShifted(I, W));
    I.out(0, Result);
    I.setFlags(I.apply(BitOp::AddFlags, FlagWidth, {Result, I.constant(0, W)}));
    return true;
  });
  T.add(formatv("MADD{0}rrr", R), [=](SymbolicInstr &I) {
    I.out(0,
          I.compute(BitOp::Add, I.compute(BitOp::Mul, I.in(1, W), I.in(2, W)),
                    I.in(3, W)));
    return true;
  });
  for (bool Signed : {false, true})
    T.add(formatv("{0}BFM{1}ri", Signed ? 'S' : 'U', R), [=](SymbolicInstr &I) {
      unsigned Rotation = I.imm(2) % W, Top = I.imm(3) % W;
      unsigned From = Top >= Rotation ? Rotation : 0;
      Bits Field = I.slice(I.in(1, W), From, Top + 1 - From);
      Field = Signed ? I.signExtend(Field, W) : I.zeroExtend(Field, W);
      I.out(0, I.shift(ShiftKind::Left, Field,
                       Top >= Rotation ? 0 : W - Rotation));
      return true;
    });
}

static void addConstants(MeaningTable &T, char R, unsigned W) {
  T.addMoves("MOVi" + Twine(W) + "imm");
  for (bool Inverts : {false, true})
    T.add(formatv("MOV{0}{1}i", Inverts ? 'N' : 'Z', R), [=](SymbolicInstr &I) {
      uint64_t Number = uint64_t(I.imm(1)) << I.imm(2) % 64;
      if (I.isImm(1))
        I.out(0, I.constant(Inverts ? ~Number : Number, W));
      return I.isImm(1);
    });
  T.add(formatv("MOVK{0}i", R), [=](SymbolicInstr &I) {
    if (!I.isImm(2))
      return false;
    unsigned At = I.imm(3) & (W - 16);
    Bits Old = I.in(1, W);
    I.out(0, I.concat({I.slice(Old, 0, At), I.in(2, 16),
                       I.slice(Old, At + 16, W - At - 16)}));
    return true;
  });
}

static void addConditions(MeaningTable &T, char R, unsigned W) {
  for (bool Increments : {false, true})
    T.add(formatv("CS{0}{1}r", Increments ? "INC" : "EL", R),
          [=](SymbolicInstr &I) {
            Bits Else = I.in(2, W);
            if (Increments)
              Else = I.compute(BitOp::Add, Else, I.constant(1, W));
            I.out(0,
                  I.select(arm::testCondition(I, I.imm(3)), I.in(1, W), Else));
            return true;
          });
  for (bool IfZero : {false, true}) {
    T.add(formatv("CB{0}Z{1}", IfZero ? "" : "N", R), [=](SymbolicInstr &I) {
      Bits Flags =
          I.apply(BitOp::SubFlags, FlagWidth, {I.in(0, W), I.constant(0, W)});
      I.branchIf({I.slice(Flags, ZeroFlag, 1), !IfZero});
      return true;
    });
    T.add(formatv("TB{0}Z{1}", IfZero ? "" : "N", R), [=](SymbolicInstr &I) {
      I.branchIf({I.slice(I.in(0, W), I.imm(1) % W, 1), IfZero});
      return true;
    });
  }
}

static void addTransfers(MeaningTable &T, StringRef Size, unsigned W) {
  auto Add = [&](StringRef Infix, StringRef Suffix, auto At) {
    T.add("LD" + Infix + Size + Suffix, [=](SymbolicInstr &I) {
      I.out(0, I.zeroExtend(I.load(At(I), W), I.width(0)));
      return true;
    });
    T.add("ST" + Infix + Size + Suffix, [=](SymbolicInstr &I) {
      I.store(At(I), I.in(0, W));
      return true;
    });
  };
  auto Displaced = [](unsigned Scale) {
    return [=](SymbolicInstr &I) {
      if (!I.isImm(2))
        return MemoryRef{I.compute(BitOp::Add, I.in(1, 64), I.in(2, 64))};
      return I.address(1, I.imm(2) * Scale);
    };
  };
  auto Indexed = [=](SymbolicInstr &I) {
    Bits Index = I.in(2, I.width(2));
    Index = I.imm(3) ? I.signExtend(Index, 64) : I.zeroExtend(Index, 64);
    Index = I.shift(ShiftKind::Left, Index, I.imm(4) ? Log2_32(W / 8) : 0);
    return MemoryRef{I.compute(BitOp::Add, I.in(1, 64), Index)};
  };
  Add("R", "ui", Displaced(W / 8));
  Add("UR", "i", Displaced(1));
  Add("R", "roW", Indexed);
  Add("R", "roX", Indexed);
}

static MeaningTable buildTable() {
  MeaningTable T;
  for (auto [R, W] : {std::pair('W', 32), {'X', 64}}) {
    addArithmetic(T, R, W);
    addConstants(T, R, W);
    addConditions(T, R, W);
  }
  T.add("Bcc", [](SymbolicInstr &I) {
    I.branchIf(arm::testCondition(I, I.imm(0)));
    return true;
  });

  T.addMoves("FMOVHr FMOVSr FMOVDr FMOVWSr FMOVSWr FMOVXDr FMOVDXr");
  T.add("ORRv8i8 ORRv16i8 ORR_ZZZ", [](SymbolicInstr &I) {
    if (I.isSameRegister(1, 2))
      I.out(0, I.in(1, I.width(0)));
    return I.isSameRegister(1, 2);
  });
  T.add("FMOVH0 FMOVS0 FMOVD0 MOVID MOVIv2d_ns", [](SymbolicInstr &I) {
    if (I.numOperands() > 1 && !I.isZero(1))
      return false;
    I.out(0, I.constant(0, I.width(0)));
    return true;
  });

  for (auto [Size, W] : {std::pair("BB", 8),
                         {"HH", 16},
                         {"W", 32},
                         {"X", 64},
                         {"B", 8},
                         {"H", 16},
                         {"S", 32},
                         {"D", 64},
                         {"Q", 128}})
    addTransfers(T, Size, W);
  T.addSpills("LDPWi STPWi LDPXi STPXi", 1);
  for (StringRef Count : {"Two", "Three", "Four"})
    T.addSpills(formatv("LD1{0}v1d LD1{0}v2d ST1{0}v1d ST1{0}v2d", Count));
  return T;
}

const MeaningTable &AArch64Description::meanings() const {
  static const MeaningTable Table = buildTable();
  return Table;
}

} // namespace regproof::targets::aarch64
