#include "prover/lower/Uninterpreted.h"
#include "prover/lower/Meanings.h"
#include "targets/generic/Checks.h"

using namespace llvm;

namespace regproof::prover {

/// The fields of an uninterpreted node: one for each explicit result in order,
/// then one for each physical cell, so that it matters neither which implicit
/// defs an instruction lists nor in what order.
constexpr unsigned FirstCellField = 1 << 12, BranchField = FirstCellField - 1;

uint32_t implicitResultOffset(CellId Cell) {
  return fieldOffset(FirstCellField + Cell);
}

Value implicitResult(Context &C, NodeId N, ArrayRef<RegisterPart> Parts) {
  SmallVector<Piece, 2> Pieces;
  for (RegisterPart P : Parts)
    Pieces.push_back({N, implicitResultOffset(P.Cell) + P.Offset, P.Width});
  return C.Out.terms().value(Pieces);
}

bool couldRaiseVisibly(const MachineInstr &MI) {
  return MI.getDesc().mayRaiseFPException() &&
         MI.getMF()->getFunction().hasFnAttribute(Attribute::StrictFP);
}

static bool raisesVisibly(const MachineInstr &MI) {
  return couldRaiseVisibly(MI) && MI.mayRaiseFPException();
}

namespace {
/// Builds the node of an uninterpreted instruction.
class Application {
public:
  /// \p IsExact says that only the implicit results are still to be given.
  Application(Operands &I, bool IsExact)
      : I(I), C(I.C), MI(I.MI), IsExact(IsExact) {}
  void lower();

private:
  Effect effect() const;
  std::optional<Value> keptResult(unsigned At);
  void pinRegister(const MachineOperand &MO);
  void addAddress(const targets::AddressOperands &Place);
  bool isAbsentInput(unsigned At) const;
  bool isSetting(const MachineOperand &MO) const {
    return I.facts().Settings && I.facts().Settings->Includes(MO);
  }
  void addExplicitInputs();
  void addImplicitInputs();
  bool isDescribed(const MachineOperand &MO) const;
  void noteClobbers();
  void noteFixedOperands();
  void notePinnedInputs();
  void setCommuting(Node &N) const;
  std::optional<targets::ElementForm> elementForm(const Node &N) const;
  void writeReserved(NodeId N);
  void writeResults(NodeId N);
  void note(char Tag, uint64_t Number = 0) {
    Label.push_back(Tag);
    for (; Number; Number >>= 7)
      Label.push_back(char(Number | 0x80));
  }

