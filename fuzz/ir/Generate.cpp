// A function is written as statements over variables on the stack. Promoting
// those to registers then gives it its PHIs, and its undefined values.

#include "compat/CodeGen.h"
#include "fuzz/generate/Shape.h"
#include "fuzz/ir/IRMaker.h"
#include "triage/reduce/Shrinks.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Analysis/VectorUtils.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/Local.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"

using namespace llvm;
namespace trait = regproof::triage::trait;

namespace regproof::fuzz {

namespace {

class StatementWriter {
public:
  StatementWriter(Function &F, Random &Dice, triage::Traits Allowed)
      : F(F), Dice(Dice), Allowed(Allowed), B(F.getContext()) {}

  void write();

private:
  bool may(trait::Id Trait, unsigned Chance) {
    return Allowed[Trait] && Dice.percent(Chance);
  }
  template <typename T> T oneOf(std::initializer_list<T> Choices) {
    return Dice.pick(Choices);
  }
  Type *scalarType();
  FixedVectorType *vectorOf(Type *Element);
  void addVariables();

  Value *address();
  Value *read(AllocaInst *Variable) {
    return B.CreateLoad(Variable->getAllocatedType(), Variable);
  }
  /// A variable of type \p T, if there is one, or else what memory holds.
  Value *value(Type *T);
  Value *operand(Type *T);
  Value *condition();
  /// Into a variable of its type, if there is one, or else into memory.
  void assign(Value *V);

  Value *arithmetic(Type *T);
  Value *conversion(Type *T);
  Value *lanes(FixedVectorType *T);
  void addStructuredAccess(FixedVectorType *T);
  void addAssembly();
  void addCall();
  void addStatement();

