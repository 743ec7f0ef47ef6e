#include "prover/lower/Meanings.h"
#include "prover/lower/Frames.h"
#include "prover/lower/Signing.h"

using namespace llvm;

namespace regproof::prover {

using targets::BitOp, targets::Bits, targets::BitTest, targets::MemoryRef;

static_assert(+Negative == +targets::Negative &&
                  +ZeroFlag == +targets::ZeroFlag &&
                  +Carry == +targets::Carry &&
                  +Overflow == +targets::Overflow &&
                  +Parity == +targets::Parity,
              "meanings and model order the flags alike");

namespace {
/// The handle of some Bits is an index into Values.
class MeaningAdaptor final : public targets::SymbolicInstr {
public:
  explicit MeaningAdaptor(Operands &Real)
      : SymbolicInstr(Real.C.Bits.PointerWidth), Real(Real), Out(Real.C.Out) {}

  unsigned numOperands() const override { return Real.numOperands(); }
  const MachineOperand *operand(unsigned I) const override {
    return Real.operand(I);
  }
  std::optional<int> spillSlot(unsigned I) const override {
    return Real.spillSlot(I);
  }
  StringRef registerName(unsigned I) const override {
    return Real.registerName(I);
  }
  bool isZeroRegister(unsigned I) const override {
    return Real.isZeroRegister(I);
  }
  bool isPredicated() const override { return Real.isPredicated(); }
  const MachineFunction &function() const override { return Real.function(); }

  const MCInstrDesc &desc() const override { return Real.desc(); }
  unsigned width(unsigned I) override { return Real.width(I); }
  Bits in(unsigned I, unsigned Width) override {
    return wrap(Real.in(I, Width));
  }
  Bits symbol(unsigned I, unsigned TargetFlags) override {
    return wrap(Real.C.symbol(Real.operand(I)->getOperandNo(), PointerWidth,
                              TargetFlags));
  }
  Bits global(const GlobalValue &Named, unsigned TargetFlags) override {
    return wrap(Real.C.global(Named, TargetFlags));
  }
  Bits place(const Twine &Name) override {
    NodeId N = Out.add({.Kind = Op::Symbol,
                        .IsOpaque = true,
                        .Payload = internLabel(Name.str())});
    return wrap(Out.terms().value({N, 0, uint16_t(PointerWidth)}));
  }
  const MachineConstantPoolEntry *poolEntry(unsigned I) override {
    return Real.C.poolEntry(*Real.operand(I));
  }
  void out(unsigned I, Bits V) override { Real.out(I, unwrap(V)); }
  Bits flags() override { return wrap(Real.implicitInput(Real.C.Bits.Flags)); }
  void setFlags(Bits V) override { Real.setFlags(unwrap(V)); }
  Bits control(StringRef Name) override {
    return wrap(Real.implicitInput(registerNamed(Name)));
  }
  void setControl(StringRef Name, Bits V) override {
    const RegisterParts &Parts = Real.C.Bits.parts(registerNamed(Name));
    Real.ImplicitResultsSet = Real.desc().implicit_defs().size();
    Real.write(nullptr, Parts,
               unwrap(zeroExtend(V, RegisterFile::width(Parts))));
  }
  Bits stackPointer() override {
    return wrap(Real.implicitInput(Real.C.StackPointer));
  }
  void setStackPointer(Bits V) override { Real.setStackPointer(unwrap(V)); }
  void narrowImplicitResults(unsigned Width) override {
    Real.narrowImplicitResults(Width);
  }
  Bits load(const MemoryRef &From, unsigned Width) override {
    return wrap(Real.load(unwrap(From), Width));
  }
  Bits loadUndescribed(Bits Address) override {
    return wrap(
        Real.load({unwrap(Address)}, PointerWidth, /*IsDescribed=*/false));
  }
  void store(const MemoryRef &To, Bits V) override {
    Real.store(unwrap(To), unwrap(V));
  }
  void demandAlignment(unsigned Bytes) override {
    Real.DemandedAlignment = Bytes;
  }
  bool isOrdered() const override { return Real.isOrdered(); }
  void branchIf(BitTest C) override { Real.Branch = unwrap(C); }
  void jump(Bits Target, Bits Entry) override {
    Out.add({.Does = Effect::Branches, .Payload = internLabel("jump")},
            unwrap(ArrayRef{Target, Entry}));
  }
  bool leave(const Twine &How, ArrayRef<Bits> Args) override {
    if (resizesArguments(Real.C.MF))
      return false;
    Real.Exit = How.str();
    Real.ExitArgs = unwrap(Args);
    return true;
  }
  void setLink(Bits V) override {
    Real.write(nullptr, Real.C.Bits.parts(Real.C.Registers.link()), unwrap(V));
  }
  void signOrAuthenticate() override { lowerSigning(Real); }

