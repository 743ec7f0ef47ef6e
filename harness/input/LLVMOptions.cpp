#include "harness/input/LLVMOptions.h"

using namespace llvm;

namespace regproof::harness {

cl::Option *findOption(StringRef Word) {
  return cl::getRegisteredOptions().lookup(Word.ltrim('-').split('=').first);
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
