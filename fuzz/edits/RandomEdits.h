// A random sequence of the engine's edits, to test the upkeep of intervals.

#ifndef REGPROOF_FUZZ_EDITS_RANDOMEDITS_H
#define REGPROOF_FUZZ_EDITS_RANDOMEDITS_H

#include "engine/edits/Editor.h"
#include "engine/passes/TargetJoinFilter.h"
#include <random>

namespace regproof::fuzz {

class Follower;

class RandomEdits {
public:
  static constexpr unsigned NumKinds = 8;

  /// The sequence depends only on the opcodes of \p MF, so its text replays it.
  /// \p LLVM, if given, is told of each edit.
  explicit RandomEdits(const llvm::MachineFunction &MF,
                       Follower *LLVM = nullptr);

  /// Tries one edit at one place, and leaves \p E to be settled.
  /// \returns the edit's name, or nothing if it did not apply there.
  llvm::StringRef tryNext(engine::Editor &E);

private:
  bool move(engine::Editor &E);
  bool replaceUses(engine::Editor &E);
  bool merge(engine::Editor &E);
  bool join(engine::Editor &E);
  bool splitRange(engine::Editor &E);
  bool spill(engine::Editor &E);
  bool rematerialize(engine::Editor &E);
  bool splitEdge(engine::Editor &E);

  template <typename T> T *pick(const std::vector<T *> &Choices) {
    uint64_t Roll = Dice();
    return Choices.empty() ? nullptr : Choices[Roll % Choices.size()];
  }

  std::mt19937_64 Dice;
  Follower *LLVM;
  engine::TargetJoinFilter MayJoin;
  /// Of the function as it stands, in layout order. The copies and the reads
  /// are those of virtual registers.
  std::vector<llvm::MachineInstr *> Instrs, Copies;
  std::vector<llvm::MachineOperand *> Reads;
};

} // namespace regproof::fuzz

#endif
