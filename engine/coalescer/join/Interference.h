// Whether two webs can share one register.
//
// They can unless one writes a lane in which the other holds something. Only
// instructions write: where both enter a block, each predecessor has already
// answered for them. Two kinds of copy write nothing new, and go with the join:
//
//   %b = COPY %a       moves nothing once both lie in the same lanes
//
//   %a = COPY %x
//   %b = COPY %x       writes the value that %a holds already

#ifndef REGPROOF_ENGINE_COALESCER_JOIN_INTERFERENCE_H
#define REGPROOF_ENGINE_COALESCER_JOIN_INTERFERENCE_H

#include "engine/coalescer/Copy.h"
#include "engine/coalescer/join/Webs.h"
#include "llvm/ADT/SetVector.h"

namespace regproof::engine {

/// A proposal to make one web of two.
struct Join {
  WebId Dst, Src;
  /// The class of the whole, and the sub-register that each side becomes.
  Layout Placing;
};

enum class Conflict {
  None,
  AtCopy, ///< May go away when the copy's source joins one of the two.
  Final,
};

class Interference {
public:
  Interference(Editor &E, Webs &All) : E(E), All(All) {}

  Conflict check(const Join &J);

  /// Takes on the copies that the last check(), which found no conflict, needs
  /// erased. \returns whether there are any.
  bool commit();

  /// The copies that write what their web holds already.
  const llvm::SetVector<llvm::MachineInstr *> &redundant() const {
    return Redundant;
  }

private:
  /// A value of a register's main range.
  struct Origin {
    llvm::Register Reg;
    CodeSlot Value;
    bool operator==(const Origin &) const = default;
  };

  /// Judges the def that begins \p Written while \p Held is live in \p Lanes.
  Conflict checkDef(const Join &J, const LiveSegment &Written,
                    const LiveSegment &Held, llvm::LaneBitmask Lanes);
  /// Whether the joined web has the source of \p C at \p To during \p Held.
  bool holdsSource(const Join &J, const Copy &C, WebPlace To,
                   const LiveSegment &Held);
  /// The place of a register's part if \p J were made.
  std::optional<WebPlace> placeAfter(const Join &J, llvm::Register Reg,
                                     unsigned SubReg = 0) const;
  std::optional<Copy> copyAt(CodeSlot At) const;
  /// The value that the whole copy \p C passes on, seen through others.
  Origin originOf(Copy C);

  Editor &E;
  Webs &All;
  llvm::SmallVector<llvm::MachineInstr *> Pending;
  llvm::SetVector<llvm::MachineInstr *> Redundant;
  llvm::DenseMap<const llvm::MachineInstr *, Origin> Origins;
};

} // namespace regproof::engine

#endif
