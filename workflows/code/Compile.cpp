#include "workflows/code/Compile.h"
#include "harness/run/CheckTasks.h"
#include "host/Child.h"
#include "triage/Clang.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/LLVMContext.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/Path.h"
#include <unistd.h>

using namespace llvm;
using namespace regproof::harness;
using regproof::reports::Report;

namespace regproof::workflows {

/// The user's own -mtriple and -O override the entry's.
static Command flagsFor(const CompileEntry &E, const MachineChoice &Given) {
  Command Flags = E.Flags;
  if (!Given.Triple.empty())
    Flags.Words.push_back("--target=" + Given.Triple);
  if (Given.Level)
    Flags.Words.push_back("-O" + utostr(unsigned(*Given.Level)));
  return Flags;
}

/// Writes the bitcode to \p File, unless it has only data.
static Expected<Report> compile(const CompileEntry &E, const Command &Flags,
                                StringRef Clang, int File) {
  SmallString<128> Program = Clang;
  if (sys::path::has_parent_path(Program))
    std::ignore = sys::fs::make_absolute(Program);
  if (std::error_code EC = sys::fs::set_current_path(E.Directory))
    return createFileError(E.Directory, EC);
  Expected<Source> IR = triage::compileToIR(Program, Flags, E.Source);
  if (!IR)
    return IR.takeError();
  LLVMContext Context;
  Expected<std::unique_ptr<Module>> M =
      getLazyBitcodeModule({IR->Bytes, E.Source}, Context);
  if (!M)
    return M.takeError();
  if (!all_of(**M, std::mem_fn(&Function::isDeclarationForLinker)))
    raw_fd_ostream(File, /*shouldClose=*/false) << IR->Bytes;
  return Report();
}

void checkEntries(ArrayRef<CompileEntry> Entries, const CompileOptions &How,
                  const CheckOptions &Options,
                  function_ref<void(ArrayRef<Task>)> Run) {
  // Only bitcode shows how to share the work out. It waits in files that have
  // no name, and so need no clearing up; a round bounds how many are open.
  const size_t PerRound = std::min(32 * How.Jobs, 512U);
  std::vector<std::pair<size_t, Part>> Own = shareOf(Entries.size(), How.Mine);
  for (ArrayRef Left = Own; !Left.empty();
       Left = Left.drop_front(std::min(PerRound, Left.size()))) {
    std::vector<int> Files;
    std::vector<Task> Compiles;
    std::vector<CheckInput> Inputs;
    for (auto [Index, Mine] : Left.take_front(PerRound)) {
      const CompileEntry &E = Entries[Index];
      int File = Files.emplace_back(memfd_create("bitcode", MFD_CLOEXEC));
      if (File < 0)
        host::giveUp("cannot make a file for bitcode: " + sys::StrError());
      Command Flags = flagsFor(E, Options.Machine);
      Compiles.push_back({{E.Source}, [=, &E, &How](TaskProgress &Progress) {
                            Progress.Reading = -1;
                            return compile(E, Flags, How.Clang, File);
                          }});
      Inputs.push_back({E.Source, Mine, "/proc/self/fd/" + itostr(File),
                        triage::backendFlags(Flags), E.arguments()});
    }
    Run(Compiles);
    erase_if(Inputs, [](const CheckInput &Input) {
      uint64_t Size = 0;
      return !sys::fs::file_size(Input.Bitcode, Size) && !Size;
    });
    Run(checkTasks(Inputs, Options, How.Jobs));
    for_each(Files, close);
  }
}

} // namespace regproof::workflows
