// What a vector instruction does element by element, for those that have a
// length. The elements below the length are *active*, and the rest the *tail*.

#ifndef REGPROOF_TARGETS_ELEMENTFORM_H
#define REGPROOF_TARGETS_ELEMENTFORM_H

#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"

namespace regproof::targets {

/// What is known of a length, whatever the size of the registers.
struct LengthBounds {
  uint32_t AtLeast = 0, AtMost = UINT32_MAX;
  /// The logarithm of the bits that a register has for each element that fits.
  int Ratio = 0;
  /// Whether as many are active as fit.
  bool IsFull = false;
};

struct ElementInput {
  /// An operand. In the model, an argument.
  unsigned Index = 0;
  /// Of an element; and how many vectors it holds side by side.
  unsigned Bits = 0, Fields = 1;
  /// Whether the operation reads its active elements, or just its first.
  bool IsRead = false, IsFirstRead = false;
  /// Whether it gives the result's tail, and the elements that the mask leaves
  /// out. Where no input does, those are undefined.
  bool FillsTail = false, FillsMasked = false;
  bool IsMask = false;
};

struct ElementForm {
  /// If not 0, each active element of the result has so many bits, and hangs on
  /// just the same element of each input.
  unsigned Bits = 0;
  /// Together they name that function, with or without a mask.
  llvm::StringRef Operation;
  llvm::SmallVector<int64_t, 3> Numbers;
  /// Whether it is the identity, and whether the result has room for a tail.
  bool Moves = false, HasTail = true;
  /// If not 0, it only loads or stores whole registers, at an address that must
  /// be a multiple of this. Inputs then lists all that matter.
  unsigned WholeAlignment = 0;
  /// Any other input is read whole.
  llvm::SmallVector<ElementInput, 4> Inputs;
  LengthBounds Length;
  /// Which of its ControlInputs is the length. In the model, an argument.
  unsigned LengthIndex = 0;
};

} // namespace regproof::targets

#endif
