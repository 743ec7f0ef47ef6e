// Exact meanings of the instructions that passes exchange for one another, as
// one table for each target. Any other instruction is uninterpreted, and so are
// the implicit results that an entry does not set.

#ifndef REGPROOF_TARGETS_MEANING_H
#define REGPROOF_TARGETS_MEANING_H

#include "targets/OperandView.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/MC/MCInstrDesc.h"
#include <functional>

namespace llvm {
class MachineConstantPoolEntry;
} // namespace llvm

namespace regproof::targets {

/// A run of bits, which only the SymbolicInstr that made it can interpret.
struct Bits {
  uint32_t Handle = 0;
  uint16_t Width = 0;
};

/// Operations on at most 64 bits.
enum class BitOp : uint8_t {
  Add,         ///< Of any number of arguments.
  DisjointAdd, ///< Of two arguments that are promised to share no set bit.
  Sub,
  Mul,
  And,
  Or,
  Xor,
  SignExtend,
  AddFlags,    ///< The FlagBits of argument 0 plus argument 1.
  SubFlags,    ///< Of a subtraction, which sets Carry unless it borrows.
  BorrowFlags, ///< Of a subtraction, which sets Carry if it borrows.
  Holds,       ///< The bit of a table that the flags in argument 0 index.
  Select,      ///< Argument 1 if argument 0 is set, else argument 2.
};

/// The positions of the condition flags in a run of bits, on every target.
enum FlagBit : uint8_t {
  Negative,
  ZeroFlag,
  Carry,
  Overflow,
  Parity,
  NumFlags
};

enum class ShiftKind : uint8_t { Left, Right, RightSigned, Rotate };

/// A pointer, or a place in a spill slot.
struct MemoryRef {
  Bits Pointer;
  std::optional<int> SpillSlot;
  int64_t Offset = 0;
};

/// A bit, or its opposite.
struct BitTest {
  Bits Bit;
  bool Negated = false;
};

/// Says for each setting of the flags whether a condition code holds.
using FlagTest =
    llvm::function_ref<bool(bool N, bool Z, bool C, bool V, bool P)>;

/// One instruction, as a table entry sees it. All reads take place before any
/// write.
class SymbolicInstr : public OperandView {
public:
  explicit SymbolicInstr(unsigned PointerWidth) : PointerWidth(PointerWidth) {}

  virtual const llvm::MCInstrDesc &desc() const = 0;
  /// The width of a register operand.
  virtual unsigned width(unsigned I) = 0;
  /// The low \p Width bits of a register, immediate or symbol.
  virtual Bits in(unsigned I, unsigned Width) = 0;
  /// The address in a symbolic operand, as if it had these target flags.
  virtual Bits symbol(unsigned I, unsigned TargetFlags) = 0;
  /// Likewise for a global that no operand names.
  virtual Bits global(const llvm::GlobalValue &Named, unsigned TargetFlags) = 0;
  /// An address that is known only by \p Name.
  virtual Bits place(const llvm::Twine &Name) = 0;
  /// Null unless the operand names the start of one.
  virtual const llvm::MachineConstantPoolEntry *poolEntry(unsigned I) = 0;
  /// Writes a register as the hardware does.
  virtual void out(unsigned I, Bits V) = 0;
  virtual Bits flags() = 0;
  virtual void setFlags(Bits V) = 0;
  /// The register called \p Name, whether or not an operand names it.
  virtual Bits control(llvm::StringRef Name) = 0;
  /// Writes that register, an implicit result. The others are then left alone.
  virtual void setControl(llvm::StringRef Name, Bits V) = 0;
  /// For an instruction whose only implicit result is the stack pointer.
  virtual Bits stackPointer() = 0;
  virtual void setStackPointer(Bits V) = 0;
  /// Clears all but the low \p Width bits of each implicit result.
  virtual void narrowImplicitResults(unsigned Width) = 0;
  virtual Bits load(const MemoryRef &From, unsigned Width) = 0;
  /// A pointer that the instruction loads on its way to the memory that its
  /// memory operand describes, and that is as constant as that.
  virtual Bits loadUndescribed(Bits Address) = 0;
  virtual void store(const MemoryRef &To, Bits V) = 0;
  /// Its accesses fault unless their addresses are multiples of \p Bytes.
  virtual void demandAlignment(unsigned Bytes) = 0;
  /// Whether it is volatile or atomic, and so must stay one access.
  virtual bool isOrdered() const = 0;
  /// Branches to the instruction's block operand.
  virtual void branchIf(BitTest C) = 0;
  /// Jumps to \p Target, which a later pass may take to be this \p Entry of a
  /// table.
  virtual void jump(Bits Target, Bits Entry) = 0;
  /// Once all is written, leaves the function in the way that \p How names. It
  /// hands on \p Args, the registers that the instruction reads beyond its
  /// description, and the link register. Returns false if the function's
  /// convention does not allow that to be said.
  virtual bool leave(const llvm::Twine &How,
                     llvm::ArrayRef<Bits> Args = {}) = 0;
  /// For a return that loads its address.
  virtual void setLink(Bits V) = 0;
  /// Does to the link register what OpcodeFacts::Signing says.
  virtual void signOrAuthenticate() = 0;

