#include "fuzz/generate/Catalog.h"
#include "compat/CodeGen.h"
#include "compat/Registers.h"
#include "fuzz/generate/Exotic.h"
#include "targets/Patterns.h"
#include "llvm/CodeGen/TargetLowering.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace regproof::fuzz {

static const TargetSubtargetInfo &subtargetOf(const Sandbox &Box) {
  return *Box.machine().getSubtargetImpl(Box.function());
}

Catalog::Catalog(Sandbox &Box, bool IsExotic)
    : Box(Box), IsExotic(IsExotic), TII(*subtargetOf(Box).getInstrInfo()),
      TRI(*subtargetOf(Box).getRegisterInfo()),
      Samples(Box.parse(("bb.0:" + Box.dialect().Samples).str())),
      Widest(TRI.getNumRegClasses()), Registers(TRI.getNumRegClasses()),
      Pieces(TRI.getNumRegClasses()), Opcodes(TRI.getNumRegClasses()) {
  if (!Samples)
    report_fatal_error("this LLVM cannot read the samples of " +
                       Box.dialect().Name);
  readSamples();
  Regex Foreign(Box.dialect().ForeignOpcodes);
  StringRef Only = Box.dialect().OnlyOpcodes;
  for (unsigned Opcode : seq(TII.getNumOpcodes()))
    if (StringRef Name = TII.getName(Opcode);
        Patterns.contains(Opcode) ||
        (isTargetSpecificOpcode(Opcode) && !Foreign.match(Name) &&
         (Only.empty() || targets::matches(Name, Only))))
      Native.push_back(&TII.get(Opcode));
  findClasses();
  findOpcodes();
}

void Catalog::readSamples() {
  auto Next = Samples->front().begin();
  Argument = &*Next++;
  Call = &*Next++;
  Return = &*Next++;
  if (Next->isBranch())
    ComparingBranch = &*Next++;
  else
    Flags = Next++->getOperand(0).getReg();
  Register Base = Argument->getOperand(0).getReg();
  for (const MachineInstr &MI : make_range(Next, Samples->front().end())) {
    if (MI.isCopy()) {
      ReservedCopies.push_back(&MI);
      continue;
    }
    if (!MI.mayLoadOrStore()) {
      Patterns[MI.getOpcode()] = &MI;
      continue;
    }
    MemorySample Sample{&MI};
    for (auto [Index, MO] : enumerate(MI.operands()))
      if (MO.isReg() && MO.getReg().isVirtual())
        (MO.getReg() == Base ? Sample.BaseIndex : Sample.DataIndex) = Index;
    Sample.Holds = Samples->getRegInfo().getRegClass(
        MI.getOperand(Sample.DataIndex).getReg());
    (MI.mayLoad() ? Loads : Stores).push_back(Sample);
  }
  for (unsigned Index : seq(1U, TRI.getNumSubRegIndices()))
    if (Box.dialect().ZeroingSubReg == TRI.getSubRegIndexName(Index))
      ZeroingSubReg = Index;
}

void Catalog::findClasses() {
  for (RegClass RC : compat::registerClasses(TRI))
    if (RC->isAllocatable())
      copy_if(compat::allocationOrder(*RC, *Samples),
              std::back_inserter(Registers[RC->getID()]), [&](MCPhysReg R) {
                return none_of(TRI.subregs_inclusive(R), [&](MCPhysReg Part) {
                  return !compat::isArtificial(TRI, Part) &&
                         Samples->getRegInfo().isReserved(Part);
                });
              });

  auto Shares = [&](RegClass A, RegClass B) {
    return TRI.getRegSizeInBits(*A) == TRI.getRegSizeInBits(*B) &&
           isRoomy(TRI.getCommonSubClass(A, B));
  };
  auto Add = [&](RegClass RC) {
    if (isRoomy(RC) &&
        none_of(Classes, [&](RegClass Known) { return Shares(Known, RC); }))
      Classes.push_back(RC);
  };
  auto PieceOf = [&](RegClass RC, unsigned SubReg) -> RegClass {
    // An index with gaps has no offset, and no size that LLVM's verifier
    // accepts.
    if (TRI.getSubRegIdxOffset(SubReg) == UINT16_MAX ||
        Box.dialect().AvoidedSubReg == TRI.getSubRegIndexName(SubReg))
      return nullptr;
    for (RegClass Holds : Classes)
      if (TRI.getRegSizeInBits(*Holds) == TRI.getSubRegIdxSize(SubReg) &&
          isRoomy(TRI.getMatchingSuperRegClass(RC, Holds, SubReg)))
        return Holds;
    return nullptr;
  };

  for (const MemorySample &Sample : Loads)
    Add(Sample.Holds);
  // The subtarget's own classes come before tuples that hold the same
  // registers.
  const TargetLowering &TLI = *Samples->getSubtarget().getTargetLowering();
  for (MVT Type : MVT::fixedlen_vector_valuetypes())
    if (TLI.isTypeLegal(Type) && Type.getScalarType() != MVT::i1)
      Add(TLI.getRegClassFor(Type));
  NumTypedClasses = Classes.size();

  // A tuple is of use only where some instruction of the subtarget takes one.
  DenseSet<RegClass> Taken;
  for (const MCInstrDesc *Desc : Native)
    if (IsExotic || !isExoticOpcode(Desc->getOpcode(), *Samples, Box.dialect()))
      for (unsigned Index : seq<unsigned>(Desc->getNumOperands()))
        Taken.insert(operandClass(*Desc, Index));
  auto SubRegs = seq(1U, TRI.getNumSubRegIndices());
  auto Tuples = to_vector(compat::registerClasses(TRI));
  sort(Tuples, [&](RegClass A, RegClass B) {
    return std::tuple(TRI.getSpillSize(*A), registers(B).size(), A->getID()) <
           std::tuple(TRI.getSpillSize(*B), registers(A).size(), B->getID());
  });
  for (RegClass RC : Tuples)
    if (Taken.contains(RC) && RC->CoveredBySubRegs &&
        TRI.getRegSizeInBits(*RC) <= 512 &&
        !TRI.getRegSizeInBits(*RC).isScalable() &&
        TRI.getSpillSize(*RC) * 8 == TRI.getRegSizeInBits(*RC) && isRoomy(RC)) {
      LaneBitmask Covered;
      for (unsigned SubReg : SubRegs)
        if (PieceOf(RC, SubReg))
          Covered |= TRI.getSubRegIndexLaneMask(SubReg);
      if (RC->HasDisjunctSubRegs && (RC->getLaneMask() & ~Covered).none())
        Add(RC);
    }

  for (RegClass RC : Classes) {
    Pieces[RC->getID()].push_back({0, RC});
    for (unsigned SubReg : SubRegs)
      if (RegClass Holds = PieceOf(RC, SubReg))
        Pieces[RC->getID()].push_back({SubReg, Holds});
  }
  for (RegClass RC : compat::registerClasses(TRI))
    for (RegClass Known : reverse(Classes))
      if (Shares(Known, RC))
        Widest[RC->getID()] = Known;
}

