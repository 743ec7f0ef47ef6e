#include "oracle/liveness/Dump.h"
#include "oracle/liveness/LiveSets.h"
#include "oracle/liveness/Reference.h"
#include "oracle/snapshot/Printer.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace regproof::oracle {

static void dumpRange(StringRef Name, ArrayRef<ValueSegment> Live,
                      raw_ostream &OS) {
  OS << Name << ':';
  for (const ValueSegment &Seg : Live)
    OS << formatv(" [{0}{1},{2}{3})", Seg.Begin.position(),
                  "Berd"[Seg.Begin.phase()], Seg.End.position(),
                  "Berd"[Seg.End.phase()]);
  OS << '\n';
}

void dumpLiveness(const Snapshot &S, raw_ostream &OS) {
  LiveSetClaim Sets = referenceLiveSets(S);
  for (BlockId B : S.blocks()) {
    OS << formatv("{0,5}  {1}:\n", Slot::blockBegin(S, B).position(),
                  printBlock(S, B));
    for (InstrId I : S.Blocks[B].instrs()) {
      OS << formatv("{0,5}    {1}", Slot::at(S, I, Slot::Base).position(),
                    printInstr(S, {I}).Text);
      if (S.TracksLiveness && !Sets.Before[I].empty())
        OS << "  ; live: " << printUnits(S, Sets.Before[I]);
      OS << '\n';
    }
  }

  Reference Truth(S);
  for (Reg R : Truth.registers()) {
    dumpRange(printReg(S, R), Truth.mainRange(R), OS);
    if (auto Parts = Truth.splitByDefs(R, S.lanes(R)); Parts.size() > 1)
      for (Lanes Part : Parts)
        dumpRange("  " + printLanes(S, R, Part),
                  Truth.solve(Truth.laneAccesses(R, Part)), OS);
  }
}

} // namespace regproof::oracle
