// The live ranges of registers, by each who has an opinion on them. Nothing is
// compared here: only a rule's fault makes a mark.

#ifndef REGPROOF_HARNESS_DRAW_TRACKS_H
#define REGPROOF_HARNESS_DRAW_TRACKS_H

#include "oracle/liveness/Reference.h"
#include "oracle/rules/Fault.h"
#include "reports/Drawing.h"
#include <set>

namespace regproof::harness {

/// All but the first may be missing.
struct Opinions {
  oracle::Reference &Truth;
  const oracle::IntervalClaim *LLVM = nullptr;
  const oracle::IntervalClaim *Engine = nullptr;
  llvm::ArrayRef<oracle::VariableClaim> Variables;
};

std::vector<reports::Drawing::Span>
spansOf(llvm::ArrayRef<oracle::ValueSegment> Live);

/// Those that operands and live-in lists name.
std::set<oracle::Reg> registersOf(const oracle::Snapshot &S);

/// Adds the tracks of \p Registers and of what \p Broken, if given, is about,
/// and marks the latter. A track's name does not depend on either.
void addTracks(const Opinions &Of, std::set<oracle::Reg> Registers,
               const oracle::Fault *Broken, reports::Drawing &Into);

} // namespace regproof::harness

#endif
