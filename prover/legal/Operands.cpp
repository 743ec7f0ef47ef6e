// Whether each operand, taken alone, is one that its instruction can have.

#include "compat/CodeGen.h"
#include "prover/legal/Checks.h"
#include "targets/Description.h"
#include "targets/Registers.h"
#include "targets/generic/Checks.h"
#include "llvm/CodeGen/TargetLowering.h"

using namespace llvm;

namespace regproof::prover {

constexpr LegalityRule OutsideClass{
    "operand-class", Policy::Doubtful,
    "a register is outside the class that its instruction asks for", true};
constexpr LegalityRule EmptyClass{
    "operand-class", Policy::Doubtful,
    "a class has no register that this function may use", true};
constexpr LegalityRule Unspillable{
    "operand-class", Policy::Doubtful,
    "the subtarget may have no instruction that spills a class", true};
constexpr LegalityRule CrowdedClass{
    "operand-class", Policy::Doubtful,
    "an instruction reads more values than their class has registers", true};
constexpr LegalityRule OutsideConstraint{
    "asm-constraint", Policy::Illegal,
    "an operand of inline assembly is outside the class of its constraint",
    true};
constexpr LegalityRule WrongKind{
    "operand-kind", Policy::Doubtful,
    "an operand is of a kind that its opcode did not have there before", true};
constexpr LegalityRule ReservedResult{
    "operand-kind", Policy::Doubtful,
    "a reserved register is a new result of an opcode, which may then mean "
    "something else",
    true, /*LapsesAtLayout=*/true};
constexpr LegalityRule AfterEpilogue{
    "tail-call-register", Policy::Doubtful,
    "a tail call or return names what the epilogue is yet to restore or free"};
constexpr LegalityRule TooLate{
    "operand-kind", Policy::Doubtful,
    "a stack object or virtual register is named after the frame is laid out"};
constexpr LegalityRule LostInCall{
    "operand-class", Policy::Doubtful,
    "a statepoint keeps a value in a register that its callee may overwrite",
    false, /*LapsesAtLayout=*/true};
constexpr LegalityRule NewPromise{
    "new-promise", Policy::Doubtful,
    "more instructions than before promise to find zeros above a sub-register"};
constexpr LegalityRule Unpinned{
    "renamable", Policy::Illegal,
    "a register that must stay as it is says that later passes may rename it"};
constexpr LegalityRule ForbiddenFloat{
    "missing-feature", Policy::Doubtful,
    "a function that is to do without floating-point registers now has one",
    true};

static bool suits(const Inspection &In, const MachineOperand &MO,
                  const TargetRegisterClass &Wanted) {
  if (MCRegister R = In.physical(MO))
    return Wanted.contains(R);
  const TargetRegisterClass *Own =
      MO.getReg().isVirtual() ? In.MRI.getRegClassOrNull(MO.getReg()) : nullptr;
  if (!Own)
    return true;
  return MO.getSubReg() ? In.TRI.getMatchingSuperRegClass(Own, &Wanted,
                                                          MO.getSubReg()) == Own
                        : Wanted.hasSubClassEq(Own);
}

static void checkAsmClass(Inspection &In, const MachineInstr &MI, unsigned At) {
  const TargetRegisterClass *Wanted =
      MI.getRegClassConstraint(At, &In.TII, &In.TRI);
  if (!Wanted || suits(In, MI.getOperand(At), *Wanted))
    return;
  // For the parts of an address, LLVM only guesses at the class of pointers.
  InlineAsm::Flag Group(MI.getOperand(MI.findInlineAsmFlagIdx(At)).getImm());
  // x87's stack registers are not allocatable, and stand in for those of the
  // class.
  MCRegister R = In.physical(MI.getOperand(At));
  bool IsDoubtful = Group.isMemKind() || (R && !In.TRI.isInAllocatableClass(R));
  In.raise(
      {IsDoubtful ? OutsideClass : OutsideConstraint, &MI, Wanted->getID()});
}

static void checkClass(Inspection &In, const MachineInstr &MI, unsigned At,
                       const TargetRegisterClass *Wanted) {
  if (Wanted && !suits(In, MI.getOperand(At), *Wanted))
    In.raise({OutsideClass, &MI, hash_combine(MI.getOpcode(), At)});
}

/// No spill makes room for what one instruction reads.
static void checkRoom(Inspection &In, const MachineInstr &MI) {
  SmallVector<Register> Read;
  for (const MachineOperand &MO : MI.all_uses())
    if (MO.getReg().isVirtual() && !MO.isUndef() &&
        In.MRI.getRegClassOrNull(MO.getReg()) &&
        In.MRI.getRegClass(MO.getReg())->getNumRegs() < MI.getNumOperands() &&
        !is_contained(Read, MO.getReg()))
      Read.push_back(MO.getReg());
  for (Register R : Read)
    if (const TargetRegisterClass *RC = In.MRI.getRegClass(R);
        count_if(Read, [&](Register Other) {
          return RC->hasSubClassEq(In.MRI.getRegClass(Other));
        }) > RC->getNumRegs())
      In.raise({CrowdedClass, &MI, RC->getID()});
}

/// An exact meaning reads a register, a number or an address alike, but an
/// encoding has room for just one of them.
static void checkKind(Inspection &In, const MachineInstr &MI, unsigned At,
                      bool TakesRegister) {
  const MachineOperand &MO = MI.getOperand(At);
  ArrayRef<MCOperandInfo> Infos = MI.getDesc().operands();
  if (MI.getOpcode() <= TargetOpcode::GENERIC_OP_END ||
      Infos[At].isPredicate() ||
      (MI.getDesc().isVariadic() && At + 1 == Infos.size() && MO.isReg() &&
       MO.getReg()))
    return;
  bool IsUsual = MO.isReg() == TakesRegister;
  // Laying out the frame needs an offset to add to, and not an index.
  bool HasIndex = MO.isFI() && At + 1 < Infos.size() &&
                  Infos[At + 1].OperandType == MCOI::OPERAND_MEMORY &&
                  MI.getOperand(At + 1).isReg() &&
                  MI.getOperand(At + 1).getReg();
  if (MO.isFI())
    IsUsual = In.MF.getFrameInfo().isSpillSlotObjectIndex(MO.getIndex()) ||
              (In.factsOf(MI).Access && At && At + 1 < Infos.size() &&
               MI.getOperand(At + 1).isImm()) ||
              (Infos[At].OperandType == MCOI::OPERAND_MEMORY && !HasIndex &&
               (!At || Infos[At - 1].OperandType != MCOI::OPERAND_MEMORY));
  else if (MO.isCPI() && In.factsOf(MI).TakesPoolAsBase)
    IsUsual =
        At == 1 && MI.getOperand(2).isIdenticalTo(MachineOperand::CreateImm(0));
  else if (MO.isReg() && !MO.getReg())
    IsUsual = Infos[At].OperandType != MCOI::OPERAND_REGISTER;
  else if (MO.isReg() && Infos[At].isOptionalDef())
    IsUsual = MO.isDef();
  else if (MO.isImm() && At == In.factsOf(MI).LengthOperand)
    IsUsual = MO.getImm() == -1 || isUInt<5>(MO.getImm());
  if (IsUsual)
    return;
  // Beside a symbol in the place of a base, the encoder may drop the offset.
  int64_t Offset = TakesRegister && targets::isSymbolic(MO) &&
                           At + 1 < Infos.size() &&
                           MI.getOperand(At + 1).isImm()
                       ? MI.getOperand(At + 1).getImm()
                       : 0;
  // What then computes the object's address may set the flags in another way.
  bool SetsFlags =
      MO.isFI() &&
      any_of(MI.explicit_operands(), [&](const MachineOperand &Any) {
        return Any.isReg() && Any.isDef() && Any.getReg() == In.Registers.Flags;
      });
  // The forms of one operation end alike, as with a vector length.
  StringRef Synonym = In.factsOf(MI).Synonym;
  In.raise({WrongKind, &MI,
            MO.isImm() && !Synonym.empty()
                ? hash_combine(Synonym, Infos.size() - At, MO.getImm())
                : hash_combine(MI.getOpcode(), At, MO.getType(), Offset,
                               HasIndex, SetsFlags)});
}

static bool isReserved(const Inspection &In, MCRegister R) {
  return R && In.Reserved[R.id()];
}

/// With the stack pointer or a zero register as its result, an opcode is often
/// another instruction, or none.
static void checkResult(Inspection &In, const MachineInstr &MI,
                        const MachineOperand &MO) {
  MCRegister Result = In.physical(MO);
  if (!isReserved(In, Result) || In.Registers.parts(Result).empty())
    return;
  // The model sees what becomes of any but a vector register.
  if (In.Registers.parts(Result)[0].In != targets::Bank::Vector &&
      (MI.isCopy() ||
       (In.factsOf(MI).Exact && (MI.isMoveReg() || In.TII.isCopyInstr(MI) ||
                                 In.TII.isAddImmediate(MI, MO.getReg())))))
    return;
  if (MI.getDesc().isReturn() && In.factsOf(MI).Exact)
    return;
  // The class says whether the encoding has room for a zero register.
  const targets::OpcodeFacts &Facts = In.factsOf(MI);
  if (Facts.Exact && Result == In.TRI.getFrameRegister(In.MF).asMCReg() &&
      Result != targets::stackPointerOf(In.MF).asMCReg())
    return;
  if (In.Registers.isZeroCell(In.Registers.parts(Result)[0].Cell)
          ? Facts.Exact && (!MI.mayLoadOrStore() || Facts.MayLoadIntoZero)
          : Facts.MayMoveStack &&
                Result == targets::stackPointerOf(In.MF).asMCReg())
    return;
  hash_code Key = hash_combine(MI.getOpcode(), MO.getOperandNo());
  for (const MachineOperand &Any : MI.explicit_operands())
    if (MCRegister R = In.physical(Any);
        isReserved(In, R) &&
        (Any.isDef() ||
         !In.Registers.isZeroCell(In.Registers.parts(R)[0].Cell)))
      Key = hash_combine(Key, Any.getOperandNo(), R.id());
  In.raise({ReservedResult, &MI, Key});
}

static void checkNoFloat(Inspection &In, const MachineOperand &MO) {
  MCRegister R = In.physical(MO);
  if (const TargetRegisterClass *RC =
          R ? nullptr : In.MRI.getRegClassOrNull(MO.getReg());
      RC && RC->getNumRegs())
    R = RC->getRegister(0);
  if (R && any_of(In.Registers.parts(R), [](targets::RegisterPart P) {
        return P.In == targets::Bank::Vector || P.In == targets::Bank::Float;
      }))
    In.raise({ForbiddenFloat, MO.getParent()});
}

/// The epilogue will stand between a function's last instruction and the rest.
static void checkExit(Inspection &In, const MachineInstr &MI) {
  const MachineFrameInfo &Frame = In.MF.getFrameInfo();
  if (Frame.isCalleeSavedInfoValid())
    return;
  // Its address may be that of a local object.
  if (MI.getDesc().isCall() && MI.getDesc().mayLoad() &&
      any_of(seq(Frame.getObjectIndexEnd()), [&](int Index) {
        return !Frame.isDeadObjectIndex(Index) &&
               !Frame.isSpillSlotObjectIndex(Index);
      }))
    In.raise({AfterEpilogue, &MI});
  for (const MachineOperand &MO : MI.explicit_operands()) {
    if (MO.isFI())
      In.raise({AfterEpilogue, &MI});
    // A return finds its address where the epilogue restores it.
    MCRegister R = In.physical(MO);
    if (!MI.getDesc().isCall() &&
        (R == In.TRI.getRARegister() ||
         MO.getOperandNo() >= MI.getDesc().getNumOperands()))
      continue;
    if (R && (targets::isCalleeSaved(In.MF, R) ||
              In.TRI.regsOverlap(R, targets::stackPointerOf(In.MF))))
      In.raise({AfterEpilogue, &MI});
  }
}

/// Whether the hardware or a calling convention decides the register of \p MO.
static bool isPinned(const Inspection &In, const MachineInstr &MI,
                     const MachineOperand &MO) {
  const MCInstrDesc &Desc = MI.getDesc();
  Register R = MO.getReg();
  if (R.isPhysical() && isReserved(In, R))
    return true;
  if (!MO.isImplicit())
    return targets::isWrappedArgument(MO) ||
           (Desc.isReturn() && MO.isUse() &&
            MI.getOpcode() != TargetOpcode::PATCHABLE_TAIL_CALL &&
            MO.getOperandNo() >= Desc.getNumOperands());
  return Desc.isCall() || Desc.isReturn() ||
         is_contained(MO.isDef() ? Desc.implicit_defs() : Desc.implicit_uses(),
                      R.id());
}

/// The other opcodes are uninterpreted, so their immediates must stay as they
/// are.
static void checkImmediates(Inspection &In, const MachineInstr &MI) {
  const targets::OpcodeFacts &Facts = In.factsOf(MI);
  if (!Facts.Exact || !Facts.Fits)
    return;
  // An offset from a stack object is made to fit when the frame is laid out.
  auto IsObject = [](const MachineOperand &MO) { return MO.isFI(); };
  for (auto [At, MO] : enumerate(MI.explicit_operands()))
    if (MO.isImm() && !Facts.Fits(At, MO.getImm()) &&
        (MI.isBranch() || At >= MI.getDesc().getNumOperands() ||
         !MI.getDesc().operands()[At].isPredicate()) &&
        none_of(MI.operands(), IsObject))
      In.raise({targets::BadImmediate, &MI, uint64_t(MO.getImm())});
}

/// Whether the def of \p Input is sure to have cleared the bits above it.
static bool findsZeros(const Inspection &In, const MachineOperand &Input,
                       unsigned Depth = 2) {
  if (!Input.isReg() || !Input.getReg().isVirtual() || Input.getSubReg())
    return false;
  const MachineInstr *Def = In.MRI.getUniqueVRegDef(Input.getReg());
  if (Def && Def->isInsertSubreg() && Depth)
    return findsZeros(In, Def->getOperand(1), Depth - 1);
  if (!Def || !isTargetSpecificOpcode(Def->getOpcode()) ||
      Def->usesCustomInsertionHook() || Def->isCall() ||
      In.factsOf(*Def).MaySkipWrite)
    return false;
  const targets::RegisterParts &Parts =
      In.Registers.parts(In.MRI.getRegClass(Input.getReg())->getRegister(0));
  return Parts.size() == 1 && Parts[0].Rest == targets::Above::Cleared &&
         (Parts[0].In == targets::Bank::General ||
          !In.factsOf(*Def).KeepsAboveVector);
}

/// Two-address lowering hides the def, so from then on each one counts, against
/// all that there were.
static void checkZeros(Inspection &In, const MachineInstr &MI) {
  if (In.MF.getProperties().hasProperty(
          MachineFunctionProperties::Property::TiedOpsRewritten))
    return In.raise({NewPromise, &MI, /*Key=*/1});
  In.raise({.Rule = NewPromise, .At = &MI, .Key = 1, .IsPrecedent = true});
  if (!findsZeros(In, MI.getOperand(MI.getNumExplicitOperands() - 2)))
    In.raise({NewPromise, &MI});
}

/// The runtime reads a statepoint's operands while its callee runs. A pass
/// before the prologue has moved them out of the registers that it clobbers.
static void checkStatepoint(Inspection &In, const MachineInstr &MI) {
  for (const MachineOperand &Mask : MI.operands())
    for (const MachineOperand &MO : MI.explicit_operands())
      if (MCRegister R = In.physical(MO);
          R && Mask.isRegMask() && Mask.clobbersPhysReg(R))
        In.raise({LostInCall, &MI, MO.getOperandNo()});
}

/// The check of the callee's type takes scratch registers that C's convention
/// does not keep.
static void checkTypedCall(Inspection &In, const MachineInstr &MI) {
  for (const MachineOperand &MO : MI.operands())
    if (MO.isRegMask() &&
        !In.TRI.regmaskSubsetEqual(MO.getRegMask(), In.TRI.getCallPreservedMask(
                                                        In.MF, CallingConv::C)))
      In.raise({targets::NotModelled, &MI, 0, 1,
                "a checked call that keeps scratch registers"});
}

void inspectOperands(Inspection &In, const MachineInstr &MI) {
  // These wrap another instruction, whose operands then have no classes; or
  // their expansions overwrite registers that no operand names.
  if (is_contained({TargetOpcode::FAULTING_OP,
                    TargetOpcode::PATCHABLE_TAIL_CALL,
                    TargetOpcode::PATCHABLE_EVENT_CALL,
                    TargetOpcode::PATCHABLE_TYPED_EVENT_CALL,
                    TargetOpcode::ICALL_BRANCH_FUNNEL},
                   MI.getOpcode()))
    targets::checkUnmodelled(In, MI);
  bool IsLaidOut = In.MF.getFrameInfo().isCalleeSavedInfoValid();
  for (unsigned At : seq(MI.getNumOperands())) {
    const MachineOperand &MO = MI.getOperand(At);
    if (targets::isSymbolic(MO))
      In.Target.inspectSymbol(In, MO);
    if (IsLaidOut && MO.isFI())
      In.raise({TooLate, &MI, MO.getType()});
    const TargetRegisterClass *Wanted = nullptr;
    if (At < MI.getDesc().getNumOperands()) {
      Wanted = compat::operandClass(In.MF, MI.getDesc(), At);
      checkKind(In, MI, At, Wanted);
    }
    if (!MO.isReg() || !MO.getReg())
      continue;
    if (MI.isInlineAsm())
      checkAsmClass(In, MI, At);
    else
      checkClass(In, MI, At, Wanted);
    if (MO.isDef() && !MO.isImplicit())
      checkResult(In, MI, MO);
    if (In.AvoidsFloats && !MO.isImplicit())
      checkNoFloat(In, MO);
    // A virtual register becomes a renamable one.
    if ((MO.getReg().isVirtual() || MO.isRenamable()) && isPinned(In, MI, MO))
      In.raise({Unpinned, &MI});
  }
  checkImmediates(In, MI);
  // Those of a statepoint and its kin may stay in memory.
  if (!MI.getDesc().isVariadic() || MI.isInlineAsm())
    checkRoom(In, MI);
  if (IsLaidOut && MI.getOpcode() == TargetOpcode::STATEPOINT)
    checkStatepoint(In, MI);
  if (MI.getDesc().isCall() && MI.getCFIType())
    checkTypedCall(In, MI);
  if (MI.isSubregToReg())
    checkZeros(In, MI);
  if (MI.getDesc().isReturn())
    checkExit(In, MI);
}

static bool isSureToSpill(const Inspection &In, const TargetRegisterClass &RC) {
  const targets::RegisterParts &Parts = In.Registers.parts(RC.getRegister(0));
  const TargetLowering &TLI = *In.MF.getSubtarget().getTargetLowering();
  auto Types = make_range(In.TRI.legalclasstypes_begin(RC),
                          In.TRI.legalclasstypes_end(RC));
  if (Parts.empty())
    return true;
  // Thumb1 spills only its low registers.
  if (Parts[0].In == targets::Bank::General)
    return none_of(Types, [&](MVT Type) {
      return Type.isScalarInteger() && TLI.isTypeLegal(Type) &&
             !In.TRI.getCommonSubClass(&RC, TLI.getRegClassFor(Type));
    });
  if (Parts.size() > 1)
    return In.Target.copiesTuples(In.MF, Parts[0].Width);
  return any_of(Types, [&](MVT Type) { return TLI.isTypeLegal(Type); });
}

void inspectVirtualRegisters(Inspection &In) {
  auto IsUsable = [&](MCRegister R) {
    return !isReserved(In, R) &&
           all_of(In.Registers.needs(R), [&](StringRef Need) {
             return In.Target.provides(In.MF, Need);
           });
  };
  SmallPtrSet<const TargetRegisterClass *, 16> Seen;
  for (unsigned Index : seq(In.MRI.getNumVirtRegs())) {
    Register R = Register::index2VirtReg(Index);
    if (In.MRI.reg_nodbg_empty(R))
      continue;
    const MachineInstr *MI = &*In.MRI.reg_instr_nodbg_begin(R);
    if (In.MF.getFrameInfo().isCalleeSavedInfoValid())
      In.raise({TooLate, MI, MachineOperand::MO_Register});
    if (const TargetRegisterClass *RC = In.MRI.getRegClassOrNull(R);
        RC && Seen.insert(RC).second) {
      if (none_of(*RC, IsUsable))
        In.raise({EmptyClass, MI, RC->getID()});
      else if (!isSureToSpill(In, *RC))
        In.raise({Unspillable, MI, In.TRI.getSpillSize(*RC)});
    }
  }
}

} // namespace regproof::prover
