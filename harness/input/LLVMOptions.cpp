#include "harness/input/LLVMOptions.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace regproof::harness {

static cl::Option *findOption(StringRef Word) {
  return cl::getRegisteredOptions().lookup(Word.ltrim('-').split('=').first);
}

bool isBackendOption(StringRef Word) {
  static const Regex Other(
      "^(mtriple|march|mcpu|mattr|O|j|load|report|shard|timeout|x|filetype|"
      "version|"
      "help.*|h|(start|stop)-.*|verify-.*|simplify-mir|stats.*|time-.*|"
      "view-.*|debug|debug-(only|pass.*))$|"
      "(^|-)(print|dump|file|filename|path|dir|output|dot|log|remarks)(-|$)");
  cl::Option *Option = Word.starts_with("-") ? findOption(Word) : nullptr;
  return Option && !Other.match(Option->ArgStr);
}

bool isPipelineLimit(StringRef Word) {
  return is_contained(PipelineLimits, Word.ltrim('-').split('=').first);
}

bool needsValue(StringRef Word) {
  cl::Option *Option = findOption(Word);
  return Option && !Word.contains('=') &&
         Option->getValueExpectedFlag() == cl::ValueRequired;
}

ScopedOptions::ScopedOptions(ArrayRef<std::string> Words) {
  for (StringRef Word : Words)
    if (cl::Option *Option = findOption(Word);
        Option && !Option->getNumOccurrences()) {
      Option->addOccurrence(0, Option->ArgStr, Word.split('=').second);
      Set.push_back(Option);
    }
}

ScopedOptions::~ScopedOptions() {
  for (cl::Option *Option : Set)
    Option->reset();
}

} // namespace regproof::harness
