// Makes a function's liveness valid again after arbitrary edits. The generator,
// the mutator and the reducer all edit freely and then call this.

#ifndef REGPROOF_TRIAGE_EDIT_REPAIR_H
#define REGPROOF_TRIAGE_EDIT_REPAIR_H

#include "harness/capture/Capturer.h"

namespace regproof::triage {

/// Makes an input of each virtual register that a path reads before any def,
/// where a physical one can bring it in. \returns whether there was any.
bool supplyInputs(llvm::MachineFunction &MF, harness::Capturer &Captures);

/// Afterwards a def reaches each read on every path or the read says `undef`,
/// each virtual register is one web, and none has a wrong kill or dead flag.
void repairVirtRegs(llvm::MachineFunction &MF, harness::Capturer &Captures);

/// Takes out of live-in lists what a predecessor does not provide, and marks
/// `undef` the reads of physical registers that are then wholly undefined.
void repairPhysRegs(llvm::MachineFunction &MF);

/// Forgets all live-in lists and flags of physical registers, and works them
/// out afresh. A read of a partly undefined register gets an IMPLICIT_DEF.
/// While there are virtual registers, allocatable ones are live into the entry
/// alone.
void recomputePhysRegs(llvm::MachineFunction &MF);

} // namespace regproof::triage

#endif
