// What the oracle knows of a target's registers.

#ifndef REGPROOF_ORACLE_SNAPSHOT_TARGET_H
#define REGPROOF_ORACLE_SNAPSHOT_TARGET_H

#include "oracle/snapshot/Registers.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"
#include <string>
#include <vector>

namespace regproof::oracle {

struct UnitLanes {
  Unit Id;
  /// The lanes of the enclosing register that lie in this unit.
  Lanes Covers;
};

struct PhysRegDesc {
  /// As MIR spells it, without the `$`.
  std::string Name;
  /// Leaves out units that no instruction can write alone or preserve, such as
  /// the artificial top half of an AArch64 `$x` register.
  llvm::SmallVector<UnitLanes, 4> Units;
  UnitSet AllUnits;
};

struct SubRegDesc {
  llvm::StringRef Name;
  Lanes Covers;
};

struct RegClassDesc {
  /// As MIR spells it.
  std::string Name;
  Lanes Covers;
};

/// Each table is indexed by LLVM's own numbers. Names held by reference are
/// static.
struct Target {
  std::vector<PhysRegDesc> PhysRegs;
  /// Index 0 stands for the whole register and covers all lanes.
  std::vector<SubRegDesc> SubRegs;
  std::vector<RegClassDesc> RegClasses;
  /// The smallest register that holds each unit; none for a unit left out.
  std::vector<Reg> UnitRoots;
  /// Those that have a root.
  UnitSet AllUnits;
  std::vector<llvm::StringRef> OpcodeNames;
  /// Where a call leaves the address to return to.
  Reg ReturnAddress;

  const PhysRegDesc &info(Reg R) const { return PhysRegs[R.id()]; }
  const UnitSet &units(Reg R) const { return info(R).AllUnits; }
};

} // namespace regproof::oracle

#endif
