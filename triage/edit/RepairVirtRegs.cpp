#include "oracle/liveness/Reference.h"
#include "oracle/liveness/Webs.h"
#include "triage/edit/Repair.h"
#include "llvm/CodeGen/MachineInstrBuilder.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/CodeGen/TargetInstrInfo.h"

using namespace llvm;
using namespace regproof::oracle;

namespace regproof::triage {

static MachineOperand &operandAt(const Capture &C, OperandRef At) {
  return const_cast<MachineInstr *>(C.Instrs[At.Parent])->getOperand(At.Index);
}

/// Marks the reads that no def reaches, and defines at the entry a register
/// that defs reach on some paths only. \returns whether it changed anything.
static bool defineReads(MachineFunction &MF, const Capture &C,
                        Reference &Truth) {
  bool Changed = false;
  for (Reg R : Truth.neededAtEntry()) {
    bool Marked = false;
    for (const Access &A : Truth.mainAccesses(R))
      if (A.Does == Access::Read && !segmentBefore(Truth.mainRange(R), A.At)) {
        operandAt(C, A.Source).setIsUndef();
        Marked = true;
      }
    if (!Marked)
      BuildMI(MF.front(), MF.front().begin(), DebugLoc(),
              MF.getSubtarget().getInstrInfo()->get(TargetOpcode::IMPLICIT_DEF),
              R.id());
    Changed = true;
  }
  if (Changed)
    return true;

  for (Reg R : Truth.registers())
    for (OperandRef Read : Truth.readsOfUndefinedLanes(R)) {
      operandAt(C, Read).setIsUndef();
      Changed = true;
    }
  return Changed;
}

static void clearWrongFlags(const Capture &C, const Reference &Truth) {
  for (Reg R : Truth.registers())
    for (const Mention &M : Truth.mentions(R))
      if (const ValueSegment *After = segmentAt(Truth.mainRange(R), M.At);
          After && After->End > M.At.with(Slot::Dead)) {
        if (M.Op->IsDead)
          operandAt(C, M.Ref).setIsDead(false);
        if (M.Op->IsKill && After->Begin != M.At)
          operandAt(C, M.Ref).setIsKill(false);
      }
}

static void splitWebs(MachineRegisterInfo &MRI, const Capture &C,
                      const Reference &Truth, Reg R) {
  ArrayRef<ValueSegment> Live = Truth.mainRange(R);
  IntEqClasses Webs = findWebs(Truth.code(), Live);
  SmallVector<Register> Names{R.id()};
  while (Names.size() < Webs.getNumClasses())
    Names.push_back(MRI.cloneVirtualRegister(R.id()));
  if (Names.size() == 1)
    return;
  for (const Mention &M : Truth.mentions(R)) {
    bool FollowsDef = M.Op->IsDef || (M.Op->IsUndef && M.Op->isTied());
    if (const ValueSegment *Seg =
            FollowsDef ? segmentAt(Live, M.At) : segmentBefore(Live, M.At))
      operandAt(C, M.Ref).setReg(Names[Webs[Seg - Live.data()]]);
  }
}

void repairVirtRegs(MachineFunction &MF, harness::Capturer &Captures) {
  while (true) {
    Capture C = Captures.capture(MF);
    Reference Truth(*C.Code);
    if (defineReads(MF, C, Truth))
      continue;
    clearWrongFlags(C, Truth);
    for (Reg R : Truth.registers())
      splitWebs(MF.getRegInfo(), C, Truth, R);
    return;
  }
}

} // namespace regproof::triage
