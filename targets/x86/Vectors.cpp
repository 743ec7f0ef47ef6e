// The exact meanings of x86's vector instructions.

#include "targets/x86/X86.h"

using namespace llvm;

namespace regproof::targets::x86 {

/// Entries that build each 128 bits of their result from lanes of the same 128
/// bits of their inputs. \p Pick gives for each lane, from the immediate, an
/// index into the lanes of both. A single input counts twice.
static void addShuffle(MeaningTable &T, const Twine &Names, unsigned LaneWidth,
                       unsigned (*Pick)(unsigned Lane, unsigned Imm)) {
  T.add(Names, [=](SymbolicInstr &I) {
    unsigned Width = I.width(0), Imm = I.imm(I.numOperands() - 1);
    if (Width % 128)
      return false;
    Bits First = I.in(1, Width), Second = I.isImm(2) ? First : I.in(2, Width);
    SmallVector<Bits> Lanes;
    for (unsigned At = 0; At != Width; At += 128) {
      Bits Both = I.concat({I.slice(First, At, 128), I.slice(Second, At, 128)});
      for (unsigned Lane : seq(128 / LaneWidth))
        Lanes.push_back(I.slice(Both, Pick(Lane, Imm) * LaneWidth, LaneWidth));
      // Wide lanes each have a bit of their own.
      Imm >>= LaneWidth == 64 ? 2 : 0;
    }
    I.out(0, I.concat(Lanes));
    return true;
  });
}

/// \p Size is the opcode's suffix for the width of its vectors.
static void addShuffles(MeaningTable &T, StringRef V, StringRef Size) {
  auto Sized = [&](const char *Format) {
    return formatv(Format, V, Size).str();
  };
  addShuffle(T, Sized("{0}UNPCKLPD{1}rr {0}PUNPCKLQDQ{1}rr"), 64,
             [](unsigned L, unsigned) { return L * 2; });
  addShuffle(T, Sized("{0}UNPCKHPD{1}rr {0}PUNPCKHQDQ{1}rr"), 64,
             [](unsigned L, unsigned) { return L * 2 + 1; });
  addShuffle(T, Sized("{0}SHUFPD{1}rri {0}PERMILPD{1}ri"), 64,
             [](unsigned L, unsigned Imm) { return L * 2 + (Imm >> L & 1); });
  addShuffle(
      T, Sized("{0}SHUFPS{1}rri {0}PSHUFD{1}ri {0}PERMILPS{1}ri"), 32,
      [](unsigned L, unsigned Imm) { return L / 2 * 4 + (Imm >> 2 * L & 3); });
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
  addTransfers(
      T, "",
      formatv("{0}MOVLPS{1}mr {0}MOVLPD{1}mr", V, Z.empty() ? "" : "Z128"), 64);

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

  // Commuting exchanges these for one another, and for shuffles.
  addShuffle(T, Named("{0}MOVSS{1}rr"), 32,
             [](unsigned L, unsigned) { return L ? L : 4; });
  addShuffle(T, Named("{0}MOVSD{1}rr"), 64,
             [](unsigned L, unsigned) { return L ? L : 2; });
  addShuffle(T, Named("{0}MOVHLPS{1}rr"), 64,
             [](unsigned L, unsigned) { return L ? 1U : 3U; });
  addShuffle(T, Named("{0}MOVLHPS{1}rr"), 64,
             [](unsigned L, unsigned) { return L * 2; });
}

static void addBlends(MeaningTable &T) {
  for (auto [Stem, W] : {std::pair("BLENDPD", 64U),
                         {"BLENDPS", 32},
                         {"PBLENDD", 32},
                         {"PBLENDW", 16}})
    T.add(formatv("{0}rri V{0}rri V{0}Yrri", Stem), [W](SymbolicInstr &I) {
      Bits Both[] = {I.in(1, I.width(0)), I.in(2, I.width(0))};
      I.out(0,
            I.concat(to_vector(map_range(seq(I.width(0) / W), [&](unsigned L) {
              return I.slice(Both[I.imm(3) >> L % 8 & 1], L * W, W);
            }))));
      return true;
    });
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
  T.add(formatv("{0}XORPS{1}rr {0}XORPD{1}rr {0}PXOR{1}rr {0}PXORD{1}rr "
                "{0}PXORQ{1}rr",
                V, Size),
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

/// Sums are reassociated, and a shift left by one is tuned into a sum.
static void addLanewise(MeaningTable &T, StringRef V, StringRef Size) {
  auto Add = [&](const Twine &Name, unsigned W, auto Lane) {
    T.add(Name, [=](SymbolicInstr &I) {
      Bits Left = I.in(1, I.width(0)),
           Right = I.isImm(2) ? Left : I.in(2, I.width(0));
      I.out(0,
            I.concat(to_vector(map_range(seq(I.width(0) / W), [&](unsigned L) {
              return Lane(I, I.slice(Left, L * W, W), I.slice(Right, L * W, W));
            }))));
      return true;
    });
  };
  for (auto [Letter, W] : {std::pair("W", 16), {"D", 32}, {"Q", 64}}) {
    Add(V + "PADD" + Letter + Size + "rr", W,
        [](SymbolicInstr &I, Bits A, Bits B) {
          return I.compute(BitOp::Add, A, B);
        });
    Add(V + "PSLL" + Letter + Size + "ri", W,
        [](SymbolicInstr &I, Bits A, Bits) {
          unsigned By = I.imm(2) & 255;
          return By < A.Width ? I.shift(ShiftKind::Left, A, By)
                              : I.constant(0, A.Width);
        });
  }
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
              [Order,
               Name = (Stem + Type.take_front(2)).str()](SymbolicInstr &I) {
                SmallVector<Bits, 3> Args;
                for (char Digit : Order)
                  Args.push_back(I.in(Digit - '0', I.width(0)));
                I.out(0, I.commutative(Name, Args));
                return true;
              });
}

/// Entries that fill a register from a few bits of memory, or of operand 1.
/// Passes choose among them for the smallest constant.
static void addExpansions(MeaningTable &T, StringRef V, StringRef Size) {
  auto Add = [&](const Twine &Stem, auto BitsRead, auto Lane,
                 unsigned LaneWidth) {
    for (bool Loads : {false, true})
      T.add(V + Stem + Size + (Loads ? "rm" : "rr"), [=](SymbolicInstr &I) {
        unsigned Lanes = I.width(0) / LaneWidth;
        Bits From = Loads ? I.load(addressAt(I, 1), BitsRead(Lanes))
                          : I.in(1, BitsRead(Lanes));
        I.out(0, I.concat(to_vector(map_range(seq(Lanes), [&](unsigned L) {
          return Lane(I, From, L);
        }))));
        return true;
      });
  };
  static constexpr std::pair<char, unsigned> Lanes[] = {
      {'B', 8}, {'W', 16}, {'D', 32}, {'Q', 64}};
  for (auto [Narrow, From] : Lanes)
    for (auto [Wide, To] : Lanes)
      for (bool Signed : {false, true})
        if (From < To)
          Add(
              formatv("PMOV{0}X{1}{2}", Signed ? 'S' : 'Z', Narrow, Wide),
              [=](unsigned Count) { return Count * From; },
              [=](SymbolicInstr &I, Bits All, unsigned L) {
                Bits Own = I.slice(All, L * From, From);
                return Signed ? I.signExtend(Own, To) : I.zeroExtend(Own, To);
              },
              To);
  auto Repeat = [&](const Twine &Stem, unsigned W) {
    Add(
        Stem, [=](unsigned) { return W; },
        [](SymbolicInstr &, Bits All, unsigned) { return All; }, W);
  };
  if (Size.empty() || Size == "Z128")
    Repeat("MOVDDUP", 64);
  if (V.empty())
    return;
  for (auto [Letter, W] : Lanes)
    Repeat("PBROADCAST" + Twine(Letter), W);
  for (auto [Stem, W] : {std::pair("SS", 32),
                         {"SD", 64},
                         {"F128", 128},
                         {"I128", 128},
                         {"F32X4", 128},
                         {"I32X4", 128},
                         {"F64X4", 256},
                         {"I64X4", 256}})
    Repeat("BROADCAST" + Twine(Stem), W);
}

/// Entries that choose among wide lanes of two inputs. Compressing EVEX
/// exchanges them, and changes the immediate.
static void addWideShuffles(MeaningTable &T) {
  T.add("VPERM2F128rri VPERM2I128rri VPERM2F128rr VPERM2I128rr",
        [](SymbolicInstr &I) {
          Bits Both = I.concat({I.in(1, 256), I.in(2, 256)});
          auto Half = [&](unsigned Imm) {
            return Imm & 8 ? I.constant(0, 128)
                           : I.slice(Both, Imm % 4 * 128, 128);
          };
          I.out(0, I.concat({Half(I.imm(3)), Half(I.imm(3) >> 4)}));
          return true;
        });
  T.add(
      "VSHUFF32X4Z256rri VSHUFF64X2Z256rri VSHUFI32X4Z256rri VSHUFI64X2Z256rri",
      [](SymbolicInstr &I) {
        I.out(0, I.concat({I.slice(I.in(1, 256), (I.imm(3) & 1) * 128, 128),
                           I.slice(I.in(2, 256), (I.imm(3) & 2) * 64, 128)}));
        return true;
      });
  for (auto [Names, W] : {std::pair("VPALIGNRrri VPALIGNRZ128rri", 8U),
                          {"VALIGNDZ128rri", 32},
                          {"VALIGNQZ128rri", 64}})
    T.add(Names, [W](SymbolicInstr &I) {
      unsigned By = W == 8 ? std::min(8 * unsigned(I.imm(3) & 255), 256U)
                           : unsigned(I.imm(3)) * W % 128;
      Bits All = I.concat({I.in(2, 128), I.in(1, 128), I.constant(0, 128)});
      I.out(0, I.slice(All, By, 128));
      return true;
    });
}

void addVectorMeanings(MeaningTable &T) {
  addVectors(T, "", "");
  addVectors(T, "V", "");
  addVectors(T, "V", "Z");
  addWholeVectors(T, "", "");
  addExpansions(T, "", "");
  addLanewise(T, "", "");
  addShuffles(T, "", "");
  for (StringRef Size : {"", "Y", "Z128", "Z256", "Z"}) {
    addWholeVectors(T, "V", Size);
    addExpansions(T, "V", Size);
    addLanewise(T, "V", Size);
    addShuffles(T, "V", Size);
  }
  addFusedMultiplies(T);
  addBlends(T);
  addWideShuffles(T);
  addMaskMeanings(T);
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
}

} // namespace regproof::targets::x86
