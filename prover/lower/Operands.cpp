#include "prover/lower/Operands.h"
#include "prover/lower/Meanings.h"
#include "prover/lower/MemoryOperands.h"
#include "prover/lower/Pool.h"
#include "targets/Inspection.h"
#include "llvm/CodeGen/MachineConstantPool.h"
#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/PseudoSourceValue.h"
#include "llvm/CodeGen/TargetInstrInfo.h"

using namespace llvm;
using namespace regproof::oracle;
using namespace regproof::prover;

namespace regproof::prover {

/// Assembly does what its constraints say, whatever flags its operands keep.
static bool clobbersEarly(const MachineOperand &MO) {
  const MachineInstr &MI = *MO.getParent();
  int FlagAt = MI.isInlineAsm() && MO.isDef()
                   ? MI.findInlineAsmFlagIdx(MO.getOperandNo())
                   : -1;
  return MO.isEarlyClobber() ||
         (FlagAt >= 0 && InlineAsm::Flag(MI.getOperand(FlagAt).getImm())
                             .isRegDefEarlyClobberKind());
}

/// A load that the spiller has made up has no memory operand to say so.
static bool namesPool(const MachineInstr &MI) {
  return any_of(MI.operands(),
                [](const MachineOperand &MO) { return MO.isCPI(); });
}

/// Whether \p MI names, without an index, a constant of at least \p Width bits.
static bool namesWholeConstant(const MachineInstr &MI, unsigned Width) {
  for (auto [Index, MO] : zip(MI.operands(), drop_begin(MI.operands())))
    if (const MachineConstantPoolEntry *Entry = targets::poolEntryAt(MO))
      return Index.isReg() && !Index.getReg() && !MO.getOffset() &&
             8 * Entry->getSizeInBytes(MI.getMF()->getDataLayout()) >= Width;
  return false;
}

Operands::Operands(Context &C)
    : C(C), MI(*C.Captured.Instrs[C.Current]), Terms(C.Out.terms()),
      Desc(&MI.getDesc()) {
  for (const MachineOperand &MO : MI.operands()) {
    if (!MO.isReg() || !MO.isImplicit())
      Explicit.push_back(&MO);
    if (MO.isReg() && MO.getReg() && clobbersEarly(MO))
      EarlyClobbered.append(C.parts(MO.getReg(), MO.getSubReg()));
  }
}

void Operands::hidePredicate(std::optional<Condition> Given) {
  static const MachineOperand NoFlags =
      MachineOperand::CreateReg(Register(), /*isDef=*/false);
  static thread_local MachineOperand Always = MachineOperand::CreateImm(0);
  Always.setImm(C.Meanings.Always);
  unsigned At = MI.findFirstPredOperandIdx();
  Explicit[At] = &Always;
  Explicit[At + 1] = &NoFlags;
  HidesPredicate = true;
  Guard = Given;
}

/// Whether a load from ordinary memory may be narrower than the register that
/// would stand for it, as that of `ADDSSrm_Int` is. The bits between are no
/// input.
bool Operands::readsPartOfRegisterForm(const RegisterForm &Form) const {
  const MCInstrDesc &Plain = C.TII.get(Form.Opcode);
  if (!Form.Loads || Plain.isCall() || Plain.isBranch() ||
      spillSlot(Form.First))
    return false;
  int Class = Plain.operands()[Form.First + Form.Stores].RegClass;
  unsigned Width =
      Form.accessed(C.TRI.getRegSizeInBits(*C.TRI.getRegClass(Class)));
  if (Form.MayBeNarrower && isOrdered())
    return true;
  if (Form.IsMasked)
    return !namesWholeConstant(MI, Width);
  if (MI.memoperands_empty())
    return Form.MayBeNarrower && !namesPool(MI);
  return any_of(MI.memoperands(), [&](const MachineMemOperand *Access) {
    // A narrow form needs no alignment, whatever its memory operand's size.
    if (Form.MayBeNarrower &&
        Access->getAlign() < C.Opcodes[MI.getOpcode()].neededAlignment(Width))
      return true;
    LocationSize Size = Access->getSizeInBits();
    return Size.hasValue() ? Size.getValue().getKnownMinValue() < Width
                           : Form.MayBeNarrower;
  });
}

bool Operands::unfold() {
  const std::optional<RegisterForm> &Form = C.Opcodes[MI.getOpcode()].Unfolded;
  if (!Form || readsPartOfRegisterForm(*Form))
    return false;
  const targets::AddressOperands &Place = *facts().Address;
  Folded = addressIn(*this, Place);
  Desc = &C.TII.get(Form->Opcode);
  LastAsked = NoId;
  unsigned StandIns = Form->Loads + Form->Stores;
  auto *First = Explicit.begin() + Form->First;
  Explicit.erase(First + StandIns, First + Place.Length);
  std::fill_n(First, StandIns, nullptr);
  if (Form->Loads) {
    unsigned Width = width(Form->First + StandIns - 1);
    Loaded = load(Folded, Form->accessed(Width));
    Loaded = Terms.concat(SmallVector<Value>(Width / Loaded.Width, Loaded));
  }
  return true;
}

bool Operands::isDef(unsigned I) const {
  return Explicit[I] ? Explicit[I]->isReg() && Explicit[I]->isDef()
                     : I < Desc->getNumDefs();
}

/// The class that the instruction asks of an operand, if it may be narrower
/// than the register.
int Operands::classOf(unsigned I) {
  if (MI.isInlineAsm()) {
    const TargetRegisterClass *RC =
        MI.getRegClassConstraint(Explicit[I]->getOperandNo(), &C.TII, &C.TRI);
    return RC ? int(RC->getID()) : -1;
  }
  return I < Desc->getNumOperands() ? Desc->operands()[I].RegClass : -1;
}

/// Adds the registers that follow if \p MO names just the first of a list.
bool Operands::extendToList(const MachineOperand &MO, RegisterParts &Parts) {
  if (!MO.isReg() || MO.isImplicit() || !MO.getReg().isPhysical() ||
      Parts.size() != 1 || Parts[0].In != Bank::Vector)
    return false;
  unsigned Length = C.Opcodes[MI.getOpcode()].listLength(MO.getOperandNo());
  while (Parts.size() < Length) {
    RegisterPart Next = Parts.back();
    if (C.Bits.encoding(Next.Cell + 1) != C.Bits.encoding(Next.Cell) + 1) {
      C.giveUp("register-layout", "a list runs past the last register");
      break;
    }
    ++Next.Cell;
    Parts.push_back(Next);
    if (MO.isDef() &&
        !MI.modifiesRegister(C.Bits.registersIn(Next.Cell).front(), &C.TRI))
      C.giveUp("misencoded", "a list writes a register that no operand names");
    if (MO.isUse() && MO.isUndef() &&
        !MI.readsRegister(C.Bits.registersIn(Next.Cell).front(), &C.TRI))
      C.giveUp("misencoded", "it is not clear how much of a list is undefined");
  }
  return Length > 1;
}

/// An operand without a class, as a return's, takes all of an x87 register, and
/// so the same bits whether that is virtual or physical.
void Operands::widenUnasked(RegisterParts &Parts, int Class) const {
  if (Class < 0 && Parts.size() == 1 && Parts[0].In == Bank::Other &&
      Parts[0].Rest == Above::Undefined)
    Parts[0] = {Parts[0].Cell, 0, uint16_t(C.Out.width(Parts[0].Cell))};
}

const RegisterParts &Operands::partsOf(unsigned I) {
  if (std::exchange(LastAsked, I) != I) {
    const MachineOperand &MO = *Explicit[I];
    LastParts = C.parts(MO.isReg() ? MO.getReg() : Register(),
                        MO.isReg() ? MO.getSubReg() : 0, classOf(I));
    widenUnasked(LastParts, classOf(I));
    extendToList(MO, LastParts);
  }
  return LastParts;
}

unsigned Operands::width(unsigned I) {
  if (Explicit[I])
    return RegisterFile::width(partsOf(I));
  // Operands that hold pointers have a class that depends on the mode.
  if (Desc->isCall() || Desc->isBranch())
    return C.Bits.PointerWidth;
  if (unsigned Asked = C.Bits.askedWidth(classOf(I)))
    return Asked;
  return C.TRI.getRegSizeInBits(*C.TRI.getRegClass(classOf(I)));
}

/// A move that was widened says `undef` of the whole register, and reads the
/// part that matters implicitly.
Value Operands::readUndefined(const MachineOperand &MO, RegisterPart P) {
  Value Bits = C.Registers.read(P, /*IsUndef=*/true);
  for (const MachineOperand &Use : MI.implicit_operands()) {
    if (!Use.isReg() || !Use.isUse() || Use.isUndef() ||
        !MO.getReg().isPhysical() || !Use.getReg().isPhysical() ||
        !C.TRI.isSubRegister(MO.getReg(), Use.getReg()))
      continue;
    for (RegisterPart Own : C.Registers.withHidden(C.parts(Use.getReg())))
      if (Own.overlaps(P)) {
        unsigned From = std::max(Own.Offset, P.Offset) - P.Offset,
                 To = std::min<unsigned>(Own.Offset + Own.Width - P.Offset,
                                         P.Width);
        Bits = Terms.concat({Terms.slice(Bits, 0, From),
                             Terms.slice(C.Registers.read(P), From, To - From),
                             Terms.slice(Bits, To, P.Width - To)});
      }
  }
  return Bits;
}

Value Operands::read(const MachineOperand &MO, int Class) {
  Register R = MO.getReg();
  bool Spoilable = !EarlyClobbered.empty();
  if (MO.isUse() && MO.isTied()) {
    const MachineOperand &Def =
        MI.getOperand(MI.findTiedOperandIdx(MO.getOperandNo()));
    Spoilable &= !clobbersEarly(Def);
    // The encoding has room for one of the two.
    bool IsEncodedAsDef = R.isPhysical() && Def.getReg().isPhysical();
    // Two-address lowering renames it, but no other input of its register.
    bool WillBeRenamed = R.isVirtual() && MO.isUndef() &&
                         Def.getReg().isVirtual() && !MO.getSubReg() &&
                         !Def.getSubReg();
    if (IsEncodedAsDef || WillBeRenamed)
      R = Def.getReg();
  }
  RegisterParts Parts = C.parts(R, MO.getSubReg(), Class);
  widenUnasked(Parts, Class);
  // A return says `undef` of its link register only to satisfy liveness.
  bool IsUndef =
      !extendToList(MO, Parts) && MO.isUndef() &&
      !(MI.isReturn() && MO.getOperandNo() < MI.getDesc().getNumOperands());
  SmallVector<Value, 4> Each;
  for (RegisterPart P : Parts) {
    bool IsSpoilt = Spoilable && any_of(EarlyClobbered, [&](RegisterPart E) {
                      return E.overlaps(P);
                    });
    Value Bits = IsUndef ? readUndefined(MO, P) : C.Registers.read(P);
    Each.push_back(IsSpoilt && !IsUndef ? C.Registers.unsure(Bits) : Bits);
  }
  Value Result = Terms.concat(Each);
  Result.Source = Reg(MO.getReg().id());
  return Guard ? C.Out.assuming(*Guard, Result) : Result;
}

Value Operands::implicitInput(MCRegister R) {
  for (const MachineOperand &MO : reverse(MI.operands()))
    if (MO.isReg() && MO.isUse() && MO.getReg() == R)
      return read(MO);
  return C.Registers.read(C.parts(R));
}

Value Operands::in(unsigned I, unsigned Width) {
  const MachineOperand *MO = Explicit[I];
  if (MO && MO->isImm())
    return Terms.constant(MO->getImm(), Width);
  if (MO && !MO->isReg())
    return C.symbol(MO->getOperandNo(), Width);
  Value All = MO ? read(*MO, classOf(I)) : Loaded;
  if (All.Width >= Width)
    return Terms.slice(All, 0, Width);
  return Terms.concat({All, C.Out.undefined(Width - All.Width)});
}

void Operands::out(unsigned I, Value V) {
  if (Explicit[I])
    write(Explicit[I], partsOf(I), V);
  else
    ToStore = V;
}

void Operands::setFlags(Value V) {
  ImplicitResultsSet = 1;
  write(nullptr, C.Bits.parts(C.Bits.Flags), V);
}

void Operands::setStackPointer(Value V) {
  ImplicitResultsSet = Desc->implicit_defs().size();
  write(nullptr, C.Bits.parts(C.StackPointer), V);
}

void Operands::narrowImplicitResults(unsigned Width) {
  ImplicitResultsSet = Desc->implicit_defs().size();
  // The low bits are left alone, not read.
  C.Out.freezeReads(false);
  for (MCRegister R : Desc->implicit_defs()) {
    Value Old = C.Registers.read(C.parts(R));
    write(nullptr, C.parts(R),
          Terms.concat(
              {Terms.slice(Old, 0, Width), Terms.zero(Old.Width - Width)}));
  }
}

bool Operands::mayBeSpill() const {
  return MI.getFlag(MachineInstr::FrameSetup) ||
         any_of(MI.operands(),
                [&](const MachineOperand &MO) {
                  return MO.isFI() ||
                         (MO.isReg() && MO.getReg() && C.StackPointer &&
                          C.TRI.regsOverlap(MO.getReg(), C.StackPointer) &&
                          MI.memoperands_empty());
                }) ||
         any_of(MI.memoperands(),
                [](auto *Access) { return Access->getPseudoValue(); });
}

/// Whether the address is the same each time: it has no register, or only the
/// base that a relocation asks for. An index may be in range only where it is
/// used.
static bool hasFixedAddress(const MachineInstr &MI, MCRegister Counter) {
  ArrayRef<MCOperandInfo> Infos = MI.getDesc().operands();
  auto IsMemory = [](const MCOperandInfo &Info) {
    return Info.OperandType == MCOI::OPERAND_MEMORY;
  };
  bool IsMarked = any_of(Infos, IsMemory);
  bool IsBase = true, NeedsFlags = false, HasFlags = false;
  for (auto [Info, MO] : zip(Infos, MI.operands())) {
    if (Info.isPredicate() || (IsMarked && !IsMemory(Info)) ||
        (MO.isReg() && MO.isDef()))
      continue;
    HasFlags |= !MO.isReg() && MO.getTargetFlags();
    if (MO.isReg() && MO.getReg() && MO.getReg() != Counter) {
      if (!IsBase)
        return false;
      NeedsFlags = true;
    }
    IsBase = false;
  }
  return !NeedsFlags || HasFlags;
}

/// Whether such a load may be speculated hangs on its address in the model.
static bool isOfTable(const MachineMemOperand &Access) {
  const PseudoSourceValue *Place = Access.getPseudoValue();
  return Place && (Place->isConstantPool() || Place->isGOT());
}

uint32_t Operands::memoryPromises() const {
  const MachineFrameInfo &Frame = C.MF.getFrameInfo();
  auto IfFixed = [&] {
    return hasFixedAddress(MI, C.TRI.getProgramCounter()) ? Dereferenceable
                                                          : 0U;
  };
  std::optional<uint32_t> Kept;
  for (const MachineMemOperand *Access : MI.memoperands()) {
    const PseudoSourceValue *Place = Access->getPseudoValue();
    const auto *Slot = dyn_cast_or_null<FixedStackPseudoSourceValue>(Place);
    if (!Access->isLoad() ||
        (Slot && Frame.isSpillSlotObjectIndex(Slot->getFrameIndex())))
      continue;
    uint32_t Own = Access->isDereferenceable() || isOfTable(*Access)
                       ? Dereferenceable
                   : Place ? IfFixed()
                           : 0U;
    if (Access->isInvariant() || (Place && Place->isConstant(&Frame)))
      Own |= Invariant;
    Kept = Kept.value_or(Own) & Own;
  }
  return Kept ? *Kept : namesPool(MI) ? IfFixed() | Invariant : 0;
}

bool Operands::isNearSymbol() const {
  return MI.memoperands_empty() ||
         any_of(MI.memoperands(), [](const MachineMemOperand *Access) {
           return !Access->isDereferenceable() || isOfTable(*Access);
         });
}

/// The node for a load or store, of which a spill slot needs only the checks.
Node Operands::access(Op Kind, const Address &At, unsigned Width) {
  Node N{.Kind = Kind,
         .Does = accessEffect(Kind == Op::Store),
         .Width = uint16_t(Width)};
  const targets::OpcodeFacts &Own = C.Opcodes[MI.getOpcode()];
  N.NeededAlignment =
      std::max(Own.neededAlignment(C.MF, Width), DemandedAlignment);
  Align Known;
  if (At.SpillSlot)
    Known = commonAlignment(C.MF.getFrameInfo().getObjectAlign(*At.SpillSlot),
                            At.Offset);
  else if (!MI.memoperands_empty())
    Known = std::min(mostAlignment(MI),
                     (*min_element(MI.memoperands(), [](auto *A, auto *B) {
                       return A->getAlign() < B->getAlign();
                     }))->getAlign());
  // An access to a part has only what the whole has in common with it.
  if (!At.SpillSlot &&
      any_of(MI.memoperands(),
             [&](auto *Access) {
               return Access->getSize().hasValue() &&
                      8 * Access->getSize().getValue().getKnownMinValue() >
                          Width;
             }) &&
      (Desc->isVariadic() || facts().Access))
    Known = commonAlignment(Known, std::max(Width / 8, 1U));
  if (C.IsBigEndian && (Width % 8 || (Width > 64 && !Own.MovesOneNumber)))
    C.giveUp("big-endian", "a spill's order of bytes is not known");
  if (At.SpillSlot && Known < N.NeededAlignment)
    C.giveUp("spill-slot-misaligned",
             "an access needs more alignment than its spill slot has");
  N.KnownAlignment =
      std::clamp<uint64_t>(Known.value(), N.NeededAlignment, 128);
  return N;
}

bool Operands::isOrdered() const {
  return any_of(MI.memoperands(), [](const MachineMemOperand *Access) {
    return Access->isVolatile() || Access->isAtomic();
  });
}

/// Memory that is invariant but not dereferenceable may yet be freed.
Effect Operands::accessEffect(bool Stores) const {
  if (isOrdered())
    return Effect::Volatile;
  if (Stores)
    return Effect::Stores;
  return memoryPromises() == (Dereferenceable | Invariant) ? Effect::None
                                                           : Effect::Reads;
}

/// Beyond a word, only a form that demands alignment may be atomic.
static uint64_t labelOf(const Node &Access) {
  bool MayBeAtomic = Access.Does == Effect::Volatile && Access.Width > 32;
  return Make_64(MayBeAtomic ? Access.NeededAlignment : 0, Access.Width);
}

Value Operands::load(const Address &From, unsigned Width, bool IsDescribed) {
  Node Load = access(Op::Load, From, Width);
  if (From.SpillSlot)
    return C.Registers.read(C.slotPart(*From.SpillSlot, From.Offset, Width));

  if (Load.Does == Effect::None && From.Pointer.Count == 1 &&
      Terms[Terms.pieces(From.Pointer)[0].Node].Kind == Op::Symbol)
    if (std::optional<Value> Known = loadConstant(C, Width))
      return *Known;
  Load.IsOpaque = MI.memoperands_empty();
  Load.Loads = true;
  Load.IsUndescribed = !IsDescribed;
  Load.IsNearSymbol = isNearSymbol();
  Load.Promises = memoryPromises();
  Load.Payload = isEvent(Load.Does) ? labelOf(Load) : 0;
  return Terms.value({C.Out.add(Load, From.Pointer), 0, uint16_t(Width)});
}

void Operands::store(const Address &To, Value V) {
  Node Store = access(Op::Store, To, V.Width);
  if (To.SpillSlot) {
    bool IsScalable = C.MF.getFrameInfo().getStackID(*To.SpillSlot);
    if ((IsScalable && To.Offset) ||
        (isPowerOf2_32(V.Width) &&
         To.Offset * 8 + V.Width > C.slotWidth(*To.SpillSlot)))
      C.giveUp("spill-slot-overrun", "an access reaches beyond its spill slot");
    return write(nullptr, {C.slotPart(*To.SpillSlot, To.Offset, V.Width)}, V);
  }
  Store.IsOpaque = mayBeSpill();
  Store.IsUnmarked =
      MI.memoperands_empty() &&
      (!Store.IsOpaque || any_of(MI.operands(), [&](const MachineOperand &MO) {
        return MO.isFI() && !C.isSpillSlot(MO);
      }));
  Store.Payload = labelOf(Store);
  Stores.push_back({Store, To.Pointer, V});
}

Value Operands::commutative(StringRef Name, ArrayRef<Value> Args) {
  SmallVector<Value> Inputs(Args);
  for (MCRegister R : Desc->implicit_uses())
    Inputs.push_back(implicitInput(R));
  NodeId N = C.Out.add({.SwapB = 1, .Payload = internLabel(Name)}, Inputs);
  return Terms.value({N, 0, Args.front().Width});
}

std::optional<int> Operands::spillSlot(unsigned I) const {
  if (Explicit[I] && C.isSpillSlot(*Explicit[I]))
    return Explicit[I]->getIndex();
  return std::nullopt;
}

StringRef Operands::registerName(unsigned I) const {
  const MachineOperand *MO = Explicit[I];
  return MO && MO->isReg() && MO->getReg().isPhysical()
             ? C.TRI.getName(MO->getReg())
             : "";
}

bool Operands::isZeroRegister(unsigned I) const {
  const MachineOperand *MO = Explicit[I];
  if (!MO || !MO->isReg() || !MO->getReg().isPhysical())
    return false;
  const RegisterParts &Parts = C.Bits.parts(MO->getReg());
  return Parts.size() == 1 && C.Bits.isZeroCell(Parts[0].Cell);
}

void Operands::write(const MachineOperand *Def, RegisterParts Parts, Value V) {
  for (RegisterPart &P : Parts)
    if (keepsAbove(P))
      P.Rest = Above::Kept;
    else if (facts().ClearsAboveGeneral && P.In == Bank::General && !P.Offset &&
             P.Width != C.Out.width(P.Cell))
      P.Rest = Above::Cleared;
  Writes.push_back({Def, std::move(Parts), V});
}

bool Operands::overlapsWrite(const MachineOperand &MO) {
  return any_of(C.parts(MO.getReg(), MO.getSubReg()), [&](RegisterPart P) {
    return any_of(Writes, [&](const Write &W) {
      return any_of(W.Parts, [&](RegisterPart Q) { return P.Cell == Q.Cell; });
    });
  });
}

/// A callee, a piece of assembly or what becomes a PHI may leave anything above
/// its result.
bool Operands::clearsAbove() const {
  return !Desc->isCall() && !MI.isInlineAsm() &&
         !Desc->usesCustomInsertionHook() && !facts().MaySkipWrite;
}

bool Operands::keepsAbove(RegisterPart P) const {
  return P.In == Bank::Vector && P.Rest == Above::Cleared &&
         facts().KeepsAboveVector;
}

/// The bits above \p P are cleared or kept, so they hang on what they were.
static void writeOrSkip(Context &C, RegisterPart P, Value V) {
  uint16_t Rest = C.Out.width(P.Cell) - P.Width;
  NodeId Top = C.Out.add({.Payload = internLabel("cleared or kept")},
                         {C.Out.read(P.Cell, P.Width, Rest), V});
  C.Registers.write(P, V, /*Clears=*/false);
  C.Out.write(P.Cell, P.Width, C.Out.terms().value({Top, 0, Rest}));
}

/// What \p W leaves in its register, whether or not the guard holds.
Value Operands::guarded(const Write &W) {
  const MachineOperand *Def = W.Def;
  const MachineOperand *Tied =
      Def && Def->isTied()
          ? &MI.getOperand(MI.findTiedOperandIdx(Def->getOperandNo()))
          : nullptr;
  Value Old = Tied && Def->getReg().isVirtual()
                  ? C.Registers.read(C.parts(Tied->getReg(), Tied->getSubReg()),
                                     Tied->isUndef())
                  : C.Registers.read(
                        W.Parts, Def && Def->getReg().isVirtual() &&
                                     !MI.readsVirtualRegister(Def->getReg()));
  if (Old.Width != W.Bits.Width) {
    C.giveUp("register-layout",
             "a predicated instruction writes a part of its result");
    return W.Bits;
  }
  return C.Out.select(*Guard, W.Bits,
                      C.Out.assuming({Guard->Bit, !Guard->Negated}, Old));
}

void Operands::commitStores() {
  for (const HeldStore &Held : Stores)
    C.Out.add(Held.Store, {Held.Pointer, Held.Bits});
}

void Operands::commit() {
  if (ToStore.Width)
    store(Folded, ToStore);
  if (Guard) {
    C.Out.promise(0);
    C.Out.freezeReads(false);
    for (Write &W : Writes)
      W.Bits = guarded(W);
  }
  for (const Write &W : Writes)
    if (W.Def && !W.Def->readsReg())
      C.Registers.renew(W.Def->getReg(), W.Parts);
  for (const Write &W : Writes)
    if (facts().MaySkipWrite && W.Parts.size() == 1 &&
        W.Parts[0].In == Bank::General && W.Parts[0].Rest == Above::Cleared)
      writeOrSkip(C, W.Parts[0], W.Bits);
    else
      C.Registers.write(W.Parts, W.Bits, clearsAbove());

  // Nothing says which of two results wins a register that they share.
  auto IsResult = [](const Write &W) { return W.Def && !W.Def->isImplicit(); };
  for (auto [Index, W] : enumerate(Writes))
    for (const Write &Earlier : ArrayRef(Writes).take_front(Index))
      for (RegisterPart P : W.Parts)
        if (IsResult(W) && IsResult(Earlier) && !C.Bits.isZeroCell(P.Cell) &&
            any_of(Earlier.Parts,
                   [&](RegisterPart Q) { return P.overlaps(Q); }))
          C.Out.write(P.Cell, P.Offset,
                      C.Registers.unsure(C.Registers.read(P), Earlier.Bits));
}

} // namespace regproof::prover
