// Seeded randomness that gives the same numbers with every standard library.

#ifndef REGPROOF_FUZZ_GENERATE_RANDOM_H
#define REGPROOF_FUZZ_GENERATE_RANDOM_H

#include "llvm/ADT/STLExtras.h"
#include <random>

namespace regproof::fuzz {

class Random {
public:
  explicit Random(uint64_t Seed) : Engine(Seed) {}

  uint64_t next() { return Engine(); }
  /// From 0 to \p Limit - 1.
  unsigned below(size_t Limit) { return Engine() % Limit; }
  unsigned between(unsigned Least, unsigned Most) {
    return Least + below(Most - Least + 1);
  }
  bool percent(unsigned Chance) { return below(100) < Chance; }

  /// One element of a range that is not empty.
  template <typename Range> decltype(auto) pick(Range &&Choices) {
    return *std::next(std::begin(Choices), below(llvm::range_size(Choices)));
  }
  template <typename Range> void shuffle(Range &Items) {
    llvm::shuffle(Items.begin(), Items.end(), Engine);
  }

private:
  std::mt19937_64 Engine;
};

} // namespace regproof::fuzz

#endif
