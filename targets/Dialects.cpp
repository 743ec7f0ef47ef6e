#include "targets/Dialects.h"
#include "targets/Description.h"

using namespace llvm;

namespace regproof::targets {

ArrayRef<Dialect> dialects() {
  static const std::vector<Dialect> All = [] {
    std::vector<Dialect> List;
    for (const Description *Target : Description::all())
      for (const Dialect &D : Target->dialects())
        List.push_back(D);
    return List;
  }();
  return All;
}

const Dialect *findDialect(StringRef Name) {
  const Dialect *It =
      find_if(dialects(), [&](const Dialect &D) { return D.Name == Name; });
  return It == dialects().end() ? nullptr : It;
}

} // namespace regproof::targets
