// The parts of IRMaker that start from existing modules.

#include "fuzz/generate/Random.h"
#include "fuzz/ir/IRMaker.h"
#include "fuzz/trial/Recovery.h"
#include "triage/reduce/Shrinks.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/MemoryBuiltins.h"
#include "llvm/Analysis/MemoryLocation.h"
#include "llvm/AsmParser/Parser.h"
#include "llvm/FuzzMutate/IRMutator.h"
#include "llvm/FuzzMutate/Operations.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Support/BuryPointer.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/TargetParser/Triple.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;

namespace regproof::fuzz {

constexpr unsigned MostInstrs = 120;

static bool isDefinition(const Function &F) { return !F.isDeclaration(); }

Function &definitionIn(Module &M) { return *find_if(M, isDefinition); }

std::unique_ptr<Module> IRMaker::parse(StringRef Text,
                                       LLVMContext &Context) const {
  SMDiagnostic Why;
  std::unique_ptr<Module> M = parseAssemblyString(Text.str(), Why, Context);
  if (!M || count_if(*M, isDefinition) != 1 || verifyModule(*M) ||
      Triple(M->getTargetTriple()).getArch() != Triple(Target.Triple).getArch())
    return nullptr;
  M->setDataLayout(Layout);
  return M;
}

/// With the types that \p F has, so that new code meets the old.
static IRMutator mutatorFor(const Function &F) {
  SetVector<Type *> Types;
  Types.insert(Type::getInt32Ty(F.getContext()));
  Types.insert(Type::getInt1Ty(F.getContext()));
  for (const BasicBlock &BB : F)
    for (const Instruction &I : BB)
      if (I.getType()->isIntOrIntVectorTy() || I.getType()->isFPOrFPVectorTy())
        Types.insert(I.getType());
  std::vector<TypeGetter> Getters;
  for (Type *Each : Types)
    Getters.emplace_back([Each](LLVMContext &) { return Each; });

  std::vector<fuzzerop::OpDescriptor> Operations;
  for (auto Describe : {describeFuzzerIntOps, describeFuzzerFloatOps,
                        describeFuzzerVectorOps, describeFuzzerOtherOps})
    Describe(Operations);
  std::vector<std::unique_ptr<IRMutationStrategy>> Strategies;
  Strategies.push_back(
      std::make_unique<InjectorIRStrategy>(std::move(Operations)));
  Strategies.push_back(std::make_unique<InstModificationIRStrategy>());
  Strategies.push_back(std::make_unique<InsertCFGStrategy>());
  Strategies.push_back(std::make_unique<InsertPHIStrategy>());
  Strategies.push_back(std::make_unique<SinkInstructionStrategy>());
  Strategies.push_back(std::make_unique<ShuffleBlockStrategy>());
  // It gets weight only near the limit of size, and in proportion to the rest.
  Strategies.push_back(std::make_unique<InstDeleterIRStrategy>());
  return {std::move(Getters), std::move(Strategies)};
}

/// FuzzMutate stores any value through any pointer, and the backend need not
/// cope with an access that is beyond its object.
static bool overrunsObject(const Instruction &I) {
  std::optional<MemoryLocation> Access = MemoryLocation::getOrNone(&I);
  uint64_t Size = 0;
  return Access && Access->Size.hasValue() && !Access->Size.isScalable() &&
         getObjectSize(Access->Ptr, Size, I.getModule()->getDataLayout(),
                       /*TLI=*/nullptr) &&
         Access->Size.getValue().getFixedValue() > Size;
}

std::string IRMaker::mutate(StringRef Text, uint64_t Seed) const {
  Random Dice(Seed);
  auto Context = std::make_unique<LLVMContext>();
  std::unique_ptr<Module> M = parse(Text, *Context);
  if (!M || M->getInstructionCount() > MostInstrs)
    return generate(Dice.next());
  IRMutator Mutator = mutatorFor(definitionIn(*M));
  bool IsValid = true;
  // FuzzMutate does not know all that a real function may hold.
  if (mishapOf([&] {
        constexpr unsigned RoomToGrow = 850;
        for (unsigned Count = Dice.between(1, 4); Count && IsValid; --Count) {
          Mutator.mutateModule(*M, Dice.below(INT_MAX),
                               IRMutator::getModuleSize(*M) + RoomToGrow);
          IsValid = !verifyModule(*M) &&
                    none_of(instructions(definitionIn(*M)), overrunsObject);
        }
      })) {
    BuryPointer(std::move(M));
    BuryPointer(std::move(Context));
    return generate(Dice.next());
  }
  return IsValid ? triage::textOf(*M) : generate(Dice.next());
}

std::string IRMaker::adopt(const Function &Real) {
  if (Real.getInstructionCount() > MostInstrs * 2 / 3)
    return "";
  ValueToValueMapTy Copies;
  std::unique_ptr<Module> M =
      CloneModule(*Real.getParent(), Copies,
                  [&](const GlobalValue *Value) { return Value == &Real; });
  auto &Copy = cast<Function>(*Copies[&Real]);
  Copy.setLinkage(GlobalValue::ExternalLinkage);
  triage::pruneModule(Copy);
  return triage::textOf(*M);
}

} // namespace regproof::fuzz
