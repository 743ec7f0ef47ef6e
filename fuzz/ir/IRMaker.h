// Makes and changes modules of IR with one function, for the whole backend.

#ifndef REGPROOF_FUZZ_IR_IRMAKER_H
#define REGPROOF_FUZZ_IR_IRMAKER_H

#include "targets/Dialects.h"
#include "triage/edit/Traits.h"
#include "llvm/IR/DataLayout.h"
#include <memory>

namespace llvm {
class Function;
class LLVMContext;
class Module;
} // namespace llvm

namespace regproof::fuzz {

/// Each result is the text of a valid module, and depends only on the
/// arguments.
class IRMaker {
public:
  IRMaker(const targets::Dialect &Target, const llvm::DataLayout &Layout)
      : Target(Target), Layout(Layout) {}

  /// A function whose machine code is likely to have the traits \p Wanted.
  std::string generate(uint64_t Seed, triage::Traits Wanted = {}) const;

  /// \p Text after a few of FuzzMutate's edits, or a new module if it cannot be
  /// read or has grown large.
  std::string mutate(llvm::StringRef Text, uint64_t Seed) const;

  /// Null unless \p Text is valid, is for the target, and defines one function.
  std::unique_ptr<llvm::Module> parse(llvm::StringRef Text,
                                      llvm::LLVMContext &Context) const;

  /// \p Real alone in a module; empty if it is too large to be a case.
  static std::string adopt(const llvm::Function &Real);

private:
  const targets::Dialect &Target;
  llvm::DataLayout Layout;
};

/// The one function that a module from IRMaker::parse defines.
llvm::Function &definitionIn(llvm::Module &M);

} // namespace regproof::fuzz

#endif
