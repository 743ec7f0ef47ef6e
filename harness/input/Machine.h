// Choosing the target machine for an input.

#ifndef REGPROOF_HARNESS_INPUT_MACHINE_H
#define REGPROOF_HARNESS_INPUT_MACHINE_H

#include "harness/input/RunLine.h"
#include "llvm/Support/CodeGen.h"
#include "llvm/Support/Error.h"
#include <memory>

namespace llvm {
class TargetMachine;
} // namespace llvm

namespace regproof::harness {

/// llc's -mtriple, -march, -mcpu, -mattr and -O. An empty one is not given.
struct MachineChoice {
  std::string Triple;
  std::string Arch;
  std::string CPU;
  std::string Features;
  std::optional<llvm::CodeGenOptLevel> Level;
  /// For input that names no triple; the host's if empty.
  std::string DefaultTriple;
  /// Whether a RUN line has been chosen already, so that no other may add to
  /// it.
  bool IsFinal = false;
};

/// Registers LLVM's targets and passes, the engine's passes and llc's code
/// generation options. Call it before options are parsed; again is harmless.
void initializeLLVM();

/// \p Given with llc's -march, -mcpu and -mattr as the command line set them.
MachineChoice withCodeGenFlags(MachineChoice Given);

/// \p Given with what it leaves open taken from \p Llc.
MachineChoice withCommand(MachineChoice Given, const Command &Llc);

/// The commands of the RUN lines of \p Text that run llc for the architecture
/// of \p Given, or all if it names none.
std::vector<Command> commandsFor(const MachineChoice &Given,
                                 llvm::StringRef Text);

/// \p Given with the target that the first of those names, but not its -O. What
/// opt is told stands in where llc is not run, or reads opt's output.
MachineChoice withRunLine(MachineChoice Given, llvm::StringRef Text);

/// Whether some target of this LLVM has the feature \p Name.
bool isSubtargetFeature(llvm::StringRef Name);

/// \p ModuleTriple counts only if \p Choice names none. A processor or feature
/// that the target lacks is an error, where llc would only warn.
llvm::Expected<std::unique_ptr<llvm::TargetMachine>>
createMachine(const MachineChoice &Choice, llvm::StringRef ModuleTriple = "");

} // namespace regproof::harness

#endif
