// Exact meanings of the instructions that passes exchange for one another, as
// one table for each target. Any other instruction is uninterpreted, and so are
// the implicit results that an entry does not set.

#ifndef REGPROOF_TARGETS_MEANINGS_MEANING_H
#define REGPROOF_TARGETS_MEANINGS_MEANING_H

#include "prover/model/Builder.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/CodeGen/MachineOperand.h"
#include <functional>

namespace llvm {
class MachineFunction;
class TargetInstrInfo;
class Triple;
} // namespace llvm

namespace regproof::targets {

/// A pointer, or a place in a spill slot.
struct Address {
  prover::Value Pointer;
  std::optional<int> SpillSlot;
  int64_t Offset = 0;
};

/// A bit, or its opposite.
struct Condition {
  prover::Value Bit;
  bool Negated = false;
};

/// Says for each setting of the flags whether a condition code holds.
using FlagTest =
    llvm::function_ref<bool(bool N, bool Z, bool C, bool V, bool P)>;

/// One instruction, as a table entry sees it. Operands are numbered as in MIR.
/// All reads take place before any write.
class Instruction {
public:
  using Value = prover::Value;

  Instruction(prover::Builder &Code, unsigned PointerWidth)
      : Code(Code), PointerWidth(PointerWidth) {}

  virtual unsigned numOperands() const = 0;
  /// Null for the register that stands for a folded memory operand.
  virtual const llvm::MachineOperand *operand(unsigned I) const = 0;
  /// The width of a register operand.
  virtual unsigned width(unsigned I) = 0;
  /// The low \p Width bits of a register, immediate or symbol.
  virtual Value in(unsigned I, unsigned Width) = 0;
  /// Writes a register as the hardware does.
  virtual void out(unsigned I, Value V) = 0;
  virtual Value flags() = 0;
  virtual void setFlags(Value V) = 0;
  /// Clears all but the low \p Width bits of each implicit result.
  virtual void narrowImplicitResults(unsigned Width) = 0;
  virtual Value load(const Address &From, unsigned Width) = 0;
  virtual void store(const Address &To, Value V) = 0;
  /// Branches to the instruction's block operand.
  virtual void branchIf(Condition C) = 0;
  /// A function of \p Args and the implicit inputs that is known only by
  /// \p Name, and by the fact that its first two arguments commute.
  virtual Value commutative(llvm::StringRef Name,
                            llvm::ArrayRef<Value> Args) = 0;
  /// The frame index in operand \p I, if it names a spill slot.
  virtual std::optional<int> spillSlot(unsigned I) const = 0;
  /// The name of the physical register in operand \p I, or nothing.
  virtual llvm::StringRef registerName(unsigned I) const = 0;
  virtual bool isPredicated() const = 0;

  bool isImm(unsigned I) const { return operand(I) && operand(I)->isImm(); }
  /// 0 if the operand is no immediate.
  int64_t imm(unsigned I) const { return isImm(I) ? operand(I)->getImm() : 0; }
  /// Whether operand \p I is `$noreg`, a zero register or the number 0.
  bool isZero(unsigned I) const;
  /// Whether two operands name one register, and whether both say `undef`.
  bool isSameRegister(unsigned A, unsigned B) const;
  bool isSameUndef(unsigned A, unsigned B) const;

  Value constant(uint64_t Bits, unsigned Width);
  Value allOnes(unsigned Width);
  Value slice(Value V, unsigned From, unsigned Width);
  /// Lowest bits first.
  Value concat(llvm::ArrayRef<Value> Parts);
  Value zeroExtend(Value V, unsigned Width);
  Value signExtend(Value V, unsigned Width);
  enum Shift : uint8_t { Left, Right, RightSigned, Rotate };
  /// \p By must be less than the width.
  Value shift(Shift Kind, Value V, unsigned By);
  Value compute(prover::Op Kind, Value A, Value B);
  /// Of any number of terms.
  Value sum(llvm::ArrayRef<Value> Terms, unsigned Width);
  Value select(Condition C, Value IfTrue, Value IfFalse);
  Condition test(Value Flags, FlagTest Holds);
  /// Operand \p Base, a register or frame index, plus \p Offset.
  Address address(unsigned Base, int64_t Offset);

