// Inserts random instructions whose operands satisfy their descriptions. It
// takes no care that what they read is defined: Repair sees to that.

#ifndef REGPROOF_FUZZ_GENERATE_INSTRMAKER_H
#define REGPROOF_FUZZ_GENERATE_INSTRMAKER_H

#include "fuzz/generate/Catalog.h"
#include "fuzz/generate/Random.h"
#include "triage/edit/Traits.h"
#include "llvm/CodeGen/MachineInstrBuilder.h"

namespace regproof::fuzz {

/// A virtual register, or a part of one.
struct SubRegister {
  llvm::Register Reg;
  unsigned SubReg = 0;
};

class InstrMaker {
public:
  /// \p Allowed are the traits that new instructions may have, and \p Shunned
  /// the computations that they may not be.
  InstrMaker(const Catalog &Known, llvm::MachineFunction &MF, Random &Dice,
             triage::Traits Allowed, llvm::ArrayRef<unsigned> Shunned = {})
      : Known(Known), MF(MF), MRI(MF.getRegInfo()), Dice(Dice),
        Allowed(Allowed), Shunned(Shunned) {}

  /// Instructions go before \p Position, and use the registers that the entry
  /// block defines or that are named above them in their own.
  void moveTo(llvm::MachineBasicBlock &MBB,
              llvm::MachineBasicBlock::iterator Position);

  /// A few instructions of any allowed kind.
  void addAny();
  /// A new register of \p RC, a member of Catalog::Classes, defined in full.
  llvm::Register addDefined(RegClass RC);
  /// Stores what can be stored of \p R, so that its value is observed.
  void addStores(llvm::Register R);
  void addCompare();
  /// For a target without flags. Adds the edge too.
  void addComparingBranch(llvm::MachineBasicBlock &To);
  void addCall();
  void addReturn();
  /// A value that goes round a loop, and is copied at each end of it.
  void addCarried(llvm::MachineBasicBlock &Header,
                  llvm::MachineBasicBlock &Latch);
  /// Points \p MO, and what is tied to it, at another value that fits.
  void rewire(llvm::MachineOperand &MO);

  bool allows(triage::trait::Id Trait) const { return Allowed[Trait]; }
  llvm::ArrayRef<llvm::Register> inScope() const { return Scope; }

private:
  bool may(triage::trait::Id Trait, unsigned Chance = 100) {
    return Allowed[Trait] && Dice.percent(Chance);
  }
  llvm::MachineInstrBuilder build(unsigned Opcode);
  llvm::MachineInstr &clone(const llvm::MachineInstr &Sample);

  /// The class of a random part of a register in scope.
  RegClass anyClass();
  /// A value in scope that fits \p RC, its register constrained to do so.
  std::optional<SubRegister> find(RegClass RC);
  SubRegister input(RegClass RC);
  SubRegister output(RegClass RC);
  SubRegister fresh(RegClass RC);
  llvm::MachineOperand use(SubRegister V);
  llvm::MachineOperand def(SubRegister V);
  llvm::Register pointer(RegClass RC);
  llvm::Register physical(RegClass RC);

  void addCopy(const llvm::MachineOperand &To,
               const llvm::MachineOperand &From);
  void addOpcode(unsigned Opcode);
  void addComputation(RegClass RC, Catalog::Use For);
  void addEarlyClobber(RegClass RC);
  void addAccess(const MemorySample &Sample, const llvm::MachineOperand &Data);
  void addMemory(bool IsLoad);
  /// Copies a few values to physical registers. \returns reads of those.
  llvm::SmallVector<llvm::MachineOperand> addHandOver(bool Returns);
  void addReserved();
  void addTwin();
  void addConstantPart();
  void addReads(llvm::Register R);
  void addCommutable(llvm::Register Old);
  void addZeroExtension();
  void addDebugValue();

  const Catalog &Known;
  llvm::MachineFunction &MF;
  llvm::MachineRegisterInfo &MRI;
  Random &Dice;
  triage::Traits Allowed;
  llvm::ArrayRef<unsigned> Shunned;
  llvm::MachineBasicBlock *Block = nullptr;
  llvm::MachineBasicBlock::iterator Before;
  llvm::SmallVector<llvm::Register, 16> Scope;
};

/// The register that holds the pointer argument, if \p MF still has it.
llvm::Register findPointer(const Catalog &Known,
                           const llvm::MachineFunction &MF);

} // namespace regproof::fuzz

#endif
