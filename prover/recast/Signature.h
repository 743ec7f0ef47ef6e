// A prologue that signs the return address has events that Before lacks. The
// copy of After does without them. In between it has a symbol for the signed
// address, which is like nothing that Before computes.

#ifndef REGPROOF_PROVER_RECAST_SIGNATURE_H
#define REGPROOF_PROVER_RECAST_SIGNATURE_H

#include "prover/recast/Copier.h"
#include "prover/recast/Pointers.h"

namespace regproof::prover {

class Signature {
public:
  explicit Signature(Copier &Copy)
      : Copy(Copy), P(Copy.From), Stack(*P.Stack) {}

  /// Returns false unless node \p Id signs or authenticates.
  bool replace(NodeId Id);
  /// For what an unwinder takes to be the signed address at \p At. Gives what
  /// it makes of that.
  Value strip(Value Signed, InstrId At);
  /// Whether, in \p Copied, each of those has got the address that it expects.
  /// Signing and authenticating must also take turns, outside the frame.
  std::optional<RecastRefusal> findFlaw(Flow &Copied,
                                        const FramePointers &Places) const;

private:
  struct Expectation {
    Value Given;
    bool IsSigned;
    InstrId At;
  };

  std::optional<RecastRefusal> findOutOfTurn(const FramePointers &Places) const;

  Copier &Copy;
  const Program &P;
  const FrameRules &Stack;
  llvm::SmallVector<Expectation, 4> Expected;
};

} // namespace regproof::prover

#endif
