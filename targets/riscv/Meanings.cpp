// The exact meanings of RISC-V's instructions.
//
// One with a symbol in place of a number has none, since the linker may relax
// it into something else. Addresses.cpp has the exception.

#include "targets/riscv/RISCV.h"

using namespace llvm;

namespace regproof::targets::riscv {

static bool hasSymbol(const SymbolicInstr &I) {
  return any_of(seq(I.numOperands()), [&](unsigned At) {
    return !I.isImm(At) && !I.operand(At)->isReg() && !I.operand(At)->isFI();
  });
}

/// The low bits stay the term that they are, so that a sum of words is seen to
/// agree with a full one in them.
static Bits extended(SymbolicInstr &I, Bits V, unsigned Width) {
  if (V.Width == Width)
    return V;
  return I.concat(
      {V, I.slice(I.signExtend(V, Width), V.Width, Width - V.Width)});
}

/// Gives the result from inputs of a width.
using Computation = std::function<Bits(SymbolicInstr &, unsigned Width)>;

/// Entries that compute on \p Width bits, or with 0 on all, and extend the
/// result by its sign.
static void addComputed(MeaningTable &T, const Twine &Names, unsigned Width,
                        const Computation &Compute) {
  T.add(Names, [=](SymbolicInstr &I) {
    if (hasSymbol(I))
      return false;
    I.out(0, extended(I, Compute(I, Width ? Width : I.PointerWidth),
                      I.PointerWidth));
    return true;
  });
}

/// Copies and constants are sums with zero, and should leave no term.
static Computation binary(BitOp Kind) {
  return [=](SymbolicInstr &I, unsigned W) {
    bool ZeroIsNeutral = Kind != BitOp::And && Kind != BitOp::Mul;
    if (ZeroIsNeutral && I.isZero(2))
      return I.in(1, W);
    if (ZeroIsNeutral && Kind != BitOp::Sub && I.isZero(1))
      return I.in(2, W);
    if (Kind == BitOp::And && isMask_32(I.imm(2)) && I.imm(2) > 0)
      return I.zeroExtend(I.in(1, countr_one(uint64_t(I.imm(2)))), W);
    return I.compute(Kind, I.in(1, W), I.in(2, W));
  };
}

static void addArithmetic(MeaningTable &T) {
  addComputed(T, "ADD ADDI", 0, binary(BitOp::Add));
  addComputed(T, "ADDW ADDIW", 32, binary(BitOp::Add));
  addComputed(T, "SUB", 0, binary(BitOp::Sub));
  addComputed(T, "SUBW", 32, binary(BitOp::Sub));
  addComputed(T, "AND ANDI", 0, binary(BitOp::And));
  addComputed(T, "OR ORI", 0, binary(BitOp::Or));
  addComputed(T, "XOR XORI", 0, binary(BitOp::Xor));
  addComputed(T, "LUI", 32, [](SymbolicInstr &I, unsigned W) {
    return I.constant(uint64_t(I.imm(1)) << 12, W);
  });
  auto Operand = [](SymbolicInstr &I, unsigned W) { return I.in(1, W); };
  addComputed(T, "PseudoMovImm", 0, Operand);
  addComputed(T, "SEXT_B", 8, Operand);
  addComputed(T, "SEXT_H", 16, Operand);
  addComputed(T, "ZEXT_H_RV32 ZEXT_H_RV64", 0,
              [](SymbolicInstr &I, unsigned W) {
                return I.zeroExtend(I.in(1, 16), W);
              });
  addComputed(T, "ADD_UW", 0, [](SymbolicInstr &I, unsigned W) {
    Bits Word = I.zeroExtend(I.in(1, 32), W);
    return I.isZero(2) ? Word : I.compute(BitOp::Add, Word, I.in(2, W));
  });

  for (auto [Stem, Kind] : {std::pair("SLLI", ShiftKind::Left),
                            {"SRLI", ShiftKind::Right},
                            {"SRAI", ShiftKind::RightSigned}})
    for (bool OnWords : {false, true})
      T.add(Twine(Stem) + (OnWords ? "W" : ""), [=](SymbolicInstr &I) {
        unsigned W = OnWords ? 32 : I.PointerWidth;
        if (!I.isImm(2) || uint64_t(I.imm(2)) >= W)
          return false;
        I.out(0,
              extended(I, I.shift(Kind, I.in(1, W), I.imm(2)), I.PointerWidth));
        return true;
      });
}

/// Those of Zba and Zbb, products, and what reads only words.
static void addCompounds(MeaningTable &T) {
  addComputed(T, "MUL", 0, binary(BitOp::Mul));
  addComputed(T, "MULW", 32, binary(BitOp::Mul));
  for (StringRef Name :
       {"DIVW", "DIVUW", "REMW", "REMUW", "SLLW", "SRLW", "SRAW"})
    addComputed(T, Name, 32, [=](SymbolicInstr &I, unsigned W) {
      return I.opaque(Name,
                      {I.in(1, W), I.in(2, Name.starts_with("S") ? 5 : W)}, W);
    });
  for (auto [Name, Kind] : {std::pair("ANDN", BitOp::And),
                            {"ORN", BitOp::Or},
                            {"XNOR", BitOp::Xor}})
    addComputed(T, Name, 0, [=](SymbolicInstr &I, unsigned W) {
      return I.compute(Kind, I.in(1, W),
                       I.compute(BitOp::Xor, I.in(2, W), I.allOnes(W)));
    });
  for (unsigned By : {1, 2, 3})
    for (bool OfWord : {false, true})
      addComputed(T, formatv("SH{0}ADD{1}", By, OfWord ? "_UW" : ""), 0,
                  [=](SymbolicInstr &I, unsigned W) {
                    Bits Index = I.zeroExtend(I.in(1, OfWord ? 32 : W), W);
                    return I.compute(BitOp::Add,
                                     I.shift(ShiftKind::Left, Index, By),
                                     I.in(2, W));
                  });
  T.add("SLLI_UW", [](SymbolicInstr &I) {
    unsigned W = I.PointerWidth;
    if (!I.isImm(2) || uint64_t(I.imm(2)) >= W)
      return false;
    I.out(0, I.shift(ShiftKind::Left, I.zeroExtend(I.in(1, 32), W), I.imm(2)));
    return true;
  });
}

/// There is no register for flags, but each comparison tests those that a
/// subtraction would set.
static BitTest compare(SymbolicInstr &I, unsigned First, FlagTest Holds) {
  unsigned W = I.PointerWidth;
  return I.test(
      I.apply(BitOp::SubFlags, Parity, {I.in(First, W), I.in(First + 1, W)}),
      Holds);
}

static bool isLess(bool N, bool, bool, bool V, bool) { return N != V; }
static bool isBelow(bool, bool, bool C, bool, bool) { return !C; }

static void addComparisons(MeaningTable &T) {
  for (auto [Names, Holds] :
       {std::pair("SLT SLTI", &isLess), {"SLTU SLTIU", &isBelow}})
    addComputed(T, Names, 0, [=](SymbolicInstr &I, unsigned W) {
      return I.zeroExtend(
          I.select(compare(I, 1, Holds), I.constant(1, 1), I.constant(0, 1)),
          W);
    });
  for (auto [Suffix, Holds] : {std::pair("", &isLess), {"U", &isBelow}})
    for (bool TakesLess : {false, true})
      addComputed(T, Twine(TakesLess ? "MIN" : "MAX") + Suffix, 0,
                  [=](SymbolicInstr &I, unsigned W) {
                    return I.select(compare(I, 1, Holds),
                                    I.in(TakesLess ? 1 : 2, W),
                                    I.in(TakesLess ? 2 : 1, W));
                  });
}

static bool isEqual(bool, bool Z, bool, bool, bool) { return Z; }

/// In the order of LLVM's condition codes, in which each has its opposite next.
constexpr struct {
  StringLiteral Branch, Opposite;
  bool (*Holds)(bool, bool, bool, bool, bool);
} Conditions[] = {
    {"BEQ", "BNE", isEqual}, {"BLT", "BGE", isLess}, {"BLTU", "BGEU", isBelow}};

static BitTest testCode(SymbolicInstr &I, unsigned First, unsigned Code) {
  return compare(I, First, [&](bool N, bool Z, bool C, bool V, bool P) {
    return Conditions[Code / 2].Holds(N, Z, C, V, P) != (Code & 1);
  });
}

static void addBranches(MeaningTable &T) {
  constexpr unsigned NumCodes = 2 * std::size(Conditions);
  for (unsigned Code : seq(NumCodes))
    T.add(Code & 1 ? Conditions[Code / 2].Opposite
                   : Conditions[Code / 2].Branch,
          [=](SymbolicInstr &I) {
            I.branchIf(testCode(I, 0, Code));
            return true;
          });
  // Each becomes a branch and a PHI.
  T.add("Select_GPR_Using_CC_GPR Select_FPR32_Using_CC_GPR "
        "Select_FPR64_Using_CC_GPR",
        [](SymbolicInstr &I) {
          if (uint64_t(I.imm(3)) >= NumCodes)
            return false;
          I.out(0, I.select(testCode(I, 1, I.imm(3)), I.in(4, I.width(0)),
                            I.in(5, I.width(0))));
          return true;
        });
}

static std::optional<MemoryRef> accessedBy(SymbolicInstr &I) {
  if (I.isImm(2))
    return I.address(1, I.imm(2));
  if (!I.operand(1)->isReg() || !isLowHalf(*I.operand(2)))
    return std::nullopt;
  return MemoryRef{addLowerHalf(I, I.in(1, I.PointerWidth), 2)};
}

/// A register narrower than the access, as on RV32, leaves it without meaning.
static void addLoads(MeaningTable &T, StringRef Names, unsigned W,
                     bool IsSigned = true) {
  T.add(Names, [=](SymbolicInstr &I) {
    std::optional<MemoryRef> At = accessedBy(I);
    if (!At || I.width(0) < W)
      return false;
    Bits Loaded = I.load(*At, W);
    I.out(0, IsSigned ? extended(I, Loaded, I.width(0))
                      : I.zeroExtend(Loaded, I.width(0)));
    return true;
  });
}

static void addStores(MeaningTable &T, StringRef Names, unsigned W) {
  T.add(Names, [=](SymbolicInstr &I) {
    std::optional<MemoryRef> At = accessedBy(I);
    if (!At || I.width(0) < W)
      return false;
    I.store(*At, I.in(0, W));
    return true;
  });
}

static void addTransfers(MeaningTable &T) {
  addLoads(T, "LB", 8);
  addLoads(T, "LBU", 8, /*IsSigned=*/false);
  addLoads(T, "LH FLH LH_INX", 16);
  addLoads(T, "LHU", 16, /*IsSigned=*/false);
  addLoads(T, "LW FLW LW_INX", 32);
  addLoads(T, "LWU", 32, /*IsSigned=*/false);
  addLoads(T, "LD FLD", 64);
  addStores(T, "SB", 8);
  addStores(T, "SH FSH SH_INX", 16);
  addStores(T, "SW FSW SW_INX", 32);
  addStores(T, "SD FSD", 64);
  T.addSpills("PseudoRV32ZdinxLD PseudoRV32ZdinxSD", 1);
}

static void addRegisterMoves(MeaningTable &T) {
  T.addMoves("PseudoMV_FPR16INX PseudoMV_FPR32INX");
  T.add("FSGNJ_H FSGNJ_S FSGNJ_D FSGNJ_D_IN32X", [](SymbolicInstr &I) {
    unsigned Width = I.width(0);
    I.out(0, I.concat({I.slice(I.in(1, Width), 0, Width - 1),
                       I.slice(I.in(2, Width), Width - 1, 1)}));
    return true;
  });
  T.add("FMV_X_W FMV_W_X FMV_X_D FMV_D_X", [](SymbolicInstr &I) {
    I.out(0,
          I.signExtend(I.in(1, std::min(I.width(0), I.width(1))), I.width(0)));
    return true;
  });

  for (unsigned Count : {1, 2, 4, 8}) {
    T.addMoves(formatv("VMV{0}R_V", Count));
    T.addSpills(formatv("VS{0}R_V VL{0}RE8_V", Count));
    for (unsigned Fields = 2; Fields * Count <= 8; ++Fields)
      T.addSpills(
          formatv("PseudoVSPILL{0}_M{1} PseudoVRELOAD{0}_M{1}", Fields, Count));
  }
}

const MeaningTable &RISCVDescription::meanings() const {
  static const MeaningTable Table = [] {
    MeaningTable T;
    addArithmetic(T);
    addAddressMeanings(T);
    addVectorSettings(T);
    addRoundingModes(T);
    addCompounds(T);
    addComparisons(T);
    addBranches(T);
    addTransfers(T);
    addRegisterMoves(T);
    return T;
  }();
  return Table;
}

} // namespace regproof::targets::riscv
