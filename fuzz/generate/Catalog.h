// The register classes and opcodes that generated functions may use, read from
// the target's descriptions, so that a new instruction is fuzzed without new
// code.

#ifndef REGPROOF_FUZZ_GENERATE_CATALOG_H
#define REGPROOF_FUZZ_GENERATE_CATALOG_H

#include "fuzz/generate/Sandbox.h"
#include "llvm/CodeGen/TargetInstrInfo.h"

namespace regproof::fuzz {

using RegClass = const llvm::TargetRegisterClass *;

/// A part of a register, and the class of the values that fit it.
struct ClassPart {
  unsigned SubReg;
  RegClass Holds;
};

/// A load or store of the dialect.
struct MemorySample {
  const llvm::MachineInstr *Instr;
  unsigned DataIndex;
  unsigned BaseIndex;
  RegClass Holds;
};

class Catalog {
public:
  /// What an opcode is good for. Each is under the first that fits.
  enum Use {
    Constant,
    EarlyClobber,
    ReadsFlags,
    TiedCommutable,
    Tied,
    Plain,
    NumUses
  };

  /// \p Box must outlive this.
  explicit Catalog(Sandbox &Box, bool IsExotic = true);

  Sandbox &Box;
  /// Whether functions may be valid in ways that LLVM itself never makes them.
  const bool IsExotic;
  const llvm::TargetInstrInfo &TII;
  const llvm::TargetRegisterInfo &TRI;

  /// The classes that the subtarget keeps values in, and tuples of those. None
  /// is a subclass of another.
  std::vector<RegClass> Classes;
  /// Opcodes that set the flags.
  std::vector<unsigned> Compares;

  /// From the dialect's samples.
  const llvm::MachineInstr *Argument;
  const llvm::MachineInstr *Call;
  const llvm::MachineInstr *Return;
  /// A target has one of these two.
  llvm::Register Flags;
  const llvm::MachineInstr *ComparingBranch = nullptr;
  /// By opcode: the computations whose immediates are to be kept.
  llvm::DenseMap<unsigned, const llvm::MachineInstr *> Patterns;
  std::vector<const llvm::MachineInstr *> ReservedCopies;
  std::vector<MemorySample> Loads;
  std::vector<MemorySample> Stores;
  /// 0 if the target has none.
  unsigned ZeroingSubReg = 0;

  /// The member of Classes that shares registers with \p RC, if any.
  RegClass widest(RegClass RC) const { return Widest[RC->getID()]; }
  /// Whether \p RC, a member of Classes, holds a type that a call can pass.
  bool isTyped(RegClass RC) const {
    return llvm::is_contained(
        llvm::ArrayRef(Classes).take_front(NumTypedClasses), RC);
  }
  /// The registers of \p RC that an allocator may use.
  llvm::ArrayRef<llvm::MCPhysReg> registers(RegClass RC) const {
    return Registers[RC->getID()];
  }
  /// Whether \p RC has enough of them to leave an allocator room.
  bool isRoomy(RegClass RC) const { return RC && registers(RC).size() >= 4; }
  /// For a member of Classes: the whole register, then its sub-registers.
  llvm::ArrayRef<ClassPart> pieces(RegClass RC) const {
    return Pieces[RC->getID()];
  }
  /// The opcodes whose first result is in \p RC, a member of Classes.
  llvm::ArrayRef<unsigned> opcodes(RegClass RC, Use For) const {
    return Opcodes[RC->getID()][For];
  }

  /// The class that operand \p Index must be in; null if it is no register.
  RegClass operandClass(const llvm::MCInstrDesc &Desc, unsigned Index) const;
  /// Whether operand \p Index is best left `$noreg` or 0, like MVE's
  /// predicates.
  bool isOptional(const llvm::MCInstrDesc &Desc, unsigned Index) const;
  /// Whether x86's five operands of an address begin at \p Index.
  bool startsAddress(const llvm::MCInstrDesc &Desc, unsigned Index) const;

private:
  void readSamples();
  void findClasses();
  void findOpcodes();
  bool isUsable(const llvm::MCInstrDesc &Desc) const;
  std::optional<Use> useOf(const llvm::MCInstrDesc &Desc) const;

  std::unique_ptr<llvm::MachineFunction> Samples;
  /// The opcodes of the dialect's instruction set.
  std::vector<const llvm::MCInstrDesc *> Native;
  /// How many of Classes come before the tuples.
  size_t NumTypedClasses = 0;
  /// Each by class ID.
  std::vector<RegClass> Widest;
  std::vector<std::vector<llvm::MCPhysReg>> Registers;
  std::vector<std::vector<ClassPart>> Pieces;
  std::vector<std::array<std::vector<unsigned>, NumUses>> Opcodes;
};

} // namespace regproof::fuzz

#endif
