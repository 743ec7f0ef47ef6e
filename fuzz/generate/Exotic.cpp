#include "fuzz/generate/Exotic.h"
#include "harness/passes/Table.h"
#include "targets/Description.h"
#include "targets/Opcodes.h"
#include "targets/Patterns.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"

using namespace llvm;

namespace regproof::fuzz {

bool isExoticOpcode(unsigned Opcode, const MachineFunction &MF,
                    const targets::Dialect &Target) {
  return (!Target.ExoticOpcodes.empty() &&
          targets::matches(MF.getSubtarget().getInstrInfo()->getName(Opcode),
                           Target.ExoticOpcodes)) ||
         any_of(targets::OpcodeTable(MF)[Opcode].Needs, [&](StringRef Need) {
           return !targets::Description::of(MF).provides(MF, Need);
         });
}

bool clobbersEarlyWithUndef(const MachineInstr &MI) {
  return any_of(MI.all_defs(), std::mem_fn(&MachineOperand::isEarlyClobber)) &&
         any_of(MI.all_uses(), [](const MachineOperand &Use) {
           return Use.isUndef() && !Use.isTied() && Use.getReg().isVirtual();
         });
}

static std::string whatIsExotic(const MachineInstr &MI, bool IsBeforeLowering,
                                const targets::Dialect &Target) {
  StringRef Name =
      MI.getMF()->getSubtarget().getInstrInfo()->getName(MI.getOpcode());
  if (MI.isBundle())
    return "a bundle of arbitrary instructions";
  if (!isTargetSpecificOpcode(MI.getOpcode()))
    return "";
  if (isExoticOpcode(MI.getOpcode(), *MI.getMF(), Target))
    return (Name + ", which no pass makes for this subtarget").str();
  if (clobbersEarlyWithUndef(MI))
    return ("an undef input of " + Name + ", which clobbers early").str();
  for (const MachineOperand &MO : MI.explicit_operands()) {
    if (MO.isReg() && MO.isEarlyClobber() &&
        MI.getDesc().getOperandConstraint(MO.getOperandNo(),
                                          MCOI::EARLY_CLOBBER) < 0)
      return ("an early-clobber flag that " + Name + " does not ask for").str();
    if (IsBeforeLowering && MO.isReg() && MO.getSubReg())
      return ("a sub-register operand of " + Name + " in SSA form").str();
  }
  return "";
}

std::string whatIsExotic(const MachineFunction &MF, const harness::Recipe &How,
                         const targets::Dialect &Target) {
  for (StringRef Option : How.Options)
    if (Option == ForcedLanes || Option == FewRegisters ||
        Option == SpillChains || is_contained(LowCutOffs, Option))
      return (Option + ", which is not the target's own setting").str();
  if (is_contained(harness::EarlyIntervalRuns, join(How.Passes, ",")))
    return "live intervals before the coalescer, which is not the default";
  bool IsBeforeLowering =
      !How.Passes.empty() &&
      is_contained(split(harness::LoweringRuns[0], ','), How.Passes.front());
  for (const MachineBasicBlock &MBB : MF)
    for (const MachineInstr &MI : MBB.instrs())
      if (std::string What = whatIsExotic(MI, IsBeforeLowering, Target);
          !What.empty())
        return What;
  return "";
}

} // namespace regproof::fuzz
