// Distinct types for registers, register units and lanes.

#ifndef REGPROOF_ORACLE_SNAPSHOT_REGISTERS_H
#define REGPROOF_ORACLE_SNAPSHOT_REGISTERS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/bit.h"
#include <array>
#include <compare>
#include <cstdint>

namespace regproof::oracle {

/// A virtual or physical register, or none, in LLVM's numbering.
class Reg {
public:
  constexpr Reg() = default;
  constexpr explicit Reg(uint32_t Id) : Id(Id) {}
  static constexpr Reg virtualReg(unsigned Index) {
    return Reg(Index | VirtualBit);
  }

  constexpr uint32_t id() const { return Id; }
  constexpr bool isVirtual() const { return Id & VirtualBit; }
  constexpr bool isPhysical() const { return Id && !isVirtual(); }
  /// The number after `%`.
  constexpr unsigned virtualIndex() const { return Id & ~VirtualBit; }
  constexpr explicit operator bool() const { return Id; }
  constexpr auto operator<=>(const Reg &) const = default;

private:
  static constexpr uint32_t VirtualBit = 1U << 31;
  uint32_t Id = 0;
};

/// Parts of one register, in the target's lane numbering. Lanes are not bits:
/// the top half of an x86 `gr64` has no lane.
class Lanes {
public:
  constexpr Lanes() = default;
  constexpr explicit Lanes(uint64_t Mask) : Mask(Mask) {}
  static constexpr Lanes all() { return ~Lanes(); }

  constexpr uint64_t mask() const { return Mask; }
  constexpr explicit operator bool() const { return Mask; }
  constexpr bool operator==(const Lanes &) const = default;
  constexpr Lanes operator~() const { return Lanes(~Mask); }
  constexpr Lanes operator&(Lanes L) const { return Lanes(Mask & L.Mask); }
  constexpr Lanes operator|(Lanes L) const { return Lanes(Mask | L.Mask); }
  constexpr Lanes &operator&=(Lanes L) { return *this = *this & L; }
  constexpr Lanes &operator|=(Lanes L) { return *this = *this | L; }

private:
  uint64_t Mask = 0;
};

/// A register unit, in LLVM's numbering: two physical registers overlap when
/// they share one. Units are not bits: `$eax` and `$rax` have the same.
enum class Unit : uint16_t {};

constexpr unsigned index(Unit U) { return static_cast<unsigned>(U); }

/// A set of register units. Its size is fixed so that it is a plain value.
class UnitSet {
public:
  static constexpr unsigned Capacity = 384;

  UnitSet() = default;
  /// From the words of a bit vector that is indexed by unit.
  explicit UnitSet(llvm::ArrayRef<uint64_t> Bits) {
    std::copy(Bits.begin(), Bits.end(), Words.begin());
  }

  void insert(Unit U) { Words[index(U) / 64] |= bit(U); }
  void erase(Unit U) { Words[index(U) / 64] &= ~bit(U); }
  bool contains(Unit U) const { return Words[index(U) / 64] & bit(U); }
  bool empty() const { return *this == UnitSet(); }

  template <typename Fn> void forEach(Fn Visit) const {
    for (unsigned I = 0; I != Words.size(); ++I)
      for (uint64_t Rest = Words[I]; Rest; Rest &= Rest - 1)
        Visit(Unit(I * 64 + llvm::countr_zero(Rest)));
  }

  bool operator==(const UnitSet &Other) const {
    uint64_t Difference = 0;
    for (unsigned I = 0; I != Words.size(); ++I)
      Difference |= Words[I] ^ Other.Words[I];
    return !Difference;
  }
  UnitSet &operator|=(const UnitSet &Other) {
    for (unsigned I = 0; I != Words.size(); ++I)
      Words[I] |= Other.Words[I];
    return *this;
  }
  UnitSet &operator-=(const UnitSet &Other) {
    for (unsigned I = 0; I != Words.size(); ++I)
      Words[I] &= ~Other.Words[I];
    return *this;
  }
  friend UnitSet operator|(UnitSet A, const UnitSet &B) { return A |= B; }
  friend UnitSet operator-(UnitSet A, const UnitSet &B) { return A -= B; }
  friend UnitSet operator&(const UnitSet &A, const UnitSet &B) {
    return A - (A - B);
  }

private:
  static uint64_t bit(Unit U) { return uint64_t(1) << index(U) % 64; }
  std::array<uint64_t, Capacity / 64> Words{};
};

} // namespace regproof::oracle

#endif
