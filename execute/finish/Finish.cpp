#include "execute/finish/Finish.h"
#include "execute/finish/Assign.h"
#include "execute/finish/Edits.h"
#include "execute/finish/Remainder.h"
#include "execute/finish/Surveyor.h"
#include "execute/finish/Symbols.h"
#include "targets/Opcodes.h"
#include "targets/Registers.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/CodeGen/TargetFrameLowering.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace regproof::execute {

/// Whether \p MF reads the stack pointer, other than to pass arguments, while
/// its frame is still ours to lay out. The two sides' frames may differ in
/// size.
static bool dependsOnFrameSize(const MachineFunction &MF) {
  const TargetSubtargetInfo &Subtarget = MF.getSubtarget();
  Register Pointer = targets::stackPointerOf(MF);
  const TargetInstrInfo &TII = *Subtarget.getInstrInfo();
  if (MF.getFrameInfo().isCalleeSavedInfoValid())
    return false;
  auto IsPointer = [&](const MachineOperand &MO) {
    return MO.isReg() && MO.isUse() && MO.getReg() &&
           Subtarget.getRegisterInfo()->regsOverlap(MO.getReg(), Pointer);
  };
  for (const MachineBasicBlock &MBB : MF) {
    bool InCall = MBB.getCallFrameSize();
    for (const MachineInstr &MI : MBB.instrs())
      if (TII.isFrameInstr(MI))
        InCall = TII.isFrameSetup(MI);
      else if (!InCall && !MI.isDebugInstr() &&
               any_of(MI.explicit_operands(), IsPointer))
        return true;
  }
  return false;
}

/// Whether assembly is empty, and has no result that would then be garbage.
static bool isMereBarrier(const MachineInstr &Asm) {
  return StringRef(Asm.getOperand(0).getSymbolName()).trim().empty() &&
         all_of(Asm.all_defs(), [](const MachineOperand &Def) {
           return Def.isTied() || Def.isDead() ||
                  (Def.isImplicit() && Def.isEarlyClobber());
         });
}

static Error checkRunnable(const MachineFunction &MF,
                           const targets::RunDriver &Driver) {
  const TargetInstrInfo &TII = *MF.getSubtarget().getInstrInfo();
  targets::OpcodeTable Facts(MF);
  StringSet<> Names;
  for (const MachineBasicBlock &MBB : MF)
    for (const MachineInstr &MI : MBB.instrs()) {
      if (MI.isPreISelOpcode())
        return createStringError("its instructions are not selected yet");
      if (MI.isInlineAsm() && !isMereBarrier(MI))
        return createStringError("it has inline assembly");
      if (Facts[MI.getOpcode()].ReturnsTwice)
        return createStringError("it stores an address in its own code");
      if (any_of(MI.explicit_uses(), [&](const MachineOperand &MO) {
            return MO.isReg() && MO.isUndef() &&
                   Facts[MI.getOpcode()].listLength(MO.getOperandNo()) > 1;
          }))
        return createStringError(
            "it is not clear how much of a list is undefined");
      StringRef Name = TII.getName(MI.getOpcode());
      if (!Names.insert(Name).second)
        continue;
      if (targets::matches(Name, Driver.AsksSystem))
        return createStringError("it makes a system call");
      for (auto [Opcodes, Reason] : Driver.Refused)
        if (targets::matches(Name, Opcodes))
          return createStringError(Reason);
    }
  return Error::success();
}

/// Whether the frame would be laid out as if \p MF pushed no arguments.
static bool forgetsPushes(const MachineFunction &MF) {
  const targets::OpcodeTable Opcodes(MF);
  return !MF.getFrameInfo().isCalleeSavedInfoValid() &&
         hasInstr(MF,
                  [&](auto &MI) { return Opcodes[MI.getOpcode()].Pushes; }) &&
         MF.getSubtarget().getFrameLowering()->hasReservedCallFrame(MF);
}

static std::string driverText(const targets::RunDriver &Driver) {
  using namespace addresses;
  return formatv(".set shared, {0}\n.set shared_size, {1}\n.set commands, {2}\n"
                 ".set thread, {3}\n"
                 ".section .tbss,\"awT\",%nobits\n.balign 64\n.skip 64\n"
                 ".text\n.weak regproof_start, regproof_handler\n{4}",
                 Shared.Begin, Shared.size(), Commands, Thread,
                 Driver.Assembly);
}

Error finish(MachineFunction &MF, const oracle::Capture &C,
             const VirtRegMap *Assignment, oracle::OperandRef Only,
             Object &Result) {
  if (Error E = checkRunnable(MF, Result.On.Driver))
    return E;
  Remainder Rest(MF, Result.On.Driver);
  if (forgetsPushes(MF))
    return createStringError(
        "MIR does not say that calls push their arguments");
  Surveyor Marks(MF, C, Result);
  Result.Outside.Needs = Rest.simplify(Assignment);
  if (Only) {
    const MachineInstr *Copy = isolate(MF, *C.Instrs[Only.Parent]);
    if (!Copy)
      return createStringError("its operands have too few registers");
    Marks.noteProbe(*Copy, Only.Index);
  }
  Result.Outside.HasAlloca = MF.getFrameInfo().hasVarSizedObjects();
  Result.Locals = settleLocals(MF);
  // Nothing is freed here, since the function has another owner.
  auto &Own = *new Module("", MF.getFunction().getContext());
  moveInto(Own, MF, Result.Name);
  Own.setModuleInlineAsm(driverText(Result.On.Driver));

  Rest.AfterAllocation = [&] { Marks.addStops(); };
  Rest.BeforeEmission = [&, Depends = dependsOnFrameSize(MF)] {
    Result.Outside.SeenFrameSize =
        Depends ? MF.getFrameInfo().getStackSize() : 0;
    Marks.addLabels();
  };
  if (Error E =
          Rest.emit(Own, CodeGenFileType::ObjectFile).moveInto(Result.Elf))
    return E;
  Result.Passes = std::move(Rest.Run);
  return defineSymbols(Result.Elf);
}

} // namespace regproof::execute
