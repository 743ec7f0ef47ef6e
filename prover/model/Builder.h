// Writes a program one segment at a time, by executing it on symbolic cells.

#ifndef REGPROOF_PROVER_MODEL_BUILDER_H
#define REGPROOF_PROVER_MODEL_BUILDER_H

#include "prover/model/Program.h"

namespace regproof::prover {

class Builder {
public:
  /// \p P must be empty and outlive the builder.
  Builder(Program &P, llvm::ArrayRef<uint16_t> PhysicalWidths);

  Program &program() { return P; }
  Graph &terms() { return P.Terms; }
  CellId addCell(unsigned Width);
  unsigned width(CellId C) const { return P.Cells[C].Width; }

  SegmentId addSegment();
  /// Everything up to end() goes into \p S, which must be new.
  void begin(SegmentId S);
  /// Ends the current segment with edges to \p Succs.
  void end(llvm::ArrayRef<SegmentId> Succs);
  Segment &segment() { return P.Segments[Current]; }

  /// Names the instruction that the following nodes come from.
  void setOrigin(InstrId I, uintptr_t Identity);
  /// Until the next instruction, nodes get these flags.
  void setFrameFlags(bool IsFrameCode, bool MovesStack) {
    FrameFlags = {IsFrameCode, MovesStack};
  }
  /// Until the next instruction, reads freeze what they find, each cell once.
  void freezeReads(bool On) { Freezes = On; }
  /// Until the next instruction, operations carry this set of Promise. Returns
  /// the set before.
  uint32_t promise(uint32_t Set) { return std::exchange(Promises, Set); }

  Value read(CellId C, unsigned Offset, unsigned Width);
  void write(CellId C, unsigned Offset, Value V);

  /// Adds \p N at the current position, as an event if it is one. Freezes
  /// the arguments that may be undefined.
  NodeId add(Node N, llvm::ArrayRef<Value> Args = {});
  /// Lets the last event observe bits of \p C. Call in the order of cells.
  void observe(CellId C, unsigned Offset, unsigned Width);
  void observe(Observed Bits);

  /// New undefined bits.
  Value undefined(unsigned Width);
  /// As read, for an operand that says `undef`.
  Value readUndefined(CellId C, unsigned Offset, unsigned Width);
  /// An exact operation.
  Value compute(Op Kind, unsigned Width, llvm::ArrayRef<Value> Args,
                uint64_t Payload = 0);
  /// Of any width. If \p SparesCommon, bits that are the same either way are
  /// only passed on.
  Value select(Condition C, Value IfTrue, Value IfFalse,
               bool SparesCommon = false);
  /// The low 32 bits of \p V, and their sign in 32 more.
  Value word(Value V);
  /// \p V, where \p C is known to hold.
  Value assuming(Condition C, Value V);

private:
  struct CellState {
    Value Holds;
    SegmentId KnownIn = NoId;
    SegmentId WrittenIn = NoId;
  };

  Value whole(CellId C);
  bool mayBeUndefined(Value V);
  NodeId append(Node N, llvm::ArrayRef<Value> Args = {});
  Value freeze(Value V);
  Value freezeOnce(llvm::SmallVectorImpl<std::pair<CellId, Value>> &Known,
                   CellId C, Value Whole);

  Program &P;
  std::vector<CellState> State;
  llvm::SmallVector<CellId, 32> Written;
  SegmentId Current = 0;
  InstrId Origin = NoId;
  uintptr_t Hint = 0;
  uint32_t Promises = 0;
  bool Freezes = false;
  std::pair<bool, bool> FrameFlags;
  /// The segment's latest Undefined node, and how many of its fields are taken.
  NodeId Undefined = NoId;
  uint16_t UndefinedFields = 0;
  /// The cells that the current instruction has frozen, for plain operands and
  /// for those that say `undef`.
  llvm::SmallVector<std::pair<CellId, Value>, 4> Frozen, FrozenUndefined;
};

} // namespace regproof::prover

#endif
