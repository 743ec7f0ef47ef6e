// Which checks of legality apply to which of ARM's opcodes.

#include "targets/arm/ARM.h"
#include "targets/generic/Checks.h"

using namespace llvm;

namespace regproof::targets::arm {

void describeChecks(StringRef Name, const MCInstrDesc &Desc,
                    OpcodeFacts &Facts) {
  describeEncoding(Name, Desc, Facts);
  describePredication(Name, Desc, Facts);
  describeTailPredication(Name, Facts);
  // The parts of a hardware loop define no label.
  Facts.MayRepeat = matches(Name, "t2LE* t2[DW]LS t2*Loop* MVE_*");

  if (matches(Name, "t2BTI t2PACBTI"))
    Facts.Checks.push_back(checkLandingMark);
  else if (Name.starts_with("KCFI_CHECK"))
    Facts.Checks.push_back(checkGluedToNext);
  Name.consume_front("t2");
  if (matches(Name, "LD[RA]EX*"))
    describeExclusive(RegionEdge::Opens, Facts);
  else if (matches(Name, "ST[RL]EX*"))
    describeExclusive(RegionEdge::Closes, Facts);
  else if (Name == "CLREX")
    describeExclusive(RegionEdge::Abandons, Facts);
}

} // namespace regproof::targets::arm
