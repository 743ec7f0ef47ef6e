#include "harness/pipeline/Emit.h"
#include "compat/Passes.h"
#include "harness/pipeline/Insertion.h"
#include "harness/pipeline/Names.h"
#include "harness/pipeline/Pipeline.h"
#include "harness/pipeline/Plugins.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;

namespace regproof::harness {

namespace {

/// Tells the passes after it to leave each function alone if they can.
struct OptNoneMarker final : FunctionPass {
  static inline char ID;
  OptNoneMarker() : FunctionPass(ID) {}
  void getAnalysisUsage(AnalysisUsage &AU) const override {
    AU.setPreservesAll();
  }
  bool runOnFunction(Function &F) override {
    F.addFnAttr(Attribute::OptimizeNone);
    return false;
  }
};

class Emitter final : public legacy::PassManager {
public:
  explicit Emitter(size_t Working) : Working(Working) {}

  Error fill(TargetMachine &Machine);
  void add(Pass *P) override;

  std::vector<BackendPass> Listed;
  SmallString<0> Object;

private:
  size_t Working;
  Insertion Inserted;
  std::vector<std::string> Loaded = pluginPasses();
  raw_svector_ostream Stream{Object};
};

} // namespace

void Emitter::add(Pass *P) {
  if (P->getPassID() == &TargetPassConfig::ID)
    Inserted.applyTo(*static_cast<TargetPassConfig *>(P));
  if (P->getAsImmutablePass())
    return PassManager::add(P);
  if (Listed.size() == Working)
    PassManager::add(new OptNoneMarker);
  const BackendPass &New =
      Listed.emplace_back(BackendPass{passName(*P), usesMachineCode(*P)});
  // Neither a user's pass nor the outliner can be relied on to heed optnone.
  if (Listed.size() > Working &&
      (is_contained(Loaded, New.Name) ||
       (New.IsMachinePass && P->getPassKind() == PT_Module)))
    delete P;
  else
    PassManager::add(P);
}

Error Emitter::fill(TargetMachine &Machine) {
  InitializeAllAsmPrinters();
  InitializeAllAsmParsers();
  if (Error E = Insertion::asked().moveInto(Inserted))
    return E;
  add(new TargetLibraryInfoWrapperPass(Machine.getTargetTriple()));
  compat::addRuntimeLibrary(*this, Machine);
  if (Machine.addPassesToEmitFile(*this, Stream, nullptr,
                                  CodeGenFileType::ObjectFile))
    return createStringError("the target cannot write object files");
  return Error::success();
}

Expected<std::vector<BackendPass>> backendPasses(TargetMachine &Machine) {
  Emitter Passes(SIZE_MAX);
  if (Error E = Passes.fill(Machine))
    return E;
  return std::move(Passes.Listed);
}

Expected<std::string> emitObject(Module &M, TargetMachine &Machine,
                                 size_t Working) {
  Emitter Passes(Working);
  if (Error E = Passes.fill(Machine))
    return E;
  Passes.run(M);
  return std::string(Passes.Object);
}

} // namespace regproof::harness
