// Replaces each PHI by copies through a register of its own.
//
//   bb.0: ...                                bb.0: ...; %in = COPY %a
//   bb.1: ...                          =>    bb.1: ...; %in = COPY %b
//   bb.2: %x = PHI %a, %bb.0, %b, %bb.1      bb.2: %x = COPY %in
//
// Nothing else reads %in, and no copy into it overwrites a source. So the PHIs
// of a block still act at once, and a value that outlives its PHI is not lost.

#ifndef REGPROOF_ENGINE_PHI_LOWER_H
#define REGPROOF_ENGINE_PHI_LOWER_H

#include "llvm/CodeGen/MachineFunction.h"

namespace regproof::engine {

struct Lowering {
  /// The new copies, those out of each PHI's register first.
  std::vector<llvm::MachineInstr *> Copies;
  /// The registers whose operands changed, each once.
  std::vector<llvm::Register> Changed;
};

Lowering lowerPhis(llvm::MachineFunction &MF);

} // namespace regproof::engine

#endif
