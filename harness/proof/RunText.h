// Puts a difference between two runs into words.

#ifndef REGPROOF_HARNESS_PROOF_RUNTEXT_H
#define REGPROOF_HARNESS_PROOF_RUNTEXT_H

#include "execute/Experiment.h"
#include "harness/proof/Subject.h"

namespace regproof::harness {

/// A clause with both results. \p Found must have a difference.
std::string describeDifference(const execute::ExperimentResult &Found,
                               const ProofSubject &Before);

/// The input on which it showed.
std::string describeInput(const execute::ExperimentResult &Found,
                          const ProofSubject &Before);

} // namespace regproof::harness

#endif
