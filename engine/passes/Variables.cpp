#include "engine/passes/Variables.h"
#include "llvm/CodeGen/LiveVariables.h"

using namespace llvm;

namespace regproof::engine {

void updateVariable(LiveVariables &Variables, engine::Liveness &Live,
                    Register Reg) {
  LiveVariables::VarInfo &Info = Variables.getVarInfo(Reg);
  Info.AliveBlocks.clear();
  Info.Kills.clear();
  const engine::Numbering &Slots = Live.slots();
  for (const engine::LiveSegment &Seg : Live.range(Reg)) {
    for (engine::BlockId B = Slots.blockAt(Seg.Begin);
         B != Slots.graph().size() && Slots.end(B) <= Seg.End; ++B)
      if (Seg.Begin <= Slots.begin(B))
        Info.AliveBlocks.set(Slots.graph().block(B).getNumber());
    if (MachineInstr *Last = Slots.instrAt(Seg.End))
      Info.Kills.push_back(Last);
  }
}

} // namespace regproof::engine
