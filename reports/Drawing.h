// A function, or the part of it around a finding, with its live ranges: all
// that the HTML report needs in order to draw it.

#ifndef REGPROOF_REPORTS_DRAWING_H
#define REGPROOF_REPORTS_DRAWING_H

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace regproof::reports {

struct Drawing {
  /// Each line has a base, an early-clobber, a register and a dead slot, and
  /// one for the gap to the next.
  static constexpr unsigned SlotsPerLine = 5;

  /// A label or an instruction. Positions count all lines, drawn or not.
  struct Line {
    uint64_t Position = 0;
    std::string Text;
  };

  /// The slots [Begin, End) in which a value is live.
  struct Span {
    uint64_t Begin = 0;
    uint64_t End = 0;

    bool operator==(const Span &) const = default;
  };

  /// A register, some of its lanes, or some register units.
  struct Track {
    std::string Name;
    /// By who says so: `llvm`, `flags`, `engine` or `oracle`.
    std::map<std::string, std::vector<Span>> Live;
  };

  struct FlowNode {
    std::string Name;
    std::vector<std::string> Successors;
  };

  std::string Function;
  std::string Pass;
  std::vector<Line> Before;
  std::vector<Line> After;
  /// These and Tracks are those of After.
  std::vector<FlowNode> Blocks;
  std::vector<Track> Tracks;
};

} // namespace regproof::reports

#endif
