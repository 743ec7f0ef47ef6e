// A point in a function, as a plain number that compares in layout order.

#ifndef REGPROOF_ENGINE_INTERVALS_SLOT_H
#define REGPROOF_ENGINE_INTERVALS_SLOT_H

#include <compare>
#include <cstdint>

namespace regproof::engine {

/// Each block label and each instruction has a position, and each position has
/// four phases. A block ends at the label of the next.
class Slot {
public:
  enum Phase : uint32_t {
    Block,        ///< At a label, where merged values begin.
    EarlyClobber, ///< Early-clobber defs, and the reads that they replace.
    Register,     ///< Other reads, then other defs.
    Dead,         ///< Where a def that nothing reads ends.
  };
  static constexpr unsigned PositionBits = 30;

  constexpr Slot() = default;
  constexpr Slot(uint32_t Position, Phase P) : Value(Position << 2 | P) {}

  constexpr uint32_t position() const { return Value >> 2; }
  constexpr Phase phase() const { return Phase(Value & 3); }
  constexpr Slot with(Phase P) const { return Slot(position(), P); }
  constexpr auto operator<=>(const Slot &) const = default;

private:
  uint32_t Value = 0;
};

} // namespace regproof::engine

#endif
