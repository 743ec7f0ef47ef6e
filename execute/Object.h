// One side of a step as machine code, and what a run must know of it.

#ifndef REGPROOF_EXECUTE_OBJECT_H
#define REGPROOF_EXECUTE_OBJECT_H

#include "execute/Addresses.h"
#include "execute/Registers.h"
#include "oracle/snapshot/Snapshot.h"
#include "targets/Driver.h"
#include <string>
#include <vector>

namespace regproof::execute {

constexpr unsigned NoLabel = ~0U;

/// A place in the code that means something to a run.
struct CodeMark {
  enum : uint8_t {
    /// The start of Block.
    BlockStart,
    /// Where a call returns to.
    Call,
    /// It has no label: the callee tells which it was.
    TailCall,
    /// A no-op before an instruction for which Clobbers are undefined.
    Undefined,
    /// A no-op after one that may have cleared Clobbers, as a 32-bit write does
    /// the top half. MIR does not say whether code relies on that.
    Cleared,
    /// A no-op at the end of a block that has no way out.
    DeadEnd,
  } Is;
  unsigned Label = NoLabel;
  /// Indexes the blocks of the snapshot.
  unsigned Block = 0;

  /// The rest is about calls.
  unsigned LandingPad = NoLabel;
  /// The hash of the callee's name; 0 for an indirect call.
  uint64_t Callee = 0;
  /// How many bytes of arguments are known to be on the stack, and how many the
  /// callee pops.
  unsigned StackBytes = 0, Pops = 0;
  SliceList Arguments;
  ByteSet Results, Clobbers;
  /// See RunDriver::ExtendsWords.
  bool HasExtendedResult = false;
  bool MayWriteMemory = true;
};

/// An instruction that reads or writes memory other than a spill slot.
struct AccessMark {
  unsigned Label = NoLabel;
  /// Of the next place in its block that can hold a trap, if there is one.
  unsigned NextLabel = NoLabel;
  /// The instruction of the snapshot with the same memory operands, if any.
  oracle::InstrId Instr = oracle::NoId;
  /// In bytes. The size is 0 if it is not known.
  unsigned Size = 0, Alignment = 1;
  bool Loads = false, Stores = false;
  /// What LLVM was promised of the load.
  bool CannotFault = false, IsInvariant = false;
};

/// A stack object of the source program, as opposed to a spill slot.
struct PlacedLocal {
  int Index;
  AddressRange Bytes;
};

/// The earliest part of the backend that a function has yet to go through.
enum class BackendPart : uint8_t { SSA, Allocation, Framing, Late };

/// How a function meets its caller.
struct Interface {
  BackendPart Needs = BackendPart::Late;
  ByteSet Inputs;
  /// What a landing pad finds defined.
  ByteSet Exception;
  SliceList Results, Saved;
  /// If the code is one instruction: the operand in question.
  SliceList Probed;
  bool HasFloats = false;
  /// Whether some argument is as RunDriver::ExtendsWords says.
  bool HasExtendedInputs = false;
  /// A digest of the floating-point code whose results may change with its
  /// form, as under fast-math flags; 0 if there is none.
  uint64_t LooseFloats = 0;
  /// A digest of its accesses and calls, in their order and their blocks.
  uint64_t AccessOrder = 0;
  /// The size of the frame that we have laid out, if the code reads the stack
  /// pointer and so can tell; else 0.
  uint64_t SeenFrameSize = 0;
  /// Whether it has an object of variable size. No run fixes where that lies,
  /// what it holds at first, or that accesses keep within it.
  bool HasAlloca = false;
  bool NeverReturns = false;
};

/// What runs the code.
struct Processor {
  targets::RunDriver Driver;
  bool IsNative = false;
  unsigned WordSize = 0;
  /// The bits of the flags register that are condition flags.
  uint32_t ConditionFlags = 0;
};

struct Object {
  Processor On;
  /// The function's symbol. Label N is the symbol `<Name>.N`.
  std::string Name;
  std::string Elf;
  Interface Outside;
  std::vector<CodeMark> Marks;
  std::vector<AccessMark> Accesses;
  std::vector<PlacedLocal> Locals;
  /// The passes that finished it.
  std::vector<std::string> Passes;
};

} // namespace regproof::execute

#endif
