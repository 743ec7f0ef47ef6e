// The traits that make a function hard on a pass. The generator chooses among
// them, reports count them, and they tell one cause of a fault from another.

#ifndef REGPROOF_TRIAGE_EDIT_TRAITS_H
#define REGPROOF_TRIAGE_EDIT_TRAITS_H

#include "llvm/ADT/StringRef.h"
#include <bitset>

namespace llvm {
class MachineFunction;
} // namespace llvm

namespace regproof::triage {

namespace trait {
enum Id : unsigned {
  SubRegister,
  PartialDef,
  Tuple,
  Undef,
  ImplicitDef,
  Tied,
  Commutable,
  EarlyClobber,
  Constant,
  Flags,
  Call,
  Reserved,
  CalleeSaved,
  Predicated,
  Bundle,
  LandingPad,
  DebugValue,
  Phi,
  CriticalEdge,
  Loop,
  NestedLoop,
  IrreducibleLoop,
  Count
};
} // namespace trait

using Traits = std::bitset<trait::Count>;

llvm::StringRef traitName(unsigned Id);

/// Those that \p MF has.
Traits traitsOf(llvm::MachineFunction &MF);

} // namespace regproof::triage

#endif
