// Makes new inputs from one that has been run.

#ifndef REGPROOF_EXECUTE_STEER_MUTATION_H
#define REGPROOF_EXECUTE_STEER_MUTATION_H

#include "execute/run/Log.h"
#include <random>

namespace regproof::execute {

/// An input, and what its run has shown of it.
struct KnownInput {
  RunInput Given;
  /// The places of the words that it may have read, in groups that lie
  /// together.
  std::vector<AddressRange> Read;
  /// Those of them that are memory, but not the stack.
  std::vector<AddressRange> Touched;
  /// Those of the words that it followed as pointers, and their values.
  std::map<uint64_t, uint64_t> Pointers;
  unsigned Calls = 0;

  KnownInput(RunInput Input, const RunLog &Log, const Interface &Outside);

  RunInput mutate(std::mt19937_64 &Random) const;
};

} // namespace regproof::execute

#endif
