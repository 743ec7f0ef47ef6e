// The parts of Generator that start from existing functions.

#include "compat/CodeGen.h"
#include "fuzz/generate/Generator.h"
#include "triage/edit/Edges.h"
#include "llvm/CodeGen/TargetLowering.h"

using namespace llvm;

namespace regproof::fuzz {

/// Faults live in small functions, and large ones are slow to judge.
constexpr unsigned MostInstrs = 70;

static MachineBasicBlock::iterator anyPosition(MachineBasicBlock &MBB,
                                               Random &Dice) {
  return std::next(
      MBB.begin(),
      Dice.between(0, std::distance(MBB.begin(), MBB.getFirstTerminator())));
}

/// Leaves \p Pointer alone: code with a wild address cannot be run.
static void editInstr(MachineInstr &MI, Register Pointer, InstrMaker &Maker,
                      Random &Dice) {
  if (MI.isCopy() && MI.getOperand(0).getReg() == Pointer)
    return;
  MachineFunction &MF = *MI.getMF();
  MachineBasicBlock &Other = Dice.pick(MF);
  MachineOperand *MO =
      MI.getNumOperands() ? &Dice.pick(MI.operands()) : nullptr;
  bool IsVirtual = MO && MO->isReg() && MO->getReg().isVirtual() &&
                   !MO->isDebug() && MO->getReg() != Pointer;
  if (IsVirtual && Dice.percent(60))
    return Maker.rewire(*MO);
  if (IsVirtual && (MO->isUse() || MO->getSubReg()) && Dice.percent(40))
    return MO->setIsUndef(!MO->isUndef() && Maker.allows(triage::trait::Undef));
  if (Dice.percent(50)) {
    compat::forgetCall(MI);
    MI.eraseFromParent();
    return;
  }
  MachineInstr *Moved =
      Dice.percent(50) ? MI.removeFromParent() : MF.CloneMachineInstr(&MI);
  Other.insert(anyPosition(Other, Dice), Moved);
}

static void editEdges(const Catalog &Known, MachineBasicBlock &MBB,
                      MachineBasicBlock::iterator Position, InstrMaker &Maker,
                      Random &Dice) {
  MachineFunction &MF = *MBB.getParent();
  if (MBB.succ_empty() || Dice.percent(40)) {
    MachineBasicBlock *Tail = MF.CreateMachineBasicBlock();
    MF.insert(std::next(MBB.getIterator()), Tail);
    Tail->splice(Tail->end(), &MBB, Position, MBB.end());
    Tail->transferSuccessors(&MBB);
    return triage::setBranch(MBB, *Tail);
  }
  MachineBasicBlock &Kept = *Dice.pick(MBB.successors());
  MachineBasicBlock &To = Dice.pick(drop_begin(MF));
  if (Kept.isEHPad() || To.isEHPad())
    return;
  if (&To == &Kept)
    triage::setBranch(MBB, Kept);
  else
    addConditionalBranch(Known, Maker, Dice, MBB, To, Kept);
}

std::string Generator::mutate(StringRef Body, uint64_t Seed,
                              const Avoidance &Avoid) {
  Random Dice(Seed);
  std::unique_ptr<MachineFunction> MF = Known.Box.parse(Body);
  if (!MF || MF->getInstructionCount() > MostInstrs)
    return generate(Dice.next(), Avoid);
  InstrMaker Maker(Known, *MF, Dice, randomTraits(Dice) & ~Avoid.Traits,
                   Avoid.Opcodes);
  for (unsigned Count = Dice.between(1, 4); Count; --Count) {
    MachineBasicBlock &MBB = Dice.pick(*MF);
    MachineBasicBlock::iterator Position = anyPosition(MBB, Dice);
    Maker.moveTo(MBB, Position);
    if (Dice.percent(12))
      editEdges(Known, MBB, Position, Maker, Dice);
    else if (Position != MBB.getFirstTerminator() && Dice.percent(55))
      editInstr(*Position, findPointer(Known, *MF), Maker, Dice);
    else
      Maker.addAny();
  }
  return finish(*MF);
}

/// Copies \p MI, of any function for the same target, unless it refers to its
/// module or frame. A call goes to the sandbox's own callee.
static void transplant(const MachineInstr &MI, MachineBasicBlock &To,
                       MachineBasicBlock::iterator Before,
                       function_ref<Register(Register)> Rename) {
  if (MI.isDebugInstr() || MI.isInlineAsm() || MI.isPHI() || MI.isBundled() ||
      MI.isInsertSubreg() || MI.isRegSequence() ||
      MI.getMF()->getSubtarget().getInstrInfo()->isFrameInstr(MI) ||
      any_of(MI.operands(), [&](const MachineOperand &MO) {
        return !MO.isReg() && !MO.isImm() && !MO.isRegMask() &&
               !(MO.isGlobal() && MI.isCall());
      }))
    return;
  MachineFunction &MF = *To.getParent();
  MachineInstr *Copy = MF.CreateMachineInstr(MI.getDesc(), DebugLoc(),
                                             /*NoImplicit=*/true);
  for (MachineOperand MO : MI.operands()) {
    MO.clearParent();
    if (MO.isGlobal())
      MO = MachineOperand::CreateGA(
          MF.getFunction().getParent()->getFunction("g"), 0);
    else if (MO.isReg() && MO.getReg().isVirtual())
      MO.setReg(Rename(MO.getReg()));
    Copy->addOperand(MF, MO);
  }
  To.insert(Before, Copy);
}

namespace {

/// Gives each register of another function one of this.
class Renamer {
public:
  /// A register is one of \p Shared where that has the same class.
  Renamer(const MachineFunction &From, MachineFunction &To,
          ArrayRef<Register> Shared = {})
      : From(From.getRegInfo()), To(To.getRegInfo()), Shared(Shared) {}

