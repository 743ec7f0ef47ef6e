// Runs the functions of an image, and plays their caller and their callees.

#ifndef REGPROOF_EXECUTE_RUN_RUNNER_H
#define REGPROOF_EXECUTE_RUN_RUNNER_H

#include "execute/run/Log.h"

namespace regproof::execute {

/// For a run that follows no other. One that does has no limit but memory.
constexpr unsigned MaxNewPages = 40;

struct RunOptions {
  /// Which filling undefined bits get. Under any but 0, the run also stops to
  /// spoil them wherever the code says that they are undefined.
  unsigned Fill = 0;
  /// Whether it also spoils the bits of each CodeMark::Cleared.
  bool SpoilsCleared = false;
  /// Whether the input is that of the last run.
  bool Repeats = false;
  /// A run of the other side on this input. Callees do as they did there, and
  /// this run goes no further.
  const RunLog *Follows = nullptr;
  /// Multiplies the time that it may go without an event.
  unsigned Patience = 1;
  /// If not 0, the run is traced, through so many visits to each place.
  unsigned TracedVisits = 0;
};

class Executor {
public:
  static llvm::Expected<std::unique_ptr<Executor>>
  start(llvm::ArrayRef<const Object *> Objects);

  /// Runs the object with index \p Side. Fails if the process is gone.
  llvm::Expected<RunLog> run(unsigned Side, const RunInput &Input,
                             const RunOptions &Options = {});
  /// Has the next run that comes to \p Block of \p Side log that.
  /// \returns false if the block has no code.
  bool watch(unsigned Side, unsigned Block);

  const Image &image() const { return Program; }
  /// Grows about as the time that the runs have taken, whatever the load.
  uint64_t effort() const { return Effort; }

private:
  class OneRun;

  Image Program;
  std::unique_ptr<Guest> Process;
  std::optional<Pages> Memory;
  /// By side and block: where it starts.
  std::vector<llvm::DenseMap<unsigned, uint64_t>> BlockStarts;
  llvm::DenseSet<uint64_t> Watched;
  uint64_t Effort = 0;
};

} // namespace regproof::execute

#endif
