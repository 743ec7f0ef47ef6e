// Sets of live physical registers.

#include "oracle/rules/Rules.h"
#include "oracle/snapshot/Printer.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace regproof::oracle {

constexpr Rule Lacks{FaultKind::LiveRegs, "set-lacks-register"};
constexpr Rule Adds{FaultKind::LiveRegs, "set-adds-register", true};

void judgeLiveSets(const Snapshot &S, const LiveSetClaim &Truth,
                   const LiveSetClaim &Claim, const Claimant &Of,
                   FaultList &Faults) {
  // Returns whether the claim is safe.
  auto Compare = [&](const UnitSet &Live, const UnitSet &Claimed, BlockId B,
                     InstrId Before) {
    if (Claimed - S.Reserved == Live)
      return true;
    UnitSet Missing = Live - Claimed;
    bool IsSafe = Missing.empty();
    Faults.add(
        IsSafe ? Adds : Lacks,
        [&] {
          UnitSet Wrong = IsSafe ? Claimed - S.Reserved - Live : Missing;
          // The set holds between two lines.
          Slot Next = Before == NoId ? Slot::blockEnd(S, B)
                                     : Slot::at(S, Before, Slot::Register);
          Slot Previous =
              Before == S.Blocks[B].Begin || S.Blocks[B].instrs().empty()
                  ? Slot::blockBegin(S, B)
                  : Slot::at(S, (Before == NoId ? S.Blocks[B].End : Before) - 1,
                             Slot::Dead);
          return Fault{formatv(IsSafe
                                   ? "{0} holds {1} {2}, where it is not live"
                                   : "{0} lacks {1} {2}, where it is live",
                               Of.Name, printUnits(S, Wrong),
                               Before == NoId ? "at the end of this block"
                                              : "before this instruction"),
                       {{Before}, B},
                       {.Units = Wrong, .From = Previous, .To = Next}};
        },
        Of);
    return IsSafe;
  };

  // A register that one step loses stays lost, so only the first is reported.
  for (BlockId B : S.blocks())
    if (Compare(Truth.AtEnd[B], Claim.AtEnd[B], B, NoId))
      for (InstrId I : reverse(S.Blocks[B].instrs()))
        if (!S.Instrs[I].InsideBundle &&
            !Compare(Truth.Before[I], Claim.Before[I], B, I))
          break;
}

} // namespace regproof::oracle
