// Decides which of LLVM's options may be taken from a file. A stranger may have
// written it, and some options run programs or write files.
//
// An option passes if CodeOptions.h lists it. So does a switch, a number or a
// choice of a plugin that the user has loaded: it cannot carry a path or a
// command, which its own parser shows by refusing free text.

#ifndef REGPROOF_HARNESS_INPUT_OPTIONFILTER_H
#define REGPROOF_HARNESS_INPUT_OPTIONFILTER_H

#include "llvm/ADT/StringRef.h"

namespace regproof::harness {

enum class OptionUse {
  ChoosesCode, ///< It does nothing else, and may be taken.
  BadValue,    ///< It would be, but LLVM refuses its value.
  Other,
};

/// \p Word has the form `-name` or `-name=value`. No option changes.
OptionUse classifyOption(llvm::StringRef Word);

/// Whether \p Pass writes a graph to a file or opens a viewer.
bool onlyShows(llvm::StringRef Pass);

/// Whether \p Text is too plain to be a path, a command or an option.
bool isPlainValue(llvm::StringRef Text);

} // namespace regproof::harness

#endif
