#include "targets/Meaning.h"
#include "compat/Assert.h"

using namespace llvm;

namespace regproof::targets {

Bits SymbolicInstr::allOnes(unsigned Width) {
  if (Width <= 64)
    return constant(-1, Width);
  return concat(SmallVector<Bits>(Width / 64, constant(-1, 64)));
}

Bits SymbolicInstr::zeroExtend(Bits V, unsigned Width) {
  return V.Width == Width ? V : concat({V, constant(0, Width - V.Width)});
}

Bits SymbolicInstr::signExtend(Bits V, unsigned Width) {
  return V.Width == Width ? V : apply(BitOp::SignExtend, Width, V);
}

Bits SymbolicInstr::shift(ShiftKind Kind, Bits V, unsigned By) {
  REGPROOF_ASSERT(By < V.Width && "the shift leaves no bit");
  if (!By)
    return V;
  if (Kind == ShiftKind::Left)
    return concat({constant(0, By), slice(V, 0, V.Width - By)});
  Bits High = slice(V, By, V.Width - By);
  return Kind == ShiftKind::Right         ? zeroExtend(High, V.Width)
         : Kind == ShiftKind::RightSigned ? signExtend(High, V.Width)
                                          : concat({High, slice(V, 0, By)});
}

Bits SymbolicInstr::compute(BitOp Kind, Bits A, Bits B) {
  return apply(Kind, A.Width, {A, B});
}

Bits SymbolicInstr::sum(ArrayRef<Bits> Terms, unsigned Width) {
  if (Terms.size() > 1)
    return apply(BitOp::Add, Width, Terms);
  return Terms.empty() ? constant(0, Width) : Terms.front();
}

BitTest SymbolicInstr::test(Bits Flags, FlagTest Holds) {
  // A condition and its opposite share the node that is false with no flag set.
  bool Negated = Holds(false, false, false, false, false);
  uint64_t Table = 0;
  for (unsigned Set : seq(1U << Flags.Width))
    if (Holds(Set >> Negative & 1, Set >> ZeroFlag & 1, Set >> Carry & 1,
              Set >> Overflow & 1, Set >> Parity & 1) != Negated)
      Table |= uint64_t(1) << Set;
  return {apply(BitOp::Holds, 1, Flags, Table), Negated};
}

BitTest SymbolicInstr::isZeroValue(Bits V) {
  return test(apply(BitOp::SubFlags, Parity, {V, constant(0, V.Width)}),
              [](bool, bool Z, bool, bool, bool) { return Z; });
}

MemoryRef SymbolicInstr::advance(const MemoryRef &At, int64_t Bytes) {
  if (At.SpillSlot || !Bytes)
    return {At.Pointer, At.SpillSlot, At.Offset + Bytes};
  return {compute(BitOp::Add, At.Pointer, constant(Bytes, PointerWidth))};
}

MemoryRef SymbolicInstr::address(unsigned Base, int64_t Offset) {
  if (std::optional<int> Slot = spillSlot(Base))
    return {.SpillSlot = Slot, .Offset = Offset};
  Bits Pointer = in(Base, PointerWidth);
  return {Offset ? compute(BitOp::Add, Pointer, constant(Offset, PointerWidth))
                 : Pointer};
}

void MeaningTable::add(const Twine &Names, const Meaning &M) {
  for (std::string List = Names.str(); StringRef Name : split(List, ' '))
    if (!Name.empty())
      Entries[Name] = M;
}

void MeaningTable::addMoves(const Twine &Names, unsigned Width) {
  add(Names, [=](SymbolicInstr &I) {
    if (I.isPredicated())
      return false;
    I.out(0, I.zeroExtend(I.in(1, Width ? Width : I.width(0)), I.width(0)));
    return true;
  });
}

void MeaningTable::addSpills(const Twine &Names, unsigned ZeroAfter) {
  add(Names, [=](SymbolicInstr &I) {
    auto Operands = seq(I.numOperands());
    auto Base = find_if(Operands, [&](unsigned At) { return I.spillSlot(At); });
    if (Base == Operands.end() || I.isPredicated() ||
        any_of(seq(*Base + 1, *Base + 1 + ZeroAfter),
               [&](unsigned At) { return !I.isZero(At); }))
      return false;
    auto Moved = to_vector(make_filter_range(Operands, [&](unsigned At) {
      return I.operand(At)->isReg() && I.operand(At)->getReg();
    }));
    // One that is unlike the first is a predicate, and no data.
    if (any_of(Moved, [&](unsigned At) {
          return I.width(At) != I.width(Moved.front()) ||
                 I.operand(At)->isDef() != I.operand(Moved.front())->isDef();
        }))
      return false;
    MemoryRef Next = I.address(*Base, 0);
    for (unsigned At : Moved) {
      if (I.operand(At)->isDef())
        I.out(At, I.load(Next, I.width(At)));
      else
        I.store(Next, I.in(At, I.width(At)));
      Next.Offset += I.width(At) / 8;
    }
    return true;
  });
}

} // namespace regproof::targets
