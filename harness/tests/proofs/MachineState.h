// The registers and memory of a run, by the prover's cells.

#ifndef REGPROOF_HARNESS_TESTS_PROOFS_MACHINESTATE_H
#define REGPROOF_HARNESS_TESTS_PROOFS_MACHINESTATE_H

#include "execute/finish/Places.h"
#include "execute/run/Pages.h"

namespace regproof::harness::test {

struct MachineState {
  static constexpr uint64_t MemoryBegin = execute::addresses::Pointees.Begin;
  static constexpr uint64_t MemorySize = 2 * execute::addresses::PageSize;

  const execute::Places &Where;
  execute::RegisterBytes Registers;
  std::vector<uint8_t> Memory = std::vector<uint8_t>(MemorySize);

  /// How many low bits of \p Cell a run sets and reads; 0 for none.
  unsigned visibleWidth(unsigned Cell) const {
    return Where.slotOf(Cell)
               ? std::min<unsigned>(Where.Bits.cellWidths()[Cell], 128)
               : 0;
  }

  llvm::APInt cell(unsigned Cell) const {
    llvm::APInt Value(visibleWidth(Cell), 0);
    const uint8_t *Bytes = &Registers.Bytes[*Where.slotOf(Cell)];
    if (Cell != Where.Bits.flagsCell())
      llvm::LoadIntFromMemory(Value, Bytes, Value.getBitWidth() / 8);
    else
      for (auto [Flag, Position] : llvm::enumerate(Where.Bits.FlagPositions))
        Value.setBitVal(Flag, Bytes[Position / 8] >> Position % 8 & 1);
    return Value;
  }
};

} // namespace regproof::harness::test

#endif
