#include "execute/finish/Finish.h"
#include "compat/Passes.h"
#include "execute/finish/Assign.h"
#include "execute/finish/Edits.h"
#include "execute/finish/Surveyor.h"
#include "execute/finish/Symbols.h"
#include "targets/Opcodes.h"
#include "targets/Registers.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/CodeGen/MachineFunctionPass.h"
#include "llvm/CodeGen/Passes.h"
#include "llvm/CodeGen/RegAllocRegistry.h"
#include "llvm/CodeGen/TargetFrameLowering.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/DiagnosticPrinter.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace regproof::execute {

namespace {

/// Keeps the passes that it is given, in place of running them.
struct PassList final : legacy::PassManagerBase {
  std::vector<Pass *> All;
  void add(Pass *P) override { All.push_back(P); }
};

struct CallbackPass final : MachineFunctionPass {
  static inline char ID;
  std::function<void()> Run;

  explicit CallbackPass(std::function<void()> Run)
      : MachineFunctionPass(ID), Run(std::move(Run)) {}
  bool runOnMachineFunction(MachineFunction &) override {
    // A pass may have added functions, such as thunks.
    if (Run)
      std::exchange(Run, {})();
    return true;
  }
};

} // namespace

/// Of the unoptimized pipeline, what no code needs in order to run.
constexpr StringLiteral Needless =
    "localstackalloc machineverifier *debug* fentry-insert xray-* kcfi "
    "patchable-function machine-sanmd stack-frame-layout cfi-* pseudo-probe-*";

static StringRef nameOf(const Pass &P) {
  const PassInfo *Info = Pass::lookupPassInfo(P.getPassID());
  return Info ? Info->getPassArgument() : "";
}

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

/// The names of the opcodes in \p MF.
static Expected<StringSet<>> opcodesOf(const MachineFunction &MF,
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
  return Names;
}

static BackendPart partNeededBy(const MachineFunction &MF) {
  const MachineRegisterInfo &MRI = MF.getRegInfo();
  if (MF.getFrameInfo().isCalleeSavedInfoValid())
    return BackendPart::Late;
  if (all_of(seq(MRI.getNumVirtRegs()), [&](unsigned Index) {
        return MRI.reg_empty(Register::index2VirtReg(Index));
      }))
    return BackendPart::Framing;
  return MRI.isSSA() ? BackendPart::SSA : BackendPart::Allocation;
}

static bool hasInstr(const MachineFunction &MF,
                     function_ref<bool(const MachineInstr &)> Test) {
  return any_of(MF, [&](const MachineBasicBlock &MBB) {
    return any_of(MBB.instrs(), Test);
  });
}

/// Whether the frame would be laid out as if \p MF pushed no arguments.
static bool forgetsPushes(const MachineFunction &MF) {
  const targets::OpcodeTable Opcodes(MF);
  return !MF.getFrameInfo().isCalleeSavedInfoValid() &&
         hasInstr(MF,
                  [&](auto &MI) { return Opcodes[MI.getOpcode()].Pushes; }) &&
         MF.getSubtarget().getFrameLowering()->hasReservedCallFrame(MF);
}

static bool isSpared(StringRef Pass, const StringSet<> &Opcodes,
                     const targets::RunDriver &Driver) {
  return targets::matches(Pass, Needless) ||
         any_of(Driver.Spared, [&](const targets::SparedPass &Row) {
           return targets::matches(Pass, Row.Names) &&
                  any_of(Opcodes.keys(), [&](StringRef Opcode) {
                    return targets::matches(Opcode, Row.Leaves);
                  });
         });
}

/// Those of the user would shape this pipeline too.
static void resetOptions(MachineFunction &MF) {
  for (StringRef Name : {"start-before", "start-after", "stop-before",
                         "stop-after", "regalloc", "optimize-regalloc"})
    cl::getRegisteredOptions()[Name]->reset();
  RegisterRegAlloc::setDefault(createFastRegisterAllocator);
  const_cast<TargetMachine &>(
      static_cast<const TargetMachine &>(MF.getTarget()))
      .setOptLevel(CodeGenOptLevel::None);
  // Only the plain handler heeds a callback.
  LLVMContext &Context = MF.getFunction().getContext();
  Context.setDiagnosticHandler(std::make_unique<DiagnosticHandler>());
  Context.setDiagnosticHandlerCallBack([](const DiagnosticInfo *Info, void *) {
    if (Info->getSeverity() != DS_Error)
      return;
    std::string Text;
    raw_string_ostream OS(Text);
    DiagnosticPrinterRawOStream Printer(OS);
    Info->print(Printer);
    report_fatal_error(Twine(Text), /*gen_crash_diag=*/false);
  });
}

