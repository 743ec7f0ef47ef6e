// Checks the entries of compilation databases.

#ifndef REGPROOF_WORKFLOWS_CODE_COMPILE_H
#define REGPROOF_WORKFLOWS_CODE_COMPILE_H

#include "harness/run/Check.h"
#include "workflows/code/Database.h"

namespace regproof::workflows {

struct CompileOptions {
  /// That of the LLVM under test, if empty.
  std::string Clang;
  unsigned Jobs = 1;
  reports::Shard Mine;
};

/// Has \p Run run the tasks that compile \p Entries to IR, and those that check
/// it. It is called several times, and must finish its tasks each time.
void checkEntries(llvm::ArrayRef<CompileEntry> Entries,
                  const CompileOptions &How,
                  const harness::CheckOptions &Options,
                  llvm::function_ref<void(llvm::ArrayRef<harness::Task>)> Run);

} // namespace regproof::workflows

#endif
