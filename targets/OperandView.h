// The explicit operands of one instruction, for the facts that depend on them.

#ifndef REGPROOF_TARGETS_OPERANDVIEW_H
#define REGPROOF_TARGETS_OPERANDVIEW_H

#include "llvm/CodeGen/MachineOperand.h"
#include <optional>

namespace llvm {
class MachineFunction;
} // namespace llvm

namespace regproof::targets {

/// Operands are numbered as in MIR or, once a memory operand is unfolded, as in
/// the register form.
class OperandView {
public:
  virtual unsigned numOperands() const = 0;
  /// Null for the register that stands for a folded memory operand.
  virtual const llvm::MachineOperand *operand(unsigned I) const = 0;
  /// The frame index in operand \p I, if it names a spill slot.
  virtual std::optional<int> spillSlot(unsigned I) const = 0;
  /// The name of the physical register in operand \p I, or nothing.
  virtual llvm::StringRef registerName(unsigned I) const = 0;
  /// Whether operand \p I is a register that reads as zero.
  virtual bool isZeroRegister(unsigned I) const = 0;
  virtual bool isPredicated() const = 0;
  virtual const llvm::MachineFunction &function() const = 0;

  bool isImm(unsigned I) const { return operand(I) && operand(I)->isImm(); }
  /// 0 if the operand is no immediate.
  int64_t imm(unsigned I) const;
  /// Whether imm has been asked for an address.
  bool tookAddressForZero() const { return TookAddress; }
  /// Whether operand \p I is `$noreg`, a zero register or the number 0.
  bool isZero(unsigned I) const;
  /// Whether two operands name one register, and whether both say `undef`.
  bool isSameRegister(unsigned A, unsigned B) const;
  bool isSameUndef(unsigned A, unsigned B) const;

protected:
  ~OperandView() = default;

private:
  mutable bool TookAddress = false;
};

} // namespace regproof::targets

#endif
