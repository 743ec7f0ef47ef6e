// A driver is a program, in a target's assembly, that runs functions on given
// registers and memory. It needs no library, so it links without a toolchain.
//
// The program reads records from its input. For each it loads the registers,
// calls the function that the record names, stores the registers, and writes
// the record out. It expects the symbols `record`, `record_size` and
// `functions`, and the offsets below as `general`, `flags`, `function` and
// `vectors`.

#ifndef REGPROOF_TARGETS_DRIVER_H
#define REGPROOF_TARGETS_DRIVER_H

#include "llvm/ADT/StringRef.h"

namespace regproof::targets {

/// Byte offsets in a record. It starts with the arguments on the stack, which
/// grows down from there.
struct RecordLayout {
  /// 8 bytes for each register, by its encoding.
  static constexpr unsigned General = 256;
  static constexpr unsigned Flags = 512, Function = 520;
  /// 16 bytes for each register, by its encoding.
  static constexpr unsigned Vectors = 768;
  static constexpr unsigned Memory = 2048, Size = Memory + 8192;
  /// Where the record lies.
  static constexpr uint64_t Address = 0x10000000;
};

struct RunDriver {
  llvm::StringRef Assembly;
  /// The emulator and its options, for a host that cannot run the code itself.
  llvm::StringRef Emulator;
  /// By encoding: the general and the vector registers that it loads and
  /// stores.
  uint32_t GeneralMask = 0, VectorMask = 0;
  /// What llc needs in order to spill any register that the target has.
  llvm::StringRef ExtraFeatures;
};

} // namespace regproof::targets

#endif
