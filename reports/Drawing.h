// One step of a function, or the part of it around a finding, with its live
// ranges: all that the HTML report needs in order to draw it.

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

  /// The positions of one line on the two sides. Its text may differ.
  struct LinePair {
    uint64_t Before = 0;
    uint64_t After = 0;

    auto operator<=>(const LinePair &) const = default;
  };

  /// A line in neither list was removed or added.
  struct Alignment {
    /// Ascending on both sides.
    std::vector<LinePair> Kept;
    std::vector<LinePair> Moved;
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
    /// By who says so: `llvm`, `variables`, `engine` or `oracle`.
    std::map<std::string, std::vector<Span>> Live;
    /// Those of the code that overlap it, if not just the one of its name.
    std::vector<std::string> Registers;
  };

  /// What the pass made of a register or a block.
  struct Destiny {
    std::string Name;
    /// `joined`, `split`, `spilled`, `assigned`, `replaced` or `renumbered`.
    std::string How;
    std::vector<std::string> Into;
  };

  struct FlowNode {
    std::string Name;
    std::vector<std::string> Successors;
  };

  std::string Function;
  std::string Pass;
  /// Numbered as After is.
  std::vector<Line> Before;
  std::vector<Line> After;
  /// These and Tracks are those of After.
  std::vector<FlowNode> Blocks;
  std::vector<Track> Tracks;
  /// The oracle's, for the registers that Destinies name.
  std::vector<Track> TracksBefore;
  Alignment Aligned;
  std::vector<Destiny> Destinies;
  /// By track, where the rule of the finding shows a claim to be false.
  std::map<std::string, std::vector<Span>> Marks;

  /// The same in all drawings of one step, so that a part can be shown within
  /// the whole. Empty in reports that have no alignment either.
  std::string Step;
  bool IsWhole = false;
  /// These two are set only where no finding holds the drawing.
  std::string File;
  std::string Target;
};

} // namespace regproof::reports

#endif
