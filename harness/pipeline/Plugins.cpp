#include "harness/pipeline/Plugins.h"
#include "harness/pipeline/Pipeline.h"
#include "llvm/Pass.h"
#include "llvm/PassInfo.h"
#include "llvm/PassRegistry.h"
#include "llvm/Support/DynamicLibrary.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace regproof::harness {

namespace {
struct Newcomers : PassRegistrationListener {
  std::vector<const PassInfo *> Passes;
  void passRegistered(const PassInfo *Info) override { Passes.push_back(Info); }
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

static bool transformsMachineCode(const PassInfo &Info) {
  // One that takes arguments cannot be made here, and is taken to be one.
  return !Info.isAnalysis() &&
         (!Info.getNormalCtor() ||
          usesMachineCode(*std::unique_ptr<Pass>(Info.createPass())));
}

std::vector<std::string> pluginPasses(ArrayRef<std::string> Named) {
  std::vector<std::string> Names;
  for (const PassInfo *Info : Loaded.Passes)
    if (transformsMachineCode(*Info))
      Names.push_back(Info->getPassArgument().str());
  auto IsNamed = [&](const std::string &N) { return is_contained(Named, N); };
  if (any_of(Names, IsNamed))
    erase_if(Names, std::not_fn(IsNamed));
  return Names;
}

} // namespace regproof::harness
