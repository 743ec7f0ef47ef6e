// Legality: what the model cannot see, and a pass can still get wrong.
//
// Each side of a pass is inspected alone, and leaves a tally of its concerns.
// Only a difference between the tallies counts, so no pass is blamed for what
// it was given.

#ifndef REGPROOF_PROVER_LEGAL_CONCERNS_H
#define REGPROOF_PROVER_LEGAL_CONCERNS_H

#include "oracle/snapshot/Capture.h"
#include "targets/Inspection.h"
#include "llvm/ADT/MapVector.h"

namespace regproof::prover {

struct ConcernTally {
  uint64_t Count = 0;
  /// Of the last one that was raised.
  oracle::InstrId At = oracle::NoId;
  llvm::StringRef Detail;
  /// Whether each was only a precedent.
  bool IsPrecedent = false;
};

/// By rule and key. Plain values, which stay valid after the function changes.
using Concerns =
    llvm::MapVector<std::pair<const targets::LegalityRule *, uint64_t>,
                    ConcernTally>;

/// \p Captured must be a capture of \p MF as it stands. \p Assignment is
/// non-null while an allocator's result is pending.
Concerns collectConcerns(const llvm::MachineFunction &MF,
                         const oracle::Capture &Captured,
                         const llvm::VirtRegMap *Assignment);

} // namespace regproof::prover

#endif
