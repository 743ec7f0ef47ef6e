#include "fuzz/generate/InstrMaker.h"
#include "compat/Mir.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace regproof::fuzz {

/// ARM's condition code for "always", the only predicate with two operands.
constexpr int Always = 14;

static MachineOperand physicalOperand(Register R, bool IsDef,
                                      bool IsImplicit = false) {
  return MachineOperand::CreateReg(R, IsDef, IsImplicit);
}

MachineInstrBuilder InstrMaker::build(unsigned Opcode) {
  return BuildMI(*Block, Before, DebugLoc(), Known.TII.get(Opcode));
}

MachineInstr &InstrMaker::clone(const MachineInstr &Sample) {
  MachineInstr *MI = MF.CloneMachineInstr(&Sample);
  Block->insert(Before, MI);
  return *MI;
}

void InstrMaker::addCopy(const MachineOperand &To, const MachineOperand &From) {
  // With so few registers, chance alone would make far too many of these.
  bool IsIdentity =
      To.getReg() == From.getReg() && To.getSubReg() == From.getSubReg();
  if (!IsIdentity || Dice.percent(3))
    build(TargetOpcode::COPY).add(To).add(From);
}

void InstrMaker::addOpcode(unsigned Opcode) {
  const MCInstrDesc &Desc = Known.TII.get(Opcode);
  std::vector<MachineOperand> Ops(Desc.getNumOperands(),
                                  physicalOperand({}, /*IsDef=*/false));
  SmallVector<bool> IsSet(Ops.size());
  const MachineInstr *Pattern = Known.Patterns.lookup(Opcode);
  for (unsigned Index = Desc.getNumDefs(); Index < Ops.size(); ++Index) {
    RegClass RC = Known.operandClass(Desc, Index);
    int Tied = Desc.getOperandConstraint(Index, MCOI::TIED_TO);
    if (Pattern && Pattern->getOperand(Index).isImm()) {
      Ops[Index] =
          MachineOperand::CreateImm(Pattern->getOperand(Index).getImm());
    } else if (Known.startsAddress(Desc, Index)) {
      Ops[Index] = physicalOperand(pointer(RC), /*IsDef=*/false);
      Ops[Index + 1] = MachineOperand::CreateImm(1);
      Ops[Index + 3] = MachineOperand::CreateImm(16 * Dice.below(8));
      Index += 4;
    } else if (Desc.operands()[Index].isPredicate()) {
      if (Index == unsigned(Desc.findFirstPredOperandIdx()))
        Ops[Index] = MachineOperand::CreateImm(Always);
    } else if (!RC) {
      Ops[Index] = MachineOperand::CreateImm(
          Desc.isMoveImmediate() && Index == 1 ? Dice.below(100)
          : Known.isOptional(Desc, Index)      ? 0
                                               : Dice.percent(30));
    } else if (Tied >= 0) {
      // As two-address lowering leaves it: often on a copy, for the coalescer.
      RC = Known.TRI.getCommonSubClass(RC, Known.operandClass(Desc, Tied));
      SubRegister V = input(RC);
      if (Dice.percent(50) ||
          (V.SubReg && !Allowed[triage::trait::PartialDef])) {
        SubRegister Source = std::exchange(V, output(RC));
        addCopy(def(V), use(Source));
      }
      Ops[Index] = use(V);
      Ops[Tied] = def(V);
      IsSet[Tied] = true;
    } else if (!Known.isOptional(Desc, Index)) {
      Ops[Index] = use(input(RC));
    }
  }
  for (unsigned Index : seq<unsigned>(Desc.getNumDefs()))
    if (!IsSet[Index] && !Known.isOptional(Desc, Index))
      Ops[Index] = def(output(Known.operandClass(Desc, Index)));
  build(Opcode).add(Ops);
}

