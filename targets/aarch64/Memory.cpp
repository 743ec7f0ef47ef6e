// The exact meanings of AArch64's loads and stores.

#include "targets/aarch64/AArch64.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;

namespace regproof::targets::aarch64 {

bool isInGot(const MachineOperand &MO, unsigned Part) {
  if (MO.getTargetFlags() != (TlsFlag | Part) || !MO.isGlobal())
    return MO.getTargetFlags() == (GotFlag | Part);
  const TargetMachine &TM = MO.getParent()->getMF()->getTarget();
  return TM.getTargetTriple().isOSBinFormatMachO() ||
         (TM.getTargetTriple().isOSBinFormatELF() &&
          TM.getTLSModel(MO.getGlobal()) == TLSModel::InitialExec);
}

Bits loadFromGot(SymbolicInstr &I, Bits Page, Bits Low) {
  return I.opaque("GOT entry", {Page, Low}, 64, /*MayFault=*/true);
}

namespace {
/// What an opcode moves. It has so many registers, and then its address.
struct RegisterTransfer {
  bool Loads;
  unsigned Width;
  bool IsSigned = false;
  unsigned Count = 1;

  bool run(SymbolicInstr &I, unsigned First, ArrayRef<MemoryRef> Places) const {
    for (auto [Nth, At] : enumerate(Places))
      if (!Loads)
        I.store(At, I.in(First + Nth, Width));
      else if (Bits Loaded = I.load(At, Width); IsSigned)
        I.out(First + Nth, I.signExtend(Loaded, I.width(First + Nth)));
      else
        I.out(First + Nth, I.zeroExtend(Loaded, I.width(First + Nth)));
    return true;
  }
  SmallVector<MemoryRef, 2> from(SymbolicInstr &I, unsigned Base,
                                 int64_t Offset) const {
    return to_vector(map_range(seq(Count), [&](int64_t Nth) {
      return I.address(Base, Offset + Nth * Width / 8);
    }));
  }
};
} // namespace

/// \p Scale is the unit of the offset.
static void addDisplaced(MeaningTable &T, const Twine &Name,
                         RegisterTransfer Does, int Scale) {
  T.add(Name, [=](SymbolicInstr &I) {
    unsigned Base = Does.Count;
    if (I.isImm(Base + 1))
      return (Does.Count == 1 || !I.isOrdered()) &&
             Does.run(I, 0, Does.from(I, Base, I.imm(Base + 1) * Scale));
    if (Does.Count != 1)
      return false;
    if (!isInGot(*I.operand(2), LowFlags) || !Does.Loads || Does.Width != 64)
      return Does.run(
          I, 0, MemoryRef{I.compute(BitOp::Add, I.in(1, 64), I.in(2, 64))});
    I.out(0, loadFromGot(I, I.in(1, 64), I.in(2, 64)));
    return true;
  });
}

/// The forms that update their base, which is the first result.
static void addUpdating(MeaningTable &T, const Twine &Stem,
                        RegisterTransfer Does, int Scale) {
  for (bool IsPre : {false, true})
    T.add(Stem + (IsPre ? "pre" : "post"), [=](SymbolicInstr &I) {
      unsigned Base = Does.Count + 1;
      if (!I.operand(Base)->isReg() || !I.isImm(Base + 1) ||
          (Does.Count != 1 && I.isOrdered()))
        return false;
      int64_t Offset = I.imm(Base + 1) * Scale;
      I.out(0, I.address(Base, Offset).Pointer);
      return Does.run(I, 1, Does.from(I, Base, IsPre ? Offset : 0));
    });
}

static void addSingle(MeaningTable &T, StringRef Size, RegisterTransfer Does) {
  StringRef Verb = Does.Loads ? "LD" : "ST";
  addDisplaced(T, Verb + "R" + Size + "ui", Does, Does.Width / 8);
  addDisplaced(T, Verb + "UR" + Size + "i", Does, 1);
  addUpdating(T, Verb + "R" + Size, Does, 1);
  T.add(formatv("{0}R{1}roW {0}R{1}roX", Verb, Size), [=](SymbolicInstr &I) {
    Bits Index = I.in(2, I.width(2));
    Index = I.imm(3) ? I.signExtend(Index, 64) : I.zeroExtend(Index, 64);
    Index =
        I.shift(ShiftKind::Left, Index, I.imm(4) ? Log2_32(Does.Width / 8) : 0);
    return Does.run(I, 0, MemoryRef{I.compute(BitOp::Add, I.in(1, 64), Index)});
  });
}

static void addPair(MeaningTable &T, StringRef Size, RegisterTransfer Does) {
  Does.Count = 2;
  std::string Stem = ((Does.Loads ? "LDP" : "STP") + Size).str();
  addDisplaced(T, Stem + "i", Does, Does.Width / 8);
  addUpdating(T, Stem, Does, Does.Width / 8);
}

void addMemoryMeanings(MeaningTable &T) {
  static constexpr std::pair<StringRef, unsigned> Sizes[] = {
      {"BB", 8}, {"HH", 16}, {"W", 32}, {"X", 64}, {"B", 8},
      {"H", 16}, {"S", 32},  {"D", 64}, {"Q", 128}};
  for (auto [Size, W] : Sizes)
    for (bool Loads : {false, true}) {
      addSingle(T, Size, {Loads, W});
      if (W >= 32)
        addPair(T, Size, {Loads, W});
    }
  for (auto [Size, W] :
       {std::pair("SBW", 8U), {"SBX", 8}, {"SHW", 16}, {"SHX", 16}, {"SW", 32}})
    addSingle(T, Size, {/*Loads=*/true, W, /*IsSigned=*/true});
  addPair(T, "SW", {/*Loads=*/true, 32, /*IsSigned=*/true});
  for (StringRef Count : {"Two", "Three", "Four"})
    T.addSpills(formatv("LD1{0}v1d LD1{0}v2d ST1{0}v1d ST1{0}v2d", Count));
}

} // namespace regproof::targets::aarch64
