// The operands of one instruction: reads them, holds the writes back until all
// reads are done, and stands a register in for a folded memory operand.

#ifndef REGPROOF_PROVER_LOWER_OPERANDS_H
#define REGPROOF_PROVER_LOWER_OPERANDS_H

#include "prover/lower/Context.h"
#include "llvm/CodeGen/MachineInstr.h"

namespace regproof::prover {

class Operands final : public targets::OperandView {
public:
  /// Of the current instruction of \p C.
  explicit Operands(Context &C);

  unsigned numOperands() const override { return Explicit.size(); }
  const llvm::MachineOperand *operand(unsigned I) const override {
    return Explicit[I];
  }
  std::optional<int> spillSlot(unsigned I) const override;
  llvm::StringRef registerName(unsigned I) const override;
  bool isZeroRegister(unsigned I) const override;
  const llvm::MachineFunction &function() const override { return C.MF; }
  bool isPredicated() const override {
    return C.Code.Instrs[C.Current].IsPredicated && !HidesPredicate;
  }
  /// Has it seem to be unpredicated. With a \p Guard, its writes then take
  /// place only if that holds.
  void hidePredicate(std::optional<Condition> Guard);
  bool hidesPredicate() const { return HidesPredicate; }

  // These are as targets::SymbolicInstr describes them.
  unsigned width(unsigned I);
  Value in(unsigned I, unsigned Width);
  void out(unsigned I, Value V);
  void setFlags(Value V);
  void setStackPointer(Value V);
  void narrowImplicitResults(unsigned Width);
  Value load(const Address &From, unsigned Width, bool IsDescribed = true);
  void store(const Address &To, Value V);
  Value commutative(llvm::StringRef Name, llvm::ArrayRef<Value> Args);

  /// Turns into the register form, if the target has one for this instruction.
  bool unfold();
  /// The description of the instruction, or of its register form.
  const llvm::MCInstrDesc &desc() const { return *Desc; }
  const OpcodeFacts &facts() const { return C.Opcodes[Desc->getOpcode()]; }
  bool isUnfolded() const { return Desc != &MI.getDesc(); }
  bool isDef(unsigned I) const;
  /// How many bits of register operand \p I the instruction reads.
  unsigned inputWidth(unsigned I) {
    return facts().ReadsWord && facts().ReadsWord(*this, I) ? 32 : width(I);
  }
  /// What reading or writing memory amounts to for this instruction.
  prover::Effect accessEffect(bool Stores) const;

  /// The set of Promise that holds for all that it loads.
  uint32_t memoryPromises() const;
  /// Whether they include Dereferenceable only for a constant address.
  bool isNearSymbol() const;
  /// Whether what it stores may be nobody else's business.
  bool mayBeSpill() const;

  /// All bits of register operand \p MO, as wide as \p Class asks.
  Value read(const llvm::MachineOperand &MO, int Class = -1);
  /// What the instruction finds in a register that its description names.
  Value implicitInput(llvm::MCRegister R);
  /// Holds back a write of \p Parts, which belong to \p Def if that is given.
  void write(const llvm::MachineOperand *Def, RegisterParts Parts, Value V);
  /// Whether register operand \p MO shares bits with a write that is held back.
  bool overlapsWrite(const llvm::MachineOperand &MO);
  /// Performs the writes of registers and slots, and then those of memory. What
  /// a signal handler may see of the registers is to come between.
  void commit();
  void commitStores();
  /// Whether any of its accesses is volatile or atomic.
  bool isOrdered() const;

  Context &C;
  const llvm::MachineInstr &MI;
  std::optional<Condition> Branch;
  /// In bytes, beyond what its opcode needs.
  unsigned DemandedAlignment = 1;
  /// How it leaves the function, if an exact meaning has said so.
  std::string Exit;
  llvm::SmallVector<Value, 1> ExitArgs;
  /// How many of the description's implicit results an exact meaning has given:
  /// none, the flags, or all.
  unsigned ImplicitResultsSet = 0;

private:
  struct Write {
    const llvm::MachineOperand *Def;
    RegisterParts Parts;
    Value Bits;
  };

  struct HeldStore {
    Node Store;
    Value Pointer, Bits;
  };

  Value guarded(const Write &W);
  int classOf(unsigned I);
  const RegisterParts &partsOf(unsigned I);
  void widenUnasked(RegisterParts &Parts, int Class) const;
  bool extendToList(const llvm::MachineOperand &MO, RegisterParts &Parts);
  bool readsPartOfRegisterForm(const RegisterForm &Form) const;
  prover::Node access(prover::Op Kind, const Address &At, unsigned Width);
  Value readUndefined(const llvm::MachineOperand &MO, RegisterPart P);
  bool clearsAbove() const;
  bool keepsAbove(RegisterPart P) const;

  Graph &Terms;
  const llvm::MCInstrDesc *Desc;
  llvm::SmallVector<const llvm::MachineOperand *, 8> Explicit;
  llvm::SmallVector<Write, 3> Writes;
  llvm::SmallVector<HeldStore, 2> Stores;
  bool HidesPredicate = false;
  std::optional<Condition> Guard;
  RegisterParts EarlyClobbered;
  /// The operand that partsOf was last asked about, and its answer.
  unsigned LastAsked = oracle::NoId;
  RegisterParts LastParts;
  /// Of a folded operand.
  Address Folded;
  Value Loaded, ToStore;
};

} // namespace regproof::prover

#endif
