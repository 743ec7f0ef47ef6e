#include "execute/finish/Remainder.h"
#include "compat/Passes.h"
#include "execute/finish/Assign.h"
#include "execute/finish/Edits.h"
#include "targets/Patterns.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/CodeGen/MachineFunctionPass.h"
#include "llvm/CodeGen/Passes.h"
#include "llvm/CodeGen/RegAllocRegistry.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/DiagnosticPrinter.h"
#include "llvm/Support/CommandLine.h"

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

TargetMachine &machineOf(const MachineFunction &MF) {
  return const_cast<TargetMachine &>(
      static_cast<const TargetMachine &>(MF.getTarget()));
}

bool hasInstr(const MachineFunction &MF,
              function_ref<bool(const MachineInstr &)> Test) {
  return any_of(MF, [&](const MachineBasicBlock &MBB) {
    return any_of(MBB.instrs(), Test);
  });
}

void onError(LLVMContext &Context,
             std::function<void(const std::string &)> &Report) {
  // Only the plain handler heeds a callback.
  Context.setDiagnosticHandler(std::make_unique<DiagnosticHandler>());
  Context.setDiagnosticHandlerCallBack(
      [](const DiagnosticInfo *Info, void *Receiver) {
        if (Info->getSeverity() != DS_Error)
          return;
        std::string Text;
        raw_string_ostream OS(Text);
        DiagnosticPrinterRawOStream Printer(OS);
        Info->print(Printer);
        (*static_cast<decltype(&Report)>(Receiver))(Text);
      },
      &Report);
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
  machineOf(MF).setOptLevel(CodeGenOptLevel::None);
  static std::function<void(const std::string &)> Die = [](auto &Text) {
    report_fatal_error(Twine(Text), /*gen_crash_diag=*/false);
  };
  onError(MF.getFunction().getContext(), Die);
}

Remainder::Remainder(MachineFunction &MF, const targets::RunDriver &Driver)
    : MF(MF), Driver(Driver),
      IsSelecting(!MF.getRegInfo().reservedRegsFrozen()) {
  for (const MachineBasicBlock &MBB : MF)
    for (const MachineInstr &MI : MBB.instrs())
      Opcodes.insert(MF.getSubtarget().getInstrInfo()->getName(MI.getOpcode()));
  resetOptions(MF);
  if (IsSelecting)
    MF.getRegInfo().freezeReservedRegs();
}

BackendPart Remainder::simplify(const VirtRegMap *Assignment) {
  makePlain(MF, Assignment);
  Needs = partNeededBy(MF);
  // The passes that would have said so are left out, and later ones assert it.
  using Property = MachineFunctionProperties::Property;
  if (Needs >= BackendPart::Framing)
    MF.getProperties().set(Property::NoVRegs).set(Property::NoPHIs);
  return Needs;
}

/// Adds what the function still needs of \p Pipeline to \p Passes.
void Remainder::addNeeded(ArrayRef<Pass *> Pipeline,
                          legacy::PassManager &Passes) {
  auto LastCalled = [&](StringRef Name) {
    return *find_if(reverse(Pipeline),
                    [&](Pass *P) { return nameOf(*P) == Name; });
  };
  const Pass *Allocator = LastCalled("regallocfast");
  BackendPart Now = BackendPart::SSA;
  for (Pass *P : Pipeline) {
    StringRef Name = nameOf(*P);
    if (P->getPassID() == &PHIEliminationID)
      Now = BackendPart::Allocation;
    bool IsIdle = P->getPassID() == &PHIEliminationID &&
                  !hasInstr(MF, std::mem_fn(&MachineInstr::isPHI));
    if (P->getAsImmutablePass()) {
      Passes.add(P);
    } else if (Now >= Needs && !isSpared(Name, Opcodes, Driver)) {
      if (!IsIdle && !Name.empty())
        Run.push_back(Name.str());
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
      Passes.add(new CallbackPass(AfterAllocation));
    } else if (P->getPassID() == &PrologEpilogCodeInserterID) {
      Now = BackendPart::Late;
      if (Driver.NeedsMender && hasInstr(MF, Driver.NeedsMender)) {
        Run.push_back(Driver.Mender.str());
        Passes.add(Pass::lookupPassInfo(Driver.Mender)->createPass());
      }
    }
  }
  Passes.add(new CallbackPass(BeforeEmission));
}

Expected<std::string> Remainder::emit(Module &Own, CodeGenFileType As) {
  auto &Machine = compat::forCodeGen(machineOf(MF));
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
  addNeeded(Pipeline.All, Passes);

  auto &Bytes = *new SmallString<0>;
  auto &OS = *new raw_svector_ostream(Bytes);
  if (Machine.addAsmPrinter(Passes, OS, nullptr, As, MF.getContext()))
    return createStringError("this LLVM cannot write such a file");
  Passes.run(Own);
  return std::string(Bytes);
}

} // namespace regproof::execute
