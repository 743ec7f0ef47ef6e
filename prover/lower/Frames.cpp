#include "prover/lower/Frames.h"
#include "prover/lower/Signing.h"
#include "prover/lower/Uninterpreted.h"
#include "prover/lower/UnwindRules.h"
#include "llvm/CodeGen/TargetFrameLowering.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;

namespace regproof::prover {

bool resizesArguments(const MachineFunction &MF) {
  CallingConv::ID Convention = MF.getFunction().getCallingConv();
  return MF.getTarget().Options.GuaranteedTailCallOpt ||
         Convention == CallingConv::Tail ||
         Convention == CallingConv::SwiftTail;
}

static void describeObjects(Context &C) {
  const MachineFrameInfo &Frame = C.MF.getFrameInfo();
  std::vector<LocalObject> &Objects = C.Out.program().Frame;
  Objects.resize(Frame.getObjectIndexEnd());
  for (auto [Index, Object] : enumerate(Objects))
    if (Frame.isDeadObjectIndex(Index) || Frame.isSpillSlotObjectIndex(Index))
      Object.Kind = NoId;
    else
      Object = {.Size = uint64_t(Frame.getObjectSize(Index)),
                .Alignment = Frame.getObjectAlign(Index).value(),
                .Kind = uint32_t(Frame.getStackID(Index) << 1 |
                                 Frame.isVariableSizedObjectIndex(Index)),
                .Offset = Frame.getObjectOffset(Index)};
  if (C.Code.HasFrame || !Frame.getUseLocalStackAllocationBlock() ||
      !Frame.getLocalFrameObjectCount())
    return;

  // Code reaches one object of this block from the address of another, so the
  // first stands for all. The block's top is what is aligned.
  uint64_t Size = Frame.getLocalFrameSize();
  uint32_t Host = Frame.getLocalFrameObjectMap(0).first;
  for (int Nth : seq<int>(Frame.getLocalFrameObjectCount()))
    if (auto [Index, Offset] = Frame.getLocalFrameObjectMap(Nth); Index >= 0)
      Objects[Index] = {
          .Kind = NoId, .Host = Host, .Offset = int64_t(Size + Offset)};
  if (Host < Objects.size())
    Objects[Host] = {Size,
                     Frame.getLocalFrameMaxAlign().value(),
                     /*Skew=*/Size,
                     0,
                     false,
                     Host,
                     Objects[Host].Offset};
}

/// No operand says so. The frame then has an alignment that no object explains,
/// or the IR shows the call.
static bool overalignsArguments(const MachineFunction &MF) {
  const MachineFrameInfo &Frame = MF.getFrameInfo();
  Align Stack = MF.getSubtarget().getFrameLowering()->getStackAlign();
  if (Frame.getMaxAlign() <= Stack || !Frame.adjustsStack() ||
      Frame.isCalleeSavedInfoValid())
    return false;
  return none_of(seq(Frame.getObjectIndexEnd()),
                 [&](int Index) {
                   return Frame.getObjectAlign(Index) == Frame.getMaxAlign();
                 }) ||
         any_of(instructions(MF.getFunction()), [&](const Instruction &I) {
           const auto *Call = dyn_cast<CallBase>(&I);
           return Call && any_of(seq(Call->arg_size()), [&](unsigned At) {
                    return Call->isByValArgument(At) &&
                           Call->getParamAlign(At).valueOrOne() > Stack;
                  });
         });
}

/// In older releases of LLVM, only the IR says so.
static bool hasThrowingAssembly(const MachineFunction &MF) {
  if (!MF.hasInlineAsm())
    return false;
  for (const MachineBasicBlock &MBB : MF)
    for (const MachineInstr &MI : MBB.instrs())
      if (MI.isInlineAsm() &&
          is_contained(InlineAsm::getExtraInfoNames(
                           MI.getOperand(InlineAsm::MIOp_ExtraInfo).getImm()),
                       "unwind"))
        return true;
  return any_of(instructions(MF.getFunction()), [](const Instruction &I) {
    const auto *Call = dyn_cast<CallBase>(&I);
    return Call && Call->isInlineAsm() &&
           cast<InlineAsm>(Call->getCalledOperand())->canThrow();
  });
}

bool demands(const Function &F, StringRef Name) {
  Metadata *Flag = F.getParent()->getModuleFlag(Name);
  const auto *Number = mdconst::dyn_extract_or_null<ConstantInt>(Flag);
  return F.hasFnAttribute(Name) || (Number ? !Number->isZero() : !!Flag);
}

/// AArch64's convention lets a callee find so many untouched bytes above its
/// stack pointer, and the others a page.
static uint64_t unprobedSize(const Function &F) {
  constexpr uint64_t Most = 1024;
  constexpr StringLiteral Name = "stack-probe-size";
  const auto *OfModule = mdconst::dyn_extract_or_null<ConstantInt>(
      F.getParent()->getModuleFlag(Name));
  return std::min({Most, F.getFnAttributeAsParsedInteger(Name, Most),
                   OfModule ? OfModule->getLimitedValue() : Most});
}

static bool hasFunclets(const MachineFunction &MF) {
  return MF.hasEHFunclets() ||
         any_of(MF, std::mem_fn(&MachineBasicBlock::isEHFuncletEntry));
}

/// What a prologue must do for such a function is not modelled.
static StringRef findRefusal(const MachineFunction &MF) {
  const MachineFrameInfo &Frame = MF.getFrameInfo();
  const Function &F = MF.getFunction();
  const Triple &TT = MF.getTarget().getTargetTriple();
  if (Frame.hasVarSizedObjects() || Frame.hasOpaqueSPAdjustment() ||
      Frame.hasCopyImplyingStackAdjustment())
    return "the function moves the stack pointer by itself";
  if (Frame.isFrameAddressTaken() || Frame.hasStackMap() ||
      Frame.hasPatchPoint() || hasFunclets(MF) || MF.callsUnwindInit() ||
      MF.callsEHReturn() || Frame.hasFunctionContextIndex())
    return "other code looks into the function's frame";
  if (TT.isOSWindows() || TT.isUEFI() || MF.shouldSplitStack() ||
      F.getCallingConv() == CallingConv::HiPE)
    return "the prologue may have to probe the stack";
  if (demands(F, "ptrauth-returns") || demands(F, "hw-shadow-stack") ||
      F.hasFnAttribute(Attribute::ShadowCallStack))
    return "the prologue must protect the return address";
  if (!TT.isLittleEndian())
    return "the target is big-endian";
  if (F.hasFnAttribute("stackrealign") ||
      F.hasFnAttribute(Attribute::StackAlignment))
    return "the caller's stack may not be aligned";
  if (overalignsArguments(MF))
    return "an argument may need more alignment than the stack has";
  if (F.getAttributes().hasAttrSomewhere(Attribute::SwiftAsync) ||
      resizesArguments(MF))
    return "the function's convention asks more of its frame";
  if (hasThrowingAssembly(MF))
    return "an exception may leave the function's inline assembly";
  for (const MachineBasicBlock &MBB : MF)
    if (any_of(MBB.instrs(),
               std::mem_fn(&MachineInstr::isStackAligningInlineAsm)))
      return "inline assembly may call a function";
  return "";
}

/// Whether \p MI is the frame instruction that it seems to be, with plain
/// sizes.
static bool isPlainBound(const Context &C, const MachineInstr &MI) {
  return MI.getNumExplicitOperands() >= 2 &&
         all_of(MI.explicit_operands(),
                [](auto &MO) {
                  return MO.isImm() || (MO.isReg() && !MO.getReg());
                }) &&
         MI.getOperand(0).isImm() && MI.getOperand(1).isImm() &&
         isUInt<30>(MI.getOperand(0).getImm()) &&
         (!C.TII.isFrameSetup(MI) || !MI.getOperand(1).getImm());
}

/// Finds the call sequences, and what else names the registers of the frame.
static void findCallSequences(Context &C) {
  const oracle::Snapshot &Code = C.Code;
  BitVector Inside(Code.Instrs.size()), Seen(Code.Blocks.size());
  const targets::Description &Target = targets::Description::of(C.MF);
  bool IsPlain = true;
  Seen.set(0);
  for (SmallVector<std::pair<BlockId, bool>> Work{{0, false}}; !Work.empty();) {
    auto [B, IsInside] = Work.pop_back_val();
    // What the last call pops, until the end of its sequence has agreed.
    int64_t Popped = 0;
    for (InstrId I : Code.Blocks[B].instrs()) {
      const MachineInstr &MI = *C.Captured.Instrs[I];
      if (C.TII.isFrameInstr(MI)) {
        IsPlain &= isPlainBound(C, MI) && IsInside != C.TII.isFrameSetup(MI);
        IsInside = C.TII.isFrameSetup(MI);
        if (IsPlain && !IsInside &&
            std::max<int64_t>(MI.getOperand(1).getImm(), 0) !=
                std::exchange(Popped, 0))
          C.Stack.Refusal = "a callee pops its arguments";
        continue;
      }
      if (MI.isCall())
        Popped += Target.calleePops(MI);
      Inside[I] = IsInside;
      for (const MachineOperand &MO : MI.operands()) {
        if (!MO.isReg() || !MO.getReg().isPhysical() ||
            C.Bits.parts(MO.getReg()).empty())
          continue;
        CellId Cell = C.Bits.parts(MO.getReg()).front().Cell;
        if (!is_contained(C.Registers.watched(), Cell) ||
            (MO.isImplicit() &&
             (MI.isCall() || MI.isReturn() ||
              C.Opcodes[MI.getOpcode()].FindsOwnAddress) &&
             Cell == C.Stack.StackPointer))
          continue;
        IsPlain &= Cell != C.Stack.StackPointer || IsInside || MO.isUse();
        // A prologue sets no other reserved register, such as a thread pointer.
        if (MO.isUse() && !MI.isInlineAsm() && Cell != C.Stack.StackPointer &&
            !C.TRI.regsOverlap(MO.getReg(), C.TRI.getFrameRegister(C.MF)))
          continue;
        // What uses the stack unseen may hide a call.
        if (Cell != C.Stack.StackPointer || !IsInside ||
            (MO.isImplicit() && !C.Opcodes[MI.getOpcode()].Exact &&
             !C.Opcodes[MI.getOpcode()].CallsRuntime))
          C.Stack.Refusal =
              "the code names a register that the prologue may set";
      }
    }
    if (Popped)
      C.Stack.Refusal = "a callee pops its arguments";
    for (BlockId Succ : Code.Blocks[B].Succs)
      if (!Seen.test(Succ)) {
        Seen.set(Succ);
        Work.emplace_back(Succ, IsInside && !Code.Blocks[Succ].IsLandingPad);
      }
  }
  const MachineFrameInfo &Frame = C.MF.getFrameInfo();
  if (IsPlain && !Frame.hasVarSizedObjects() && !Frame.hasOpaqueSPAdjustment())
    C.InCallSequence = std::move(Inside);
  else
    C.Stack.Refusal = "the function moves the stack pointer by itself";
}

/// An overflowing array must meet the guard before anything else.
static bool guardsArrays(const MachineFrameInfo &Frame) {
  return !Frame.hasStackProtectorIndex() ||
         all_of(seq(Frame.getObjectIndexEnd()), [&](int Index) {
           return Frame.isDeadObjectIndex(Index) ||
                  Frame.getObjectSSPLayout(Index) ==
                      MachineFrameInfo::SSPLK_None ||
                  Frame.getObjectOffset(Index) <=
                      Frame.getObjectOffset(Frame.getStackProtectorIndex());
         });
}

static void describeSlots(Context &C) {
  const MachineFrameInfo &Frame = C.MF.getFrameInfo();
  C.Stack.Size = Frame.getStackSize();
  for (int Index : seq(Frame.getObjectIndexBegin(), Frame.getObjectIndexEnd()))
    if (!Frame.isDeadObjectIndex(Index) && Frame.isSpillSlotObjectIndex(Index))
      C.Stack.Slots.push_back(
          {Index, uint64_t(Frame.getObjectSize(Index)),
           Frame.getObjectAlign(Index).value(), Frame.getObjectOffset(Index),
           any_of(
               Frame.getCalleeSavedInfo(), [&](const CalleeSavedInfo &Saved) {
                 return !Saved.isSpilledToReg() && Saved.getFrameIdx() == Index;
               })});
  if (!guardsArrays(Frame))
    C.Stack.Refusal = "an array lies above the stack protector";
}

void describeFrame(Context &C) {
  describeObjects(C);
  FrameRules &Stack = C.Stack;
  Stack.IsLaidOut = C.Code.HasFrame;
  Stack.HasFunclets = hasFunclets(C.MF);
  const TargetFrameLowering &Lowering = *C.MF.getSubtarget().getFrameLowering();
  RegisterParts Pointer =
      C.StackPointer ? C.Bits.parts(C.StackPointer) : RegisterParts();
  if (Pointer.size() != 1 ||
      C.Out.width(Pointer[0].Cell) !=
          C.MF.getDataLayout().getPointerSizeInBits() ||
      targets::Description::of(C.MF).isGeneric()) {
    Stack.Refusal = "the target's frames are not described";
    return;
  }
  Stack.Refusal = findRefusal(C.MF);
  describeSigning(C);
  Stack.StackPointer = Pointer[0].Cell;
  Stack.StackPointerResult = implicitResultOffset(Stack.StackPointer);
  Stack.ReturnAddressSize = -Lowering.getOffsetOfLocalArea();
  Stack.CallAlignment = Lowering.getStackAlign().value();
  Stack.LeastAlignment = Lowering.getTransientStackAlign().value();
  Stack.MostAlignment = C.MF.getFrameInfo().getMaxAlign().value();
  const Function &F = C.MF.getFunction();
  if (demands(F, "probe-stack"))
    Stack.UnprobedSize = unprobedSize(F);
  if (!F.hasFnAttribute(Attribute::NoRedZone) &&
      F.getCallingConv() != CallingConv::Win64 &&
      !C.MF.getFrameInfo().adjustsStack() &&
      none_of(C.Code.Instrs,
              [](const oracle::Instr &I) { return I.IsCall && !I.IsReturn; }))
    Stack.RedZone = C.Bits.RedZone;
  if (!C.Code.HasFrame)
    return findCallSequences(C);
  describeSlots(C);
  describeUnwinding(C);
}

void endCallSequence(Context &C) {
  if (!C.InCallSequence.empty())
    C.Out.write(
        C.Stack.StackPointer, 0,
        C.Out.terms().value(C.Out.program().initial(C.Stack.StackPointer)));
}

bool lowerCallFrame(Context &C) {
  const MachineInstr &MI = *C.Captured.Instrs[C.Current];
  if (C.InCallSequence.empty() || !C.TII.isFrameInstr(MI))
    return false;
  uint64_t Size = MI.getOperand(0).getImm();
  SmallString<32> Text;
  C.Out.add({.Does = Effect::Other,
             .Marks = Marker::CallFrame,
             .Payload = internLabel(("bound " + Twine(MI.getOpcode()) + " " +
                                     Twine(Size) + " " +
                                     Twine(MI.getOperand(1).getImm()))
                                        .toStringRef(Text))});
  // What it becomes may overwrite the flags.
  if (is_contained(MI.getDesc().implicit_defs(), C.Bits.Flags.id()))
    C.Registers.forget(C.Bits.parts(C.Bits.Flags));
  if (!C.TII.isFrameSetup(MI)) {
    endCallSequence(C);
    return true;
  }

  Text.clear();
  uint64_t Label = internLabel(("arguments " + Twine(Size)).toStringRef(Text));
  C.Stack.addArea({Label, Size});
  Graph &G = C.Out.terms();
  uint16_t Width = C.Out.width(C.Stack.StackPointer);
  Value Pointer = G.value(
      {C.Out.add({.Kind = Op::Symbol, .IsOpaque = true, .Payload = Label}), 0,
       Width});
  // Only x86 has a third size, that of its pushes.
  if (MI.getNumExplicitOperands() == 3 && MI.getOperand(2).getImm())
    Pointer =
        C.Out.compute(Op::Add, Width,
                      {Pointer, G.constant(MI.getOperand(2).getImm(), Width)});
  C.Out.write(C.Stack.StackPointer, 0, Pointer);
  return true;
}

} // namespace regproof::prover
