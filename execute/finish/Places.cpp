#include "execute/finish/Places.h"
#include "llvm/CodeGen/MachineOperand.h"

using namespace llvm;
using regproof::targets::Bank;
using regproof::targets::RegisterPart;

namespace regproof::execute {

std::optional<unsigned> Places::slotOf(unsigned Cell) const {
  if (Cell == Bits.flagsCell())
    return RegisterBytes::Flags;
  unsigned Number = Bits.encoding(Cell);
  Bank In = Bits.parts(Bits.registersIn(Cell).front()).front().In;
  if (In == Bank::General && !Bits.isZeroCell(Cell) &&
      Number < Frame.General.size() && Frame.General[Number])
    return RegisterBytes::General + Number * RegisterBytes::SlotSize;
  if (In == (Frame.HoldsFloats ? Bank::Float : Bank::Vector) &&
      Number < Frame.NumVectors)
    return RegisterBytes::Vectors + Number * RegisterBytes::SlotSize;
  return std::nullopt;
}

ByteSet Places::bytesOf(MCRegister R) const {
  ByteSet Bytes;
  for (RegisterPart P : Bits.parts(R))
    if (std::optional<unsigned> Slot = slotOf(P.Cell)) {
      unsigned End =
          Slot == RegisterBytes::Flags ? 4 : (P.Offset + P.Width) / 8;
      for (unsigned At = P.Offset / 8;
           At < std::min(End, RegisterBytes::SlotSize); ++At)
        Bytes.set(*Slot + At);
    }
  return Bytes;
}

ByteSet Places::boxOf(MCRegister R) const {
  ByteSet Bytes;
  for (RegisterPart P : Bits.parts(R))
    if (Frame.HoldsFloats && P.In == Bank::Float)
      Bytes |= bytesOf(Bits.registersIn(P.Cell).front());
  return Bytes & ~bytesOf(R);
}

void Places::addTo(SliceList &List, MCRegister R, unsigned VectorBytes) const {
  unsigned FirstBit = 0;
  for (RegisterPart P : Bits.parts(R)) {
    std::optional<unsigned> Slot = slotOf(P.Cell);
    unsigned Size = divideCeil(P.Width, 8);
    if (Slot == RegisterBytes::Flags)
      Size = 4;
    else if (P.In == Bank::Vector)
      Size = std::min(Size, VectorBytes);
    unsigned Seen = Slot ? std::min(Size, RegisterBytes::SlotSize) : 0;
    List.HidesSome |= Seen != Size;
    for (unsigned At = 0; At < Seen; At += 8)
      List.add({uint16_t(R.id()), uint16_t(FirstBit + 8 * At),
                uint16_t(*Slot + P.Offset / 8 + At),
                uint16_t(std::min(Seen - At, 8U))});
    FirstBit += P.Width;
  }
}

ByteSet Places::clobberedBy(const uint32_t *Mask) const {
  ByteSet Clobbered, Kept;
  for (unsigned Cell : seq<unsigned>(Bits.cellWidths().size()))
    if (slotOf(Cell))
      for (MCRegister R : Bits.registersIn(Cell))
        (MachineOperand::clobbersPhysReg(Mask, R) ? Clobbered : Kept) |=
            bytesOf(R);
  return Clobbered & ~Kept;
}

} // namespace regproof::execute
