// A copy of a program in which some plain accesses have other sizes.

#ifndef REGPROOF_PROVER_RECAST_RESIZE_H
#define REGPROOF_PROVER_RECAST_RESIZE_H

#include "prover/recast/Copier.h"

namespace regproof::prover {

/// Whether \p N is a load or store whose size nothing can observe.
inline bool isPlainAccess(const Node &N) {
  return (N.Kind == Op::Load ? !N.IsOpaque
                             : N.Kind == Op::Store && !N.IsUnmarked) &&
         N.Does != Effect::Volatile && N.Width % 8 == 0;
}

/// Null unless each access is cut into pieces that fault alike, or is Before's
/// store of an argument and grows only into its padding.
std::unique_ptr<ProgramCopy> resize(Flow &Code, Side Of,
                                    llvm::ArrayRef<Resizing> List);

} // namespace regproof::prover

#endif
