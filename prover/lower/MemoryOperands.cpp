#include "prover/lower/MemoryOperands.h"
#include "compat/CodeGen.h"
#include "targets/Inspection.h"
#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/BasicAliasAnalysis.h"
#include "llvm/Analysis/ScopedNoAliasAA.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Analysis/TypeBasedAliasAnalysis.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/CodeGen/MachineConstantPool.h"
#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/PseudoSourceValue.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/ModuleSlotTracker.h"

using namespace llvm;

namespace regproof::prover {

namespace {

struct MemoryAccess {
  enum Region : uint8_t {
    Anywhere,
    Pointed,  ///< Relative to an IR pointer.
    Local,    ///< In a stack object.
    Incoming, ///< Among the fixed stack objects.
    Outgoing, ///< Among the arguments of a call.
    Constant,
  } In = Anywhere;
  /// The kind of pseudo value that it names. LLVM acts on one that a proof does
  /// not believe, and has Anywhere.
  std::optional<unsigned> Pseudo;
  /// Whether an IR pointer may reach this part of the stack.
  bool Escapes = false;
  /// The index of a stack object.
  int Object = 0;
  /// The index of a spill slot, and the offset in it.
  std::optional<int> Slot;
  int64_t InSlot = 0;
  /// The local object that the instruction itself names, or negative.
  int Base = -1;
  const llvm::Value *Pointer = nullptr;
  int64_t Offset = 0;
  /// 0 if unknown.
  uint64_t Size = 0;
  /// Its least size if that grows with the vector length, else 0.
  uint64_t ScalableSize = 0;
  AAMDNodes Tags;
  const MDNode *Ranges = nullptr;
  Align Alignment, BaseAlignment;
  bool Loads = false, Stores = false;
  /// The flags that no node holds among its promises.
  unsigned Flags = 0;
  unsigned AddressSpace = 0;
  /// Whether it is of a spill slot that the instruction names, and so of a
  /// cell.
  bool IsSpill = false;
  /// Whether it is volatile; the orderings and the scope of an atomic one.
  std::tuple<bool, AtomicOrdering, AtomicOrdering, SyncScope::ID> Order;

  bool namesPlace() const { return In != Anywhere || Pseudo; }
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

class Accesses final : public MemoryOperands {
public:
  Accesses(const MachineFunction &MF, const oracle::Capture &C);
  bool mayAlias(InstrId A, InstrId B, bool InOneRound) override;
  std::optional<uint64_t> imply(const Node &Ours, MemoryOperands &Other,
                                const Node &Theirs,
                                ArrayRef<uint32_t> Hosts) override;
  uint64_t positions(InstrId I) const override;
  uint64_t positionsOfSlot(InstrId I, int Slot) const override;
  bool mayTouchLocals(InstrId I) const override;
  bool mayTouchCallFrame(InstrId I) const override;
  bool mayTouchSlot(const Node &Access, int Slot,
                    int64_t Offset) const override;

private:
  bool mayAlias(const MemoryAccess &A, const MemoryAccess &B, bool InOneRound);
  bool implies(const MemoryAccess &Ours, Accesses &Other,
               const MemoryAccess &Theirs, unsigned Bytes,
               ArrayRef<uint32_t> Hosts);
  bool heedsMerging(const MemoryAccess &A, ArrayRef<uint32_t> Hosts);
  bool usesLostVariable(ArrayRef<uint32_t> Hosts);
  uint32_t objectOf(const llvm::Value *Pointer) const;
  bool isSame(const Metadata *Ours, const Metadata *Theirs);
  std::string nameOf(const llvm::Value *Pointer);
  ArrayRef<MemoryAccess> of(InstrId I) const {
    return I < Starts.size() - 1
               ? ArrayRef(List).slice(Starts[I], Starts[I + 1] - Starts[I])
               : ArrayRef<MemoryAccess>();
  }

