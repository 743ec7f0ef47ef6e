// The condition flags and codes, which AArch64 has inherited.

#ifndef REGPROOF_TARGETS_ARM_CONDITIONS_H
#define REGPROOF_TARGETS_ARM_CONDITIONS_H

#include "targets/Meaning.h"

namespace regproof::targets::arm {

/// Of each FlagBit, in the status register.
inline constexpr unsigned FlagPositions[] = {31, 30, 29, 28};

/// The condition that is encoded as \p Code.
inline BitTest testCondition(SymbolicInstr &I, unsigned Code) {
  return I.test(I.flags(), [=](bool N, bool Z, bool C, bool V, bool) {
    std::array Even{Z, C, N, V, C && !Z, N == V, !Z && N == V};
    return Code >= 14 || Even[Code / 2] != (Code & 1);
  });
}

} // namespace regproof::targets::arm

#endif
