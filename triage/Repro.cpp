#include "triage/Repro.h"
#include "harness/input/LLVMOptions.h"
#include "harness/input/Load.h"
#include "harness/pipeline/Plugins.h"
#include "host/Programs.h"
#include "triage/Clang.h"
#include "triage/ClangFilter.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace regproof::harness;

namespace regproof::triage {

static bool namesPasses(const Recipe &How) {
  return !How.Passes.empty() || any_of(How.Options, isPipelineLimit);
}

static void addCaveat(Repro &Read, const Twine &Sentence) {
  if (!is_contained(Read.Caveats, Sentence.str()))
    Read.Caveats.push_back(Sentence.str());
}

static void noteDropped(Repro &Read, const Command &From,
                        ArrayRef<std::string> Dropped) {
  if (!Dropped.empty())
    addCaveat(Read,
              "Line " + Twine(From.Line) + " has " + describeDropped(Dropped));
}

static Attempt attemptFor(const Command &Llc, Recipe Stated,
                          const Attempt &Given) {
  Attempt Made{withCommand(Given.Machine, Llc), std::move(Stated)};
  if (namesPasses(Given.How)) {
    Made.How.Passes = Given.How.Passes;
    erase_if(Made.How.Options, isPipelineLimit);
  }
  append_range(Made.How.Options, Given.How.Options);
  return Made;
}

/// The parts of the backend that could take \p MF, the likeliest first.
static std::vector<Recipe> guessRecipes(const MachineFunction &MF) {
  bool HasFrame = MF.getFrameInfo().isCalleeSavedInfoValid() ||
                  MF.getFrameInfo().getStackSize();
  bool HasPhis = false, IsThreeAddress = false;
  for (const MachineBasicBlock &MBB : MF)
    for (const MachineInstr &MI : MBB.instrs()) {
      HasFrame |= MI.getFlag(MachineInstr::FrameSetup);
      HasPhis |= MI.isPHI();
      IsThreeAddress |= MI.isRegSequence() || MI.isInsertSubreg();
      for (const MachineOperand &MO : MI.all_uses())
        IsThreeAddress |=
            MO.isTied() &&
            MO.getReg() !=
                MI.getOperand(MI.findTiedOperandIdx(MO.getOperandNo()))
                    .getReg();
    }

  const MachineRegisterInfo &MRI = MF.getRegInfo();
  if (!MRI.getNumVirtRegs())
    return {{{},
             {HasFrame ? "-start-after=prologepilog"
                       : "-start-after=virtregrewriter"}}};
  std::vector<Recipe> Guesses;
  if (!HasPhis && !IsThreeAddress)
    Guesses = {{{"register-coalescer"}},
               {{}, {"-start-before=register-coalescer"}}};
  if (MRI.isSSA())
    Guesses.push_back({{}, {"-start-after=finalize-isel"}});
  else if (Guesses.empty())
    Guesses.push_back({{},
                       {HasPhis ? "-start-before=phi-node-elimination"
                                : "-start-before=twoaddressinstruction"}});
  return Guesses;
}

static Expected<Repro> readCode(Source Code, const Attempt &Given) {
  std::vector<Command> Commands = commandsFor(Given.Machine, Code.text());
  if (Commands.empty())
    Commands.emplace_back();
  Repro Read{std::move(Code)};
  for (const Command &Llc : Commands) {
    if (Error E = checkFollowable(Llc))
      addCaveat(Read, "On line " + Twine(Llc.Line) + ", " +
                          toString(std::move(E)) +
                          ". The rest of it is applied to this file.");
    noteDropped(Read, Llc, droppedOptions(Llc));
    Attempt Stated = attemptFor(Llc, recipeOf(Llc), Given);
    if (Read.Code.Is != Source::MIR || namesPasses(Stated.How)) {
      Read.Attempts.push_back(std::move(Stated));
      continue;
    }
    Expected<LoadedModule> Loaded = loadModule(Read.Code, Stated.Machine);
    if (!Loaded)
      return Loaded.takeError();
    for (Recipe Guess :
         guessRecipes(Loaded->machineFunction(Loaded->Functions.front()))) {
      append_range(Guess.Options, Stated.How.Options);
      Read.Attempts.push_back({Stated.Machine, std::move(Guess)});
    }
  }
  return Read;
}

static Expected<Repro> compile(StringRef Path, const Command &Stated,
                               const ReproOptions &Options) {
  const MachineChoice &Machine = Options.Given.Machine;
  auto [Flags, Dropped] = filterClangFlags(Stated);
  bool IsDriver = !isFrontendCommand(Flags);
  if (IsDriver) {
    if (!Machine.Triple.empty())
      Flags.Words.push_back("--target=" + Machine.Triple);
    if (Stated.Words.empty())
      Flags.Words.emplace_back("-O2");
  }
  if (Machine.Level)
    Flags.Words.push_back("-O" + utostr(unsigned(*Machine.Level)));
  // The user's own flags are trusted.
  append_range(Flags.Words, Options.ClangFlags);
  // The system's clang cannot load what was built for another LLVM.
  bool TakesPlugins = !Options.Clang.empty() ||
                      sys::fs::can_execute(host::llvmProgram("clang"));
  for (StringRef Load :
       TakesPlugins ? ArrayRef(Options.Loads) : ArrayRef<std::string>())
    if (std::string Plugin = Load.split('=').second.str(); IsDriver)
      Flags.Words.push_back("-fplugin=" + Plugin);
    else
      append_range(Flags.Words, ArrayRef<std::string>{"-load", Plugin});

  Expected<Source> IR = compileToIR(Options.Clang, Flags, Path);
  if (!IR)
    return IR.takeError();
  Command Llc = backendFlags(Flags);
  Repro Read{std::move(*IR),
             {attemptFor(Llc, trustedRecipeOf(Llc), Options.Given)}};
  Read.Recompile = [Clang = Options.Clang, Flags = Flags, Path = Path.str()](
                       ArrayRef<std::string> More, std::string *Messages) {
    Command All = Flags;
    append_range(All.Words, More);
    return compileToIR(Clang, All, Path, Messages);
  };
  if (IsDriver)
    Read.LinkFlags = Options.ClangFlags;
  noteDropped(Read, Stated, Dropped);
  for (const std::string &Plugin : pluginsOf({Options.ClangFlags}))
    if (!is_contained(Options.Loads, "-load=" + Plugin))
      addCaveat(Read, Plugin + " loads only into clang, so the backend runs "
                               "without it.");
  for (const std::string &Word : Llc.Words)
    if (Word.starts_with('-') && !findOption(Word) && !isMachineOption(Word))
      addCaveat(Read, "Only clang knows -mllvm " + Word +
                          ", so the backend runs without it.");
  return Read;
}

void adoptClangFlags(ReproOptions &Options) {
  Command Flags{Options.ClangFlags};
  // One that needs clang's own symbols fails, and gets a caveat.
  for (const std::string &Plugin : pluginsOf(Flags))
    if (!is_contained(Options.Loads, "-load=" + Plugin) &&
        !errorToBool(loadPlugin(Plugin)))
      Options.Loads.push_back("-load=" + Plugin);
  // Clang will refuse a bad value in its turn.
  for (StringRef Word : trustedRecipeOf(llvmOptionsOf(Flags)).Options)
    if (!isPipelineLimit(Word))
      setOption(Word);
}

/// Clang's script is comments and then one command, whose last word names the
/// source beside it.
static Expected<Repro> readCrashPair(const Source &Script,
                                     const ReproOptions &Options) {
  std::vector<Command> Commands = scriptCommands(Script.Bytes, "clang");
  if (Commands.empty() || Commands.back().Words.empty())
    return Script.error("the script has no clang command");
  SmallString<128> Path = sys::path::parent_path(Script.Path);
  sys::path::append(Path, sys::path::filename(Commands.back().Words.back(),
                                              sys::path::Style::windows));
  if (Script.Path != Options.Path)
    Path = Options.Path;
  if (!sys::fs::is_regular_file(Path))
    return Script.error("its source, " + Path + ", must lie beside it");
  return compile(Path, Commands.back(), Options);
}

Expected<Repro> readRepro(const ReproOptions &Options) {
  Expected<Source> File = readSource(Options.Path);
  if (!File)
    return File.takeError();
  std::string Extension = sys::path::extension(Options.Path).lower();
  if (Extension == ".sh")
    return readCrashPair(*File, Options);
  if (!is_contained({".c", ".cc", ".cpp", ".cxx", ".c++", ".i", ".ii"},
                    Extension)) {
    if (!Options.ClangFlags.empty())
      return File->error("flags after -- are for C and C++, and this is not");
    return readCode(std::move(*File), Options.Given);
  }

  SmallString<128> Beside(Options.Path);
  sys::path::replace_extension(Beside, "sh");
  if (std::optional<Source> Script = expectedToOptional(readSource(Beside));
      Script && StringRef(Script->Bytes).contains("-cc1"))
    return readCrashPair(*Script, Options);
  std::vector<Command> Stated = runCommands(File->Bytes, "clang");
  return compile(Options.Path, Stated.empty() ? Command() : Stated.front(),
                 Options);
}

} // namespace regproof::triage
