#include "targets/Patterns.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace regproof::targets {

static bool isInSet(char C, StringRef Set) {
  for (size_t I = 0; I != Set.size(); ++I) {
    bool IsRange = Set[I] == '-' && I && I + 1 != Set.size();
    if (IsRange ? Set[I - 1] <= C && C <= Set[I + 1] : Set[I] == C)
      return true;
  }
  return false;
}

static bool matchesOne(StringRef Name, StringRef Pattern) {
  for (; !Pattern.empty(); Name = Name.drop_front()) {
    if (Pattern.consume_front("*"))
      return Pattern.empty() || any_of(seq(Name.size()), [&](size_t Skip) {
               return matchesOne(Name.drop_front(Skip), Pattern);
             });
    if (Name.empty())
      return false;
    if (Pattern.consume_front("[")) {
      auto [Set, Rest] = Pattern.split(']');
      if (!isInSet(Name.front(), Set))
        return false;
      Pattern = Rest;
    } else if (Pattern.front() == '?' || Pattern.front() == Name.front()) {
      Pattern = Pattern.drop_front();
    } else {
      return false;
    }
  }
  return Name.empty();
}

bool matches(StringRef Name, StringRef Patterns) {
  bool Found = false;
  for (StringRef Pattern : split(Patterns, ' ')) {
    if (!Pattern.consume_front("!"))
      Found = Found || matchesOne(Name, Pattern);
    else if (matchesOne(Name, Pattern))
      return false;
  }
  return Found;
}

} // namespace regproof::targets
