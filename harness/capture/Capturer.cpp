#include "harness/capture/Capturer.h"
#include "targets/Description.h"
#include "targets/Registers.h"
#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetLowering.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/IR/Function.h"

using namespace llvm;
using namespace regproof::oracle;

namespace regproof::harness {

static Role roleOf(unsigned Opcode) {
  switch (Opcode) {
  case TargetOpcode::BUNDLE:
    return Role::Bundle;
  case TargetOpcode::COPY:
    return Role::Copy;
  case TargetOpcode::EXTRACT_SUBREG:
    return Role::ExtractSubreg;
  case TargetOpcode::IMPLICIT_DEF:
    return Role::ImplicitDef;
  case TargetOpcode::INLINEASM:
    return Role::InlineAsm;
  case TargetOpcode::INLINEASM_BR:
    return Role::InlineAsmBranch;
  case TargetOpcode::INSERT_SUBREG:
    return Role::InsertSubreg;
  case TargetOpcode::KILL:
    return Role::Kill;
  case TargetOpcode::PHI:
  case TargetOpcode::G_PHI:
    return Role::Phi;
  case TargetOpcode::REG_SEQUENCE:
    return Role::RegSequence;
  case TargetOpcode::SUBREG_TO_REG:
    return Role::SubregToReg;
  default:
    return Role::Other;
  }
}

/// NoId for a block that has left the function.
static BlockId idOf(const MachineBasicBlock &MBB, const Capture &C) {
  return unsigned(MBB.getNumber()) < C.BlockIds.size()
             ? C.BlockIds[MBB.getNumber()]
             : NoId;
}

static Block captureBlock(const MachineBasicBlock &MBB, const Capture &C,
                          bool TracksLiveness) {
  Block B;
  B.Number = MBB.getNumber();
  B.IsLandingPad = MBB.isEHPad();
  B.IsFuncletEntry = MBB.isEHFuncletEntry();
  B.IsAsmTarget = MBB.isInlineAsmBrIndirectTarget();
  for (const MachineBasicBlock *Succ : MBB.successors())
    if (BlockId Id = idOf(*Succ, C); Id != NoId)
      B.Succs.push_back(Id);
  if (TracksLiveness) {
    B.LiveIns.reserve(range_size(MBB.liveins()));
    for (const auto &In : MBB.liveins())
      B.LiveIns.push_back(
          {Reg(Register(In.PhysReg).id()), Lanes(In.LaneMask.getAsInteger())});
  }
  return B;
}

static void captureVirtRegs(const MachineRegisterInfo &MRI, Snapshot &S) {
  S.VirtRegs.resize(MRI.getNumVirtRegs());
  for (auto [Index, Info] : enumerate(S.VirtRegs))
    if (const TargetRegisterClass *RC =
            MRI.getRegClassOrNull(Register::index2VirtReg(Index)))
      Info = {RC->getID(), MRI.shouldTrackSubRegLiveness(*RC)};
}

/// A unit is untracked if its root is reserved, or a register that has no other
/// unit, as RISC-V's base pointer is. Reserving only a register of several
/// units, as ARM does for pairs that hold `$sp`, says nothing of its parts.
static UnitSet reservedUnits(const MachineFunction &MF,
                             const oracle::Target &T) {
  const MachineRegisterInfo &MRI = MF.getRegInfo();
  BitVector Unfrozen;
  if (!MRI.reservedRegsFrozen())
    Unfrozen = MRI.getTargetRegisterInfo()->getReservedRegs(MF);
  const BitVector &Reserved =
      MRI.reservedRegsFrozen() ? MRI.getReservedRegs() : Unfrozen;
  UnitSet Units;
  for (auto [Index, Root] : enumerate(T.UnitRoots))
    if (Root && Reserved[Root.id()])
      Units.insert(Unit(Index));
  for (unsigned Id : Reserved.set_bits())
    if (ArrayRef Own = T.PhysRegs[Id].Units; Own.size() == 1)
      Units.insert(Own.front().Id);
  return Units;
}

/// A register that is not restored must be in the class of a legal type. One
/// that is need only be allocatable, as Thumb1's high registers are.
static bool canHoldValues(const MachineFunction &MF,
                          const CalleeSavedInfo &Saved) {
  const TargetSubtargetInfo &STI = MF.getSubtarget();
  if (Saved.isRestored())
    return STI.getRegisterInfo()->isInAllocatableClass(Saved.getReg());
  const TargetLowering &TLI = *STI.getTargetLowering();
  return any_of(MVT::all_valuetypes(), [&](MVT Type) {
    return TLI.isTypeLegal(Type) &&
           TLI.getRegClassFor(Type)->contains(Saved.getReg());
  });
}

static void captureConventions(const MachineFunction &MF, Snapshot &S) {
  S.Reserved = reservedUnits(MF, *S.Machine);

  if (const Function &F = MF.getFunction(); F.hasPersonalityFn()) {
    const TargetLowering &TLI = *MF.getSubtarget().getTargetLowering();
    for (Register R : {TLI.getExceptionPointerRegister(F.getPersonalityFn()),
                       TLI.getExceptionSelectorRegister(F.getPersonalityFn())})
      S.ExceptionUnits |= S.Machine->units(Reg(R.id()));
  }

  for (const MCPhysReg *R = MF.getRegInfo().getCalleeSavedRegs(); R && *R; ++R)
    S.CalleeSaved.push_back(Reg(*R));
  const MachineFrameInfo &Frame = MF.getFrameInfo();
  S.HasFrame = Frame.isCalleeSavedInfoValid();
  if (S.HasFrame)
    for (const CalleeSavedInfo &Info : Frame.getCalleeSavedInfo())
      S.Saved.push_back({Reg(Register(Info.getReg()).id()), Info.isRestored(),
                         canHoldValues(MF, Info)});
}

/// Whether \p MO is an implicit operand that says nothing of what its
/// instruction does.
static bool isNote(const MachineOperand &MO) {
  if (!MO.isImplicit() || !MO.getReg().isPhysical())
    return false;
  const MachineInstr &MI = *MO.getParent();
  const MCInstrDesc &Desc = MI.getDesc();
  // No description can list what these hand to the code that they stand for.
  if (Desc.isCall() || Desc.isReturn() || MI.isInlineAsm() ||
      MI.getOpcode() == TargetOpcode::FAULTING_OP ||
      is_contained(MO.isDef() ? Desc.implicit_defs() : Desc.implicit_uses(),
                   MO.getReg().id()))
    return false;
  // In `MOV32rr undef $ecx, implicit $cx`, it names the part that is read.
  const TargetRegisterInfo &TRI = *MI.getMF()->getSubtarget().getRegisterInfo();
  return MO.isDef() ||
         none_of(MI.explicit_uses(), [&](const MachineOperand &Wide) {
           return Wide.isReg() && Wide.isUndef() &&
                  Wide.getReg().isPhysical() &&
                  TRI.isSubRegister(Wide.getReg(), MO.getReg());
         });
}

static bool isSpill(const MachineInstr &MI) {
  return any_of(MI.operands(), [&](const MachineOperand &MO) {
    return MO.isFI() &&
           MI.getMF()->getFrameInfo().isSpillSlotObjectIndex(MO.getIndex());
  });
}

static std::shared_ptr<const RegMask>
describeMask(ArrayRef<uint32_t> Bits, const TargetRegisterInfo &TRI,
             const oracle::Target &T) {
  auto Mask = std::make_shared<RegMask>();
  Mask->Preserved.assign(Bits.begin(), Bits.end());
  Mask->Name = "CustomRegMask()";
  for (auto [Known, Name] : zip(TRI.getRegMasks(), TRI.getRegMaskNames()))
    if (Known == Bits.data())
      Mask->Name = StringRef(Name).lower();
  for (auto [Index, Root] : enumerate(T.UnitRoots))
    if (Root && !Mask->preserves(Root))
      Mask->Clobbered.insert(Unit(Index));
  return Mask;
}

unsigned Capturer::captureMask(const uint32_t *Bits, const MachineFunction &MF,
                               Snapshot &S) {
  const TargetRegisterInfo &TRI = *MF.getSubtarget().getRegisterInfo();
  ArrayRef Words(Bits, MachineOperand::getRegMaskSize(TRI.getNumRegs()));
  // By content, since a function may allocate a mask for each call.
  auto IsSame = [&](const auto &Mask) {
    return ArrayRef(Mask->Preserved) == Words;
  };
  if (auto It = find_if(S.Masks, IsSame); It != S.Masks.end())
    return It - S.Masks.begin();
  auto *Known = find_if(Masks, IsSame);
  S.Masks.push_back(Known != Masks.end() ? *Known
                                         : Masks.emplace_back(describeMask(
                                               Words, TRI, *S.Machine)));
  return S.Masks.size() - 1;
}

std::string Capturer::symbolText(const MachineOperand &MO) {
  auto Print = [&] {
    std::string Text;
    raw_string_ostream(Text) << MO;
    return Text;
  };
  // Frame directives are common, slow to print, and touch no register.
  if (MO.isCFIIndex())
    return "<cfi>";
  if (!MO.isGlobal())
    return Print();
  std::string &Text =
      GlobalTexts[{MO.getGlobal(), MO.getOffset(), MO.getTargetFlags()}];
  if (Text.empty())
    Text = Print();
  return Text;
}

Operand Capturer::captureOperand(const MachineOperand &MO,
                                 const MachineFunction &MF, const Capture &C,
                                 Snapshot &S) {
  switch (MO.getType()) {
  case MachineOperand::MO_Register: {
    Operand Op{.Value = MO.getReg().id(),
               .SubReg = uint16_t(MO.getSubReg()),
               .IsDef = MO.isDef(),
               .IsImplicit = MO.isImplicit(),
               .IsKill = MO.isKill(),
               .IsDead = MO.isDead(),
               .IsUndef = MO.isUndef(),
               .IsEarlyClobber = MO.isEarlyClobber(),
               .IsInternalRead = MO.isInternalRead(),
               .IsNote = isNote(MO)};
    if (MO.isTied())
      Op.TiedTo = MO.getParent()->findTiedOperandIdx(MO.getOperandNo());
    return Op;
  }
  case MachineOperand::MO_Immediate:
    return {.Value = MO.getImm(), .Kind = OperandKind::Immediate};
  case MachineOperand::MO_MachineBasicBlock:
    return {.Value = idOf(*MO.getMBB(), C), .Kind = OperandKind::Block};
  case MachineOperand::MO_FrameIndex:
    return {.Value = MO.getIndex(), .Kind = OperandKind::FrameIndex};
  case MachineOperand::MO_RegisterMask:
    return {.Value = captureMask(MO.getRegMask(), MF, S),
            .Kind = OperandKind::RegMask};
  default:
    S.Symbols.push_back(symbolText(MO));
    return {.Value = int64_t(S.Symbols.size() - 1),
            .Kind = OperandKind::Symbol};
  }
}

/// Lists of another length than LLVM's were misread, and are ignored.
static void applySpelling(const SourceSpelling &Spelling, Snapshot &S) {
  if (Spelling.VirtRegs.size() == S.VirtRegs.size())
    S.VirtRegNames = Spelling.VirtRegs;
  if (Spelling.Blocks.size() == S.Blocks.size())
    for (auto [B, Number] : zip(S.Blocks, Spelling.Blocks))
      B.Number = Number;
}

Capture Capturer::capture(const MachineFunction &MF,
                          const SourceSpelling *Spelling) {
  const MachineRegisterInfo &MRI = MF.getRegInfo();
  const TargetInstrInfo &TII = *MF.getSubtarget().getInstrInfo();
  auto Code = std::make_shared<Snapshot>();
  Snapshot &S = *Code;
  S.Machine = targets::describeTarget(MF);
  S.Name = MF.getName();
  S.TracksLiveness = MRI.tracksLiveness();
  S.TracksLanes = MRI.subRegLivenessEnabled();
  S.IsSSA = MRI.isSSA();
  S.IsSelecting = !MRI.reservedRegsFrozen();
  captureVirtRegs(MRI, S);
  captureConventions(MF, S);

  Capture C{Code};
  C.Blocks.reserve(MF.getNumBlockIDs());
  C.BlockIds.assign(MF.getNumBlockIDs(), NoId);
  for (const MachineBasicBlock &MBB : MF) {
    C.BlockIds[MBB.getNumber()] = C.Blocks.size();
    C.Blocks.push_back(&MBB);
  }

  S.Blocks.reserve(C.Blocks.size());
  S.Instrs.reserve(InstrsHint);
  C.Instrs.reserve(InstrsHint);
  S.Operands.reserve(OperandsHint);
  for (auto [Id, MBB] : enumerate(C.Blocks)) {
    Block &B = S.Blocks.emplace_back(captureBlock(*MBB, C, S.TracksLiveness));
    B.Begin = S.Instrs.size();
    bool InBundle = false;
    for (const MachineInstr &MI : MBB->instrs()) {
      InBundle &= MI.isBundledWithPred();
      if (MI.isDebugOrPseudoInstr())
        continue;
      const MCInstrDesc &Desc = MI.getDesc();
      S.Instrs.push_back(
          {.Opcode = MI.getOpcode(),
           .Parent = BlockId(Id),
           .FirstOperand = unsigned(S.Operands.size()),
           .NumOperands = MI.getNumOperands(),
           .Is = roleOf(MI.getOpcode()),
           .InsideBundle = InBundle,
           .IsCall = Desc.isCall(),
           .IsReturn = Desc.isReturn(),
           .IsTerminator = Desc.isTerminator(),
           .IsPredicated = Desc.isPredicable() && TII.isPredicated(MI),
           .IsFrameSetup = MI.getFlag(MachineInstr::FrameSetup),
           .LeavesFunclet = MI.isEHScopeReturn(MachineInstr::IgnoreBundle),
           .IsSpill = S.TracksLanes && Desc.mayStore() && isSpill(MI)});
      if (Desc.isCall() && Desc.isReturn() && MI.getNumOperands())
        for (MCRegister R : targets::Description::of(MF).restoredBy(MI))
          S.RestoredByCallee.emplace_back(C.Instrs.size(), Reg(R.id()));
      InBundle = true;
      C.Instrs.push_back(&MI);
      for (const MachineOperand &MO : MI.operands())
        S.Operands.push_back(captureOperand(MO, MF, C, S));
      if (S.Instrs.back().IsPredicated)
        for (auto [Op, Info] :
             zip(drop_begin(S.Operands, S.Instrs.back().FirstOperand),
                 Desc.operands()))
          Op.IsPredicate = Info.isPredicate();
    }
    B.End = S.Instrs.size();
  }

  // Derived, so that both directions agree even if LLVM's lists do not.
  for (BlockId B : S.blocks())
    for (BlockId Succ : S.Blocks[B].Succs)
      S.Blocks[Succ].Preds.push_back(B);
  if (Spelling)
    applySpelling(*Spelling, S);
  InstrsHint = S.Instrs.size() * 9 / 8;
  OperandsHint = S.Operands.size() * 9 / 8;
  return C;
}

} // namespace regproof::harness
