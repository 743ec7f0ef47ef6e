// Remembers, from pass to pass, which lanes may hold an undefined value.
//
// The coalescer erases an IMPLICIT_DEF, or joins a partly defined register with
// a whole one, and rightly keeps the undefined lanes out of the sub-ranges. The
// text then shows a def that reaches a read, and only the past tells this from
// a lane that was lost. The rewriter then leaves reads of physical registers
// that nothing defines.

#ifndef REGPROOF_HARNESS_CAPTURE_UNDEFINEDLANES_H
#define REGPROOF_HARNESS_CAPTURE_UNDEFINEDLANES_H

#include "oracle/liveness/Reference.h"
#include "oracle/snapshot/Capture.h"
#include "llvm/ADT/DenseMap.h"

namespace llvm {
class VirtRegMap;
} // namespace llvm

namespace regproof::harness {

class UndefinedLanes {
public:
  /// Takes in the next version of the function.
  void update(const oracle::Capture &C, const oracle::Reference &Truth);

  /// By virtual register. Empty unless sub-register liveness is on.
  llvm::ArrayRef<oracle::Lanes> lanes() const { return ByRegister; }

  /// Takes in an allocator's result for the version that came last.
  void assign(const llvm::VirtRegMap &Assignment,
              const oracle::Reference &Truth);

  /// The units that were assigned to such lanes, if anything reads them.
  const oracle::UnitSet &units() const { return Units; }

  /// Whether \p Op, of this version or an earlier one, names any of those.
  bool areNamedBy(const oracle::Snapshot &S, const oracle::Operand &Op) const;

private:
  /// An operand that names undefined lanes. Passes rename registers and move
  /// them into wider ones, so the lanes are those of the operand's own value.
  struct Carrier {
    unsigned Opcode;
    unsigned Index;
    oracle::Lanes Undefined;
  };

  void inherit(const oracle::Capture &C);
  void spread(const oracle::Capture &C);
  void remember(const oracle::Capture &C, const oracle::Reference &Truth);
  /// \returns whether any of \p Undefined is new.
  bool add(const oracle::Snapshot &S, oracle::Reg R, oracle::Lanes Undefined);

  std::vector<oracle::Lanes> ByRegister;
  oracle::UnitSet Units;
  /// The keys may have been erased since, so they are only looked up.
  llvm::DenseMap<const llvm::MachineInstr *, llvm::SmallVector<Carrier, 2>>
      Carriers;
};

} // namespace regproof::harness

#endif
