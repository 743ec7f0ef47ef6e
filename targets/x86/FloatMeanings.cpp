// The meanings of x87's instructions, with all 80 bits in each register. An
// operation is known only by its name, which a pseudo-instruction shares with
// the instructions that it may become.

#include "targets/generic/Checks.h"
#include "targets/x86/FloatStack.h"
#include "targets/x86/X86.h"

using namespace llvm;

namespace regproof::targets::x86 {

constexpr unsigned FloatWidth = 80, StatusWidth = 16;

namespace {

/// One instruction. Its first input is the register that it overwrites, if any.
class FloatInstr {
public:
  FloatInstr(SymbolicInstr &I, const FloatOpcode &Op) : I(I), Op(Op) {}
  bool run();

private:
  bool findInputs();
  Bits named(const Twine &Name, SmallVector<Bits, 3> Args, unsigned Width);
  unsigned bitsInMemory() const { return std::stoi(Op.Format.substr(1)); }
  Bits load(unsigned First);
  void store(Bits V);
  Bits combine(Bits A, Bits B);
  BitTest condition();
  void finish(Bits Result);

  SymbolicInstr &I;
  const FloatOpcode &Op;
  /// From the top, and the place that the operand names.
  SmallVector<Bits, StackSize + 1> Stack;
  unsigned Named = 1;
  SmallVector<Bits, 2> Inputs;
};

} // namespace

bool FloatInstr::findInputs() {
  if (!Op.IsStacked) {
    for (unsigned At : seq(I.desc().getNumDefs(), I.numOperands()))
      if (I.registerName(At).starts_with("FP"))
        Inputs.push_back(I.control(I.registerName(At)));
    return !I.desc().getNumDefs() || I.registerName(0).starts_with("FP");
  }
  for (unsigned Place : seq(StackSize))
    Stack.push_back(I.control("FP" + utostr(Place)));
  if (I.numOperands() == 1)
    Named = I.registerName(0).back() - '0';
  Inputs = {Stack[0], Stack[Named]};
  if (Op.Is == FloatOpcode::Binary && Op.WritesOperand)
    std::swap(Inputs[0], Inputs[1]);
  return true;
}

/// The control word is an input of what LLVM says that it is.
Bits FloatInstr::named(const Twine &Name, SmallVector<Bits, 3> Args,
                       unsigned Width) {
  if (!matches(Op.Operation, "CHS ABS XAM"))
    Args.push_back(I.control("FPCW"));
  return I.opaque("x87 " + Name, Args, Width);
}

/// Loading is exact, and so heeds no control word.
Bits FloatInstr::load(unsigned First) {
  Bits Loaded = I.load(addressAt(I, First), bitsInMemory());
  return Op.Format == "F80"
             ? Loaded
             : I.opaque("x87 from " + Op.Format, Loaded, FloatWidth);
}

void FloatInstr::store(Bits V) {
  I.store(addressAt(I, 0), Op.Format == "F80" ? V
                                              : named(Op.Operation + Op.Format,
                                                      {V}, bitsInMemory()));
}

Bits FloatInstr::combine(Bits A, Bits B) {
  if (Op.IsReversed)
    std::swap(A, B);
  // An operand in memory is not quite the number that a load gives: it may be
  // denormal, or a signalling NaN.
  std::string Name = (Op.Operation + Op.Format).str();
  return matches(Name, "ADD MUL") ? I.commutative("x87 " + Name, {A, B})
                                  : named(Name, {A, B}, FloatWidth);
}

BitTest FloatInstr::condition() {
  StringRef Code = Op.Operation.drop_front(strlen("CMOV"));
  bool IsNegated = Code.consume_front("N");
  return I.test(I.flags(), [&](bool, bool Z, bool C, bool, bool P) {
    return ((Code.contains('B') && C) || (Code.contains('E') && Z) ||
            (Code == "P" && P)) != IsNegated;
  });
}

/// \p Result has no bits if there is none.
void FloatInstr::finish(Bits Result) {
  if (!Op.IsStacked) {
    if (Result.Width)
      I.setControl(I.registerName(0), Result);
    return;
  }
  if (Op.Pushes)
    Stack.insert(Stack.begin(), Result);
  else if (Result.Width)
    Stack[Op.WritesOperand ? Named : 0] = Result;
  for (unsigned Place : seq(StackSize))
    I.setControl("FP" + utostr(Place), Place + Op.Pops < StackSize
                                           ? Stack[Place + Op.Pops]
                                           : I.undefined(FloatWidth));
}

bool FloatInstr::run() {
  if (!findInputs())
    return false;
  Bits Result, Status;
  switch (Op.Is) {
  case FloatOpcode::Constant:
    Result = I.opaque("x87 " + Op.Operation, {}, FloatWidth);
    break;
  case FloatOpcode::Load:
    Result = load(I.desc().getNumDefs());
    break;
  case FloatOpcode::Store:
    store(Inputs[0]);
    break;
  case FloatOpcode::Unary:
    Result = named(Op.Operation, {Inputs[0]}, FloatWidth);
    break;
  case FloatOpcode::Binary:
    Result =
        combine(Inputs[0], Op.Format.empty() ? Inputs[1]
                                             : load(2 * I.desc().getNumDefs()));
    break;
  case FloatOpcode::Test:
    Status = named(Op.Operation, {Inputs[0]}, StatusWidth);
    break;
  case FloatOpcode::Compare:
    if (Op.SetsFlags)
      I.setFlags(
          named(Op.Operation + " flags", {Inputs[0], Inputs[1]}, NumFlags));
    else
      Status = named(Op.Operation, {Inputs[0], Inputs[1]}, StatusWidth);
    break;
  case FloatOpcode::Choose:
    Result = I.select(condition(), Inputs[1], Inputs[0]);
    break;
  case FloatOpcode::Copy:
    Result = Inputs[Op.Pushes];
    break;
  case FloatOpcode::Exchange:
    std::swap(Stack[0], Stack[Named]);
    break;
  }
  if (!Status.Width && Op.Is != FloatOpcode::Copy &&
      Op.Is != FloatOpcode::Exchange)
    Status =
        I.opaque("x87 status", Result.Width ? Result : Inputs[0], StatusWidth);
  I.setControl("FPSW", Status.Width ? Status : I.undefined(StatusWidth));
  finish(Result);
  return true;
}

/// In any other proof the stack is hidden, and each instruction on it is a side
/// effect. Its access stands apart, so that it may be of a spill slot.
void addFloatAccesses(MeaningTable &T) {
  for (StringRef Size : {"16", "32", "64", "80"})
    for (StringRef Stem :
         {"LD_F", "ST_F", "ST_FP", "ADD_F", "MUL_F", "SUB_F", "SUBR_F", "DIV_F",
          "DIVR_F", "ILD_F", "IST_F", "IST_FP", "ISTT_FP"})
      T.add(Stem + Size + "m",
            [Name = (Stem + Size).str(),
             Width = std::stoi(Size.str())](SymbolicInstr &I) {
              if (I.isOrdered())
                return false;
              SmallVector<Bits, 2> Args{I.control("FPCW")};
              if (I.desc().mayLoad())
                Args.push_back(I.load(addressAt(I, 0), Width));
              Bits Results = I.effect(Name, Args, StatusWidth + FloatWidth);
              I.setControl("FPSW", I.slice(Results, 0, StatusWidth));
              if (I.desc().mayStore())
                I.store(addressAt(I, 0), I.slice(Results, StatusWidth, Width));
              return true;
            });
}

/// For a function that works on the stack.
static void checkNoRegisters(Inspection &In) {
  for (const MachineBasicBlock &MBB : In.MF)
    for (const MachineInstr &MI : MBB.instrs())
      if (!MI.isDebugInstr() &&
          any_of(MI.explicit_operands(), [&](const MachineOperand &MO) {
            MCRegister R = In.physical(MO);
            return R && StringRef(In.TRI.getName(R)).starts_with("FP");
          }))
        return checkUntrue(In, MI);
}

void describeFloat(StringRef Name, OpcodeFacts &Facts) {
  std::optional<FloatOpcode> Op = readFloatOpcode(Name);
  if (!Op)
    return;
  Facts.OnFloatStack = [Op = *Op](SymbolicInstr &I) {
    return FloatInstr(I, Op).run();
  };
  Facts.Needs.push_back("+x87");
  if (Op->Operation == "ISTT")
    Facts.Needs.push_back("+sse3");
  if (Op->SetsFlags || Op->Is == FloatOpcode::Choose)
    Facts.Needs.push_back("+cmov");
  Facts.NeedsAreKnown |= Op->IsStacked;
  if (Op->IsStacked)
    Facts.FunctionChecks.push_back(checkNoRegisters);
}

} // namespace regproof::targets::x86
