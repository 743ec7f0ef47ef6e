#include "harness/input/Machine.h"
#include "compat/CodeGen.h"
#include "compat/Subtarget.h"
#include "engine/passes/Passes.h"
#include "harness/input/LLVMOptions.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/CodeGen/CommandFlags.h"
#include "llvm/InitializePasses.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/PassRegistry.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Target/TargetMachine.h"
#include "llvm/TargetParser/Host.h"
#include "llvm/TargetParser/SubtargetFeature.h"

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
  initializeVectorization(Registry);
  engine::registerEnginePasses();
  noteBuiltInOptions();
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

/// The features that llc makes of -mcpu and -mattr, each with its sign.
static std::string featuresOf(const Command &Llc) {
  SubtargetFeatures Features;
  if (Llc.value("mcpu") == "native")
    for (const auto &[Name, IsEnabled] : sys::getHostCPUFeatures())
      Features.AddFeature(Name, IsEnabled);
  for (StringRef List : Llc.values("mattr"))
    for (StringRef Feature : split(List, ','))
      Features.AddFeature(Feature);
  return Features.getString();
}

MachineChoice withCommand(MachineChoice Given, const Command &Llc) {
  if (Given.Triple.empty() && Given.Arch.empty()) {
    Given.Triple = Llc.value("mtriple");
    Given.Arch = Llc.value("march");
  }
  if (std::string CPU = Llc.value("mcpu"); Given.CPU.empty())
    Given.CPU = CPU == "native" ? sys::getHostCPUName().str() : CPU;
  if (Given.Features.empty())
    Given.Features = featuresOf(Llc);
  for (StringRef Word : reverse(Llc.Words))
    if (StringRef Level = Word.ltrim('-');
        !Given.Level && Word.starts_with("-") && Level.consume_front("O") &&
        Level.ltrim('=').size() == 1)
      Given.Level = CodeGenOpt::parseLevel(Level.back());
  if (std::string Apart = Llc.value("O"); !Given.Level && Apart.size() == 1)
    Given.Level = CodeGenOpt::parseLevel(Apart.front());
  Given.IsFinal = true;
  return Given;
}

/// Those of \p All that are for the architecture of \p Given.
static std::vector<Command> suitedTo(const MachineChoice &Given,
                                     std::vector<Command> All) {
  if (!Given.Triple.empty())
    erase_if(All, [&](const Command &Run) {
      std::string Named = Run.value("mtriple");
      return !Named.empty() &&
             !isSameBackend(Triple(Given.Triple), Triple(Named));
    });
  return All;
}

std::vector<Command> commandsFor(const MachineChoice &Given, StringRef Text) {
  return suitedTo(Given, llcCommands(Text));
}

MachineChoice withRunLine(MachineChoice Given, StringRef Text) {
  std::optional<CodeGenOptLevel> Level = Given.Level;
  std::vector<Command> Llc = commandsFor(Given, Text);
  if (!Given.IsFinal && !Llc.empty())
    Given = withCommand(Given, Llc.front());
  // A module that opt has written carries its target on to llc.
  if (std::vector<Command> Opt = suitedTo(Given, runCommands(Text, "opt"));
      !Opt.empty() && (Llc.empty() || !Llc.front().Obstacle.empty()))
    Given = withCommand(Given, Opt.front());
  Given.Level = Level;
  return Given;
}

static bool hasFeature(const MCSubtargetInfo &Info, StringRef Name) {
  return any_of(Info.getAllProcessorFeatures(),
                [&](const SubtargetFeatureKV &F) {
                  return Name == compat::featureName(F);
                });
}

static std::unique_ptr<MCSubtargetInfo> defaultSubtarget(const Target &Backend,
                                                         const Triple &TT) {
  return std::unique_ptr<MCSubtargetInfo>(compat::createSubtarget(Backend, TT));
}

bool isSubtargetFeature(StringRef Name) {
  return any_of(TargetRegistry::targets(), [&](const Target &Backend) {
    Triple TT;
    TT.setArch(Triple::getArchTypeForLLVMName(Backend.getName()));
    if (TT.getArch() == Triple::UnknownArch)
      return false;
    std::unique_ptr<MCSubtargetInfo> Info = defaultSubtarget(Backend, TT);
    return Info && hasFeature(*Info, Name);
  });
}

static Error checkSubtarget(const Target &Backend, const Triple &TT,
                            const MachineChoice &Choice) {
  if (Choice.CPU.empty() && Choice.Features.empty())
    return Error::success();
  std::unique_ptr<MCSubtargetInfo> Info = defaultSubtarget(Backend, TT);
  if (!Choice.CPU.empty() && !Info->isCPUStringValid(Choice.CPU))
    return createStringError("-mcpu: '" + Choice.CPU +
                             "' is not a processor of " + TT.str());
  SubtargetFeatures Features(Choice.Features);
  for (StringRef Signed : Features.getFeatures())
    if (StringRef Name = SubtargetFeatures::StripFlag(Signed);
        !hasFeature(*Info, Name))
      return createStringError("-mattr: '" + Name + "' is not a feature of " +
                               TT.str());
  return Error::success();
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
  if (!Backend->hasTargetMachine())
    return createStringError("this LLVM cannot generate code for '" + TT.str() +
                             "'");
  if (Error E = checkSubtarget(*Backend, TT, Choice))
    return E;
  std::unique_ptr<TargetMachine> Machine(Backend->createTargetMachine(
      compat::asArgument(TT), Choice.CPU, Choice.Features,
      codegen::InitTargetOptionsFromCodeGenFlags(TT),
      codegen::getExplicitRelocModel(), codegen::getExplicitCodeModel(),
      Choice.Level.value_or(CodeGenOptLevel::Default)));
  if (std::optional<uint64_t> Size = codegen::getExplicitLargeDataThreshold())
    Machine->setLargeDataThreshold(*Size);
  return Machine;
}

} // namespace regproof::harness
