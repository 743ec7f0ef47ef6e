// Builds machine functions into a program, with llc and lld, and runs them in a
// child process, under qemu-user if the host has another architecture.

#ifndef REGPROOF_EXECUTE_EXECUTABLE_H
#define REGPROOF_EXECUTE_EXECUTABLE_H

#include "host/Scratch.h"
#include "targets/Driver.h"
#include "targets/RegisterLayout.h"
#include "llvm/ADT/APInt.h"
#include "llvm/Support/Error.h"
#include "llvm/TargetParser/Triple.h"

namespace regproof::execute {

struct Processor {
  llvm::Triple TT;
  std::string CPU, Features;
};

/// The registers and memory that a function starts or ends with.
class MachineState {
public:
  MachineState(const Processor &On, const targets::RegisterLayout &Bits);

  /// How many low bits of \p Cell a run sets and reads; 0 for none.
  unsigned visibleWidth(unsigned Cell) const;
  llvm::APInt cell(unsigned Cell) const;
  void setCell(unsigned Cell, const llvm::APInt &Value);
  void setFunction(unsigned Index);
  /// The memory that starts at MemoryBegin.
  llvm::MutableArrayRef<uint8_t> memory();
  /// What a function finds above its return address.
  llvm::MutableArrayRef<uint8_t> stackArguments();

  static constexpr uint64_t MemoryBegin =
      targets::RecordLayout::Address + targets::RecordLayout::Memory;
  static constexpr uint64_t MemorySize =
      targets::RecordLayout::Size - targets::RecordLayout::Memory;

private:
  friend class Executable;
  unsigned offsetOf(unsigned Cell) const;

  targets::RunDriver Runner;
  const targets::RegisterLayout *Bits;
  std::vector<uint8_t> Bytes;
};

/// Machine functions named `f0`, `f1` and so on.
struct MirFunctions {
  /// The YAML documents.
  std::string Text;
  unsigned Count = 0;
  /// The globals that they name. Each gets a place in the state's memory.
  std::vector<std::string> Globals;
  /// Whether they have their prologues.
  bool HaveFrames = false;
  /// Whether they have no virtual registers. An allocator would trust live-in
  /// lists that a pending assignment lacks.
  bool AreAllocated = false;
};

class Executable {
public:
  /// Runs only the passes that unoptimized code needs.
  static llvm::Expected<Executable> build(const Processor &On,
                                          const MirFunctions &Code);

  /// The state after each of \p Inputs. Fails if a function crashes or hangs.
  llvm::Expected<std::vector<MachineState>>
  run(llvm::ArrayRef<MachineState> Inputs) const;

private:
  llvm::Error write(llvm::StringRef File, llvm::StringRef Contents) const;
  llvm::Error execute(llvm::ArrayRef<std::string> Command, unsigned Seconds,
                      llvm::StringRef Input = "") const;
  std::string path(llvm::StringRef File) const { return *Folder / File; }

  /// Removed with its last owner.
  std::shared_ptr<const host::Scratch> Folder =
      std::make_shared<host::Scratch>();
  std::vector<std::string> Emulator;
};

} // namespace regproof::execute

#endif
