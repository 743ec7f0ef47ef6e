// How InstrMaker chooses operands.

#include "fuzz/generate/InstrMaker.h"

using namespace llvm;

namespace regproof::fuzz {

Register findPointer(const Catalog &Known, const MachineFunction &MF) {
  for (const MachineInstr &MI : MF.front())
    if (MI.isFullCopy() && MI.getOperand(0).getReg().isVirtual() &&
        MI.getOperand(1).getReg() == Known.Argument->getOperand(1).getReg())
      return MI.getOperand(0).getReg();
  return {};
}

void InstrMaker::moveTo(MachineBasicBlock &MBB,
                        MachineBasicBlock::iterator Position) {
  Block = &MBB;
  Before = Position;
  Scope.clear();
  Register Pointer = findPointer(Known, MF);
  auto Collect = [&](auto &&Instrs) {
    for (const MachineInstr &MI : Instrs)
      for (const MachineOperand &MO : MI.operands())
        if (MO.isReg() && MO.getReg().isVirtual() && MO.getReg() != Pointer &&
            Known.widest(MRI.getRegClass(MO.getReg())) &&
            !is_contained(Scope, MO.getReg()))
          Scope.push_back(MO.getReg());
  };
  if (!MBB.isEntryBlock())
    Collect(MF.front());
  Collect(make_range(MBB.begin(), Position));
}

RegClass InstrMaker::anyClass() {
  if (Scope.empty())
    return Dice.pick(Known.Classes);
  RegClass Whole = Known.widest(MRI.getRegClass(Dice.pick(Scope)));
  return may(triage::trait::SubRegister, 70)
             ? Dice.pick(Known.pieces(Whole)).Holds
             : Whole;
}

std::optional<SubRegister> InstrMaker::find(RegClass RC) {
  SmallVector<SubRegister, 32> Candidates;
  RegClass Wanted = Known.widest(RC);
  for (Register R : Scope)
    for (const ClassPart &Part : Known.pieces(Known.widest(MRI.getRegClass(R))))
      if (Part.Holds == Wanted &&
          (!Part.SubReg || Allowed[triage::trait::SubRegister]))
        Candidates.push_back({R, Part.SubReg});
  Dice.shuffle(Candidates);
  for (SubRegister V : Candidates) {
    RegClass Now = MRI.getRegClass(V.Reg);
    RegClass Narrowed =
        V.SubReg ? Known.TRI.getMatchingSuperRegClass(Now, RC, V.SubReg)
                 : Known.TRI.getCommonSubClass(Now, RC);
    if (Known.isRoomy(Narrowed) && Known.widest(Narrowed)) {
      MRI.setRegClass(V.Reg, Narrowed);
      return V;
    }
  }
  return std::nullopt;
}

SubRegister InstrMaker::fresh(RegClass RC) {
  Scope.push_back(MRI.createVirtualRegister(
      Known.TRI.getCommonSubClass(RC, Known.widest(RC))));
  return {Scope.back()};
}

SubRegister InstrMaker::input(RegClass RC) {
  if (std::optional<SubRegister> V = find(RC))
    return *V;
  Register Source = addDefined(Known.widest(RC));
  if (MRI.constrainRegClass(Source, RC, 4))
    return {Source};
  SubRegister Copy = fresh(RC);
  addCopy(def(Copy), use({Source}));
  return Copy;
}

SubRegister InstrMaker::output(RegClass RC) {
  if (Dice.percent(70))
    if (std::optional<SubRegister> V = find(RC);
        V && (!V->SubReg || Allowed[triage::trait::PartialDef]))
      return *V;
  return fresh(RC);
}

MachineOperand InstrMaker::use(SubRegister V) {
  MachineOperand MO = MachineOperand::CreateReg(V.Reg, /*isDef=*/false);
  MO.setSubReg(V.SubReg);
  MO.setIsUndef(may(triage::trait::Undef, 5));
  return MO;
}

MachineOperand InstrMaker::def(SubRegister V) {
  MachineOperand MO = MachineOperand::CreateReg(V.Reg, /*isDef=*/true);
  MO.setSubReg(V.SubReg);
  MO.setIsUndef(V.SubReg && may(triage::trait::Undef, 15));
  return MO;
}

/// All addresses start from the argument, so that a finding can be executed.
Register InstrMaker::pointer(RegClass RC) {
  if (Register R = findPointer(Known, MF); R && MRI.constrainRegClass(R, RC, 4))
    return R;
  Register R = MRI.createVirtualRegister(
      Known.TRI.getCommonSubClass(RC, Known.widest(RC)));
  BuildMI(MF.front(), MF.front().begin(), DebugLoc(),
          Known.TII.get(TargetOpcode::COPY), R)
      .addUse(Known.Argument->getOperand(1).getReg());
  return R;
}

/// Allocation orders put the callee-saved registers last.
Register InstrMaker::physical(RegClass RC) {
  ArrayRef<MCPhysReg> Order = Known.registers(RC);
  return Dice.pick(may(triage::trait::CalleeSaved, 50) ? Order
                                                       : Order.take_front(3));
}

void InstrMaker::rewire(MachineOperand &MO) {
  RegClass Now = MRI.getRegClass(MO.getReg());
  if (!Known.widest(Now))
    return;
  MachineInstr &MI = *MO.getParent();
  RegClass Wanted =
      MI.getRegClassConstraint(MO.getOperandNo(), &Known.TII, &Known.TRI);
  for (const ClassPart &Part : Known.pieces(Known.widest(Now)))
    if (!Wanted && MI.isCopy() && Part.SubReg == MO.getSubReg())
      Wanted = Part.Holds;
  std::optional<SubRegister> V = Wanted ? find(Wanted) : std::nullopt;
  if (!V)
    return;
  for (MachineOperand *Each :
       {&MO, MO.isTied()
                 ? &MI.getOperand(MI.findTiedOperandIdx(MO.getOperandNo()))
                 : &MO}) {
    Each->setReg(V->Reg);
    Each->setSubReg(V->SubReg);
    Each->setIsUndef(false);
  }
}

} // namespace regproof::fuzz