RegClass Catalog::operandClass(const MCInstrDesc &Desc, unsigned Index) const {
  return compat::operandClass(*Samples, Desc, Index);
}

bool Catalog::startsAddress(const MCInstrDesc &Desc, unsigned Index) const {
  RegClass Last = Index + 4 < Desc.getNumOperands()
                      ? operandClass(Desc, Index + 4)
                      : nullptr;
  return Last && StringRef(TRI.getRegClassName(Last)) == "SEGMENT_REG";
}

bool Catalog::isOptional(const MCInstrDesc &Desc, unsigned Index) const {
  const MCOperandInfo &Info = Desc.operands()[Index];
  RegClass RC = operandClass(Desc, Index);
  return Info.isPredicate() || Info.isOptionalDef() ||
         (Info.OperandType >= MCOI::OPERAND_FIRST_TARGET &&
          !(RC && widest(RC)));
}

/// Whether it is an ordinary computation, whose operands we can fill.
bool Catalog::isUsable(const MCInstrDesc &Desc) const {
  if (Desc.isCall() || Desc.isTerminator() || Desc.isVariadic() ||
      Desc.isNotDuplicable() || Desc.hasUnmodeledSideEffects() ||
      Desc.usesCustomInsertionHook() || Desc.isMetaInstruction() ||
      Desc.mayStore())
    return false;
  if (any_of(Desc.implicit_defs(), [&](MCPhysReg R) { return R != Flags; }) ||
      any_of(Desc.implicit_uses(), [&](MCPhysReg R) {
        return R != Flags && !Samples->getRegInfo().isReserved(R);
      }))
    return false;
  for (unsigned Index = 0; Index < Desc.getNumOperands(); ++Index) {
    RegClass RC = operandClass(Desc, Index);
    if (startsAddress(Desc, Index)) {
      if (!RC || !widest(RC))
        return false;
      Index += 4;
    } else if (Desc.operands()[Index].OperandType == MCOI::OPERAND_PCREL ||
               (RC && !isOptional(Desc, Index) && !widest(RC))) {
      return false;
    }
  }
  return true;
}

std::optional<Catalog::Use> Catalog::useOf(const MCInstrDesc &Desc) const {
  bool IsTied = false, IsEarly = false, HasInput = false, HasImmediate = false;
  for (unsigned Index : seq<unsigned>(Desc.getNumOperands())) {
    IsTied |= Desc.getOperandConstraint(Index, MCOI::TIED_TO) >= 0;
    IsEarly |= Desc.getOperandConstraint(Index, MCOI::EARLY_CLOBBER) >= 0;
    if (Index >= Desc.getNumDefs() && !isOptional(Desc, Index))
      (operandClass(Desc, Index) ? HasInput : HasImmediate) = true;
  }
  // Other opcodes without an input want a symbol where we would put a number.
  if (!HasInput)
    return Desc.isRematerializable() && !Desc.mayLoad() &&
                   (Desc.isMoveImmediate() || !HasImmediate ||
                    Patterns.contains(Desc.getOpcode()))
               ? std::optional(Constant)
               : std::nullopt;
  if (IsEarly)
    return EarlyClobber;
  if (Desc.hasImplicitUseOfPhysReg(Flags))
    return ReadsFlags;
  if (IsTied)
    return Desc.isCommutable() ? TiedCommutable : Tied;
  return Plain;
}

void Catalog::findOpcodes() {
  for (const MCInstrDesc &Desc : make_pointee_range(Native)) {
    unsigned Opcode = Desc.getOpcode();
    if (!isUsable(Desc) ||
        (!IsExotic && isExoticOpcode(Opcode, *Samples, Box.dialect())))
      continue;
    if (Desc.isCompare() && Desc.hasImplicitDefOfPhysReg(Flags) &&
        !Desc.hasImplicitUseOfPhysReg(Flags) && !Desc.mayLoad())
      Compares.push_back(Opcode);
    if (!Desc.getNumDefs() || isOptional(Desc, 0) || !operandClass(Desc, 0))
      continue;
    if (std::optional<Use> For = useOf(Desc))
      Opcodes[widest(operandClass(Desc, 0))->getID()][*For].push_back(Opcode);
  }
}

} // namespace regproof::fuzz
