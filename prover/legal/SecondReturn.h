// A `longjmp` goes back to its `setjmp` along no edge. So two stack objects may
// be alive together, though no path of the function shows that.

#ifndef REGPROOF_PROVER_LEGAL_SECONDRETURN_H
#define REGPROOF_PROVER_LEGAL_SECONDRETURN_H

#include "prover/legal/Objection.h"

namespace regproof::prover {

/// A call that returns twice, and where each return leads.
struct DoubleReturn {
  oracle::InstrId Call;
  oracle::BlockId First, Second;
};

/// Those on whose result the IR branches at once.
llvm::SmallVector<DoubleReturn, 0> findDoubleReturns(const oracle::Capture &C);

/// An error if \p After has put one object in the place of another that must
/// keep its contents over one of the \p Returns of \p Before.
std::optional<Objection> findLostObject(const oracle::Snapshot &Before,
                                        llvm::ArrayRef<DoubleReturn> Returns,
                                        const oracle::Snapshot &After);

} // namespace regproof::prover

#endif
