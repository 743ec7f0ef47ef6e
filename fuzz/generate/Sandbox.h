// The one small module in which all generated functions of a target live.
//
// A fuzz input is the body of that function, as MIR text. Each case is parsed
// from its text just as llc would, so that a finding replays there: LLVM's
// passes depend even on the order in which operands were added.

#ifndef REGPROOF_FUZZ_GENERATE_SANDBOX_H
#define REGPROOF_FUZZ_GENERATE_SANDBOX_H

#include "targets/Dialects.h"
#include "llvm/AsmParser/SlotMapping.h"
#include "llvm/CodeGen/MIRParser/MIParser.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/MachineModuleInfo.h"
#include "llvm/IR/Module.h"
#include "llvm/Target/TargetMachine.h"

namespace regproof::fuzz {

class Sandbox {
public:
  /// Fails if this LLVM lacks the target.
  static llvm::Expected<std::unique_ptr<Sandbox>>
  create(const targets::Dialect &Target);

  const targets::Dialect &dialect() const { return Target; }
  llvm::TargetMachine &machine() const { return *Machine; }
  llvm::Module &module() const { return *IR; }
  llvm::Function &function() const { return *IR->getFunction("f"); }

  /// A function without blocks, outside any pass manager.
  std::unique_ptr<llvm::MachineFunction> blank();

  /// Fills the blank \p MF. \returns false if \p Body is no body for this
  /// module.
  bool parse(llvm::StringRef Body, llvm::MachineFunction &MF);
  /// Null if \p Body is no body for this module.
  std::unique_ptr<llvm::MachineFunction> parse(llvm::StringRef Body);

  std::string print(const llvm::MachineFunction &MF) const;

  /// A whole MIR file around \p Body.
  std::string file(llvm::StringRef Body) const;
  /// The body in such a file, which may start with comments.
  static llvm::StringRef bodyIn(llvm::StringRef File);

private:
  explicit Sandbox(const targets::Dialect &Target) : Target(Target) {}

  /// By their names in MIR.
  using SavedRegisters = std::map<std::string, llvm::MCRegister>;
  /// The callee-saved registers that hold an argument. A prologue kills these
  /// unless the function lists them, and not only its entry block.
  SavedRegisters savedArguments(llvm::StringRef Body) const;

  const targets::Dialect &Target;
  llvm::LLVMContext Context;
  std::unique_ptr<llvm::TargetMachine> Machine;
  std::unique_ptr<llvm::Module> IR;
  llvm::SlotMapping Slots;
  std::unique_ptr<llvm::MachineModuleInfo> Info;
  /// Kept, since its tables of names take far longer to build than a case.
  std::unique_ptr<llvm::PerTargetMIParsingState> Names;
  /// By a register's name in MIR: the callee-saved ones that it overlaps.
  llvm::StringMap<SavedRegisters> CalleeSaved;
};

} // namespace regproof::fuzz

#endif