/// Adds what \p MF still needs of \p Pipeline to \p Passes.
static void addNeeded(ArrayRef<Pass *> Pipeline, MachineFunction &MF,
                      const StringSet<> &Opcodes, Surveyor &Marks,
                      Object &Result, legacy::PassManager &Passes) {
  auto LastCalled = [&](StringRef Name) {
    return *find_if(reverse(Pipeline),
                    [&](Pass *P) { return nameOf(*P) == Name; });
  };
  const Pass *Allocator = LastCalled("regallocfast");
  BackendPart Needs = Result.Outside.Needs, Now = BackendPart::SSA;
  for (Pass *P : Pipeline) {
    StringRef Name = nameOf(*P);
    if (P->getPassID() == &PHIEliminationID)
      Now = BackendPart::Allocation;
    bool IsIdle = P->getPassID() == &PHIEliminationID &&
                  !hasInstr(MF, std::mem_fn(&MachineInstr::isPHI));
    if (P->getAsImmutablePass()) {
      Passes.add(P);
    } else if (Now >= Needs && !isSpared(Name, Opcodes, Result.On.Driver)) {
      if (!IsIdle && !Name.empty())
        Result.Passes.push_back(Name.str());
      Passes.add(P);
      if (P->getPassID() == &TwoAddressInstructionPassID)
        Passes.add(new CallbackPass([&] {
          if (assignIfUnspillable(MF))
            return;
          loadUndefinedValues(MF);
          dropUnreadLiveIns(MF);
        }));
    }
    if (P == Allocator) {
      Now = BackendPart::Framing;
      Passes.add(new CallbackPass([&] { Marks.addStops(); }));
    } else if (P->getPassID() == &PrologEpilogCodeInserterID) {
      Now = BackendPart::Late;
      if (const targets::RunDriver &Driver = Result.On.Driver;
          Driver.NeedsMender && hasInstr(MF, Driver.NeedsMender)) {
        Result.Passes.push_back(Driver.Mender.str());
        Passes.add(Pass::lookupPassInfo(Driver.Mender)->createPass());
      }
    }
  }
  Passes.add(new CallbackPass([&, Depends = dependsOnFrameSize(MF)] {
    Result.Outside.SeenFrameSize =
        Depends ? MF.getFrameInfo().getStackSize() : 0;
    Marks.addLabels();
  }));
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
  Expected<StringSet<>> Opcodes = opcodesOf(MF, Result.On.Driver);
  if (!Opcodes)
    return Opcodes.takeError();
  resetOptions(MF);
  bool IsSelecting = !MF.getRegInfo().reservedRegsFrozen();
  if (IsSelecting)
    MF.getRegInfo().freezeReservedRegs();
  if (forgetsPushes(MF))
    return createStringError(
        "MIR does not say that calls push their arguments");
  Surveyor Marks(MF, C, Result);
  makePlain(MF, Assignment);
  Result.Outside.Needs = partNeededBy(MF);
  // The passes that would have said so are left out, and later ones assert it.
  using Property = MachineFunctionProperties::Property;
  if (Result.Outside.Needs >= BackendPart::Framing)
    MF.getProperties().set(Property::NoVRegs).set(Property::NoPHIs);
  if (Only) {
    const MachineInstr *Copy = isolate(MF, *C.Instrs[Only.Parent]);
    if (!Copy)
      return createStringError("its operands have too few registers");
    Marks.noteProbe(*Copy, Only.Index);
  }
  Result.Locals = settleLocals(MF);
  // Nothing is freed here, since the function has another owner.
  auto &Own = *new Module("", MF.getFunction().getContext());
  moveInto(Own, MF, Result.Name);
  Own.setModuleInlineAsm(driverText(Result.On.Driver));

  auto &Machine = compat::forCodeGen(const_cast<TargetMachine &>(
      static_cast<const TargetMachine &>(MF.getTarget())));
  auto &Passes = *new legacy::PassManager;
  Passes.add(new TargetLibraryInfoWrapperPass(Machine.getTargetTriple()));
  compat::addRuntimeLibrary(Passes, Machine);
  PassList Pipeline;
  TargetPassConfig *Config = Machine.createPassConfig(Pipeline);
  Passes.add(Config);
  auto *Code = new MachineModuleInfoWrapperPass(&Machine, &MF.getContext());
  Code->getMMI().insertFunction(MF.getFunction(),
                                std::unique_ptr<MachineFunction>(&MF));
  Passes.add(Code);
  if (IsSelecting || hasInstr(MF, [](const MachineInstr &MI) {
        return MI.usesCustomInsertionHook();
      }))
    Pipeline.add(Pass::createPass(&FinalizeISelID));
  Config->addMachinePasses();
  Config->setInitialized();
  addNeeded(Pipeline.All, MF, *Opcodes, Marks, Result, Passes);

  SmallString<0> Bytes;
  raw_svector_ostream OS(Bytes);
  if (Machine.addAsmPrinter(Passes, OS, nullptr, CodeGenFileType::ObjectFile,
                            MF.getContext()))
    return createStringError("this LLVM cannot write an object file");
  Passes.run(Own);
  Result.Elf = Bytes.str();
  return defineSymbols(Result.Elf);
}

} // namespace regproof::execute
