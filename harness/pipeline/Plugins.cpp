#include "harness/pipeline/Plugins.h"
#include "llvm/Pass.h"
#include "llvm/PassInfo.h"
#include "llvm/PassRegistry.h"
#include "llvm/Support/DynamicLibrary.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace regproof::harness {

namespace {
struct Newcomers : PassRegistrationListener {
  std::vector<std::string> Names;
  void passRegistered(const PassInfo *Info) override {
    Names.push_back(Info->getPassArgument().str());
  }
};
} // namespace

static Newcomers Loaded;

Error loadPlugin(const std::string &Path) {
  // All that our own plugin brings is here already, and LLVM aborts on an
  // option that is registered twice.
  if (sys::path::filename(Path) == "regproof-plugin.so")
    return Error::success();
  PassRegistry &Registry = *PassRegistry::getPassRegistry();
  Registry.addRegistrationListener(&Loaded);
  std::string Why;
  bool Failed = sys::DynamicLibrary::LoadLibraryPermanently(Path.c_str(), &Why);
  Registry.removeRegistrationListener(&Loaded);
  return Failed ? createStringError("cannot load the plugin: " + Why)
                : Error::success();
}

ArrayRef<std::string> pluginPasses() { return Loaded.Names; }

} // namespace regproof::harness
