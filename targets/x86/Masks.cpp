// AVX-512's mask registers, and the moves and blends under them.

#include "targets/x86/X86.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace regproof::targets::x86 {

namespace {

/// The opcodes for lanes of one width.
struct MaskedStems {
  unsigned LaneWidth;
  StringLiteral Moves, Blends, Broadcasts;
};

} // namespace

constexpr MaskedStems Stems[] = {
    {8, "VMOVDQU8", "VPBLENDMB", ""},
    {16, "VMOVDQU16", "VPBLENDMW", ""},
    {32, "VMOVAPS VMOVUPS VMOVDQA32 VMOVDQU32", "VBLENDMPS VPBLENDMD",
     "VBROADCASTSS VPBROADCASTD"},
    {64, "VMOVAPD VMOVUPD VMOVDQA64 VMOVDQU64", "VBLENDMPD VPBLENDMQ",
     "VBROADCASTSD VPBROADCASTQ"}};

/// An entry that takes each lane from its last operand where operand \p Mask
/// says so, and else from operand \p Other; or zero, if that is 0.
static Meaning blend(unsigned W, unsigned Mask, unsigned Other) {
  return [=](SymbolicInstr &I) {
    unsigned Width = I.width(0);
    Bits Chooses = I.in(Mask, Width / W),
         Set = I.in(I.numOperands() - 1, Width),
         Clear = Other ? I.in(Other, Width) : I.constant(0, Width);
    I.out(0, I.concat(to_vector(map_range(seq(Width / W), [&](unsigned L) {
      return I.select({I.slice(Chooses, L, 1)}, I.slice(Set, L * W, W),
                      I.slice(Clear, L * W, W));
    }))));
    return true;
  };
}

void addMaskMeanings(MeaningTable &T) {
  for (auto [Size, W] : {std::pair('B', 8U), {'W', 16}, {'D', 32}, {'Q', 64}}) {
    T.addMoves(formatv("KMOV{0}kk KMOV{0}kr KMOV{0}rk", Size), W);
    for (bool Ones : {false, true})
      T.add(formatv(Ones ? "KSET1{0} KXNOR{0}kk" : "KSET0{0} KXOR{0}kk", Size),
            [=](SymbolicInstr &I) {
              if (I.numOperands() != 1 && !I.isSameUndef(1, 2))
                return false;
              I.out(0, I.zeroExtend(Ones ? I.allOnes(W) : I.constant(0, W),
                                    I.width(0)));
              return true;
            });
  }
  for (const MaskedStems &Row : Stems)
    for (StringRef Size : {"Z128", "Z256", "Z"}) {
      for (StringRef Stem : split(Row.Moves, ' ')) {
        T.add(Stem + Size + "rrk", blend(Row.LaneWidth, 2, 1));
        T.add(Stem + Size + "rrkz", blend(Row.LaneWidth, 1, 0));
      }
      for (StringRef Stem : split(Row.Blends, ' '))
        T.add(Stem + Size + "rrk", blend(Row.LaneWidth, 1, 2));
    }
}

/// An access under a mask touches only some lanes, so it stays uninterpreted.
void describeMaskedAccess(StringRef Name, OpcodeFacts &Facts) {
  StringRef Form = Name.drop_until(isLower), Stem = Name.drop_back(Form.size());
  unsigned Bytes = Stem.consume_back("Z128")   ? 16
                   : Stem.consume_back("Z256") ? 32
                   : Stem.consume_back("Z")    ? 64
                                               : 0;
  for (const MaskedStems &Row : Bytes ? Stems : ArrayRef<MaskedStems>()) {
    bool Blends = matches(Stem, Row.Blends) && matches(Form, "rmk rmbk");
    if (matches(Stem, Row.Broadcasts) && Form == "rmk")
      Form = "rmbk";
    else if (!Blends &&
             !(matches(Stem, Row.Moves) && matches(Form, "rmk rmkz mrk")))
      continue;
    Facts.Synonym = formatv("masked {0} {1} {2}", Row.LaneWidth, Bytes, Form);
    // The address is the first input, and a blend has its mask next.
    if (Blends)
      Facts.SynonymExchanges = {1, 2};
    Facts.SynonymAlignment = Facts.neededAlignment(8 * Bytes);
    Facts.NeedsAreKnown = true;
    return;
  }
}

} // namespace regproof::targets::x86