void InstrMaker::addComputation(RegClass RC, Catalog::Use For) {
  if (Known.opcodes(RC, For).empty())
    return;
  unsigned Opcode = Dice.pick(Known.opcodes(RC, For));
  if (is_contained(Shunned, Opcode))
    return;
  if (For == Catalog::ReadsFlags)
    addCompare();
  addOpcode(Opcode);
}

/// Few opcodes ask for the flag, but any def may carry it.
void InstrMaker::addEarlyClobber(RegClass RC) {
  if (!Known.opcodes(RC, Catalog::EarlyClobber).empty())
    return addComputation(RC, Catalog::EarlyClobber);
  if (!Known.IsExotic || Known.opcodes(RC, Catalog::Plain).empty())
    return;
  addOpcode(Dice.pick(Known.opcodes(RC, Catalog::Plain)));
  std::prev(Before)->getOperand(0).setIsEarlyClobber();
}

void InstrMaker::addCompare() { addOpcode(Dice.pick(Known.Compares)); }

void InstrMaker::addComparingBranch(MachineBasicBlock &To) {
  const MachineInstr &Like = *Known.ComparingBranch;
  SmallVector<MachineOperand> Ops;
  for (const MachineOperand &MO : Like.explicit_operands())
    Ops.push_back(MO.isMBB() ? MachineOperand::CreateMBB(&To)
                             : use(input(Known.operandClass(Like.getDesc(),
                                                            Ops.size()))));
  build(Like.getOpcode()).add(Ops);
  Block->addSuccessorWithoutProb(&To);
}

void InstrMaker::addAccess(const MemorySample &Sample,
                           const MachineOperand &Data) {
  const MachineInstr &Like = *Sample.Instr;
  std::vector<MachineOperand> Ops(Like.operands_begin(), Like.operands_end());
  Ops[Sample.DataIndex] = Data;
  Ops[Sample.BaseIndex] = physicalOperand(
      pointer(Known.operandClass(Like.getDesc(), Sample.BaseIndex)), false);
  unsigned Offset = Sample.BaseIndex + Known.Box.dialect().OffsetAfterBase;
  if (Offset < Like.getNumExplicitOperands())
    Ops[Offset] =
        MachineOperand::CreateImm(Ops[Offset].getImm() * Dice.below(8));
  const MachineMemOperand *Access = Like.memoperands().front();
  build(Like.getOpcode())
      .add(Ops)
      .addMemOperand(MF.getMachineMemOperand(
          Access, Dice.percent(30)
                      ? Access->getFlags() | MachineMemOperand::MOVolatile
                      : Access->getFlags()));
}

void InstrMaker::addMemory(bool IsLoad) {
  RegClass RC = anyClass();
  for (const MemorySample &Sample : IsLoad ? Known.Loads : Known.Stores)
    if (Sample.Holds == RC)
      addAccess(Sample, IsLoad ? def(output(RC)) : use(input(RC)));
}

/// The largest parts of \p R for which \p Samples has an access, none twice.
static SmallVector<std::pair<unsigned, const MemorySample *>>
accessibleParts(const Catalog &Known, MachineRegisterInfo &MRI, Register R,
                ArrayRef<MemorySample> Samples) {
  SmallVector<std::pair<unsigned, const MemorySample *>> Parts;
  LaneBitmask Taken;
  for (const MemorySample &Sample : reverse(Samples))
    for (const ClassPart &Part :
         Known.pieces(Known.widest(MRI.getRegClass(R)))) {
      LaneBitmask Lanes = Part.SubReg
                              ? Known.TRI.getSubRegIndexLaneMask(Part.SubReg)
                              : LaneBitmask::getAll();
      if (Part.Holds != Sample.Holds || (Lanes & Taken).any())
        continue;
      RegClass Narrowed =
          Part.SubReg ? Known.TRI.getMatchingSuperRegClass(
                            MRI.getRegClass(R), Sample.Holds, Part.SubReg)
                      : Sample.Holds;
      if (Narrowed && MRI.constrainRegClass(R, Narrowed, 4)) {
        Parts.push_back({Part.SubReg, &Sample});
        Taken |= Lanes;
      }
    }
  return Parts;
}

