// The x87 stack. Until the stackifier has run, pseudo-instructions name the
// registers `$fp0` to `$fp7`. Afterwards the same cells stand for `$st0` to
// `$st7`, so a push or a pop only moves bits, and a call's results are where
// they were.

#ifndef REGPROOF_TARGETS_X86_FLOATSTACK_H
#define REGPROOF_TARGETS_X86_FLOATSTACK_H

#include "llvm/ADT/StringRef.h"
#include <optional>
#include <string>

namespace regproof::targets::x86 {

constexpr unsigned StackSize = 8;

/// What a pseudo-instruction has in common with those that it may become.
struct FloatOpcode {
  enum Does : uint8_t {
    Constant,
    Load,
    Store,
    Unary,
    Binary,
    Test,    ///< Sets the status by one value.
    Compare, ///< Sets the status or the flags by two.
    Choose,
    Copy,
    Exchange,
  } Is = Constant;
  /// Such as `SUB`, or the condition of a move.
  llvm::StringRef Operation;
  /// The format in memory: `F32`, `I16` and so on. Empty if there is none.
  std::string Format;
  bool IsStacked = false;
  /// Whether its inputs have changed places, and whether the result goes to the
  /// operand and not to the top.
  bool IsReversed = false, WritesOperand = false;
  bool SetsFlags = false;
  unsigned Pushes = 0, Pops = 0;
};

std::optional<FloatOpcode> readFloatOpcode(llvm::StringRef Name);

} // namespace regproof::targets::x86

#endif
