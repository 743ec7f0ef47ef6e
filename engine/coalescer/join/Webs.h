// Groups of virtual registers that are to become one. Joining webs changes no
// instruction; the function is rewritten once, when all joins are known.
//
// The smaller web always moves into the larger, and a web's segments lie in a
// few sorted runs of growing length, as in a log-structured merge tree. So n
// joins cost O(n log n) in all, however large a web grows.

#ifndef REGPROOF_ENGINE_COALESCER_JOIN_WEBS_H
#define REGPROOF_ENGINE_COALESCER_JOIN_WEBS_H

#include "engine/coalescer/join/Layout.h"
#include "engine/edits/Editor.h"

namespace regproof::engine {

struct Web {
  /// The first gives its number to all.
  llvm::SmallVector<llvm::Register, 4> Members;
  const llvm::TargetRegisterClass *Class;
  /// Where each lane holds something that matters. Runs may overlap, and an
  /// IMPLICIT_DEF that keeps nothing starts no segment.
  llvm::SmallVector<LaneRange, 1> Runs;

  /// Has an operand that cannot be reasoned about: in a bundle or a PHI.
  bool IsPinned : 1 = false;
  /// Has a def that two-address lowering has yet to expand, which must not
  /// become a sub-register def.
  bool MustStayWhole : 1 = false;
  /// Has dead or undefined parts, whose flags a join may make untrue.
  bool NeedsFlagRepair : 1 = false;
  /// Joins registers of different classes.
  bool IsMixed : 1 = false;
};

using WebId = unsigned;

/// Where a register, or a part of it, lies.
struct WebPlace {
  WebId Id = ~0U;
  unsigned SubReg = 0;

  bool operator==(const WebPlace &) const = default;
};

class Webs {
public:
  /// Makes room for \p Expected webs.
  Webs(Editor &E, size_t Expected);

  llvm::MutableArrayRef<Web> all() { return All; }
  Web &operator[](WebId Id) { return All[Id]; }

  /// The place of \p SubReg of \p Reg. Gives \p Reg a web if it has none.
  WebPlace place(llvm::Register Reg, unsigned SubReg = 0);
  /// The same, but none if \p Reg has no web.
  std::optional<WebPlace> find(llvm::Register Reg, unsigned SubReg = 0) const;

  /// The lanes that \p Lanes of a web become when it moves to \p Index.
  llvm::LaneBitmask shift(llvm::LaneBitmask Lanes, unsigned Index) const;

  /// Makes one web of two that do not interfere. \returns it.
  Web &merge(WebId Dst, WebId Src, const Layout &L);

private:
  Web makeWeb(llvm::Register Reg);
  void moveTo(Web &W, WebId Id, unsigned Index);
  void addRun(Web &W, LaneRange Run);

  Editor &E;
  /// Whether tied operands may still name different registers.
  bool MayNeedLowering;
  std::vector<Web> All;
  /// By virtual register index.
  std::vector<WebPlace> Places;
};

} // namespace regproof::engine

#endif
