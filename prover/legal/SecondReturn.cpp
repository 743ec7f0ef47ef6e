#include "prover/legal/SecondReturn.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Instructions.h"
#include <map>

using namespace llvm;
using namespace regproof::oracle;

namespace regproof::prover {

/// The successors of \p BB for a result of 0 and for any other, if it ends in a
/// test of a call that returns twice.
static std::optional<std::array<const BasicBlock *, 2>>
waysOut(const BasicBlock &BB) {
  const Instruction *Branch = BB.getTerminator();
  if (Branch->getNumSuccessors() != 2 || isa<SwitchInst, CallBase>(Branch))
    return std::nullopt;
  const auto *Test = dyn_cast<ICmpInst>(Branch->getOperand(0));
  if (!Test || !Test->isEquality())
    return std::nullopt;
  const auto *Call = dyn_cast<CallInst>(Test->getOperand(0));
  const auto *Number = dyn_cast<ConstantInt>(Test->getOperand(1));
  if (!Call || !Call->canReturnTwice() || Call->getParent() != &BB || !Number ||
      !Number->isZero())
    return std::nullopt;
  bool IsEqual = Test->getPredicate() == CmpInst::ICMP_EQ;
  return {{Branch->getSuccessor(!IsEqual), Branch->getSuccessor(IsEqual)}};
}

SmallVector<DoubleReturn, 0> findDoubleReturns(const Capture &C) {
  SmallVector<DoubleReturn, 0> All;
  for (auto [Id, MBB] : enumerate(C.Blocks)) {
    const BasicBlock *BB = MBB->getBasicBlock();
    auto Ways = BB ? waysOut(*BB) : std::nullopt;
    if (!Ways)
      continue;
    DoubleReturn Found{NoId, NoId, NoId};
    for (InstrId I : C.Code->Blocks[Id].instrs())
      if (C.Code->Instrs[I].IsCall)
        Found.Call = I;
    for (BlockId Succ : C.Code->Blocks[Id].Succs)
      if (C.Blocks[Succ]->getBasicBlock() == (*Ways)[0])
        Found.First = Succ;
      else if (C.Blocks[Succ]->getBasicBlock() == (*Ways)[1])
        Found.Second = Succ;
    if (!is_contained({Found.Call, Found.First, Found.Second}, NoId))
      All.push_back(Found);
  }
  return All;
}

static bool isMarker(const Instr &I) {
  return I.Opcode == TargetOpcode::LIFETIME_START ||
         I.Opcode == TargetOpcode::LIFETIME_END;
}

/// By object of \p Before: the one that stands in its place in \p After. Empty
/// unless the two have the same instructions, but for their markers.
static std::map<int64_t, int64_t> findHosts(const Snapshot &Before,
                                            const Snapshot &After) {
  auto Code = [](const Snapshot &S) {
    return to_vector(
        make_filter_range(seq<InstrId>(S.Instrs.size()),
                          [&](InstrId I) { return !isMarker(S.Instrs[I]); }));
  };
  auto Old = Code(Before), New = Code(After);
  std::map<int64_t, int64_t> Hosts;
  if (!std::ranges::equal(Old, New, [&](InstrId B, InstrId A) {
        return Before.Instrs[B].Opcode == After.Instrs[A].Opcode;
      }))
    return Hosts;
  for (auto [B, A] : zip(Old, New))
    for (auto [Was, Is] : zip(Before.operands(B), After.operands(A)))
      if (Was.Kind == OperandKind::FrameIndex && Is.Kind == Was.Kind)
        Hosts[Was.Value] = Is.Value;
  return Hosts;
}

using InstrTest = std::function<bool(InstrId)>;

/// The end of a path from \p Start that passes each of \p Stages in turn, and
/// never \p Barrier; or NoId.
static InstrId follow(const Snapshot &Code, BlockId Start,
                      ArrayRef<InstrTest> Stages, const InstrTest &Barrier) {
  DenseSet<std::pair<BlockId, unsigned>> Seen;
  for (SmallVector<std::pair<BlockId, unsigned>> Work{{Start, 0}};
       !Work.empty();) {
    auto [B, Stage] = Work.pop_back_val();
    if (!Seen.insert({B, Stage}).second)
      continue;
    auto Instrs = Code.Blocks[B].instrs();
    auto End = find_if(Instrs, Barrier);
    for (InstrId I : make_range(Instrs.begin(), End)) {
      Stage += Stages[Stage](I);
      if (Stage == Stages.size())
        return I;
    }
    if (End == Instrs.end())
      for (BlockId Succ : Code.Blocks[B].Succs)
        Work.emplace_back(Succ, Stage);
  }
  return NoId;
}

/// Where \p Scratch is in use after a second return, while \p Kept holds what
/// it was given after the first; or NoId.
static InstrId findClash(const Snapshot &Code, DoubleReturn Twice, int64_t Kept,
                         int64_t Scratch) {
  auto Names = [&](int64_t Object,
                   std::optional<unsigned> Marker = {}) -> InstrTest {
    return [=, &Code](InstrId I) {
      return (Marker ? Code.Instrs[I].Opcode == *Marker
                     : !isMarker(Code.Instrs[I])) &&
             any_of(Code.operands(I), [&](const Operand &Op) {
               return Op.Kind == OperandKind::FrameIndex && Op.Value == Object;
             });
    };
  };
  InstrTest Ends = Names(Kept, TargetOpcode::LIFETIME_END);
  InstrTest Calls = [&](InstrId I) { return Code.Instrs[I].IsCall; };
  if (follow(Code, 0,
             {Names(Kept, TargetOpcode::LIFETIME_START),
              [&](InstrId I) { return I == Twice.Call; }},
             Ends) == NoId ||
      follow(Code, Twice.First, {Names(Kept), Calls}, Ends) == NoId)
    return NoId;
  return follow(Code, Twice.Second,
                {Names(Scratch, TargetOpcode::LIFETIME_START), Names(Scratch),
                 [&](InstrId I) { return Calls(I) || Names(Kept)(I); }},
                Ends);
}

std::optional<Objection> findLostObject(const Snapshot &Before,
                                        ArrayRef<DoubleReturn> Returns,
                                        const Snapshot &After) {
  if (Returns.empty())
    return std::nullopt;
  std::map<int64_t, int64_t> Hosts = findHosts(Before, After);
  for (auto [Kept, Host] : Hosts)
    for (auto [Scratch, OtherHost] : Hosts) {
      if (Kept == Scratch || Host != OtherHost)
        continue;
      for (DoubleReturn Twice : Returns)
        if (InstrId At = findClash(Before, Twice, Kept, Scratch); At != NoId)
          return Objection{
              .Is = Objection::Error,
              .Rule = "second-return",
              .Message = formatv("%stack.{0} and %stack.{1} now share their "
                                 "place, but both are alive when a call "
                                 "returns a second time",
                                 Kept, Scratch),
              .Before = At};
    }
  return std::nullopt;
}

} // namespace regproof::prover
