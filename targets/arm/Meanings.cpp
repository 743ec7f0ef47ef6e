// The exact meanings of ARM's and Thumb's instructions, other than loads and
// stores. The three encodings of an operation share an entry, since passes
// exchange them.

#include "targets/arm/ARM.h"
#include "targets/arm/Conditions.h"

using namespace llvm;

namespace regproof::targets::arm {

constexpr unsigned FlagWidth = Parity;

void addPlain(MeaningTable &T, const Twine &Names, const Meaning &M) {
  T.add(Names, [M](SymbolicInstr &I) { return !I.isPredicated() && M(I); });
}

namespace {
/// An instruction that computes, whose operands are numbered without its
/// predicate and without the one that says whether it sets the flags.
class Computation {
public:
  explicit Computation(SymbolicInstr &I) : I(I) {
    SetsFlags = !I.desc().implicit_defs().empty();
    for (auto [At, Info] : enumerate(I.desc().operands()))
      if (Info.isOptionalDef())
        SetsFlags = !I.isZero(At); // ADC lists the flags either way.
      else if (!Info.isPredicate())
        Data.push_back(At);
  }
  /// Counts the inputs alone.
  unsigned input(unsigned Nth) const { return Data[hasResult() + Nth]; }
  unsigned numInputs() const { return Data.size() - hasResult(); }
  Bits in(unsigned Nth) const { return I.in(input(Nth), 32); }

  bool finish(Bits Result, function_ref<Bits()> Flags) const {
    if (hasResult())
      I.out(0, Result);
    if (SetsFlags)
      I.setFlags(Flags());
    return true;
  }
  bool sum(bool Subtracts, Bits A, Bits B) const {
    return finish(I.compute(Subtracts ? BitOp::Sub : BitOp::Add, A, B), [&] {
      return I.apply(Subtracts ? BitOp::SubFlags : BitOp::AddFlags, FlagWidth,
                     {A, B});
    });
  }
  /// Such an operation keeps C and V, or takes C from its shifter. Legality
  /// allows nothing to read them.
  bool logic(Bits Result) const {
    return finish(Result, [&] {
      Bits Flags =
          I.apply(BitOp::SubFlags, FlagWidth, {Result, I.constant(0, 32)});
      return I.concat(
          {I.slice(Flags, 0, Carry), I.opaque("kept flags", {}, 2)});
    });
  }

  SymbolicInstr &I;

private:
  bool hasResult() const { return I.desc().getNumDefs(); }

