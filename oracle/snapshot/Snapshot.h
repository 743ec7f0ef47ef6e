// A plain-value copy of one machine function, which is all that the oracle sees
// of it. Debug instructions are left out, so they can never count as a use.

#ifndef REGPROOF_ORACLE_SNAPSHOT_SNAPSHOT_H
#define REGPROOF_ORACLE_SNAPSHOT_SNAPSHOT_H

#include "oracle/snapshot/Target.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/Sequence.h"
#include <memory>

namespace regproof::oracle {

/// Indexes into Snapshot::Blocks and Snapshot::Instrs, both in layout order.
using BlockId = unsigned;
using InstrId = unsigned;
/// Stands for no block, instruction or operand.
constexpr unsigned NoId = ~0U;

enum class OperandKind : uint8_t {
  Register,
  Immediate,
  Block,      ///< Value is a BlockId.
  FrameIndex, ///< Value is LLVM's frame index.
  RegMask,    ///< Value indexes Snapshot::Masks.
  Symbol,     ///< Anything else. Value indexes Snapshot::Symbols.
};

struct Operand {
  static constexpr uint16_t NotTied = UINT16_MAX;

  int64_t Value = 0;
  uint16_t SubReg = 0;
  /// The index of the operand that this one is tied to, set on both.
  uint16_t TiedTo = NotTied;
  OperandKind Kind = OperandKind::Register;
  bool IsDef : 1 = false;
  bool IsImplicit : 1 = false;
  bool IsKill : 1 = false;
  bool IsDead : 1 = false;
  bool IsUndef : 1 = false;
  bool IsEarlyClobber : 1 = false;
  /// Reads what an earlier instruction of the same bundle wrote.
  bool IsInternalRead : 1 = false;
  /// Decides whether a predicated instruction runs.
  bool IsPredicate : 1 = false;
  /// Implicit, and there only to keep liveness whole, as `implicit $q0` is on a
  /// write of `$d0`. The instruction neither reads nor writes through it.
  bool IsNote : 1 = false;

  bool isReg() const { return Kind == OperandKind::Register; }
  bool isTied() const { return TiedTo != NotTied; }
  /// None for `$noreg` and for operands of other kinds.
  Reg reg() const { return isReg() ? Reg(Value) : Reg(); }
};

/// The target-independent opcodes that the oracle tells apart.
enum class Role : uint8_t {
  Other,
  Bundle,
  Copy,
  ExtractSubreg,
  ImplicitDef,
  InlineAsm,
  InlineAsmBranch,
  InsertSubreg,
  Kill,
  Phi,
  RegSequence,
  SubregToReg,
};

struct Instr {
  unsigned Opcode = 0;
  BlockId Parent = 0;
  unsigned FirstOperand = 0;
  unsigned NumOperands = 0;
  Role Is = Role::Other;
  /// Bundled with the instruction before it. The other flags describe this
  /// instruction alone, never its bundle.
  bool InsideBundle : 1 = false;
  bool IsCall : 1 = false;
  bool IsReturn : 1 = false;
  bool IsTerminator : 1 = false;
  bool IsPredicated : 1 = false;
  bool IsFrameSetup : 1 = false;
  /// A return to the runtime that called a funclet.
  bool LeavesFunclet : 1 = false;
  /// Stores a whole register to a spill slot, whichever lanes are live. Set
  /// only where lanes are tracked.
  bool IsSpill : 1 = false;
};

struct LiveIn {
  Reg Register;
  Lanes Covers = Lanes::all();
};

struct Block {
  /// The number after `%bb.`.
  int Number = 0;
  InstrId Begin = 0;
  InstrId End = 0;
  llvm::SmallVector<BlockId, 2> Preds;
  llvm::SmallVector<BlockId, 2> Succs;
  llvm::SmallVector<LiveIn, 0> LiveIns;
  /// Entered from a call in the middle of a predecessor.
  bool IsLandingPad = false;
  /// Entered from an INLINEASM_BR in the middle of a predecessor.
  bool IsAsmTarget = false;
  /// A landing pad that the runtime calls, with a prologue of its own.
  bool IsFuncletEntry = false;

