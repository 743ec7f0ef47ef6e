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
  return {I.compute(BitOp::Add, Pointer,
                    I.opaque("segment base", Selector, I.PointerWidth))};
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
      Bits A = I.in(1, W), One = I.constant(1, W);
      I.out(0, plus(I, Step, W));
      // It keeps the carry, though LLVM does not say that it reads the flags.
      Bits Flags = Step > 0 ? I.apply(BitOp::AddFlags, NumFlags, {A, One})
                            : subtractionFlags(I, A, One);
      I.setFlags(
          I.concat({I.slice(Flags, 0, Carry), I.opaque("kept carry", {}, 1),
                    I.slice(Flags, Overflow, NumFlags - Overflow)}));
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
  T.add(formatv("LEA{0}r LEA64_{0}r", W), [](SymbolicInstr &I) {
    I.out(0, effectiveAddress(I, 1, I.width(0)));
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
  T.add("ROL" + Twine(W) + "ri", [=](SymbolicInstr &I) {
    if (!I.isImm(2) || Count(I, 2) >= W)
      return false;
    I.out(0, I.shift(ShiftKind::Rotate, I.in(1, W), (W - Count(I, 2)) % W));
    return true;
  });
  // These ignore the rest of their count.
  for (StringRef Stem : {"SHLX", "SHRX", "SARX"})
    T.add(Stem + Twine(W) + "rr", [=](SymbolicInstr &I) {
      I.out(0, I.opaque(Stem + Twine(W), {I.in(1, W), I.in(2, Log2_32(W))}, W));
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
    Bits A = I.in(0, W);
    I.setFlags(logicFlags(
        I, I.isSameRegister(0, 1) ? A : I.compute(BitOp::And, A, I.in(1, W))));
    return true;
  });
  T.add(forms("CMP", W), [=](SymbolicInstr &I) {
    I.setFlags(subtractionFlags(I, I.in(0, W), I.in(1, W)));
    return true;
  });
  T.add("CMOV" + Twine(W) + "rr", [=](SymbolicInstr &I) {
    I.out(0, I.select(testCode(I, I.imm(3)), I.in(2, W), I.in(1, W)));
    return true;
  });
  T.add(formatv("SETB_C{0}r SBB{0}rr", W), [=](SymbolicInstr &I) {
    Bits Borrow = I.signExtend(I.slice(I.flags(), Carry, 1), W);
    I.out(0, I.numOperands() == 1 || I.isSameUndef(1, 2)
                 ? Borrow
                 : I.compute(BitOp::Add,
                             I.compute(BitOp::Sub, I.in(1, W), I.in(2, W)),
                             Borrow));
    if (I.numOperands() == 1)
      I.setFlags(I.undefined(NumFlags));
    return true;
  });
}

void addTransfers(MeaningTable &T, const Twine &Loads, const Twine &Stores,
                  unsigned W) {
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
  // Each becomes a branch and a PHI.
  T.add("CMOV_GR8 CMOV_GR16 CMOV_GR32 CMOV_FR16 CMOV_FR16X CMOV_FR32 "
        "CMOV_FR32X CMOV_FR64 CMOV_FR64X "
        "CMOV_RFP32 CMOV_RFP64 CMOV_RFP80 CMOV_VR128 CMOV_VR128X CMOV_VR256 "
        "CMOV_VR256X CMOV_VR512",
        [](SymbolicInstr &I) {
          // Higher codes stand for two conditions.
          if (!isUInt<4>(I.imm(3)))
            return false;
          I.out(0, I.select(testCode(I, I.imm(3)), I.in(2, I.width(0)),
                            I.in(1, I.width(0))));
          return true;
        });
  T.add("JCC_1", [](SymbolicInstr &I) {
    I.branchIf(testCode(I, I.imm(1)));
    return true;
  });

  addVectorMeanings(T);
  addFloatAccesses(T);
  addControlMeanings(T);
  return T;
}

const MeaningTable &X86Description::meanings() const {
  static const MeaningTable Table = buildTable();
  return Table;
}

} // namespace regproof::targets::x86
