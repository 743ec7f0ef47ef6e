// A point in a function, as a plain number that compares in layout order.

#ifndef REGPROOF_ENGINE_INTERVALS_SLOT_H
#define REGPROOF_ENGINE_INTERVALS_SLOT_H

#include <compare>
#include <cstdint>

namespace regproof::engine {

/// Each block label and each instruction has a position, and each position has
/// four phases. A block ends at the label of the next.
class CodeSlot {
public:
  enum SlotPhase : uint32_t {
    Block,        ///< At a label, where merged values begin.
    EarlyClobber, ///< Early-clobber defs, and the reads that they replace.
    Register,     ///< Other reads, then other defs.
    Dead,         ///< Where a def that nothing reads ends.
  };
  static constexpr unsigned PositionBits = 30;

  constexpr CodeSlot() = default;
  constexpr CodeSlot(uint32_t Position, SlotPhase P)
      : Value(Position << 2 | P) {}

  constexpr uint32_t position() const { return Value >> 2; }
  constexpr SlotPhase phase() const { return SlotPhase(Value & 3); }
  constexpr CodeSlot with(SlotPhase P) const { return CodeSlot(position(), P); }
  constexpr auto operator<=>(const CodeSlot &) const = default;

private:
  uint32_t Value = 0;
};

} // namespace regproof::engine

#endif
