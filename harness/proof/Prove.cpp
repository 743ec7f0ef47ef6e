// Leaves every proof unknown where no prover is linked in.

#include "harness/proof/Prove.h"

namespace regproof::harness {

std::shared_ptr<const ProofSubject>
captureForProof(const llvm::MachineFunction &, const Capture &,
                const llvm::VirtRegMap *) {
  return nullptr;
}

bool isProvedByDefault(llvm::StringRef) { return false; }

ProofResult prove(const ProofSubject &, const ProofSubject &,
                                const ProofOptions &) {
  return {};
}

} // namespace regproof::harness
