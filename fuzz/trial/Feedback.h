// Guidance for libFuzzer where LLVM has no coverage instrumentation: what each
// pass did to each instruction stands in for which of its branches ran.

#ifndef REGPROOF_FUZZ_TRIAL_FEEDBACK_H
#define REGPROOF_FUZZ_TRIAL_FEEDBACK_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringRef.h"

namespace llvm {
class MachineFunction;
class MachineInstr;
} // namespace llvm

namespace regproof::fuzz {

class Feedback {
public:
  explicit Feedback(llvm::MutableArrayRef<uint8_t> Counters)
      : Counters(Counters) {}

  /// Sets a counter for each way in which \p Pass added, erased or changed an
  /// instruction since the last call. An empty \p Pass starts a new function.
  void observe(const llvm::MachineFunction &MF, llvm::StringRef Pass);

private:
  llvm::MutableArrayRef<uint8_t> Counters;
  llvm::DenseMap<const llvm::MachineInstr *, uint64_t> Shapes;
};

} // namespace regproof::fuzz

#endif
