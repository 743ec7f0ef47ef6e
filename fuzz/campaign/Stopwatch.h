#ifndef REGPROOF_FUZZ_CAMPAIGN_STOPWATCH_H
#define REGPROOF_FUZZ_CAMPAIGN_STOPWATCH_H

#include <chrono>

namespace regproof::fuzz {

/// Of wall time, which is what a user's --seconds means.
class Stopwatch {
public:
  double seconds() const {
    return std::chrono::duration<double>(Clock::now() - Start).count();
  }

private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point Start = Clock::now();
};

} // namespace regproof::fuzz

#endif
