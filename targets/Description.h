// All that regproof knows of a target beyond what LLVM's own descriptions say.
// Each target has a folder with one subclass. The defaults, in generic/, claim
// nothing that could be untrue of any target.

#ifndef REGPROOF_TARGETS_DESCRIPTION_H
#define REGPROOF_TARGETS_DESCRIPTION_H

#include "targets/Dialects.h"
#include "targets/Driver.h"
#include "targets/Opcodes.h"
#include "targets/RegisterFacts.h"

namespace llvm {
class MachineBasicBlock;
class MCRegisterInfo;
class MCSubtargetInfo;
class Triple;
} // namespace llvm

namespace regproof::targets {

/// How a function uses floating-point registers that are in truth a stack, as
/// x87's are.
struct FloatStack {
  /// Whether the code works on the stack, and no longer names the registers.
  bool IsStacked = false;
  /// If so, the registers that each call writes and each return reads.
  llvm::DenseMap<const llvm::MachineInstr *,
                 llvm::SmallVector<llvm::MCRegister, 2>>
      Passed;
};

/// What unwind tables say that are made from the instructions of the prologue,
/// as ARM's are. They hold at every call. Offsets are from the caller's stack
/// pointer.
struct PrologueTable {
  llvm::SmallVector<std::pair<llvm::MCRegister, int64_t>, 16> Saved;
  /// The register from which an unwinder counts, and where that points.
  llvm::MCRegister Base;
  int64_t Offset = 0;
};

class Description {
public:
  /// The registered targets, in the order in which reports list them.
  static llvm::ArrayRef<const Description *> all();
  /// The generic description if no registered target covers \p TT.
  static const Description &of(const llvm::Triple &TT);
  static const Description &of(const llvm::MachineFunction &MF);

  virtual ~Description() = default;

  /// Whether this is a registered target, and the one for \p TT.
  virtual bool covers(const llvm::Triple &TT) const;
  /// Whether nothing is known of the target but what LLVM says.
  bool isGeneric() const { return !llvm::is_contained(all(), this); }
  /// What reports call the subtarget.
  virtual llvm::StringRef name(const llvm::MCSubtargetInfo &STI) const;

  /// Which bits the registers hold.
  virtual RegisterFacts registers(const llvm::MCSubtargetInfo &STI) const;
  /// Whether liveness tracks the register unit whose root is \p Root.
  virtual bool holdsState(const llvm::MCRegisterInfo &MRI,
                          llvm::MCRegister Root) const;

  /// The exact meanings of the opcodes that passes exchange.
  virtual const MeaningTable &meanings() const;
  /// Fills in what is special about \p Opcode. Ask OpcodeTable, which does so
  /// once.
  virtual void describeOpcode(const llvm::TargetInstrInfo &TII, unsigned Opcode,
                              OpcodeFacts &Facts) const;

  /// Whether the code of \p MF meets \p Need, which is spelled as in
  /// FeatureRow.
  virtual bool provides(const llvm::MachineFunction &MF,
                        llvm::StringRef Need) const;
  /// Raises a concern that says in which way \p MO addresses its symbol.
  virtual void inspectSymbol(Inspection &In,
                             const llvm::MachineOperand &MO) const;
  /// Whether a plain load or store may have any address.
  virtual bool ignoresAlignment(const llvm::MachineFunction &MF) const;
  /// Whether there is a vector unit to copy and spill a tuple whose registers
  /// have \p Width bits each.
  virtual bool copiesTuples(const llvm::MachineFunction &MF,
                            unsigned Width) const;
  /// How many bytes of arguments the callee of \p Call pops, as far as its
  /// declaration shows. Once the frame is laid out, nothing else says so.
  virtual unsigned calleePops(const llvm::MachineInstr &Call) const;
  /// The registers that are restored by the routine in which an epilogue ends
  /// with \p TailCall, though no operand says so.
  virtual llvm::SmallVector<llvm::MCRegister>
  restoredBy(const llvm::MachineInstr &TailCall) const;
  /// Whether no stack object is found by the stack pointer if the frame says
  /// that code adjusts that unseen.
  virtual bool heedsOpaqueAdjustments() const;
  /// Whether a prologue or an epilogue may stand in \p MBB, which is no entry
  /// or exit, if the target's frame lowering says so. That overlooks some
  /// registers.
  virtual bool mayMoveFrameCode(const llvm::MachineBasicBlock &MBB) const;
  /// Whether the pseudo-instructions that sign and authenticate the return
  /// address of \p MF have an exact meaning.
  virtual bool signsPlainly(const llvm::MachineFunction &MF) const;
  /// For a function whose tables are made so. Nothing if it is not known what
  /// LLVM makes of an instruction.
  virtual std::optional<PrologueTable>
  prologueTable(const llvm::MachineFunction &MF) const;

  /// Patterns for the keys of the target's notes on a function that only cache
  /// what laying out the frame works out anew.
  virtual llvm::StringRef notesOnFrame() const;
  /// Whether such a note, as a line of MIR, may be true of the frame of \p MF.
  virtual bool suitsFrame(const llvm::MachineFunction &MF,
                          llvm::StringRef Note) const;

  /// The registers in which the calling convention promises a word, extended to
  /// 64 bits by its sign: on entry to \p MF, and after \p Call.
  virtual llvm::SmallVector<llvm::MCRegister>
  wordArguments(const llvm::MachineFunction &MF) const;
  virtual llvm::MCRegister wordResult(const llvm::MachineInstr &Call) const;

  /// Nothing unless \p MF, whose registers must be allocated, uses such a stack
  /// and is known to keep within it.
  virtual std::optional<FloatStack>
  floatStack(const llvm::MachineFunction &MF) const;

  /// Nothing if the target's code cannot be run.
  virtual std::optional<RunDriver>
  driver(const llvm::MCSubtargetInfo &STI) const;
  /// The subtargets for which the fuzzer can write functions.
  virtual llvm::ArrayRef<Dialect> dialects() const;
};

} // namespace regproof::targets

#endif