  Operands &I;
  Context &C;
  const MachineInstr &MI;
  bool IsExact;
  /// All that identifies the function, apart from its arguments.
  SmallString<64> Label;
  SmallVector<Value, 8> Args;
  SmallVector<int, 1> SpillSlots;
  /// How many arguments stand before the first explicit input.
  unsigned FirstInput = 0;
  /// By argument: the operand that it is. Those of the settings follow.
  SmallVector<unsigned, 8> OperandOfArg;
  unsigned FirstSetting = 0;
  /// The operands that argument 0 stands for, if it is an address or a slot.
  std::optional<targets::AddressOperands> Addressed;
};
} // namespace

Effect Application::effect() const {
  const MCInstrDesc &Desc = I.desc();
  if (IsExact)
    return Effect::None;
  if (Desc.isReturn())
    return Effect::Returns;
  if (Desc.isCall())
    return Effect::Calls;
  if (Desc.isIndirectBranch())
    return Effect::Branches;
  if (raisesVisibly(MI))
    return Effect::Other;
  // Assembly without side effects may still fault, so it keeps its place as a
  // load does.
  if (MI.getOpcode() == TargetOpcode::INLINEASM &&
      !MI.hasUnmodeledSideEffects() && !MI.mayLoadOrStore())
    return Effect::Reads;
  if (MI.isInlineAsm() || MI.isLabel() || Desc.hasUnmodeledSideEffects() ||
      (Desc.isTerminator() && !Desc.isBranch()))
    return Effect::Other;
  // What has no result is there for some other reason, as CFI is.
  if (!MI.mayLoadOrStore() && !Desc.isBranch() && MI.all_defs().empty())
    return Effect::Other;
  // One memory operand that is a spill slot is all the memory that it touches.
  if (!(Desc.mayLoad() || Desc.mayStore()) ||
      (!SpillSlots.empty() && MI.hasOneMemOperand()))
    return Effect::None;
  return I.accessEffect(Desc.mayStore());
}

/// What a predicated instruction leaves in result \p At if it does not run.
std::optional<Value> Application::keptResult(unsigned At) {
  const MachineOperand *Def = I.operand(At);
  if (!Def || !I.isPredicated())
    return std::nullopt;
  Register R = Def->getReg();
  Value Old =
      Def->isTied()
          ? I.read(MI.getOperand(MI.findTiedOperandIdx(Def->getOperandNo())))
          : C.Registers.read(C.parts(R, Def->getSubReg()),
                             R.isVirtual() && !MI.readsVirtualRegister(R));
  // The result's class may be narrower than its register.
  return C.Out.terms().slice(Old, 0,
                             std::min<unsigned>(Old.Width, I.width(At)));
}

/// The text of assembly may name the register of an operand that has no class.
/// So that register is an argument, undefined while passes are free to choose.
void Application::pinRegister(const MachineOperand &MO) {
  constexpr unsigned Width = 16;
  Register R = MO.getReg();
  int FlagAt = MI.findInlineAsmFlagIdx(MO.getOperandNo());
  if (FlagAt < 0)
    return;
  InlineAsm::Flag Group(MI.getOperand(FlagAt).getImm());
  if (unsigned Class = 0; Group.isMemKind() ||
                          Group.hasRegClassConstraint(Class) ||
                          (MO.isUse() && MO.isTied()))
    return;
  Args.push_back(R.isPhysical() && !MO.isRenamable()
                     ? C.Out.terms().constant(R.id(), Width)
                     : C.Out.undefined(Width));
}

/// The first operand of \p MI that names the same block as \p MO.
static unsigned firstMention(const MachineInstr &MI, const MachineOperand &MO) {
  return find_if(MI.operands(),
                 [&](const MachineOperand &Other) {
                   return Other.isMBB() && Other.getMBB() == MO.getMBB();
                 })
      ->getOperandNo();
}

/// Laying out the frame changes the operands, but not their sum.
void Application::addAddress(const targets::AddressOperands &Place) {
  Addressed = Place;
  ++FirstInput;
  Address At = addressIn(I, Place);
  note('m', At.Offset);
  if (!At.SpillSlot)
    return Args.push_back(At.Pointer);
  SpillSlots.push_back(*At.SpillSlot);
  Args.push_back(C.Registers.read(
      C.slotPart(*At.SpillSlot, 0, C.slotWidth(*At.SpillSlot))));
}

/// Whether operand \p At is tied to the result and names no register, which
/// stands for undefined bits.
bool Application::isAbsentInput(unsigned At) const {
  const MachineOperand *MO = I.operand(At);
  return MO && MO->isReg() && !MO->getReg() && At < I.desc().getNumOperands() &&
         I.desc().getOperandConstraint(At, MCOI::TIED_TO) == 0 &&
         I.operand(0) && I.operand(0)->isReg() && I.operand(0)->getReg();
}

void Application::addExplicitInputs() {
  if (!IsExact && I.facts().Address)
    addAddress(*I.facts().Address);
  for (unsigned At : seq(I.numOperands())) {
    const MachineOperand *MO = I.operand(At);
    if ((Addressed && At - Addressed->First < Addressed->Length) ||
        (MO && isSetting(*MO)))
      continue;
    if (MI.isInlineAsm() && MO->isReg() && MO->getReg())
      pinRegister(*MO);
    if (I.facts().Ignores && !I.isDef(At) && (!MO || MO->isReg()) &&
        I.facts().Ignores(I, At))
      continue;
    if (isAbsentInput(At)) {
      note('u');
      Args.push_back(C.Out.undefined(I.width(0)));
    } else if (MO && MO->isReg() && !MO->getReg()) {
      note('n');
    } else if (I.isDef(At)) {
      // No later instruction shows which registers a return has loaded.
      note('d', MO && MI.isReturn() ? C.resultRegister(*MO) : 0);
      if (std::optional<Value> Kept = keptResult(At)) {
        Args.push_back(*Kept);
        FirstInput += At < I.desc().getNumDefs();
      }
    } else if (!MO || MO->isReg()) {
      note('u', MO && I.desc().isReturn() && At >= I.desc().getNumOperands()
                    ? C.resultRegister(*MO)
                    : 0);
      if (MO && (targets::isWrappedArgument(*MO) || C.namesPlace(*MO)))
        note('p', MO->getReg().id());
      if (I.facts().HasSpecialZero && I.isZeroRegister(At))
        note('z');
      Args.push_back(I.in(At, I.inputWidth(At)));
    } else if (MO->isImm()) {
      note('i', MO->getImm());
    } else if (MO->isMBB() && (MI.isBranch() || MI.isInlineAsm())) {
      note('b', firstMention(MI, *MO));
    } else if (MO->isMBB() && MI.isEHScopeReturn()) {
      // The first is a successor, and the second only names that one's scope.
      note('e', MO->getMBB()->isEntryBlock());
    } else if (std::optional<int> Slot = I.spillSlot(At)) {
      // Assembly may write one operand's slot before it reads another's.
      note('s',
           MI.isInlineAsm() ? find(SpillSlots, *Slot) - SpillSlots.begin() : 0);
      SpillSlots.push_back(*Slot);
      Args.push_back(
          C.Registers.read(C.slotPart(*Slot, 0, C.slotWidth(*Slot))));
    } else if (MO->isGlobal() || MO->isFI()) {
      note(MI.isInlineAsm() ? 'a' : 'u');
      Args.push_back(I.in(At, C.Bits.PointerWidth));
    } else if (!MO->isMetadata()) {
      note('l', C.symbolLabel(MO->getOperandNo()));
    }
    OperandOfArg.resize(Args.size(), At);
  }
}

bool Application::isDescribed(const MachineOperand &MO) const {
  return MO.getReg().isPhysical() &&
         is_contained(MO.isDef() ? MI.getDesc().implicit_defs()
                                 : MI.getDesc().implicit_uses(),
                      MO.getReg().id());
}

void Application::addImplicitInputs() {
  for (MCRegister R : I.desc().implicit_uses())
    Args.push_back(R == C.Bits.Flags && I.facts().ReadsOnlyCarry
                       ? C.Out.terms().slice(I.implicitInput(R), Carry, 1)
                       : I.implicitInput(R));
  FirstSetting = Args.size();
  if (I.facts().Settings && !IsExact)
    append_range(Args, settingsOf(I));
  if (I.facts().readsFlagsUnseen(MI))
    Args.push_back(I.implicitInput(C.Bits.Flags));
  if (I.isPredicated() && !I.desc().isCall())
    for (MCRegister R : I.desc().implicit_defs())
      Args.push_back(C.Registers.read(C.parts(R)));

  // A predicated call may leave its results as they were.
  for (const MachineOperand &MO : MI.all_defs())
    if (I.isPredicated() && MI.isCall() && MO.getReg().isPhysical() &&
        !MO.isDead() && !isDescribed(MO))
      Args.push_back(C.Registers.read(C.parts(MO.getReg())));

  bool PassesValues = MI.isCall() || MI.isReturn() || MI.isInlineAsm();
  for (const MachineOperand &MO : MI.operands()) {
    if (IsExact || !MO.isReg() || !MO.isImplicit() || MO.isDef() ||
        !MO.getReg() || isDescribed(MO) || isSetting(MO) ||
        (MO.isTied() && (I.isPredicated() || I.hidesPredicate())) ||
        (MO.getReg().isPhysical() &&
         C.Bits.isZeroCell(C.parts(MO.getReg())[0].Cell) && !MI.isInlineAsm()))
      continue;
    bool IsNote =
        !MO.isTied() && any_of(MI.operands(), [&](const MachineOperand &Real) {
          if (!Real.isReg() || &Real == &MO || !Real.getReg() ||
              !C.TRI.regsOverlap(Real.getReg(), MO.getReg()))
            return false;
          // An argument may share its register with the callee's address.
          if (PassesValues)
            return MO.isKill() && Real.isUse() && Real.getReg().isPhysical() &&
                   C.TRI.isSubRegister(MO.getReg(), Real.getReg());
          return !Real.isImplicit() || isDescribed(Real);
        });
    // Predication repeats the arguments that a call may leave as they were.
    if (IsNote || (I.hidesPredicate() &&
                   any_of(make_range(MI.operands_begin(), &MO),
                          [&](const MachineOperand &Earlier) {
                            return Earlier.isReg() && Earlier.isImplicit() &&
                                   Earlier.isUse() &&
                                   Earlier.getReg() == MO.getReg();
                          })))
      continue;
    bool IsFixed =
        MO.getReg().isPhysical() &&
        (PassesValues || (MI.hasUnmodeledSideEffects() && !MO.isRenamable()));
    note('x', IsFixed ? MO.getReg().id() : 0);
    Args.push_back(I.read(MO));
  }
}

/// Whether a constraint of inline assembly stands behind \p MO.
static bool isConstrained(const MachineOperand &MO) {
  const MachineInstr &MI = *MO.getParent();
  return MI.isInlineAsm() && MI.findInlineAsmFlagIdx(MO.getOperandNo()) >= 0;
}

/// A callee, a system call or a piece of assembly writes what it writes,
/// whether or not the instruction still lists it. So the cells that only the
/// list speaks of are part of the function's identity.
void Application::noteClobbers() {
  const auto *Mask = find_if(
      MI.operands(), [](const MachineOperand &MO) { return MO.isRegMask(); });
  auto IsClobber = [&](const MachineOperand &MO) {
    // Each x87 result is pushed, and must be popped even if it is dead.
    if (MI.isCall())
      return Mask == MI.operands_end() || !Mask->clobbersPhysReg(MO.getReg()) ||
             !C.resultRegister(MO);
    if (MI.isInlineAsm())
      return isConstrained(MO);
    // One that overlaps a real result is a note on liveness.
    return none_of(MI.all_defs(), [&](const MachineOperand &Real) {
      return (!Real.isImplicit() || isDescribed(Real)) &&
             C.TRI.regsOverlap(Real.getReg(), MO.getReg());
    });
  };
  SmallVector<CellId> Cells;
  for (const MachineOperand &MO : MI.all_defs())
    if (MO.isImplicit() && MO.getReg().isPhysical() && !isDescribed(MO) &&
        IsClobber(MO))
      for (RegisterPart P : C.parts(MO.getReg()))
        Cells.push_back(P.Cell);
  if (!MI.isReturn())
    for (MCRegister R : C.stackedBy(MI))
      Cells.push_back(C.parts(R).front().Cell);
  sort(Cells);
  for (CellId Cell : make_range(Cells.begin(), llvm::unique(Cells)))
    note('w', Cell);
}

/// An operand of assembly with a fixed register may be an implicit one. The
/// text knows it by its number.
void Application::noteFixedOperands() {
  for (const MachineOperand &MO : MI.operands())
    if (unsigned Group = 0;
        MO.isReg() && MO.isImplicit() && MO.getReg().isPhysical() &&
        MI.findInlineAsmFlagIdx(MO.getOperandNo(), &Group) >= 0) {
      note('g', Group);
      note('r', MO.getReg().id());
    }
}

/// A pseudo-instruction that stands for a call or a sequence may count on the
/// registers that selection gave it, as for arguments. Passes choose the
/// others.
void Application::notePinnedInputs() {
  const MCInstrDesc &Desc = MI.getDesc();
  // Only a call in disguise has more, and x86 does not call it a pseudo.
  constexpr unsigned MostResults = 8;
  bool Expands =
      Desc.implicit_defs().size() > MostResults ||
      (Desc.isPseudo() && (Desc.isCall() || Desc.hasUnmodeledSideEffects()));
  if (!Expands || !isTargetSpecificOpcode(MI.getOpcode()))
    return;
  // A call starts with its callee.
  for (const MachineOperand &MO :
       drop_begin(MI.operands(), Desc.isCall() && MI.getNumOperands()))
    if (MO.isReg() && MO.isUse() && !MO.isImplicit() &&
        MO.getReg().isPhysical() && !MO.isRenamable() &&
        !C.Registers.isReserved(MO.getReg())) {
      note('g', MO.getOperandNo());
      note('r', MO.getReg().id());
    }
}

void Application::setCommuting(Node &N) const {
  const MCInstrDesc &Desc = I.desc();
  if (Addressed && Addressed->First <= Desc.getNumDefs() + 1)
    return;
  if (!Desc.isCommutable() && !C.TII.isAssociativeAndCommutative(MI))
    return;
  auto IsInput = [&](unsigned At) {
    const MachineOperand *MO = At < I.numOperands() ? I.operand(At) : nullptr;
    return At < I.numOperands() &&
           (!MO || (MO->isReg() && MO->getReg()) || isAbsentInput(At));
  };
  unsigned First = Desc.getNumDefs(), FirstArg = FirstInput;
  if (I.facts().CommutesAfterFirst)
    FirstArg += IsInput(First++);
  auto *Plainly = I.facts().CommutesPlainly;
  // A further input may be a mask, under which the tied one shows through.
  if (!Plainly && !I.isPredicated() && IsInput(First) && I.operand(First) &&
      I.operand(First)->isTied() &&
      any_of(seq(std::min(First + 2, I.numOperands()), I.numOperands()),
             [&](unsigned At) { return IsInput(At) && !I.isDef(At); }))
    return;
  if (IsInput(First) && IsInput(First + 1) && (!Plainly || Plainly(I)) &&
      I.width(First) == I.width(First + 1)) {
    N.SwapA = FirstArg;
    N.SwapB = N.SwapA + 1;
  } else {
    N.MayPermute = true;
  }
}

/// With the indexes of arguments in place of those of operands.
std::optional<targets::ElementForm>
Application::elementForm(const Node &N) const {
  std::optional<targets::ElementForm> Form =
      I.facts().Elements && SpillSlots.empty() ? I.facts().Elements(I)
                                               : std::nullopt;
  if (!Form || (Form->Bits && (N.Does != Effect::None || N.MayTrap)) ||
      (Form->WholeAlignment && N.Does == Effect::Volatile))
    return std::nullopt;
  Form->LengthIndex += FirstSetting;
  for (targets::ElementInput &In : Form->Inputs) {
    const unsigned *Arg = find(OperandOfArg, In.Index);
    In.Index = Arg == OperandOfArg.end() ? NoId : Arg - OperandOfArg.begin();
    if (In.Index == NoId && (In.IsRead || In.IsFirstRead || In.IsMask))
      return std::nullopt;
    if (!In.IsRead && In.Index != NoId && isAbsentInput(*Arg))
      In.FillsTail = In.FillsMasked = false;
  }
  erase_if(Form->Inputs, [](auto &In) { return In.Index == NoId; });
  return Form;
}

/// A callee may change a reserved register that its mask does not keep, such as
/// the rounding mode. A global register variable or the thread pointer may
/// change even where LLVM says that it is kept, though not the frame's base.
void Application::writeReserved(NodeId N) {
  const auto *Mask =
      find_if(MI.operands(), std::mem_fn(&MachineOperand::isRegMask));
  for (CellId Cell : C.Registers.openToCallees()) {
    ArrayRef Names = C.Bits.registersIn(Cell);
    if (is_contained(Names, C.StackPointer))
      continue;
    RegisterParts Parts = C.parts(Names.front());
    Value New = implicitResult(C, N, Parts);
    if (Mask != MI.operands_end() &&
        all_of(Names, [&](MCRegister R) { return Mask->clobbersPhysReg(R); }))
      I.write(nullptr, Parts, New);
    else if ((Mask != MI.operands_end() || MI.isInlineAsm()) &&
             Parts[0].In == Bank::General &&
             !is_contained(Names, C.TRI.getFrameRegister(C.MF).asMCReg()))
      I.write(nullptr, Parts, C.Registers.unsure(C.Registers.read(Parts), New));
  }
}

void Application::writeResults(NodeId N) {
  unsigned Field = 0;
  auto Next = [&](unsigned Width) {
    return C.Out.terms().value({N, fieldOffset(Field++), uint16_t(Width)});
  };
  auto WriteImplicit = [&](const MachineOperand *Def, Register R,
                           unsigned SubReg) {
    RegisterParts Parts = C.parts(R, SubReg);
    // Assembly that names `cx` means all of `$rcx`. Only bytes are allocated
    // apart.
    if (RegisterPart &P = Parts.front(); MI.isInlineAsm() && R.isPhysical() &&
                                         P.In == Bank::General && P.Width == 16)
      P = {P.Cell, 0, uint16_t(C.Out.width(P.Cell))};
    I.write(Def, Parts,
            R.isPhysical() ? implicitResult(C, N, Parts)
                           : Next(RegisterFile::width(Parts)));
  };
  for (MCRegister R : I.desc().implicit_defs())
    if (!I.ImplicitResultsSet || R != C.Bits.Flags)
      WriteImplicit(nullptr, R, 0);
  if (IsExact)
    return;

  for (unsigned At : seq(I.numOperands()))
    if (I.isDef(At) && !I.isZero(At))
      I.out(At, I.facts().WritesWord && I.width(At) == 64 ? C.Out.word(Next(32))
                                                          : Next(I.width(At)));
    else if (I.isDef(At) && I.operand(At)->getReg())
      ++Field;
  if (MI.isCall() || (MI.isInlineAsm() && MI.hasUnmodeledSideEffects()))
    writeReserved(N);
  if (MI.isCall()) {
    for (MCRegister R : C.stackedBy(MI))
      WriteImplicit(nullptr, R, 0);
  } else if (!C.stackedBy(MI).empty()) {
    C.giveUp("unmodelled", "an unknown return passes values on the x87 stack");
  }
  if (MI.mayStore() || MI.isCall())
    for (int Slot : SpillSlots)
      I.write(nullptr, {C.slotPart(Slot, 0, C.slotWidth(Slot))},
              Next(C.slotWidth(Slot)));
  for (const MachineOperand &MO : MI.operands())
    if (MO.isReg() && MO.isImplicit() && MO.isDef() && MO.getReg() &&
        !isDescribed(MO) &&
        (MI.isCall() || isConstrained(MO) || !I.overlapsWrite(MO)))
      WriteImplicit(&MO, MO.getReg(), MO.getSubReg());
  if (MI.isConditionalBranch(MachineInstr::IgnoreBundle) ||
      (I.desc().isBranch() && I.isPredicated()))
    I.Branch = {C.Out.terms().value({N, fieldOffset(BranchField), 1})};
}

/// Whether \p MI stands for a call of the runtime with a convention of its own,
/// as for the address of a thread's variables.
static bool callsHelper(const MachineInstr &MI) {
  return MI.getDesc().isPseudo() && !MI.getDesc().isVariadic() &&
         !MI.getDesc().isReturn() &&
         none_of(MI.operands(),
                 [](const MachineOperand &MO) { return MO.isRegMask(); });
}

static Marker markerOf(const MachineInstr &MI) {
  switch (MI.getOpcode()) {
  case TargetOpcode::CFI_INSTRUCTION:
    return Marker::Unwind;
  case TargetOpcode::EH_LABEL:
    return MI.getParent()->isEHPad() ? Marker::None : Marker::TryRange;
  case TargetOpcode::LOCAL_ESCAPE:
    return Marker::Escape;
  case TargetOpcode::LIFETIME_START:
    return Marker::LifeStart;
  case TargetOpcode::LIFETIME_END:
    return Marker::LifeEnd;
  default:
    return Marker::None;
  }
}

void Application::lower() {
  const targets::OpcodeFacts &Facts = I.facts();
  if (!Facts.IsSynonymous || Facts.IsSynonymous(I))
    Label = Facts.Synonym;
  auto [First, Second] =
      Label.empty() ? std::pair(0U, 0U) : Facts.SynonymExchanges;
  if (!Label.empty() && Facts.SynonymSaysAll) {
    I.ImplicitResultsSet = Facts.SynonymKeepsFlags;
    return writeResults(
        C.Out.add({.IsInstruction = true, .Payload = internLabel(Label)}));
  }
  if (Label.empty())
    note('o', I.desc().getOpcode());
  // The pass that mends the unwind tables finds the prologue by these flags.
  if (MI.isCFIInstruction())
    note('f', MI.getFlags() &
                  (MachineInstr::FrameSetup | MachineInstr::FrameDestroy));
  if (MI.isCall())
    note('c', MI.getCFIType());
  // Only its first memory operand says what it loads.
  if (MI.getOpcode() == TargetOpcode::LOAD_STACK_GUARD &&
      !MI.memoperands_empty())
    if (const llvm::Value *Guard = MI.memoperands()[0]->getValue())
      note('v', internLabel(Guard->getName()));
  if (const MCSymbol *Own = MI.getPreInstrSymbol())
    note('p', internLabel(Own->getName()));
  addExplicitInputs();
  if (First != Second) {
    if (Second >= Args.size())
      return C.giveUp("malformed-instruction", "an instruction lacks an input");
    std::swap(Args[First], Args[Second]);
    std::swap(OperandOfArg[First], OperandOfArg[Second]);
  }
  addImplicitInputs();
  if (MI.isCall() || MI.isInlineAsm() || I.desc().hasUnmodeledSideEffects())
    noteClobbers();
  if (MI.isInlineAsm())
    noteFixedOperands();
  notePinnedInputs();
  Node N{.Does = effect(), .Payload = internLabel(Label)};
  if (Addressed && !SpillSlots.empty())
    N.Payload = slotLabel(N.Payload);
  N.NeededAlignment = N.KnownAlignment = Facts.SynonymAlignment;
  N.HasAddress = Addressed && SpillSlots.empty();
  N.IsOpaque = N.Does == Effect::Stores ? I.mayBeSpill()
               : N.Does == Effect::Calls
                   ? callsHelper(MI)
                   : N.Does == Effect::Reads && MI.memoperands_empty() &&
                         !MI.isInlineAsm();
  N.IsVital =
      MI.isCFIInstruction() || MI.getOpcode() == TargetOpcode::LOCAL_ESCAPE;
  N.Marks = markerOf(MI);
  N.IsInstruction = !IsExact;
  N.StepsBase = I.desc().mayLoad() + I.desc().mayStore() == 1 &&
                any_of(MI.defs(), [&](const MachineOperand &Def) {
                  return Def.isReg() && Def.isTied() && Def.getReg() &&
                         C.parts(Def.getReg())[0].In == Bank::General;
                });
  // Only Before is believed when it says that an exception does not matter.
  N.MayTrap = MI.isInlineAsm() || !SpillSlots.empty() || couldRaiseVisibly(MI);
  N.MayRaise = N.Does == Effect::Other && raisesVisibly(MI);
  N.Loads = !IsExact &&
            (MI.isInlineAsm() ? MI.mayLoad() : I.desc().mayLoad()) &&
            (SpillSlots.empty() || !MI.hasOneMemOperand());
  N.Promises = N.Loads ? I.memoryPromises() : 0;
  N.IsNearSymbol = N.Loads && I.isNearSymbol();
  N.CallsRuntime = Facts.CallsRuntime;
  setCommuting(N);
  std::optional<targets::ElementForm> Elements = elementForm(N);
  if (Elements && Elements->Bits)
    N.Width = I.width(0);
  NodeId Id = C.Out.add(N, Args);
  if (Elements)
    C.Out.program().Vectors[Id] = std::move(*Elements);
  if (N.Does == Effect::Calls || N.Does == Effect::Returns ||
      (N.Does == Effect::Other && MI.isInlineAsm()))
    C.Registers.observe(MI, C.Code.HasFrame);
  writeResults(Id);
}

void lowerUninterpreted(Operands &I) { Application(I, false).lower(); }

void lowerImplicitResults(Operands &I) { Application(I, true).lower(); }

} // namespace regproof::prover
