#include "tools/regproof/Words.h"
#include "harness/input/LLVMOptions.h"

using namespace llvm;

namespace regproof::tool {

std::vector<TypedWord> wordsOf(Arguments All, const cl::SubCommand &Command) {
  std::vector<TypedWord> Words;
  bool TakesOptions = true;
  for (size_t Index = Command.getName().empty() ? 1 : 2; Index < All.size();
       ++Index) {
    StringRef Text = All[Index];
    if (TakesOptions && Text == "--") {
      TakesOptions = false;
      continue;
    }
    if (!TakesOptions || !Text.starts_with("-") || Text == "-") {
      Words.push_back({"", Text, Text.str(), !TakesOptions});
      continue;
    }
    auto [Name, Value] = Text.ltrim('-').split('=');
    const cl::Option *Known = Command.OptionsMap.lookup(Name);
    if (!Known)
      Known = cl::getRegisteredOptions().lookup(Name);
    if (Known && Known->getValueExpectedFlag() == cl::ValueRequired &&
        !Text.contains('=') && Index + 1 < All.size()) {
      Value = All[++Index];
      Words.push_back({Name, Value, (Text + "=" + Value).str()});
    } else if (const cl::Option *Letter =
                   Command.OptionsMap.lookup(Name.take_front());
               !Known && Letter && Letter->getFormattingFlag() == cl::Prefix) {
      Words.push_back({Name.take_front(), Name.drop_front(), Text.str()});
    } else {
      Words.push_back({Name, Value, Text.str()});
    }
  }
  return Words;
}

std::vector<std::string> replayOptions(ArrayRef<TypedWord> Words) {
  std::vector<std::string> Kept;
  for (const TypedWord &W : Words)
    if (!is_contained({"", "o", "out", "report", "draw", "dump-smt",
                       "dump-liveness", "j", "shard", "function", "source",
                       "exclude", "survey", "verbose"},
                      W.Option))
      Kept.push_back(W.Text);
  return Kept;
}

std::vector<std::string> backendOptions(ArrayRef<TypedWord> Words) {
  std::vector<std::string> Kept;
  for (const TypedWord &W : Words)
    if (W.Option == "load")
      Kept.push_back(("-load=" + W.Value).str());
  for (const TypedWord &W : Words)
    if (!W.Option.empty() && W.Option != "insert-after" &&
        harness::isBackendOption(W.Text))
      Kept.push_back(W.Text);
  return Kept;
}

} // namespace regproof::tool
