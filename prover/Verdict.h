// What the prover answers.

#ifndef REGPROOF_PROVER_VERDICT_H
#define REGPROOF_PROVER_VERDICT_H

#include "prover/model/Graph.h"
#include "llvm/ADT/APInt.h"
#include <map>
#include <optional>

namespace regproof::prover {

/// Addresses that a caller can provide memory at.
struct MemoryWindow {
  uint64_t Begin = 0, Size = 0;
};

/// An instruction, and the register that it reads if one is to blame.
struct Culprit {
  InstrId Instr = NoId;
  Reg Reads;
};

/// An uninterpreted instruction of After that a difference goes through. Z3
/// takes it to heed every bit of its input, which it may not.
struct Hinge {
  Culprit At;
  /// Those of the register's that can differ.
  llvm::APInt Bits;
};

struct Counterexample {
  /// From the entry to the segment where the programs differ.
  std::vector<SegmentId> Path;
  /// The entry values that matter, by cell and index of the 64-bit word.
  std::map<std::pair<CellId, unsigned>, uint64_t> Inputs;
  /// The bytes that loads find, by address.
  std::map<uint64_t, uint8_t> Memory;
  /// What the event observes on each side. Empty if an event is missing.
  std::optional<llvm::APInt> Before, After;
  /// The lowest run of bits of that value which can differ.
  unsigned FirstBit = 0, LastBit = 0;
  /// Whether it rests on exact meanings and defined bits alone, so that running
  /// the code must show it.
  bool IsExact = false;
  /// Whether every input takes its path, and it rests on defined bits alone.
  /// Runs on many inputs then tell whether an uninterpreted instruction heeds
  /// the bits that differ.
  bool IsTestable = false;
  std::optional<Hinge> HangsOn;
};

struct Verdict {
  enum : uint8_t { Proved, Refuted, Unknown } Is = Unknown;
  /// A short stable tag.
  llvm::StringRef Rule;
  /// What went wrong, as a clause.
  llvm::StringRef Reason;
  /// The event that differs, or failing that the place where the proof ended.
  Culprit Before, After;
  /// The instruction furthest from the event whose input differs.
  Culprit BeforeCause, AfterCause;
  /// The cell that differs, if the event observes it without naming it.
  CellId ObservedCell = NoId;
  std::optional<Counterexample> Witness;
  /// Whether Z3 was asked, other than for an audit.
  bool NeededZ3 = false;
  /// Whether the search met values in After where Before has undefined bits.
  bool FillsUndefined = false;
};

} // namespace regproof::prover

#endif
