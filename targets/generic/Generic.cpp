// A target of which nothing special is known: every instruction is
// uninterpreted, no code is run, and Limits.h says what cannot be proved.

#include "compat/Assert.h"
#include "compat/Subtarget.h"
#include "targets/Description.h"
#include "targets/generic/Checks.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetLowering.h"
#include "llvm/MC/MCSubtargetInfo.h"

using namespace llvm;

namespace regproof::targets {

bool Description::covers(const Triple &) const { return false; }

StringRef Description::name(const MCSubtargetInfo &STI) const {
  return Triple::getArchTypeName(STI.getTargetTriple().getArch());
}

RegisterFacts Description::registers(const MCSubtargetInfo &) const {
  return {};
}

bool Description::holdsState(const MCRegisterInfo &, MCRegister) const {
  return true;
}

const MeaningTable &Description::meanings() const {
  static const MeaningTable None;
  return None;
}

/// To commute any other instruction, a target may change its opcode or an
/// immediate.
static bool isPlainlyCommutative(const OperandView &I) {
  const MachineInstr &MI = *I.operand(0)->getParent();
  return I.numOperands() == 3 &&
         MI.getMF()->getSubtarget().getInstrInfo()->isAssociativeAndCommutative(
             MI);
}

void Description::describeOpcode(const TargetInstrInfo &, unsigned,
                                 OpcodeFacts &Facts) const {
  Facts.CommutesPlainly = isPlainlyCommutative;
}

bool Description::provides(const MachineFunction &MF, StringRef Need) const {
  REGPROOF_ASSERT((Need.starts_with("+") || Need.starts_with("-")) &&
                  "a need has a sign");
  const MCSubtargetInfo &STI = MF.getSubtarget();
  ArrayRef<SubtargetFeatureKV> All = STI.getAllProcessorFeatures();
  const auto *It = lower_bound(All, Need.drop_front());
  bool IsOn = It != All.end() &&
              compat::featureName(*It) == Need.drop_front() &&
              STI.hasFeature(It->Value);
  return IsOn == Need.starts_with("+");
}

/// Each opcode takes relocations of its own.
void Description::inspectSymbol(Inspection &In,
                                const MachineOperand &MO) const {
  const MachineInstr *MI = MO.getParent();
  In.raise({SymbolForm, MI, hash_combine(symbolKey(MO), MI->getOpcode())});
}

bool Description::copiesTuples(const MachineFunction &MF, unsigned) const {
  return MF.getSubtarget().getTargetLowering()->isTypeLegal(MVT::v2i64);
}

bool Description::ignoresAlignment(const MachineFunction &) const {
  return false;
}

unsigned Description::calleePops(const MachineInstr &) const { return 0; }

SmallVector<MCRegister> Description::restoredBy(const MachineInstr &) const {
  return {};
}

std::optional<PrologueTable>
Description::prologueTable(const MachineFunction &) const {
  return std::nullopt;
}

StringRef Description::notesOnFrame() const { return ""; }

bool Description::suitsFrame(const MachineFunction &, StringRef) const {
  return true;
}

bool Description::heedsOpaqueAdjustments() const { return false; }

bool Description::mayMoveFrameCode(const MachineBasicBlock &) const {
  return true;
}

bool Description::signsPlainly(const MachineFunction &) const { return false; }

SmallVector<MCRegister>
Description::wordArguments(const MachineFunction &) const {
  return {};
}

MCRegister Description::wordResult(const MachineInstr &) const { return {}; }

std::optional<FloatStack>
Description::floatStack(const MachineFunction &) const {
  return std::nullopt;
}

std::optional<RunDriver> Description::driver(const MCSubtargetInfo &) const {
  return std::nullopt;
}

ArrayRef<Dialect> Description::dialects() const { return {}; }

} // namespace regproof::targets
