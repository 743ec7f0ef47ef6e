// The stock llc of the LLVM under test, as it is to be run on one reproducer.

#ifndef REGPROOF_TRIAGE_REDUCE_LLC_H
#define REGPROOF_TRIAGE_REDUCE_LLC_H

#include "harness/input/Source.h"
#include "harness/run/Check.h"

namespace regproof::triage {

class Llc {
public:
  /// \p Input must load. \p Loads are -load options, where passes need any.
  Llc(const harness::Source &Input, const harness::CheckOptions &Base,
      llvm::ArrayRef<std::string> Loads);

  /// All but the input and the output.
  std::vector<std::string> arguments(const harness::Recipe &How) const;

  static bool starts();
  /// Whether it crashes or aborts. Refusing its input does not count.
  bool dies(const harness::Source &Input, const harness::Recipe &How) const {
    return lastWords(Input, How, /*Symbolizes=*/false).has_value();
  }
  /// Its messages, if it dies.
  std::optional<std::string> lastWords(const harness::Source &Input,
                                       const harness::Recipe &How,
                                       bool Symbolizes) const;

private:
  std::vector<std::string> Fixed;
};

} // namespace regproof::triage

#endif
