// ARM and Thumb2, with VFP, NEON and MVE. An instruction that is predicated or
// sets the flags as a side line stays uninterpreted.

#include "targets/meanings/Meaning.h"

using namespace llvm;
using regproof::prover::Op;

namespace regproof::targets {

using Bits = prover::Value;

/// Adds entries that cover only the unpredicated forms which leave the flags.
static void addPlain(MeaningTable &T, const Twine &Names, const Meaning &M) {
  T.add(Names, [M](Instruction &I) {
    return !I.isPredicated() && I.registerName(I.numOperands() - 1) != "CPSR" &&
           M(I);
  });
}

static void addMoves(MeaningTable &T) {
  addPlain(T,
           "MOVr MOVr_TC tMOVr t2MOVr MOVi t2MOVi VMOVS VMOVD VMOVRS VMOVSR "
           "MQPRCopy MOVi32imm t2MOVi32imm",
           [](Instruction &I) {
             I.out(0, I.in(1, I.width(0)));
             return true;
           });
  T.addMoves("MOVi16 t2MOVi16 VMRS_P0 VMSR_P0", 16);
  addPlain(T, "MVNi t2MVNi MVNr t2MVNr", [](Instruction &I) {
    I.out(0, I.compute(Op::Xor, I.in(1, 32), I.allOnes(32)));
    return true;
  });
  addPlain(T, "VMOVDRR", [](Instruction &I) {
    I.out(0, I.concat({I.in(1, 32), I.in(2, 32)}));
    return true;
  });
  addPlain(T, "VMOVRRD", [](Instruction &I) {
    Bits Both = I.in(2, 64);
    I.out(0, I.slice(Both, 0, 32));
    I.out(1, I.slice(Both, 32, 32));
    return true;
  });
  addPlain(T, "VORRd VORRq MVE_VORR", [](Instruction &I) {
    // MVE's own predicate stands where the others have the condition code.
    bool Moves = I.isSameRegister(1, 2) && I.isZero(4);
    if (Moves)
      I.out(0, I.in(1, I.width(0)));
    return Moves;
  });
}

static void addArithmetic(MeaningTable &T) {
  for (auto [Stem, Kind] : {std::pair("ADD", Op::Add),
                            {"SUB", Op::Sub},
                            {"AND", Op::And},
                            {"ORR", Op::Or},
                            {"EOR", Op::Xor}})
    addPlain(T, formatv("{0}ri {0}rr t2{0}ri t2{0}rr t2{0}ri12", Stem),
             [=](Instruction &I) {
               I.out(0, I.compute(Kind, I.in(1, 32), I.in(2, 32)));
               return true;
             });
  addPlain(T, "MUL t2MUL", [](Instruction &I) {
    I.out(0, I.compute(Op::Mul, I.in(1, 32), I.in(2, 32)));
    return true;
  });

  auto Shift = [](Instruction &I, Instruction::Shift Kind, uint64_t By) {
    if (By > 0 && By < 32)
      I.out(0, I.shift(Kind, I.in(1, 32), By));
    return By > 0 && By < 32;
  };
  static constexpr std::pair<StringRef, Instruction::Shift> Shifts[] = {
      {"ASR", Instruction::RightSigned},
      {"LSL", Instruction::Left},
      {"LSR", Instruction::Right},
      {"ROR", Instruction::Rotate}};
  for (auto [Stem, Kind] : Shifts)
    addPlain(T, "t2" + Stem + "ri",
             [=](Instruction &I) { return Shift(I, Kind, I.imm(2)); });
  addPlain(T, "MOVsi", [=](Instruction &I) {
    unsigned Kind = (I.imm(2) & 7) - 1;
    return Kind < 4 && Shift(I, Shifts[Kind].second, I.imm(2) >> 3);
  });
}

static void addConditions(MeaningTable &T) {
  addPlain(T, "CMPri CMPrr t2CMPri t2CMPrr tCMPi8 tCMPr tCMPhir",
           [](Instruction &I) {
             I.setFlags(I.Code.compute(Op::SubFlags, prover::Parity,
                                       {I.in(0, 32), I.in(1, 32)}));
             return true;
           });
  T.add("MOVCCr t2MOVCCr MOVCCi t2MOVCCi MOVCCi16 t2MOVCCi16",
        [](Instruction &I) {
          I.out(0, I.select(testArmCondition(I, I.imm(3)), I.in(2, 32),
                            I.in(1, 32)));
          return true;
        });
  T.add("Bcc t2Bcc tBcc", [](Instruction &I) {
    I.branchIf(testArmCondition(I, I.imm(1)));
    return true;
  });
}

/// \p Offset decodes the immediate in operand 2.
static void addTransfers(MeaningTable &T, const Twine &Loads,
                         const Twine &Stores, unsigned W,
                         int64_t (*Offset)(int64_t)) {
  addPlain(T, Loads, [=](Instruction &I) {
    I.out(0,
          I.zeroExtend(I.load(I.address(1, Offset(I.imm(2))), W), I.width(0)));
    return true;
  });
  addPlain(T, Stores, [=](Instruction &I) {
    I.store(I.address(1, Offset(I.imm(2))), I.in(0, W));
    return true;
  });
}

/// An MVE instruction ends in a predicate and the value of the lanes that it
/// turns off, of which there are none if it is not predicated.
static bool ignores(StringRef Name, const Instruction &I, unsigned Index) {
  return Index >= 4 && Index + 1 == I.numOperands() &&
         I.operand(Index)->isTied() && Name.starts_with("MVE_") &&
         I.isImm(Index - 3) && I.isZero(Index - 3) && I.isZero(Index - 2);
}

/// A byte that is rotated, or in Thumb2 shifted or repeated.
static bool isModifiedImmediate(uint32_t Number, bool IsThumb) {
  if (!IsThumb)
    return any_of(seq(16),
                  [&](int Half) { return rotl(Number, 2 * Half) < 256; });
  uint32_t Low = Number & 255, Second = Number & 0xff00;
  return Number == Low * 0x00010001 || Number == Low * 0x01010101 ||
         Number == Second * 0x00010001 || Number >> countr_zero(Number) < 256;
}

static bool fits(StringRef Name, unsigned /*Index*/, int64_t Number) {
  bool IsThumb = Name.consume_front("t2");
  if (isUInt<8>(Number) || Name.ends_with("i32imm"))
    return true;
  if (Name.ends_with("i16"))
    return isUInt<16>(Number);
  if (Name.ends_with("i12"))
    return isUInt<12>(IsThumb || Number > 0 ? Number : -uint64_t(Number));
  if (Name.ends_with("i8"))
    return IsThumb && Number < 0 && Number > -256;
  return !Name.ends_with("i") || Name == "MOVsi" ||
         isModifiedImmediate(Number, IsThumb);
}

/// Applies to operands that are one `$d` register.
static unsigned listLength(StringRef Name, unsigned Index) {
  if (!Name.starts_with("V") || Name.contains("Pseudo"))
    return 1;
  if (Name.size() == 5 && Name.starts_with("VTB"))
    return Index == (Name[3] == 'L' ? 1 : 2) ? Name[4] - '0' : 1;
  if (!Name.consume_front("VLD") && !Name.consume_front("VST"))
    return 1;
  if (!Name.consume_front("1d"))
    return Name.starts_with("2q") ? 4 : 1;
  Name = Name.drop_while(isDigit);
  return Name.starts_with("T") ? 3 : Name.starts_with("Q") ? 4 : 1;
}

MeaningTable describeARM() {
  MeaningTable T{.Ignores = ignores,
                 .Fits = fits,
                 .ListLength = listLength,
                 .FindMisencoding = findARMMisencoding};
  addMoves(T);
  addArithmetic(T);
  addConditions(T);

  auto Bytes = [](int64_t Imm) { return Imm; };
  auto Words = [](int64_t Imm) { return (Imm & 255) * (Imm & 256 ? -4 : 4); };
  addTransfers(T, "LDRi12 t2LDRi12 t2LDRi8", "STRi12 t2STRi12 t2STRi8", 32,
               Bytes);
  addTransfers(T, "t2LDRHi12 t2LDRHi8", "t2STRHi12 t2STRHi8", 16, Bytes);
  addTransfers(T, "LDRBi12 t2LDRBi12 t2LDRBi8", "STRBi12 t2STRBi12 t2STRBi8", 8,
               Bytes);
  addTransfers(T, "VLDRS", "VSTRS", 32, Words);
  addTransfers(T, "VLDRD", "VSTRD", 64, Words);
  T.addSpills("LDRD STRD", 2);
  T.addSpills("t2LDRDi8 t2STRDi8 MVE_VLDRWU32 MVE_VSTRWU32", 1);
  T.addSpills("LDMIA STMIA VLDMDIA VSTMDIA VLDMQIA VSTMQIA VLD1q64 VST1q64 "
              "VLD1d64QPseudo VST1d64QPseudo "
              "MQQPRLoad MQQPRStore MQQQQPRLoad MQQQQPRStore");
  return T;
}

} // namespace regproof::targets
