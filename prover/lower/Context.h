// What the lowering of one function shares among its instructions.

#ifndef REGPROOF_PROVER_LOWER_CONTEXT_H
#define REGPROOF_PROVER_LOWER_CONTEXT_H

#include "prover/lower/Lower.h"
#include "prover/lower/Registers.h"
#include "targets/Description.h"
#include "targets/generic/Unwind.h"

namespace regproof::prover {

using targets::OpcodeFacts, targets::RegisterForm;

/// A pointer, or a place in a spill slot.
struct Address {
  Value Pointer;
  std::optional<int> SpillSlot;
  int64_t Offset = 0;
};

class Context {
public:
  Context(const llvm::MachineFunction &MF, const oracle::Capture &Captured,
          const llvm::VirtRegMap *Assignment, prover::Program &P);

  /// Makes \p Id the instruction that is being lowered.
  const llvm::MachineInstr &turnTo(oracle::InstrId Id);
  /// Records the first obstacle. Lowering goes on, and its result is dropped.
  void giveUp(llvm::StringRef Rule, llvm::StringRef Reason);
  /// As RegisterFile::parts, but gives up rather than return nothing.
  RegisterParts parts(llvm::Register R, unsigned SubReg = 0, int Class = -1);

  /// The address that operand \p Index of the current instruction stands for.
  /// It has \p TargetFlags in place of its own, if they are given.
  prover::Value symbol(unsigned Index, unsigned Width,
                       std::optional<unsigned> TargetFlags = std::nullopt);
  /// Likewise for a global that no operand names.
  prover::Value global(const llvm::GlobalValue &Named, unsigned TargetFlags);
  /// As symbol, but a label that means the same in any module, for any operand
  /// but a local object. That of a global may lack its offset.
  uint64_t symbolLabel(unsigned Index,
                       std::optional<unsigned> TargetFlags = std::nullopt);
  /// The entry whose start \p MO names; null if there is none.
  const llvm::MachineConstantPoolEntry *
  poolEntry(const llvm::MachineOperand &MO);
  /// Lets \p R show what the convention promises: that it holds a word.
  void assumeWord(llvm::MCRegister R);
  /// What call or return \p MI passes on the stack of floats, unless operands
  /// say so.
  llvm::SmallVector<llvm::MCRegister, 2>
  stackedBy(const llvm::MachineInstr &MI) const {
    return Floats ? Floats->Passed.lookup(&MI)
                  : llvm::SmallVector<llvm::MCRegister, 2>();
  }

  /// Whether register operand \p MO matters by its name, whatever the model has
  /// in it, as a place on the x87 stack does.
  bool namesPlace(const llvm::MachineOperand &MO) {
    return MO.getReg().isPhysical() &&
           Bits.isLostInCalls(parts(MO.getReg())[0].Cell);
  }

  /// The one register in which a caller looks for result \p MO. It is 0 for an
  /// x87 result, which goes by its place in the list and alone may be virtual.
  unsigned resultRegister(const llvm::MachineOperand &MO) {
    return MO.getReg().isPhysical() &&
                   (parts(MO.getReg())[0].In != Bank::Other || namesPlace(MO))
               ? MO.getReg().id()
               : 0;
  }

  bool isSpillSlot(const llvm::MachineOperand &MO) const;
  /// The bits of a spill slot. Gives up if they lie outside it.
  RegisterPart slotPart(int FrameIndex, int64_t ByteOffset, unsigned Width);
  unsigned slotWidth(int FrameIndex) const;

  const llvm::MachineFunction &MF;
  const llvm::TargetInstrInfo &TII;
  const llvm::TargetRegisterInfo &TRI;
  const oracle::Capture &Captured;
  const oracle::Snapshot &Code;
  RegisterLayout &Bits;
  const targets::OpcodeTable Opcodes;
  const llvm::MCRegister StackPointer;
  prover::Builder Out;
  RegisterFile Registers;
  /// Whether an implicit def of a super-register makes its other lanes
  /// undefined. See Instructions.h.
  const bool ImplicitDefsOverwrite;
  const targets::MeaningTable &Meanings;
  FrameRules &Stack;
  /// Whether spill slots hold their highest byte first. Other accesses are then
  /// uninterpreted. The generic description never looks at bytes anyway.
  const bool IsBigEndian = !MF.getDataLayout().isLittleEndian() &&
                           !targets::Description::of(MF).isGeneric();
  /// Set if the function has CFI.
  std::optional<targets::UnwindTables> Directives;
  /// By instruction: whether it lies in a call sequence. Empty unless the model
  /// gives the stack pointer a meaning there. See Frames.h.
  llvm::BitVector InCallSequence;
  /// Set for a proof of the pass that turns these registers into a stack.
  const targets::FloatStack *Floats = nullptr;
  oracle::InstrId Current = oracle::NoId;
  /// Whether the current instruction's predicate is known to hold.
  bool PredicateHolds = false;
  std::optional<Obstacle> Failure;

private:
  /// The entry that a pool operand with \p Index names; negative if there is
  /// none.
  int poolEntryOf(int Index);
  prover::Value linked(uint64_t Label, const llvm::MachineOperand &MO,
                       unsigned TargetFlags, unsigned Width);
  prover::Value displace(prover::Value Base, int64_t Offset);
  prover::Value local(int Index, unsigned Width);
  /// The offset of a global, if it is simply added to the address.
  int64_t addendOf(const llvm::MachineOperand &MO,
                   std::optional<unsigned> TargetFlags) const;

  /// By the number that an operand has once the pool lies among the code.
  std::optional<llvm::DenseMap<int, int>> Islands;
  llvm::SmallDenseMap<int, prover::CellId> Slots;
};

} // namespace regproof::prover

#endif
