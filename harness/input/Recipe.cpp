#include "harness/input/Recipe.h"
#include "harness/input/LLVMOptions.h"
#include "harness/passes/Table.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace regproof::harness {

std::vector<std::string> Recipe::arguments() const {
  std::vector<std::string> Words = Options;
  if (!Passes.empty())
    Words.push_back("-run-pass=" + join(Passes, ","));
  return Words;
}

/// The passes of a list such as `function(machine-function(a<x>,require<b>))`.
static void addPasses(StringRef List, std::vector<std::string> &Passes) {
  SmallVector<StringRef> Items;
  SplitString(List, Items, ",()");
  for (StringRef Item : Items) {
    if (Item.consume_front("require<"))
      Item = Item.rtrim('>');
    StringRef Name = Item.split('<').first;
    if (!is_contained({"module", "function", "machine-function", "verify",
                       "machineverifier", "print", "invalidate", "none"},
                      Name))
      Passes.push_back(localPassName(Name));
  }
}

Recipe recipeOf(const Command &Llc) {
  Recipe How;
  for (StringRef Option : {"run-pass", "passes"})
    for (StringRef List : Llc.values(Option))
      addPasses(List, How.Passes);
  for (StringRef Limit : PipelineLimits)
    if (std::string Value = Llc.value(Limit); !Value.empty()) {
      StringRef Name = StringRef(Value).split(',').first;
      How.Options.push_back(
          ("-" + Limit + "=" + localPassName(Name) + Value.substr(Name.size()))
              .str());
    }
  for (auto [Index, Word] : enumerate(Llc.Words))
    if (isBackendOption(Word))
      How.Options.push_back(needsValue(Word) && Index + 1 != Llc.Words.size()
                                ? Word + "=" + Llc.Words[Index + 1]
                                : Word);
  return How;
}

} // namespace regproof::harness
