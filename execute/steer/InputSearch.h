// Chooses the next input. It keeps the inputs that brought BEFORE to a new
// block. While a changed block is out of reach, it works at the *frontier*: the
// edges from a block that a run has entered to one that none has, nearest to
// the change first. After that, it varies what the changed instructions get.

#ifndef REGPROOF_EXECUTE_STEER_INPUTSEARCH_H
#define REGPROOF_EXECUTE_STEER_INPUTSEARCH_H

#include "execute/compare/Difference.h"
#include "execute/steer/Aiming.h"
#include "execute/steer/Mutation.h"
#include "llvm/ADT/BitVector.h"
#include <deque>
#include <set>

namespace regproof::execute {

class InputSearch {
public:
  /// \p Code describes BEFORE, of which \p Suspects are the instructions that
  /// the pass has changed.
  InputSearch(Executor &Sides, const oracle::Snapshot &Code,
              std::vector<oracle::InstrId> Suspects, AliasQuery MayAlias);

  RunInput fresh(unsigned PointersPercent);
  /// Takes in a run of BEFORE.
  void learn(RunInput Input, const RunLog &Log);

  /// A mutation without an aim.
  RunInput blind();
  /// These fall back on that. \p Open has the blocks to be reached, and to be
  /// followed by an event.
  llvm::Expected<RunInput> towards(const std::set<oracle::BlockId> &Open);
  llvm::Expected<RunInput> atChange();
  /// The blocks a few edges from a changed instruction that no run has entered.
  /// They give it other values, or show its results.
  std::set<oracle::BlockId> surroundings() const;

  /// How often the edge of the frontier that is next in turn has been tried.
  unsigned leastTries() const { return LeastTries; }

private:
  struct CorpusEntry {
    KnownInput Input;
    /// How many pages its run got through, and whether it ran out of time or
    /// pages.
    size_t Progress;
    bool IsSlow;
    std::optional<RunLog> Traced;
  };
  using Purpose = llvm::function_ref<std::optional<RunInput>(Aiming &)>;

  llvm::Expected<RunInput> aim(CorpusEntry &Parent, Purpose Make);
  std::vector<unsigned>
  distancesTo(const std::set<oracle::BlockId> &Open) const;

  Executor &Sides;
  const oracle::Snapshot &Code;
  const Object &Built;
  std::vector<oracle::InstrId> Suspects;
  AliasQuery MayAlias;
  std::vector<uint64_t> Constants;
  std::mt19937_64 Random;

  std::deque<CorpusEntry> Corpus;
  /// By block: an input that enters it, or null.
  std::vector<CorpusEntry *> Entering;
  /// By block: whether it has no code, and so is never seen to be entered.
  llvm::BitVector IsEmpty;
  /// By block: whether an event follows it in the run of that input.
  llvm::BitVector IsShown;
  /// By edge. One from a block to itself stands for the rest of its run.
  llvm::DenseMap<std::pair<oracle::BlockId, oracle::BlockId>, unsigned> Tries;
  unsigned LeastTries = 0;
  /// The block that is to get the next input that enters it.
  oracle::BlockId Renewed = oracle::NoId;
};

} // namespace regproof::execute

#endif
