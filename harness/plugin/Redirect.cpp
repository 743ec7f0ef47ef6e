// TargetPassConfig has no setter for its pass manager. Its insertPass would
// miss each pass that is not registered, and such a pass's faults would be laid
// on the next. So this names the private member, as an explicit instantiation
// may. A release that renames it fails to compile here.

#include "harness/plugin/Redirect.h"
#include "llvm/CodeGen/TargetPassConfig.h"

using namespace llvm;

namespace regproof::harness {

namespace {

using ManagerMember = legacy::PassManagerBase *TargetPassConfig::*;
ManagerMember managerMember();

template <ManagerMember Member> struct MemberAccess {
  friend ManagerMember managerMember() { return Member; }
};
template struct MemberAccess<&TargetPassConfig::PM>;

} // namespace

void redirectPasses(TargetPassConfig &Config, legacy::PassManagerBase &To) {
  Config.*managerMember() = &To;
}

} // namespace regproof::harness
