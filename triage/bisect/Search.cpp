#include "triage/bisect/Search.h"

using namespace llvm;

namespace regproof::triage {

Expected<size_t> firstFailing(size_t Count,
                              function_ref<Expected<bool>(size_t)> Fails,
                              function_ref<void(size_t)> Show) {
  size_t Good = 0, Bad = Count;
  while (Bad - Good > 1) {
    Show(Bad - Good);
    size_t Middle = (Good + Bad) / 2;
    Expected<bool> Failed = Fails(Middle);
    if (!Failed)
      return Failed.takeError();
    (*Failed ? Bad : Good) = Middle;
  }
  return Bad;
}

Expected<std::vector<unsigned>>
failingSubset(ArrayRef<unsigned> All,
              function_ref<Expected<bool>(std::vector<unsigned>)> Fails,
              function_ref<void(size_t)> Show) {
  std::vector<unsigned> Needed;
  auto FailsWithFirst = [&](size_t Count) {
    std::vector<unsigned> Tried = All.take_front(Count);
    append_range(Tried, Needed);
    return Fails(std::move(Tried));
  };
  // The shortest prefix that fails needs its last member.
  for (bool Suffice = false; !Suffice && !All.empty();) {
    Expected<size_t> Count = firstFailing(All.size(), FailsWithFirst, Show);
    if (!Count)
      return Count.takeError();
    Needed.insert(Needed.begin(), All[*Count - 1]);
    All = All.take_front(*Count - 1);
    if (Error E = FailsWithFirst(0).moveInto(Suffice))
      return E;
  }
  return Needed;
}

} // namespace regproof::triage
