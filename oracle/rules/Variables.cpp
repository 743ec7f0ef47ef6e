// LiveVariables. Passes read both the presence and the absence of a block in
// its sets, so a stale block is an error here and not an imprecision.

#include "oracle/rules/Rules.h"
#include "oracle/snapshot/Printer.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace regproof::oracle {

constexpr Rule MissingBlock{FaultKind::Interval, "variable-lacks-block"};
constexpr Rule StaleBlock{FaultKind::Interval, "variable-stale-block"};
constexpr Rule MissingKill{FaultKind::Interval, "variable-lacks-kill"};
constexpr Rule EarlyKill{FaultKind::Interval, "variable-early-kill"};

static void judgeVariable(Reference &Truth, const VariableClaim &Claim,
                          FaultList &Faults) {
  const Snapshot &S = Truth.code();
  Reg R = Claim.Register;
  ArrayRef<ValueSegment> Live = Truth.mainRange(R);
  auto Fail = [&](const Rule &Broken, Slot At, std::optional<Slot> Until,
                  const char *Problem) {
    Faults.add(Broken, [&] {
      BlockId B = blockAt(S, At);
      return Fault{formatv(Problem, printReg(S, R)),
                   {{instrAt(S, At)}, B},
                   {.Register = R, .From = At, .To = Until},
                   findRead(S, Truth.mainAccesses(R), B, At)};
    });
  };

  for (const ValueSegment &Seg : Live) {
    if (Seg.Begin.phase() != Slot::Base)
      continue;
    BlockId B = blockAt(S, Seg.Begin);
    if (Seg.End == Slot::blockEnd(S, B)) {
      if (!binary_search(Claim.AliveBlocks, B))
        Fail(MissingBlock, Seg.Begin, Seg.End,
             "LiveVariables does not list this block for {0}, which is live "
             "through it");
    } else if (!segmentBefore(Live, Slot::blockEnd(S, B)) &&
               none_of(Claim.Kills,
                       [&](InstrId I) { return S.Instrs[I].Parent == B; })) {
      Fail(MissingKill, Seg.Begin, Seg.End,
           "LiveVariables has no kill of {0} in this block, and so denies "
           "that it is live into it");
    }
  }

  for (BlockId B : Claim.AliveBlocks)
    if (const ValueSegment *Seg = segmentAt(Live, Slot::blockBegin(S, B));
        !Seg || Seg->End != Slot::blockEnd(S, B))
      Fail(StaleBlock, Slot::blockBegin(S, B), Slot::blockEnd(S, B),
           "LiveVariables lists this block for {0}, which is not live through "
           "it");

  for (InstrId I : Claim.Kills) {
    Slot At = Slot::at(S, I, Slot::Dead);
    if (const ValueSegment *Seg = segmentAt(Live, At);
        Seg && (Seg->Begin.position() != At.position() ||
                !segmentBefore(Live, Seg->Begin)))
      Fail(EarlyKill, At, std::nullopt,
           "LiveVariables ends {0} here, but its value is read later");
  }
}

void judgeVariables(Reference &Truth, ArrayRef<VariableClaim> Claims,
                    FaultList &Faults) {
  for (const VariableClaim &Claim : Claims)
    judgeVariable(Truth, Claim, Faults);
}

} // namespace regproof::oracle
