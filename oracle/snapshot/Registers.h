// Distinct types for registers, register units and lanes.

#ifndef REGPROOF_ORACLE_SNAPSHOT_REGISTERS_H
#define REGPROOF_ORACLE_SNAPSHOT_REGISTERS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/bit.h"
#include <array>
#include <compare>
#include <cstdint>
#include <vector>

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

/// A set of register units. Those of most targets fit its inline words, and
/// then no operation allocates or leaves this header.
class UnitSet {
public:
  UnitSet() = default;
  /// From the words of a bit vector that is indexed by unit.
  explicit UnitSet(llvm::ArrayRef<uint64_t> Bits);

  void insert(Unit U) {
    if (isInline(U))
      Words[index(U) / 64] |= bit(U);
    else
      setBeyond(U, true);
  }
  void erase(Unit U) {
    if (isInline(U))
      Words[index(U) / 64] &= ~bit(U);
    else
      setBeyond(U, false);
  }
  bool contains(Unit U) const { return word(index(U) / 64) & bit(U); }
  bool empty() const { return *this == UnitSet(); }

  template <typename Fn> void forEach(Fn Visit) const {
    for (unsigned I = 0; I != NumInline + Beyond.size(); ++I)
      for (uint64_t Rest = word(I); Rest; Rest &= Rest - 1)
        Visit(Unit(I * 64 + llvm::countr_zero(Rest)));
  }

  bool operator==(const UnitSet &Other) const {
    uint64_t Difference = 0;
    for (unsigned I = 0; I != NumInline; ++I)
      Difference |= Words[I] ^ Other.Words[I];
    return !Difference && Beyond == Other.Beyond;
  }
  UnitSet &operator|=(const UnitSet &Other) {
    for (unsigned I = 0; I != NumInline; ++I)
      Words[I] |= Other.Words[I];
    if (!Other.Beyond.empty())
      addBeyond(Other);
    return *this;
  }
  UnitSet &operator-=(const UnitSet &Other) {
    for (unsigned I = 0; I != NumInline; ++I)
      Words[I] &= ~Other.Words[I];
    if (!Beyond.empty())
      removeBeyond(Other);
    return *this;
  }
  friend UnitSet operator|(UnitSet A, const UnitSet &B) {
    A |= B;
    return A;
  }
  friend UnitSet operator-(UnitSet A, const UnitSet &B) {
    A -= B;
    return A;
  }
  friend UnitSet operator&(const UnitSet &A, const UnitSet &B) {
    UnitSet Both = A.Beyond.empty() ? UnitSet() : A - (A - B);
    for (unsigned I = 0; I != NumInline; ++I)
      Both.Words[I] = A.Words[I] & B.Words[I];
    return Both;
  }

private:
  static constexpr unsigned NumInline = 6;
  static bool isInline(Unit U) { return index(U) < NumInline * 64; }
  static uint64_t bit(Unit U) { return uint64_t(1) << index(U) % 64; }
  uint64_t word(unsigned I) const {
    return I < NumInline                   ? Words[I]
           : I - NumInline < Beyond.size() ? Beyond[I - NumInline]
                                           : 0;
  }
  void setBeyond(Unit U, bool IsMember);
  void addBeyond(const UnitSet &Other);
  void removeBeyond(const UnitSet &Other);
  void trim();

  std::array<uint64_t, NumInline> Words{};
  /// The words that follow. The last is never zero, so equal sets have equal
  /// words.
  std::vector<uint64_t> Beyond;
};

} // namespace regproof::oracle

#endif
