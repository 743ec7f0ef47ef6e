// Shares out the inputs of `regproof check` among shards and workers.

#ifndef REGPROOF_HARNESS_RUN_CHECKTASKS_H
#define REGPROOF_HARNESS_RUN_CHECKTASKS_H

#include "harness/run/Check.h"

namespace regproof::harness {

/// One of several runs of neighbouring functions.
struct Part {
  unsigned Index = 0;
  unsigned Count = 1;
};

/// Which of \p Count inputs fall to \p Mine, and which part of each. This does
/// not depend on the machine.
std::vector<std::pair<size_t, Part>> shareOf(size_t Count, reports::Shard Mine);

struct CheckInput {
  /// As reports name it.
  std::string File;
  Part Mine;
  /// For C or C++: where its bitcode is, what its flags ask of the backend, and
  /// the arguments that stand for File in a replay.
  std::string Bitcode;
  Command Llc;
  std::vector<std::string> Replay;
};

/// Splits those of \p Inputs that could outlast the rest. \p Options must
/// outlive the tasks.
std::vector<Task> checkTasks(llvm::ArrayRef<CheckInput> Inputs,
                             const CheckOptions &Options, unsigned Jobs);

} // namespace regproof::harness

#endif
