#include "engine/coalescer/Ties.h"
#include "engine/coalescer/Copy.h"
#include "llvm/ADT/IntEqClasses.h"
#include "llvm/ADT/Statistic.h"

using namespace llvm;

#define DEBUG_TYPE "regproof-coalescer"
ALWAYS_ENABLED_STATISTIC(NumRetied, "Instructions tied to their other input");

namespace regproof::engine {
namespace {

/// A copy, and the instruction after it, which could as well be tied to Other.
struct Choice {
  Copy Feed;
  MachineInstr *User;
  unsigned Tied, Other;
};

} // namespace

static MachineInstr *nextInstr(const Copy &C) {
  MachineInstr *Next = C.MI->getNextNode();
  while (Next && Next->isDebugInstr())
    Next = Next->getNextNode();
  return Next;
}

/// Whether \p C saves its source from being overwritten, and so has to stay.
static bool isBackup(const Copy &C) {
  const MachineInstr *Next = C.source().isKill() ? nullptr : nextInstr(C);
  return Next && Next->definesRegister(C.Dst, nullptr);
}

static std::optional<Choice> findChoice(const Editor &E, const Copy &C) {
  MachineInstr *User = nextInstr(C);
  if (!User || !User->isCommutable() || User->isBundled() || C.DstSub ||
      C.SrcSub || C.Dst == C.Src || !C.source().isKill() ||
      C.source().isUndef())
    return std::nullopt;
  auto IsWhole = [](const MachineOperand &MO) {
    return MO.isReg() && MO.getReg().isVirtual() && !MO.getSubReg() &&
           !MO.isUndef() && !MO.isEarlyClobber();
  };
  const MachineOperand &Result = User->getOperand(0);
  if (!IsWhole(Result) || Result.getReg() != C.Dst || !Result.isDef() ||
      !Result.isTied())
    return std::nullopt;

  Choice Found{C, User, User->findTiedOperandIdx(0),
               TargetInstrInfo::CommuteAnyOperandIndex};
  if (!E.TII.findCommutedOpIndices(*User, Found.Tied, Found.Other))
    return std::nullopt;
  const MachineOperand &Tied = User->getOperand(Found.Tied),
                       &Other = User->getOperand(Found.Other);
  if (!IsWhole(Tied) || Tied.getReg() != C.Dst || !IsWhole(Other) ||
      !Other.isKill() || Other.isTied())
    return std::nullopt;
  // No third operand may see that the copy has changed, or overwrite its
  // source.
  for (const MachineOperand &MO : drop_begin(User->operands()))
    if (MO.isReg() && &MO != &Tied &&
        (MO.getReg() == C.Dst || MO.getReg() == C.Src))
      return std::nullopt;
  const TargetRegisterClass *RC = E.MRI.getRegClassOrNull(C.Dst);
  auto Fits = [&](Register Reg) {
    const TargetRegisterClass *Own = E.MRI.getRegClassOrNull(Reg);
    return RC && Own && RC->hasSubClassEq(Own) &&
           E.TRI.getRegSizeInBits(*Own) == E.TRI.getRegSizeInBits(*RC);
  };
  return Fits(C.Src) && Fits(Other.getReg()) ? std::optional(Found)
                                             : std::nullopt;
}

static void retie(Editor &E, const Choice &C) {
  Register Other = C.User->getOperand(C.Other).getReg();
  if (!E.TII.commuteInstruction(*C.User, /*NewMI=*/false, C.Tied, C.Other))
    return;
  C.User->getOperand(0).setReg(C.Feed.Dst);
  C.User->getOperand(C.Tied).setReg(C.Feed.Dst);
  C.User->getOperand(C.Other).setReg(C.Feed.Src);
  C.Feed.source().setReg(Other);
  for (Register Reg : {C.Feed.Dst, C.Feed.Src, Other})
    E.touch(Reg);
  for (MachineInstr *MI = C.Feed.MI->getNextNode(); MI != C.User;
       MI = MI->getNextNode())
    if (MI->isDebugValue() && MI->hasDebugOperandForReg(C.Feed.Dst))
      MI->setDebugValueUndef();
  ++NumRetied;
}

void chooseTiedInputs(Editor &E, ArrayRef<WeightedCopy> Copies) {
  SmallVector<Choice> Choices;
  SmallVector<std::pair<Register, Register>, 64> Links;
  for (auto [MI, Weight] : Copies)
    if (std::optional<Copy> C = Copy::of(*MI, E.TRI); C && C->isVirtual()) {
      if (std::optional<Choice> Found = findChoice(E, *C))
        Choices.push_back(*Found);
      else if (!isBackup(*C))
        Links.emplace_back(C->Dst, C->Src);
    }
  if (Choices.empty())
    return;

  IntEqClasses Linked(E.MRI.getNumVirtRegs());
  for (auto [Dst, Src] : Links)
    Linked.join(Dst.virtRegIndex(), Src.virtRegIndex());
  auto GroupOf = [&](Register Reg) {
    return Linked.findLeader(Reg.virtRegIndex());
  };
  for (const Choice &C : Choices) {
    unsigned Group = GroupOf(C.Feed.Dst);
    if (GroupOf(C.Feed.Src) != Group &&
        GroupOf(C.User->getOperand(C.Other).getReg()) == Group)
      retie(E, C);
    Linked.join(Group, C.Feed.source().getReg().virtRegIndex());
  }
}

} // namespace regproof::engine
