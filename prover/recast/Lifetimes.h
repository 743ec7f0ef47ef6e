// When the local objects of a program may hold anything that matters.

#ifndef REGPROOF_PROVER_RECAST_LIFETIMES_H
#define REGPROOF_PROVER_RECAST_LIFETIMES_H

#include "prover/model/Program.h"
#include "llvm/ADT/BitVector.h"

namespace regproof::prover {

class Lifetimes {
public:
  /// An object is alive where some path has started its life and not ended it,
  /// and some path has taken its address or the function has funclets. One
  /// whose life never starts always is.
  explicit Lifetimes(const Program &P);

  bool overlap(unsigned A, unsigned B) const {
    return Always[A] || Always[B] || Together[A][B] || Together[B][A];
  }

private:
  llvm::BitVector Always;
  /// By object: those that are alive as it comes alive.
  std::vector<llvm::BitVector> Together;
};

} // namespace regproof::prover

#endif
