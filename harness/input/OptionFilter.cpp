#include "harness/input/OptionFilter.h"
#include "harness/input/CodeOptions.h"
#include "harness/input/LLVMOptions.h"
#include "host/Child.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include <unistd.h>

using namespace llvm;

namespace regproof::harness {

bool isPlainValue(StringRef Text) {
  return !Text.empty() && (isAlnum(Text[0]) || Text[0] == '_') &&
         all_of(Text, [](char C) {
           return isAlnum(C) || StringRef("_-+.,").contains(C);
         });
}

static bool isListed(StringRef Name, StringRef Value) {
  // Any other value names a file.
  if (Name == "basic-block-sections")
    return is_contained({"all", "labels", "none"}, Value);
  Value.consume_front("-");
  return is_contained(split(CodeOptions, ' '), Name) &&
         (Value.empty() || isPlainValue(Value));
}

/// Only its parser knows an option's type. It is asked in a child, since it
/// keeps what it accepts and complains aloud of what it does not.
static OptionUse askParser(cl::Option &Option, StringRef Word,
                           bool MayTakeText) {
  constexpr StringLiteral FreeText = "/dev/null/free text";
  std::shared_ptr<OptionUse> Answer = host::makeShared<OptionUse>();
  *Answer = OptionUse::Other;
  host::Child([&](raw_ostream &) {
    close(STDERR_FILENO);
    bool TakesText =
        Option.hasArgStr() && !Option.addOccurrence(0, Option.ArgStr, FreeText);
    if (MayTakeText || !TakesText)
      *Answer = setOption(Word) ? OptionUse::ChoosesCode : OptionUse::BadValue;
    errs().clear_error();
  }).wait();
  return *Answer;
}

OptionUse classifyOption(StringRef Word) {
  if (!isBackendOption(Word))
    return OptionUse::Other;
  cl::Option &Option = *findOption(Word);
  auto [Name, Value] = Word.ltrim('-').split('=');
  bool IsListed = isListed(Name, Value);
  if (!IsListed && !isPluginOption(Word))
    return OptionUse::Other;

  static StringMap<OptionUse> Asked;
  auto [It, IsNew] = Asked.try_emplace(Word);
  if (IsNew)
    It->second = askParser(Option, Word, IsListed);
  return It->second;
}

bool onlyShows(StringRef Pass) {
  return Pass.starts_with("dot-") || Pass.starts_with("view-");
}

} // namespace regproof::harness
