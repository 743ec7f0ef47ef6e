// The registers that a run sets and reads, as bytes: the general ones, the low
// 128 bits of the vector ones, and the flags.

#ifndef REGPROOF_EXECUTE_REGISTERS_H
#define REGPROOF_EXECUTE_REGISTERS_H

#include "llvm/ADT/ArrayRef.h"
#include <array>
#include <bitset>
#include <cstdint>
#include <cstring>

namespace regproof::execute {

/// At most a word of a register.
struct RegisterSlice {
  /// LLVM's number of the register, and where in it the slice starts.
  uint16_t Register, FirstBit;
  /// Its bytes in a RegisterBytes.
  uint16_t At, Size;

  bool operator==(const RegisterSlice &) const = default;
};

/// Each register has a slot, by its encoding. See also
/// SignalFrame::HoldsFloats.
struct RegisterBytes {
  static constexpr unsigned SlotSize = 16;
  static constexpr unsigned General = 0, Vectors = 32 * SlotSize,
                            Flags = 64 * SlotSize, Size = Flags + SlotSize;

  std::array<uint8_t, Size> Bytes{};

  uint64_t valueOf(RegisterSlice S) const {
    uint64_t Value = 0;
    std::memcpy(&Value, &Bytes[S.At], S.Size);
    return Value;
  }
};

/// Some bytes of a RegisterBytes.
using ByteSet = std::bitset<RegisterBytes::Size>;

/// The registers that an event shows. It holds no pointer, since it goes from
/// one process to another.
class SliceList {
public:
  llvm::ArrayRef<RegisterSlice> slices() const { return {All.data(), Count}; }
  void add(RegisterSlice S) {
    if (Count == All.size())
      HidesSome = true;
    else
      All[Count++] = S;
  }

  SliceList commonWith(const SliceList &Other) const {
    SliceList Both;
    Both.HidesSome = HidesSome || Other.HidesSome;
    for (RegisterSlice S : slices())
      if (llvm::is_contained(Other.slices(), S))
        Both.add(S);
    return Both;
  }

  /// Whether it should have bits that a RegisterBytes lacks.
  bool HidesSome = false;

private:
  std::array<RegisterSlice, 48> All{};
  unsigned Count = 0;
};

} // namespace regproof::execute

#endif