  SmallVector<unsigned, 5> Data;
  bool SetsFlags;
};
} // namespace

static void addComputing(MeaningTable &T, const Twine &Names,
                         std::function<bool(const Computation &)> M) {
  addPlain(T, Names,
           [M = std::move(M)](SymbolicInstr &I) { return M(Computation(I)); });
}

constexpr std::pair<StringRef, ShiftKind> Shifts[] = {
    {"ASR", ShiftKind::RightSigned},
    {"LSL", ShiftKind::Left},
    {"LSR", ShiftKind::Right},
    {"ROR", ShiftKind::Rotate}};

/// Nothing for a shift by 32, or through the carry.
static std::optional<Bits> shiftAsEncoded(SymbolicInstr &I, Bits V,
                                          uint64_t Kind, uint64_t By) {
  if (Kind == 2 && !By)
    return V;
  if (!Kind || Kind > std::size(Shifts) || !By || By >= 32)
    return std::nullopt;
  return I.shift(Shifts[Kind - 1].second, V, By);
}

/// Operand \p At, shifted by the register after it as the number after that
/// says.
static std::optional<Bits> shiftByRegister(SymbolicInstr &I, unsigned At) {
  uint64_t Kind = I.imm(At + 2);
  if (!Kind || Kind > std::size(Shifts))
    return std::nullopt;
  return I.opaque(Shifts[Kind - 1].first, {I.in(At, 32), I.in(At + 1, 8)}, 32);
}

/// Input \p Nth, shifted if an encoded shift follows it.
static std::optional<Bits> shifted(const Computation &C, unsigned Nth) {
  if (C.numInputs() == Nth + 1)
    return C.in(Nth);
  if (C.numInputs() == Nth + 3)
    return shiftByRegister(C.I, C.input(Nth));
  uint64_t Shift = C.I.imm(C.input(Nth + 1));
  return shiftAsEncoded(C.I, C.in(Nth), Shift & 7, Shift >> 3);
}

/// The forms with a register, an immediate or a shifted register.
static std::string forms(StringRef Stem) {
  return formatv("{0}ri {0}rr {0}rsi t2{0}ri t2{0}rr t2{0}rs", Stem);
}

static void addArithmetic(MeaningTable &T) {
  for (const auto &[Names, Subtracts, Reverses] :
       {std::tuple(forms("ADD") + " t2ADDri12 t2ADDspImm t2ADDspImm12 tADDi3 "
                                  "tADDi8 tADDrr tADDhirr tADDrSP tADDspr "
                                  "CMNri CMNzrr t2CMNri t2CMNzrr tCMNz",
                   false, false),
        {forms("SUB") +
             " t2SUBri12 t2SUBspImm t2SUBspImm12 tSUBi3 tSUBi8 tSUBrr " +
             forms("CMP") + " tCMPi8 tCMPr tCMPhir",
         true, false},
        {forms("RSB"), true, true}})
    addComputing(T, Names, [=](const Computation &C) {
      std::optional<Bits> B = shifted(C, 1);
      return B && (Reverses ? C.sum(Subtracts, *B, C.in(0))
                            : C.sum(Subtracts, C.in(0), *B));
    });
  addComputing(T, "tRSB", [](const Computation &C) {
    return C.sum(true, C.I.constant(0, 32), C.in(0));
  });
  for (auto [Names, Subtracts] :
       {std::pair("tADDspi tADDrSPi", false), {"tSUBspi", true}})
    addComputing(T, Names, [=](const Computation &C) {
      return C.sum(Subtracts, C.in(0),
                   C.I.constant(4 * C.I.imm(C.input(1)), 32));
    });
  addComputing(T, "MUL t2MUL tMUL", [](const Computation &C) {
    return C.logic(C.I.compute(BitOp::Mul, C.in(0), C.in(1)));
  });
  for (StringRef Stem : {"ADC", "SBC"})
    addComputing(T, formatv("t2{0}rr t{0}", Stem), [=](const Computation &C) {
      SymbolicInstr &I = C.I;
      Bits CarryIn = I.slice(I.flags(), Carry, 1), A = C.in(0), B = C.in(1);
      if (Stem == "SBC")
        B = I.compute(BitOp::Xor, B, I.allOnes(32));
      Bits Result = I.sum({A, B, I.zeroExtend(CarryIn, 32)}, 32);
      return C.finish(Result, [&] {
        return I.opaque(
            "flags of a sum",
            {Result, I.compute(BitOp::And, A, B), I.compute(BitOp::Xor, A, B)},
            FlagWidth);
      });
    });
}

static void addLogic(MeaningTable &T) {
  for (const auto &[Names, Kind, Inverts] :
       {std::tuple(forms("AND") + " tAND " + forms("TST") + " tTST", BitOp::And,
                   false),
        {forms("ORR") + " tORR", BitOp::Or, false},
        {forms("EOR") + " tEOR " + forms("TEQ"), BitOp::Xor, false},
        {forms("BIC") + " tBIC", BitOp::And, true}})
    addComputing(T, Names, [=](const Computation &C) {
      SymbolicInstr &I = C.I;
      std::optional<Bits> B = shifted(C, 1);
      if (B && Inverts)
        B = I.isImm(C.input(1)) ? I.constant(~I.imm(C.input(1)), 32)
                                : I.compute(BitOp::Xor, *B, I.allOnes(32));
      return B && C.logic(I.compute(Kind, C.in(0), *B));
    });
  addComputing(T, "MVNi t2MVNi MVNr t2MVNr tMVN", [](const Computation &C) {
    return C.logic(C.I.compute(BitOp::Xor, C.in(0), C.I.allOnes(32)));
  });
  addComputing(
      T, "MOVr MOVr_TC tMOVr tMOVSr t2MOVr MOVi t2MOVi tMOVi8 MOVsi MOVsr",
      [](const Computation &C) {
        std::optional<Bits> V = shifted(C, 0);
        return V && C.logic(*V);
      });
  for (auto [Index, Shift] : enumerate(Shifts)) {
    addComputing(T, formatv("t2{0}ri t{0}ri", Shift.first),
                 [Kind = Index + 1](const Computation &C) {
                   std::optional<Bits> V =
                       shiftAsEncoded(C.I, C.in(0), Kind, C.I.imm(C.input(1)));
                   // A shift by nothing has the encoding of a move.
                   return V && !C.I.isZero(C.input(1)) && C.logic(*V);
                 });
    addComputing(T, formatv("t2{0}rr t{0}rr t{0}", Shift.first),
                 [Stem = Shift.first](const Computation &C) {
                   return C.logic(
                       C.I.opaque(Stem, {C.in(0), C.I.in(C.input(1), 8)}, 32));
                 });
  }
  for (auto [Stem, W] : {std::pair<StringRef, unsigned>("UXTB", 8),
                         {"UXTH", 16},
                         {"SXTB", 8},
                         {"SXTH", 16}})
    addComputing(T, formatv("{0} t2{0} t{0}", Stem), [=](const Computation &C) {
      SymbolicInstr &I = C.I;
      Bits Low =
          I.slice(I.shift(ShiftKind::Rotate, C.in(0),
                          C.numInputs() > 1 ? I.imm(C.input(1)) % 4 * 8 : 0),
                  0, W);
      I.out(0, Stem.front() == 'S' ? I.signExtend(Low, 32)
                                   : I.zeroExtend(Low, 32));
      return true;
    });
  for (StringRef Stem : {"REV", "REV16", "REVSH"})
    addPlain(T, formatv("t2{0} t{0}", Stem), [=](SymbolicInstr &I) {
      I.out(0, I.opaque(Stem, I.in(1, 32), 32));
      return true;
    });
  addPlain(T, "BFC t2BFC", [](SymbolicInstr &I) {
    I.out(0, I.compute(BitOp::And, I.in(1, 32), I.in(2, 32)));
    return true;
  });
}

/// The number or the address in operand \p At, or the half of it that the
/// operand asks for.
static std::optional<Bits> halfOf(SymbolicInstr &I, unsigned At,
                                  SymbolFlag Half) {
  if (I.isImm(At))
    return I.in(At, 16);
  unsigned Flags = I.operand(At)->getTargetFlags();
  if (Flags != Half)
    return std::nullopt;
  return I.slice(I.symbol(At, 0), Half == HighHalf ? 16 : 0, 16);
}

static void addMoves(MeaningTable &T) {
  T.addMoves("VMOVS VMOVD VMOVRS VMOVSR MQPRCopy MOVi32imm t2MOVi32imm");
  T.addMoves("VMRS_P0 VMSR_P0", 16);
  addPlain(T, "MOVi16 t2MOVi16", [](SymbolicInstr &I) {
    std::optional<Bits> Low = halfOf(I, 1, LowHalf);
    if (Low)
      I.out(0, I.zeroExtend(*Low, 32));
    return Low.has_value();
  });
  addPlain(T, "MOVTi16 t2MOVTi16", [](SymbolicInstr &I) {
    std::optional<Bits> High = halfOf(I, 2, HighHalf);
    if (High)
      I.out(0, I.concat({I.in(1, 16), *High}));
    return High.has_value();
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
  addPlain(T, "VSETLNi32 MVE_VMOV_to_lane_32", [](SymbolicInstr &I) {
    unsigned Count = I.width(0) / 32;
    if (uint64_t(I.imm(3)) >= Count)
      return false;
    Bits Old = I.in(1, I.width(0));
    I.out(0, I.concat(to_vector(map_range(seq(Count), [&](unsigned Lane) {
      return Lane == I.imm(3) ? I.in(2, 32) : I.slice(Old, 32 * Lane, 32);
    }))));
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
  // They differ in the operand that chooses, and VBSP becomes whichever fits.
  for (auto [Stem, Order] : {std::pair<StringRef, StringRef>("VBSP", "123"),
                             {"VBSL", "123"},
                             {"VBIT", "321"},
                             {"VBIF", "312"}})
    addPlain(T, formatv("{0}d {0}q", Stem), [=](SymbolicInstr &I) {
      unsigned W = I.width(0);
      I.out(0, I.opaque("bit select",
                        {I.in(Order[0] - '0', W), I.in(Order[1] - '0', W),
                         I.in(Order[2] - '0', W)},
                        W));
      return true;
    });
}

/// Each becomes a predicated instruction. Operand 1 is what it may keep.
static void addChoices(MeaningTable &T) {
  auto Add =
      [&](const Twine &Names,
          const std::function<std::optional<Bits>(SymbolicInstr &)> &Chosen) {
        T.add(Names, [=](SymbolicInstr &I) {
          std::optional<Bits> V = Chosen(I);
          if (V)
            I.out(0, I.select(testCondition(I, I.imm(I.numOperands() - 2)), *V,
                              I.in(1, V->Width)));
          return V.has_value();
        });
      };
  Add("MOVCCr t2MOVCCr MOVCCi t2MOVCCi MOVCCi16 t2MOVCCi16 MOVCCi32imm "
      "t2MOVCCi32imm VMOVScc VMOVDcc",
      [](SymbolicInstr &I) { return I.in(2, I.width(0)); });
  Add("MVNCCi t2MVNCCi", [](SymbolicInstr &I) {
    return I.compute(BitOp::Xor, I.in(2, 32), I.allOnes(32));
  });
  Add("MOVCCsi", [](SymbolicInstr &I) {
    return shiftAsEncoded(I, I.in(2, 32), I.imm(3) & 7, I.imm(3) >> 3);
  });
  // Those of Armv8.1-M are instructions as they stand.
  for (StringRef Stem : {"SEL", "SINC", "SINV", "SNEG"})
    T.add("t2C" + Stem, [=](SymbolicInstr &I) {
      Bits Else = I.in(2, 32);
      if (Stem == "SINC")
        Else = I.compute(BitOp::Add, Else, I.constant(1, 32));
      else if (Stem == "SINV")
        Else = I.compute(BitOp::Xor, Else, I.allOnes(32));
      else if (Stem == "SNEG")
        Else = I.compute(BitOp::Sub, I.constant(0, 32), Else);
      I.out(0, I.select(testCondition(I, I.imm(3)), I.in(1, 32), Else));
      return true;
    });
  Add("MOVCCsr", [](SymbolicInstr &I) { return shiftByRegister(I, 2); });
  for (auto [Index, Shift] : enumerate(Shifts))
    Add("t2MOVCC" + Shift.first.lower(), [Kind = Index + 1](SymbolicInstr &I) {
      // Narrowed, a shift by 0 would have the encoding of MOVS.
      return I.imm(3) ? shiftAsEncoded(I, I.in(2, 32), Kind, I.imm(3))
                      : std::nullopt;
    });
}

static void addControl(MeaningTable &T) {
  T.add("Bcc t2Bcc tBcc", [](SymbolicInstr &I) {
    I.branchIf(testCondition(I, I.imm(1)));
    return true;
  });
  for (bool IfZero : {false, true})
    T.add(IfZero ? "tCBZ" : "tCBNZ", [=](SymbolicInstr &I) {
      Bits Flags =
          I.apply(BitOp::SubFlags, FlagWidth, {I.in(0, 32), I.constant(0, 32)});
      I.branchIf({I.slice(Flags, ZeroFlag, 1), !IfZero});
      return true;
    });
  // Legality sees to it that they agree with the predicates that follow.
  T.add("t2IT", [](SymbolicInstr &) { return true; });
  // With an empty mask, its encoding is that of VPNOT.
  T.add("MVE_VPST", [](SymbolicInstr &I) {
    return I.isImm(0) && I.imm(0) > 0 && I.imm(0) < 16;
  });
  addPlain(T, "BX_RET tBX_RET",
           [](SymbolicInstr &I) { return I.leave("return"); });
  // A number would be a distance, and no address.
  addPlain(T, "TCRETURNdi TCRETURNri TCRETURNrinotr12", [](SymbolicInstr &I) {
    return !I.isImm(0) && I.isZero(1) && I.leave("tail call", I.in(0, 32));
  });
  addPlain(T, "TAILJMPd TAILJMPr tTAILJMPd tTAILJMPdND tTAILJMPr",
           [](SymbolicInstr &I) {
             return !I.isImm(0) && I.leave("tail call", I.in(0, 32));
           });
}

static MeaningTable buildTable() {
  MeaningTable T;
  T.Predicate = testCondition;
  T.Always = 14;
  addMoves(T);
  addArithmetic(T);
  addLogic(T);
  addChoices(T);
  addControl(T);
  addMemoryMeanings(T);
  addAddressMeanings(T);
  addLoopMeanings(T);
  addTableMeanings(T);
  addVectorCompares(T);
  return T;
}

const MeaningTable &ARMDescription::meanings() const {
  static const MeaningTable Table = buildTable();
  return Table;
}

} // namespace regproof::targets::arm
