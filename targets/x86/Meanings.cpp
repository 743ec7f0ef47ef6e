// x86-64 and i386. An instruction with a memory operand is unfolded before it
// is looked up, so only plain loads and stores have entries of their own. The
// auxiliary carry flag is not modelled.

#include "targets/x86/X86.h"

using namespace llvm;

namespace regproof::targets::x86 {

static Bits effectiveAddress(SymbolicInstr &I, unsigned First, unsigned Width) {
  SmallVector<Bits, 4> Terms;
  // Relative to `$rip`, a symbol stands for its own address.
  if (!I.isZero(First + Base) &&
      (I.registerName(First + Base) != "RIP" || I.isImm(First + Displacement)))
    Terms.push_back(I.in(First + Base, Width));
  if (!I.isZero(First + Index))
    Terms.push_back(I.shift(ShiftKind::Left, I.in(First + Index, Width),
                            countr_zero<uint64_t>(I.imm(First + Scale) | 8)));
  if (!I.isZero(First + Displacement))
    Terms.push_back(I.in(First + Displacement, Width));
  return I.sum(Terms, Width);
}

MemoryRef addressAt(SymbolicInstr &I, unsigned First) {
  if (I.spillSlot(First + Base) && I.isZero(First + Index) &&
      I.isImm(First + Displacement) && I.isZero(First + SegmentRegister))
    return I.address(First + Base, I.imm(First + Displacement));
  // With 32-bit registers, as x32 has them, the sum has 32 bits too.
  unsigned Width = I.PointerWidth;
  for (unsigned At : {First + Base, First + Index})
    if (I.operand(At)->isReg() && !I.isZero(At))
      Width = std::min(Width, I.width(At));
  Bits Pointer =
      I.zeroExtend(effectiveAddress(I, First, Width), I.PointerWidth);
  if (I.isZero(First + SegmentRegister))
    return {Pointer};
  Bits Selector =
      I.zeroExtend(I.in(First + SegmentRegister, 16), I.PointerWidth);
  return {I.compute(BitOp::Add, Pointer, I.opaque("segment base", Selector))};
}

static BitTest testCode(SymbolicInstr &I, unsigned Code) {
  return I.test(I.flags(), [=](bool S, bool Z, bool C, bool O, bool P) {
    std::array Even{O, C, Z, C || Z, S, P, S != O, Z || S != O};
    return Even[Code / 2 % 8] != (Code & 1);
  });
}

static Bits subtractionFlags(SymbolicInstr &I, Bits A, Bits B) {
  return I.apply(BitOp::BorrowFlags, NumFlags, {A, B});
}

static Bits logicFlags(SymbolicInstr &I, Bits Result) {
  return subtractionFlags(I, Result, I.constant(0, Result.Width));
}

/// Operand 1 plus a number, as the LEA that may replace it computes it.
static Bits plus(SymbolicInstr &I, int64_t Number, unsigned W) {
  return Number ? I.compute(BitOp::Add, I.in(1, W), I.constant(Number, W))
                : I.in(1, W);
}

/// The register and immediate forms of an opcode.
static std::string forms(StringRef Stem, unsigned W, StringRef Suffix = "") {
  return formatv(W == 8 ? "{0}{1}rr{2} {0}{1}ri{2}"
                        : "{0}{1}rr{2} {0}{1}ri{2} {0}{1}ri8{2} {0}{1}ri32{2}",
                 Stem, W, Suffix);
}

static void addArithmetic(MeaningTable &T, unsigned W) {
  T.add(forms("ADD", W), [=](SymbolicInstr &I) {
    Bits A = I.in(1, W), B = I.in(2, W);
    I.out(0, I.isZero(2) ? A : I.compute(BitOp::Add, A, B));
    I.setFlags(I.apply(BitOp::AddFlags, NumFlags, {A, B}));
    return true;
  });
  // Becomes an OR, or an LEA: its operands share no set bit.
  T.add(forms("ADD", W, "_DB"), [=](SymbolicInstr &I) {
    Bits Result = I.compute(BitOp::DisjointAdd, I.in(1, W), I.in(2, W));
    I.out(0, Result);
    I.setFlags(logicFlags(I, Result));
    return true;
  });
  T.add(forms("SUB", W), [=](SymbolicInstr &I) {
    Bits A = I.in(1, W), B = I.in(2, W);
    I.out(0, I.isImm(2) ? plus(I, -uint64_t(I.imm(2)), W)
                        : I.compute(BitOp::Sub, A, B));
    I.setFlags(subtractionFlags(I, A, B));
    return true;
  });
  for (auto [Stem, Kind] :
       {std::pair("AND", BitOp::And), {"OR", BitOp::Or}, {"XOR", BitOp::Xor}})
    T.add(forms(Stem, W), [=](SymbolicInstr &I) {
      Bits Result = Kind == BitOp::Xor && I.isSameUndef(1, 2)
                        ? I.constant(0, W)
                        : I.compute(Kind, I.in(1, W), I.in(2, W));
      I.out(0, Result);
      I.setFlags(logicFlags(I, Result));
      return true;
    });
  T.add(formatv("IMUL{0}rr IMUL{0}rri IMUL{0}rri8 IMUL{0}rri32", W),
        [=](SymbolicInstr &I) {
          I.out(0, I.compute(BitOp::Mul, I.in(1, W), I.in(2, W)));
          return true;
        });
  for (auto [Stem, Step] : {std::pair("INC", 1), {"DEC", -1}})
    T.add(Stem + Twine(W) + "r", [=](SymbolicInstr &I) {
      I.out(0, plus(I, Step, W));
      return true;
    });
  T.add("NEG" + Twine(W) + "r", [=](SymbolicInstr &I) {
    I.out(0, I.compute(BitOp::Sub, I.constant(0, W), I.in(1, W)));
    I.setFlags(subtractionFlags(I, I.constant(0, W), I.in(1, W)));
    return true;
  });
  T.add("NOT" + Twine(W) + "r", [=](SymbolicInstr &I) {
    I.out(0, I.compute(BitOp::Xor, I.in(1, W), I.allOnes(W)));
    return true;
  });
  T.add(formatv("LEA{0}r LEA64_{0}r", W), [=](SymbolicInstr &I) {
    I.out(0, effectiveAddress(I, 1, W));
    return true;
  });
}

static void addShifts(MeaningTable &T, unsigned W) {
  auto Count = [=](SymbolicInstr &I, unsigned At) {
    return unsigned(I.imm(At)) & (W == 64 ? 63 : 31);
  };
  for (auto [Stem, Kind] : {std::pair("SHL", ShiftKind::Left),
                            {"SHR", ShiftKind::Right},
                            {"SAR", ShiftKind::RightSigned},
                            {"ROR", ShiftKind::Rotate}})
    T.add(Stem + Twine(W) + "ri", [=](SymbolicInstr &I) {
      if (!I.isImm(2) || Count(I, 2) >= W)
        return false;
      I.out(0, I.shift(Kind, I.in(1, W), Count(I, 2)));
      return true;
    });
  // Commuting turns one into the other.
  for (bool Left : {true, false})
    T.add((Left ? "SHLD" : "SHRD") + Twine(W) + "rri8", [=](SymbolicInstr &I) {
      unsigned By = Count(I, 3);
      if (!By || By >= W)
        return false;
      Bits Both = I.concat({I.in(Left ? 2 : 1, W), I.in(Left ? 1 : 2, W)});
      I.out(0, I.slice(Both, Left ? W - By : By, W));
      return true;
    });
}

static void addConditions(MeaningTable &T, unsigned W) {
  T.add(forms("TEST", W), [=](SymbolicInstr &I) {
    I.setFlags(logicFlags(I, I.compute(BitOp::And, I.in(0, W), I.in(1, W))));
    return true;
  });
  // The spiller turns a TEST of a register with itself into a CMP with 0.
  T.add(forms("CMP", W), [=](SymbolicInstr &I) {
    Bits A = I.in(0, W);
    I.setFlags(I.isZero(1) ? logicFlags(I, I.compute(BitOp::And, A, A))
                           : subtractionFlags(I, A, I.in(1, W)));
    return true;
  });
  T.add("CMOV" + Twine(W) + "rr", [=](SymbolicInstr &I) {
    I.out(0, I.select(testCode(I, I.imm(3)), I.in(2, W), I.in(1, W)));
    return true;
  });
  T.add(formatv("SETB_C{0}r SBB{0}rr", W), [=](SymbolicInstr &I) {
    if (I.numOperands() > 1 && !I.isSameUndef(1, 2))
      return false;
    I.out(0, I.signExtend(I.slice(I.flags(), Carry, 1), W));
    if (I.numOperands() == 1)
      I.setFlags(I.undefined(NumFlags));
    return true;
  });
}

static void addTransfers(MeaningTable &T, const Twine &Loads,
                         const Twine &Stores, unsigned W) {
  T.add(Loads, [=](SymbolicInstr &I) {
    I.out(0, I.zeroExtend(I.load(addressAt(I, 1), W ? W : I.width(0)),
                          I.width(0)));
    return true;
  });
  T.add(Stores, [=](SymbolicInstr &I) {
    I.store(addressAt(I, 0), I.in(MemoryParts, W ? W : I.width(MemoryParts)));
    return true;
  });
}

static void addMoves(MeaningTable &T, unsigned W) {
  T.addMoves(
      formatv("MOV{0}rr MOV{0}rr_NOREX MOV{0}ri MOV{0}ri32 MOV{0}ri64", W), W);
  addTransfers(T, formatv("MOV{0}rm MOV{0}rm_NOREX", W),
               formatv("MOV{0}mr MOV{0}mr_NOREX MOV{0}mi MOV{0}mi32", W), W);
  for (unsigned From = 8; From < W; From *= 2) {
    T.addMoves(formatv("MOVZX{0}rr{1} MOVZX{0}rr{1}_NOREX", W, From), From);
    T.add(formatv("MOVSX{0}rr{1} MOVSX{0}rr{1}_NOREX", W, From),
          [=](SymbolicInstr &I) {
            I.out(0, I.signExtend(I.in(1, From), W));
            return true;
          });
  }
}

/// Entries that build their result from lanes of operands 1 and 2. \p Pick
/// gives for each lane, from the immediate, an index into both operands' lanes.
static void addShuffle(MeaningTable &T, const Twine &Names, unsigned LaneWidth,
                       unsigned (*Pick)(unsigned Lane, unsigned Imm)) {
  T.add(Names, [=](SymbolicInstr &I) {
    if (I.width(0) != 128)
      return false;
    Bits Both = I.concat({I.in(1, 128), I.in(2, 128)});
    unsigned Imm = I.numOperands() > 3 ? I.imm(3) : 0;
    SmallVector<Bits> Lanes;
    for (unsigned Lane : seq(128 / LaneWidth))
      Lanes.push_back(I.slice(Both, Pick(Lane, Imm) * LaneWidth, LaneWidth));
    I.out(0, I.concat(Lanes));
    return true;
  });
}

/// \p V is the prefix of the VEX and EVEX forms, \p Z the suffix of the latter.
static void addVectors(MeaningTable &T, StringRef V, StringRef Z) {
  auto Named = [&](const char *Format) { return formatv(Format, V, Z).str(); };
  T.addMoves(Named("{0}MOVDI2SS{1}rr {0}MOVSS2DI{1}rr {0}MOVDI2PDI{1}rr "
                   "{0}MOVPDI2DI{1}rr"),
             32);
  T.addMoves(Named("{0}MOV64toSD{1}rr {0}MOVSDto64{1}rr {0}MOV64toPQI{1}rr "
                   "{0}MOVPQIto64{1}rr {0}MOVZPQILo2PQI{1}rr"),
             64);
  addTransfers(T, Named("{0}MOVSS{1}rm {0}MOVSS{1}rm_alt {0}MOVDI2PDI{1}rm"),
               Named("{0}MOVSS{1}mr {0}MOVPDI2DI{1}mr"), 32);
  addTransfers(T, Named("{0}MOVSD{1}rm {0}MOVSD{1}rm_alt {0}MOVQI2PQI{1}rm"),
               Named("{0}MOVSD{1}mr {0}MOVPQI2QI{1}mr"), 64);

  // The spiller folds a lane of the source into the address.
  for (bool Loads : {false, true})
    T.add(Named(Loads ? "{0}INSERTPS{1}rm {0}INSERTPS{1}rmi"
                      : "{0}INSERTPS{1}rr {0}INSERTPS{1}rri"),
          [=](SymbolicInstr &I) {
            unsigned Imm = I.imm(I.numOperands() - 1) & 255;
            Bits Old = I.in(1, 128);
            Bits New = Loads ? I.load(addressAt(I, 2), 32)
                             : I.slice(I.in(2, 128), Imm / 64 * 32, 32);
            SmallVector<Bits, 4> Lanes;
            for (unsigned L : seq(4U))
              Lanes.push_back(Imm >> L & 1        ? I.constant(0, 32)
                              : L == Imm / 16 % 4 ? New
                                                  : I.slice(Old, L * 32, 32));
            I.out(0, I.concat(Lanes));
            return true;
          });

  // Commuting exchanges these for one another. Where wider forms exist, the
  // suffix of the EVEX one has the width.
  auto Sized = [&](const char *Format) {
    return formatv(Format, V, Z.empty() ? "" : "Z128").str();
  };
  addShuffle(T, Named("{0}MOVSS{1}rr"), 32,
             [](unsigned L, unsigned) { return L ? L : 4; });
  addShuffle(T, Named("{0}MOVSD{1}rr"), 64,
             [](unsigned L, unsigned) { return L ? L : 2; });
  addShuffle(T, Named("{0}MOVHLPS{1}rr"), 64,
             [](unsigned L, unsigned) { return L ? 1U : 3U; });
  addShuffle(T, Named("{0}MOVLHPS{1}rr ") + Sized("{0}UNPCKLPD{1}rr"), 64,
             [](unsigned L, unsigned) { return L * 2; });
  addShuffle(T, Sized("{0}UNPCKHPD{1}rr"), 64,
             [](unsigned L, unsigned) { return L * 2 + 1; });
  addShuffle(T, Sized("{0}SHUFPD{1}rri"), 64,
             [](unsigned L, unsigned Imm) { return L * 2 + (Imm >> L & 1); });
  addShuffle(T, Named("{0}BLENDPD{1}rri"), 64,
             [](unsigned L, unsigned Imm) { return L + (Imm >> L & 1) * 2; });
  addShuffle(T, Named("{0}BLENDPS{1}rri {0}PBLENDD{1}rri"), 32,
             [](unsigned L, unsigned Imm) { return L + (Imm >> L & 1) * 4; });
  addShuffle(T, Named("{0}PBLENDW{1}rri"), 16,
             [](unsigned L, unsigned Imm) { return L + (Imm >> L & 1) * 8; });
}

/// Entries for whole vectors. \p Size is the opcode's suffix for their width.
static void addWholeVectors(MeaningTable &T, StringRef V, StringRef Size) {
  for (StringRef Stem :
       {"MOVAPS", "MOVAPD", "MOVUPS", "MOVUPD", "MOVDQA", "MOVDQU", "MOVDQA32",
        "MOVDQA64", "MOVDQU32", "MOVDQU64"}) {
    std::string Name = (V + Stem + Size).str();
    T.addMoves(Name + "rr");
    addTransfers(T, Name + "rm", Name + "mr", 0);
  }
  T.add(formatv("{0}XORPS{1}rr {0}PXOR{1}rr {0}PXORD{1}rr", V, Size),
        [](SymbolicInstr &I) {
          if (I.isSameUndef(1, 2))
            I.out(0, I.constant(0, I.width(0)));
          return I.isSameUndef(1, 2);
        });
  if (!Size.starts_with("Z"))
    T.add(V + "PCMPEQD" + Size + "rr", [](SymbolicInstr &I) {
      if (I.isSameUndef(1, 2))
        I.out(0, I.allOnes(I.width(0)));
      return I.isSameUndef(1, 2);
    });
}

/// The three forms of a fused multiply-add differ only in which operand is
/// added, and commuting exchanges them.
static void addFusedMultiplies(MeaningTable &T) {
  for (StringRef Stem : {"VFMADD", "VFMSUB", "VFNMADD", "VFNMSUB"})
    for (StringRef Type :
         {"PS", "PD", "PSY", "PDY", "SS", "SD", "SSZ", "SDZ", "PSZ", "PDZ",
          "PSZ128", "PDZ128", "PSZ256", "PDZ256"})
      for (StringRef Order : {"132", "213", "231"})
        T.add(Stem + Order + Type + "r",
              [Order, Name = (Stem + Type).str()](SymbolicInstr &I) {
                SmallVector<Bits, 3> Args;
                for (char Digit : Order)
                  Args.push_back(I.in(Digit - '0', I.width(0)));
                I.out(0, I.commutative(Name, Args));
                return true;
              });
}

static MeaningTable buildTable() {
  MeaningTable T;
  for (unsigned W : {8, 16, 32, 64}) {
    addMoves(T, W);
    addArithmetic(T, W);
    addShifts(T, W);
    addConditions(T, W);
  }
  for (auto [Name, Number] :
       {std::pair("MOV32r0", 0), {"MOV32r1", 1}, {"MOV32r_1", -1}})
    T.add(Name, [=](SymbolicInstr &I) {
      I.out(0, I.constant(Number, 32));
      I.setFlags(I.undefined(NumFlags));
      return true;
    });
  T.add("SETCCr", [](SymbolicInstr &I) {
    I.out(0, I.zeroExtend(I.select(testCode(I, I.imm(1)), I.constant(1, 1),
                                   I.constant(0, 1)),
                          8));
    return true;
  });
  T.add("JCC_1", [](SymbolicInstr &I) {
    I.branchIf(testCode(I, I.imm(1)));
    return true;
  });

  addVectors(T, "", "");
  addVectors(T, "V", "");
  addVectors(T, "V", "Z");
  addWholeVectors(T, "", "");
  for (StringRef Size : {"", "Y", "Z128", "Z256", "Z"})
    addWholeVectors(T, "V", Size);
  addFusedMultiplies(T);
  for (auto [Size, W] : {std::pair('B', 8), {'W', 16}, {'D', 32}, {'Q', 64}})
    T.addMoves(formatv("KMOV{0}kk KMOV{0}kr KMOV{0}rk", Size), W);
  T.add("VZEROUPPER", [](SymbolicInstr &I) {
    I.narrowImplicitResults(128);
    return true;
  });
  T.add("V_SET0 AVX_SET0 FsFLD0SH FsFLD0SS FsFLD0SD FsFLD0F128 AVX512_128_SET0 "
        "AVX512_256_SET0 AVX512_512_SET0 AVX512_FsFLD0SH AVX512_FsFLD0SS "
        "AVX512_FsFLD0SD",
        [](SymbolicInstr &I) {
          I.out(0, I.constant(0, I.width(0)));
          return true;
        });
  T.add("V_SETALLONES AVX2_SETALLONES", [](SymbolicInstr &I) {
    I.out(0, I.allOnes(I.width(0)));
    return true;
  });
  return T;
}

const MeaningTable &X86Description::meanings() const {
  static const MeaningTable Table = buildTable();
  return Table;
}

} // namespace regproof::targets::x86
