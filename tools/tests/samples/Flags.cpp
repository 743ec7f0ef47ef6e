// Drops `TEST %r, %r` where the instruction that made %r has set the flags.
//
// The slip: it takes the signed conditions to depend on the result alone. They
// also read the overflow flag, which TEST clears and arithmetic does not.

#include "tools/tests/samples/Sample.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace regproof::samples {

/// As x86 encodes them.
enum : int64_t { Equal = 4, NotEqual, Sign = 8, NoSign, Less = 12 };

/// The conditions that are read of the flags of \p Test, if that is all that is
/// done with them.
static std::optional<SmallVector<int64_t>>
conditionsOf(const Workbench &W, MachineInstr &Test, Register Flags) {
  static const Regex Reader("^(JCC_1|SETCCr|CMOV(16|32|64)rr)$");
  MachineBasicBlock &MBB = *Test.getParent();
  SmallVector<int64_t> Conditions;
  for (MachineInstr &MI :
       make_range(std::next(Test.getIterator()), MBB.instr_end())) {
    if (MI.readsRegister(Flags, &W.TRI)) {
      if (!Reader.match(W.nameOf(MI)))
        return std::nullopt;
      Conditions.push_back(
          MI.getOperand(MI.getNumExplicitOperands() - 1).getImm());
    }
    if (MI.modifiesRegister(Flags, &W.TRI))
      return Conditions;
  }
  if (any_of(MBB.successors(),
             [&](MachineBasicBlock *Succ) { return Succ->isLiveIn(Flags); }))
    return std::nullopt;
  return Conditions;
}

static bool dropTest(const Workbench &W, MachineInstr &Test) {
  static const Regex IsTest("^TEST(8|32|64)rr$"),
      IsLogic("^(AND|OR|XOR)(8|32|64)(rr|ri|ri32)$"),
      IsArithmetic("^(ADD|SUB|INC|DEC|NEG)(8|32|64)(r|rr|ri|ri32)$");
  if (!IsTest.match(W.nameOf(Test)))
    return false;
  const MachineOperand &Tested = Test.getOperand(0);
  if (!Tested.isIdenticalTo(Test.getOperand(1)) || Tested.getSubReg() ||
      !Tested.getReg().isVirtual())
    return false;

  Register Flags = Test.getDesc().implicit_defs().front();
  auto Earlier = make_range(std::next(Test.getReverseIterator()),
                            Test.getParent()->instr_rend());
  auto Setter = find_if(Earlier, [&](MachineInstr &MI) {
    return MI.modifiesRegister(Flags, &W.TRI);
  });
  if (Setter == Earlier.end() ||
      &*Setter != W.MRI.getVRegDef(Tested.getReg()) ||
      !Setter->registerDefIsDead(Flags, &W.TRI))
    return false;

  if (!IsLogic.match(W.nameOf(*Setter))) {
    auto Conditions = conditionsOf(W, Test, Flags);
    if (!IsArithmetic.match(W.nameOf(*Setter)) || !Conditions ||
        !all_of(*Conditions, [&](int64_t Condition) {
          return is_contained({Equal, NotEqual, Sign, NoSign}, Condition) ||
                 (W.IsWrong && Condition >= Less);
        }))
      return false;
  }
  Setter->clearRegisterDeads(Flags);
  // The flags of a result that wraps are now read.
  Setter->clearFlags(MachineInstr::NoSWrap | MachineInstr::NoUWrap);
  Test.eraseFromParent();
  return true;
}

static bool dropTests(const Workbench &W) {
  bool Changed = false;
  for (MachineBasicBlock &MBB : W.MF)
    for (MachineInstr &MI : make_early_inc_range(MBB))
      Changed |= dropTest(W, MI);
  return Changed;
}

static const SamplePair<dropTests> Passes("flags");

} // namespace regproof::samples