  Function &F;
  Random &Dice;
  triage::Traits Allowed;
  IRBuilder<> B;
  SmallVector<AllocaInst *> Variables;
  SmallVector<BasicBlock *> Blocks;
};

} // namespace

Type *StatementWriter::scalarType() {
  if (Dice.percent(20))
    return Dice.percent(50) ? B.getFloatTy() : B.getDoubleTy();
  return B.getIntNTy(oneOf({8, 16, 32, 32, 64}));
}

FixedVectorType *StatementWriter::vectorOf(Type *Element) {
  unsigned Bits = oneOf({64, 128, 128, 128, 256});
  return FixedVectorType::get(
      Element, std::clamp(Bits / Element->getScalarSizeInBits(), 2U, 16U));
}

void StatementWriter::addVariables() {
  Type *Element = scalarType();
  SmallVector<Type *> Types{Element, scalarType(), B.getInt32Ty()};
  if (Allowed[trait::SubRegister])
    Types.push_back(B.getIntNTy(oneOf({64, 64, 64, 96, 128})));
  if (Allowed[trait::Tuple] || may(trait::PartialDef, 50))
    Types.append(4, vectorOf(Element));
  // Many at once leave the allocator short of registers.
  for (unsigned Count = Dice.percent(12) ? Dice.between(10, 20)
                                         : Dice.between(2, 6);
       Count; --Count)
    Variables.push_back(B.CreateAlloca(Dice.pick(Types)));
  for (AllocaInst *Variable : Variables)
    if (!may(trait::Undef, 25))
      B.CreateStore(B.CreateLoad(Variable->getAllocatedType(), address()),
                    Variable);
}

Value *StatementWriter::address() {
  return B.CreateConstGEP1_32(B.getInt8Ty(), F.getArg(Dice.below(2)),
                              16 * Dice.below(16));
}

Value *StatementWriter::value(Type *T) {
  auto Fitting = to_vector(make_filter_range(Variables, [&](AllocaInst *Each) {
    return Each->getAllocatedType() == T;
  }));
  if (T == F.getArg(2)->getType() && Dice.percent(15))
    return F.getArg(2);
  return Fitting.empty() ? B.CreateLoad(T, address())
                         : read(Dice.pick(Fitting));
}

Value *StatementWriter::operand(Type *T) {
  if (!may(trait::Constant, 30))
    return value(T);
  int Number = oneOf<int>({0, 1, -1, 3, 8, 100, -128});
  return T->isFPOrFPVectorTy() ? ConstantFP::get(T, Number)
                               : ConstantInt::getSigned(T, Number);
}

Value *StatementWriter::condition() {
  Type *T = Dice.pick(Variables)->getAllocatedType()->getScalarType();
  Value *Left = value(T), *Right = operand(T);
  return B.CreateCmp(
      CmpInst::Predicate(
          T->isIntegerTy()
              ? Dice.between(CmpInst::ICMP_EQ, CmpInst::ICMP_SLE)
              : Dice.between(CmpInst::FCMP_OEQ, CmpInst::FCMP_UNE)),
      Left, Right);
}

void StatementWriter::assign(Value *V) {
  auto Fitting = to_vector(make_filter_range(Variables, [&](AllocaInst *Each) {
    return Each->getAllocatedType() == V->getType();
  }));
  B.CreateStore(V, Fitting.empty() ? address() : Dice.pick(Fitting));
}

Value *StatementWriter::arithmetic(Type *T) {
  using I = Instruction;
  Value *Left = value(T), *Right = operand(T);
  if (T->isFPOrFPVectorTy())
    return Dice.percent(20)
               ? B.CreateIntrinsic(Intrinsic::fmuladd, T,
                                   {Left, Right, value(T)})
               : B.CreateBinOp(oneOf({I::FAdd, I::FSub, I::FMul}), Left, Right);
  if (Dice.percent(20)) {
    Value *Count = ConstantInt::get(T, Dice.below(T->getScalarSizeInBits()));
    return Dice.percent(25)
               ? B.CreateIntrinsic(Intrinsic::fshl, T, {Left, Right, Count})
               : B.CreateBinOp(oneOf({I::Shl, I::LShr, I::AShr}), Left, Count);
  }
  if (Dice.percent(15))
    return B.CreateBinaryIntrinsic(
        oneOf<Intrinsic::ID>({Intrinsic::smax, Intrinsic::umin,
                              Intrinsic::uadd_sat, Intrinsic::ssub_sat}),
        Left, Right);
  return B.CreateBinOp(
      oneOf({I::Add, I::Add, I::Sub, I::Mul, I::And, I::Or, I::Xor}), Left,
      Right);
}

Value *StatementWriter::conversion(Type *T) {
  Value *From = read(Dice.pick(Variables));
  if (CastInst::isBitCastable(From->getType(), T))
    return B.CreateBitCast(From, T);
  if (auto *Vector = dyn_cast<FixedVectorType>(From->getType()))
    From = B.CreateExtractElement(From, Dice.below(Vector->getNumElements()));
  // Not every target has a function for these.
  if (From->getType()->isIntegerTy() != T->isIntOrIntVectorTy() &&
      std::max(From->getType()->getScalarSizeInBits(),
               T->getScalarSizeInBits()) > 64)
    return value(T);
  bool IsSigned = Dice.percent(50);
  Value *Scalar = B.CreateCast(
      CastInst::getCastOpcode(From, IsSigned, T->getScalarType(), IsSigned),
      From, T->getScalarType());
  auto *Vector = dyn_cast<FixedVectorType>(T);
  return Vector ? B.CreateVectorSplat(Vector->getNumElements(), Scalar)
                : Scalar;
}

Value *StatementWriter::lanes(FixedVectorType *T) {
  unsigned Count = T->getNumElements();
  Value *First = may(trait::ImplicitDef, 20) ? PoisonValue::get(T) : value(T);
  if (Dice.percent(60)) {
    Value *Element = Dice.percent(50) ? conversion(T->getElementType())
                                      : operand(T->getElementType());
    return B.CreateInsertElement(First, Element, Dice.below(Count));
  }
  // Runs of lanes become copies of sub-registers.
  unsigned Run = std::max(1U, Count >> Dice.between(1, 2));
  SmallVector<int> Mask;
  while (Mask.size() != Count) {
    bool IsUndefined = may(trait::Undef, 20);
    unsigned Start = Run * Dice.below(2 * Count / Run);
    for (unsigned Lane : seq(Run))
      Mask.push_back(IsUndefined ? PoisonMaskElem : Start + Lane);
  }
  return B.CreateShuffleVector(First, value(T), Mask);
}

/// In the form that the backend turns into a structured load or store.
void StatementWriter::addStructuredAccess(FixedVectorType *T) {
  unsigned Count = T->getNumElements(), Fields = Dice.between(2, 4);
  if (Dice.percent(50)) {
    Value *All = B.CreateAlignedLoad(
        FixedVectorType::get(T->getElementType(), Count * Fields), address(),
        Align(16));
    SmallVector<Value *> Loaded;
    for (unsigned Field : seq(Fields))
      if (Dice.percent(80))
        Loaded.push_back(
            B.CreateShuffleVector(All, createStrideMask(Field, Fields, Count)));
    for (Value *Each : Loaded)
      assign(Each);
    return;
  }
  SmallVector<Value *> Stored;
  while (Stored.size() != Fields)
    Stored.push_back(may(trait::ImplicitDef, 15) ? PoisonValue::get(T)
                                                 : value(T));
  Value *All = B.CreateShuffleVector(concatenateVectors(B, Stored),
                                     createInterleaveMask(Count, Fields));
  B.CreateAlignedStore(All, address(), Align(16));
}

void StatementWriter::addAssembly() {
  Type *T = Dice.percent(50)
                ? B.getInt32Ty()
                : F.getParent()->getDataLayout().getIntPtrType(F.getContext());
  bool HasTwo = Dice.percent(30);
  StringRef Constraints =
      HasTwo ? oneOf<StringRef>({"=&r,=&r,r,r", "=r,=r,0,1", "=&r,=r,1,r"})
             : oneOf<StringRef>({"=&r,r,r", "=r,0,r", "=&r,0,r"});
  Value *Result = B.CreateCall(
      InlineAsm::get(
          FunctionType::get(HasTwo ? StructType::get(T, T) : T, {T, T}, false),
          "", Constraints, /*hasSideEffects=*/Dice.percent(50)),
      {value(T), operand(T)});
  for (unsigned Index : seq(1U + HasTwo))
    assign(HasTwo ? B.CreateExtractValue(Result, Index) : Result);
}

void StatementWriter::addCall() {
  SmallVector<Value *> Arguments;
  SmallVector<Type *> Types;
  for (unsigned Count = Dice.below(4); Count; --Count)
    Types.push_back(
        Arguments.emplace_back(read(Dice.pick(Variables)))->getType());
  Function *Callee = Function::Create(
      FunctionType::get(Dice.pick(Variables)->getAllocatedType(), Types, false),
      GlobalValue::ExternalLinkage, "g", F.getParent());
  if (!may(trait::LandingPad, 50))
    return assign(B.CreateCall(Callee, Arguments));

  F.setPersonalityFn(cast<Constant>(
      F.getParent()
          ->getOrInsertFunction("__gxx_personality_v0", B.getInt32Ty())
          .getCallee()));
  BasicBlock *Next = BasicBlock::Create(F.getContext(), "", &F),
             *Pad = BasicBlock::Create(F.getContext(), "", &F);
  Value *Result = B.CreateInvoke(Callee, Next, Pad, Arguments);
  B.SetInsertPoint(Pad);
  B.CreateLandingPad(StructType::get(B.getPtrTy(), B.getInt32Ty()), 1)
      ->addClause(ConstantPointerNull::get(B.getPtrTy()));
  assign(arithmetic(Dice.pick(Variables)->getAllocatedType()));
  B.CreateBr(Dice.pick(Blocks));
  B.SetInsertPoint(Next);
  assign(Result);
}

void StatementWriter::addStatement() {
  Type *T = Dice.pick(Variables)->getAllocatedType();
  auto *Vector = dyn_cast<FixedVectorType>(T);
  if (Vector && may(trait::Tuple, 20))
    return addStructuredAccess(Vector);
  if (Vector && Dice.percent(40))
    return assign(lanes(Vector));
  if (may(trait::EarlyClobber, 8))
    return addAssembly();
  if (may(trait::Call, 8))
    return addCall();
  if (may(trait::Flags, 12)) {
    Value *Chooses = condition(), *Then = value(T);
    return assign(B.CreateSelect(Chooses, Then, operand(T)));
  }
  if (Dice.percent(12)) {
    Value *Stored = value(T);
    B.CreateStore(Stored, address(), /*isVolatile=*/Dice.percent(20));
    return;
  }
  assign(Dice.percent(25)   ? operand(T)
         : Dice.percent(35) ? conversion(T)
                            : arithmetic(T));
}

void StatementWriter::write() {
  FlowShape Shape(Dice, Allowed);
  B.SetInsertPoint(BasicBlock::Create(F.getContext(), "", &F));
  addVariables();
  while (Blocks.size() != Shape.Succs.size())
    Blocks.push_back(BasicBlock::Create(F.getContext(), "", &F));
  B.CreateBr(Blocks.front());
  unsigned MostPerBlock = 1 + Dice.between(4, 14) / Blocks.size();
  for (auto [Block, Succs] : zip(Blocks, Shape.Succs)) {
    B.SetInsertPoint(Block);
    for (unsigned Count = Dice.between(1, MostPerBlock); Count; --Count)
      addStatement();
    if (Succs.size() == 2) {
      B.CreateCondBr(condition(), Blocks[Succs[0]], Blocks[Succs[1]]);
    } else if (Succs.size() == 1) {
      B.CreateBr(Blocks[Succs[0]]);
    } else {
      for (Value *Last : map_to_vector(
               Variables, [&](AllocaInst *Variable) { return read(Variable); }))
        if (Dice.percent(70))
          B.CreateStore(Last, address());
      B.CreateRet(value(F.getReturnType()));
    }
  }
  DominatorTree Dominators(F);
  PromoteMemToReg(Variables, Dominators);
  for (BasicBlock &Block : reverse(F))
    for (Instruction &I : make_early_inc_range(reverse(Block)))
      if (isInstructionTriviallyDead(&I))
        I.eraseFromParent();
}

std::string IRMaker::generate(uint64_t Seed, triage::Traits Wanted) const {
  Random Dice(Seed);
  LLVMContext Context;
  Module M("", Context);
  M.setTargetTriple(compat::asArgument(Triple(Target.Triple)));
  M.setDataLayout(Layout);
  Type *Pointer = PointerType::get(Context, 0),
       *Word = Type::getInt32Ty(Context);
  Function *F =
      Function::Create(FunctionType::get(Word, {Pointer, Pointer, Word}, false),
                       GlobalValue::ExternalLinkage, "f", M);
  if (!Target.Features.empty())
    F->addFnAttr("target-features", Target.Features);
  if (Dice.percent(20))
    F->addFnAttr(Dice.percent(50) ? Attribute::MinSize
                                  : Attribute::OptimizeForSize);
  StatementWriter(*F, Dice, randomTraits(Dice) | Wanted).write();
  return triage::textOf(M);
}

} // namespace regproof::fuzz
