// The commands, and the options that they share.

#ifndef REGPROOF_TOOLS_REGPROOF_OPTIONS_H
#define REGPROOF_TOOLS_REGPROOF_OPTIONS_H

#include "harness/input/Machine.h"
#include "tools/regproof/Outputs.h"
#include "tools/regproof/Words.h"

namespace regproof::tool {

enum ExitStatus {
  Clean = 0,
  FoundError = 1,
  /// Bad input or usage, or something was not checked.
  Unusable = 2,
  /// No error was found, but a proof that was asked for is missing.
  Inconclusive = 3,
};

/// A subcommand and the function that runs it once options are parsed. Each is
/// a static object, beside its own options.
class ToolCommand : public llvm::cl::SubCommand {
public:
  using Runner = ExitStatus (*)(llvm::ArrayRef<TypedWord> Words);
  using Lister = CommandFiles (*)();
  ToolCommand(llvm::StringRef Name, llvm::StringRef Description, Runner Run,
              Lister Files);

  /// The one named on the command line, if any.
  static const ToolCommand *chosen();
  const Runner Run;
  const Lister Files;
};

/// What --help shows, of all the options that LLVM brings.
llvm::cl::OptionCategory &category();

/// -j, which defaults to the number of cores.
unsigned jobs();
/// --timeout.
double timeout();
/// --verbose.
bool isVerbose();
/// --report.
llvm::ArrayRef<std::string> reportPaths();
/// --shard.
std::optional<reports::Shard> shard();
/// -mtriple, -march, -mcpu, -mattr and -O.
harness::MachineChoice machineChoice();

/// Fails on a value of the options above that cannot be used.
llvm::Error checkCommonOptions();

/// The -load options, as llc takes them.
std::vector<std::string> loadOptions();

/// \p Relative to the folder above that of this program.
std::string installedPath(llvm::StringRef Relative);

/// Prints \p E, and puts it into the reports in place of a result.
ExitStatus fail(llvm::Error E);
ExitStatus fail(const llvm::Twine &Message);

} // namespace regproof::tool

#endif
