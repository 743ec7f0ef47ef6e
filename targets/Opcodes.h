// What a target says of each opcode. LLVM installs no list of a target's
// opcodes, so they are told by their names: once, in the target's folder.

#ifndef REGPROOF_TARGETS_OPCODES_H
#define REGPROOF_TARGETS_OPCODES_H

#include "targets/ElementForm.h"
#include "targets/Meaning.h"
#include "targets/Patterns.h"
#include <memory>
#include <vector>

namespace llvm {
class MachineFunction;
class MachineInstr;
class TargetInstrInfo;
} // namespace llvm

namespace regproof::targets {

class Description;
class Inspection;

/// The operands that give an address.
struct AddressOperands {
  /// Where they start, and how many they are.
  unsigned First = 0, Length = 0;
  MemoryRef (*AddressAt)(SymbolicInstr &, unsigned First) = nullptr;
};

/// An instruction with a register in place of another's memory operand.
struct RegisterForm {
  unsigned Opcode = 0;
  /// Where the memory operand starts.
  unsigned First = 0;
  /// How many operands after its base the displacement stands.
  unsigned OffsetAfterBase = 0;
  bool Loads = false, Stores = false;
  /// Whether the memory operand may be narrower than that register.
  bool MayBeNarrower = false;
  /// If not 0, it has just so many bits, which are repeated in each lane.
  unsigned Broadcasts = 0;
  /// Whether it touches only the lanes that a mask selects.
  bool IsMasked = false;
  /// Whether LLVM itself unfolds it, so that the register form exists with it.
  bool IsReversible = false;

  /// How many bits are accessed in place of a register of \p Width.
  unsigned accessed(unsigned Width) const {
    return Broadcasts ? Broadcasts : Width;
  }
};

/// Whether the encoding has room for \p Number in operand \p Index.
using ImmediateTest = bool (*)(unsigned Index, int64_t Number);

/// Which bytes a plain load or store touches, from its base upwards.
struct AccessShape {
  /// For each register of its list, if it is variadic.
  unsigned Bytes = 0;
  /// How many operands after the base the offset stands, 0 if there is none,
  /// and the bytes in its unit.
  unsigned OffsetAfterBase = 0, Scale = 1;
  /// What the address must be a multiple of.
  unsigned Alignment = 1;
  /// Whether the operand after the base promises an alignment, which the
  /// processor checks.
  bool NamesAlignment = false;
  /// Whether size and offset grow with the vector length.
  bool IsScalable = false;
};

struct AccessRow {
  llvm::StringLiteral Patterns;
  AccessShape Shape;
};

/// How an instruction bounds a stretch of code in which the processor is in a
/// special state.
enum class RegionEdge : uint8_t { None, Opens, Closes, Abandons };

/// The indirect branches that may land on an instruction, as a set of these.
enum LandingKind : uint8_t { ForCalls = 1, ForJumps = 2 };
using LandingTest = unsigned (*)(const llvm::MachineInstr &);

using InstrCheck = void (*)(Inspection &, const llvm::MachineInstr &);
using FunctionCheck = void (*)(Inspection &);

/// What an uninterpreted instruction takes from control registers, or from
/// operands that a later pass turns into a write of those.
struct ControlInputs {
  /// Whether a register or an immediate is one of these. It is then no input by
  /// itself.
  std::function<bool(const llvm::MachineOperand &)> Includes;
  std::function<llvm::SmallVector<Bits, 2>(SymbolicInstr &)> Read;
};

struct OpcodeFacts {
  const Meaning *Exact = nullptr;
  /// Its meaning in a proof between code that names the registers of a
  /// FloatStack and code that works on the stack.
  Meaning OnFloatStack;
  /// Null if all fit. With an immediate that does not, the instruction stays
  /// uninterpreted.
  ImmediateTest Fits = nullptr;
  /// Set if it has a register form, and may be otherwise.
  std::optional<AddressOperands> Address;
  std::optional<RegisterForm> Unfolded;
  /// If not empty, uninterpreted opcodes with this in common do the same.
  std::string Synonym;
  /// Whether that is so of an instruction. Null if it always is.
  bool (*IsSynonymous)(const OperandView &) = nullptr;
  /// Two inputs that then have each other's part, unless they are one.
  std::pair<unsigned, unsigned> SynonymExchanges;
  /// What its address must be a multiple of, in which it may differ from those.
  unsigned SynonymAlignment = 1;
  /// Whether that name then says all: it has no input, and no effect but its
  /// results.
  bool SynonymSaysAll = false;
  /// Whether it then also keeps the flags, which its opcode lists as a result.
  bool SynonymKeepsFlags = false;
  /// Whether its `nuw` and `nsw` speak of a subtraction, and whether they mean
  /// nothing, as for an operation of two steps.
  bool Subtracts = false, IgnoresWrapping = false;
  /// Whether the stack pointer may be a result, and it is still this
  /// instruction.
  bool MayMoveStack = false;
  /// Whether an entry of the pool may stand in place of its base, operand 1.
  bool TakesPoolAsBase = false;
  /// Whether it still loads if its result is a zero register.
  bool MayLoadIntoZero = false;
  /// What a shift has in common with its other encodings, for what it promises.
  llvm::StringRef ShiftName;
  /// Whether it always runs, and its predicate only chooses its result.
  bool ChoosesByPredicate = false;
  /// Whether it is a jump, though LLVM does not call it a barrier.
  bool AlwaysJumps = false;
  /// Whether it is `__builtin_setjmp`, which returns twice but is no call.
  bool ReturnsTwice = false;
  /// Whether it moves the stack pointer, though no operand says so.
  bool MovesStackUnseen = false;
  /// How many bytes it pushes, if passes use it for the arguments of calls.
  unsigned Pushes = 0;
  /// Whether it is a copy that only keeps passes from looking through it.
  bool IsFence = false;
  /// Whether it is a pseudo-instruction or return that no pass need expand.
  bool LastsUntilEmission = false;
  /// Whether it outlives the pass that expands the target's other pseudos.
  bool IsExpandedLast = false;
  /// Whether it becomes a directive, though LLVM does not call it meta.
  bool IsDirective = false;
  /// Whether it is data, or only says how the instructions after it run.
  bool IsData = false, OpensBlock = false;

