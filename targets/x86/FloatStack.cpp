// How many values lie on the x87 stack at each instruction.
//
// Once the code is stackified, no operand says how many a call leaves there or
// a return takes. Both are guessed. A wrong guess costs only a proof, since the
// numbers must be those that the code had with registers.

#include "targets/x86/FloatStack.h"
#include "targets/x86/X86.h"
#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/IR/Function.h"

using namespace llvm;

namespace regproof::targets::x86 {

constexpr int MostPassed = 2;

namespace {

class Depths {
public:
  explicit Depths(const MachineFunction &MF);
  std::optional<FloatStack> find();

private:
  std::optional<FloatOpcode> opcodeOf(const MachineInstr &MI) const;
  bool names(const MachineInstr &MI, StringRef Patterns) const;
  int guessReturned() const;
  int guessResults(const MachineInstr &Call) const;
  bool step(const MachineInstr &MI, int &Depth);

  const MachineFunction &MF;
  const TargetInstrInfo &TII;
  const TargetRegisterInfo &TRI;
  const OpcodeTable Opcodes;
  SmallVector<MCRegister, StackSize> Registers;
  FloatStack Found;
};

} // namespace

Depths::Depths(const MachineFunction &MF)
    : MF(MF), TII(*MF.getSubtarget().getInstrInfo()),
      TRI(*MF.getSubtarget().getRegisterInfo()), Opcodes(MF) {
  static const unsigned First =
      *find_if(seq(TRI.getNumRegs()),
               [&](unsigned R) { return TRI.getName(R) == StringRef("FP0"); });
  append_range(Registers, seq(First, First + StackSize));
}

std::optional<FloatOpcode> Depths::opcodeOf(const MachineInstr &MI) const {
  return Opcodes[MI.getOpcode()].OnFloatStack
             ? readFloatOpcode(TII.getName(MI.getOpcode()))
             : std::nullopt;
}

bool Depths::names(const MachineInstr &MI, StringRef Patterns) const {
  return any_of(MI.operands(), [&](const MachineOperand &MO) {
    return MO.isReg() && MO.getReg().isPhysical() &&
           matches(TRI.getName(MO.getReg()), Patterns);
  });
}

int Depths::guessReturned() const {
  const Function &F = MF.getFunction();
  bool TakesAll = !MF.getSubtarget().getTargetTriple().isArch64Bit() &&
                  (!Description::of(MF).provides(MF, "+sse2") ||
                   (F.getCallingConv() != CallingConv::Fast &&
                    !F.hasRetAttribute(Attribute::InReg)));
  Type *Returned = F.getReturnType();
  return std::min<int>(MostPassed,
                       count_if(Returned->isStructTy() ? Returned->subtypes()
                                                       : ArrayRef(Returned),
                                [&](Type *T) {
                                  return T->isX86_FP80Ty() ||
                                         (TakesAll &&
                                          (T->isFloatTy() || T->isDoubleTy()));
                                }));
}

/// As many as are used up on some path to the next call, or to the end.
int Depths::guessResults(const MachineInstr &Call) const {
  SmallPtrSet<const MachineBasicBlock *, 8> Seen;
  SmallVector<std::tuple<const MachineBasicBlock *,
                         MachineBasicBlock::const_instr_iterator, int>>
      Work{{Call.getParent(), std::next(Call.getIterator()), 0}};
  int Most = 0;
  while (!Work.empty()) {
    auto [MBB, From, Used] = Work.pop_back_val();
    for (const MachineInstr &MI : make_range(From, MBB->instr_end())) {
      if (MI.isCall() || MI.isReturn())
        return Used + (MI.isCall() ? 0 : guessReturned());
      if (std::optional<FloatOpcode> Op = opcodeOf(MI))
        Used += int(Op->Pops) - int(Op->Pushes);
      Most = std::max(Most, Used);
    }
    for (const MachineBasicBlock *Succ : MBB->successors())
      if (!Succ->isEHPad() && Seen.insert(Succ).second)
        Work.emplace_back(Succ, Succ->instr_begin(), Used);
  }
  return Most;
}

/// How many values \p MI must find on the stack.
static int depthNeeded(const MachineInstr &MI, const FloatOpcode &Op,
                       const TargetRegisterInfo &TRI) {
  if (MI.getDesc().getNumOperands() == 1)
    return std::max<int>(TRI.getEncodingValue(MI.getOperand(0).getReg()) + 1,
                         Op.Pops);
  return std::max<int>(!Op.Pushes, Op.Pops);
}

/// Returns false if the stack may overflow, underflow or leak, or if it is not
/// known what \p MI does to it.
bool Depths::step(const MachineInstr &MI, int &Depth) {
  if (std::optional<FloatOpcode> Op = opcodeOf(MI)) {
    if (!Op->IsStacked ||
        MI.getNumExplicitOperands() != MI.getDesc().getNumOperands() ||
        (MI.getDesc().getNumOperands() == 1 &&
         (!MI.getOperand(0).isReg() || !MI.getOperand(0).getReg() ||
          !matches(TRI.getName(MI.getOperand(0).getReg()), "ST[0-7]"))) ||
        (Op->Is == FloatOpcode::Choose && !names(MI, "EFLAGS")) ||
        Depth < depthNeeded(MI, *Op, TRI))
      return false;
    Depth += int(Op->Pushes) - int(Op->Pops);
    return Depth <= int(StackSize);
  }
  if (MI.isCall() || MI.isReturn()) {
    int Passed = !MI.isReturn() ? guessResults(MI) : MI.isCall() ? 0 : Depth;
    if (names(MI, "ST[0-7]") || Passed < 0 || Passed > MostPassed ||
        (MI.isCall() && Depth))
      return false;
    Found.Passed[&MI].assign(Registers.begin(), Registers.begin() + Passed);
    Depth = MI.isReturn() ? 0 : Passed;
    return true;
  }
  // Assembly may unwind.
  if (Depth && MI.isInlineAsm() && MI.getParent()->hasEHPadSuccessor())
    return false;
  return MI.isDebugInstr() ||
         !names(MI,
                MI.isInlineAsm() || matches(TII.getName(MI.getOpcode()),
                                            "FLDCW16m FNSTCW16m FNSTSW16r WAIT")
                    ? "ST[0-7]"
                    : "ST[0-7] FPSW");
}

std::optional<FloatStack> Depths::find() {
  auto IsFloat = [&](const MachineInstr &MI) {
    return bool(Opcodes[MI.getOpcode()].OnFloatStack);
  };
  auto AnyInstr = [&](auto Test) {
    return any_of(MF, [&](const MachineBasicBlock &MBB) {
      return any_of(MBB.instrs(), Test);
    });
  };
  if (any_of(Registers, [&](MCRegister R) { return MF.front().isLiveIn(R); }))
    return std::nullopt;
  if (any_of(Registers,
             [&](MCRegister R) { return !MF.getRegInfo().reg_nodbg_empty(R); }))
    return AnyInstr([&](const MachineInstr &MI) {
      return IsFloat(MI) && opcodeOf(MI)->IsStacked;
    })
               ? std::nullopt
               : std::optional(FloatStack());
  if (!guessReturned() && !AnyInstr(IsFloat))
    return std::nullopt;

  DenseMap<const MachineBasicBlock *, int> Entered{{&MF.front(), 0}};
  for (const MachineBasicBlock *MBB : depth_first(&MF)) {
    int Depth = Entered.at(MBB);
    for (const MachineInstr &MI : MBB->instrs()) {
      // An edge may leave from any of these, and not just from the last.
      bool MayLeave =
          MI.isTerminator() || MI.getOpcode() == TargetOpcode::INLINEASM_BR;
      if (!step(MI, Depth) ||
          (MayLeave &&
           any_of(
               make_range(std::next(MI.getIterator()), MBB->instr_end()),
               [&](auto &Later) { return IsFloat(Later) || Later.isCall(); })))
        return std::nullopt;
    }
    if (Depth &&
        all_of(MBB->successors(), std::mem_fn(&MachineBasicBlock::isEHPad)))
      return std::nullopt;
    for (const MachineBasicBlock *Succ : MBB->successors())
      if (int Given = Succ->isEHPad() ? 0 : Depth;
          Entered.try_emplace(Succ, Given).first->second != Given)
        return std::nullopt;
  }
  Found.IsStacked = true;
  return std::move(Found);
}

std::optional<FloatStack>
X86Description::floatStack(const MachineFunction &MF) const {
  return Depths(MF).find();
}

} // namespace regproof::targets::x86
