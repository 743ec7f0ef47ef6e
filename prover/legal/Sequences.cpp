// Code that must stay together, first, or single, on any target.

#include "compat/Assembly.h"
#include "prover/legal/Checks.h"
#include "targets/generic/Checks.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;

namespace regproof::prover {

constexpr LegalityRule Duplicated{
    "not-duplicable", Policy::Illegal,
    "an instruction that must exist only once is repeated"};
constexpr LegalityRule LabelLost{
    "not-duplicable", Policy::Kept,
    "an instruction is gone that may define a label which others use"};
constexpr LegalityRule BundleChanged{
    "sequence-changed", Policy::Fixed,
    "a bundle is new, or no longer holds what it held"};
constexpr LegalityRule StaysBundled{
    .Name = BundleChanged.Name,
    .Is = Policy::Passing,
    .Clause = "no pass has unpacked a bundle for the printer",
    .MendedBy = "unpack-mi-bundles"};

constexpr LegalityRule ShortHeader{
    "sequence-changed", Policy::Doubtful,
    "a bundle's header lacks a register that a member reads or writes", true};
constexpr LegalityRule NewDeadCode{
    "new-opcode", Policy::Doubtful,
    "code that never runs is new, and may not assemble", true};

constexpr LegalityRule FrameCodeChanged{
    "sequence-changed", Policy::Kept,
    "an instruction of a prologue or epilogue, from which unwind tables are "
    "made, is not as it was",
    true};
constexpr LegalityRule NewFrameCode{
    "sequence-changed", Policy::Doubtful,
    "an instruction is newly marked as part of a prologue or epilogue", true,
    /*LapsesAtLayout=*/true};
constexpr LegalityRule TrailerLost{
    "sequence-changed", Policy::Kept,
    "what stood after a return or jump, to stop speculation, is gone"};

/// Whether a second \p MI would define a label again. CFI may be repeated on
/// ELF.
static bool isUnique(const MachineInstr &MI) {
  return MI.isNotDuplicable(MachineInstr::IgnoreBundle) &&
         !MI.isCFIInstruction() && !MI.isDebugInstr();
}

static hash_code operationOf(const Inspection &In, const MachineInstr &MI) {
  const std::string &Synonym = In.factsOf(MI).Synonym;
  return Synonym.empty() ? hash_value(MI.getOpcode()) : hash_value(Synonym);
}

/// Instructions whose labels differ are no copies of each other.
static hash_code labelsOf(const Inspection &In, const MachineInstr &MI) {
  hash_code Hash = hash_combine(operationOf(In, MI), MI.getPreInstrSymbol(),
                                MI.getPostInstrSymbol());
  for (const MachineOperand &MO : MI.explicit_operands())
    if (!MO.isReg())
      Hash = hash_combine(Hash, MO);
  return Hash;
}

/// Later passes read the header in place of its members.
static void checkHeader(Inspection &In, const MachineInstr &Header,
                        const MachineInstr &Member) {
  for (const MachineOperand &MO : Member.operands())
    if (MO.isReg() && MO.getReg() && (MO.isDef() || MO.readsReg()) &&
        none_of(Header.operands(), [&](const MachineOperand &Sum) {
          return Sum.isReg() && (MO.isDef() ? Sum.isDef() : Sum.readsReg()) &&
                 (Sum.getReg() == MO.getReg() ||
                  (Sum.getReg().isPhysical() && MO.getReg().isPhysical() &&
                   In.TRI.isSubRegister(Sum.getReg(), MO.getReg())));
        }))
      In.raise({ShortHeader, &Member,
                hash_combine(Member.getOpcode(), MO.getOperandNo())});
}

/// Splitting bundles copies of distinct lanes, from one virtual register to
/// another. They are parallel, as the model has them, and the rewriter orders
/// them.
static bool copiesLanes(const Inspection &In, const MachineInstr &First) {
  LaneBitmask Written;
  for (const MachineInstr *MI = &First; MI;
       MI = MI->isBundledWithSucc() ? MI->getNextNode() : nullptr) {
    if (!MI->isCopy() || MI->getNumOperands() != 2 ||
        !MI->getOperand(1).isReg())
      return false;
    const MachineOperand &To = MI->getOperand(0), &From = MI->getOperand(1);
    LaneBitmask Own = In.TRI.getSubRegIndexLaneMask(To.getSubReg());
    if (!To.getReg().isVirtual() || !From.getReg().isVirtual() ||
        From.isInternalRead() || To.getReg() != First.getOperand(0).getReg() ||
        From.getReg() != First.getOperand(1).getReg() ||
        To.getSubReg() != From.getSubReg() || (Written & Own).any())
      return false;
    Written |= Own;
  }
  return true;
}

static void checkBundle(Inspection &In, const MachineInstr &First) {
  hash_code Hash = 0;
  for (const MachineInstr *MI = &First; MI;
       MI = MI->isBundledWithSucc() ? MI->getNextNode() : nullptr) {
    if (MI->isMetaInstruction() || MI->isBundle())
      continue;
    Hash = hash_combine(Hash, MI->getOpcode());
    if (First.isBundle())
      checkHeader(In, First, *MI);
  }
  // What opens a block has a check of its own that the members stay together.
  if (First.isBundle() && (In.factsOf(*First.getNextNode()).OpensBlock ||
                           In.factsOf(*First.getNextNode()).IsPrefix))
    In.raise({StaysBundled, &First});
  else if (!copiesLanes(In, First))
    In.raise({BundleChanged, &First, Hash});
}

/// No model shows an instruction that never runs, but it is still assembled.
static void checkUnreached(Inspection &In, const MachineInstr &MI) {
  if (MI.isLabel() || MI.getPreInstrSymbol() || MI.getPostInstrSymbol())
    In.raise({LabelLost, &MI, MI.getOpcode()});
  if (In.factsOf(MI).NeedsAreKnown || In.factsOf(MI).IsData ||
      MI.getOpcode() <= TargetOpcode::GENERIC_OP_END)
    return;
  hash_code Hash = hash_value(MI.getOpcode());
  for (const MachineOperand &MO : MI.explicit_operands())
    Hash = hash_combine(Hash, MO.isImm() ? MO.getImm() : 0);
  In.raise({NewDeadCode, &MI, Hash});
}

void inspectSequences(Inspection &In) {
  SmallDenseSet<hash_code> Labels;
  // With CFI, the directives say all, and the model has those.
  bool ShapesTables = In.MF.getFrameInfo().isCalleeSavedInfoValid() &&
                      compat::asmInfo(In.MF.getTarget()).usesWindowsCFI();
  df_iterator_default_set<const MachineBasicBlock *> Reached;
  if (!In.MF.empty())
    for_each(depth_first_ext(&In.MF, Reached), [](auto *) {});
  for (const MachineBasicBlock &MBB : In.MF)
    for (const MachineInstr &MI : MBB.instrs()) {
      if (isUnique(MI) && !In.factsOf(MI).MayRepeat &&
          !Labels.insert(labelsOf(In, MI)).second)
        In.raise({Duplicated, &MI, MI.getOpcode()});
      if (isUnique(MI) && !In.factsOf(MI).MayRepeat &&
          MI.getDesc().getNumDefs())
        In.raise({LabelLost, &MI, operationOf(In, MI)});
      if (MI.getFlags() &
              (MachineInstr::FrameSetup | MachineInstr::FrameDestroy) &&
          !MI.isCopy() && !MI.isBundle() && !MI.isMetaInstruction() &&
          ShapesTables)
        In.raise({FrameCodeChanged, &MI,
                  hash_combine(targets::spellingOf(In, MI),
                               MI.getFlag(MachineInstr::FrameSetup))});
      if (uint32_t Flags = MI.getFlags() & (MachineInstr::FrameSetup |
                                            MachineInstr::FrameDestroy))
        In.raise({NewFrameCode, &MI,
                  hash_combine(Flags, ShapesTables ? targets::spellingOf(In, MI)
                                                   : hash_code(0))});
      if (const MachineInstr *Previous = MI.getPrevNode();
          Previous && Previous->getDesc().isBarrier() &&
          !In.factsOf(MI).IsData && !MI.getDesc().isBranch() &&
          !MI.isMetaInstruction() && !In.TII.isPredicated(*Previous))
        In.raise({TrailerLost, &MI, MI.getOpcode()});
      if (!Reached.contains(&MBB))
        checkUnreached(In, MI);
      if (MI.isBundledWithSucc() && !MI.isBundledWithPred())
        checkBundle(In, MI);
      if (is_contained({TargetOpcode::FENTRY_CALL, TargetOpcode::PATCHABLE_OP,
                        TargetOpcode::PATCHABLE_FUNCTION_ENTER},
                       MI.getOpcode()))
        targets::checkStaysFirst(In, MI);
    }
}

} // namespace regproof::prover
