// What it takes to run a target's code under Linux.
//
// A driver is a small program in the target's assembly. It maps file 3 at the
// address `shared`, for `shared_size` bytes, sets the thread pointer to
// `thread`, and then makes the system calls that are listed at `commands`: each
// a number and six arguments, up to the number 0, where it traps. Its signal
// handler puts its three arguments at `shared`, writes a byte to file 0, waits
// for one, and goes through the list again, with the stack as rt_sigreturn
// wants it. It exits if a call fails.
//
// So the code under test is steered wholly through its signal frame.

#ifndef REGPROOF_TARGETS_DRIVER_H
#define REGPROOF_TARGETS_DRIVER_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include <optional>

namespace llvm {
class MachineInstr;
} // namespace llvm

namespace regproof::targets {

/// Byte offsets in the kernel's ucontext_t.
struct SignalFrame {
  /// By encoding. 0 for the stack pointer and for the program counter.
  llvm::ArrayRef<uint16_t> General;
  uint16_t StackPointer, ProgramCounter;
  /// 0 if the target has no flags.
  uint16_t Flags;
  /// The first vector register, and how many of which size there are.
  uint16_t Vectors, NumVectors, VectorSize;
  /// If not 0, Vectors counts from where the pointer at this offset leads.
  uint16_t VectorsPointer = 0;
  /// The bits of Flags that depend on the place in the code, and those of them
  /// that a jump to an odd address sets.
  uint32_t PlaceFlags = 0, OddFlags = 0;
  /// Whether float registers stand in the place of the vector registers. A
  /// narrow value in one is NaN-boxed: it has ones above it.
  bool HoldsFloats = false;
};

struct SystemCalls {
  /// On a 32-bit target Map is mmap2.
  unsigned Map, Unmap, SigAction, SigAltStack, SigReturn;
};

/// A pass of the unoptimized pipeline that code may not need.
struct SparedPass {
  /// Patterns for its name, and for the opcodes that show that it has run.
  llvm::StringLiteral Names, Leaves = "*";
};

/// Code that a run would get wrong.
struct Unrunnable {
  /// Patterns for its opcodes.
  llvm::StringRef Opcodes, Reason;
};

struct RunDriver {
  /// Defines `regproof_start` and `regproof_handler`.
  llvm::StringRef Assembly;
  /// The emulator and its options, for a host that cannot run the code itself.
  llvm::StringRef Emulator;
  SignalFrame Frame;
  SystemCalls Calls;
  /// An instruction that traps, of the size of LLVM's no-op, and no longer than
  /// any other.
  llvm::StringRef Trap;
  /// Patterns for the opcodes that call the system.
  llvm::StringRef AsksSystem;
  llvm::ArrayRef<SparedPass> Spared;
  /// By encoding. Without one, a call pushes its return address.
  std::optional<unsigned> LinkRegister;
  /// Whether Frame holds only under the emulator.
  bool IsAlwaysEmulated = false;
  /// Whether one jumps to this code by an odd address, as to Thumb's.
  bool HasOddAddresses = false;
  /// Whether passes rely on a `signext` or `zeroext` value to have the sign of
  /// its low 32 bits above them.
  bool ExtendsWords = false;
  llvm::SmallVector<Unrunnable, 0> Refused;
  /// A pass of the optimized pipeline that must follow the prologue, if there
  /// is an instruction that cannot be encoded without it.
  llvm::StringRef Mender;
  bool (*NeedsMender)(const llvm::MachineInstr &) = nullptr;
};

} // namespace regproof::targets

#endif
