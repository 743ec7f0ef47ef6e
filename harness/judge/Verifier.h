// LLVM's machine verifier, which runs beside the oracle and never in its place.

#ifndef REGPROOF_HARNESS_JUDGE_VERIFIER_H
#define REGPROOF_HARNESS_JUDGE_VERIFIER_H

#include "reports/Finding.h"

namespace llvm {
class MachineFunction;
class Pass;
} // namespace llvm

namespace regproof::harness {

/// The verifier's first complaint about \p MF and about the analyses that
/// \p Analyses, if not null, can reach. \p AllowSplitWebs passes over a
/// register that holds unconnected values, which the verifier sees only with
/// intervals.
std::optional<reports::Finding> runVerifier(const llvm::MachineFunction &MF,
                                            llvm::Pass *Analyses,
                                            bool AllowSplitWebs);

/// A warning, if \p MF is too large for the verifier: it takes time and memory
/// in proportion to blocks times virtual registers, where the oracle does not.
std::optional<reports::Finding>
tooLargeToVerify(const llvm::MachineFunction &MF);

} // namespace regproof::harness

#endif
