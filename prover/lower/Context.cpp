#include "prover/lower/Context.h"
#include "compat/CodeGen.h"
#include "targets/Registers.h"
#include "llvm/CodeGen/MachineConstantPool.h"
#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/GlobalAlias.h"
#include "llvm/MC/MCContext.h"

using namespace llvm;
using namespace regproof::oracle;
using namespace regproof::prover;

namespace regproof::prover {

/// Slots are at least this wide, since an x87 register is kept whole whatever
/// the precision that it is spilled in.
constexpr unsigned MinSlotWidth = 128, MaxSlotWidth = 8192;

/// A test may expand copies without laying out the frame. Then only a move that
/// notes the whole register shows it.
static bool hasCopiesExpanded(const Capture &Captured) {
  auto EndsExpansion = [](const MachineInstr *MI) {
    return MI->isMoveReg() && !MI->getMF()->getRegInfo().getNumVirtRegs() &&
           any_of(MI->implicit_operands(), [](const MachineOperand &MO) {
             return MO.isReg() && MO.isDef() && !MO.isDead();
           });
  };
  const Snapshot &Code = *Captured.Code;
  return none_of(Code.Instrs,
                 [](const Instr &I) { return I.Is == Role::Copy; }) &&
         (Code.HasFrame || any_of(Captured.Instrs, EndsExpansion));
}

static FrameRules &giveRules(Program &P) {
  auto Rules = std::make_shared<FrameRules>();
  P.Stack = Rules;
  return *Rules;
}

Context::Context(const MachineFunction &MF, const Capture &Captured,
                 const VirtRegMap *Assignment, Program &P)
    : MF(MF), TII(*MF.getSubtarget().getInstrInfo()),
      TRI(*MF.getSubtarget().getRegisterInfo()), Captured(Captured),
      Code(*Captured.Code), Bits(RegisterLayout::of(MF)), Opcodes(MF),
      StackPointer(targets::stackPointerOf(MF)), Out(P, Bits.cellWidths()),
      Registers(MF, Code, Bits, Assignment, Out),
      ImplicitDefsOverwrite(!hasCopiesExpanded(Captured)),
      Meanings(targets::Description::of(MF).meanings()), Stack(giveRules(P)) {
  if (!MF.getFrameInstructions().empty())
    Directives.emplace(MF);
}

const MachineInstr &Context::turnTo(InstrId Id) {
  Current = Id;
  const MachineInstr &MI = *Captured.Instrs[Id];
  // A memory operand survives folding, and its address is never used again.
  const void *Identity = &MI;
  for (const MachineMemOperand *Access : MI.memoperands())
    if (Access->isStore())
      Identity = Access;
  Out.setOrigin(Id, reinterpret_cast<uintptr_t>(Identity));
  Out.setFrameFlags(
      MI.getFlag(MachineInstr::FrameSetup) ||
          (MI.getFlag(MachineInstr::FrameDestroy) && !Stack.UnwindsByPrologue),
      Code.HasFrame && !MI.getDesc().isCall() &&
          (Opcodes[MI.getOpcode()].MovesStackUnseen ||
           any_of(MI.all_defs(), [&](const MachineOperand &MO) {
             return MO.getReg() == StackPointer;
           })));
  return MI;
}

void Context::giveUp(StringRef Rule, StringRef Reason) {
  if (!Failure)
    Failure = {Rule, Reason, Current};
}

RegisterParts Context::parts(Register R, unsigned SubReg, int Class) {
  RegisterParts Parts = Registers.parts(R, SubReg, Class);
  if (!Parts.empty())
    return Parts;
  // An artificial register only names bits of a wider one, for liveness.
  if (!R.isPhysical() || !compat::isArtificial(TRI, R))
    giveUp("register-layout",
           "a register has no class, or no such sub-register");
  return {{Out.addCell(64), 0, 64}};
}

/// Printing is slow, so the common constants give their bytes. Those are in the
/// host's order, which is little-endian.
static void describe(const MachineConstantPoolEntry &Entry,
                     const DataLayout &DL, raw_ostream &OS) {
  if (Entry.isMachineConstantPoolEntry())
    Entry.Val.MachineCPVal->print(OS);
  else if (const auto *Data =
               dyn_cast<ConstantDataSequential>(Entry.Val.ConstVal);
           Data && DL.isLittleEndian())
    OS << "bytes " << Data->getRawDataValues();
  else if (const auto *Real = dyn_cast<ConstantFP>(Entry.Val.ConstVal);
           Real && !Real->getType()->isVectorTy())
    OS << Real->getType()->getTypeID() << ' '
       << Real->getValue().bitcastToAPInt();
  else
    OS << *Entry.Val.ConstVal;
}

/// Likewise, the common directives give their numbers.
static void describeCFI(const MachineOperand &MO, const MachineFunction &MF,
                        raw_ostream &OS) {
  const MCCFIInstruction &CFI = MF.getFrameInstructions()[MO.getCFIIndex()];
  OS << "cfi " << unsigned(CFI.getOperation()) << ' ';
  switch (CFI.getOperation()) {
  case MCCFIInstruction::OpOffset:
  case MCCFIInstruction::OpDefCfa:
    OS << CFI.getRegister() << ' ';
    [[fallthrough]];
  case MCCFIInstruction::OpDefCfaOffset:
  case MCCFIInstruction::OpAdjustCfaOffset:
  case MCCFIInstruction::OpGnuArgsSize:
    OS << CFI.getOffset();
    break;
  default:
    OS << MO;
  }
}

/// A label that LLVM has made up has no name, and no other module has it.
static bool isAnonymous(const MachineOperand &MO, const MachineFunction &MF) {
  return MO.isMCSymbol() && MO.getMCSymbol()->getName().empty() &&
         MF.getContext().lookupSymbol("") != MO.getMCSymbol();
}

int Context::poolEntryOf(int Index) {
  if (!Islands) {
    Islands.emplace();
    for (const MachineInstr *MI : Captured.Instrs)
      if (Opcodes[MI->getOpcode()].IsData && MI->getNumOperands() > 1 &&
          MI->getOperand(0).isImm() && MI->getOperand(1).isCPI())
        (*Islands)[MI->getOperand(0).getImm()] = MI->getOperand(1).getIndex();
  }
  int Entry = Islands->empty()           ? Index
              : Islands->contains(Index) ? Islands->at(Index)
                                         : -1;
  return unsigned(Entry) < MF.getConstantPool()->getConstants().size() ? Entry
                                                                       : -1;
}

const MachineConstantPoolEntry *Context::poolEntry(const MachineOperand &MO) {
  int Index = MO.isCPI() && !MO.getOffset() && !MO.getTargetFlags()
                  ? poolEntryOf(MO.getIndex())
                  : -1;
  return Index < 0 ? nullptr : &MF.getConstantPool()->getConstants()[Index];
}

int64_t Context::addendOf(const MachineOperand &MO,
                          std::optional<unsigned> TargetFlags) const {
  return MO.isGlobal() && (Bits.AddsOffsetsLast ||
                           !TargetFlags.value_or(MO.getTargetFlags()))
             ? MO.getOffset()
             : 0;
}

static uint64_t labelOf(SmallVectorImpl<char> &Text, unsigned TargetFlags) {
  raw_svector_ostream OS(Text);
  if (TargetFlags)
    OS << " flags " << TargetFlags;
  return internLabel(OS.str());
}

uint64_t Context::symbolLabel(unsigned Index,
                              std::optional<unsigned> TargetFlags) {
  const MachineOperand &MO = Captured.Instrs[Current]->getOperand(Index);
  const Operand &Op = Code.operands(Current)[Index];
  SmallString<64> Text;
  raw_svector_ostream OS(Text);
  if (MO.isFI()) {
    // MIR text does not keep the numbers of fixed objects.
    OS << "%fixed-stack " << MF.getFrameInfo().getObjectOffset(MO.getIndex())
       << (MF.getFrameInfo().isImmutableObjectIndex(MO.getIndex())
               ? " immutable"
               : "");
  } else if (MO.isCPI()) {
    // Legality knows an entry's alignment by its number.
    int Entry = poolEntryOf(MO.getIndex());
    OS << "%const " << Entry << ' ' << MO.getOffset() << ' ';
    if (Entry < 0)
      giveUp("malformed-instruction", "an operand names no entry of the pool");
    else
      describe(MF.getConstantPool()->getConstants()[Entry], MF.getDataLayout(),
               OS);
  } else if (MO.isCFIIndex()) {
    describeCFI(MO, MF, OS);
  } else if (isAnonymous(MO, MF)) {
    OS << "label " << static_cast<const void *>(MO.getMCSymbol());
  } else if (Op.Kind == OperandKind::Symbol) {
    StringRef Printed = Code.Symbols[Op.Value];
    if (Printed.starts_with("target-flags("))
      Printed = Printed.split(") ").second;
    if (addendOf(MO, TargetFlags))
      Printed = Printed.rsplit(MO.getOffset() < 0 ? " - " : " + ").first;
    OS << Printed;
  } else if (MO.isRegMask()) {
    Text = toStringRef(ArrayRef(
        reinterpret_cast<const uint8_t *>(MO.getRegMask()),
        sizeof(uint32_t) * MachineOperand::getRegMaskSize(TRI.getNumRegs())));
  } else {
    giveUp("block-address", "a block is an operand of what is no branch");
  }
  return labelOf(Text, TargetFlags.value_or(MO.getTargetFlags()));
}

/// What the instruction promises is not about this sum.
prover::Value Context::displace(prover::Value Base, int64_t Offset) {
  if (!Offset)
    return Base;
  uint32_t Promised = Out.promise(0);
  prover::Value Sum = Out.compute(
      Op::Add, Base.Width, {Base, Out.terms().constant(Offset, Base.Width)});
  Out.promise(Promised);
  return Sum;
}

prover::Value Context::local(int Index, unsigned Width) {
  const LocalObject &Object = Out.program().Frame[Index];
  bool IsPart = Object.Host != NoId;
  uint64_t Named = IsPart ? Object.Host : Index;
  Out.program().Frame[Named].IsUsed = true;
  prover::Value Base = Out.terms().value(
      {Out.add({.Kind = Op::Local, .Payload = Named}), 0, uint16_t(Width)});
  return displace(Base, IsPart ? Object.Offset : 0);
}

prover::Value Context::symbol(unsigned Index, unsigned Width,
                              std::optional<unsigned> TargetFlags) {
  const MachineOperand &MO = Captured.Instrs[Current]->getOperand(Index);
  if (isSpillSlot(MO))
    giveUp("spill-slot-escapes", "the address of a spill slot is taken");
  if (const MachineInstr &MI = *MO.getParent(); MO.isFI())
    Stack.Escapes |= MI.getOpcode() != TargetOpcode::LIFETIME_START &&
                     MI.getOpcode() != TargetOpcode::LIFETIME_END &&
                     (!MI.mayLoadOrStore() || MI.isCall() || MI.isInlineAsm() ||
                      MI.getDesc().isPseudo());
  if (MO.isFI() && MO.getIndex() >= 0)
    return local(MO.getIndex(), Width);
  uint64_t Label = symbolLabel(Index, TargetFlags);
  if (MO.isFI())
    Stack.addArea({Label,
                   uint64_t(MF.getFrameInfo().getObjectSize(MO.getIndex())),
                   MF.getFrameInfo().getObjectOffset(MO.getIndex())});
  return linked(Label, MO, TargetFlags.value_or(MO.getTargetFlags()), Width);
}

prover::Value Context::global(const GlobalValue &Named, unsigned TargetFlags) {
  MachineOperand MO = MachineOperand::CreateGA(&Named, 0);
  SmallString<64> Text;
  raw_svector_ostream(Text) << MO;
  return linked(labelOf(Text, TargetFlags), MO, TargetFlags, Bits.PointerWidth);
}

prover::Value Context::linked(uint64_t Label, const MachineOperand &MO,
                              unsigned TargetFlags, unsigned Width) {
  bool IsPlain =
      MO.isGlobal() && !isa<GlobalAlias>(MO.getGlobal()) && !TargetFlags;
  NodeId N =
      Out.add({.Kind = Op::Symbol, .IsOpaque = !IsPlain, .Payload = Label});
  return displace(Out.terms().value({N, 0, uint16_t(Width)}),
                  addendOf(MO, TargetFlags));
}

void Context::assumeWord(MCRegister R) {
  CellId Cell = parts(R).front().Cell;
  Out.promise(0);
  Out.write(Cell, 0, Out.word(Out.read(Cell, 0, 32)));
}

bool Context::isSpillSlot(const MachineOperand &MO) const {
  return MO.isFI() && MF.getFrameInfo().isSpillSlotObjectIndex(MO.getIndex());
}

unsigned Context::slotWidth(int FrameIndex) const {
  const MachineFrameInfo &Frame = MF.getFrameInfo();
  // A scalable slot is twice its least size, as scalable registers are.
  unsigned Scale = Frame.getStackID(FrameIndex) ? 16 : 8;
  return std::clamp<int64_t>(Frame.getObjectSize(FrameIndex) * Scale, 8,
                             MaxSlotWidth);
}

static bool overlapsAnother(const MachineFrameInfo &Frame, int Index) {
  auto End = [&](int I) {
    return Frame.getObjectOffset(I) + Frame.getObjectSize(I);
  };
  return Frame.isFixedObjectIndex(Index) &&
         any_of(seq(Frame.getObjectIndexBegin(), 0), [&](int Other) {
           return Other != Index && !Frame.isDeadObjectIndex(Other) &&
                  Frame.getObjectOffset(Other) < End(Index) &&
                  Frame.getObjectOffset(Index) < End(Other);
         });
}

RegisterPart Context::slotPart(int FrameIndex, int64_t ByteOffset,
                               unsigned Width) {
  auto [Entry, IsNew] = Slots.try_emplace(FrameIndex);
  if (IsNew && overlapsAnother(MF.getFrameInfo(), FrameIndex))
    giveUp("spill-slot-escapes", "a fixed spill slot overlaps another object");
  if (IsNew) {
    Entry->second = Out.addCell(std::max(slotWidth(FrameIndex), MinSlotWidth));
    Out.program().Cells.back().IsSpillSlot = true;
  }
  if (IsBigEndian && ByteOffset >= 0)
    ByteOffset = slotWidth(FrameIndex) / 8 - ByteOffset - int64_t(Width / 8);
  if (ByteOffset >= 0 && ByteOffset < MaxSlotWidth &&
      ByteOffset * 8 + Width <= Out.width(Entry->second))
    return {Entry->second, uint16_t(ByteOffset * 8), uint16_t(Width)};
  giveUp("spill-slot-overrun", "an access reaches beyond its spill slot");
  return {Out.addCell(Width), 0, uint16_t(Width)};
}

} // namespace regproof::prover
