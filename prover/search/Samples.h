// One made-up value for each term, such that terms which are equal, in one
// program or in two, mostly get the same. It tells which guesses are worth
// making.

#ifndef REGPROOF_PROVER_SEARCH_SAMPLES_H
#define REGPROOF_PROVER_SEARCH_SAMPLES_H

#include "prover/model/Flow.h"

namespace regproof::prover {

/// The result of exact operation \p N, whose first argument has \p ArgWidth
/// bits.
uint64_t evaluate(const Node &N, llvm::ArrayRef<uint64_t> Args,
                  unsigned ArgWidth);

class SampleValues {
public:
  explicit SampleValues(Flow &Code) : Code(Code) {}

  /// Of at most 64 resolved bits.
  uint64_t of(Piece P);
  /// Of the low 64 bits of argument \p Index of \p Id.
  uint64_t ofArgument(NodeId Id, unsigned Index);

private:
  uint64_t of(llvm::ArrayRef<Piece> Pieces);
  uint64_t word(NodeId Id, unsigned Index);
  uint64_t compute(NodeId Id, unsigned Index);

  Flow &Code;
  /// By node and index of a word.
  llvm::DenseMap<std::pair<NodeId, unsigned>, uint64_t> Known;
  unsigned Depth = 0;
};

} // namespace regproof::prover

#endif
