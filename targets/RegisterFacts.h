// What a target says of its registers, by the names that LLVM gives them.
// RegisterLayout works out the rest.

#ifndef REGPROOF_TARGETS_REGISTERFACTS_H
#define REGPROOF_TARGETS_REGISTERFACTS_H

#include "targets/Patterns.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"

namespace regproof::targets {

enum class Bank : uint8_t { Other, General, Vector, Mask, Float };

/// A class whose registers are cells.
struct CellClass {
  llvm::StringRef Name;
  unsigned Width;
  Bank In;
  /// Writing at least this many low bits clears the rest; 0 for never.
  unsigned ClearsFrom = 0;
  /// Whether writing a part overwrites the rest with something else than zeros.
  bool SpoilsRest = false;
};

/// A register or a class, and a number of bits.
struct NamedWidth {
  llvm::StringRef Name;
  unsigned Width;
};

struct RegisterFacts {
  /// With none, the layout follows from LLVM's sub-registers alone.
  llvm::SmallVector<CellClass, 4> Cells;
  /// How many bits an address has, if the triple's pointers may have fewer.
  unsigned AddressWidth = 0;
  /// The class whose first register holds the condition flags.
  llvm::StringRef FlagsClass;
  /// Where the hardware keeps each FlagBit that it has.
  llvm::ArrayRef<unsigned> FlagPositions;
  /// Patterns for the registers that read as zero, whatever is written.
  llvm::StringRef Zero;
  /// A reserved register that only records what the last instruction did.
  llvm::StringRef Status;
  /// Patterns for the reserved registers that no callee reads or keeps.
  llvm::StringRef LostInCalls;
  /// A register in a cell class that has no number of its own in instructions.
  llvm::StringRef Unnumbered;
  /// A register that overlaps those named `<Compound>_*`, though they are not
  /// its sub-registers.
  llvm::StringRef Compound;
  /// Registers outside the cell classes of which code sees only the low bits.
  llvm::SmallVector<NamedWidth, 1> NarrowRegisters;
  /// Whether a class may take only the low bits of its vector or mask
  /// registers.
  bool HasNarrowClasses = false;
  /// Classes whose values take fewer bits than LLVM gives as their size.
  llvm::SmallVector<NamedWidth, 0> NarrowValues;
  /// Classes of which an instruction reads fewer bits than a value takes.
  llvm::SmallVector<NamedWidth, 0> NarrowOperands;
  /// Patterns for the registers that are more than bits of their own.
  llvm::StringRef Unmodelled;
  /// How many bytes below the stack pointer no signal handler overwrites.
  unsigned RedZone = 0;
  /// Whether the frame pointer points above the saved one and the return
  /// address, and not at them.
  bool PointsAboveRecord = false;
  /// Whether the unwind tables take saved registers to lie in the order of
  /// their directives, whatever the offsets.
  bool UnwindsInOrder = false;
  /// Whether a pass of the target's own makes the CFI true in the order of the
  /// code.
  bool MendsCfi = false;
  /// Whether a function that is to be small has CFI only for its calls, even if
  /// it asks for asynchronous tables.
  bool ShortensCfi = false;
  /// Whether a symbol's offset is added after whatever its target flags ask
  /// for.
  bool AddsOffsetsLast = false;
  /// The registers that only some subtargets have. A register needs what its
  /// sub-registers do.
  llvm::ArrayRef<FeatureRow> Needs;
};

} // namespace regproof::targets

#endif
