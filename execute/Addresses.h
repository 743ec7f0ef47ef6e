// The address space in which code under test runs. It is the same on all
// targets and for both sides of a step, so that their pointers compare.

#ifndef REGPROOF_EXECUTE_ADDRESSES_H
#define REGPROOF_EXECUTE_ADDRESSES_H

#include <cstdint>

namespace regproof::execute {

struct AddressRange {
  uint64_t Begin = 0, End = 0;

  constexpr uint64_t size() const { return End - Begin; }
  constexpr bool contains(uint64_t Address) const {
    return Address - Begin < size();
  }
};

namespace addresses {

constexpr uint64_t PageSize = 4096;

/// Where a function returns to. Nothing is there.
constexpr uint64_t Caller = 0xf000;

/// A page in this range comes to be when it is touched, unless it is in Code or
/// in Guard.
constexpr AddressRange OnDemand{0x0010'0000, 0x3d00'0000};
/// Where generated pointers lead. It is so large that two hardly ever overlap,
/// which alias analysis may have ruled out.
constexpr AddressRange Pointees{0x0100'0000, 0x0f00'0000};
constexpr AddressRange Code{0x1000'0000, 0x1100'0000};
constexpr AddressRange Globals{0x1100'0000, 0x3000'0000};
constexpr uint64_t Thread = 0x3200'0000;

/// The stack pointer before the call. Frames lie below it, and arguments above.
constexpr uint64_t CallFrame = 0x3800'0000;
constexpr AddressRange Frames{0x3700'0000, CallFrame};
constexpr AddressRange Guard{CallFrame + PageSize, CallFrame + 2 * PageSize};
/// Where local objects are put if the function has no frame yet. Both sides
/// then have them in the same place, whatever each spills.
constexpr AddressRange Locals{Guard.End, 0x3900'0000};
constexpr AddressRange Stack{Frames.Begin, Locals.End};

/// What the driver shares with us, and where in that its commands are.
constexpr AddressRange Shared{0x3e00'0000, 0x3e04'0000};
constexpr uint64_t Commands = Shared.Begin + 256;

} // namespace addresses
} // namespace regproof::execute

#endif
