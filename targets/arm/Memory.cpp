// The exact meanings of ARM's and Thumb's loads and stores.

#include "targets/arm/ARM.h"

using namespace llvm;

namespace regproof::targets::arm {

namespace {
struct Movement {
  bool Loads;
  unsigned Width;
  bool IsSigned = false;

  bool run(SymbolicInstr &I, unsigned Data, const MemoryRef &At) const {
    if (!Loads)
      I.store(At, I.in(Data, Width));
    else if (Bits Loaded = I.load(At, Width); I.registerName(Data) == "PC")
      I.setLink(Loaded);
    else
      I.out(Data, IsSigned ? I.signExtend(Loaded, 32)
                           : I.zeroExtend(Loaded, I.width(Data)));
    return true;
  }
};
} // namespace

/// The place that is \p Extra bytes beyond what the operands from \p Base on
/// say.
using Mode = std::optional<MemoryRef> (*)(SymbolicInstr &I, unsigned Base,
                                          int Extra);

template <int Scale>
static std::optional<MemoryRef> scaled(SymbolicInstr &I, unsigned Base,
                                       int Extra) {
  return I.isImm(Base + 1)
             ? std::optional(I.address(Base, I.imm(Base + 1) * Scale + Extra))
             : std::nullopt;
}

/// The encoding has no room for another base.
static std::optional<MemoryRef> onStack(SymbolicInstr &I, unsigned Base,
                                        int Extra) {
  return I.operand(Base)->isFI() || I.registerName(Base) == "SP"
             ? scaled<4>(I, Base, Extra)
             : std::nullopt;
}

/// A byte, and above it whether it is subtracted.
static int64_t signedByte(int64_t Encoded) {
  return (Encoded & 255) * (Encoded & 256 ? -1 : 1);
}

static std::optional<MemoryRef> words(SymbolicInstr &I, unsigned Base,
                                      int Extra) {
  return I.address(Base, 4 * signedByte(I.imm(Base + 1)) + Extra);
}

static std::optional<MemoryRef> indexed(SymbolicInstr &I, unsigned Base, int) {
  // The narrow form has its predicate there.
  unsigned By =
      I.desc().operands()[Base + 2].isPredicate() ? 0 : I.imm(Base + 2) & 3;
  return MemoryRef{I.compute(BitOp::Add, I.in(Base, 32),
                             I.shift(ShiftKind::Left, I.in(Base + 1, 32), By))};
}

/// That of ARM's halfwords and pairs: a register or a byte.
static std::optional<MemoryRef> mode3(SymbolicInstr &I, unsigned Base,
                                      int Extra) {
  if (I.isZero(Base + 1))
    return I.address(Base, signedByte(I.imm(Base + 2)) + Extra);
  return I.advance({I.compute(I.imm(Base + 2) & 256 ? BitOp::Sub : BitOp::Add,
                              I.in(Base, 32), I.in(Base + 1, 32))},
                   Extra);
}

/// Old processors fault on a pair whose address is no multiple of 8.
static std::optional<MemoryRef> pairAt(SymbolicInstr &I, unsigned Base,
                                       int Extra) {
  auto Has = [&](StringRef Feature) {
    return I.function().getSubtarget().checkFeatures(Feature);
  };
  bool IsStrict = !Has("+v6") || (!Has("+v7") && Has("+strict-align"));
  I.demandAlignment(IsStrict && !Extra ? 8 : 4);
  return mode3(I, Base, Extra);
}

static std::optional<MemoryRef> literal(SymbolicInstr &I, unsigned Base, int) {
  return I.operand(Base)->isCPI() ? std::optional(MemoryRef{I.in(Base, 32)})
                                  : std::nullopt;
}

static void add(MeaningTable &T, const Twine &Names, Movement Does, Mode Place,
                unsigned Count = 1) {
  addPlain(T, Names, [=](SymbolicInstr &I) {
    auto Registers = seq(Count);
    if ((Count > 1 && I.isOrdered()) || any_of(Registers, [&](unsigned At) {
          return I.registerName(At) == "PC";
        }))
      return false;
    return all_of(Registers, [&](unsigned At) {
      std::optional<MemoryRef> Own = Place(I, Count, 4 * At);
      return Own && Does.run(I, At, *Own);
    });
  });
}

/// Forms with an immediate that update their base, which is a result: the first
/// of a store, and the second of a load. \p Offset decodes the operand after
/// the base.
static void addUpdating(MeaningTable &T, const Twine &Names, Movement Does,
                        bool IsPre,
                        std::optional<int64_t> (*Offset)(SymbolicInstr &)) {
  addPlain(T, Names, [=](SymbolicInstr &I) {
    std::optional<int64_t> By = Offset(I);
    if (!By || !I.operand(2)->isReg() || I.registerName(!Does.Loads) == "PC")
      return false;
    I.out(Does.Loads, I.address(2, *By).Pointer);
    return Does.run(I, !Does.Loads, I.address(2, IsPre ? *By : 0));
  });
}

/// ARM's stores that first move their base by a register, which may be shifted
/// to the left.
static void addIndexing(MeaningTable &T, const Twine &Names, Movement Does) {
  addPlain(T, Names, [=](SymbolicInstr &I) {
    constexpr unsigned Left = 2;
    unsigned By = I.imm(4) & 4095, Shift = I.imm(4) >> 13 & 7;
    if (!I.operand(2)->isReg() || I.isZero(3) || I.registerName(1) == "PC" ||
        (Shift == Left ? By >= 32 : Shift || By))
      return false;
    Bits Sum = I.compute(I.imm(4) & 4096 ? BitOp::Sub : BitOp::Add, I.in(2, 32),
                         I.shift(ShiftKind::Left, I.in(3, 32), By));
    I.out(0, Sum);
    return Does.run(I, 1, {Sum});
  });
}

static void addSingles(MeaningTable &T, bool Loads) {
  StringRef Verb = Loads ? "LDR" : "STR";
  auto Plain = [](SymbolicInstr &I) {
    return I.isImm(3) && isInt<13>(int32_t(I.imm(3)))
               ? std::optional<int64_t>(int32_t(I.imm(3)))
               : std::nullopt;
  };
  auto Mode2 = [](SymbolicInstr &I) {
    return I.isZero(3)
               ? std::optional((I.imm(4) & 4095) * (I.imm(4) & 4096 ? -1 : 1))
               : std::nullopt;
  };
  for (auto [Size, W, IsSigned] :
       {std::tuple<StringRef, unsigned, bool>("", 32, false),
        {"H", 16, false},
        {"B", 8, false},
        {"SH", 16, true},
        {"SB", 8, true}}) {
    Movement Does{Loads, W, IsSigned};
    std::string Stem = (Verb + Size).str();
    add(T, formatv("{0}i12 t2{0}i12 t2{0}i8", Stem), Does, scaled<1>);
    add(T, formatv("t{0}i", Stem), Does,
        W == 32   ? scaled<4>
        : W == 16 ? scaled<2>
                  : scaled<1>);
    add(T, formatv("t{0}spi", Stem), Does, onStack);
    add(T, formatv(IsSigned ? "t2{0}s t{0}" : "t2{0}s t{0}r", Stem), Does,
        indexed);
    addUpdating(T, formatv("t2{0}_PRE t2{0}_preidx {0}_PRE_IMM", Stem), Does,
                /*IsPre=*/true, Plain);
    addUpdating(T, formatv("t2{0}_POST", Stem), Does, /*IsPre=*/false, Plain);
    addUpdating(T, formatv("{0}_POST_IMM", Stem), Does, /*IsPre=*/false, Mode2);
    if (W == 16 || IsSigned) {
      add(T, Stem, Does, mode3);
    } else if (!Loads) {
      addUpdating(T, Stem + "i_preidx", Does, /*IsPre=*/true, Mode2);
      addIndexing(T, formatv("{0}r_preidx {0}_PRE_REG", Stem), Does);
    }
  }
  add(T, "V" + Verb + "S", {Loads, 32}, words);
  add(T, "V" + Verb + "D", {Loads, 64}, words);
  add(T, Verb + "D", {Loads, 32}, pairAt, 2);
  add(T, "t2" + Verb + "Di8", {Loads, 32}, scaled<1>, 2);
}

static bool listsBase(SymbolicInstr &I, unsigned Base) {
  return any_of(seq(I.desc().getNumOperands() - 1U, I.numOperands()),
                [&](unsigned At) {
                  return I.operand(Base)->isReg() &&
                         I.operand(At)->getReg() == I.operand(Base)->getReg();
                });
}

/// \p Order is LLVM's name for where the list lies: IA, IB, DA or DB.
static bool moveList(SymbolicInstr &I, bool Loads, StringRef Order,
                     bool HasBase, bool Updates) {
  unsigned First = I.desc().getNumOperands() - 1;
  auto List = seq(First, I.numOperands());
  bool Returns = I.desc().isReturn();
  if (List.empty() || I.isOrdered() ||
      any_of(List,
             [&](unsigned At) {
               StringRef Name = I.registerName(At);
               return Name == "SP" ||
                      (Name == "PC") != (Returns && At + 1 == I.numOperands());
             }) ||
      (HasBase && Updates && (!I.operand(1)->isReg() || listsBase(I, 1))) ||
      (Returns && !I.leave("return")))
    return false;
  unsigned Bytes = I.width(First) / 8;
  int Size = Bytes * List.size();
  auto Place = [&](int Offset) {
    return HasBase ? I.address(Updates, Offset)
                   : I.advance({I.stackPointer()}, Offset);
  };
  int Offset = (Order[0] == 'D' ? -Size : 0) +
               (Order == "IB" || Order == "DA" ? Bytes : 0);
  for (unsigned At : List)
    Movement{Loads, 8 * Bytes}.run(I, At, Place(Offset + (At - First) * Bytes));
  if (Updates && HasBase)
    I.out(0, Place(Order[0] == 'D' ? -Size : Size).Pointer);
  else if (Updates)
    I.setStackPointer(Place(Order[0] == 'D' ? -Size : Size).Pointer);
  return true;
}

static void addLists(MeaningTable &T, bool Loads) {
  StringRef Verb = Loads ? "LDM" : "STM";
  for (StringRef Order : {"IA", "IB", "DA", "DB"})
    for (bool Updates : {false, true}) {
      std::string Form = (Order + (Updates ? "_UPD" : "")).str();
      bool MayReturn = Loads && Form == "IA_UPD";
      auto Move = [=](SymbolicInstr &I) {
        return moveList(I, Loads, Order, /*HasBase=*/true, Updates);
      };
      addPlain(T,
               formatv("{0}{1} V{0}S{1} V{0}D{1}{2}", Verb, Form,
                       MayReturn ? " LDMIA_RET" : ""),
               Move);
      if (Form == "IA_UPD")
        addPlain(T, "t" + Verb + Form, Move);
      // Thumb2 leaves open what a list of one does.
      addPlain(T, "t2" + Verb + Form + (MayReturn ? " t2LDMIA_RET" : ""),
               [=](SymbolicInstr &I) {
                 return I.numOperands() > I.desc().getNumOperands() && Move(I);
               });
    }
  addPlain(T, Loads ? "tPOP tPOP_RET" : "tPUSH", [=](SymbolicInstr &I) {
    return moveList(I, Loads, Loads ? "IA" : "DB", /*HasBase=*/false,
                    /*Updates=*/true);
  });
}

/// A whole vector register, whose lanes are of 64 bits.
static void addVectors(MeaningTable &T) {
  for (bool Loads : {false, true})
    addPlain(T, Loads ? "VLD1q64" : "VST1q64", [=](SymbolicInstr &I) {
      unsigned Base = Loads;
      if (I.imm(Base + 1) > 16 || I.isOrdered())
        return false;
      I.demandAlignment(std::max<int64_t>(I.imm(Base + 1), 1));
      return Movement{Loads, 128}.run(I, Loads ? 0 : 2, I.address(Base, 0));
    });
  T.addSpills("MVE_VLDRWU32 MVE_VSTRWU32", 2);
  T.addSpills("VLDMQIA VSTMQIA VLD1d64QPseudo VST1d64QPseudo MQQPRLoad "
              "MQQPRStore MQQQQPRLoad MQQQQPRStore");
}

/// It becomes a load and a store of the list of its further results.
static bool copyWords(SymbolicInstr &I) {
  constexpr unsigned FirstScratch = 5;
  int Count = I.numOperands() - FirstScratch;
  if (Count < 2 || Count != I.imm(4) || I.isOrdered())
    return false;
  I.demandAlignment(4);
  for (int Word : seq(Count)) {
    I.store(I.address(2, 4 * Word), I.load(I.address(3, 4 * Word), 32));
    I.out(FirstScratch + Word, I.undefined(32));
  }
  for (unsigned Base : {0, 1})
    I.out(Base, I.address(2 + Base, 4 * Count).Pointer);
  return true;
}

void addMemoryMeanings(MeaningTable &T) {
  for (bool Loads : {false, true}) {
    addSingles(T, Loads);
    addLists(T, Loads);
  }
  add(T, "t2LDRpci tLDRpci", {/*Loads=*/true, 32}, literal);
  // This encoding updates a base that it does not load.
  addPlain(T, "tLDMIA", [](SymbolicInstr &I) {
    return listsBase(I, 0) && moveList(I, /*Loads=*/true, "IA",
                                       /*HasBase=*/true, /*Updates=*/false);
  });
  addVectors(T);
  T.add("MEMCPY", copyWords);
  addPlain(T, "t2LEApcrel tLEApcrel", [](SymbolicInstr &I) {
    if (I.operand(1)->isCPI())
      I.out(0, I.in(1, 32));
    return I.operand(1)->isCPI();
  });
}

} // namespace regproof::targets::arm
