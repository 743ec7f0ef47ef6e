#include "prover/lower/Aliases.h"
#include "compat/CodeGen.h"
#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/BasicAliasAnalysis.h"
#include "llvm/Analysis/ScopedNoAliasAA.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Analysis/TypeBasedAliasAnalysis.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/PseudoSourceValue.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using regproof::oracle::InstrId;

namespace regproof::prover {

namespace {

struct Access {
  InstrId Instr;
  enum Region : uint8_t {
    Anywhere,
    Pointed,  ///< Relative to an IR pointer.
    Local,    ///< In a stack object.
    Incoming, ///< Among the fixed stack objects.
    Outgoing, ///< Among the arguments of a call.
    Constant,
  } In = Anywhere;
  /// Whether an IR pointer may reach this part of the stack.
  bool Escapes = false;
  int Object = 0;
  /// The local object that the instruction itself names, or negative.
  int Base = -1;
  const Value *Pointer = nullptr;
  int64_t Offset = 0;
  /// 0 if unknown.
  uint64_t Size = 0;
  AAMDNodes Tags;
};

/// LLVM's analyses of the IR, made when the first question needs them.
struct Analyses {
  explicit Analyses(Function &F)
      : Library(Triple(F.getParent()->getTargetTriple())), Calls(Library),
        Assumptions(F), Dominators(F),
        Basic(F.getDataLayout(), F, Calls, Assumptions, &Dominators),
        All(Calls) {
    All.addAAResult(Basic);
    All.addAAResult(Types);
    All.addAAResult(Scopes);
  }

  TargetLibraryInfoImpl Library;
  TargetLibraryInfo Calls;
  AssumptionCache Assumptions;
  DominatorTree Dominators;
  BasicAAResult Basic;
  TypeBasedAAResult Types = compat::typeBasedAliasAnalysis<TypeBasedAAResult>();
  ScopedNoAliasAAResult Scopes;
  AAResults All;
};

struct Accesses {
  bool mayAlias(const Access &A, const Access &B);
  ArrayRef<Access> of(InstrId I) const {
    ArrayRef Rest = List;
    Rest = Rest.drop_front(
        partition_point(Rest, [&](const Access &A) { return A.Instr < I; }) -
        Rest.begin());
    return Rest.take_while([&](const Access &A) { return A.Instr == I; });
  }

  Function *F;
  std::vector<Access> List;
  std::unique_ptr<Analyses> IR;
};

} // namespace

static Access describe(InstrId Id, const MachineInstr &MI,
                       const MachineMemOperand &From,
                       const MachineFrameInfo &Frame, bool ArgumentsEscape) {
  Access A{.Instr = Id, .Offset = From.getOffset(), .Tags = From.getAAInfo()};
  if (From.getSize().hasValue() && !From.getSize().isScalable())
    A.Size = From.getSize().getValue();
  const PseudoSourceValue *Place = From.getPseudoValue();
  const auto *Named = find_if(
      MI.operands(), [](const MachineOperand &MO) { return MO.isFI(); });
  if (Named != MI.operands_end() && MI.hasOneMemOperand())
    A.Base = Named->getIndex();
  A.Pointer = From.getValue();
  if (A.Pointer) {
    A.In = Access::Pointed;
  } else if (const auto *Slot =
                 dyn_cast_or_null<FixedStackPseudoSourceValue>(Place)) {
    int Index = Slot->getFrameIndex();
    A.Escapes = Frame.isAliasedObjectIndex(Index) ||
                (ArgumentsEscape && !Frame.isSpillSlotObjectIndex(Index));
    A.In = Frame.isFixedObjectIndex(Index) ? Access::Incoming : Access::Local;
    if (A.In == Access::Incoming)
      A.Offset += Frame.getObjectOffset(Index);
    else
      A.Object = Index;
  } else if (Place) {
    A.In = Place->isStack() && !ArgumentsEscape && A.Base < 0 ? Access::Outgoing
           : Place->isConstant(&Frame) ? Access::Constant
                                       : Access::Anywhere;
  }
  return A;
}

bool Accesses::mayAlias(const Access &A, const Access &B) {
  if (A.In == Access::Constant || B.In == Access::Constant ||
      (std::min(A.Base, B.Base) >= 0 && A.Base != B.Base))
    return false;
  if (A.In == Access::Anywhere || B.In == Access::Anywhere)
    return true;
  if (A.In != B.In)
    return (A.In == Access::Pointed && B.Escapes) ||
           (B.In == Access::Pointed && A.Escapes);
  if (A.Object != B.Object)
    return false;
  if (A.Pointer == B.Pointer)
    return !A.Size || !B.Size ||
           (A.Offset < B.Offset + int64_t(B.Size) &&
            B.Offset < A.Offset + int64_t(A.Size));

  // This follows PHIs further than the alias analysis does.
  SmallVector<Value *, 4> Left, Right;
  if (getUnderlyingObjectsForCodeGen(A.Pointer, Left) &&
      getUnderlyingObjectsForCodeGen(B.Pointer, Right) &&
      none_of(Left, [&](Value *Object) { return is_contained(Right, Object); }))
    return false;

  if (!IR)
    IR = std::make_unique<Analyses>(*F);
  // Moving both back by the lesser offset keeps their distance.
  auto Locate = [&](const Access &At) {
    uint64_t Extent = At.Offset - std::min(A.Offset, B.Offset) + At.Size;
    return MemoryLocation(At.Pointer,
                          At.Size ? LocationSize::precise(Extent)
                                  : LocationSize::beforeOrAfterPointer(),
                          At.Tags);
  };
  return !IR->All.isNoAlias(Locate(A), Locate(B));
}

std::function<bool(InstrId, InstrId)> captureAliases(const MachineFunction &MF,
                                                     const oracle::Capture &C) {
  auto Known = std::make_shared<Accesses>();
  // The analyses take a mutable function, and only read it.
  Known->F = const_cast<Function *>(&MF.getFunction());
  // IR pointers reach arguments that the frame does not mark as aliased, and
  // some targets describe the saving of variadic ones as outgoing.
  bool ArgumentsEscape =
      Known->F->isVarArg() || any_of(Known->F->args(), [](const Argument &A) {
        return A.hasPassPointeeByValueCopyAttr();
      });
  for (auto [Id, MI] : enumerate(C.Instrs))
    for (const MachineMemOperand *From : MI->memoperands())
      Known->List.push_back(
          describe(Id, *MI, *From, MF.getFrameInfo(), ArgumentsEscape));

  return [Known](InstrId First, InstrId Second) {
    ArrayRef<Access> Left = Known->of(First), Right = Known->of(Second);
    return Left.empty() || Right.empty() || any_of(Left, [&](const Access &A) {
             return any_of(
                 Right, [&](const Access &B) { return Known->mayAlias(A, B); });
           });
  };
}

} // namespace regproof::prover