  virtual Bits constant(uint64_t Number, unsigned Width) = 0;
  virtual Bits undefined(unsigned Width) = 0;
  virtual Bits slice(Bits V, unsigned From, unsigned Width) = 0;
  /// Lowest bits first.
  virtual Bits concat(llvm::ArrayRef<Bits> Parts) = 0;
  /// Only BitOp::Holds has a \p Table.
  virtual Bits apply(BitOp Kind, unsigned Width, llvm::ArrayRef<Bits> Args,
                     uint64_t Table = 0) = 0;
  /// A function of \p Args and the implicit inputs that is known only by
  /// \p Name, and by the fact that its first two arguments commute.
  virtual Bits commutative(llvm::StringRef Name, llvm::ArrayRef<Bits> Args) = 0;
  /// A function of \p Args alone that is known only by \p Name. One that
  /// \p MayFault is safe only for the arguments that it had before.
  virtual Bits opaque(const llvm::Twine &Name, llvm::ArrayRef<Bits> Args,
                      unsigned Width, bool MayFault = false) = 0;
  /// As opaque, for what also acts on registers that the model lacks. It
  /// keeps its place among all side effects.
  virtual Bits effect(const llvm::Twine &Name, llvm::ArrayRef<Bits> Args,
                      unsigned Width) = 0;
  /// A function that is known only by \p Name, by its result fitting \p Width
  /// bits, by leaving its own results as they are, and by giving zero just for
  /// zero.
  virtual Bits idempotent(const llvm::Twine &Name, Bits V, unsigned Width) = 0;
  /// Of any width.
  virtual Bits select(BitTest C, Bits IfTrue, Bits IfFalse) = 0;

  Bits allOnes(unsigned Width);
  Bits zeroExtend(Bits V, unsigned Width);
  Bits signExtend(Bits V, unsigned Width);
  /// \p By must be less than the width.
  Bits shift(ShiftKind Kind, Bits V, unsigned By);
  Bits compute(BitOp Kind, Bits A, Bits B);
  /// Of any number of terms.
  Bits sum(llvm::ArrayRef<Bits> Terms, unsigned Width);
  BitTest test(Bits Flags, FlagTest Holds);
  BitTest isZeroValue(Bits V);
  /// \p Bytes further on.
  MemoryRef advance(const MemoryRef &At, int64_t Bytes);
  /// Operand \p Base, a register or frame index, plus \p Offset.
  MemoryRef address(unsigned Base, int64_t Offset);

  const unsigned PointerWidth;

protected:
  ~SymbolicInstr() = default;
};

/// Returns false, before it writes anything, for a form that it does not cover.
using Meaning = std::function<bool(SymbolicInstr &)>;

struct MeaningTable {
  /// By the name of the opcode.
  llvm::StringMap<Meaning> Entries;
  /// For a target on which any instruction may have a condition code and the
  /// flags as operands: the test that a code stands for, and the code for
  /// "always". Codes that differ in their lowest bit are opposites. Entries see
  /// only instructions that run.
  BitTest (*Predicate)(SymbolicInstr &, unsigned Code) = nullptr;
  unsigned Always = 0;

  /// Adds one entry under each of the space-separated \p Names.
  void add(const llvm::Twine &Names, const Meaning &M);
  /// Entries that move the low \p Width bits of operand 1 to operand 0, and
  /// clear the rest of it. With a width of 0, all bits.
  void addMoves(const llvm::Twine &Names, unsigned Width = 0);
  /// Entries that spill or reload all their register operands in order, if the
  /// \p ZeroAfter operands after the slot are 0.
  void addSpills(const llvm::Twine &Names, unsigned ZeroAfter = 0);
};

} // namespace regproof::targets

#endif
