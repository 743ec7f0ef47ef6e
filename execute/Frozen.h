// Keeps a machine function as it now stands, in a forked process, in case it
// must be run after passes have changed it. Unlike MIR text, a fork loses
// nothing of the function or of what its target knows of it.

#ifndef REGPROOF_EXECUTE_FROZEN_H
#define REGPROOF_EXECUTE_FROZEN_H

#include "execute/Object.h"
#include "host/Child.h"
#include "host/MemoryFile.h"
#include "oracle/snapshot/Capture.h"
#include "llvm/Support/Error.h"

namespace llvm {
class MachineFunction;
class VirtRegMap;
} // namespace llvm

namespace regproof::execute {

class Frozen {
public:
  /// \p C must be a capture of \p MF. \p Assignment is non-null while an
  /// allocator's result is pending.
  Frozen(const llvm::MachineFunction &MF, const oracle::Capture &C,
         const llvm::VirtRegMap *Assignment);
  ~Frozen();

  const Processor &processor() const { return Blank.On; }
  /// The whole function. It is built once, and lives as long as this.
  llvm::Expected<const Object &> object();
  /// Just the instruction that has operand \p At.
  llvm::Expected<Object> instruction(oracle::OperandRef At);
  /// What LLVM's assembler objects to in its code; empty if nothing.
  llvm::Expected<std::string> complaint();

private:
  llvm::Expected<std::string> ask(llvm::StringRef Request);

  bool IsLoadable;
  /// What every object starts from.
  Object Blank;
  std::optional<Object> Whole;
  /// Why there can be no object.
  std::string Refusal;
  host::MemoryFile Answer;
  int Requests = -1;
  std::optional<host::Child> Keeper;
};

} // namespace regproof::execute

#endif
