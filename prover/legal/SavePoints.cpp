// Where the prologue is to stand.

#include "compat/Assembly.h"
#include "compat/Facts.h"
#include "prover/legal/Checks.h"
#include "targets/Description.h"
#include "targets/Registers.h"
#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/PseudoSourceValue.h"
#include "llvm/CodeGen/TargetFrameLowering.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;

namespace regproof::prover {

constexpr LegalityRule OutsideFrame{
    "save-point", Policy::Unmodelled,
    "code may need the frame where the save and restore points leave none"};

static bool needsFrame(const Inspection &In, const MachineInstr &MI) {
  if (MI.isDebugInstr())
    return false;
  return In.TII.isFrameInstr(MI) || (MI.isCall() && !MI.isReturn()) ||
         MI.isStackAligningInlineAsm() ||
         any_of(MI.operands(), [&](const MachineOperand &MO) {
           if (!MO.isReg() || !MO.getReg() ||
               (MI.isReturn() && MO.isImplicit()))
             return MO.isFI();
           if ((MO.isDef() || MO.readsReg()) &&
               targets::isCalleeSaved(In.MF, MO.getReg()))
             return true;
           // The frame pointer need not be among the saved registers.
           return MO.getReg() == targets::stackPointerOf(In.MF) ||
                  In.TRI.regsOverlap(MO.getReg(),
                                     In.TRI.getFrameRegister(In.MF));
         });
}

/// Whether \p MI may leave a pointer into the frame in a register.
static bool pointsIntoFrame(const Inspection &In, const MachineInstr &MI) {
  if (MI.isMetaInstruction() || MI.isCall() || MI.isReturn() ||
      In.TII.isFrameInstr(MI) || (MI.mayLoadOrStore() && !MI.isInlineAsm()))
    return false;
  return any_of(MI.operands(), [&](const MachineOperand &MO) {
    // Such a fixed object holds saved arguments.
    if (MO.isFI())
      return MO.getIndex() >= 0 ||
             In.MF.getFrameInfo().getObjectOffset(MO.getIndex()) < 0;
    return MO.isReg() && MO.isUse() &&
           MO.getReg() == targets::stackPointerOf(In.MF);
  });
}

static bool mayReachLocal(const MachineInstr &MI) {
  return MI.mayLoadOrStore() && (!MI.isReturn() || MI.isCall()) &&
         (MI.memoperands_empty() ||
          any_of(MI.memoperands(), [&](const MachineMemOperand *Access) {
            if (const PseudoSourceValue *Place = Access->getPseudoValue())
              return !Place->isConstant(&MI.getMF()->getFrameInfo());
            if (!Access->getValue())
              return true;
            const llvm::Value *Object = getUnderlyingObject(Access->getValue());
            const auto *Given = dyn_cast<Argument>(Object);
            return Given ? Given->hasPassPointeeByValueCopyAttr()
                         : !isa<GlobalValue>(Object);
          }));
}

/// Whether, once the frame is freed, a pointer may still lead into it or
/// control may come to the save point again.
static bool outlivesFrame(const Inspection &In) {
  const MachineFrameInfo &Frame = In.MF.getFrameInfo();
  bool HasPointer = Frame.hasVarSizedObjects() || Frame.isFrameAddressTaken() ||
                    any_of(In.MF, [&](const MachineBasicBlock &MBB) {
                      return any_of(MBB, [&](const MachineInstr &MI) {
                        return pointsIntoFrame(In, MI);
                      });
                    });
  df_iterator_default_set<const MachineBasicBlock *> Seen;
  for (const MachineBasicBlock &Point : In.MF) {
    if (!compat::isRestorePoint(Point))
      continue;
    if (HasPointer && any_of(Point.terminators(), mayReachLocal))
      return true;
    for (const MachineBasicBlock *Succ : Point.successors())
      for (const MachineBasicBlock *MBB : depth_first_ext(Succ, Seen))
        if (compat::isSavePoint(*MBB) ||
            (HasPointer && any_of(*MBB, mayReachLocal)))
          return true;
  }
  return false;
}

/// Whether the prologue may come to probe the stack, in a loop or a call with
/// scratch registers of its own.
static bool mayProbe(const Inspection &In) {
  const Function &F = In.MF.getFunction();
  const Triple &TT = In.MF.getSubtarget().getTargetTriple();
  if (!F.hasFnAttribute("probe-stack") && !TT.isOSWindows() && !TT.isUEFI())
    return false;
  constexpr uint64_t PageSize = 4096, MostSaved = 1024;
  int64_t Arguments = 0;
  for (const MachineBasicBlock &MBB : In.MF)
    for (const MachineInstr &MI : MBB)
      if (In.TII.isFrameSetup(MI))
        Arguments = std::max(Arguments, In.TII.getFrameTotalSize(MI));
  const MachineFrameInfo &Frame = In.MF.getFrameInfo();
  uint64_t Bytes = MostSaved + Arguments + Frame.getMaxAlign().value();
  for (int Index : seq(Frame.getObjectIndexEnd()))
    if (Frame.getStackID(Index) != TargetStackID::Default)
      return true;
    else if (!Frame.isDeadObjectIndex(Index))
      Bytes += Frame.getObjectSize(Index) + Frame.getObjectAlign(Index).value();
  return Bytes >= F.getFnAttributeAsParsedInteger("stack-probe-size", PageSize);
}

void inspectSavePoints(Inspection &In) {
  const MachineFrameInfo &Frame = In.MF.getFrameInfo();
  if (Frame.isCalleeSavedInfoValid() || !compat::hasSavePoint(Frame))
    return;
  // A convention that moves the return address needs the prologue at each exit.
  bool IsSound = !In.MF.getTarget().Options.GuaranteedTailCallOpt &&
                 !is_contained({CallingConv::Tail, CallingConv::SwiftTail},
                               In.MF.getFunction().getCallingConv());
  // Of several points, LLVM heeds only one.
  IsSound &=
      count_if(In.MF, [](auto &MBB) { return compat::isSavePoint(MBB); }) ==
          1 &&
      count_if(In.MF, [](auto &MBB) { return compat::isRestorePoint(MBB); }) ==
          1;
  const TargetFrameLowering &Lowering =
      *In.MF.getSubtarget().getFrameLowering();
  DenseMap<const MachineBasicBlock *, bool> StartsFramed{
      {&In.MF.front(), false}};
  for (const MachineBasicBlock *MBB : depth_first(&In.MF)) {
    bool IsFramed = StartsFramed[MBB];
    // The target knows which live registers its prologue and epilogue spoil.
    if (compat::isSavePoint(*MBB))
      IsSound &= !std::exchange(IsFramed, true) &&
                 Lowering.canUseAsPrologue(*MBB) &&
                 Lowering.enableShrinkWrapping(In.MF) &&
                 (MBB->isEntryBlock() ||
                  (In.Target.mayMoveFrameCode(*MBB) && !mayProbe(In) &&
                   !compat::asmInfo(In.MF.getTarget()).usesWindowsCFI()));
    bool Restores = compat::isRestorePoint(*MBB);
    // An `asm goto` leaves its block above the epilogue.
    IsSound &= !Restores ||
               (Lowering.canUseAsEpilogue(*MBB) && !MBB->mayHaveInlineAsmBr() &&
                (MBB->succ_empty() || In.Target.mayMoveFrameCode(*MBB)));
    IsSound &= IsFramed || (!Restores && !MBB->isEHPad());
    for (const MachineInstr &MI : *MBB)
      IsSound &=
          (IsFramed && !(Restores && MI.isTerminator() && !MI.isReturn())) ||
          !needsFrame(In, MI);
    IsFramed &= !Restores;
    IsSound &= !IsFramed || none_of(MBB->terminators(),
                                    [](auto &MI) { return MI.isReturn(); });
    for (const MachineBasicBlock *Succ : MBB->successors())
      IsSound &=
          StartsFramed.try_emplace(Succ, IsFramed).first->second == IsFramed;
  }
  if (!IsSound || outlivesFrame(In))
    In.raise({OutsideFrame});
}

} // namespace regproof::prover
