#include "harness/tests/proofs/Corruptions.h"
#include "targets/Opcodes.h"
#include "targets/Registers.h"

using namespace llvm;

namespace regproof::harness::test {

static bool isData(const MachineOperand &MO) {
  return MO.isReg() && MO.getReg() && !MO.isImplicit() && !MO.isTied() &&
         !MO.getParent()->isReturn();
}

/// A random operand of \p Among for which \p Fits holds, or null.
static MachineOperand *pick(const Victim &V, auto &&Among, auto Fits) {
  SmallVector<MachineOperand *> Found;
  for (MachineInstr &MI : Among)
    for (MachineOperand &MO : MI.operands())
      if (Fits(MO))
        Found.push_back(&MO);
  return Found.empty() ? nullptr : Found[V.Random() % Found.size()];
}

static MachineOperand *pickOwn(const Victim &V, auto Fits) {
  return pick(V, MutableArrayRef(V.MI), Fits);
}

static unsigned sizeOf(const MachineOperand &MO) {
  const MachineRegisterInfo &MRI = MO.getParent()->getMF()->getRegInfo();
  return MRI.getTargetRegisterInfo()->getRegSizeInBits(MO.getReg(), MRI);
}

static Repair rename(MachineOperand *MO, Register To) {
  Register From = MO->getReg();
  bool Renamable = From.isPhysical() && MO->isRenamable();
  MO->setReg(To);
  return [=] {
    MO->setReg(From);
    if (Renamable)
      MO->setIsRenamable();
  };
}

/// Whether \p B could stand where \p A does.
static bool isLike(const MachineOperand &A, const MachineOperand &B) {
  return isData(B) && A.getReg() != B.getReg() &&
         A.getReg().isVirtual() == B.getReg().isVirtual() &&
         sizeOf(A) == sizeOf(B);
}

static Repair wrongRegister(const Victim &V) {
  MachineOperand *MO = pickOwn(V, isData);
  MachineOperand *Other =
      MO ? pick(V, *V.MI.getParent(), [&](auto &B) { return isLike(*MO, B); })
         : nullptr;
  return Other ? rename(MO, Other->getReg()) : nullptr;
}

static Repair undefinedRead(const Victim &V) {
  MachineOperand *MO = pickOwn(V, [](MachineOperand &Op) {
    return Op.isReg() && Op.getReg() && !Op.isImplicit() && Op.readsReg();
  });
  if (!MO)
    return nullptr;
  MO->setIsUndef();
  return [=] { MO->setIsUndef(false); };
}

/// Puts the victim before \p Where, or nowhere.
static Repair displace(MachineInstr &MI, MachineInstr *Where) {
  MachineBasicBlock *MBB = MI.getParent();
  MachineBasicBlock::iterator Home = std::next(MI.getIterator());
  MBB->remove(&MI);
  if (Where)
    MBB->insert(Where, &MI);
  return [=, &MI] { MBB->insert(Home, Where ? MBB->remove(&MI) : &MI); };
}

static Repair lostInstruction(const Victim &V) {
  return V.MI.isTerminator() ? nullptr : displace(V.MI, nullptr);
}

static Repair hoisted(const Victim &V) {
  MachineInstr *Above = V.MI.getPrevNode();
  return !Above || Above->isPHI() || Above->isBundled() || V.MI.isTerminator()
             ? nullptr
             : displace(V.MI, Above);
}

static Repair wrongSpillSlot(const Victim &V) {
  MachineOperand *MO = pickOwn(V, [](MachineOperand &Op) { return Op.isFI(); });
  if (!MO)
    return nullptr;
  const MachineFrameInfo &Frame = V.MI.getMF()->getFrameInfo();
  int From = MO->getIndex(), To = V.Random() % Frame.getObjectIndexEnd();
  if (From == To || Frame.isDeadObjectIndex(To) ||
      Frame.getObjectSize(To) < Frame.getObjectSize(From))
    return nullptr;
  MO->setIndex(To);
  return [=] { MO->setIndex(From); };
}

/// Moves the instruction after a call above it, where the call may clobber what
/// it writes, or the one before a call below it.
static Repair acrossCall(const Victim &V) {
  if (!V.MI.isCall())
    return nullptr;
  MachineInstr *Above = V.MI.getPrevNode(), *Below = V.MI.getNextNode();
  if (V.Random() % 2)
    return Above && !Above->isPHI() ? displace(V.MI, Above) : nullptr;
  return Below && !Below->isTerminator() ? displace(*Below, &V.MI) : nullptr;
}

static Repair earlyClobberOverlaps(const Victim &V) {
  if (!V.MI.isInlineAsm())
    return nullptr;
  MachineOperand &Def = V.MI.getOperand(3), &Use = V.MI.getOperand(5);
  if (!Use.isReg() || Use.getSubReg() || Def.getSubReg() || !isLike(Use, Def))
    return nullptr;
  // The input is moved into the result's register first, so that only the
  // early clobber is wrong.
  const TargetInstrInfo &TII = *V.MI.getMF()->getSubtarget().getInstrInfo();
  MachineInstr *Copy = BuildMI(*V.MI.getParent(), V.MI, {},
                               TII.get(TargetOpcode::COPY), Def.getReg())
                           .addReg(Use.getReg());
  return [Copy, Rename = rename(&Use, Def.getReg())] {
    Rename();
    Copy->eraseFromParent();
  };
}

static bool isVolatile(const MachineInstr &MI) {
  return any_of(MI.memoperands(),
                [](auto *Access) { return Access->isVolatile(); });
}

/// Drops a volatile access, or moves it above the one before.
static Repair volatileDisturbed(const Victim &V) {
  if (!isVolatile(V.MI))
    return nullptr;
  MachineInstr *Earlier = V.MI.getPrevNode();
  while (Earlier && !isVolatile(*Earlier))
    Earlier = Earlier->getPrevNode();
  return displace(V.MI, V.Random() % 2 ? Earlier : nullptr);
}

/// Makes a value undefined at the end of one of the paths into a join.
static Repair undefinedOnOnePath(const Victim &V) {
  MachineBasicBlock &MBB = *V.MI.getParent();
  MachineOperand *MO =
      pickOwn(V, [](MachineOperand &Op) { return isData(Op) && Op.isUse(); });
  if (!MO || MBB.pred_size() < 2)
    return nullptr;
  MachineBasicBlock &Pred = *MBB.pred_begin()[V.Random() % MBB.pred_size()];
  const TargetInstrInfo &TII = *MBB.getParent()->getSubtarget().getInstrInfo();
  MachineInstr *Junk =
      BuildMI(Pred, Pred.getFirstTerminator(), {},
              TII.get(TargetOpcode::IMPLICIT_DEF), MO->getReg());
  return [=] { Junk->eraseFromParent(); };
}

static Repair wrongCondition(const Victim &V) {
  if (!V.MI.getMF()
           ->getSubtarget()
           .getInstrInfo()
           ->getName(V.MI.getOpcode())
           .starts_with("CMOV"))
    return nullptr;
  MachineOperand *Code = &V.MI.getOperand(V.MI.getNumExplicitOperands() - 1);
  auto Invert = [=] { Code->setImm(Code->getImm() ^ 1); };
  Invert();
  return Invert;
}

static Repair wrongAssignment(const Victim &V) {
  auto IsAssigned = [&](MachineOperand &Op) {
    return isData(Op) && Op.getReg().isVirtual() &&
           V.Assignment->hasPhys(Op.getReg());
  };
  MachineOperand *MO = V.Assignment ? pickOwn(V, IsAssigned) : nullptr;
  MachineOperand *Other =
      MO ? pick(V, *V.MI.getParent(),
                [&](auto &B) { return IsAssigned(B) && isLike(*MO, B); })
         : nullptr;
  if (!Other)
    return nullptr;
  auto Assign = [Map = V.Assignment, R = MO->getReg()](MCRegister Phys) {
    Map->clearVirt(R);
    Map->assignVirt2Phys(R, Phys);
  };
  MCRegister From = V.Assignment->getPhys(MO->getReg());
  Assign(V.Assignment->getPhys(Other->getReg()));
  return [=] { Assign(From); };
}

static Repair flippedBranch(const Victim &V) {
  MachineBasicBlock *MBB = V.MI.getParent(), *Taken = nullptr, *Else = nullptr;
  const TargetInstrInfo &TII = *V.MI.getMF()->getSubtarget().getInstrInfo();
  SmallVector<MachineOperand> Condition;
  if (!V.MI.isConditionalBranch() ||
      TII.analyzeBranch(*MBB, Taken, Else, Condition) || Condition.empty() ||
      TII.reverseBranchCondition(Condition))
    return nullptr;
  auto Old = to_vector(make_pointer_range(MBB->terminators()));
  for (MachineInstr *MI : Old)
    MBB->remove(MI);
  TII.insertBranch(*MBB, Taken, Else, Condition, {});
  return [=] {
    MBB->erase(MBB->getFirstTerminator(), MBB->end());
    MBB->insert(MBB->end(), Old.begin(), Old.end());
  };
}

static Repair replaceNumber(MachineOperand *MO, int64_t By) {
  int64_t Old = MO->getImm();
  MO->setImm(By);
  return [=] { MO->setImm(Old); };
}

static Repair movedStackAccess(const Victim &V) {
  const MachineFunction &MF = *V.MI.getMF();
  const auto &Shape = targets::OpcodeTable(MF)[V.MI.getOpcode()].Access;
  MachineOperand *Base = pickOwn(V, [&](MachineOperand &Op) {
    return Op.isFI() || (Op.isReg() && !Op.isImplicit() && Op.isUse() &&
                         Op.getReg() == targets::stackPointerOf(MF));
  });
  if (!Shape || !Shape->OffsetAfterBase || !Base)
    return nullptr;
  MachineOperand *Offset = Base + Shape->OffsetAfterBase;
  return Offset->isImm()
             ? replaceNumber(Offset, Offset->getImm() +
                                         divideCeil(Shape->Bytes, Shape->Scale))
             : nullptr;
}

static Repair droppedRestore(const Victim &V) {
  return V.MI.getFlag(MachineInstr::FrameDestroy) && V.MI.mayLoad()
             ? lostInstruction(V)
             : nullptr;
}

/// Condition codes come in pairs, and ARM's 14 is "always".
static Repair wrongPredicate(const Victim &V) {
  int At = V.MI.findFirstPredOperandIdx();
  if (targets::matches(V.MI.getMF()->getSubtarget().getInstrInfo()->getName(
                           V.MI.getOpcode()),
                       "CMOV??rr CSEL?r"))
    At = V.MI.getNumExplicitOperands() - 1;
  MachineOperand *Code =
      At < 0 || V.MI.isBranch() ? nullptr : &V.MI.getOperand(At);
  return Code && Code->isImm() && Code->getImm() < 14
             ? replaceNumber(Code, Code->getImm() ^ 1)
             : nullptr;
}

static Repair wrongNumber(const Victim &V) {
  ArrayRef Infos = V.MI.getDesc().operands();
  MachineOperand *MO = pickOwn(V, [&](MachineOperand &Op) {
    return Op.isImm() && Op.getOperandNo() < Infos.size() &&
           !Infos[Op.getOperandNo()].isPredicate();
  });
  return MO && isTargetSpecificOpcode(V.MI.getOpcode())
             ? replaceNumber(MO, MO->getImm() ^ 4)
             : nullptr;
}

ArrayRef<Corruption> corruptions() {
  static constexpr Corruption All[] = {
      {"register", wrongRegister},
      {"undef flag", undefinedRead},
      {"lost instruction", lostInstruction},
      {"order", hoisted},
      {"spill slot", wrongSpillSlot},
      {"call", acrossCall},
      {"early clobber", earlyClobberOverlaps},
      {"volatile", volatileDisturbed},
      {"undefined on a path", undefinedOnOnePath},
      {"condition", wrongCondition},
      {"assignment", wrongAssignment}};
  return All;
}

ArrayRef<Corruption> lateCorruptions() {
  static constexpr Corruption All[] = {{"branch", flippedBranch},
                                       {"stack access", movedStackAccess},
                                       {"restore", droppedRestore},
                                       {"predicate", wrongPredicate},
                                       {"number", wrongNumber},
                                       {"register", wrongRegister},
                                       {"lost instruction", lostInstruction},
                                       {"order", hoisted}};
  return All;
}

Repair corruptSomewhere(MachineFunction &MF, const Corruption &How,
                        VirtRegMap *Assignment, std::mt19937 &Random) {
  std::vector<MachineInstr *> Instrs;
  for (MachineBasicBlock &MBB : MF)
    append_range(Instrs, make_pointer_range(MBB));
  llvm::shuffle(Instrs.begin(), Instrs.end(), Random);
  for (MachineInstr *MI : Instrs)
    if (Repair Mend =
            MI->isBundled() ? nullptr : How.Apply({*MI, Assignment, Random}))
      return Mend;
  return nullptr;
}

} // namespace regproof::harness::test
