#include "harness/input/LLVMOptions.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace regproof::harness {

static StringRef nameOf(StringRef Word) {
  return Word.ltrim('-').split('=').first;
}

cl::Option *findOption(StringRef Word) {
  return Word.starts_with("-") ? cl::getRegisteredOptions().lookup(nameOf(Word))
                               : nullptr;
}

bool isMachineOption(StringRef Word) {
  StringRef Name = nameOf(Word);
  return Word.starts_with("-") &&
         (is_contained({"mtriple", "march", "mcpu", "mattr", "O"}, Name) ||
          (Name.size() == 2 && Name[0] == 'O' && isDigit(Name[1])));
}

bool isBackendOption(StringRef Word) {
  // Those of every command are the program's own, like -j and -help.
  cl::Option *Option = findOption(Word);
  return Option && !Option->Subs.contains(&cl::SubCommand::getAll()) &&
         !isMachineOption(Word) && !isPipelineLimit(Word);
}

static DenseSet<const cl::Option *> BuiltIn;

void noteBuiltInOptions() {
  for (const auto &Entry : cl::getRegisteredOptions())
    BuiltIn.insert(Entry.second);
}

bool isPluginOption(StringRef Word) {
  const cl::Option *Option = findOption(Word);
  return Option && !BuiltIn.empty() && !BuiltIn.contains(Option);
}

bool isPipelineLimit(StringRef Word) {
  return is_contained(PipelineLimits, nameOf(Word));
}

bool needsValue(StringRef Word) {
  cl::Option *Option = findOption(Word);
  return Option && !Word.contains('=') &&
         Option->getValueExpectedFlag() == cl::ValueRequired;
}

bool setOption(StringRef Word) {
  cl::Option &Option = *findOption(Word);
  StringRef Value = Word.split('=').second;
  SmallVector<StringRef> Values{Value};
  if (Option.getMiscFlags() & cl::CommaSeparated)
    Values = to_vector(split(Value, ','));
  return none_of(Values, [&](StringRef One) {
    return Option.addOccurrence(0, nameOf(Word), One);
  });
}

bool isSet(StringRef Word) {
  cl::Option *Option = findOption(Word);
  return Option && Option->getNumOccurrences();
}

ScopedOptions::ScopedOptions(ArrayRef<std::string> Words) {
  for (StringRef Word : Words) {
    cl::Option *Option = findOption(Word);
    if (Option && !Option->getNumOccurrences())
      Set.push_back(Option);
    if (is_contained(Set, Option))
      setOption(Word);
  }
}

ScopedOptions::~ScopedOptions() {
  for (cl::Option *Option : Set)
    Option->reset();
}

} // namespace regproof::harness