void InstrMaker::addStores(Register R) {
  for (auto [SubReg, Sample] : accessibleParts(Known, MRI, R, Known.Stores))
    if (!SubReg || Dice.percent(70))
      addAccess(*Sample, use({R, SubReg}));
}

/// Whether a register in use is the avoided sub-register of \p R, or has \p R
/// as that.
static bool meetsAvoidedPart(const Catalog &Known,
                             const MachineRegisterInfo &MRI, MCRegister R) {
  for (MCRegAliasIterator Other(R, &Known.TRI, /*IncludeSelf=*/false);
       Other.isValid(); ++Other)
    if (unsigned Index = Known.TRI.getSubRegIndex(R, *Other) |
                         Known.TRI.getSubRegIndex(*Other, R);
        Index && !MRI.reg_empty(*Other) &&
        Known.Box.dialect().AvoidedSubReg ==
            Known.TRI.getSubRegIndexName(Index))
      return true;
  return false;
}

Register InstrMaker::addDefined(RegClass RC) {
  Register R = MRI.createVirtualRegister(RC);
  auto Parts = accessibleParts(Known, MRI, R, Known.Loads);
  if (may(triage::trait::ImplicitDef, 10))
    build(TargetOpcode::IMPLICIT_DEF).addDef(R);
  else if (Register Argument =
               Known.isTyped(RC) && Block->isEntryBlock() && Dice.percent(40)
                   ? physical(RC)
                   : Register();
           Argument && !meetsAvoidedPart(Known, MRI, Argument))
    BuildMI(*Block, Block->begin(), DebugLoc(),
            Known.TII.get(TargetOpcode::COPY), R)
        .addUse(Argument);
  else
    for (auto [SubReg, Sample] : Parts)
      if (Parts.size() <= 4 || Dice.percent(50))
        addAccess(*Sample, def({R, SubReg}));
  Scope.push_back(R);
  return R;
}

SmallVector<MachineOperand> InstrMaker::addHandOver(bool Returns) {
  SmallVector<MachineOperand> Reads;
  for (unsigned Count = Dice.below(3); Count; --Count)
    if (RegClass RC = anyClass(); Known.isTyped(RC)) {
      MachineOperand From = use(input(RC));
      Register To = physical(RC);
      // An epilogue would restore a callee-saved register over the result.
      for (const MCPhysReg *Saved = MRI.getCalleeSavedRegs(); Returns && *Saved;
           ++Saved)
        if (Known.TRI.regsOverlap(To, *Saved))
          To = Known.registers(RC).front();
      addCopy(physicalOperand(To, /*IsDef=*/true), From);
      Reads.push_back(
          physicalOperand(To, /*IsDef=*/false, /*IsImplicit=*/true));
    }
  return Reads;
}

void InstrMaker::addCall() {
  SmallVector<MachineOperand> Arguments = addHandOver(/*Returns=*/false);
  MachineInstrBuilder Call(MF, &clone(*Known.Call));
  Call.add(Arguments);
  if (RegClass RC = anyClass(); Known.isTyped(RC) && Dice.percent(50)) {
    Register Result = Known.registers(RC).front();
    Call.addDef(Result, RegState::Implicit);
    addCopy(def(output(RC)), physicalOperand(Result, /*IsDef=*/false));
  }
}

void InstrMaker::addReturn() {
  SmallVector<MachineOperand> Results = addHandOver(/*Returns=*/true);
  MachineInstrBuilder(MF, &clone(*Known.Return)).add(Results);
}

