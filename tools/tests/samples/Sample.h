// A plugin with passes of the kinds that users write, for x86-64 code in SSA
// form. Each comes as NAME-right, and as NAME-wrong with one slip that leaves
// the code valid.

#ifndef REGPROOF_TOOLS_TESTS_SAMPLES_SAMPLE_H
#define REGPROOF_TOOLS_TESTS_SAMPLES_SAMPLE_H

#include "llvm/CodeGen/MachineFunctionPass.h"
#include "llvm/CodeGen/MachineInstrBuilder.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/CodeGen/TargetInstrInfo.h"

namespace regproof::samples {

/// What a pass has at hand for one function. LLVM installs no header with a
/// target's opcodes, so they go by name.
struct Workbench {
  llvm::MachineFunction &MF;
  const bool IsWrong;
  llvm::MachineRegisterInfo &MRI = MF.getRegInfo();
  const llvm::TargetInstrInfo &TII = *MF.getSubtarget().getInstrInfo();
  const llvm::TargetRegisterInfo &TRI = *MF.getSubtarget().getRegisterInfo();

  llvm::StringRef nameOf(const llvm::MachineInstr &MI) const {
    return TII.getName(MI.getOpcode());
  }
  const llvm::MCInstrDesc &opcode(llvm::StringRef Name) const {
    return TII.get(*find_if(llvm::seq(TII.getNumOpcodes()), [&](unsigned Each) {
      return TII.getName(Each) == Name;
    }));
  }
};

/// \returns whether it changed the function.
using Rewrite = bool(const Workbench &);

template <Rewrite Run, bool IsWrong>
struct SamplePass : llvm::MachineFunctionPass {
  static inline char ID;
  SamplePass() : MachineFunctionPass(ID) {}

  bool runOnMachineFunction(llvm::MachineFunction &MF) override {
    return MF.getTarget().getTargetTriple().getArch() == llvm::Triple::x86_64 &&
           MF.getRegInfo().isSSA() && Run({MF, IsWrong});
  }
};

/// A static object, which registers both passes.
template <Rewrite Run> class SamplePair {
public:
  explicit SamplePair(const std::string &Name)
      : RightName(Name + "-right"), WrongName(Name + "-wrong") {}

private:
  std::string RightName, WrongName;
  llvm::RegisterPass<SamplePass<Run, false>> Right{RightName, RightName};
  llvm::RegisterPass<SamplePass<Run, true>> Wrong{WrongName, WrongName};
};

inline bool mayChangeMemory(const llvm::MachineInstr &MI) {
  return MI.mayStore() || MI.isCall() || MI.hasUnmodeledSideEffects() ||
         MI.hasOrderedMemoryRef();
}

/// Whether \p MI writes one virtual register, and reads no physical one that
/// could change.
inline bool isMovable(const llvm::MachineInstr &MI) {
  const llvm::MachineRegisterInfo &MRI = MI.getMF()->getRegInfo();
  return MI.getNumDefs() == 1 && !MI.isTransient() && !mayChangeMemory(MI) &&
         !MI.mayRaiseFPException() && !MI.isNotDuplicable() &&
         all_of(MI.operands(), [&](const llvm::MachineOperand &MO) {
           return !MO.isReg() || !MO.getReg().isPhysical() ||
                  (MO.isUse() && MRI.isConstantPhysReg(MO.getReg()));
         });
}

} // namespace regproof::samples

#endif
