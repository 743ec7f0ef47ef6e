// What a function's CFI says at each instruction.
//
// Passes mean a directive to hold along the edges of the control-flow graph,
// but an unwinder reads them in the order of the code. Late passes add
// directives that make the two readings agree, and that change nothing in the
// first.

#ifndef REGPROOF_TARGETS_GENERIC_UNWIND_H
#define REGPROOF_TARGETS_GENERIC_UNWIND_H

#include "targets/Opcodes.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/CodeGen/MachineFunction.h"

namespace regproof::targets {

/// Null unless \p MI is CFI.
const llvm::MCCFIInstruction *directiveOf(const llvm::MachineInstr &MI);

/// Whether a directive must follow \p MI, or its expansion, since it signs or
/// authenticates the return address.
bool togglesSigning(const OpcodeTable &Opcodes, const llvm::MachineInstr &MI);

/// Registers have DWARF's numbers.
struct CfiState {
  /// The frame's address is what Base holds, plus Offset.
  unsigned Base = 0;
  int64_t Offset = 0;
  /// Where registers are saved, from that address. Ordered.
  llvm::SmallVector<std::pair<unsigned, int64_t>, 12> Saved;
  /// Whether the return address is signed.
  bool IsSigned = false;
  /// Whether a directive has had an effect that this does not show.
  bool IsPartial = false;

  /// An unwinder computes it, so a rule for it is never a mere restatement.
  unsigned StackPointer = ~0U;
  /// Tells apart the directives from the first escape on.
  size_t Escapes = 0;
  /// Whether any but an escape has made it partial.
  bool HasUnknown = false;

  bool operator==(const CfiState &) const = default;
};

class UnwindTables {
public:
  explicit UnwindTables(const llvm::MachineFunction &MF);

  /// Whether \p Directive changes nothing along the edges.
  bool restates(const llvm::MachineInstr &Directive) const {
    return Restating.contains(&Directive);
  }
  unsigned numRestating() const { return Restating.size(); }
  /// Tells whether two functions have the same such directives.
  llvm::hash_code digestOfRestating() const;
  /// Whether both readings agree at each instruction.
  bool agree() const;
  /// Whether all edges into a block bring one state.
  bool edgesAgree() const { return EdgesAgree; }
  const CfiState &initial() const { return Initial; }
  /// Nothing if \p MBB cannot be reached.
  const std::optional<CfiState> &
  onEntry(const llvm::MachineBasicBlock &MBB) const {
    return Entries[MBB.getNumber()];
  }
  CfiState after(const llvm::MachineInstr &MI, CfiState State) const;
  /// Visits, in the order of the code, each instruction that can be reached,
  /// with the state as it starts.
  void
  forEach(llvm::function_ref<void(const llvm::MachineInstr &, const CfiState &)>
              Visit) const;

private:
  /// The directive that \p MI is, or that its expansion will have.
  const llvm::MCCFIInstruction *effectOf(const llvm::MachineInstr &MI) const;

  const llvm::MachineFunction &MF;
  const OpcodeTable Opcodes;
  CfiState Initial;
  /// By the number of a block: the state as it starts, if it can be reached.
  std::vector<std::optional<CfiState>> Entries;
  /// Whether all edges into each block bring the same.
  bool EdgesAgree = true;
  llvm::SmallDenseSet<const llvm::MachineInstr *, 8> Restating;
};

} // namespace regproof::targets

#endif
