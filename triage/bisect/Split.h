// Cuts a module in two, so that the halves can be compiled in different ways
// and then linked again.

#ifndef REGPROOF_TRIAGE_BISECT_SPLIT_H
#define REGPROOF_TRIAGE_BISECT_SPLIT_H

#include "llvm/ADT/ArrayRef.h"

namespace llvm {
class Function;
class Module;
} // namespace llvm

namespace regproof::triage {

/// The suspects' half has the variables too, whose contents may shape their
/// code.
enum class ModuleHalf { Suspects, Others };

/// Makes declarations of all in \p M that the other half defines.
void keepHalf(llvm::Module &M, llvm::ArrayRef<const llvm::Function *> Suspects,
              ModuleHalf Kept);

} // namespace regproof::triage

#endif
