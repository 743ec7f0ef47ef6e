// Where LLVM's physical registers lie in a RegisterBytes.

#ifndef REGPROOF_EXECUTE_FINISH_PLACES_H
#define REGPROOF_EXECUTE_FINISH_PLACES_H

#include "execute/Object.h"
#include "targets/RegisterLayout.h"

namespace regproof::execute {

class Places {
public:
  Places(const targets::RegisterLayout &Bits, const targets::SignalFrame &Frame)
      : Bits(Bits), Frame(Frame) {}

  /// Where the register of \p Cell starts, if a run sees it.
  std::optional<unsigned> slotOf(unsigned Cell) const;
  ByteSet bytesOf(llvm::MCRegister R) const;
  /// The ones that a value in \p R has above it, if it is NaN-boxed.
  ByteSet boxOf(llvm::MCRegister R) const;
  /// Adds \p R to \p List, but of a vector register no more than the low
  /// \p VectorBytes.
  void addTo(SliceList &List, llvm::MCRegister R,
             unsigned VectorBytes = ~0U) const;
  /// What a call with this register mask does not preserve.
  ByteSet clobberedBy(const uint32_t *Mask) const;

  const targets::RegisterLayout &Bits;

private:
  const targets::SignalFrame &Frame;
};

} // namespace regproof::execute

#endif