  Bits constant(uint64_t Number, unsigned Width) override {
    return wrap(Out.terms().constant(Number, Width));
  }
  Bits undefined(unsigned Width) override { return wrap(Out.undefined(Width)); }
  Bits slice(Bits V, unsigned From, unsigned Width) override {
    return wrap(Out.terms().slice(unwrap(V), From, Width));
  }
  Bits concat(ArrayRef<Bits> Parts) override {
    return wrap(Out.terms().concat(unwrap(Parts)));
  }
  Bits apply(BitOp Kind, unsigned Width, ArrayRef<Bits> Args,
             uint64_t Table) override {
    return wrap(build(Kind, Width, unwrap(Args), Table));
  }
  Bits opaque(const Twine &Name, ArrayRef<Bits> Args, unsigned Width,
              bool MayFault) override {
    SmallString<32> Text;
    NodeId N = Out.add(
        {.MayTrap = MayFault, .Payload = internLabel(Name.toStringRef(Text))},
        unwrap(Args));
    return wrap(Out.terms().value({N, 0, uint16_t(Width)}));
  }
  Bits effect(const Twine &Name, ArrayRef<Bits> Args, unsigned Width) override {
    SmallString<32> Text;
    NodeId N = Out.add({.Does = Effect::Other,
                        .SparesMemory = true,
                        .Payload = internLabel(Name.toStringRef(Text))},
                       unwrap(Args));
    return wrap(Out.terms().value({N, 0, uint16_t(Width)}));
  }
  Bits idempotent(const Twine &Name, Bits V, unsigned Width) override {
    SmallString<32> Text;
    Node N{.IsIdempotent = true,
           .Width = uint16_t(Width),
           .Payload = internLabel(Name.toStringRef(Text))};
    if (isResultOf(N, Out.terms(), unwrap(V)))
      return V;
    return zeroExtend(
        wrap(Out.terms().value({Out.add(N, unwrap(V)), 0, N.Width})), V.Width);
  }
  Bits select(BitTest C, Bits IfTrue, Bits IfFalse) override {
    return wrap(Out.select(unwrap(C), unwrap(IfTrue), unwrap(IfFalse)));
  }
  Bits commutative(StringRef Name, ArrayRef<Bits> Args) override {
    return wrap(Real.commutative(Name, unwrap(Args)));
  }

  Condition unwrap(BitTest C) const { return {unwrap(C.Bit), C.Negated}; }
  SmallVector<Value, 4> unwrap(ArrayRef<Bits> List) const {
    SmallVector<Value, 4> Result;
    for (Bits B : List)
      Result.push_back(unwrap(B));
    return Result;
  }
  Address unwrap(const MemoryRef &At) const {
    return {unwrap(At.Pointer), At.SpillSlot, At.Offset};
  }

private:
  Bits wrap(Value V) {
    Values.push_back(V);
    return {uint32_t(Values.size() - 1), V.Width};
  }
  Value unwrap(Bits B) const { return Values[B.Handle]; }
  MCRegister registerNamed(StringRef Name) const {
    const TargetRegisterInfo &TRI = Real.C.TRI;
    return *find_if(seq(TRI.getNumRegs()),
                    [&](unsigned R) { return TRI.getName(R) == Name; });
  }
  Value build(BitOp Kind, unsigned Width, ArrayRef<Value> Args, uint64_t Table);

