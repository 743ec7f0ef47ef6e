#include "harness/input/Machine.h"
#include "compat/CodeGen.h"
#include "harness/engine/Passes.h"
#include "harness/input/RunLine.h"
#include "harness/targets/Registers.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/CodeGen/CommandFlags.h"
#include "llvm/InitializePasses.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/PassRegistry.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Target/TargetMachine.h"
#include "llvm/TargetParser/Host.h"

using namespace llvm;

namespace regproof::harness {

void initializeLLVM() {
  static codegen::RegisterCodeGenFlags Flags;
  InitializeAllTargets();
  InitializeAllTargetMCs();
  PassRegistry &Registry = *PassRegistry::getPassRegistry();
  initializeCore(Registry);
  initializeCodeGen(Registry);
  initializeGlobalISel(Registry);
  initializeScalarOpts(Registry);
  initializeTransformUtils(Registry);
  registerEnginePasses();
}

MachineChoice withCodeGenFlags(MachineChoice Given) {
  Given.Arch = codegen::getMArch();
  Given.CPU = codegen::getCPUStr();
  Given.Features = codegen::getFeaturesStr();
  return Given;
}

static bool isSameBackend(const Triple &A, const Triple &B) {
  return Triple::getArchTypePrefix(A.getArch()) ==
         Triple::getArchTypePrefix(B.getArch());
}

MachineChoice withRunLine(MachineChoice Given, StringRef Text) {
  for (const Command &Llc : llcCommands(Text)) {
    std::string RunTriple = Llc.value("mtriple");
    if (Given.Triple.empty() && Given.Arch.empty()) {
      Given.Triple = RunTriple;
      Given.Arch = Llc.value("march");
    } else if (!RunTriple.empty() &&
               !isSameBackend(Triple(Given.Triple), Triple(RunTriple))) {
      continue;
    }
    if (Given.CPU.empty())
      Given.CPU = Llc.value("mcpu");
    if (Given.Features.empty())
      Given.Features = join(Llc.values("mattr"), ",");
    break;
  }
  return Given;
}

Expected<std::unique_ptr<TargetMachine>>
createMachine(const MachineChoice &Choice, StringRef ModuleTriple) {
  // As in llc, a module's own triple is taken as it is.
  std::string Name = Choice.Triple.empty() ? ModuleTriple.str()
                                           : Triple::normalize(Choice.Triple);
  if (Name.empty())
    Name = Choice.DefaultTriple.empty() ? sys::getDefaultTargetTriple()
                                        : Choice.DefaultTriple;
  Triple TT(Name);
  std::string Why;
  const Target *Backend = TargetRegistry::lookupTarget(Choice.Arch, TT, Why);
  if (!Backend)
    return createStringError("unknown target '" +
                             (Choice.Arch.empty() ? Name : Choice.Arch) +
                             "': this LLVM has no backend for it");
  if (!isSupported(TT))
    return createStringError("unsupported target '" + TT.str() +
                             "': regproof knows x86, AArch64 and ARM");
  return std::unique_ptr<TargetMachine>(Backend->createTargetMachine(
      compat::asArgument(TT), Choice.CPU, Choice.Features,
      codegen::InitTargetOptionsFromCodeGenFlags(TT),
      codegen::getExplicitRelocModel(), codegen::getExplicitCodeModel(),
      Choice.Level));
}

} // namespace regproof::harness
