// Makes generated registers keep what a calling convention promises of the bits
// above a narrow value.

#ifndef REGPROOF_EXECUTE_RUN_CONVENTIONS_H
#define REGPROOF_EXECUTE_RUN_CONVENTIONS_H

#include "execute/Registers.h"

namespace regproof::execute {

/// Puts ones above each float of which only the low bytes are \p Known. It
/// would else be read as a NaN, and all runs would agree.
inline void boxFloats(RegisterBytes &Registers, const ByteSet &Known) {
  for (unsigned At = RegisterBytes::Vectors; At != RegisterBytes::Flags; ++At)
    if (!Known[At] && Known[At - At % RegisterBytes::SlotSize])
      Registers.Bytes[At] = 0xff;
}

/// Extends the sign of the low 32 bits of each general register in \p Which.
inline void extendWords(RegisterBytes &Registers, const ByteSet &Which) {
  for (unsigned At = RegisterBytes::General; At != RegisterBytes::Vectors;
       At += RegisterBytes::SlotSize)
    if (Which[At])
      std::memset(&Registers.Bytes[At + 4],
                  Registers.Bytes[At + 3] & 0x80 ? 0xff : 0, 4);
}

} // namespace regproof::execute

#endif
