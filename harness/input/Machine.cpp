#include "harness/input/Machine.h"
#include "compat/CodeGen.h"
#include "engine/passes/Passes.h"
#include "targets/Registers.h"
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
  engine::registerEnginePasses();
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

MachineChoice withCommand(MachineChoice Given, const Command &Llc) {
  if (Given.Triple.empty() && Given.Arch.empty()) {
    Given.Triple = Llc.value("mtriple");
    Given.Arch = Llc.value("march");
  }
  if (Given.CPU.empty())
    Given.CPU = Llc.value("mcpu");
  if (Given.Features.empty())
    Given.Features = join(Llc.values("mattr"), ",");
  for (StringRef Word : reverse(Llc.Words))
    if (StringRef Level = Word.ltrim('-');
        !Given.Level && Word.starts_with("-") && Level.consume_front("O") &&
        Level.ltrim('=').size() == 1)
      Given.Level = CodeGenOpt::parseLevel(Level.back());
  Given.IsFinal = true;
  return Given;
}

std::vector<Command> commandsFor(const MachineChoice &Given, StringRef Text) {
  std::vector<Command> All = llcCommands(Text);
  if (!Given.Triple.empty())
    erase_if(All, [&](const Command &Llc) {
      std::string Named = Llc.value("mtriple");
      return !Named.empty() &&
             !isSameBackend(Triple(Given.Triple), Triple(Named));
    });
  return All;
}

MachineChoice withRunLine(MachineChoice Given, StringRef Text) {
  std::vector<Command> All = commandsFor(Given, Text);
  if (Given.IsFinal || All.empty())
    return Given;
  MachineChoice Chosen = withCommand(Given, All.front());
  Chosen.Level = Given.Level;
  return Chosen;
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
  if (!targets::isSupported(TT))
    return createStringError("unsupported target '" + TT.str() +
                             "': regproof knows x86, AArch64 and ARM");
  return std::unique_ptr<TargetMachine>(Backend->createTargetMachine(
      compat::asArgument(TT), Choice.CPU, Choice.Features,
      codegen::InitTargetOptionsFromCodeGenFlags(TT),
      codegen::getExplicitRelocModel(), codegen::getExplicitCodeModel(),
      Choice.Level.value_or(CodeGenOptLevel::Default)));
}

} // namespace regproof::harness
