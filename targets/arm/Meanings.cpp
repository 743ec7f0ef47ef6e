// ARM and Thumb2, with VFP, NEON and MVE. An instruction that is predicated or
// sets the flags as a side line stays uninterpreted.

#include "targets/arm/ARM.h"
#include "targets/arm/Conditions.h"

using namespace llvm;

namespace regproof::targets::arm {

/// Adds entries that cover only the unpredicated forms which leave the flags.
static void addPlain(MeaningTable &T, const Twine &Names, const Meaning &M) {
  T.add(Names, [M](SymbolicInstr &I) {
    return !I.isPredicated() && I.registerName(I.numOperands() - 1) != "CPSR" &&
           M(I);
  });
}

static void addMoves(MeaningTable &T) {
  addPlain(T,
           "MOVr MOVr_TC tMOVr t2MOVr MOVi t2MOVi VMOVS VMOVD VMOVRS VMOVSR "
           "MQPRCopy MOVi32imm t2MOVi32imm",
           [](SymbolicInstr &I) {
             I.out(0, I.in(1, I.width(0)));
             return true;
           });
  T.addMoves("MOVi16 t2MOVi16 VMRS_P0 VMSR_P0", 16);
  addPlain(T, "MVNi t2MVNi MVNr t2MVNr", [](SymbolicInstr &I) {
    I.out(0, I.compute(BitOp::Xor, I.in(1, 32), I.allOnes(32)));
    return true;
  });
  addPlain(T, "VMOVDRR", [](SymbolicInstr &I) {
    I.out(0, I.concat({I.in(1, 32), I.in(2, 32)}));
    return true;
  });
  addPlain(T, "VMOVRRD", [](SymbolicInstr &I) {
    Bits Both = I.in(2, 64);
    I.out(0, I.slice(Both, 0, 32));
    I.out(1, I.slice(Both, 32, 32));
    return true;
  });
  addPlain(T, "VORRd VORRq MVE_VORR", [](SymbolicInstr &I) {
    // MVE's own predicate stands where the others have the condition code.
    bool Moves = I.isSameRegister(1, 2) && I.isZero(4) &&
                 (I.numOperands() == 5 || I.isZero(3));
    if (Moves)
      I.out(0, I.in(1, I.width(0)));
    return Moves;
  });
}

static void addArithmetic(MeaningTable &T) {
  for (auto [Stem, Kind] : {std::pair("ADD", BitOp::Add),
                            {"SUB", BitOp::Sub},
                            {"AND", BitOp::And},
                            {"ORR", BitOp::Or},
                            {"EOR", BitOp::Xor}})
    addPlain(T, formatv("{0}ri {0}rr t2{0}ri t2{0}rr t2{0}ri12", Stem),
             [=](SymbolicInstr &I) {
               I.out(0, I.compute(Kind, I.in(1, 32), I.in(2, 32)));
               return true;
             });
  addPlain(T, "MUL t2MUL", [](SymbolicInstr &I) {
    I.out(0, I.compute(BitOp::Mul, I.in(1, 32), I.in(2, 32)));
    return true;
  });

  auto Shift = [](SymbolicInstr &I, ShiftKind Kind, uint64_t By) {
    if (By > 0 && By < 32)
      I.out(0, I.shift(Kind, I.in(1, 32), By));
    return By > 0 && By < 32;
  };
  static constexpr std::pair<StringRef, ShiftKind> Shifts[] = {
      {"ASR", ShiftKind::RightSigned},
      {"LSL", ShiftKind::Left},
      {"LSR", ShiftKind::Right},
      {"ROR", ShiftKind::Rotate}};
  for (auto [Stem, Kind] : Shifts)
    addPlain(T, "t2" + Stem + "ri",
             [=](SymbolicInstr &I) { return Shift(I, Kind, I.imm(2)); });
  addPlain(T, "MOVsi", [=](SymbolicInstr &I) {
    unsigned Kind = (I.imm(2) & 7) - 1;
    return Kind < 4 && Shift(I, Shifts[Kind].second, I.imm(2) >> 3);
  });
}

static void addConditions(MeaningTable &T) {
  addPlain(T, "CMPri CMPrr t2CMPri t2CMPrr tCMPi8 tCMPr tCMPhir",
           [](SymbolicInstr &I) {
             I.setFlags(
                 I.apply(BitOp::SubFlags, Parity, {I.in(0, 32), I.in(1, 32)}));
             return true;
           });
  T.add("MOVCCr t2MOVCCr MOVCCi t2MOVCCi MOVCCi16 t2MOVCCi16",
        [](SymbolicInstr &I) {
          I.out(0,
                I.select(testCondition(I, I.imm(3)), I.in(2, 32), I.in(1, 32)));
          return true;
        });
  T.add("Bcc t2Bcc tBcc", [](SymbolicInstr &I) {
    I.branchIf(testCondition(I, I.imm(1)));
    return true;
  });
}

/// \p Offset decodes the immediate in operand 2.
static void addTransfers(MeaningTable &T, const Twine &Loads,
                         const Twine &Stores, unsigned W,
                         int64_t (*Offset)(int64_t)) {
  addPlain(T, Loads, [=](SymbolicInstr &I) {
    I.out(0,
          I.zeroExtend(I.load(I.address(1, Offset(I.imm(2))), W), I.width(0)));
    return true;
  });
  addPlain(T, Stores, [=](SymbolicInstr &I) {
    I.store(I.address(1, Offset(I.imm(2))), I.in(0, W));
    return true;
  });
}

static MeaningTable buildTable() {
  MeaningTable T;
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
  T.addSpills("t2LDRDi8 t2STRDi8", 1);
  T.addSpills("MVE_VLDRWU32 MVE_VSTRWU32", 2);
  T.addSpills("LDMIA STMIA VLDMDIA VSTMDIA VLDMQIA VSTMQIA VLD1q64 VST1q64 "
              "VLD1d64QPseudo VST1d64QPseudo "
              "MQQPRLoad MQQPRStore MQQQQPRLoad MQQQQPRStore");
  return T;
}

const MeaningTable &ARMDescription::meanings() const {
  static const MeaningTable Table = buildTable();
  return Table;
}

} // namespace regproof::targets::arm
