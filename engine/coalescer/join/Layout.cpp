#include "engine/coalescer/join/Layout.h"

using namespace llvm;

namespace regproof::engine {

bool isUsable(const MachineRegisterInfo &MRI, const TargetRegisterClass *RC) {
  return RC && RC->isAllocatable() &&
         any_of(*RC, [&](MCPhysReg Reg) { return !MRI.isReserved(Reg); });
}

Layout findLayout(const MachineRegisterInfo &MRI,
                  const TargetRegisterClass *Dst, unsigned DstSub,
                  const TargetRegisterClass *Src, unsigned SrcSub) {
  if (Dst == Src && DstSub == SrcSub)
    return {Dst};
  const TargetRegisterInfo &TRI = *MRI.getTargetRegisterInfo();
  Layout L;
  if (DstSub && SrcSub)
    L.Class = TRI.getCommonSuperRegClass(Src, SrcSub, Dst, DstSub, L.SrcIndex,
                                         L.DstIndex);
  else if (DstSub)
    L = {TRI.getMatchingSuperRegClass(Dst, Src, DstSub), 0, DstSub};
  else if (SrcSub)
    L = {TRI.getMatchingSuperRegClass(Src, Dst, SrcSub), SrcSub, 0};
  else
    L.Class = TRI.getCommonSubClass(Dst, Src);
  return isUsable(MRI, L.Class) ? L : Layout();
}

} // namespace regproof::engine
