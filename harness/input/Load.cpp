#include "harness/input/Load.h"
#include "compat/CodeGen.h"
#include "compat/Flags.h"
#include "harness/input/Hints.h"
#include "harness/input/MirText.h"
#include "harness/input/RunLine.h"
#include "targets/Registers.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/CodeGen/CommandFlags.h"
#include "llvm/CodeGen/MIRParser/MIRParser.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/DiagnosticPrinter.h"
#include "llvm/IR/Verifier.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Target/TargetLoweringObjectFile.h"

using namespace llvm;

namespace regproof::harness {

void onLLVMError(LLVMContext &Context,
                 std::function<void(const DiagnosticInfo &)> Handle) {
  struct Handler : DiagnosticHandler {
    std::function<void(const DiagnosticInfo &)> Handle;
    bool handleDiagnostics(const DiagnosticInfo &Info) override {
      if (Info.getSeverity() == DS_Error)
        Handle(Info);
      return true;
    }
  };
  auto New = std::make_unique<Handler>();
  New->Handle = std::move(Handle);
  Context.setDiagnosticHandler(std::move(New));
}

std::string messageOf(const DiagnosticInfo &Info) {
  std::string Message;
  raw_string_ostream OS(Message);
  DiagnosticPrinterRawOStream Printer(OS);
  Info.print(Printer);
  return StringRef(Message).trim().str();
}

namespace {

class Loader {
public:
  Loader(const Source &From, const MachineChoice &Given)
      : From(From), Choice(withRunLine(Given, From.text())) {
    Out.Context = std::make_unique<LLVMContext>();
    Out.IsMir = From.Is == Source::MIR;
  }

  Expected<LoadedModule> load();

private:
  Error loadIR();
  Error loadMir();
  /// The parsers call this with the module's triple, before they need a layout.
  std::optional<std::string> chooseMachine(StringRef ModuleTriple);
  /// Readies the parsed module for code generation.
  Error adoptModule();
  void noteError(const Twine &Message, unsigned Line = 0);
  Error firstError() { return From.error(Failure->first, Failure->second); }

