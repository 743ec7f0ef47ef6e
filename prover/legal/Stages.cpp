// Some code needs a pass that runs only once. It may be added only while that
// pass is sure to be still to come.

#include "prover/legal/Checks.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"

using namespace llvm;

namespace regproof::prover {

constexpr LegalityRule TooLate{
    "new-opcode", Policy::Doubtful,
    "a PHI, an open tie or a virtual register is new, though the pass that "
    "lowers such may have run",
    true};

enum LoweringPass : uint8_t { OfPhis, OfTwoAddresses, OfVirtualRegisters };

static bool hasOpenTie(const Inspection &In, const MachineInstr &MI) {
  return MI.isInsertSubreg() || MI.isRegSequence() ||
         any_of(MI.all_uses(), [&](const MachineOperand &Use) {
           return Use.isTied() && Use.getReg() &&
                  !In.coincide(Use, MI.getOperand(MI.findTiedOperandIdx(
                                        Use.getOperandNo())));
         });
}

void inspectStage(Inspection &In) {
  if (In.MF.getProperties().hasProperty(
          MachineFunctionProperties::Property::NoVRegs))
    return;
  In.raise({TooLate, nullptr, OfVirtualRegisters});
  if (In.MRI.isSSA()) {
    for (LoweringPass Ahead : {OfPhis, OfTwoAddresses})
      In.raise({.Rule = TooLate, .Key = Ahead, .IsPrecedent = true});
  }
  for (const MachineBasicBlock &MBB : In.MF)
    for (const MachineInstr &MI : MBB.instrs())
      if (MI.isPHI())
        In.raise({TooLate, &MI, OfPhis});
      else if (hasOpenTie(In, MI))
        In.raise({TooLate, &MI, OfTwoAddresses});
}

} // namespace regproof::prover
