#include "fuzz/edits/RandomEdits.h"
#include "engine/coalescer/Copy.h"
#include "engine/edits/Edits.h"
#include "engine/edits/SplitEdge.h"
#include "fuzz/edits/Follower.h"
#include "llvm/CodeGen/TargetLowering.h"

using namespace llvm;
using regproof::engine::Editor;

namespace regproof::fuzz {

static uint64_t seedOf(const MachineFunction &MF) {
  uint64_t Seed = 0;
  for (const MachineBasicBlock &MBB : MF)
    for (const MachineInstr &MI : MBB)
      if (!MI.isDebugInstr())
        Seed = Seed * 1000003 + MI.getOpcode();
  return Seed;
}

RandomEdits::RandomEdits(const MachineFunction &MF, Follower *LLVM)
    : Dice(seedOf(MF)), LLVM(LLVM) {}

StringRef RandomEdits::tryNext(Editor &E) {
  Instrs.clear();
  Copies.clear();
  Reads.clear();
  for (MachineBasicBlock &MBB : E.MF)
    for (MachineInstr &MI : MBB) {
      if (MI.isDebugOrPseudoInstr() || MI.isBundled())
        continue;
      Instrs.push_back(&MI);
      if (std::optional<engine::Copy> C = engine::Copy::of(MI, E.TRI);
          C && C->isVirtual())
        Copies.push_back(&MI);
      for (MachineOperand &MO : MI.all_uses())
        if (MO.getReg().isVirtual() && MO.readsReg())
          Reads.push_back(&MO);
    }
  if (Instrs.empty())
    return {};

  static constexpr std::pair<const char *, bool (RandomEdits::*)(Editor &)>
      Kinds[NumKinds] = {
          {"moving an instruction", &RandomEdits::move},
          {"replacing dominated uses", &RandomEdits::replaceUses},
          {"merging instructions", &RandomEdits::merge},
          {"joining", &RandomEdits::join},
          {"splitting a range", &RandomEdits::splitRange},
          {"spilling", &RandomEdits::spill},
          {"rematerializing", &RandomEdits::rematerialize},
          {"splitting an edge", &RandomEdits::splitEdge}};
  auto [Name, Edit] = Kinds[Dice() % NumKinds];
  return (this->*Edit)(E) ? Name : "";
}

bool RandomEdits::move(Editor &E) {
  MachineInstr &MI = *pick(Instrs);
  std::vector<MachineInstr *> Places;
  copy_if(Instrs, std::back_inserter(Places), [&](MachineInstr *Other) {
    return Other->getParent() == MI.getParent();
  });
  if (!engine::moveBefore(E, MI, pick(Places)))
    return false;
  if (LLVM)
    LLVM->moved(MI);
  return true;
}

bool RandomEdits::replaceUses(Editor &E) {
  MachineInstr *Copy = pick(Copies);
  if (!Copy || !engine::replaceDominatedUses(E, *Copy))
    return false;
  if (LLVM) {
    LLVM->gainedReads(Copy->getOperand(0).getReg());
    LLVM->lostReads(Copy->getOperand(1).getReg());
  }
  return true;
}

/// Folds a copy into the next instruction, which is its only reader.
bool RandomEdits::merge(Editor &E) {
  MachineInstr *Copy = pick(Copies);
  if (!Copy || !Copy->isFullCopy() || Copy->getOperand(1).isUndef())
    return false;
  Register Dst = Copy->getOperand(0).getReg(),
           Src = Copy->getOperand(1).getReg();
  if (Dst == Src || !E.MRI.hasOneDef(Dst) || !E.MRI.hasOneUse(Dst) ||
      E.MRI.getRegClass(Dst) != E.MRI.getRegClass(Src))
    return false;
  MachineOperand &Read = *E.MRI.use_begin(Dst);
  MachineInstr &User = *Read.getParent();
  if (&User != Copy->getNextNode() || !is_contained(Reads, &Read) ||
      Read.isTied() || User.isCall() || User.isTerminator() ||
      User.definesRegister(Src, nullptr))
    return false;

  MachineInstr &Merged = *E.MF.CloneMachineInstr(&User);
  Merged.substituteRegister(Dst, Src, 0, E.TRI);
  User.getParent()->insert(&User, &Merged);
  engine::replaceByMerged(E, {Copy, &User}, Merged);
  if (LLVM)
    LLVM->folded(*Copy, User, Merged);
  return true;
}

bool RandomEdits::join(Editor &E) {
  MachineInstr *Copy = pick(Copies);
  if (!Copy)
    return false;
  engine::joinCopies(E, engine::WeightedCopy{Copy}, MayJoin);
  if (Copy->getParent())
    return false;
  if (LLVM)
    LLVM->loseTrack();
  return true;
}

bool RandomEdits::splitRange(Editor &E) {
  MachineOperand *Read = pick(Reads);
  MachineInstr &Pos = *pick(Instrs);
  MachineInstr *Copy =
      Read ? engine::splitRange(E, Read->getReg(), Pos) : nullptr;
  if (Copy && LLVM)
    LLVM->grew(Copy->getOperand(1).getReg());
  return Copy;
}

/// No hook tells, and targets fail on some of their tuples. They all can spill
/// the classes that instruction selection gives to values.
static bool isSpillable(const Editor &E, Register Reg) {
  const TargetLowering &Lowering = *E.MF.getSubtarget().getTargetLowering();
  const TargetRegisterClass *RC = E.MRI.getRegClass(Reg);
  return std::any_of(E.TRI.legalclasstypes_begin(*RC),
                     E.TRI.legalclasstypes_end(*RC), [&](MVT Type) {
                       return Lowering.isTypeLegal(Type) &&
                              Lowering.getRegClassFor(Type)->hasSubClassEq(RC);
                     });
}

bool RandomEdits::spill(Editor &E) {
  MachineOperand *Read = pick(Reads);
  Register Reg = Read ? Read->getReg() : Register();
  if (!Reg || !isSpillable(E, Reg) || !engine::spillAroundUses(E, Reg))
    return false;
  if (LLVM)
    LLVM->grew(Reg);
  return true;
}

bool RandomEdits::rematerialize(Editor &E) {
  // Few reads have a def that can be repeated.
  for (unsigned Tries = 0; Tries != 8 && !Reads.empty(); ++Tries) {
    MachineOperand &Read = *pick(Reads);
    Register Reg = Read.getReg();
    // Two undefined values may differ where one cannot.
    if (count_if(Read.getParent()->all_uses(),
                 [&](const MachineOperand &MO) { return MO.getReg() == Reg; }) >
            1 ||
        any_of(E.MRI.def_instructions(Reg),
               [](const MachineInstr &Def) {
                 return any_of(Def.all_uses(),
                               std::mem_fn(&MachineOperand::isUndef));
               }) ||
        !engine::rematerializeAt(E, Read))
      continue;
    if (LLVM)
      LLVM->grew(Reg);
    return true;
  }
  return false;
}

bool RandomEdits::splitEdge(Editor &E) {
  MachineBasicBlock &From = *pick(Instrs)->getParent();
  MachineBasicBlock *To = pick(std::vector(From.succ_begin(), From.succ_end()));
  if (From.succ_size() < 2 || !engine::canSplitEdge(From, *To))
    return false;
  return LLVM ? LLVM->splitEdge(From, *To) : engine::splitEdge(E, From, *To);
}

} // namespace regproof::fuzz
