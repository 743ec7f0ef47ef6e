#include "execute/finish/Surveyor.h"
#include "targets/Description.h"
#include "targets/Registers.h"
#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/MachineInstrBuilder.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/CodeGen/TargetFrameLowering.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/IR/Module.h"
#include "llvm/MC/MCContext.h"
#include "llvm/MC/MCInst.h"
#include "llvm/Support/xxhash.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;

namespace regproof::execute {

/// How many low bytes of a vector register surely belong to a value of one of
/// \p Types. x86 names the whole register, whatever it passes there.
static unsigned vectorBytes(const MachineFunction &MF, ArrayRef<Type *> Types) {
  if (!MF.getTarget().getTargetTriple().isX86())
    return ~0U;
  std::optional<unsigned> Least;
  for (Type *T : Types)
    if (T->isStructTy() || T->isArrayTy())
      Least = std::min(Least.value_or(~0U), vectorBytes(MF, T->subtypes()));
    else if (T->isFloatingPointTy() || T->isVectorTy())
      Least = std::min<unsigned>(Least.value_or(~0U),
                                 MF.getDataLayout().getTypeStoreSize(T));
  return Least.value_or(sizeof(float));
}

/// The registers in which \p MI hands something on.
static SliceList handedOn(const MachineInstr &MI, const Places &Where,
                          unsigned VectorBytes) {
  const MachineRegisterInfo &MRI = MI.getMF()->getRegInfo();
  SliceList List;
  for (const MachineOperand &MO : MI.all_uses()) {
    Register R = MO.getReg();
    if (!R.isPhysical() || MO.isUndef() || MRI.isReserved(R) ||
        (MI.isCall() && !MO.isImplicit()) ||
        is_contained(MI.getDesc().implicit_uses(), R.id()))
      continue;
    // An instruction may leave flags undefined that its equal defines.
    if (R == Where.Bits.Flags)
      List.HidesSome |= MO.isImplicit() && !MI.isPredicable();
    else
      Where.addTo(List, R, VectorBytes);
  }
  return List;
}

/// Takes the boxes of the floats that \p MI reads out of \p Inputs.
static void dropBoxes(const MachineInstr &MI, const Places &Where,
                      ByteSet &Inputs) {
  for (const MachineOperand &MO : MI.all_uses())
    if (MO.getReg().isPhysical())
      Inputs &= ~Where.boxOf(MO.getReg());
}

static bool readsConstant(const MachineMemOperand &Access) {
  const Value *Pointer = Access.getValue();
  const auto *Global =
      Pointer ? dyn_cast<GlobalVariable>(getUnderlyingObject(Pointer))
              : nullptr;
  return Access.isLoad() &&
         (Access.isInvariant() || (Global && Global->isConstant()));
}

static bool isExtended(AttributeSet Attributes) {
  return Attributes.hasAttribute(Attribute::SExt) ||
         Attributes.hasAttribute(Attribute::ZExt);
}

Surveyor::Surveyor(MachineFunction &MF, const oracle::Capture &C,
                   Object &Result)
    : MF(MF), Result(Result),
      Where(targets::RegisterLayout::of(MF), Result.On.Driver.Frame) {
  for (auto [Id, MBB] : enumerate(C.Blocks)) {
    BlockIds[MBB] = Id;
    noteCallFrames(*MBB);
  }
  noteInterface();
  noteFloats();
  noteAccesses(C);
}

void Surveyor::noteInterface() {
  Interface &Outside = Result.Outside;
  const MachineRegisterInfo &MRI = MF.getRegInfo();
  const Function &F = MF.getFunction();
  if (MRI.tracksLiveness())
    for (const auto &In : MF.front().liveins())
      Outside.Inputs |= Where.bytesOf(In.PhysReg);
  else
    Outside.Inputs.set();
  for (const MCPhysReg *R = MRI.getCalleeSavedRegs(); R && *R; ++R)
    // The return address is listed so that it is saved, but a call destroys it.
    if (*R != MRI.getTargetRegisterInfo()->getRARegister())
      Where.addTo(Outside.Saved, *R);
  Outside.HasExtendedInputs =
      Result.On.Driver.ExtendsWords && any_of(F.args(), [&](auto &Arg) {
        return isExtended(F.getAttributes().getParamAttrs(Arg.getArgNo()));
      });

  // A register that is listed whole may still be taken as a narrow float.
  for (const MachineInstr &MI : MF.front()) {
    if (!MI.isCopy())
      break;
    dropBoxes(MI, Where, Outside.Inputs);
  }

  std::optional<SliceList> Returned;
  Outside.NeverReturns = true;
  for (const MachineBasicBlock &MBB : MF) {
    if (MBB.isEHPad() && MRI.tracksLiveness())
      for (const auto &In : MBB.liveins())
        if (!targets::isCalleeSaved(MF, In.PhysReg))
          Outside.Exception |= Where.bytesOf(In.PhysReg);
    for (const MachineInstr &MI : MBB.instrs()) {
      if (!MRI.tracksLiveness())
        dropBoxes(MI, Where, Outside.Inputs);
      Outside.NeverReturns &= !MI.getDesc().isReturn();
      if (!MI.getDesc().isReturn() || MI.getDesc().isCall())
        continue;
      SliceList Here = handedOn(MI, Where, vectorBytes(MF, F.getReturnType()));
      Returned = Returned ? Returned->commonWith(Here) : Here;
    }
  }
  Outside.Results = Returned.value_or(SliceList());
}

void Surveyor::noteFloats() {
  constexpr uint32_t FastMath =
      MachineInstr::FmNoNans | MachineInstr::FmNoInfs | MachineInstr::FmNsz |
      MachineInstr::FmArcp | MachineInstr::FmContract | MachineInstr::FmAfn |
      MachineInstr::FmReassoc;
  bool AllFuse = MF.getTarget().Options.AllowFPOpFusion == FPOpFusion::Fast;
  Interface &Outside = Result.Outside;
  for (const MachineBasicBlock &MBB : MF)
    for (const MachineInstr &MI : MBB.instrs()) {
      bool IsFloat = MI.getDesc().mayRaiseFPException();
      Outside.HasFloats |= IsFloat;
      if (MI.getFlags() & FastMath || (IsFloat && AllFuse))
        Outside.LooseFloats += MachineInstrExpressionTrait::getHashValue(&MI);
      // A spill rounds an x87 value, and the two sides need not spill alike.
      if (IsFloat && any_of(MI.getDesc().implicit_defs(), [&](MCPhysReg R) {
            return any_of(Where.Bits.parts(R), [&](targets::RegisterPart P) {
              return Where.Bits.isStatusCell(P.Cell);
            });
          }))
        Outside.LooseFloats += xxh3_64bits(Result.Name);
    }
}

void Surveyor::noteAccesses(const oracle::Capture &C) {
  uint64_t &Digest = Result.Outside.AccessOrder;
  for (auto [Id, MI] : enumerate(C.Instrs)) {
    if (MI->isCall(MachineInstr::IgnoreBundle))
      Digest = hash_value(Digest);
    for (const MachineMemOperand *Access : MI->memoperands()) {
      InstrIds[Access] = Id;
      if (const Value *Pointer = Access->getValue())
        Digest = hash_combine(Digest, Pointer->getValueID(), Pointer->getName(),
                              Access->getOffset(), Access->isStore(),
                              C.Code->Instrs[Id].Parent);
    }
  }
}

void Surveyor::noteCallFrames(const MachineBasicBlock &MBB) {
  const TargetInstrInfo &TII = *MF.getSubtarget().getInstrInfo();
  const MachineInstr *Call = nullptr;
  for (const MachineInstr &MI : MBB)
    if (MI.isCall())
      Call = &MI;
    else if (Call && MI.getOpcode() == TII.getCallFrameDestroyOpcode())
      CallFrames[std::exchange(Call, nullptr)] = {
          .StackBytes = unsigned(MI.getOperand(0).getImm()),
          .Pops = unsigned(std::max<int64_t>(MI.getOperand(1).getImm(), 0))};
}

void Surveyor::noteProbe(const MachineInstr &MI, unsigned Index) {
  Interface &Outside = Result.Outside = {.Needs = Result.Outside.Needs};
  Outside.Inputs.set();
  dropBoxes(MI, Where, Outside.Inputs);
  Where.addTo(Outside.Probed, MI.getOperand(Index).getReg());
  for (const MachineOperand &MO : MI.all_defs())
    if (MO.getReg() &&
        (!MO.isImplicit() ||
         is_contained(MI.getDesc().implicit_defs(), MO.getReg().id())))
      Where.addTo(Outside.Results, MO.getReg());
}

/// It may say too much: a run that spoils a live value only finds less.
void Surveyor::addSpoilings(MachineInstr &MI) {
  ByteSet Unread, Noted, Written, Read;
  bool EmitsNothing =
      MI.isMetaInstruction() || (MI.isCopy() && MI.getOperand(1).isUndef());
  for (const MachineOperand &MO : MI.operands()) {
    if (!MO.isReg() || !MO.getReg() || MF.getRegInfo().isReserved(MO.getReg()))
      continue;
    ByteSet Bytes = Where.bytesOf(MO.getReg());
    if (MO.isUse())
      (MO.isUndef() ? Unread : Read) |= Bytes;
    else if (EmitsNothing)
      Noted |= Bytes | Where.boxOf(MO.getReg());
    else if (MO.isImplicit() && !MI.isCall() &&
             !is_contained(MI.getDesc().implicit_defs(), MO.getReg().id()))
      Noted |= Bytes;
    else
      Written |= Bytes;
  }
  Noted &= ~Written;
  MachineBasicBlock &MBB = *MI.getParent();
  if (ByteSet Bytes = (Unread | Noted) & ~Read; Bytes.any())
    addStop(MBB, MI, {.Is = CodeMark::Undefined, .Clobbers = Bytes});
  if (Noted.any() && !EmitsNothing)
    addStop(MBB, std::next(MachineBasicBlock::iterator(MI)),
            {.Is = CodeMark::Cleared, .Clobbers = Noted});
}

void Surveyor::addStop(MachineBasicBlock &MBB,
                       MachineBasicBlock::iterator Before, const CodeMark &M) {
  const TargetInstrInfo &TII = *MF.getSubtarget().getInstrInfo();
  MCInst Nop = TII.getNop();
  MachineInstrBuilder Stop = BuildMI(MBB, Before, {}, TII.get(Nop.getOpcode()));
  for (auto [Index, Op] : enumerate(Nop))
    if (Op.isImm())
      Stop.addImm(Op.getImm());
    else
      Stop.addReg(Op.getReg(),
                  getDefRegState(Index < Stop->getDesc().getNumDefs()));
  Stops[Stop] = M;
}

void Surveyor::addStops() {
  const TargetInstrInfo &TII = *MF.getSubtarget().getInstrInfo();
  for (MachineBasicBlock *MBB : depth_first(&MF)) {
    for (MachineInstr &MI : make_early_inc_range(*MBB))
      if (!MI.isTerminator() && !MI.isBundle() && !TII.isPredicated(MI))
        addSpoilings(MI);
    bool HasExit =
        !MBB->empty() && (MBB->back().isReturn() || MBB->back().isBarrier());
    if (!HasExit &&
        all_of(MBB->successors(), std::mem_fn(&MachineBasicBlock::isEHPad)))
      addStop(*MBB, MBB->end(), {.Is = CodeMark::DeadEnd});
  }
}

CodeMark Surveyor::describeCall(const MachineInstr &MI) const {
  CodeMark M = CallFrames.lookup(&MI);
  M.Is = MI.isReturn() ? CodeMark::TailCall : CodeMark::Call;
  const Function *Callee = nullptr;
  for (const MachineOperand &MO : MI.operands()) {
    if (MO.isGlobal()) {
      M.Callee =
          xxh3_64bits(MF.getTarget().getSymbol(MO.getGlobal())->getName());
      Callee = dyn_cast<Function>(MO.getGlobal());
    } else if (MO.isSymbol()) {
      M.Callee = xxh3_64bits(StringRef(MO.getSymbolName()));
    } else if (MO.isRegMask()) {
      M.Clobbers = Where.clobberedBy(MO.getRegMask());
    } else if (MO.isReg() && MO.isDef() && MO.getReg() &&
               !MF.getRegInfo().isReserved(MO.getReg())) {
      M.Results |= Where.bytesOf(MO.getReg());
    }
  }
  for (unsigned R : MF.getRegInfo().getReservedRegs().set_bits())
    M.Clobbers &= ~Where.bytesOf(R);
  M.Arguments =
      handedOn(MI, Where,
               vectorBytes(MF, Callee && !Callee->isVarArg()
                                   ? Callee->getFunctionType()->params()
                                   : ArrayRef<Type *>()));
  M.MayWriteMemory = !Callee || !Callee->onlyReadsMemory();
  M.HasExtendedResult = Result.On.Driver.ExtendsWords && Callee &&
                        isExtended(Callee->getAttributes().getRetAttrs());
  if (!CallFrames.contains(&MI))
    M.Pops = targets::Description::of(MF).calleePops(MI);
  return M;
}

MCSymbol *Surveyor::newLabel(unsigned &Number) {
  Number = Labels.size();
  MCSymbol *Label =
      MF.getContext().getOrCreateSymbol(Result.Name + "." + Twine(Number));
  Labels[Label] = Number;
  return Label;
}

unsigned Surveyor::labelBefore(MachineInstr &MI) {
  unsigned Number = NoLabel;
  if (!MI.getPreInstrSymbol())
    MI.setPreInstrSymbol(MF, newLabel(Number));
  else if (auto It = Labels.find(MI.getPreInstrSymbol()); It != Labels.end())
    Number = It->second;
  else // It has a label of its own, as an AUIPC does.
    BuildMI(
        *MI.getParent(), MI, DebugLoc(),
        MF.getSubtarget().getInstrInfo()->get(TargetOpcode::ANNOTATION_LABEL))
        .addSym(newLabel(Number));
  return Number;
}

static MachineInstr *firstCode(MachineBasicBlock &MBB) {
  auto It =
      find_if_not(MBB, [](MachineInstr &MI) { return MI.isMetaInstruction(); });
  return It == MBB.end() ? nullptr : &*It;
}

void Surveyor::labelAccess(MachineInstr &MI) {
  const TargetInstrInfo &TII = *MF.getSubtarget().getInstrInfo();
  AccessMark M{.Loads = MI.mayLoad(), .Stores = MI.mayStore()};
  for (const MachineMemOperand *Access : MI.memoperands()) {
    if (const auto *Slot = dyn_cast_or_null<FixedStackPseudoSourceValue>(
            Access->getPseudoValue());
        Slot && MF.getFrameInfo().isSpillSlotObjectIndex(Slot->getFrameIndex()))
      return;
    if (auto It = InstrIds.find(Access); It != InstrIds.end())
      M.Instr = It->second;
    // What both loads and stores one place has an operand for each.
    if (LocationSize Size = Access->getSize();
        Size.hasValue() && !Size.isScalable() && Access->isStore() == M.Stores)
      M.Size += Size.getValue();
    M.IsInvariant |= readsConstant(*Access);
    M.CannotFault |= Access->isLoad() &&
                     (Access->isInvariant() || Access->isDereferenceable());
  }
  // Each half of a pair that was split keeps the operands of both.
  if (!MI.memoperands_empty())
    M.Alignment =
        std::ranges::min(MI.memoperands(), {}, &MachineMemOperand::getAlign)
            ->getAlign()
            .value();
  M.Label = labelBefore(MI);
  // A trap in an IT block would be predicated too.
  auto Next = std::find_if(std::next(MachineBasicBlock::iterator(MI)),
                           MI.getParent()->end(), [&](MachineInstr &Later) {
                             return !Later.isMetaInstruction() &&
                                    !TII.isPredicated(Later);
                           });
  if (Next != MI.getParent()->end())
    M.NextLabel = labelBefore(*Next);
  Result.Accesses.push_back(M);
}

void Surveyor::labelBlock(MachineBasicBlock &MBB) {
  if (auto It = BlockIds.find(&MBB); It != BlockIds.end() && firstCode(MBB))
    Result.Marks.push_back(
        {CodeMark::BlockStart, labelBefore(*firstCode(MBB)), It->second});

  // Without a reserved call frame, the unwinder would have to pop arguments.
  bool CanThrow =
      MF.getSubtarget().getFrameLowering()->hasReservedCallFrame(MF);
  MachineBasicBlock *Pad = nullptr;
  for (MachineInstr &MI : MBB) {
    if (MI.isEHLabel()) {
      auto Guard =
          find_if(MF.getLandingPads(), [&](const LandingPadInfo &Info) {
            return is_contained(Info.BeginLabels,
                                MI.getOperand(0).getMCSymbol());
          });
      Pad =
          Guard == MF.getLandingPads().end() ? nullptr : Guard->LandingPadBlock;
    } else if (auto It = Stops.find(&MI); It != Stops.end()) {
      Result.Marks.emplace_back(It->second).Label = labelBefore(MI);
    } else if (MI.getDesc().isCall()) {
      CodeMark M = describeCall(MI);
      if (M.Is == CodeMark::Call && !MI.getPostInstrSymbol())
        MI.setPostInstrSymbol(MF, newLabel(M.Label));
      if (CanThrow && Pad && firstCode(*Pad))
        M.LandingPad = labelBefore(*firstCode(*Pad));
      Result.Marks.push_back(M);
    }
    if (MI.mayLoadOrStore() && !MI.isMetaInstruction())
      labelAccess(MI);
  }
}

void Surveyor::addLabels() {
  // The others may hold data.
  for (MachineBasicBlock *MBB : depth_first(&MF))
    labelBlock(*MBB);
}

} // namespace regproof::execute