  void bind(Register Theirs, Register Ours) {
    if (Theirs && Ours &&
        To.constrainRegClass(Ours, From.getRegClass(Theirs), 4))
      Names[Theirs] = Ours;
  }

  Register operator()(Register R) {
    Register &Name = Names[R];
    if (Name)
      return Name;
    auto *Same = find_if(Shared, [&](Register Other) {
      return To.getRegClass(Other) == From.getRegClass(R);
    });
    if (Same == Shared.end())
      return Name = To.createVirtualRegister(From.getRegClass(R));
    Name = *Same;
    Shared.erase(Same);
    return Name;
  }

private:
  const MachineRegisterInfo &From;
  MachineRegisterInfo &To;
  SmallVector<Register> Shared;
  DenseMap<Register, Register> Names;
};

} // namespace

std::string Generator::crossOver(StringRef Body, StringRef Donor,
                                 uint64_t Seed) {
  Random Dice(Seed);
  std::unique_ptr<MachineFunction> MF = Known.Box.parse(Body);
  std::unique_ptr<MachineFunction> Other = Known.Box.parse(Donor);
  if (!MF || !Other || MF->getInstructionCount() > MostInstrs)
    return generate(Dice.next());

  MachineBasicBlock &To = Dice.pick(*MF);
  MachineBasicBlock::iterator Position = anyPosition(To, Dice);
  InstrMaker Maker(Known, *MF, Dice, {});
  Maker.moveTo(To, Position);
  SmallVector<Register> Shared(Maker.inScope());
  Dice.shuffle(Shared);
  Renamer Rename(*Other, *MF, Shared);
  Rename.bind(findPointer(Known, *Other), findPointer(Known, *MF));

  MachineBasicBlock &From = Dice.pick(*Other);
  MachineBasicBlock::iterator Next = anyPosition(From, Dice);
  for (unsigned Count = Dice.between(2, 8);
       Count && Next != From.getFirstTerminator(); --Count)
    transplant(*Next++, To, Position, Rename);
  return finish(*MF);
}

/// Whether \p Real has a register that the sandbox's subtarget lacks.
static bool needsOtherFeatures(const Catalog &Known,
                               const MachineFunction &Real,
                               const TargetLowering &Ours) {
  const MachineRegisterInfo &MRI = Real.getRegInfo();
  return any_of(seq(MRI.getNumVirtRegs()), [&](unsigned Index) {
    RegClass RC = MRI.getRegClassOrNull(Register::index2VirtReg(Index));
    return RC && !Known.widest(RC) &&
           std::none_of(Known.TRI.legalclasstypes_begin(*RC),
                        Known.TRI.legalclasstypes_end(*RC),
                        [&](MVT Type) { return Ours.isTypeLegal(Type); });
  });
}

std::string Generator::adopt(const MachineFunction &Real) {
  std::unique_ptr<MachineFunction> MF = Known.Box.blank();
  if (needsOtherFeatures(Known, Real, *MF->getSubtarget().getTargetLowering()))
    return "";
  Renamer Rename(Real, *MF);
  DenseMap<const MachineBasicBlock *, MachineBasicBlock *> Blocks;
  unsigned Budget = MostInstrs * 2 / 3;
  for (const MachineBasicBlock &From : Real) {
    if (!Budget)
      break;
    MachineBasicBlock *To = Blocks[&From] = MF->CreateMachineBasicBlock();
    MF->push_back(To);
    for (const MachineInstr &MI : From)
      if (!MI.isTerminator() && Budget) {
        --Budget;
        transplant(MI, *To, To->end(), Rename);
      }
  }

  // The real branches may name tables and blocks that are left behind.
  Random Dice(Real.getInstructionCount());
  InstrMaker Maker(Known, *MF, Dice, {});
  for (const MachineBasicBlock &From : Real) {
    MachineBasicBlock *To = Blocks.lookup(&From);
    if (!To)
      break;
    SmallVector<MachineBasicBlock *> Succs;
    for (const MachineBasicBlock *Succ : From.successors())
      if (MachineBasicBlock *Kept = Blocks.lookup(Succ);
          Kept && !Kept->isEntryBlock())
        Succs.push_back(Kept);
    Maker.moveTo(*To, To->end());
    if (Succs.empty())
      Maker.addReturn();
    else if (Succs.size() == 1)
      triage::setBranch(*To, *Succs[0]);
    else
      addConditionalBranch(Known, Maker, Dice, *To, *Succs[0], *Succs[1]);
  }
  return finish(*MF);
}

} // namespace regproof::fuzz