  const Source &From;
  MachineChoice Choice;
  LoadedModule Out;
  bool NamesTriple = false;
  std::optional<std::pair<std::string, unsigned>> Failure;
};

} // namespace

void Loader::noteError(const Twine &Message, unsigned Line) {
  if (!Failure)
    Failure = {Message.str(), Line};
}

std::optional<std::string> Loader::chooseMachine(StringRef ModuleTriple) {
  NamesTriple = !(ModuleTriple.empty() && Choice.Triple.empty() &&
                  Choice.Arch.empty() && Choice.DefaultTriple.empty());
  if (Error E = createMachine(Choice, ModuleTriple).moveInto(Out.Machine)) {
    noteError(toString(std::move(E)));
    return std::nullopt;
  }
  return Out.Machine->createDataLayout().getStringRepresentation();
}

Error Loader::adoptModule() {
  if (Failure)
    return firstError();
  if (!Out.IR || !Out.Machine)
    return From.error("the file holds no module");
  Out.IR->setTargetTriple(compat::asArgument(Out.Machine->getTargetTriple()));
  if (std::optional<CodeModel::Model> Model = Out.IR->getCodeModel();
      Model && !codegen::getExplicitCodeModel())
    Out.Machine->setCodeModel(*Model);
  Out.MachineCode = std::make_unique<MachineModuleInfoWrapperPass>(
      &compat::forCodeGen(*Out.Machine));
  Out.Machine->getObjFileLowering()->Initialize(
      Out.MachineCode->getMMI().getContext(), *Out.Machine);
  return Error::success();
}

/// The line of each `define`. Definitions keep their order in the module.
static std::vector<unsigned> definitionLines(StringRef Text) {
  std::vector<unsigned> Lines;
  unsigned Number = 0;
  for (StringRef Line : split(Text, '\n'))
    if (++Number; Line.ltrim().starts_with("define "))
      Lines.push_back(Number);
  return Lines;
}

/// The line of \p F, if its debug information says that \p Path is its source.
static unsigned sourceLine(const Function &F, StringRef Path) {
  const DISubprogram *Info = F.getSubprogram();
  if (!Info ||
      sys::path::filename(Info->getFilename()) != sys::path::filename(Path))
    return 0;
  return Info->getLine();
}

Error Loader::loadIR() {
  SMDiagnostic Diagnostic;
  Out.IR =
      parseIR(MemoryBufferRef(From.Bytes, From.Path), Diagnostic, *Out.Context,
              ParserCallbacks([&](StringRef Triple, StringRef) {
                return chooseMachine(Triple);
              }));
  if (!Out.IR)
    noteError((From.Is == Source::Bitcode ? "cannot read the bitcode: " : "") +
                  Diagnostic.getMessage() +
                  likelyCause(From, Diagnostic.getMessage()),
              std::max(Diagnostic.getLineNo(), 0));
  if (Error E = adoptModule())
    return E;

  std::string Complaint;
  if (raw_string_ostream OS(Complaint); verifyModule(*Out.IR, &OS))
    return From.error("invalid IR: " + StringRef(Complaint).split('\n').first);
  compat::applyFlags(*Out.IR, Choice.CPU, Choice.Features);

  for (Function &F : *Out.IR)
    if (!F.isDeclaration())
      Out.Functions.push_back({&F});
  if (From.Is == Source::IR)
    if (auto Lines = definitionLines(From.Bytes);
        Lines.size() == Out.Functions.size())
      for (auto [F, Line] : zip(Out.Functions, Lines))
        F.Line = Line;
  if (From.Is == Source::Bitcode)
    for (LoadedFunction &F : Out.Functions)
      F.Line = sourceLine(*F.Definition, From.Path);
  erase_if(Out.Functions, [](const LoadedFunction &F) {
    return F.Definition->hasAvailableExternallyLinkage();
  });
  return Error::success();
}

static bool runsOffItsEnd(const MachineFunction &MF) {
  return MF.empty() || MF.back().empty() ||
         !(MF.back().back().isTerminator() || MF.back().back().isCall());
}

Error Loader::loadMir() {
  MirText Text(From.Bytes);
  onLLVMError(*Out.Context, [&](const DiagnosticInfo &Info) {
    const auto *Parser = dyn_cast<DiagnosticInfoMIRParser>(&Info);
    if (!Parser)
      return noteError(messageOf(Info));
    const SMDiagnostic &Where = Parser->getDiagnostic();
    bool IsGuessed = Out.Machine && !NamesTriple;
    noteError(Where.getMessage() +
                  (IsGuessed
                       ? " (read as " + Out.Machine->getTargetTriple().str() +
                             ", since the file names no target: use "
                             "-mtriple)"
                       : likelyCause(From, Where.getMessage())),
              Text.originalLine(std::max(Where.getLineNo(), 0)));
  });
  std::unique_ptr<MIRParser> Parser = createMIRParser(
      MemoryBuffer::getMemBuffer(Text.marked(), From.Path), *Out.Context,
      [&](Function &F) { compat::applyFlags(F, Choice.CPU, Choice.Features); });
  Out.IR = Parser->parseIRModule(
      [&](StringRef Triple, StringRef) { return chooseMachine(Triple); });
  if (Error E = adoptModule())
    return E;
  compat::applyFlags(*Out.IR, Choice.CPU, Choice.Features);
  MachineModuleInfo &MMI = Out.MachineCode->getMMI();
  if (Parser->parseMachineFunctions(*Out.IR, MMI))
    noteError("cannot parse the machine functions");
  if (Failure)
    return firstError();

  SmallVector<MachineFunction *> Parsed;
  for (Function &F : *Out.IR)
    if (MachineFunction *MF = MMI.getMachineFunction(F))
      Parsed.push_back(MF);
  sort(Parsed, [](const MachineFunction *A, const MachineFunction *B) {
    return A->getFunctionNumber() < B->getFunctionNumber();
  });
  if (Parsed.size() != Text.functions().size())
    return From.error("each machine function must be a YAML block mapping");
  // Tests of one pass are often fragments, so those must end mid-line as well.
  if (Text.breaksOff() && !Parsed.empty() && runsOffItsEnd(*Parsed.back()) &&
      (From.Bytes.back() != '\n' || llcCommands(From.Bytes).empty()))
    return From.error("the file looks cut short: its last function has no "
                      "terminator and no closing '...'",
                      Text.functions().back().Line);

  for (auto [MF, Document] : zip(Parsed, Text.functions())) {
    if (!Document.FailedISel)
      MF->getProperties().reset(
          MachineFunctionProperties::Property::FailedISel);
    if (MF->getInstructionCount() && !Document.FailedISel)
      Out.Functions.push_back(
          {&MF->getFunction(), "", Document.Line, Document.Spelling});
  }
  return Error::success();
}

Expected<LoadedModule> Loader::load() {
  onLLVMError(*Out.Context,
              [&](const DiagnosticInfo &Info) { noteError(messageOf(Info)); });
  if (Error E = Out.IsMir ? loadMir() : loadIR())
    return E;
  if (Out.Functions.empty())
    return From.error(Out.IsMir ? "the file holds no machine instruction"
                                : "the file defines no function");
  for (auto [Index, F] : enumerate(Out.Functions))
    F.Name = F.Definition->hasName() ? F.Definition->getName().str()
                                     : "#" + utostr(Index);
  Out.Path = From.Path;
  Out.Target =
      targets::targetName(*Out.Machine, *Out.Functions.front().Definition);
  Out.Context->setDiagnosticHandler(std::make_unique<DiagnosticHandler>());
  return std::move(Out);
}

Expected<LoadedModule> loadModule(const Source &From,
                                  const MachineChoice &Given) {
  return Loader(From, Given).load();
}

Expected<LoadedModule> loadFile(StringRef Path, const MachineChoice &Given) {
  Expected<Source> From = readSource(Path);
  if (!From)
    return From.takeError();
  return loadModule(*From, Given);
}

} // namespace regproof::harness
