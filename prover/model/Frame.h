// What a program says of its stack frame.

#ifndef REGPROOF_PROVER_MODEL_FRAME_H
#define REGPROOF_PROVER_MODEL_FRAME_H

#include "prover/model/Graph.h"

namespace regproof::prover {

/// A stack object that is not at a fixed place from the start.
struct LocalObject {
  /// In bytes; 0 if it is not known until the function runs.
  uint64_t Size = 0;
  /// Its address plus Skew is a multiple of Alignment.
  uint64_t Alignment = 1, Skew = 0;
  /// Objects of different kinds, such as scalable ones, lie apart. NoId for one
  /// that no Local node can name: it is dead, a spill slot, or part of another.
  uint32_t Kind = 0;
  /// Whether a Local node names it.
  bool IsUsed = false;

  /// Where LLVM says that it lies, which only guides the search: in the object
  /// Host if it has one, else from the frame's address once that is laid out.
  uint32_t Host = NoId;
  int64_t Offset = 0;
};

/// Part of the stack that a Symbol node names: a fixed object, or the arguments
/// of all calls that pass so many bytes. Areas may overlap each other.
struct StackArea {
  uint64_t Label;
  uint64_t Size;
  /// From the frame's address. The frame's layout decides that of arguments.
  std::optional<int64_t> Offset;

  bool operator==(const StackArea &) const = default;
};

/// A stack object that only spills and the prologue use.
struct SpillSlot {
  int Index;
  uint64_t Size, Alignment;
  /// As LocalObject's.
  int64_t Offset;
  /// Whether it holds a callee-saved register.
  bool IsForSaving;
};

/// How an unwinder finds the caller from the instructions up to the next such
/// rule.
struct UnwindRule {
  InstrId From;
  /// The frame's address is what Base holds, plus Offset. NoId where no
  /// unwinder looks.
  CellId Base = NoId;
  int64_t Offset = 0;

  struct SavedCell {
    CellId Cell;
    uint16_t Width;
    /// From the frame's address.
    int64_t Offset;
  };
  /// Ordered by cell.
  llvm::SmallVector<SavedCell, 6> Saved;
  /// Whether the function writes a callee-saved register that is not among
  /// those.
  bool OmitsSaved = false;
};

/// Keeps sums of offsets and sizes far from overflow, even in 32 bits.
constexpr int64_t MaxFrame = int64_t(1) << 30;

/// What a proof across the laying out of the frame needs. The frame's address
/// is what the stack pointer held before the call, as for DWARF.
struct FrameRules {
  /// Whether a call may, so that no path tells which objects are alive.
  bool ReturnsTwice = false;
  /// Whether an unwinder may write an object that no instruction has named.
  bool HasFunclets = false;
  bool IsLaidOut = false;
  /// Why there can be no such proof, if there cannot.
  llvm::StringRef Refusal;

  CellId StackPointer = NoId;
  /// Where in a call's results the stack pointer is.
  uint32_t StackPointerResult = 0;
  /// In bytes: what a call pushes; what the stack pointer is a multiple of at a
  /// call, and at all times; and how far below it data is safe.
  unsigned ReturnAddressSize = 0, CallAlignment = 1, LeastAlignment = 1,
           RedZone = 0;
  /// How large the frame may be before the prologue must probe it.
  uint64_t UnprobedSize = MaxFrame;
  /// The most that an object or an argument asks for.
  uint64_t MostAlignment = 1;

  /// The rest of this group is for a frame that is not laid out.
  std::vector<StackArea> Areas;
  /// Whether an address in the frame is used other than to load or store.
  bool Escapes = false;

  /// The rest is for one that is.
  std::vector<SpillSlot> Slots;
  /// What LLVM says that the prologue allocates.
  uint64_t Size = 0;
  /// The stack pointer if there is no other, and the label of its writes.
  CellId FramePointer = NoId;
  uint64_t FramePointerWrite = 0;
  /// NoId if a call pushes the return address.
  CellId Link = NoId;
  /// Whether the frame pointer must point to where the caller's is saved, just
  /// below the return address.
  bool ChainsFrames = false;
  /// In bytes, how far above that place it points instead.
  unsigned AboveRecord = 0;
  /// Ordered by From. Empty if the function needs no unwind tables.
  std::vector<UnwindRule> Unwinding;
  /// The instructions that write a callee-saved register, if an unwinder may
  /// look at any moment. In order.
  std::vector<InstrId> SavedWrites;
  /// Whether its unwind tables are made from the prologue's instructions.
  bool UnwindsByPrologue = false;
  /// If the prologue must sign the return address: the labels of the events
  /// that sign it and that authenticate it.
  std::optional<std::pair<uint64_t, uint64_t>> Signing;

  bool signs(const Node &N) const {
    return Signing && N.Does == Effect::Other && N.Payload == Signing->first;
  }
  bool authenticates(const Node &N) const {
    return Signing && N.Does == Effect::Other && N.Payload == Signing->second;
  }
  /// Null if no unwinder looks at instruction \p At.
  const UnwindRule *ruleAt(InstrId At) const {
    auto Next = llvm::partition_point(
        Unwinding, [&](const UnwindRule &R) { return R.From <= At; });
    return Next == Unwinding.begin() || Next[-1].Base == NoId ? nullptr
                                                              : &Next[-1];
  }
  void addArea(const StackArea &New) {
    if (!llvm::is_contained(Areas, New))
      Areas.push_back(New);
  }
};

} // namespace regproof::prover

#endif
