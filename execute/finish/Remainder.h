// The plainest way from any point in the backend to a file: through what a
// function still lacks of the unoptimized pipeline.

#ifndef REGPROOF_EXECUTE_FINISH_REMAINDER_H
#define REGPROOF_EXECUTE_FINISH_REMAINDER_H

#include "execute/Object.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/Support/CodeGen.h"

namespace llvm {
class VirtRegMap;
} // namespace llvm

namespace regproof::execute {

/// It wrecks the function, its module and LLVM's options, so it is for a
/// process that ends afterwards.
class Remainder {
public:
  Remainder(llvm::MachineFunction &MF, const targets::RunDriver &Driver);

  /// Must come before emit. \p Assignment is non-null while an allocator's
  /// result is pending.
  BackendPart simplify(const llvm::VirtRegMap *Assignment);
  /// \p Own must hold the function, and no other.
  llvm::Expected<std::string> emit(llvm::Module &Own, llvm::CodeGenFileType As);

  /// Called on the way, if they are set.
  std::function<void()> AfterAllocation, BeforeEmission;
  /// The names of the passes that had work to do.
  std::vector<std::string> Run;

private:
  void addNeeded(llvm::ArrayRef<llvm::Pass *> Pipeline,
                 llvm::legacy::PassManager &Passes);

  llvm::MachineFunction &MF;
  const targets::RunDriver &Driver;
  llvm::StringSet<> Opcodes;
  const bool IsSelecting;
  BackendPart Needs = BackendPart::SSA;
};

llvm::TargetMachine &machineOf(const llvm::MachineFunction &MF);

bool hasInstr(const llvm::MachineFunction &MF,
              llvm::function_ref<bool(const llvm::MachineInstr &)> Test);

/// Has \p Report called with the text of each error that LLVM diagnoses. It
/// must outlive \p Context.
void onError(llvm::LLVMContext &Context,
             std::function<void(const std::string &)> &Report);

} // namespace regproof::execute

#endif
