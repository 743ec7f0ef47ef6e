// A target of which nothing special is known: each smallest register is a cell
// of its own, every instruction is uninterpreted, and no code is run.

#include "targets/Description.h"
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

void Description::describeOpcode(const TargetInstrInfo &, unsigned,
                                 OpcodeFacts &) const {}

const MachineInstr *
Description::findMisencoding(const MachineFunction &) const {
  return nullptr;
}

std::optional<RunDriver> Description::driver(const Triple &) const {
  return std::nullopt;
}

ArrayRef<Dialect> Description::dialects() const { return {}; }

} // namespace regproof::targets
