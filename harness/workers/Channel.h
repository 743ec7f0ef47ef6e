// How a worker tells its supervisor what it is doing and what it has found.

#ifndef REGPROOF_HARNESS_WORKERS_CHANNEL_H
#define REGPROOF_HARNESS_WORKERS_CHANNEL_H

#include "harness/judge/Listener.h"
#include "host/Crash.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/raw_ostream.h"
#include <atomic>

namespace regproof::harness {

constexpr unsigned NoFunction = ~0U;

/// In shared memory, so that it costs no system call and outlives the worker.
struct Heartbeat {
  std::atomic<unsigned> Function = NoFunction;
  std::atomic<Stage> Now = Stage::Loading;
  /// Read only once the worker is dead.
  char Pass[96] = "";
  host::CrashRecord Crash;
};

/// A line is one of these letters, the function's index, a space and the rest.
enum class Message : char {
  Finding = 'f',      ///< As JSON.
  Drawing = 'd',      ///< As JSON.
  Passed = 'r',       ///< A digit, and the pass.
  Decided = 'v',      ///< Two digits, and the pass.
  LivenessOnly = 'l', ///< The pass.
  WantsRun = 'w',     ///< The pass.
  Problem = 'p',      ///< As JSON.
  Finished = 'e',
};

/// The worker's end.
class Channel final : public Listener {
public:
  Channel(Heartbeat &Beat, llvm::raw_ostream &Lines)
      : Beat(Beat), Lines(Lines) {}

  /// What follows is about the function with this index.
  void turnTo(unsigned Function) {
    Beat.Function.store(Function, std::memory_order_relaxed);
  }
  /// Nothing more follows about the function.
  void finish() { send(Message::Finished, ""); }
  void refuse(const reports::Problem &Why);

  void enter(Stage Now, llvm::StringRef Pass) override;
  void found(reports::Finding F) override;
  void drew(reports::Drawing D) override;
  void passed(llvm::StringRef Pass, Passage How) override;
  void decided(llvm::StringRef Pass, StepResult Result) override;
  void wantsRun(llvm::StringRef Pass) override {
    send(Message::WantsRun, Pass);
  }
  void leftUnproved(llvm::StringRef Pass) override;

private:
  /// A line that \p MayWait is lost if the worker dies. Those come after every
  /// pass, and to lose one only keeps an old fault from being called fixed.
  void send(Message Kind, const llvm::Twine &Rest, bool MayWait = false);

  Heartbeat &Beat;
  llvm::raw_ostream &Lines;
  llvm::StringSet<> Unproved;
};

} // namespace regproof::harness

#endif