  prover::Builder &Code;
  const unsigned PointerWidth;

protected:
  ~Instruction() = default;
};

/// Returns false, before it writes anything, for a form that it does not cover.
using Meaning = std::function<bool(Instruction &)>;

/// An instruction with a register in place of another's memory operand.
struct RegisterForm {
  /// Base, scale, index, displacement and segment.
  static constexpr unsigned MemoryOperands = 5;

  unsigned Opcode = 0;
  /// Where the memory operand starts.
  unsigned First = 0;
  bool Loads = false, Stores = false;
  /// Whether the memory operand may be narrower than that register.
  bool MayBeNarrower = false;
  /// Whether it touches only the lanes that a mask selects.
  bool IsMasked = false;
};

struct MeaningTable {
  /// By the name of the opcode.
  llvm::StringMap<Meaning> Entries;
  /// The address in the memory operand that starts at an index; null if the
  /// target folds no memory operands.
  Address (*FoldedAddress)(Instruction &, unsigned First) = nullptr;
  std::optional<RegisterForm> (*FindRegisterForm)(const llvm::TargetInstrInfo &,
                                                  unsigned Opcode) = nullptr;
  /// Whether an instruction has an input at an index that it does not read.
  bool (*Ignores)(llvm::StringRef Name, const Instruction &,
                  unsigned Index) = nullptr;
  /// Whether an instruction that the target calls commutable stays the same
  /// instruction when its first two inputs change places.
  bool (*CommutesPlainly)(llvm::StringRef Name, const Instruction &) = nullptr;

  /// How many bytes an instruction needs an access of \p Width bits aligned to.
  unsigned (*NeededAlignment)(llvm::StringRef Name, unsigned Width) = nullptr;
  /// Whether the encoding has room for an immediate. If not, the instruction
  /// stays uninterpreted.
  bool (*Fits)(llvm::StringRef Name, unsigned Index, int64_t Number) = nullptr;
  /// Set if an instruction moves one register to or from the start of its spill
  /// slot, though the target's hooks do not say so. Numbers the format that it
  /// has there, 0 for the register's own.
  std::optional<unsigned> (*SpillFormat)(llvm::StringRef Name,
                                         const Instruction &) = nullptr;
  /// How many consecutive registers an operand stands for, if it names just the
  /// first of a list.
  unsigned (*ListLength)(llvm::StringRef Name, unsigned Index) = nullptr;
  /// An instruction that would not do what its operands say, or null.
  const llvm::MachineInstr *(*FindMisencoding)(const llvm::MachineFunction &) =
      nullptr;

  /// Adds one entry under each of the space-separated \p Names.
  void add(const llvm::Twine &Names, const Meaning &M);
  /// Entries that move the low \p Width bits of operand 1 to operand 0, and
  /// clear the rest of it. With a width of 0, all bits.
  void addMoves(const llvm::Twine &Names, unsigned Width = 0);
  /// Entries that spill or reload all their register operands in order, if the
  /// immediate \p ZeroAfter operands past the slot is 0.
  void addSpills(const llvm::Twine &Names, unsigned ZeroAfter = 0);
};

const MeaningTable &meaningsFor(const llvm::Triple &TT);

MeaningTable describeX86();
MeaningTable describeAArch64();
MeaningTable describeARM();
std::optional<RegisterForm>
findX86RegisterForm(const llvm::TargetInstrInfo &TII, unsigned Opcode);

const llvm::MachineInstr *findARMMisencoding(const llvm::MachineFunction &MF);

/// The condition that ARM and AArch64 encode as \p Code.
Condition testArmCondition(Instruction &I, unsigned Code);

} // namespace regproof::targets

#endif