void InstrMaker::addReserved() {
  const MachineInstr &Sample = *Dice.pick(Known.ReservedCopies);
  RegClass RC =
      Sample.getMF()->getRegInfo().getRegClass(Sample.getOperand(0).getReg());
  Register R = Sample.getOperand(1).getReg();
  if (MRI.isConstantPhysReg(R) || Dice.percent(60))
    return addCopy(def(output(RC)), physicalOperand(R, /*IsDef=*/false));
  MachineOperand From = use(input(RC));
  // A value with no other reader may be computed right into it.
  if (Dice.percent(40)) {
    SmallVector<Register, 16> Outer = std::exchange(Scope, {});
    From = use(input(RC));
    Scope = std::move(Outer);
  }
  // Its old value may outlive the write.
  Register Old = Dice.percent(50) ? fresh(RC).Reg : Register();
  if (Old)
    addCopy(def({Old}), physicalOperand(R, /*IsDef=*/false));
  addCopy(physicalOperand(R, /*IsDef=*/true), From);
  if (Old)
    addStores(Old);
}

/// SUBREG_TO_REG may rely only on what a real instruction has just zeroed.
void InstrMaker::addZeroExtension() {
  RegClass Wide = anyClass();
  for (const ClassPart &Part : Known.pieces(Wide))
    for (const MemorySample &Sample : Known.Loads)
      if (Part.SubReg && Part.SubReg == Known.ZeroingSubReg &&
          Sample.Holds == Part.Holds) {
        Register Narrow = MRI.createVirtualRegister(Part.Holds);
        addAccess(Sample, def({Narrow}));
        MachineInstrBuilder MI = build(TargetOpcode::SUBREG_TO_REG);
        MI.addDef(fresh(Wide).Reg);
        if (compat::SubregToRegHasImmediate)
          MI.addImm(0);
        MI.addUse(Narrow).addImm(Part.SubReg);
      }
}

void InstrMaker::addDebugValue() {
  DISubprogram *Function = MF.getFunction().getSubprogram();
  LLVMContext &Context = Function->getContext();
  MDNode *Variable =
      MF.getFunction().getParent()->getNamedMetadata("variable")->getOperand(1);
  if (std::optional<SubRegister> V = find(anyClass()))
    BuildMI(*Block, Before, DILocation::get(Context, 1, 1, Function),
            Known.TII.get(TargetOpcode::DBG_VALUE), /*IsIndirect=*/false,
            V->Reg, Variable, DIExpression::get(Context, {}))
        ->getOperand(0)
        .setSubReg(V->SubReg);
}

void InstrMaker::addAny() {
  RegClass RC = anyClass();
  if (may(triage::trait::ImplicitDef, 8))
    build(TargetOpcode::IMPLICIT_DEF).add(def(output(RC)));
  else if (may(triage::trait::Constant, 12))
    addComputation(RC, Catalog::Constant);
  else if (may(triage::trait::Commutable, 15))
    addComputation(RC, Catalog::TiedCommutable);
  else if (may(triage::trait::Tied, 8))
    addComputation(RC, Catalog::Tied);
  else if (may(triage::trait::EarlyClobber, 8))
    addEarlyClobber(RC);
  else if (may(triage::trait::Flags, 5))
    addComputation(RC, Catalog::ReadsFlags);
  else if (may(triage::trait::Call, 4))
    addCall();
  else if (may(triage::trait::Reserved, 4))
    addReserved();
  else if (may(triage::trait::DebugValue, 8))
    addDebugValue();
  else if (may(triage::trait::SubRegister, 4))
    addZeroExtension();
  else if (may(triage::trait::Tuple, 4) &&
           Allowed[triage::trait::SubRegister] &&
           Allowed[triage::trait::PartialDef])
    addTwin();
  else if (may(triage::trait::Constant, 4) &&
           Allowed[triage::trait::SubRegister] &&
           Allowed[triage::trait::PartialDef])
    addConstantPart();
  else if (Dice.percent(12))
    addComputation(RC, Catalog::Plain);
  else if (Dice.percent(25))
    addMemory(/*IsLoad=*/Dice.percent(50));
  else {
    MachineOperand From = use(input(RC));
    addCopy(def(output(RC)), From);
  }
}

} // namespace regproof::fuzz
