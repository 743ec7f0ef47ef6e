// What differs between the LLVM releases that regproof builds against: how an
// edge is named.

#ifndef REGPROOF_COMPAT_PROBABILITY_H
#define REGPROOF_COMPAT_PROBABILITY_H

#include "llvm/CodeGen/MachineBranchProbabilityInfo.h"

namespace regproof::compat {

/// Of the \p Edge that is an iterator over the successors of \p From.
llvm::BranchProbability edgeProbability(const llvm::MachineBasicBlock &From,
                                        auto Edge) {
  llvm::MachineBranchProbabilityInfo Info;
  if constexpr (requires { Info.getEdgeProbability(&From, Edge); })
    return Info.getEdgeProbability(&From, Edge);
  else
    return Info.getEdgeProbability(&From, Edge - From.succ_begin());
}

} // namespace regproof::compat

#endif
