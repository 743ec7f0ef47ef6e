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
  /// Whether the assembler could have cleared it.
  bool AsksAssembler = false;
};

/// The first of the gravest objections, if there is any. \p Assembles says
/// whether the second side is known to.
std::optional<Objection> findObjection(const Concerns &Before,
                                       const Concerns &After, bool LaysOutFrame,
                                       llvm::function_ref<bool()> Assembles);

/// What the last of \p Passes has left, though it is there to mend that or, if
/// it has \p Changed the function, comes after the pass that is.
std::optional<Objection> findUnmended(const Concerns &After,
                                      llvm::ArrayRef<llvm::StringRef> Passes,
                                      bool Changed);

} // namespace regproof::prover

#endif
