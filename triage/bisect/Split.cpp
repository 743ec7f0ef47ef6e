#include "triage/bisect/Split.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace regproof::triage {

/// Lets each half reach the other's definitions.
static void exportAll(Module &M) {
  // Assembly may name these.
  SmallVector<GlobalValue *> Pinned;
  for (bool ByCompiler : {false, true})
    collectUsedGlobalVariables(M, Pinned, ByCompiler);
  for (GlobalValue &Value : M.global_values()) {
    if (Value.hasLocalLinkage()) {
      // Or it might take the place of another file's symbol.
      if (!is_contained(Pinned, &Value))
        Value.setName(Value.getName().str() + ".regproof");
      Value.setLinkage(GlobalValue::ExternalLinkage);
      Value.setVisibility(GlobalValue::HiddenVisibility);
    }
    // The linker would keep only one half of a group. Its members are weak.
    if (auto *Object = dyn_cast<GlobalObject>(&Value))
      Object->setComdat(nullptr);
  }
}

/// The function that \p Value must share an object file with, if any.
static const Function *ownerOf(const GlobalValue &Value) {
  if (const auto *Indirect = dyn_cast<GlobalIFunc>(&Value))
    return Indirect->getResolverFunction();
  const GlobalObject *Object = Value.getAliaseeObject();
  const auto *Variable = dyn_cast_or_null<GlobalVariable>(Object);
  if (!Variable)
    return dyn_cast_or_null<Function>(Object);
  SetVector<const Constant *> Parts;
  Parts.insert(Variable->getInitializer());
  for (size_t Index = 0; Index != Parts.size(); ++Index)
    if (const auto *Label = dyn_cast<BlockAddress>(Parts[Index]))
      return Label->getFunction();
    else if (!isa<GlobalValue>(Parts[Index]))
      for (const llvm::Value *Part : Parts[Index]->operands())
        Parts.insert(cast<Constant>(Part));
  return nullptr;
}

static void replaceWithDeclaration(GlobalValue &Old) {
  Module &M = *Old.getParent();
  GlobalValue *New = nullptr;
  if (auto *Type = dyn_cast<FunctionType>(Old.getValueType()))
    New = Function::Create(Type, GlobalValue::ExternalLinkage,
                           Old.getAddressSpace(), "", &M);
  else
    New = new GlobalVariable(M, Old.getValueType(), /*isConstant=*/false,
                             GlobalValue::ExternalLinkage, nullptr, "", nullptr,
                             Old.getThreadLocalMode(), Old.getAddressSpace());
  New->takeName(&Old);
  New->setVisibility(Old.getVisibility());
  Old.replaceAllUsesWith(New);
  Old.eraseFromParent();
}

static void dropDefinition(GlobalValue &Value) {
  auto *Variable = dyn_cast<GlobalVariable>(&Value);
  if (auto *F = dyn_cast<Function>(&Value)) {
    F->deleteBody();
  } else if (!Variable) {
    replaceWithDeclaration(Value);
  } else if (Variable->hasAppendingLinkage()) {
    Variable->eraseFromParent();
  } else {
    Variable->setInitializer(nullptr);
    Variable->setLinkage(GlobalValue::ExternalLinkage);
    Variable->clearMetadata();
  }
}

void keepHalf(Module &M, ArrayRef<const Function *> Suspects, ModuleHalf Kept) {
  exportAll(M);
  if (Kept == ModuleHalf::Others)
    M.setModuleInlineAsm(StringRef());
  SmallPtrSet<const Function *, 16> IsSuspect(Suspects.begin(), Suspects.end());
  SmallVector<GlobalValue *> Dropped;
  for (GlobalValue &Value : M.global_values()) {
    if (Value.isDeclarationForLinker())
      continue;
    const Function *Owner = ownerOf(Value);
    if ((!Owner || IsSuspect.contains(Owner)) != (Kept == ModuleHalf::Suspects))
      Dropped.push_back(&Value);
  }
  for (GlobalValue *Value : Dropped)
    dropDefinition(*Value);
}

} // namespace regproof::triage
