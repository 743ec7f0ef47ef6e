#include "targets/generic/Checks.h"
#include "targets/generic/Regions.h"
#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/StackMaps.h"
#include "llvm/CodeGen/TargetInstrInfo.h"

using namespace llvm;

namespace regproof::targets {

constexpr LegalityRule NewNeighbour{
    "sequence-changed", Policy::Doubtful,
    "a prefix is followed by another instruction than before", true};
constexpr LegalityRule NoLongerFirst{"sequence-changed", Policy::Kept,
                                     "a block no longer starts with its marker",
                                     true};
constexpr LegalityRule BetweenExclusives{
    "between-exclusives", Policy::Illegal,
    "an access or call stands between an exclusive load and its store, which "
    "may then never succeed"};

constexpr LegalityRule UnwindChanged{
    "sequence-changed", Policy::Fixed,
    "a prologue or epilogue that Windows' unwinder reads has changed", true};

bool emits(const MachineInstr &MI) {
  return !MI.isMetaInstruction() && !MI.isBundle() &&
         !OpcodeTable(*MI.getMF())[MI.getOpcode()].IsDirective;
}

const MachineInstr *nextEmitted(const MachineInstr &MI) {
  const MachineInstr *Next = MI.getNextNode();
  while (Next && !emits(*Next))
    Next = Next->getNextNode();
  return Next;
}

const MachineInstr *previousEmitted(const MachineInstr &MI) {
  const MachineInstr *Previous = MI.getPrevNode();
  while (Previous && !emits(*Previous))
    Previous = Previous->getPrevNode();
  return Previous;
}

bool mayBePadded(const MachineBasicBlock &MBB) {
  return MBB.getAlignment() >
         (MBB.isEntryBlock() ? MBB.getParent()->getAlignment() : Align());
}

void checkGluedToNext(Inspection &In, const MachineInstr &MI) {
  const MachineInstr *Next = nextEmitted(MI);
  In.raise({NewNeighbour, &MI,
            hash_combine(MI.getOpcode(), Next ? Next->getOpcode() : ~0U)});
}

void checkStaysFirst(Inspection &In, const MachineInstr &MI) {
  if (previousEmitted(MI))
    return;
  // It is also first for the empty blocks above it.
  for (const MachineBasicBlock *MBB = MI.getParent();;) {
    bool IsPadded = mayBePadded(*MBB);
    In.raise({NoLongerFirst, &MI,
              hash_combine(MI.getOpcode(), MBB->isEntryBlock() && !IsPadded,
                           MBB->hasAddressTaken(), MBB->isEHPad())});
    MBB = MBB->getPrevNode();
    if (IsPadded || !MBB || any_of(MBB->instrs(), emits))
      return;
  }
}

void checkUnmodelled(Inspection &In, const MachineInstr &MI) {
  In.raise(
      {NotModelled, &MI, MI.getOpcode(), 1, In.TII.getName(MI.getOpcode())});
}

void checkUntrue(Inspection &In, const MachineInstr &MI) {
  static constexpr LegalityRule Untrue{NotModelled.Name, Policy::Untrue,
                                       NotModelled.Clause};
  In.raise({Untrue, &MI, MI.getOpcode(), 1, In.TII.getName(MI.getOpcode())});
}

void checkOwnAddress(Inspection &In, const MachineInstr &MI) {
  if (MI.getOperand(1).isImm())
    checkUnmodelled(In, MI);
}

void checkTiedApart(Inspection &In, const MachineInstr &MI) {
  for (const MachineOperand &Tied : MI.explicit_uses())
    // Two-address lowering parts the two, unless they have one register
    // already.
    if (Tied.isReg() && Tied.isUse() && Tied.isTied() &&
        (In.physical(Tied) ||
         In.coincide(
             Tied, MI.getOperand(MI.findTiedOperandIdx(Tied.getOperandNo())))))
      for (const MachineOperand &Other : MI.explicit_operands())
        if (Other.isReg() && &Other != &Tied && In.overlap(Tied, Other) &&
            Other.getOperandNo() != MI.findTiedOperandIdx(Tied.getOperandNo()))
          In.raise({SharedRegister, &MI});
}

bool mayReadFlags(const Inspection &In, const MachineInstr &MI,
                  function_ref<bool(const MachineInstr &)> Heeds) {
  MCRegister Flags = In.Registers.Flags;
  bool MayBeRead = false;
  const MachineInstr *Next = MI.getNextNode();
  for (; Next; Next = Next->getNextNode()) {
    MayBeRead |= !Next->isBundle() &&
                 (Next->readsRegister(Flags, nullptr) ||
                  In.factsOf(*Next).readsFlagsUnseen(*Next)) &&
                 Heeds(*Next);
    if (Next->modifiesRegister(Flags, &In.TRI) && !Next->isBundle() &&
        !In.TII.isPredicated(*Next))
      break;
  }
  if (!Next)
    for (const MachineBasicBlock *Succ : MI.getParent()->successors())
      MayBeRead |= !In.MRI.tracksLiveness() || Succ->isLiveIn(Flags);
  return MayBeRead;
}

void checkKeptFlags(Inspection &In, const MachineInstr &MI,
                    function_ref<bool(const MachineInstr &)> Heeds) {
  const MachineOperand *Def =
      MI.findRegisterDefOperand(In.Registers.Flags, nullptr);
  if (Def && !Def->isDead() && mayReadFlags(In, MI, Heeds))
    In.raise({NotModelled, &MI, 0, 1,
              "a flag that an instruction keeps may be read"});
}

bool isWrappedArgument(const MachineOperand &MO) {
  const MachineInstr *MI = MO.getParent();
  if (MI->getOpcode() == TargetOpcode::STATEPOINT) {
    StatepointOpers Layout(MI);
    return &MO > &Layout.getCallTarget() &&
           MO.getOperandNo() < Layout.getVarIdx();
  }
  if (MI->getOpcode() != TargetOpcode::PATCHPOINT)
    return false;
  PatchPointOpers Layout(MI);
  return Layout.getCallingConv() != CallingConv::AnyReg &&
         MO.getOperandNo() >= Layout.getArgIdx() &&
         MO.getOperandNo() < Layout.getVarIdx();
}

hash_code spellingOf(const Inspection &In, const MachineInstr &MI) {
  hash_code Hash = hash_value(MI.getOpcode());
  for (const MachineOperand &MO : MI.explicit_operands())
    Hash = hash_combine(Hash, MO.isImm() ? MO.getImm() : In.physical(MO).id());
  return Hash;
}

/// The unwinder counts, or even decodes, the instructions on one side of \p MI.
template <bool IsPrologue>
static void checkUnwindCode(Inspection &In, const MachineInstr &MI) {
  hash_code Hash = 0;
  for (const MachineInstr *At = &MI; At;
       At = IsPrologue ? At->getPrevNode() : At->getNextNode())
    if (!At->isDebugInstr() && !At->isKill() && !At->isImplicitDef())
      Hash = hash_combine(Hash, spellingOf(In, *At));
  In.raise({UnwindChanged, &MI, Hash});
}

void describeWindowsUnwind(StringRef Name, OpcodeFacts &Facts) {
  if (matches(Name, "SEH_EndPrologue SEH_PrologEnd"))
    Facts.Checks.push_back(checkUnwindCode<true>);
  else if (matches(Name, "SEH_BeginEpilogue SEH_Epilogue SEH_EpilogStart"))
    Facts.Checks.push_back(checkUnwindCode<false>);
}

static void checkExclusives(Inspection &In) {
  auto PartOf = [&](const MachineInstr &MI) {
    return In.factsOf(MI).Exclusive;
  };
  for (const MachineInstr *MI : findEnclosed(In.MF, PartOf))
    if (emits(*MI) && (MI->mayLoadOrStore(MachineInstr::IgnoreBundle) ||
                       MI->isCall(MachineInstr::IgnoreBundle)))
      In.raise({BetweenExclusives, MI});
}

/// Padding is left out, so a branch that seems to fall short does.
static void checkReach(Inspection &In) {
  static constexpr LegalityRule FallsShort{
      .Name = "out-of-reach",
      .Is = Policy::Doubtful,
      .Clause = "a branch needs a later pass to make it reach its target",
      .MendedBy = "branch-relaxation"};
  if (!In.MF.getFrameInfo().isCalleeSavedInfoValid())
    return;
  SmallVector<int64_t> Starts(In.MF.getNumBlockIDs());
  SmallVector<std::pair<const MachineInstr *, int64_t>> Branches;
  int64_t At = 0;
  for (const MachineBasicBlock &MBB : In.MF) {
    Starts[MBB.getNumber()] = At;
    for (const MachineInstr &MI : MBB) {
      if (In.factsOf(MI).Reach)
        Branches.emplace_back(&MI, At);
      At += In.TII.getInstSizeInBytes(MI);
    }
  }
  for (auto [MI, From] : Branches)
    for (const MachineOperand &To : MI->operands())
      if (To.isMBB() && !isIntN(In.factsOf(*MI).Reach,
                                Starts[To.getMBB()->getNumber()] - From))
        In.raise({FallsShort, MI});
}

void limitReach(unsigned Bits, OpcodeFacts &Facts) {
  Facts.Reach = Bits;
  Facts.FunctionChecks.push_back(checkReach);
}

void describeExclusive(RegionEdge Part, OpcodeFacts &Facts) {
  Facts.Exclusive = Part;
  if (Part == RegionEdge::Opens)
    Facts.FunctionChecks.push_back(checkExclusives);
}

} // namespace regproof::targets
