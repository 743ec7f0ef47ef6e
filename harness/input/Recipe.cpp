#include "harness/input/Recipe.h"
#include "harness/input/LLVMOptions.h"
#include "harness/input/OptionFilter.h"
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

/// The words of \p Llc, with each value that stands apart joined to its option.
static std::vector<std::string> joinedWords(const Command &Llc) {
  std::vector<std::string> Joined;
  for (size_t Index = 0; Index != Llc.Words.size(); ++Index) {
    StringRef Word = Llc.Words[Index];
    // These are llc's own, so LLVM does not know them here.
    bool TakesNext =
        needsValue(Word) ||
        (Word.starts_with("-") &&
         is_contained({"o", "x", "O", "mtriple", "run-pass", "passes"},
                      Word.ltrim('-')));
    Joined.push_back(Word.str());
    if (TakesNext && Index + 1 != Llc.Words.size())
      Joined.back() += "=" + Llc.Words[++Index];
  }
  return Joined;
}

static bool choosesCode(StringRef Word) {
  return classifyOption(Word) == OptionUse::ChoosesCode;
}

static Recipe recipeOf(const Command &Llc, function_ref<bool(StringRef)> Keep) {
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
  copy_if(joinedWords(Llc), std::back_inserter(How.Options), Keep);
  return How;
}

Recipe recipeOf(const Command &Llc) {
  Recipe How = recipeOf(Llc, choosesCode);
  erase_if(How.Passes, onlyShows);
  return How;
}

Recipe trustedRecipeOf(const Command &Typed) {
  return recipeOf(Typed, isBackendOption);
}

std::vector<std::string> droppedOptions(const Command &Llc) {
  std::vector<std::string> Dropped = joinedWords(Llc);
  erase_if(Dropped, [](StringRef Word) {
    auto [Name, Value] = Word.ltrim('-').split('=');
    if (isUnexpanded(Word))
      return false;
    return !Word.starts_with("-") || isMachineOption(Word) ||
           isPipelineLimit(Word) || choosesCode(Word) ||
           is_contained({"", "x", "run-pass", "passes", "verify-machineinstrs"},
                        Name) ||
           (Name == "o" && is_contained({"-", "/dev/null"}, Value));
  });
  for (const std::string &Pass : trustedRecipeOf(Llc).Passes)
    if (onlyShows(Pass))
      Dropped.push_back("-run-pass=" + Pass);
  return Dropped;
}

std::string describeDropped(ArrayRef<std::string> Dropped) {
  return "options dropped, as not known only to choose code: " +
         join(Dropped, " ");
}

Error checkFollowable(const Command &Llc) {
  std::string Why = Llc.Obstacle;
  for (const std::string &Word : joinedWords(Llc))
    if (Why.empty() && classifyOption(Word) == OptionUse::BadValue)
      Why = "LLVM refuses '" + Word + "'";
  return Why.empty()
             ? Error::success()
             : createStringError("the RUN line cannot be followed: " + Why);
}

} // namespace regproof::harness
