#include "triage/reduce/Shrinks.h"
#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;

namespace regproof::triage {

static void detachInstr(MachineInstr &MI) {
  MachineFunction &MF = *MI.getMF();
  MI.setDebugLoc({});
  MI.dropDebugNumber();
  SmallVector<MachineMemOperand *> Accesses;
  for (const MachineMemOperand *Old : MI.memoperands())
    Accesses.push_back(MF.getMachineMemOperand(
        Old->getPseudoValue() ? Old->getPointerInfo() : MachinePointerInfo(),
        Old->getFlags(), Old->getMemoryType(), Old->getAlign(), AAMDNodes(),
        nullptr, Old->getSyncScopeID(), Old->getSuccessOrdering(),
        Old->getFailureOrdering()));
  MI.setMemRefs(MF, Accesses);
}

void detachFromIR(MachineFunction &MF) {
  for (MachineBasicBlock &MBB : MF) {
    MBB.clearBasicBlock();
    for (MachineInstr &MI : make_early_inc_range(MBB.instrs()))
      if (MI.isDebugInstr())
        MI.eraseFromBundle();
      else
        detachInstr(MI);
  }
  MachineFrameInfo &Frame = MF.getFrameInfo();
  for (int Index : seq(Frame.getObjectIndexBegin(), Frame.getObjectIndexEnd()))
    Frame.clearObjectAllocation(Index);
  MF.getVariableDbgInfo().clear();
  MF.DebugValueSubstitutions.clear();

  Function &F = MF.getFunction();
  StripDebugInfo(*F.getParent());
  for (NamedMDNode &Named :
       make_early_inc_range(F.getParent()->named_metadata()))
    Named.eraseFromParent();
  Constant *Personality =
      any_of(MF, std::mem_fn(&MachineBasicBlock::isEHPad)) &&
              F.hasPersonalityFn()
          ? F.getPersonalityFn()
          : nullptr;
  F.deleteBody();
  F.setPersonalityFn(Personality);
  F.setComdat(nullptr);
  new UnreachableInst(F.getContext(),
                      BasicBlock::Create(F.getContext(), "", &F));
}

/// Whether \p Table holds the address of a block of \p F.
static bool listsBlocks(const GlobalVariable &Table, const Function &F) {
  return Table.hasInitializer() &&
         any_of(Table.getInitializer()->operands(), [&](const Value *Entry) {
           const auto *Address = dyn_cast<BlockAddress>(Entry);
           return Address && Address->getFunction() == &F;
         });
}

static void pruneModule(Function &Kept,
                        const DenseSet<const GlobalValue *> &Used) {
  Module &M = *Kept.getParent();
  for (GlobalObject &Other : M.global_objects()) {
    if (&Other == &Kept)
      continue;
    Other.setComdat(nullptr);
    Other.clearMetadata();
    if (auto *F = dyn_cast<Function>(&Other))
      F->deleteBody();
    if (auto *Variable = dyn_cast<GlobalVariable>(&Other);
        Variable && !listsBlocks(*Variable, Kept)) {
      Variable->setInitializer(nullptr);
      Variable->setLinkage(GlobalValue::ExternalLinkage);
    }
  }
  // An alias may not name a declaration.
  for (GlobalAlias &Alias : make_early_inc_range(M.aliases()))
    if (!Used.contains(&Alias)) {
      Alias.replaceAllUsesWith(Alias.getAliasee());
      Alias.eraseFromParent();
    }
  for (GlobalValue *Other : to_vector(make_pointer_range(M.global_values()))) {
    Other->removeDeadConstantUsers();
    if (Other != &Kept && Other->use_empty() && !Used.contains(Other))
      Other->eraseFromParent();
  }
}

void pruneModule(MachineFunction &MF) {
  DenseSet<const GlobalValue *> Used;
  for (const MachineBasicBlock &MBB : MF)
    for (const MachineInstr &MI : MBB.instrs())
      for (const MachineOperand &MO : MI.operands())
        if (MO.isGlobal())
          Used.insert(MO.getGlobal());
  pruneModule(MF.getFunction(), Used);
}

void pruneModule(Function &Kept) {
  StripDebugInfo(*Kept.getParent());
  pruneModule(Kept, {});
}

std::string textOf(Module &M) {
  M.setModuleIdentifier("");
  M.setSourceFileName("");
  std::string Text;
  raw_string_ostream(Text) << M;
  return Text;
}

/// An argument, unlike a constant, does not let the rest fold away.
static void eraseInstr(Instruction &I) {
  auto Arguments = I.getFunction()->args();
  auto *Same = find_if(Arguments,
                       [&](Argument &A) { return A.getType() == I.getType(); });
  if (!I.use_empty())
    I.replaceAllUsesWith(Same != Arguments.end()
                             ? static_cast<Value *>(Same)
                             : Constant::getNullValue(I.getType()));
  I.eraseFromParent();
}

std::vector<Shrink> irShrinks(Function &F, unsigned Chunk) {
  std::vector<Shrink> All;
  std::vector<Instruction *> Run;
  auto Flush = [&] {
    if (!Run.empty())
      All.emplace_back([Run = std::exchange(Run, {})] {
        for (Instruction *I : Run)
          eraseInstr(*I);
      });
  };
  for (BasicBlock &BB : reverse(F)) {
    if (Instruction *Branch = BB.getTerminator();
        Branch->getNumSuccessors() == 2 && !isa<CallBase>(Branch) &&
        Branch->getOperand(0)->getType()->isIntegerTy(1))
      for (bool Taken : {false, true})
        All.emplace_back([&F, Branch, Taken] {
          Branch->setOperand(0, ConstantInt::getBool(F.getContext(), Taken));
          removeUnreachableBlocks(F);
        });
    if (auto *Invoke = dyn_cast<InvokeInst>(BB.getTerminator()))
      All.emplace_back([&F, Invoke] {
        changeToCall(Invoke);
        removeUnreachableBlocks(F);
      });
    if (auto *Switch = dyn_cast<SwitchInst>(BB.getTerminator()))
      for (auto Case : Switch->cases())
        All.emplace_back([&F, Switch, Value = Case.getCaseValue()] {
          Switch->setCondition(Value);
          removeUnreachableBlocks(F);
        });
    if (Chunk == 1 && BB.getSinglePredecessor())
      All.emplace_back([&BB] { MergeBlockIntoPredecessor(&BB); });
    for (Instruction &I : reverse(BB))
      if (!I.isTerminator() && !I.isEHPad() && !I.getType()->isTokenTy()) {
        Run.push_back(&I);
        if (Run.size() == Chunk)
          Flush();
      }
  }
  Flush();
  return All;
}

} // namespace regproof::triage
