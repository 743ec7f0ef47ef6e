// Judges the kill flags that come with physical registers, by the virtual ones.
//
// After `$s2 = VCVTSD killed $d1`, a read of `$d1` is legal: its other half may
// be undefined. Only the code before the rewriter tells that this half still
// holds a value.

#ifndef REGPROOF_HARNESS_CAPTURE_SURVIVINGLANES_H
#define REGPROOF_HARNESS_CAPTURE_SURVIVINGLANES_H

#include "harness/pipeline/Pipeline.h"
#include "oracle/rules/Fault.h"
#include "oracle/snapshot/Capture.h"
#include "llvm/ADT/DenseMap.h"

namespace regproof::harness {

class SurvivingLanes {
public:
  /// Replaces what is remembered by what the analyses of \p At say, which must
  /// have been judged right.
  void remember(const llvm::MachineFunction &MF, const Checkpoint &At);
  void forget() { Survivors.clear(); }

  /// Finds the operands of \p C that kill what is remembered, if \p Pass came
  /// right after that.
  void judge(const oracle::Capture &C, llvm::StringRef Pass,
             oracle::FaultList &Faults) const;

private:
  std::string NextPass;
  /// The assigned sub-registers that are live through an instruction which
  /// writes another part of their virtual register. The keys may have been
  /// erased since, so they are only looked up.
  llvm::DenseMap<const llvm::MachineInstr *, llvm::SmallVector<unsigned, 4>>
      Survivors;
};

} // namespace regproof::harness

#endif