  /// Whether a check of its own keeps what it acts on behind it.
  bool IsPrefix = false;
  /// Whether it may leave a result's register unwritten, and so clear nothing
  /// above it.
  bool MaySkipWrite = false;
  /// Whether a zero register among its inputs means something other than 0.
  bool HasSpecialZero = false;
  /// Whether it overwrites the flags, though no operand says so.
  bool ClobbersFlags = false;
  /// An input that it may overwrite, though no operand says so.
  std::optional<unsigned> SpoiltInput;
  /// Whether an instruction reads the flags, though no operand says so. Null if
  /// it never does.
  bool (*ReadsFlags)(const llvm::MachineInstr &) = nullptr;
  /// Whether the carry is the only flag that it reads.
  bool ReadsOnlyCarry = false;
  /// Whether it keeps the bits above a vector result, where others clear them.
  bool KeepsAboveVector = false;
  /// Whether it clears the bits above a general result of any width.
  bool ClearsAboveGeneral = false;
  /// If not 0, it only clears what lies above so many bits of its results.
  unsigned KeepsLowBits = 0;
  /// Whether its result is its own address, which it pushes and pops.
  bool FindsOwnAddress = false;
  /// Whether it calls the runtime for the address of a thread's variables, and
  /// passes nothing on the stack.
  bool CallsRuntime = false;
  /// Whether a label before it only lets others name the address that it
  /// computes, so that the two may move together.
  bool OwnsItsLabel = false;
  /// The widths, in bits, of the accesses that fault unless aligned to their
  /// size.
  unsigned AlignedFrom = 0, AlignedUpTo = 0;
  /// The feature with which they do not, if there is one.
  llvm::StringRef UnalignedWith;
  /// How many consecutive registers an operand stands for, if it names just the
  /// first of a list; and that operand, if not every vector register is one.
  unsigned ListLength = 1;
  std::optional<unsigned> ListOperand;

