// Machine code that is valid, but that no compilation of IR gives a pass. A
// fault that needs it is real, and matters least.

#ifndef REGPROOF_FUZZ_GENERATE_EXOTIC_H
#define REGPROOF_FUZZ_GENERATE_EXOTIC_H

#include "harness/input/Recipe.h"
#include "targets/Dialects.h"

namespace llvm {
class MachineFunction;
class MachineInstr;
} // namespace llvm

namespace regproof::fuzz {

constexpr llvm::StringLiteral ForcedLanes = "-enable-subreg-liveness",
                              FewRegisters = "-stress-regalloc=5",
                              SpillChains = "-enable-spill-copy-elim";
/// With these, small functions reach the coalescer's code for large ones.
constexpr llvm::StringLiteral LowCutOffs[] = {
    "-large-interval-size-threshold=2", "-large-interval-freq-threshold=2",
    "-late-remat-update-threshold=1", "-join-splitedges"};

/// Whether no pass would put \p Opcode into \p MF.
bool isExoticOpcode(unsigned Opcode, const llvm::MachineFunction &MF,
                    const targets::Dialect &Target);

/// The init-undef pass sees to it that no allocator meets this.
bool clobbersEarlyWithUndef(const llvm::MachineInstr &MI);

/// What is exotic about giving \p MF to \p How, as a noun phrase; empty if
/// nothing is.
std::string whatIsExotic(const llvm::MachineFunction &MF,
                         const harness::Recipe &How,
                         const targets::Dialect &Target);

} // namespace regproof::fuzz

#endif
