// Compares the concerns of two sides, each by the policy of its rule.

#ifndef REGPROOF_PROVER_LEGAL_OBJECTION_H
#define REGPROOF_PROVER_LEGAL_OBJECTION_H

#include "prover/legal/Concerns.h"

namespace regproof::prover {

struct Objection {
  enum Gravity : uint8_t {
    Doubt,      ///< A proof about the models would not be enough.
    VoidsModel, ///< Nor would a counterexample.
    Error,      ///< The second side is wrong.
  } Is = Doubt;
  llvm::StringRef Rule;
  std::string Message;
  /// The instruction on one of the sides, if one is to blame.
  oracle::InstrId Before = oracle::NoId, After = oracle::NoId;
};

/// The first of the gravest objections, if there is any.
std::optional<Objection>
findObjection(const Concerns &Before, const Concerns &After, bool LaysOutFrame);

/// An error, if \p Pass has left what it is there to mend.
std::optional<Objection> findUnmended(const Concerns &After,
                                      llvm::StringRef Pass);

} // namespace regproof::prover

#endif
