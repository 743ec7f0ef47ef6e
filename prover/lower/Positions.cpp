#include "prover/lower/Positions.h"
#include "compat/Assembly.h"
#include "compat/Facts.h"
#include "prover/lower/UnwindRules.h"
#include "llvm/CodeGen/TargetFrameLowering.h"

using namespace llvm;

namespace regproof::prover {

static void addMarker(Context &C, Marker Kind, const Twine &Label,
                      ArrayRef<Value> Args = {}) {
  SmallString<32> Text;
  C.Out.add({.Does = Effect::Other,
             .Marks = Kind,
             .Payload = internLabel(Label.toStringRef(Text))},
            Args);
}

/// What such an instruction does hangs on the size of the code around it.
static bool usesOwnAddress(const MachineInstr &MI, MCRegister Counter) {
  auto IsSymbolic = [](const MachineOperand &MO) {
    return !MO.isReg() && !MO.isImm() && !MO.isRegMask();
  };
  return Counter &&
         any_of(MI.explicit_operands(), [&](const MachineOperand &MO) {
           if (!MO.isReg() || MO.getReg() != Counter)
             return false;
           // Relative to the counter, a symbol stands for its own address.
           return MO.isDef() ? !MI.getDesc().isTerminator()
                             : none_of(MI.operands(), IsSymbolic);
         });
}

/// A directive that says where a register is must find its value there.
static void addFrameOperands(Context &C, const MachineInstr &MI) {
  const MCCFIInstruction &CFI =
      C.MF.getFrameInstructions()[MI.getOperand(0).getCFIIndex()];
  auto Observe = [&](unsigned Number) {
    if (auto R = C.TRI.getLLVMRegNum(Number, /*isEH=*/true))
      addMarker(C, Marker::Unwind, "describes",
                C.Registers.read(C.Registers.withHidden(C.parts(*R))));
  };
  if (CFI.getOperation() == MCCFIInstruction::OpRegister)
    Observe(CFI.getRegister2());
  if (is_contained({MCCFIInstruction::OpOffset, MCCFIInstruction::OpRelOffset,
                    MCCFIInstruction::OpRegister, MCCFIInstruction::OpRestore,
                    MCCFIInstruction::OpSameValue, MCCFIInstruction::OpDefCfa,
                    MCCFIInstruction::OpDefCfaRegister},
                   CFI.getOperation()))
    Observe(CFI.getRegister());
}

/// The next instruction that is CFI or moves the stack pointer, going by
/// \p Step.
template <typename Fn>
static const MachineInstr *nextOnStack(const Context &C, const MachineInstr &MI,
                                       Fn Step) {
  const MachineInstr *Next = Step(MI);
  while (Next && !Next->isCFIInstruction() && !Next->isCall() &&
         !Next->modifiesRegister(C.StackPointer, &C.TRI))
    Next = Step(*Next);
  return Next;
}

/// Whether the unwinder finds the frame from the stack pointer.
static bool unwindsByStackPointer(const Context &C) {
  return !C.MF.getSubtarget().getFrameLowering()->hasFP(C.MF);
}

bool describesPush(const Context &C, const MachineInstr &MI) {
  if (C.InCallSequence.empty() || !MI.isCFIInstruction() ||
      !MI.getOperand(0).isCFIIndex())
    return false;
  const MCCFIInstruction &CFI =
      C.MF.getFrameInstructions()[MI.getOperand(0).getCFIIndex()];
  const MachineInstr *Push =
      nextOnStack(C, MI, [](auto &At) { return At.getPrevNode(); });
  return CFI.getOperation() == MCCFIInstruction::OpAdjustCfaOffset && Push &&
         C.Opcodes[Push->getOpcode()].Pushes &&
         CFI.getOffset() == C.Opcodes[Push->getOpcode()].Pushes &&
         unwindsByStackPointer(C) &&
         !compat::asmInfo(C.MF.getTarget()).usesWindowsCFI();
}

static bool lacksCfi(const Context &C, const MachineInstr &Push) {
  const MachineInstr *Next =
      nextOnStack(C, Push, [](auto &At) { return At.getNextNode(); });
  return C.MF.needsFrameMoves() && unwindsByStackPointer(C) &&
         !(Next && describesPush(C, *Next));
}

static void markWrite(Context &C, CellId Cell) {
  C.Out.add({.Does = Effect::Other,
             .Marks = Cell == C.Stack.StackPointer ? Marker::StackWrite
                                                   : Marker::Write,
             .Payload = writeLabel(Cell)},
            C.Out.read(Cell, 0, C.Out.width(Cell)));
}

void popArguments(Context &C, int64_t Bytes) {
  if (!Bytes)
    return;
  CellId Cell = C.Stack.StackPointer;
  unsigned Width = C.Out.width(Cell);
  C.Out.write(Cell, 0,
              C.Out.compute(Op::Add, Width,
                            {C.Out.read(Cell, 0, Width),
                             C.Out.terms().constant(Bytes, Width)}));
  markWrite(C, Cell);
}

/// A callee pops only if it returns, so that belongs to the next instruction.
static void lowerCalleePop(Context &C) {
  const oracle::Block &Own = C.Code.Blocks[C.Code.Instrs[C.Current].Parent];
  auto PopsAt = [&](InstrId I) {
    return C.Code.Instrs[I].IsCall ? targets::Description::of(C.MF).calleePops(
                                         *C.Captured.Instrs[I])
                                   : 0;
  };
  if (C.Current + 1 == Own.End && !Own.Succs.empty() && PopsAt(C.Current))
    C.Stack.Refusal = "a callee pops its arguments at the end of a block";
  if (C.Current != Own.Begin)
    popArguments(C, PopsAt(C.Current - 1));
}

void lowerPositionBefore(Context &C) {
  const MachineInstr &MI = *C.Captured.Instrs[C.Current];
  if (C.Code.HasFrame)
    lowerCalleePop(C);
  if ((MI.getPreInstrSymbol() && !C.Opcodes[MI.getOpcode()].OwnsItsLabel) ||
      MI.getPostInstrSymbol() || MI.getPCSections() ||
      compat::deactivationSymbol(MI))
    C.giveUp("own-address",
             "something else refers to an instruction by its address");
  if (usesOwnAddress(MI, C.TRI.getProgramCounter()))
    C.giveUp("own-address",
             "an instruction reads or writes the program counter");
  if (MI.isCFIInstruction() && MI.getOperand(0).isCFIIndex() &&
      !C.Directives->restates(MI))
    addFrameOperands(C, MI);
}

/// The watched cells that \p MI writes. A call is an event
/// already, and leaves the frame where it was.
static SmallVector<CellId, 1> watchedWrites(Context &C,
                                            const MachineInstr &MI) {
  SmallVector<CellId, 1> Cells;
  if (C.Opcodes[MI.getOpcode()].MovesStackUnseen)
    Cells.push_back(C.Stack.StackPointer);
  for (const MachineOperand &MO : MI.all_defs())
    for (RegisterPart P : C.Bits.parts(
             MO.getReg().isPhysical() ? MO.getReg().asMCReg() : MCRegister()))
      if (is_contained(C.Registers.watched(), P.Cell) &&
          !is_contained(Cells, P.Cell))
        Cells.push_back(P.Cell);
  if (!Cells.empty() &&
      (MI.getDesc().isCall() ||
       (MI.getDesc().isReturn() && !C.Opcodes[MI.getOpcode()].Exact) ||
       MI.isBundle() || C.TII.isFrameInstr(MI)))
    Cells.clear();
  return Cells;
}

void lowerPositionAfter(Context &C, InstrId I) {
  const MachineInstr &MI = *C.Captured.Instrs[I];
  // Even where its bounds are uninterpreted, a call sequence ends by freeing
  // memory.
  if (C.InCallSequence.empty() &&
      MI.getOpcode() == C.TII.getCallFrameDestroyOpcode() &&
      MI.getNumOperands() &&
      !MI.getOperand(0).isIdenticalTo(MachineOperand::CreateImm(0))) {
    C.turnTo(I);
    addMarker(C, Marker::CallFrame, "frees arguments");
  }
  for (CellId Cell : watchedWrites(C, MI)) {
    bool IsStack = Cell == C.Stack.StackPointer;
    // A push of an argument frees nothing, and its call sees where it has led.
    if (IsStack && !C.InCallSequence.empty() && C.InCallSequence[I] &&
        C.Opcodes[MI.getOpcode()].Pushes && C.Opcodes[MI.getOpcode()].Exact &&
        !lacksCfi(C, MI))
      continue;
    C.turnTo(I);
    markWrite(C, Cell);
  }
}

/// If \p End ends a call sequence: whether a stack object is named between the
/// callee's pop and that, where the layout of the frame does not allow for it.
static bool usesFrameAfterPop(const Context &C, const MachineInstr &End) {
  if (End.getOpcode() != C.TII.getCallFrameDestroyOpcode() ||
      End.getNumOperands() < 2 || !End.getOperand(1).isImm() ||
      End.getOperand(1).getImm() <= 0)
    return false;
  bool Uses = false;
  const MachineInstr *MI = End.getPrevNode();
  for (; MI && !MI->isCall(); MI = MI->getPrevNode())
    Uses |= !MI->isDebugInstr() &&
            any_of(MI->operands(), std::mem_fn(&MachineOperand::isFI));
  return !MI || (Uses && !C.TII.getSPAdjust(*MI));
}

void checkFrameStays(Context &C) {
  const MachineFrameInfo &Frame = C.MF.getFrameInfo();
  if (C.Code.HasFrame || !Frame.getNumObjects() ||
      C.Registers.watched().empty())
    return;
  // Then the prologue sets up another register to find the objects by.
  bool StackMayMove =
      Frame.hasVarSizedObjects() ||
      (targets::Description::of(C.MF).heedsOpaqueAdjustments() &&
       (Frame.hasOpaqueSPAdjustment() ||
        Frame.hasCopyImplyingStackAdjustment()));
  auto UsesFrame = [&](InstrId I) {
    return any_of(C.Code.operands(I), [](const oracle::Operand &Op) {
      return Op.Kind == oracle::OperandKind::FrameIndex;
    });
  };
  for (const oracle::Block &B : C.Code.Blocks) {
    // The frame's layout allows for what a call sequence pushes.
    bool IsInCall = false;
    for (InstrId I : B.instrs()) {
      const MachineInstr &MI = *C.Captured.Instrs[I];
      if (C.TII.isFrameInstr(MI))
        IsInCall = C.TII.isFrameSetup(MI);
      if (usesFrameAfterPop(C, MI)) {
        C.Current = I;
        return C.giveUp(
            "frame-moved",
            "a stack object may be used while a callee's pop is not undone");
      }
      if (all_of(watchedWrites(C, MI), [&](CellId Cell) {
            return is_contained(C.Bits.registersIn(Cell), C.StackPointer) &&
                   (StackMayMove ||
                    (IsInCall && C.Opcodes[MI.getOpcode()].Pushes));
          }))
        continue;
      auto Later = B.Succs.empty() ? seq(I + 1, B.End)
                                   : seq<InstrId>(0, C.Code.Instrs.size());
      if (auto Use = find_if(Later, UsesFrame); Use != Later.end()) {
        C.Current = *Use;
        return C.giveUp("frame-moved", "a stack object may be used after the "
                                       "frame or stack pointer is overwritten");
      }
      if (!B.Succs.empty())
        return;
      break;
    }
  }
}

} // namespace regproof::prover
