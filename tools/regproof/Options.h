// The commands, and the options that they share.

#ifndef REGPROOF_TOOLS_REGPROOF_OPTIONS_H
#define REGPROOF_TOOLS_REGPROOF_OPTIONS_H

#include "harness/input/Machine.h"
#include "reports/Report.h"
#include "llvm/Support/CommandLine.h"

namespace regproof::tool {

enum ExitStatus {
  Clean = 0,
  FoundError = 1,
  /// Bad input or usage, or nothing was checked.
  Unusable = 2,
  /// For `prove`: nothing was refuted, but not all was proved.
  Unproved = 3,
};

using Arguments = llvm::ArrayRef<const char *>;

/// A subcommand and the function that runs it once options are parsed. Each is
/// a static object, beside its own options.
class Command : public llvm::cl::SubCommand {
public:
  using Runner = ExitStatus (*)(Arguments All);
  Command(llvm::StringRef Name, llvm::StringRef Description, Runner Run);

  /// The one named on the command line, if any.
  static const Command *chosen();
  const Runner Run;
};

/// What --help shows, of all the options that LLVM brings.
llvm::cl::OptionCategory &category();

/// -j, which defaults to the number of cores.
unsigned jobs();
/// --timeout.
double timeout();
/// --report.
llvm::ArrayRef<std::string> reportPaths();
/// --shard.
std::optional<reports::Shard> shard();
/// -mtriple, -march, -mcpu, -mattr and -O.
harness::MachineChoice machineChoice();

/// Fails on a value of the options above that cannot be used.
llvm::Error checkCommonOptions();

/// The options of \p All that bear on what is found, for a replay: neither the
/// command, nor what stands at the \p Dropped positions, nor -j, --shard and
/// --report.
std::vector<std::string> replayOptions(Arguments All,
                                       std::vector<unsigned> Dropped);

/// The -load options, as llc takes them.
std::vector<std::string> loadOptions();

/// Those, and then the options of \p All that are LLVM's or a plugin's.
std::vector<std::string> backendOptions(Arguments All);

/// \p Relative to the folder above that of this program.
std::string installedPath(llvm::StringRef Relative);

/// Where the values of a list option stand on the command line.
template <typename List>
void addPositions(const List &Option, std::vector<unsigned> &Positions) {
  for (unsigned Index = 0; Index != Option.size(); ++Index)
    Positions.push_back(Option.getPosition(Index));
}

/// Prints \p E as a usage error.
ExitStatus fail(llvm::Error E);
ExitStatus fail(const llvm::Twine &Message);

} // namespace regproof::tool

#endif
