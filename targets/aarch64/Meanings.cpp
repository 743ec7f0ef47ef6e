// The exact meanings of AArch64's instructions.

#include "targets/aarch64/AArch64.h"
#include "targets/arm/Conditions.h"
#include "targets/generic/Guard.h"
#include "llvm/CodeGen/MachineFunction.h"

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

/// Operand 2, extended and shifted as operand 3 says.
static Bits extended(SymbolicInstr &I, unsigned W) {
  unsigned Kind = I.imm(3) >> 3 & 7;
  Bits Low = I.in(2, std::min({8U << Kind % 4, W, I.width(2)}));
  return I.shift(ShiftKind::Left,
                 Kind >= 4 ? I.signExtend(Low, W) : I.zeroExtend(Low, W),
                 I.imm(3) & 7);
}

static Bits maskOrShifted(SymbolicInstr &I, unsigned W) {
  return I.isImm(2) ? I.constant(decodeMask(I.imm(2)), W) : shifted(I, W);
}

static void addArithmetic(MeaningTable &T, char R, unsigned W) {
  for (bool Subtracts : {false, true})
    for (auto [SetsFlags, Extends] :
         {std::pair(false, false), {false, true}, {true, false}, {true, true}})
      T.add(formatv(Extends ? "{0}{1}{2}rx {0}{1}{2}rx64"
                            : "{0}{1}{2}ri {0}{1}{2}rr {0}{1}{2}rs",
                    Subtracts ? "SUB" : "ADD", SetsFlags ? "S" : "", R),
            [=](SymbolicInstr &I) {
              // Laying out the frame ignores the shift.
              if (I.operand(1)->isFI() && I.numOperands() > 3 && !I.isZero(3))
                return false;
              Bits A = I.in(1, W), B = Extends ? extended(I, W) : shifted(I, W);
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
  for (auto [Stem, Kind] : {std::pair("BIC", BitOp::And),
                            {"BICS", BitOp::And},
                            {"ORN", BitOp::Or},
                            {"EON", BitOp::Xor}})
    T.add(formatv("{0}{1}rr {0}{1}rs", Stem, R), [=](SymbolicInstr &I) {
      Bits Result = I.compute(
          Kind, I.in(1, W), I.compute(BitOp::Xor, shifted(I, W), I.allOnes(W)));
      I.out(0, Result);
      if (!I.desc().implicit_defs().empty())
        I.setFlags(
            I.apply(BitOp::AddFlags, FlagWidth, {Result, I.constant(0, W)}));
      return true;
    });
  for (auto [Stem, Kind] :
       {std::pair("MADD", BitOp::Add), {"MSUB", BitOp::Sub}}) {
    auto Accumulate = [=](SymbolicInstr &I, Bits A, Bits B) {
      Bits Product = I.compute(BitOp::Mul, A, B);
      I.out(0, Kind == BitOp::Add && I.isZero(3)
                   ? Product
                   : I.compute(Kind, I.in(3, W), Product));
      return true;
    };
    T.add(formatv("{0}{1}rrr", Stem, R), [=](SymbolicInstr &I) {
      return Accumulate(I, I.in(1, W), I.in(2, W));
    });
  }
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

/// Operand 3 is the condition, and operand 2 has the flags for when it fails,
/// with N highest.
static bool setFlagsIf(SymbolicInstr &I, Bits Flags) {
  Bits Else =
      I.constant(reverseBits<uint8_t>(I.imm(2)) >> FlagWidth, FlagWidth);
  I.setFlags(I.select(arm::testCondition(I, I.imm(3)), Flags, Else));
  return true;
}

static void addConditions(MeaningTable &T, char R, unsigned W) {
  for (StringRef Stem : {"CSEL", "CSINC", "CSINV", "CSNEG"})
    T.add(Stem + Twine(R) + "r", [=](SymbolicInstr &I) {
      Bits Else = I.in(2, W);
      Else = Stem == "CSINC"   ? I.compute(BitOp::Add, Else, I.constant(1, W))
             : Stem == "CSINV" ? I.compute(BitOp::Xor, Else, I.allOnes(W))
             : Stem == "CSNEG" ? I.compute(BitOp::Sub, I.constant(0, W), Else)
                               : Else;
      I.out(0, I.select(arm::testCondition(I, I.imm(3)), I.in(1, W), Else));
      return true;
    });
  for (auto [Stem, Kind] :
       {std::pair("CCMP", BitOp::SubFlags), {"CCMN", BitOp::AddFlags}})
    T.add(formatv("{0}{1}i {0}{1}r", Stem, R), [=](SymbolicInstr &I) {
      return setFlagsIf(I, I.apply(Kind, FlagWidth, {I.in(0, W), I.in(1, W)}));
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

static bool hasWidePointers(const SymbolicInstr &I) {
  return I.function().getDataLayout().getPointerSize() == 8;
}

static void addSymbols(MeaningTable &T) {
  auto Page = [](SymbolicInstr &I, unsigned At, unsigned Flags) {
    return I.opaque("page", I.symbol(At, Flags), 64);
  };
  T.add("ADRP", [=](SymbolicInstr &I) {
    if (!I.isImm(1))
      I.out(0, Page(I, 1, I.operand(1)->getTargetFlags()));
    return !I.isImm(1);
  });
  T.add("MOVaddr MOVaddrJT MOVaddrCP MOVaddrBA MOVaddrEXT",
        [=](SymbolicInstr &I) {
          if (I.operand(1)->getTargetFlags() != PageFlag || I.isImm(2))
            return false;
          I.out(0, I.compute(BitOp::Add, Page(I, 1, PageFlag), I.in(2, 64)));
          return true;
        });
  T.add("LOADgot", [=](SymbolicInstr &I) {
    // The expansion drops an offset.
    if (const MachineOperand &MO = *I.operand(1);
        !isInGot(MO) || (!MO.isJTI() && MO.getOffset()) || !hasWidePointers(I))
      return false;
    unsigned Table = I.operand(1)->getTargetFlags();
    I.out(0, loadFromGot(I, Page(I, 1, Table | PageFlag),
                         I.symbol(1, Table | LowFlags)));
    return true;
  });
  T.add("LOAD_STACK_GUARD", [](SymbolicInstr &I) {
    const GlobalValue *Guard = guardOf(*I.operand(0)->getParent());
    if (!Guard || !hasWidePointers(I))
      return false;
    unsigned Table = Guard->isDSOLocal() ? 0 : GotFlag;
    Bits Upper = I.opaque("page", I.global(*Guard, Table | PageFlag), 64),
         Lower = I.global(*Guard, Table | LowFlags);
    I.out(0, I.load({Table ? loadFromGot(I, Upper, Lower)
                           : I.compute(BitOp::Add, Upper, Lower)},
                    64));
    return true;
  });
}

static void addFloats(MeaningTable &T) {
  for (auto [R, W] : {std::pair('H', 16), {'S', 32}, {'D', 64}})
    T.add(formatv("FCSEL{0}rrr", R), [=](SymbolicInstr &I) {
      I.out(0,
            I.select(arm::testCondition(I, I.imm(3)), I.in(1, W), I.in(2, W)));
      return true;
    });
  for (auto [R, W] : {std::pair('S', 32), {'D', 64}}) {
    auto Compare = [=](SymbolicInstr &I) {
      return I.opaque("float compare",
                      {I.in(0, W), I.in(1, W), I.control("FPCR")}, FlagWidth);
    };
    T.add(formatv("FCMP{0}rr", R), [=](SymbolicInstr &I) {
      I.setFlags(Compare(I));
      return true;
    });
    T.add(formatv("FCCMP{0}rr", R),
          [=](SymbolicInstr &I) { return setFlagsIf(I, Compare(I)); });
  }
  // They differ in the operand that chooses, and BSP becomes whichever fits.
  for (auto [Stem, Order] : {std::pair<StringRef, StringRef>("BSP", "123"),
                             {"BSL", "123"},
                             {"BIT", "321"},
                             {"BIF", "312"}})
    T.add(formatv("{0}v8i8 {0}v16i8", Stem), [=](SymbolicInstr &I) {
      unsigned W = I.width(0);
      I.out(0, I.opaque("bit select",
                        {I.in(Order[0] - '0', W), I.in(Order[1] - '0', W),
                         I.in(Order[2] - '0', W)},
                        W));
      return true;
    });
}

/// Products and sums of vectors are fused, and reassociated.
static void addLanewise(MeaningTable &T, unsigned W, unsigned Lanes) {
  // The last two inputs are factors if \p Multiplies. A lane's number may
  // follow.
  auto Add = [&](const Twine &Name, std::optional<BitOp> Sums,
                 bool Multiplies) {
    T.add(Name, [=](SymbolicInstr &I) {
      unsigned Last = I.numOperands() - 1;
      std::optional<uint64_t> Chosen;
      if (I.isImm(Last))
        Chosen = I.imm(Last--);
      if (Chosen >= 128 / W)
        return false;
      Bits First = I.in(1, W * Lanes), Left = I.in(Last - 1, W * Lanes),
           Right = I.in(Last, Chosen ? 128 : W * Lanes);
      I.out(0, I.concat(to_vector(map_range(seq(Lanes), [&](unsigned L) {
        Bits Term = I.slice(Right, Chosen.value_or(L) * W, W);
        if (Multiplies)
          Term = I.compute(BitOp::Mul, I.slice(Left, L * W, W), Term);
        return Sums ? I.compute(*Sums, I.slice(First, L * W, W), Term) : Term;
      }))));
      return true;
    });
  };
  std::string Type = formatv("v{0}i{1}", Lanes, W);
  Add("ADD" + Type, BitOp::Add, false);
  Add("SUB" + Type, BitOp::Sub, false);
  for (StringRef Form : {"", "_indexed"}) {
    Add("MUL" + Type + Form, std::nullopt, true);
    Add("MLA" + Type + Form, BitOp::Add, true);
    Add("MLS" + Type + Form, BitOp::Sub, true);
  }
}

/// That is, with key A and the stack pointer alone.
bool AArch64Description::signsPlainly(const MachineFunction &MF) const {
  const Function &F = MF.getFunction();
  return F.getFnAttribute("sign-return-address-key").getValueAsString() ==
             "a_key" &&
         !F.hasFnAttribute("branch-protection-pauth-lr") &&
         !F.hasFnAttribute("ptrauth-returns") &&
         !MF.getSubtarget().getTargetTriple().isOSWindows();
}

static void addSigning(MeaningTable &T) {
  T.add("PAUTH_PROLOGUE PAUTH_EPILOGUE PACIASP AUTIASP RETAA",
        [](SymbolicInstr &I) {
          if ((I.desc().isPseudo() &&
               !Description::of(I.function()).signsPlainly(I.function())) ||
              (I.desc().isReturn() && !I.leave("return")))
            return false;
          I.signOrAuthenticate();
          return true;
        });
}

static void addExits(MeaningTable &T) {
  T.add("HINT", [](SymbolicInstr &I) { return I.isImm(0) && isBti(I.imm(0)); });
  T.add("RET_ReallyLR", [](SymbolicInstr &I) { return I.leave("return"); });
  T.add("RET", [](SymbolicInstr &I) {
    return I.registerName(0) == "LR" && I.leave("return");
  });
  // A number would be a distance, and no address.
  T.add("TCRETURNdi TCRETURNri", [](SymbolicInstr &I) {
    return !I.isImm(0) && I.isZero(1) && I.leave("tail call", I.in(0, 64));
  });
}

static MeaningTable buildTable() {
  MeaningTable T;
  for (auto [R, W] : {std::pair('W', 32), {'X', 64}}) {
    addArithmetic(T, R, W);
    addConstants(T, R, W);
    addConditions(T, R, W);
  }
  for (unsigned W : {8, 16, 32, 64})
    for (unsigned Size : {64, 128})
      addLanewise(T, W, Size / W);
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
  for (unsigned W : {8, 16, 32, 64})
    T.add(formatv("DUPv{0}i{2}lane DUPv{1}i{2}lane", 64 / W, 128 / W, W),
          [=](SymbolicInstr &I) {
            Bits Lane = I.slice(I.in(1, 128), I.imm(2) * W, W);
            I.out(0, I.concat(SmallVector<Bits, 16>(I.width(0) / W, Lane)));
            return true;
          });

  addMemoryMeanings(T);
  addSymbols(T);
  addFloats(T);
  addSigning(T);
  addExits(T);
  return T;
}

const MeaningTable &AArch64Description::meanings() const {
  static const MeaningTable Table = buildTable();
  return Table;
}

} // namespace regproof::targets::aarch64
