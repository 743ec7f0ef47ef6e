// One view of the instructions that the coalescer tries to remove.

#ifndef REGPROOF_ENGINE_COALESCER_COPY_H
#define REGPROOF_ENGINE_COALESCER_COPY_H

#include "llvm/CodeGen/MachineRegisterInfo.h"
#include <optional>

namespace regproof::engine {

/// A COPY or a SUBREG_TO_REG, as its operands stood when it was viewed.
struct Copy {
  llvm::MachineInstr *MI;
  llvm::Register Dst, Src;
  /// The part of each that takes part. For SUBREG_TO_REG, DstSub includes the
  /// instruction's index.
  unsigned DstSub, SrcSub;

  /// None for other instructions, and for copies that are bundled or carry more
  /// operands, since those do more than copy.
  static std::optional<Copy> of(llvm::MachineInstr &MI,
                                const llvm::TargetRegisterInfo &TRI) {
    bool Widens = MI.isSubregToReg();
    if (!(Widens || MI.isCopy()) || MI.isBundled() ||
        MI.getNumOperands() != MI.getDesc().getNumOperands())
      return std::nullopt;
    const llvm::MachineOperand &To = MI.getOperand(0), &From = sourceOf(MI);
    unsigned Index = Widens ? (&From)[1].getImm() : 0;
    return Copy{&MI, To.getReg(), From.getReg(),
                TRI.composeSubRegIndices(To.getSubReg(), Index),
                From.getSubReg()};
  }

  llvm::MachineOperand &def() const { return MI->getOperand(0); }
  llvm::MachineOperand &source() const { return sourceOf(*MI); }

  bool isVirtual() const { return Dst.isVirtual() && Src.isVirtual(); }

  /// Whether it moves each bit of one virtual register to another, so that the
  /// two are interchangeable afterwards. Lanes cannot tell that: the top half
  /// of a register often has none.
  bool isWhole(const llvm::MachineRegisterInfo &MRI) const {
    return !DstSub && !SrcSub && coversAllLanes(MRI);
  }

  /// Whether it moves all lanes of one virtual register to all of another, and
  /// keeps their width. Main ranges then tell all about both.
  bool coversAllLanes(const llvm::MachineRegisterInfo &MRI) const {
    const llvm::TargetRegisterInfo &TRI = *MRI.getTargetRegisterInfo();
    auto Width = [&](llvm::Register Reg, unsigned Sub) -> unsigned {
      const llvm::TargetRegisterClass *RC = MRI.getRegClassOrNull(Reg);
      if (!RC || (RC->getLaneMask() & ~TRI.getSubRegIndexLaneMask(Sub)).any())
        return 0;
      return Sub ? TRI.getSubRegIdxSize(Sub)
                 : TRI.getRegSizeInBits(*RC).getKnownMinValue();
    };
    return isVirtual() && !source().isUndef() && Width(Dst, DstSub) &&
           Width(Dst, DstSub) == Width(Src, SrcSub);
  }

  /// The same copy in the other direction.
  Copy reversed() const { return {nullptr, Src, Dst, SrcSub, DstSub}; }

  bool hasOperandsOf(const Copy &Other) const {
    return std::tie(Dst, DstSub, Src, SrcSub) ==
           std::tie(Other.Dst, Other.DstSub, Other.Src, Other.SrcSub);
  }

private:
  static llvm::MachineOperand &sourceOf(llvm::MachineInstr &MI) {
    return MI.getOperand(MI.isCopy() ? 1 : MI.getNumOperands() - 2);
  }
};

} // namespace regproof::engine

#endif
