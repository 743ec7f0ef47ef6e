// Copies machine functions into snapshots.

#ifndef REGPROOF_HARNESS_CAPTURE_CAPTURER_H
#define REGPROOF_HARNESS_CAPTURE_CAPTURER_H

#include "harness/input/SourceSpelling.h"
#include "oracle/snapshot/Capture.h"
#include "llvm/ADT/DenseMap.h"

namespace llvm {
class MachineFunction;
class MachineOperand;
} // namespace llvm

namespace regproof::harness {

/// Captures functions of one module, which must outlive it, and shares among
/// the snapshots what they have in common.
class Capturer {
public:
  /// \p Spelling is for a function that is still as it was read.
  oracle::Capture capture(const llvm::MachineFunction &MF,
                          const SourceSpelling *Spelling = nullptr);

private:
  oracle::Operand captureOperand(const llvm::MachineOperand &MO,
                                 const llvm::MachineFunction &MF,
                                 const oracle::Capture &C, oracle::Snapshot &S);
  unsigned captureMask(const uint32_t *Bits, const llvm::MachineFunction &MF,
                       oracle::Snapshot &S);
  std::string symbolText(const llvm::MachineOperand &MO);

  llvm::SmallVector<std::shared_ptr<const oracle::RegMask>> Masks;
  /// By global, offset and target flags.
  llvm::DenseMap<std::tuple<const void *, int64_t, unsigned>, std::string>
      GlobalTexts;
  /// Of the last snapshot, which the next tends to be much like.
  size_t InstrsHint = 0;
  size_t OperandsHint = 0;
};

} // namespace regproof::harness

#endif
