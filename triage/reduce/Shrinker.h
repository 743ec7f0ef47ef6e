// The order in which to try the steps that shrink a function. How a step is
// judged, and where, is left to a subclass.

#ifndef REGPROOF_TRIAGE_REDUCE_SHRINKER_H
#define REGPROOF_TRIAGE_REDUCE_SHRINKER_H

#include "triage/reduce/Shrinks.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include <chrono>

namespace regproof::triage {

class Shrinker {
public:
  virtual ~Shrinker() = default;

protected:
  explicit Shrinker(std::chrono::duration<double> Limit)
      : Deadline(Clock::now() + duration_cast<Clock::duration>(Limit)) {}

  /// The smallest function so far that shows the error.
  virtual llvm::MachineFunction &code() = 0;
  /// Whether the function may gain no undefined value. One whose def goes then
  /// becomes an input.
  virtual bool keepsDefined() const = 0;
  /// Keeps the result of \p Step if that shows the error.
  virtual bool attempt(const Shrink &Step, bool MustShorten) = 0;

  bool hasTime() const { return Clock::now() < Deadline; }
  /// Applies \p Step to code(), and makes that valid again.
  /// \returns false if the result is not worth checking.
  bool applyToMir(const Shrink &Step, bool MustShorten);
  /// Tries each of the steps that \p List gives for the function as it is.
  bool tryAll(llvm::function_ref<std::vector<Shrink>()> List,
              bool MustShorten = false);
  /// One round of all steps. \returns whether another may gain more.
  bool shrinkMir();
  /// The same for IR, in place of code().
  bool shrinkIR(llvm::function_ref<llvm::Function &()> Subject);

private:
  using Clock = std::chrono::steady_clock;
  void cutChunks(unsigned Chunk);

  Clock::time_point Deadline;
};

/// Whether \p MF moves undefined values about, and does not merely read some.
bool copiesUndefined(const llvm::MachineFunction &MF);

} // namespace regproof::triage

#endif
