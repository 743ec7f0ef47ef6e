// What a `vsetvli` sets, and what each vector instruction needs of that.

#ifndef REGPROOF_TARGETS_RISCV_VECTORTYPES_H
#define REGPROOF_TARGETS_RISCV_VECTORTYPES_H

#include "targets/riscv/RISCV.h"

namespace regproof::targets::riscv {

/// Sizes are logarithms. The ratio is the element's width over the number of
/// registers, and decides how many elements fit.
struct VectorType {
  int Element = 3, Registers = 0;
  bool KeepsTail = true, KeepsMasked = true;

  int ratio() const { return Element - Registers; }
};

/// The bits of `$vtype`. Each that has a size is the first of a run.
enum TypeNeed : uint8_t {
  ElementIs,
  ElementAtLeast = ElementIs + 7,
  RatioIs = ElementAtLeast + 4,
  RegistersAtMost = RatioIs + 7,
  ElementBelow64 = RegistersAtMost + 4,
  TailIsKept,
  MaskedAreKept,
  NumNeeds
};

/// What an opcode heeds of the settings.
enum class Heeds : uint8_t {
  All,
  Ratio,   ///< It has the width in its encoding, or works on masks.
  Element, ///< It reads element 0.
  Scalar,  ///< It writes element 0, unless the length is zero.
  Splat,   ///< As All, but with a length of 1 much like Scalar.
  Slide,   ///< As All, but with a length of 1 it may write more.
};

struct VectorOpcode {
  Heeds What = Heeds::All;
  /// The operands. An opcode that heeds only Element has no length.
  unsigned Length = 0, Width = 0;
  /// Of a mask, which has no width.
  std::optional<int> Ratio;
  int Registers = 0;
  bool IsFloat = false, MayKeepTail = false, MayKeepMasked = false;
  /// The register for its rounding mode, if an operand before the length has
  /// one.
  llvm::StringRef RoundsBy;
};

constexpr unsigned MostNeeded = 6;

constexpr llvm::StringLiteral Setters =
    "PseudoVSETVLI PseudoVSETIVLI PseudoVSETVLIX0 PseudoVSETVLIX0X0";

bool isNamed(const llvm::MachineOperand &MO, llvm::StringRef Name);
/// Whether \p MI has an implicit use of that register.
bool reads(const llvm::MachineInstr &MI, llvm::StringRef Name);

/// What the `vsetvli` \p MI sets; nothing unless every processor takes that.
std::optional<VectorType> typeSetBy(const llvm::MachineInstr &MI);
/// What the model's `$vtype` holds for \p Type.
uint64_t unmetNeeds(const VectorType &Type);
bool keepsLength(const llvm::MachineInstr &MI);

std::optional<unsigned> lengthOperand(const llvm::TargetInstrInfo &TII,
                                      unsigned Opcode);
/// Nothing unless it is known what \p Opcode needs.
const std::optional<VectorOpcode> &opcodeOf(const llvm::TargetInstrInfo &TII,
                                            unsigned Opcode);
/// The type that the operands of \p MI ask for.
VectorType ownType(const llvm::MachineInstr &MI, const VectorOpcode &Op);
/// Whether \p MI has had its `vsetvli` inserted.
bool isInserted(const llvm::MachineInstr &MI, const VectorOpcode &Op);
/// Whether \p MI is to write element 0, and may spoil all others.
bool writesOne(const llvm::MachineInstr &MI, const VectorOpcode &Op);
/// The bits of `$vtype` that \p MI needs to be clear.
llvm::SmallVector<unsigned, MostNeeded> needsOf(const llvm::MachineInstr &MI,
                                                const VectorOpcode &Op);

/// Whether implicit operand \p MO is the register that holds the fixed rounding
/// mode of its instruction.
bool isRoundingRegister(const llvm::MachineOperand &MO, const VectorOpcode &Op);
/// The mode under which \p MI runs, if it asks for a fixed one.
std::optional<Bits> readRounding(SymbolicInstr &I, const llvm::MachineInstr &MI,
                                 const VectorOpcode &Op);

} // namespace regproof::targets::riscv

#endif
