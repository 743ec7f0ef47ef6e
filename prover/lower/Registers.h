// Reads and writes register operands as bits of cells.
//
// A virtual register has cells of its own, as wide as the hardware's, so the
// bits that a narrow write leaves above itself are state like any other: a real
// instruction clears them, and a copy keeps only the zeros of its source's.

#ifndef REGPROOF_PROVER_LOWER_REGISTERS_H
#define REGPROOF_PROVER_LOWER_REGISTERS_H

#include "prover/model/Builder.h"
#include "targets/RegisterLayout.h"

namespace llvm {
class VirtRegMap;
} // namespace llvm

namespace regproof::prover {

using targets::Above, targets::Bank, targets::RegisterLayout,
    targets::RegisterPart, targets::RegisterParts;

/// What a copy takes from its source.
struct Carried {
  prover::Value Bits;
  /// For each part of the source: its bank, and the bits above it if a write
  /// would clear them.
  llvm::SmallVector<std::pair<Bank, prover::Value>, 2> Hidden;
};

class RegisterFile {
public:
  using Value = prover::Value;

  /// Virtual registers that \p Assignment maps live in physical cells.
  RegisterFile(const llvm::MachineFunction &MF, const oracle::Snapshot &Code,
               RegisterLayout &Bits, const llvm::VirtRegMap *Assignment,
               prover::Builder &Out);

  /// Empty if the register has no class or no such sub-register. \p Class is
  /// the one that the instruction asks for, or negative.
  RegisterParts parts(llvm::Register R, unsigned SubReg = 0, int Class = -1);
  /// The physical register that an operand is or will be; none if that is open.
  llvm::MCRegister assigned(llvm::Register R, unsigned SubReg) const;
  static unsigned width(llvm::ArrayRef<RegisterPart> Parts);

  Value read(llvm::ArrayRef<RegisterPart> Parts, bool IsUndef = false);
  Carried carry(llvm::ArrayRef<RegisterPart> Parts, bool IsUndef);

  /// Bits of \p Parts beyond \p V become undefined. The bits that the hardware
  /// would clear do too, unless \p Clears.
  void write(llvm::ArrayRef<RegisterPart> Parts, Value V, bool Clears);
  void copy(llvm::ArrayRef<RegisterPart> Parts, const Carried &From);
  /// Makes \p Parts undefined, apart from the bits of \p Spared.
  void forget(llvm::ArrayRef<RegisterPart> Parts,
              llvm::ArrayRef<RegisterPart> Spared = {});
  /// Bits that may well be \p Likely, or else follow from \p Others. Undefined
  /// ones would not do: in Before, anything refines those.
  Value unsure(Value Likely, llvm::ArrayRef<Value> Others = {});
  /// Starts a new value in \p R, of which \p Written is about to be written.
  void renew(llvm::Register R, llvm::ArrayRef<RegisterPart> Written);
  void clobber(const uint32_t *Mask);
  /// Assembly, too, may change those without saying so.
  void forgetLostInCalls();
  /// \p Parts with the bits that a write of them would clear.
  RegisterParts withHidden(RegisterParts Parts) const;

  /// The cells that a signal handler or an unwinder may read at any moment: the
  /// reserved general registers, the one that CFI takes the frame's address
  /// from, and callee-saved ones that the prologue has not saved.
  llvm::ArrayRef<CellId> watched() const { return Watched; }
  /// The reserved general registers, and in a `strictfp` function the control
  /// registers, as far as the function names them.
  llvm::ArrayRef<CellId> openToCallees() const { return OpenToCallees; }

  /// Lets the last event, which is call, return or assembly \p MI, observe what
  /// the callee or the caller relies on.
  void observe(const llvm::MachineInstr &MI, bool HasFrame);
  /// Likewise for a way out of the function that has an exact meaning.
  void observeExit(bool HasFrame);
  /// The register in which a call leaves its return address, if any.
  llvm::MCRegister link() const;
  bool isReserved(llvm::MCRegister R) const { return AllReserved[R.id()]; }

private:
  void findUsedCells(const llvm::MachineFunction &MF,
                     const oracle::Snapshot &Code);
  /// How many bits a write of \p P changes.
  unsigned extentOf(RegisterPart P) const;
  void writePart(RegisterPart P, Value V, Value Hidden);

  const llvm::MachineRegisterInfo &MRI;
  const llvm::TargetRegisterInfo &TRI;
  RegisterLayout &Bits;
  const llvm::VirtRegMap *Assignment;
  prover::Builder &Out;
  /// Instruction selection leaves them open, but they are what they will be.
  const llvm::BitVector AllReserved;
  /// By virtual register: its first cell, or NoId.
  std::vector<prover::CellId> FirstCell;
  /// The physical cells that the function names, but for reserved ones.
  llvm::SmallVector<prover::CellId, 32> Clobberable;
  llvm::SmallVector<CellId, 4> Watched, OpenToCallees;
  llvm::SmallDenseMap<const uint32_t *, llvm::SmallVector<RegisterPart, 0>>
      Clobbers;
  /// Ordered by cell.
  llvm::SmallVector<RegisterPart> SeenByCalls, SeenByReturns;
};

} // namespace regproof::prover

#endif
