#include "prover/lower/Positions.h"
#include "llvm/MC/MCSymbol.h"

using namespace llvm;

namespace regproof::prover {

static void addMarker(Context &C, const Twine &Label,
                      ArrayRef<Value> Args = {}) {
  SmallString<32> Text;
  C.Out.add({.Does = Effect::Other,
             .IsMarker = true,
             .Payload = internLabel(Label.toStringRef(Text))},
            Args);
}

static void addLabel(Context &C, StringRef Where, const MachineInstr &MI,
                     const MCSymbol *Label) {
  if (Label)
    addMarker(C, Label->getName() + " " + Where + " " + Twine(MI.getOpcode()));
}

/// Relative to the program counter, a symbol stands for its own address.
static bool readsOwnAddress(const MachineInstr &MI, MCRegister Counter) {
  auto IsSymbolic = [](const MachineOperand &MO) {
    return !MO.isReg() && !MO.isImm() && !MO.isRegMask();
  };
  return Counter &&
         any_of(MI.explicit_operands(),
                [&](const MachineOperand &MO) {
                  return MO.isReg() && MO.isUse() && MO.getReg() == Counter;
                }) &&
         none_of(MI.operands(), IsSymbolic);
}

void lowerPositionBefore(Context &C) {
  const MachineInstr &MI = *C.Captured.Instrs[C.Current];
  addLabel(C, "before", MI, MI.getPreInstrSymbol());
  addLabel(C, "after", MI, MI.getPostInstrSymbol());
  if (MCRegister Counter = C.TRI.getProgramCounter();
      readsOwnAddress(MI, Counter)) {
    RegisterPart P = C.Bits.parts(Counter).front();
    NodeId Here =
        C.Out.add({.Does = Effect::Other, .Payload = internLabel("here")});
    C.Out.write(P.Cell, P.Offset, C.Out.terms().value({Here, 0, P.Width}));
  }
}

/// The reserved general registers that \p MI writes. A call is an event
/// already, and leaves the frame where it was.
static SmallVector<CellId, 1> reservedWrites(Context &C,
                                             const MachineInstr &MI) {
  SmallVector<CellId, 1> Cells;
  for (const MachineOperand &MO : MI.all_defs())
    for (RegisterPart P : C.Bits.parts(
             MO.getReg().isPhysical() ? MO.getReg().asMCReg() : MCRegister()))
      if (is_contained(C.Registers.reservedGeneral(), P.Cell) &&
          !is_contained(Cells, P.Cell))
        Cells.push_back(P.Cell);
  if (!Cells.empty() && (MI.getDesc().isCall() || MI.getDesc().isReturn() ||
                         MI.isBundle() || C.TII.isFrameInstr(MI)))
    Cells.clear();
  return Cells;
}

void lowerPositionAfter(Context &C) {
  const MachineInstr &MI = *C.Captured.Instrs[C.Current];
  for (CellId Cell : reservedWrites(C, MI))
    addMarker(C, "writes " + Twine(Cell),
              C.Out.read(Cell, 0, C.Out.width(Cell)));
}

void checkFrameStays(Context &C) {
  const MachineFrameInfo &Frame = C.MF.getFrameInfo();
  if (C.Code.HasFrame || !Frame.getNumObjects() ||
      C.Registers.reservedGeneral().empty())
    return;
  // Then the prologue sets up another register to find the objects by.
  bool StackMayMove = Frame.hasVarSizedObjects() ||
                      Frame.hasOpaqueSPAdjustment() ||
                      Frame.hasCopyImplyingStackAdjustment();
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
      if (all_of(reservedWrites(C, MI), [&](CellId Cell) {
            return is_contained(C.Bits.registersIn(Cell), C.StackPointer) &&
                   (StackMayMove || (IsInCall && MI.mayStore()));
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
