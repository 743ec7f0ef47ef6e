#include "prover/lower/Unwinding.h"
#include "prover/lower/Frames.h"
#include "prover/lower/Positions.h"
#include "prover/lower/Uninterpreted.h"
#include "llvm/CodeGen/TargetLowering.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace regproof::prover {

/// Older releases of LLVM do not say which assembly may.
static bool mayThrow(const MachineInstr &MI) {
  return MI.getDesc().isCall() || MI.isInlineAsm();
}

/// The labels enclose addresses, so there the layout would decide what unwinds.
constexpr StringRef SpansBlocks =
    "the labels around a call lie in different blocks";

/// Only the last call between two labels has an edge to the pad.
static void checkThrowsAlone(Context &C, InstrId Begin, InstrId Thrower) {
  for (InstrId I : reverse(seq(Begin, Thrower))) {
    if (C.Captured.Instrs[I]->isEHLabel())
      return;
    if (mayThrow(*C.Captured.Instrs[I]))
      C.giveUp("control-flow",
               "two calls between one pair of labels may throw");
  }
  C.giveUp("control-flow", SpansBlocks);
}

/// The model has one way out from the middle of a block. \p Labels is how many
/// would show that a call above \p Exit has a pair of its own.
static void checkExitsAlone(Context &C, InstrId Begin, InstrId Exit,
                            unsigned Labels) {
  for (InstrId I : seq(Begin, Exit))
    if (C.Code.Instrs[I].Is == oracle::Role::InlineAsmBranch ||
        (C.Captured.Instrs[I]->isEHLabel() && !--Labels))
      return C.giveUp("control-flow", "a block is left early in two places");
}

InstrId findEarlyExit(Context &C, BlockId B) {
  const oracle::Block &Own = C.Code.Blocks[B];
  auto HasSucc = [&](bool oracle::Block::*Is) {
    return any_of(Own.Succs, [&](BlockId S) { return C.Code.Blocks[S].*Is; });
  };
  bool Unwinds = HasSucc(&oracle::Block::IsLandingPad);
  if (!Unwinds && !HasSucc(&oracle::Block::IsAsmTarget))
    return NoId;
  if (Unwinds && C.MF.getFunction().getParent()->getModuleFlag("eh-asynch"))
    C.giveUp("control-flow", "any instruction may unwind to a handler");
  // A call that unwinds stands between labels, unless the MIR leaves them out.
  InstrId Unlabelled = NoId;
  bool IsAboveLabel = false;
  for (InstrId I : reverse(Own.instrs())) {
    const MachineInstr &MI = *C.Captured.Instrs[I];
    IsAboveLabel |= MI.isEHLabel();
    if (C.Code.Instrs[I].Is == oracle::Role::InlineAsmBranch) {
      checkExitsAlone(C, Own.Begin, I, 2);
      return I;
    }
    if (Unwinds && IsAboveLabel && mayThrow(MI)) {
      if (MI.isInlineAsm() && !MI.hasUnmodeledSideEffects()) {
        C.giveUp("control-flow", "assembly without side effects may throw");
        return NoId;
      }
      checkThrowsAlone(C, Own.Begin, I);
      checkExitsAlone(C, Own.Begin, I, 3);
      return I;
    }
    if (Unwinds && C.Code.Instrs[I].IsCall && Unlabelled == NoId)
      Unlabelled = I;
  }
  if (Unlabelled != NoId && IsAboveLabel && !Own.IsLandingPad)
    C.giveUp("control-flow", SpansBlocks);
  return C.Captured.Blocks[B]->isEHScopeReturnBlock() ? NoId : Unlabelled;
}

/// How many bytes the unwinder pops if \p Call throws. It goes by the last
/// directive above that in the text.
static int64_t argumentBytes(const Context &C, InstrId Call) {
  ArrayRef Directives = C.MF.getFrameInstructions();
  auto GivesSize = [](const MCCFIInstruction &CFI) {
    return CFI.getOperation() == MCCFIInstruction::OpGnuArgsSize;
  };
  if (any_of(Directives, GivesSize))
    for (const MachineInstr *MI :
         reverse(ArrayRef(C.Captured.Instrs).take_front(Call)))
      if (MI->isCFIInstruction() && MI->getOperand(0).isCFIIndex() &&
          GivesSize(Directives[MI->getOperand(0).getCFIIndex()]))
        return Directives[MI->getOperand(0).getCFIIndex()].getOffset();
  return 0;
}

void unwind(Context &C, NodeId Thrower, BlockId To) {
  const MachineInstr &From = *C.Captured.Instrs[C.Out.terms()[Thrower].Origin];
  const MachineBasicBlock &Pad = *C.Captured.Blocks[To];
  SmallVector<const uint32_t *, 4> Masks{Pad.getBeginClobberMask(&C.TRI)};
  if (From.isEHScopeReturn())
    Masks.push_back(From.getParent()->getEndClobberMask(&C.TRI));
  if (Pad.isEHPad())
    Masks.push_back(C.TRI.getCustomEHPadPreservedMask(C.MF));
  // A call that throws has no results.
  for (const MachineOperand &MO : From.operands())
    if (MO.isRegMask())
      Masks.push_back(MO.getRegMask());
  for (const uint32_t *Mask : Masks)
    if (Mask)
      C.Registers.clobber(Mask);

  if (Pad.isEHPad())
    endCallSequence(C);
  if (Pad.isEHPad() && C.Code.HasFrame) {
    C.turnTo(C.Out.terms()[Thrower].Origin);
    popArguments(C, argumentBytes(C, C.Current));
  }

  const Function &F = C.MF.getFunction();
  if (!Pad.isEHPad() || !F.hasPersonalityFn())
    return;
  const TargetLowering &TLI = *C.MF.getSubtarget().getTargetLowering();
  for (Register R : {TLI.getExceptionPointerRegister(F.getPersonalityFn()),
                     TLI.getExceptionSelectorRegister(F.getPersonalityFn())})
    if (R)
      C.Registers.write(C.parts(R), implicitResult(C, Thrower, C.parts(R)),
                        /*Clears=*/false);
}

void doubtSkipped(Context &C, InstrId Begin, InstrId End) {
  for (InstrId I : seq(Begin, End)) {
    const MachineInstr &MI = *C.Captured.Instrs[I];
    for (const MachineOperand &Def : MI.all_defs()) {
      Register R = Def.getReg();
      // In SSA form the register has no other value.
      if (!R || MI.isPHI() || MI.isBundle() ||
          (R.isVirtual() ? C.Code.IsSSA : C.Registers.isReserved(R)))
        continue;
      for (RegisterPart P : C.parts(R, Def.getSubReg()))
        C.Out.write(P.Cell, P.Offset, C.Registers.unsure(C.Registers.read(P)));
    }
  }
}

InstrId findEntry(const Context &C, BlockId B) {
  const oracle::Block &Own = C.Code.Blocks[B];
  const MachineBasicBlock *MBB = C.Captured.Blocks[B];
  if (!Own.IsLandingPad || MBB->isEHFuncletEntry())
    return Own.Begin;
  auto Labels = to_vector(make_filter_range(Own.instrs(), [&](InstrId I) {
    return C.Captured.Instrs[I]->isEHLabel();
  }));
  // MIR text does not say which label is the pad's. Those of a call are a pair.
  bool HasLabel =
      !Labels.empty() && (Labels.size() % 2 || !C.MF.getLandingPads().empty());
  return HasLabel ? Labels.front() : Own.Begin;
}

} // namespace regproof::prover
