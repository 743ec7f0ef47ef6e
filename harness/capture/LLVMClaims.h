// What LLVM's own analyses say about liveness, as neutral claims. In each, the
// capture must be of the function as it stands.

#ifndef REGPROOF_HARNESS_CAPTURE_LLVMCLAIMS_H
#define REGPROOF_HARNESS_CAPTURE_LLVMCLAIMS_H

#include "harness/capture/Capturer.h"
#include "oracle/liveness/Claims.h"

namespace llvm {
class LiveIntervals;
class LiveVariables;
} // namespace llvm

namespace regproof::harness {

/// Holds only the unit ranges that LLVM has computed so far.
oracle::IntervalClaim claimIntervals(const llvm::LiveIntervals &LIS,
                                     const oracle::Capture &C);

std::vector<oracle::VariableClaim> claimVariables(llvm::LiveVariables &LV,
                                                  const oracle::Capture &C);

oracle::LiveSetClaim claimLivePhysRegs(const llvm::MachineFunction &MF,
                                       const oracle::Capture &C);

oracle::LiveSetClaim claimLiveRegUnits(const llvm::MachineFunction &MF,
                                       const oracle::Capture &C);

} // namespace regproof::harness

#endif
