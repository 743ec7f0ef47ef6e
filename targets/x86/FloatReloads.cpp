// An x87 load of a float or a double quiets a signalling NaN. It keeps all bits
// only of what x87 itself has stored, and the model takes every reload to.

#include "targets/generic/Checks.h"
#include "targets/x86/X86.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/CodeGen/MachineFrameInfo.h"

using namespace llvm;

namespace regproof::targets::x86 {

void checkFloatReloads(Inspection &In) {
  const MachineFrameInfo &Frame = In.MF.getFrameInfo();
  int First = Frame.getObjectIndexBegin();
  // By block: the slots that something else may have written last.
  std::vector<BitVector> AtEntry(In.MF.getNumBlockIDs(),
                                 BitVector(Frame.getNumObjects()));
  SetVector<const MachineBasicBlock *> Work;
  for (const MachineBasicBlock &MBB : reverse(In.MF))
    Work.insert(&MBB);
  while (!Work.empty()) {
    const MachineBasicBlock &MBB = *Work.pop_back_val();
    BitVector IsForeign = AtEntry[MBB.getNumber()];
    for (const MachineInstr &MI : MBB.instrs())
      for (const MachineOperand &MO : MI.operands()) {
        if (!MO.isFI() || !Frame.isSpillSlotObjectIndex(MO.getIndex()))
          continue;
        bool IsOfX87 = In.factsOf(MI).SpillFormat;
        if (MI.mayStore())
          IsForeign[MO.getIndex() - First] = !IsOfX87;
        else if (IsOfX87 && IsForeign[MO.getIndex() - First])
          return In.raise(
              {NotModelled, &MI, 0, 1, "x87 reloads what it has not spilled"});
      }
    for (const MachineBasicBlock *Succ : MBB.successors())
      if (BitVector &Next = AtEntry[Succ->getNumber()]; IsForeign.test(Next)) {
        Next |= IsForeign;
        Work.insert(Succ);
      }
  }
}

} // namespace regproof::targets::x86
