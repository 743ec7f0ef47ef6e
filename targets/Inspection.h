// What the checks of legality see of a function, and how they speak up. A check
// looks at one side of a pass only, and raises concerns. Whether one counts
// against the pass depends on those of the other side, and on its rule.

#ifndef REGPROOF_TARGETS_INSPECTION_H
#define REGPROOF_TARGETS_INSPECTION_H

#include "targets/Opcodes.h"
#include "targets/RegisterLayout.h"
#include "llvm/CodeGen/MachineFunction.h"

namespace llvm {
class MachineConstantPoolEntry;
class VirtRegMap;
} // namespace llvm

namespace regproof::targets {

/// What follows from how often each side raises a concern.
enum class Policy : uint8_t {
  Illegal,    ///< More than before is an error.
  Misencoded, ///< Likewise, and with any at all the model is untrue: unknown.
  Doubtful,   ///< More than before is unknown.
  Kept,       ///< Fewer than before is unknown.
  Fixed,      ///< Any difference is unknown.
  Unmodelled, ///< With any on either side, the step is unknown.
  Untrue,     ///< Likewise, even if the models differ.
  Assembled,  ///< More than before is unknown, unless the code assembles.
  Passing,    ///< With any, once the pass that mends it has run, it is unknown.
};

struct LegalityRule {
  /// Enters fingerprints, so it never changes.
  llvm::StringLiteral Name;
  Policy Is;
  /// What is wrong, if the policy objects.
  llvm::StringLiteral Clause;
  /// Whether it matters only that a key is raised, and not how often. A pass
  /// may then repeat what was there.
  bool IsSet = false;
  /// Whether the pass that lays out the frame is exempt. Its proof covers all
  /// that the rule is about.
  bool LapsesAtLayout = false;
  /// The pass that must leave no such concern, if LLVM lets earlier ones.
  llvm::StringLiteral MendedBy = "";
};

struct Concern {
  const LegalityRule &Rule;
  /// Null for the function as a whole.
  const llvm::MachineInstr *At = nullptr;
  /// Tells the concerns of one rule apart. It must survive what a pass may
  /// rightly do, and mean the same in any module.
  uint64_t Key = 0;
  /// How many times it counts.
  uint64_t Amount = 1;
  /// Ends the message. It must outlive the function.
  llvm::StringRef Detail;
  /// Whether it only excuses the same concern on the other side.
  bool IsPrecedent = false;
};

class Inspection {
public:
  /// Virtual registers that \p Assignment maps count as their physical ones.
  Inspection(const llvm::MachineFunction &MF,
             const llvm::VirtRegMap *Assignment);

  virtual void raise(const Concern &C) = 0;

  const OpcodeFacts &factsOf(const llvm::MachineInstr &MI) const {
    return Opcodes[MI.getOpcode()];
  }
  /// The physical register that \p MO is or will be; none if that is open, or
  /// if it is no register.
  llvm::MCRegister physical(const llvm::MachineOperand &MO) const;
  /// Whether two operands are sure to share bits, and to be one register.
  bool overlap(const llvm::MachineOperand &A,
               const llvm::MachineOperand &B) const;
  bool coincide(const llvm::MachineOperand &A,
                const llvm::MachineOperand &B) const;

  const llvm::MachineFunction &MF;
  const llvm::MachineRegisterInfo &MRI;
  const llvm::TargetInstrInfo &TII;
  const llvm::TargetRegisterInfo &TRI;
  const Description &Target;
  const RegisterLayout &Registers;
  const OpcodeTable Opcodes;
  /// The reserved registers, even before they are frozen.
  const llvm::BitVector Reserved;
  /// Whether passes may not bring in floating-point or vector registers.
  const bool AvoidsFloats;

protected:
  ~Inspection() = default;

private:
  const llvm::VirtRegMap *Assignment;
};

/// Whether \p MO stands for an address that the linker fills in.
bool isSymbolic(const llvm::MachineOperand &MO);
/// The entry of the pool with the index that \p MO has; null if there is none.
const llvm::MachineConstantPoolEntry *
poolEntryAt(const llvm::MachineOperand &MO);
/// A key for a symbolic address and its relocation. All pool entries share one,
/// as do all jump tables.
uint64_t symbolKey(const llvm::MachineOperand &MO);
/// Likewise if it had these target flags.
uint64_t symbolKey(const llvm::MachineOperand &MO, unsigned TargetFlags);

} // namespace regproof::targets

#endif