  auto instrs() const { return llvm::seq(Begin, End); }
};

struct VirtRegDesc {
  /// Indexes Target::RegClasses; NoId for a generic register.
  unsigned Class = NoId;
  /// Whether liveness is kept lane by lane for this register.
  bool TracksLanes = false;
};

struct RegMask {
  /// As MIR spells it.
  std::string Name;
  /// LLVM's encoding: one bit a physical register, set if it is preserved.
  llvm::SmallVector<uint32_t, 0> Preserved;
  /// The units whose root register is not preserved.
  UnitSet Clobbered;

  bool preserves(Reg R) const {
    return Preserved[R.id() / 32] >> R.id() % 32 & 1;
  }
};

struct SavedReg {
  Reg Register;
  /// False if the epilogue puts the saved value elsewhere, as ARM pops `$lr`
  /// into `$pc`.
  bool IsRestored = true;
  /// Whether a pass that finds it free may put a value there. None goes into a
  /// control register, nor into `$lr` on Thumb1.
  bool CanHoldValues = true;
};

struct Snapshot {
  std::shared_ptr<const Target> Machine;
  std::string Name;

  /// The entry block comes first.
  std::vector<Block> Blocks;
  std::vector<Instr> Instrs;
  std::vector<Operand> Operands;
  std::vector<VirtRegDesc> VirtRegs;
  std::vector<std::shared_ptr<const RegMask>> Masks;
  /// MIR text, with target flags and offset. May hold a text more than once.
  std::vector<std::string> Symbols;
  /// Empty, or what the source file calls each virtual register. LLVM numbers
  /// them afresh as it reads MIR.
  std::vector<std::string> VirtRegNames;

  /// The units of reserved and constant registers, whose liveness nothing
  /// tracks.
  UnitSet Reserved;
  /// What the unwinder defines on entry to a landing pad.
  UnitSet ExceptionUnits;
  llvm::SmallVector<Reg, 0> CalleeSaved;
  /// The callee-saved registers that the prologue saves. Needs HasFrame.
  llvm::SmallVector<SavedReg, 0> Saved;
  /// Tail calls of a routine that finishes the epilogue, and what it restores.
  llvm::SmallVector<std::pair<InstrId, Reg>, 0> RestoredByCallee;

  /// Whether prologue and epilogue exist.
  bool HasFrame = false;
  /// Whether live-in lists and physical kill flags are meant to be true.
  bool TracksLiveness = true;
  /// Whether sub-register liveness is on.
  bool TracksLanes = false;
  bool IsSSA = false;
  /// Whether instruction selection has yet to be finalized.
  bool IsSelecting = false;

  auto blocks() const { return llvm::seq<BlockId>(0, Blocks.size()); }

  llvm::ArrayRef<Operand> operands(InstrId I) const {
    return {Operands.data() + Instrs[I].FirstOperand, Instrs[I].NumOperands};
  }

  /// The first instruction of the bundle that holds \p I, or \p I.
  InstrId bundleHead(InstrId I) const {
    while (Instrs[I].InsideBundle)
      --I;
    return I;
  }

  /// All lanes of a virtual register.
  Lanes lanes(Reg R) const {
    unsigned Class = VirtRegs[R.virtualIndex()].Class;
    return Class == NoId ? Lanes::all() : Machine->RegClasses[Class].Covers;
  }

  /// The lanes of its virtual register that \p Op names.
  Lanes lanes(const Operand &Op) const {
    return lanes(Op.reg()) & Machine->SubRegs[Op.SubReg].Covers;
  }
};

/// One operand of a snapshot, or one instruction if Index is NoId.
struct OperandRef {
  InstrId Parent = NoId;
  unsigned Index = NoId;

  explicit operator bool() const { return Parent != NoId; }
  bool operator==(const OperandRef &) const = default;
};

} // namespace regproof::oracle

#endif