  std::optional<ControlInputs> Settings;
  /// The operand for a vector length, which is a register, a number of five
  /// bits, or -1 for all that fit.
  std::optional<unsigned> LengthOperand;
  /// Set if an instruction may work element by element.
  std::function<std::optional<ElementForm>(const OperandView &)> Elements;
  /// Whether an instruction has an input at an index that it does not read.
  /// Null if it reads all.
  bool (*Ignores)(const OperandView &, unsigned Index) = nullptr;
  /// Whether an instruction reads only the low 32 bits of the general register
  /// at an index. Null if it never does.
  std::function<bool(const OperandView &, unsigned Index)> ReadsWord;
  /// Whether it extends its result from 32 bits by the sign.
  bool WritesWord = false;
  /// Whether an instruction that LLVM calls commutable stays the same
  /// instruction when its first two inputs change places. Null if it always
  /// does.
  bool (*CommutesPlainly)(const OperandView &) = nullptr;
  /// Whether those two stand after an input that it only passes through.
  bool CommutesAfterFirst = false;
  /// Whether an instruction moves one register to or from the start of its
  /// spill slot, though LLVM's hooks do not say so. Null if it never does.
  bool (*IsSpill)(const OperandView &) = nullptr;
  /// Whether a big-endian target orders the bytes of its access as those of one
  /// number, though they are more than eight.
  bool MovesOneNumber = false;
  /// Numbers the format that such a spill has in its slot, 0 for the register's
  /// own.
  unsigned SpillFormat = 0;

  /// What the subtarget must have, as FeatureRow spells it, and whether that is
  /// known to be all.
  llvm::SmallVector<llvm::StringRef, 2> Needs;
  bool NeedsAreKnown = false;
  /// Whether it may name registers that the subtarget lacks.
  bool SkipsAbsentRegisters = false;
  std::optional<AccessShape> Access;
  /// Whether two of its results may go to one register, and whether one may go
  /// to that of an input though LLVM calls it early-clobber.
  bool MayShareResults = false, MayShareInput = false;
  /// Whether a function may have it twice, though LLVM does not duplicate it.
  bool MayRepeat = false;
  /// If not 0, a branch's offset in bytes must fit so many signed bits.
  unsigned Reach = 0;
  /// Null unless it may mark where an indirect branch lands.
  LandingTest Admits = nullptr;
  /// Whether it is an indirect branch that needs no such mark.
  bool IsUntracked = false;
  /// Its part in a pair of exclusive accesses.
  RegionEdge Exclusive = RegionEdge::None;
  /// Whether it signs the return address, or authenticates it.
  RegionEdge Signing = RegionEdge::None;
  /// Checks of legality for each such instruction, and for each function that
  /// has one.
  llvm::SmallVector<InstrCheck, 2> Checks;
  llvm::SmallVector<FunctionCheck, 1> FunctionChecks;
  /// Bits for the target's own checks.
  unsigned Traits = 0;

  /// Adds the need of each row that matches \p Name.
  void addNeeds(llvm::StringRef Name, llvm::ArrayRef<FeatureRow> Rows);
  /// Takes the shape of the first row that matches \p Name.
  void findAccess(llvm::StringRef Name, llvm::ArrayRef<AccessRow> Rows);

  bool readsFlagsUnseen(const llvm::MachineInstr &MI) const {
    return ReadsFlags && ReadsFlags(MI);
  }
  /// How many bytes an access of \p Width bits must be aligned to.
  unsigned neededAlignment(unsigned Width) const {
    if (AlignedFrom <= Width && Width <= AlignedUpTo)
      return Width / 8;
    return Access ? Access->Alignment : 1;
  }
  /// Likewise on the subtarget of \p MF.
  unsigned neededAlignment(const llvm::MachineFunction &MF,
                           unsigned Width) const;
  unsigned listLength(unsigned Index) const {
    return ListOperand.value_or(Index) == Index ? ListLength : 1;
  }
};

/// The facts of one backend's opcodes, each worked out when it is first asked
/// for.
class OpcodeTable {
public:
  explicit OpcodeTable(const llvm::MachineFunction &MF);

  /// The result lives as long as the thread.
  const OpcodeFacts &operator[](unsigned Opcode) const {
    return Known[Opcode] ? *Known[Opcode] : describe(Opcode);
  }

private:
  const OpcodeFacts &describe(unsigned Opcode) const;

  const Description &Target;
  const llvm::TargetInstrInfo &TII;
  llvm::MutableArrayRef<std::unique_ptr<OpcodeFacts>> Known;
};

} // namespace regproof::targets

#endif