  Operands &Real;
  Builder &Out;
  /// The first has no bits, like Bits that were never set.
  SmallVector<Value, 24> Values{Value()};
};
} // namespace

Value MeaningAdaptor::build(BitOp Kind, unsigned Width, ArrayRef<Value> Args,
                            uint64_t Table) {
  switch (Kind) {
  case BitOp::DisjointAdd: {
    Node Sum{.Kind = Op::Add,
             .SwapB = 1,
             .IsDisjoint = true,
             .Width = uint16_t(Width)};
    return Out.terms().value({Out.add(Sum, Args), 0, Sum.Width});
  }
  case BitOp::Add:
    return Out.compute(Op::Add, Width, Args);
  case BitOp::Sub:
    return Out.compute(Op::Sub, Width, Args);
  case BitOp::Mul:
    return Out.compute(Op::Mul, Width, Args);
  case BitOp::And:
    return Out.compute(Op::And, Width, Args);
  case BitOp::Or:
    return Out.compute(Op::Or, Width, Args);
  case BitOp::Xor:
    return Out.compute(Op::Xor, Width, Args);
  case BitOp::SignExtend:
    if (std::optional<int64_t> Number = Out.terms().asNumber(Args[0]))
      return Out.terms().constant(*Number, Width);
    return Out.compute(Op::SignExtend, Width, Args);
  case BitOp::AddFlags:
    return Out.compute(Op::AddFlags, Width, Args);
  case BitOp::SubFlags:
    return Out.compute(Op::SubFlags, Width, Args);
  case BitOp::Select:
    return Out.compute(Op::Select, Width, Args);
  case BitOp::BorrowFlags:
    return Out.compute(Op::SubFlags, Width, Args, /*Payload=*/1);
  case BitOp::Holds:
    return Out.compute(Op::Holds, Width, Args, Table);
  }
  llvm_unreachable("all operations are covered");
}

static bool immediatesFit(const Operands &I) {
  targets::ImmediateTest Fits = I.facts().Fits;
  return !Fits || all_of(seq(I.numOperands()), [&](unsigned At) {
    return !I.imm(At) ||
           (At < I.desc().getNumOperands() &&
            I.desc().operands()[At].isPredicate() && !I.desc().isBranch()) ||
           Fits(At, I.imm(At));
  });
}

bool lowerExactly(Operands &I) {
  if (I.C.Floats && I.facts().OnFloatStack) {
    MeaningAdaptor Adaptor(I);
    return I.facts().OnFloatStack(Adaptor);
  }
  // An entry may count from the last operand. A tail call has its mask there.
  bool HasSurplus = !I.desc().isVariadic() && !I.desc().isReturn() &&
                    I.numOperands() > I.desc().getNumOperands();
  if (!I.facts().Exact || HasSurplus || !immediatesFit(I))
    return false;
  if (I.C.IsBigEndian && I.MI.mayLoadOrStore() &&
      none_of(seq(I.numOperands()),
              [&](unsigned At) { return I.spillSlot(At).has_value(); }))
    return false;
  MeaningAdaptor Adaptor(I);
  bool IsExact = (*I.facts().Exact)(Adaptor);
  if (IsExact && Adaptor.tookAddressForZero())
    I.C.giveUp("malformed-instruction",
               "a symbol stands in the place of a number");
  return IsExact;
}

Address addressIn(Operands &I, const targets::AddressOperands &Place) {
  MeaningAdaptor Adaptor(I);
  // The instruction's flags do not speak of its address.
  uint32_t Promised = I.C.Out.promise(0);
  Address At = Adaptor.unwrap(Place.AddressAt(Adaptor, Place.First));
  I.C.Out.promise(Promised);
  return At;
}

SmallVector<Value, 4> settingsOf(Operands &I) {
  MeaningAdaptor Adaptor(I);
  uint32_t Promised = I.C.Out.promise(0);
  SmallVector<Value, 4> Read =
      Adaptor.unwrap(I.facts().Settings->Read(Adaptor));
  I.C.Out.promise(Promised);
  return Read;
}

Condition testPredicate(Operands &I, unsigned Code) {
  MeaningAdaptor Adaptor(I);
  return Adaptor.unwrap(I.C.Meanings.Predicate(Adaptor, Code));
}

} // namespace regproof::prover