  Function *F;
  std::vector<MemoryAccess> List;
  /// By instruction, and for the end: where its part of List starts.
  std::vector<uint32_t> Starts{0};
  /// By local object; null if it has none, or is dead.
  std::vector<const AllocaInst *> Allocations;
  /// The last answer of usesLostVariable.
  struct {
    std::vector<uint32_t> Hosts;
    bool IsUsed = false;
  } Lost;
  std::unique_ptr<Analyses> IR;
  /// For comparing with a function in another module: the numbers of our
  /// values, and which distinct nodes stand for each other.
  std::optional<ModuleSlotTracker> Numbers;
  DenseMap<const MDNode *, const MDNode *> Counterparts;
};

} // namespace

Align mostAlignment(const MachineInstr &MI) {
  for (const MachineOperand &MO : MI.operands())
    if (const MachineConstantPoolEntry *Entry = targets::poolEntryAt(MO);
        Entry && MI.mayLoad())
      return Entry->getAlign();
  return Align(llvm::Value::MaximumAlignment);
}

static MemoryAccess describe(const MachineInstr &MI,
                             const MachineMemOperand &From,
                             const MachineFrameInfo &Frame,
                             bool ArgumentsEscape) {
  MemoryAccess A{.Offset = From.getOffset(), .Tags = From.getAAInfo()};
  A.Ranges = From.getRanges();
  A.Alignment = std::min(From.getAlign(), mostAlignment(MI));
  A.BaseAlignment = std::min(From.getBaseAlign(), mostAlignment(MI));
  A.Flags = From.getFlags() &
            ~(MachineMemOperand::MOLoad | MachineMemOperand::MOStore);
  if (!From.isStore())
    A.Flags &= ~unsigned(MachineMemOperand::MOInvariant |
                         MachineMemOperand::MODereferenceable);
  A.AddressSpace = From.getAddrSpace();
  A.Loads = From.isLoad();
  A.Stores = From.isStore();
  A.Order = {From.isVolatile(), From.getSuccessOrdering(),
             From.getFailureOrdering(), From.getSyncScopeID()};
  if (From.getSize().hasValue() && !From.getSize().isScalable())
    A.Size = From.getSize().getValue();
  else if (From.getSize().hasValue())
    A.ScalableSize = From.getSize().getValue().getKnownMinValue();
  const PseudoSourceValue *Place = From.getPseudoValue();
  const auto *Named = find_if(
      MI.operands(), [](const MachineOperand &MO) { return MO.isFI(); });
  if (Named != MI.operands_end() && MI.hasOneMemOperand())
    A.Base = Named->getIndex();
  A.Pointer = From.getValue();
  if (A.Pointer) {
    A.In = MemoryAccess::Pointed;
  } else if (const auto *Slot =
                 dyn_cast_or_null<FixedStackPseudoSourceValue>(Place)) {
    int Index = Slot->getFrameIndex();
    bool IsSlot = Frame.isSpillSlotObjectIndex(Index);
    A.IsSpill = IsSlot && any_of(MI.operands(), [&](const MachineOperand &MO) {
                  return MO.isFI() && MO.getIndex() == Index;
                });
    A.Escapes =
        Frame.isAliasedObjectIndex(Index) || (ArgumentsEscape && !IsSlot);
    A.In = Frame.isFixedObjectIndex(Index) ? MemoryAccess::Incoming
                                           : MemoryAccess::Local;
    A.Slot = IsSlot ? Index : A.Slot;
    A.InSlot = A.Offset;
    if (A.In == MemoryAccess::Incoming)
      A.Offset += Frame.getObjectOffset(Index);
    else
      A.Object = Index;
  } else if (Place) {
    A.Pseudo = Place->kind();
    A.In = Place->isStack() && !ArgumentsEscape && A.Base < 0
               ? MemoryAccess::Outgoing
           : Place->isConstant(&Frame) ? MemoryAccess::Constant
                                       : MemoryAccess::Anywhere;
  }
  return A;
}

bool Accesses::mayAlias(const MemoryAccess &A, const MemoryAccess &B,
                        bool InOneRound) {
  if (A.In == MemoryAccess::Constant || B.In == MemoryAccess::Constant ||
      (std::min(A.Base, B.Base) >= 0 && A.Base != B.Base))
    return false;
  if (A.In == MemoryAccess::Anywhere || B.In == MemoryAccess::Anywhere)
    return true;
  if (A.In != B.In)
    return (A.In == MemoryAccess::Pointed && B.Escapes) ||
           (B.In == MemoryAccess::Pointed && A.Escapes);
  if (A.Object != B.Object)
    return false;
  if (A.Pointer == B.Pointer)
    return !A.Size || !B.Size ||
           (A.Offset < B.Offset + int64_t(B.Size) &&
            B.Offset < A.Offset + int64_t(A.Size));

  // This follows PHIs further than the alias analysis does.
  SmallVector<llvm::Value *, 4> Left, Right;
  if (getUnderlyingObjectsForCodeGen(A.Pointer, Left) &&
      getUnderlyingObjectsForCodeGen(B.Pointer, Right) &&
      none_of(Left,
              [&](llvm::Value *Object) { return is_contained(Right, Object); }))
    return false;

  if (!IR)
    IR = std::make_unique<Analyses>(*F);
  // Moving both back by the lesser offset keeps their distance. A precise size
  // would also say that the object is at least so large.
  auto Locate = [&](const MemoryAccess &At) {
    uint64_t Extent = At.Offset - std::min(A.Offset, B.Offset) + At.Size;
    AAMDNodes Tags = At.Tags;
    if (!InOneRound)
      Tags.Scope = Tags.NoAlias = nullptr;
    return MemoryLocation(At.Pointer,
                          !At.Size ? LocationSize::beforeOrAfterPointer()
                          : Extent == At.Size
                              ? LocationSize::precise(Extent)
                              : LocationSize::upperBound(Extent),
                          Tags);
  };
  return !IR->All.isNoAlias(Locate(A), Locate(B));
}

bool Accesses::mayAlias(InstrId First, InstrId Second, bool InOneRound) {
  ArrayRef<MemoryAccess> Left = of(First), Right = of(Second);
  return Left.empty() || Right.empty() ||
         any_of(Left, [&](const MemoryAccess &A) {
           return any_of(Right, [&](const MemoryAccess &B) {
             return mayAlias(A, B, InOneRound);
           });
         });
}

std::string Accesses::nameOf(const llvm::Value *Pointer) {
  if (!Numbers)
    Numbers.emplace(F->getParent(), /*ShouldInitializeAllMetadata=*/false)
        .incorporateFunction(*F);
  std::string Name;
  raw_string_ostream OS(Name);
  Pointer->printAsOperand(OS, /*PrintType=*/false, *Numbers);
  return Name;
}

bool Accesses::isSame(const Metadata *Ours, const Metadata *Theirs) {
  if (Ours == Theirs || !Ours || !Theirs ||
      Ours->getMetadataID() != Theirs->getMetadataID())
    return Ours == Theirs;
  if (const auto *Text = dyn_cast<MDString>(Ours))
    return Text->getString() == cast<MDString>(Theirs)->getString();
  if (const auto *Number = mdconst::dyn_extract<ConstantInt>(Ours)) {
    const auto *Other = mdconst::dyn_extract<ConstantInt>(Theirs);
    return Other && APInt::isSameValue(Number->getValue(), Other->getValue());
  }
  const auto *A = dyn_cast<MDNode>(Ours), *B = dyn_cast<MDNode>(Theirs);
  if (!A)
    return false;
  if (A->isDistinct()) {
    if (Counterparts.contains(A) || Counterparts.contains(B))
      return Counterparts.lookup(A) == B;
    Counterparts[A] = B;
    Counterparts[B] = A;
  }
  return std::ranges::equal(
      A->operands(), B->operands(),
      [&](const MDOperand &X, const MDOperand &Y) { return isSame(X, Y); });
}

/// \p Bytes is the true size of their access, or 0 if it is that of ours.
bool Accesses::implies(const MemoryAccess &Ours, Accesses &Other,
                       const MemoryAccess &Theirs, unsigned Bytes,
                       ArrayRef<uint32_t> Hosts) {
  auto Keeps = [&](const MDNode *Old, const MDNode *New) {
    return !New || Old == New || (F != Other.F && isSame(Old, New));
  };
  if (Theirs.Flags & ~Ours.Flags || Ours.AddressSpace != Theirs.AddressSpace)
    return false;
  if (Ours.Order != Theirs.Order ||
      (Theirs.ScalableSize && Theirs.ScalableSize != Ours.ScalableSize) ||
      Ours.Alignment < Theirs.Alignment ||
      Ours.BaseAlignment < Theirs.BaseAlignment ||
      ((Ours.Size || Theirs.namesPlace()) && Theirs.Size > Ours.Size) ||
      (Theirs.Ranges && Bytes && Bytes != Ours.Size) ||
      !Keeps(Ours.Ranges, Theirs.Ranges) ||
      !Keeps(Ours.Tags.TBAA, Theirs.Tags.TBAA) ||
      !Keeps(Ours.Tags.Scope, Theirs.Tags.Scope) ||
      !Keeps(Ours.Tags.NoAlias, Theirs.Tags.NoAlias))
    return false;
  bool IsLargeEnough = !Theirs.Size || (Bytes && Theirs.Size >= Bytes) ||
                       (Ours.Size && Theirs.Size >= Ours.Size);
  if (!IsLargeEnough || !Theirs.namesPlace())
    return IsLargeEnough;
  if (Theirs.In == MemoryAccess::Anywhere)
    return Ours.Pseudo == Theirs.Pseudo && Ours.Offset == Theirs.Offset;
  auto HostOf = [&](uint32_t Object) {
    return Object < Hosts.size() ? Hosts[Object] : Object;
  };
  int Object =
      Ours.In == MemoryAccess::Local ? HostOf(Ours.Object) : Ours.Object;
  return std::tie(Ours.In, Object, Ours.Offset) ==
             std::tie(Theirs.In, Theirs.Object, Theirs.Offset) &&
         Ours.Escapes <= Theirs.Escapes &&
         (Ours.Pointer == Theirs.Pointer ||
          (!Hosts.empty() && objectOf(Ours.Pointer) != NoId &&
           HostOf(objectOf(Ours.Pointer)) == Other.objectOf(Theirs.Pointer)) ||
          (F != Other.F &&
           nameOf(Ours.Pointer) == Other.nameOf(Theirs.Pointer)));
}

uint32_t Accesses::objectOf(const llvm::Value *Pointer) const {
  auto It = find(Allocations, Pointer);
  return Pointer && It != Allocations.end() ? It - Allocations.begin() : NoId;
}

/// Whether the IR uses a variable whose object is none of \p Hosts. Alias
/// analysis keeps what may point to it apart from the object in its place.
bool Accesses::usesLostVariable(ArrayRef<uint32_t> Hosts) {
  if (Hosts == ArrayRef(Lost.Hosts))
    return Lost.IsUsed;
  SmallPtrSet<const AllocaInst *, 16> Kept;
  for (uint32_t Host : Hosts)
    if (Host < Allocations.size())
      Kept.insert(Allocations[Host]);
  Lost = {Hosts, any_of(F->getEntryBlock(), [&](const Instruction &I) {
            const auto *Local = dyn_cast<AllocaInst>(&I);
            return Local && !Local->use_empty() && !Kept.contains(Local);
          })};
  return Lost.IsUsed;
}

/// Objects that have merged must not seem apart, by their names or by their
/// types.
bool Accesses::heedsMerging(const MemoryAccess &A, ArrayRef<uint32_t> Hosts) {
  SmallVector<llvm::Value *, 4> Objects;
  if (!A.Pointer || !getUnderlyingObjectsForCodeGen(A.Pointer, Objects))
    return !A.Tags.TBAA && !A.Tags.Scope && !A.Tags.NoAlias &&
           !(A.Pointer && usesLostVariable(Hosts));
  return all_of(Objects, [&](const llvm::Value *Object) {
    const auto *Local = dyn_cast<AllocaInst>(Object);
    uint32_t Index = objectOf(Local);
    return !Local || (Index != NoId && is_contained(Hosts, Index) &&
                      (count(Hosts, Index) < 2 ||
                       (!A.Tags.TBAA && !A.Tags.Scope && !A.Tags.NoAlias)));
  });
}

/// The last position stands for all that follow, too.
constexpr unsigned LastPosition = 63;

static uint64_t bitOf(ArrayRef<MemoryAccess> All, const MemoryAccess &A) {
  return uint64_t(1) << std::min<size_t>(&A - All.begin(), LastPosition);
}

uint64_t Accesses::positions(InstrId I) const {
  uint64_t Set = 0;
  for (const MemoryAccess &A : of(I))
    Set |= A.IsSpill ? 0 : bitOf(of(I), A);
  return Set;
}

uint64_t Accesses::positionsOfSlot(InstrId I, int Slot) const {
  uint64_t Set = 0;
  for (const MemoryAccess &A : of(I).take_front(LastPosition))
    Set |= A.Slot == Slot ? bitOf(of(I), A) : 0;
  return Set;
}

bool Accesses::mayTouchLocals(InstrId I) const {
  return of(I).empty() || any_of(of(I), [](const MemoryAccess &A) {
           if (A.In != MemoryAccess::Pointed)
             return A.In != MemoryAccess::Constant;
           const llvm::Value *Object = getUnderlyingObject(A.Pointer);
           const auto *Given = dyn_cast<Argument>(Object);
           return Given ? Given->hasPassPointeeByValueCopyAttr()
                        : !isa<GlobalValue>(Object);
         });
}

bool Accesses::mayTouchCallFrame(InstrId I) const {
  return of(I).empty() || any_of(of(I), [](const MemoryAccess &A) {
           return A.In == MemoryAccess::Anywhere ||
                  A.In == MemoryAccess::Outgoing;
         });
}

bool Accesses::mayTouchSlot(const Node &Access, int Slot,
                            int64_t Offset) const {
  // The width of an uninterpreted access is not known.
  int64_t End = Offset + (Access.Kind == Op::Apply ? 1 : Access.Width / 8);
  ArrayRef<MemoryAccess> All = of(Access.Origin);
  return All.empty() || any_of(All, [&](const MemoryAccess &A) {
           return (A.Stores || Access.Kind != Op::Store) &&
                  (!A.namesPlace() ||
                   (A.Slot == Slot && A.InSlot <= Offset &&
                    (!A.Size || End <= A.InSlot + int64_t(A.Size))));
         });
}

std::optional<uint64_t> Accesses::imply(const Node &Ours, MemoryOperands &Any,
                                        const Node &Theirs,
                                        ArrayRef<uint32_t> Hosts) {
  auto &Other = static_cast<Accesses &>(Any);
  // To have no memory operand is to say nothing.
  if (Other.of(Theirs.Origin).empty())
    return 0;
  // A folded operand has a node of its own.
  auto IsAbout = [](const MemoryAccess &A, const Node &N) {
    return !A.IsSpill && !N.IsUndescribed &&
           ((A.Loads && N.Loads) || (A.Stores && N.Kind != Op::Load));
  };
  auto About = [&](ArrayRef<MemoryAccess> All, const Node &N) {
    return make_filter_range(
        All, [&](const MemoryAccess &A) { return IsAbout(A, N); });
  };
  auto Old = About(of(Ours.Origin), Ours);
  auto New = About(Other.of(Theirs.Origin), Theirs);
  auto Follows = [&](MemoryAccess From, const MemoryAccess &To) {
    if (Theirs.CutFrom && To.Ranges)
      return false;
    if (Ours.CutFrom) {
      if (From.Size != Ours.CutFrom)
        return false;
      From.Offset += Ours.CutAt;
      From.Size = Ours.Width / 8;
      From.Alignment = commonAlignment(From.Alignment, Ours.CutAt);
      From.Ranges = nullptr;
    }
    // Nothing says where in the operand a part of a wider access lies.
    if (To.namesPlace() && To.Size && To.Size < From.Size &&
        divideCeil(Ours.Width, 8) < From.Size)
      return false;
    return (Theirs.Kind != Op::Apply ||
            (From.Loads == To.Loads && From.Stores == To.Stores)) &&
           implies(From, Other, To, divideCeil(Theirs.Width, 8), Hosts) &&
           (Hosts.empty() || Other.heedsMerging(To, Hosts));
  };
  if (!all_of(Old,
              [&](const MemoryAccess &From) {
                return any_of(New, [&](auto &To) { return Follows(From, To); });
              }) ||
      (Old.empty() && !New.empty() && Ours.Does != Effect::None))
    return std::nullopt;
  uint64_t Set = 0;
  for (const MemoryAccess &To : New)
    if ((To.In == MemoryAccess::Constant && Ours.Does == Effect::None &&
         Old.empty()) ||
        any_of(Old, [&](auto &From) { return Follows(From, To); }))
      Set |= bitOf(Other.of(Theirs.Origin), To);
  ArrayRef<MemoryAccess> All = Other.of(Theirs.Origin);
  for (const MemoryAccess &To :
       All.drop_front(std::min<size_t>(All.size(), LastPosition)))
    if (!IsAbout(To, Theirs) ||
        none_of(Old, [&](auto &From) { return Follows(From, To); }))
      Set &= ~bitOf(All, To);
  return Set;
}

// The analyses take a mutable function, and only read it.
Accesses::Accesses(const MachineFunction &MF, const oracle::Capture &C)
    : F(const_cast<Function *>(&MF.getFunction())) {
  // IR pointers reach arguments that the frame does not mark as aliased, and
  // some targets describe the saving of variadic ones as outgoing.
  bool ArgumentsEscape =
      F->isVarArg() || any_of(F->args(), [](const Argument &A) {
        return A.hasPassPointeeByValueCopyAttr();
      });
  const MachineFrameInfo &Frame = MF.getFrameInfo();
  for (int Index : seq(Frame.getObjectIndexEnd()))
    Allocations.push_back(Frame.isDeadObjectIndex(Index)
                              ? nullptr
                              : Frame.getObjectAllocation(Index));
  Starts.reserve(C.Instrs.size() + 1);
  for (const MachineInstr *MI : C.Instrs) {
    for (const MachineMemOperand *From : MI->memoperands())
      List.push_back(describe(*MI, *From, Frame, ArgumentsEscape));
    Starts.push_back(List.size());
  }
}

std::shared_ptr<MemoryOperands>
captureMemoryOperands(const MachineFunction &MF, const oracle::Capture &C) {
  return std::make_shared<Accesses>(MF, C);
}

} // namespace regproof::prover
