// Whether an access suits its spill slot or pool entry, and its memory operands
// tell the truth about it.

#include "prover/legal/Checks.h"
#include "targets/Description.h"
#include "targets/generic/Checks.h"
#include "llvm/CodeGen/MachineConstantPool.h"
#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/PseudoSourceValue.h"
#include "llvm/CodeGen/TargetFrameLowering.h"
#include "llvm/CodeGen/TargetInstrInfo.h"

using namespace llvm;

namespace regproof::prover {

constexpr LegalityRule Overrun{"spill-slot-overrun", Policy::Illegal,
                               "a store reaches beyond its spill slot"};
constexpr LegalityRule Overread{"spill-slot-overrun", Policy::Doubtful,
                                "a load reaches beyond its spill slot"};
constexpr LegalityRule Misaligned{
    "spill-slot-misaligned", Policy::Illegal,
    "an access needs more alignment than its spill slot has"};
constexpr LegalityRule Unnatural{
    Misaligned.Name, Policy::Doubtful,
    "a spill slot is not aligned to its access, which the target may demand"};
constexpr LegalityRule MayNeedMore{
    Misaligned.Name, Policy::Doubtful,
    "an access may need more alignment than its spill slot has", true};
constexpr LegalityRule MisalignedConstant{
    "pool-misaligned", Policy::Illegal,
    "a load needs more alignment than its pool entry has", true};
constexpr LegalityRule WrongStack{
    "spill-slot-kind", Policy::Illegal,
    "a spill slot is not on the stack that its access needs"};
constexpr LegalityRule FixedInScalable{
    "spill-slot-kind", Policy::Unmodelled,
    "a slot that grows with the vector length has an access that does not"};
constexpr LegalityRule WrongSlot{
    "untrue-memory-operand", Policy::Illegal,
    "a memory operand names another slot than its instruction does"};
constexpr LegalityRule SaysTooMuch{
    "untrue-memory-operand", Policy::Doubtful,
    "a memory operand promises more than its spill slot or pool entry does"};
constexpr LegalityRule HidesStore{
    "untrue-memory-operand", Policy::Doubtful,
    "no memory operand says that a spill slot is written"};
constexpr LegalityRule Empty{
    "untrue-memory-operand", Policy::Doubtful,
    "a memory operand has no bytes, and so aliases nothing"};
constexpr LegalityRule OfAssembly{
    "untrue-memory-operand", Policy::Doubtful,
    "inline assembly may do more than the memory operand of its slot says"};
constexpr LegalityRule CallHidesStore{
    "untrue-memory-operand", Policy::Kept,
    "a call no longer says that it writes a spill slot", false,
    /*LapsesAtLayout=*/true};
constexpr LegalityRule NamelessGuard{
    "untrue-memory-operand", Policy::Doubtful,
    "no memory operand names the variable that a stack protector loads", true};
constexpr LegalityRule TooSmall{
    "untrue-memory-operand", Policy::Illegal,
    "an instruction touches more than its memory operands say", true};
constexpr LegalityRule MayTouchMore{
    TooSmall.Name, Policy::Doubtful,
    "an instruction may touch more than its memory operand says", true};

namespace {
/// The bytes that an instruction touches, from its stack object or pool entry
/// if it names one.
struct Footprint {
  int64_t Offset = 0;
  /// 0 if unknown.
  int64_t Bytes = 0;
  uint64_t Alignment = 1;
  bool IsScalable = false;
};
} // namespace

static int64_t immediateAt(const MachineInstr &MI, unsigned At) {
  return At < MI.getNumOperands() && MI.getOperand(At).isImm()
             ? MI.getOperand(At).getImm()
             : 0;
}

/// A folded operand is as wide as the register that it stands for.
static std::optional<targets::AccessShape>
shapeOf(const Inspection &In, const targets::OpcodeFacts &Facts) {
  const std::optional<targets::RegisterForm> &Form = Facts.Unfolded;
  if (Facts.Access || !Form || Form->MayBeNarrower || Form->IsMasked)
    return Facts.Access;
  const MCInstrDesc &Plain = In.TII.get(Form->Opcode);
  if (Plain.isCall() || Plain.isBranch())
    return std::nullopt;
  int Class =
      Plain.operands()[Form->First + Form->Loads + Form->Stores - 1].RegClass;
  unsigned Width =
      Form->accessed(In.TRI.getRegSizeInBits(*In.TRI.getRegClass(Class)));
  return targets::AccessShape{Width / 8, Form->OffsetAfterBase};
}

static Footprint footprintOf(const Inspection &In, const MachineInstr &MI,
                             const MachineOperand *Object) {
  const targets::OpcodeFacts &Facts = In.factsOf(MI);
  std::optional<targets::AccessShape> Shape = shapeOf(In, Facts);
  if (!Shape)
    return {};
  Footprint Result{.Bytes = Shape->Bytes, .IsScalable = Shape->IsScalable};
  if (MI.getDesc().isVariadic())
    Result.Bytes *=
        MI.getNumExplicitOperands() - MI.getDesc().getNumOperands() + 1;
  Result.Alignment = std::max(Shape->Alignment,
                              Facts.neededAlignment(In.MF, 8 * Result.Bytes));
  if (!Object)
    return Result;
  unsigned Base = Object->getOperandNo();
  if (Shape->OffsetAfterBase)
    Result.Offset =
        immediateAt(MI, Base + Shape->OffsetAfterBase) * Shape->Scale;
  if (Shape->NamesAlignment)
    Result.Alignment = std::max<int64_t>(immediateAt(MI, Base + 1), 1);
  return Result;
}

static std::optional<int> objectOf(const MachineMemOperand &Access) {
  const auto *Place =
      dyn_cast_or_null<FixedStackPseudoSourceValue>(Access.getPseudoValue());
  return Place ? std::optional(Place->getFrameIndex()) : std::nullopt;
}

/// One that does not may alias anything.
static bool namesPlace(const MachineMemOperand &Access) {
  return Access.getValue() || Access.getPseudoValue();
}

/// None of this is true of a spill slot.
static bool saysMoreThanPlace(const MachineMemOperand &Access) {
  return Access.isInvariant() || Access.getRanges() || Access.getAAInfo();
}

/// 0 if unknown.
static int64_t sizeOf(const MachineMemOperand &Access) {
  return Access.getSize().hasValue()
             ? Access.getSize().getValue().getKnownMinValue()
             : 0;
}

/// All that a processor which insists on alignment may ask of a spill.
static Align naturalAlignment(const Inspection &In, const MachineInstr &MI,
                              Footprint Touched) {
  const std::optional<targets::AccessShape> &Shape = In.factsOf(MI).Access;
  if (!Shape)
    return Align();
  if (!Touched.IsScalable)
    return commonAlignment(
        In.MF.getSubtarget().getFrameLowering()->getStackAlign(), Shape->Bytes);
  const TargetRegisterClass *RC = MI.getRegClassConstraint(0, &In.TII, &In.TRI);
  return RC ? In.TRI.getSpillAlign(*RC) : Align();
}

static void checkSlot(Inspection &In, const MachineInstr &MI, int Slot,
                      Footprint Touched) {
  const MachineFrameInfo &Frame = In.MF.getFrameInfo();
  auto Stack = TargetStackID::Value(Frame.getStackID(Slot));
  if (Stack == TargetStackID::NoAlloc ||
      !In.MF.getSubtarget().getFrameLowering()->isSupportedStackID(Stack) ||
      (Touched.IsScalable && Stack == TargetStackID::Default))
    In.raise({WrongStack, &MI});
  else if (!Touched.IsScalable && Stack != TargetStackID::Default)
    In.raise({FixedInScalable, &MI});
  // No encoding promises more alignment than its access is wide.
  if (Touched.Bytes && Touched.Alignment > uint64_t(Touched.Bytes))
    In.raise({targets::BadImmediate, &MI, Touched.Alignment});
  Align Given = commonAlignment(Frame.getObjectAlign(Slot), Touched.Offset);
  if (Given < Touched.Alignment)
    In.raise({Misaligned, &MI});
  else if (Given < naturalAlignment(In, MI, Touched) &&
           !In.Target.ignoresAlignment(In.MF))
    In.raise({Unnatural, &MI});
  // A later fold takes the operand's word for the address itself.
  if ((!Touched.Bytes || Given < uint64_t(Touched.Bytes)) &&
      any_of(MI.memoperands(), [&](const MachineMemOperand *Access) {
        return (objectOf(*Access) == Slot || !namesPlace(*Access)) &&
               Access->getAlign() > Given;
      }))
    In.raise({SaysTooMuch, &MI});

  // Where the opcode's size is not known, the memory operands have to do.
  if (!Touched.Bytes)
    for (const MachineMemOperand *Access : MI.memoperands())
      if (objectOf(*Access) == Slot && Access->isStore())
        Touched = {Access->getOffset(), sizeOf(*Access)};
  if (Touched.Bytes && (Touched.Offset < 0 || Touched.Offset + Touched.Bytes >
                                                  Frame.getObjectSize(Slot)))
    In.raise({MI.getDesc().mayStore() ? Overrun : Overread, &MI});
}

/// An access of unknown size may need all that its slot offers. With less, it
/// must have had as little before.
static void checkShapeless(Inspection &In, const MachineInstr &MI, int Slot) {
  constexpr uint64_t MostNeeded = 64;
  const MachineFrameInfo &Frame = In.MF.getFrameInfo();
  uint64_t Size = Frame.getObjectSize(Slot),
           Given = Frame.getObjectAlign(Slot).value();
  for (uint64_t More = Given; More < MostNeeded; More *= 2)
    In.raise({.Rule = MayNeedMore,
              .At = &MI,
              .Key = hash_combine(MI.getOpcode(), More),
              .IsPrecedent = More != Given || 2 * Given > Size});
  // One of these is its displacement.
  hash_code Numbers = hash_value(MI.getOpcode());
  for (unsigned At : seq(MI.getNumOperands()))
    Numbers = hash_combine(Numbers, immediateAt(MI, At));
  for (const MachineMemOperand *Access : MI.memoperands())
    if (objectOf(*Access) == Slot && sizeOf(*Access))
      In.raise(
          {.Rule = MayTouchMore,
           .At = &MI,
           .Key = hash_combine(Numbers, Access->getOffset(), sizeOf(*Access)),
           .IsPrecedent =
               !Access->getOffset() && uint64_t(sizeOf(*Access)) >= Size});
}

/// Later passes reorder accesses on the word of their memory operands, each
/// taken alone, and hoist a reload unless one says that its slot is written.
static void checkSlotDescribed(Inspection &In, const MachineInstr &MI, int Slot,
                               Footprint Touched) {
  const MCInstrDesc &Desc = MI.getDesc();
  auto Own = make_filter_range(MI.memoperands(), [&](auto *Access) {
    return objectOf(*Access) == Slot;
  });
  if (Desc.mayStore() && !Desc.isCall() && !MI.isInlineAsm() &&
      !In.factsOf(MI).Pushes &&
      none_of(Own, std::mem_fn(&MachineMemOperand::isStore)))
    In.raise({HidesStore, &MI});
  for (const MachineMemOperand *Access : Own)
    if (MI.isInlineAsm())
      In.raise({OfAssembly, &MI, Access->getFlags()});
    else if (Desc.isCall() && Access->isStore())
      In.raise({CallHidesStore, &MI});
  auto Anywhere = make_filter_range(
      MI.memoperands(), [](auto *Access) { return !namesPlace(*Access); });
  for (const MachineMemOperand *Access : Anywhere)
    if (saysMoreThanPlace(*Access))
      In.raise({SaysTooMuch, &MI});
  auto Covers = [&](const MachineMemOperand *Access) {
    return !sizeOf(*Access) || !Touched.Bytes ||
           (Access->getOffset() <= Touched.Offset &&
            Touched.Offset + Touched.Bytes <=
                Access->getOffset() + sizeOf(*Access));
  };
  // LLVM never orders two operands that only load.
  auto FallsShort = [&](bool (MachineMemOperand::*Does)() const) {
    auto Alike = make_filter_range(Own, std::mem_fn(Does));
    return !Alike.empty() && none_of(Alike, Covers) &&
           none_of(Anywhere, std::mem_fn(Does));
  };
  if (Own.empty() && Anywhere.empty())
    In.raise({WrongSlot, &MI});
  else if (FallsShort(&MachineMemOperand::isLoad) ||
           FallsShort(&MachineMemOperand::isStore))
    In.raise({TooSmall, &MI});
}

/// MIR text does not keep the numbers of fixed objects.
static hash_code objectKey(const MachineFrameInfo &Frame, int Index) {
  bool IsFixed =
      Frame.isFixedObjectIndex(Index) && !Frame.isDeadObjectIndex(Index);
  return hash_combine(IsFixed, IsFixed ? Frame.getObjectOffset(Index) : Index);
}

static hash_code placeKey(const MachineFrameInfo &Frame,
                          const MachineMemOperand &Access) {
  if (std::optional<int> Index = objectOf(Access))
    return objectKey(Frame, *Index);
  if (const PseudoSourceValue *Place = Access.getPseudoValue())
    return hash_value(Place->kind());
  return Access.getValue() ? hash_value(Access.getValue()->getName())
                           : hash_code(0);
}

/// Whether an access shortly before \p MI has the same memory operand and base,
/// but another offset. One of the two operands is then untrue already.
static bool repeatsMemoryOperand(const MachineInstr &MI) {
  constexpr unsigned MaxDistance = 16;
  auto Agree = [](const MachineOperand &A, const MachineOperand &B) {
    return A.isReg() ? B.isReg() && A.getReg() == B.getReg()
                     : A.isIdenticalTo(B);
  };
  int Offset = int(MI.getDesc().getNumOperands()) - 1;
  unsigned Distance = 0;
  if (Offset < 1 || !MI.getOperand(Offset).isImm())
    return false;
  for (const MachineInstr *Earlier = MI.getPrevNode();
       Earlier && Distance != MaxDistance; Earlier = Earlier->getPrevNode()) {
    Distance += !Earlier->isMetaInstruction();
    if (Earlier->getOpcode() == MI.getOpcode() && Earlier->hasOneMemOperand() &&
        *Earlier->memoperands()[0] == *MI.memoperands()[0] &&
        Agree(MI.getOperand(Offset - 1), Earlier->getOperand(Offset - 1)) &&
        !Agree(MI.getOperand(Offset), Earlier->getOperand(Offset)))
      return true;
  }
  return false;
}

/// A pass makes up memory operands only for spill slots, and passes the others
/// on.
static void checkOtherMemory(Inspection &In, const MachineInstr &MI,
                             const MachineOperand *Object, Footprint Touched) {
  const MachineFrameInfo &Frame = In.MF.getFrameInfo();
  for (const MachineMemOperand *Access : MI.memoperands()) {
    if (Access->getSize().hasValue() && !sizeOf(*Access))
      In.raise({Empty, &MI});
    // Fixed objects may lie side by side on purpose, so one may reach into the
    // next.
    if (std::optional<int> Said = objectOf(*Access)) {
      bool IsSlot = Frame.isSpillSlotObjectIndex(*Said);
      bool IsNamed = any_of(MI.operands(), [&](const MachineOperand &MO) {
        return MO.isFI() && MO.getIndex() == *Said;
      });
      if (Object && !IsNamed && (IsSlot || !Frame.isFixedObjectIndex(*Said)))
        In.raise({WrongSlot, &MI});
      if (IsSlot && (saysMoreThanPlace(*Access) ||
                     Access->getBaseAlign() > Frame.getObjectAlign(*Said)))
        In.raise({SaysTooMuch, &MI});
      if (IsSlot)
        continue;
    }
    int64_t Size = sizeOf(*Access);
    auto Key = [&] {
      return hash_combine(placeKey(Frame, *Access), Access->getOffset(), Size,
                          Access->getAlign().value());
    };
    if (!MI.hasOneMemOperand() || !Size)
      continue;
    // Some targets take the size for the width of the access, whatever the
    // place.
    if (Size < Touched.Bytes)
      In.raise({namesPlace(*Access) ? TooSmall : MayTouchMore, &MI, Key()});
    else if (namesPlace(*Access) && repeatsMemoryOperand(MI))
      In.raise(
          {.Rule = TooSmall, .At = &MI, .Key = Key(), .IsPrecedent = true});
  }
}

static void checkPoolAccess(Inspection &In, const MachineOperand &MO,
                            const MachineConstantPoolEntry &Entry,
                            Footprint Touched) {
  const MachineInstr &MI = *MO.getParent();
  // The model takes a load that names the pool to read it.
  if (const auto &Address = In.factsOf(MI).Address;
      Address && MI.mayLoad() &&
      MO.getOperandNo() - Address->First >= Address->Length)
    In.raise({targets::NotModelled, &MI, 0, 1,
              "a load with an entry of the pool as its immediate"});
  if (commonAlignment(Entry.getAlign(), MO.getOffset()) < Touched.Alignment)
    In.raise(
        {MisalignedConstant, &MI, hash_combine(MO.getIndex(), MO.getOffset())});
  int64_t Read = Touched.Bytes ? Touched.Bytes
                               : Entry.getSizeInBytes(In.MF.getDataLayout());
  for (const MachineMemOperand *Access : MI.memoperands()) {
    // x86 shrinks an entry and its load, and keeps the memory operand. The
    // model takes the entry's word.
    bool IsLeftOver = sizeOf(*Access) > Read;
    if (Access->getRanges() || (Access->isLoad() && !IsLeftOver &&
                                Access->getAlign() > Entry.getAlign()))
      In.raise({SaysTooMuch, &MI});
  }
}

void inspectAccess(Inspection &In, const MachineInstr &MI) {
  if (!MI.mayLoadOrStore(MachineInstr::IgnoreBundle))
    return;
  const auto *Object = find_if(
      MI.operands(), [](const MachineOperand &MO) { return MO.isFI(); });
  if (Object == MI.operands_end())
    Object = nullptr;
  Footprint Touched = footprintOf(In, MI, Object);
  checkOtherMemory(In, MI, Object, Touched);
  if (MI.getOpcode() == TargetOpcode::LOAD_STACK_GUARD &&
      (MI.memoperands_empty() || !MI.memoperands()[0]->getValue()))
    In.raise({NamelessGuard, &MI});

  for (const MachineOperand &MO : MI.operands()) {
    if (const MachineConstantPoolEntry *Entry = targets::poolEntryAt(MO))
      checkPoolAccess(In, MO, *Entry, Touched);
    if (!MO.isFI() ||
        !In.MF.getFrameInfo().isSpillSlotObjectIndex(MO.getIndex()))
      continue;
    checkSlot(In, MI, MO.getIndex(), Touched);
    if (!Touched.Bytes && !In.Target.isGeneric() &&
        !In.MF.getFrameInfo().getStackID(MO.getIndex()))
      checkShapeless(In, MI, MO.getIndex());
    if (!MI.memoperands_empty())
      checkSlotDescribed(In, MI, MO.getIndex(), Touched);
  }
}

} // namespace regproof::prover
