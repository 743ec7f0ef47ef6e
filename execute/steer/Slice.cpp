#include "execute/steer/Slice.h"

using namespace llvm;
using namespace regproof::oracle;

namespace regproof::execute {

constexpr unsigned MaxSources = 10, MaxInstrs = 3000;

class Slicer::Walk {
public:
  explicit Walk(const Slicer &Owner)
      : Owner(Owner), Code(Owner.Code), Steps(Owner.Log.Trace.Steps) {}

  /// Asks where the operands of \p I come from.
  void want(size_t Visit, InstrId I, bool WithLoaded);
  /// Answers that, from the instructions above \p End in \p Visit backwards.
  InputSlice from(size_t Visit, InstrId End);

private:
  ArrayRef<TraceStep> stepsOf(size_t Visit) const;
  bool provides(size_t Visit, InstrId I);
  void addLoaded(const TraceStep &Load);
  void addResults(size_t Visit, InstrId Call);
  void addRegisters(const ByteSet &Bytes, uint64_t Place);

  const Slicer &Owner;
  const Snapshot &Code;
  ArrayRef<TraceStep> Steps;
  InputSlice Found;
  /// What is still wanted.
  DenseSet<uint32_t> Virtual;
  UnitSet Physical;
  DenseSet<int64_t> Slots;
  DenseSet<const TraceStep *> Stores;
};

ArrayRef<TraceStep> Slicer::Walk::stepsOf(size_t Visit) const {
  return Steps.drop_front(Visit + 1).take_until(
      [](const TraceStep &S) { return S.Is == TraceStep::Block; });
}

void Slicer::Walk::addLoaded(const TraceStep &Load) {
  for (const TraceStep &Earlier : reverse(ArrayRef(Steps.begin(), &Load)))
    if (Earlier.Mark && Earlier.Mark->Stores &&
        Load.Address - Earlier.Address < Earlier.Mark->Size) {
      Stores.insert(&Earlier);
      return;
    }
  unsigned Word = Owner.Built.On.WordSize, Size = Load.Mark->Size;
  if (Pages::canHold(Load.Address))
    Found.Sources.push_back(
        {Load.Address, Load.Address + (Size ? std::min(Size, Word) : Word)});
}

void Slicer::Walk::addRegisters(const ByteSet &Bytes, uint64_t Place) {
  for (unsigned At = 0; At != RegisterBytes::Size;
       At += RegisterBytes::SlotSize) {
    unsigned Size = 0;
    while (Size != Owner.Built.On.WordSize && Bytes[At + Size])
      ++Size;
    if (Size)
      Found.Sources.push_back({Place + At, Place + At + Size});
  }
}

void Slicer::Walk::addResults(size_t Visit, InstrId Call) {
  unsigned Above = count_if(seq(Code.Blocks[Steps[Visit].Number].Begin, Call),
                            [&](InstrId I) { return Code.Instrs[I].IsCall; });
  for (const TraceStep &S : stepsOf(Visit))
    if (S.Is == TraceStep::Call && !Above--)
      return addRegisters(Owner.Log.Events[S.Number].Site->Results,
                          resultPlace(S.Number, 0));
}

void Slicer::Walk::want(size_t Visit, InstrId I, bool WithLoaded) {
  bool Accesses = false;
  for (const TraceStep &S : stepsOf(Visit))
    // Without memory operands, any load of the block may be the one.
    if (S.Mark && (S.Mark->Instr == I || S.Mark->Instr == NoId)) {
      Accesses |= S.Mark->Instr == I;
      if (S.Mark->Loads && WithLoaded)
        addLoaded(S);
    }
  // The immediate of a branch on flags is a condition code.
  bool HasNumbers = !Code.Instrs[I].IsTerminator ||
                    any_of(Code.operands(I), [](const Operand &Op) {
                      return Op.reg() && !Op.IsImplicit;
                    });
  size_t Known = Found.Constants.size();
  for (const Operand &Op : Code.operands(I))
    if (Op.Kind == OperandKind::Immediate && HasNumbers && !Op.IsPredicate) {
      // Only the last of an access can be other than a part of its address.
      if (Accesses)
        Found.Constants.resize(Known);
      Found.Constants.push_back(Op.Value);
    } else if (Op.Kind == OperandKind::FrameIndex && !Accesses) {
      Slots.insert(Op.Value);
    } else if (Op.reg().isVirtual() && !Op.IsDef) {
      Virtual.insert(Op.reg().id());
    } else if (Op.reg().isPhysical() && !Op.IsDef) {
      Physical |= Code.Machine->units(Op.reg()) - Code.Reserved;
    }
}

/// Whether \p I writes something that is wanted, which it then is no longer.
bool Slicer::Walk::provides(size_t Visit, InstrId I) {
  bool Provides = false, Defines = false;
  for (const TraceStep &S : stepsOf(Visit))
    Provides |= S.Mark && S.Mark->Instr == I && Stores.erase(&S);
  for (const Operand &Op : Code.operands(I)) {
    if (!Op.reg() || !Op.IsDef)
      continue;
    Defines = true;
    bool IsWhole = !Op.SubReg && !Code.Instrs[I].IsPredicated;
    if (Op.reg().isVirtual()) {
      Provides |= IsWhole ? Virtual.erase(Op.reg().id())
                          : Virtual.contains(Op.reg().id());
      continue;
    }
    const UnitSet &Units = Code.Machine->units(Op.reg());
    Provides |= !(Physical & Units).empty();
    if (IsWhole)
      Physical -= Units;
  }
  for (const Operand &Op : Code.operands(I))
    Provides |=
        !Defines && Op.Kind == OperandKind::FrameIndex && Slots.erase(Op.Value);
  return Provides;
}

InputSlice Slicer::Walk::from(size_t Visit, InstrId End) {
  for (unsigned Walked = 0;
       Found.Sources.size() < MaxSources && Walked < MaxInstrs;) {
    for (InstrId I :
         reverse(seq(Code.Blocks[Steps[Visit].Number].Begin, End))) {
      ++Walked;
      if (!provides(Visit, I))
        continue;
      if (Code.Instrs[I].IsCall)
        addResults(Visit, I);
      else
        want(Visit, I, /*WithLoaded=*/true);
    }
    size_t Earlier = Visit ? Owner.visitAround(Visit - 1) : Visit;
    if (Earlier == Visit || Steps[Earlier].Is != TraceStep::Block)
      break;
    Visit = Earlier;
    End = Code.Blocks[Steps[Visit].Number].End;
  }
  // The first block may have had no code of its own.
  if (!Physical.empty() || !Virtual.empty())
    addRegisters(Owner.Built.Outside.Inputs, entryPlace(0));
  return std::move(Found);
}

Slicer::Slicer(const Snapshot &Code, const Object &Built, const RunLog &Log)
    : Code(Code), Built(Built), Log(Log) {}

SmallVector<size_t> Slicer::visitsTo(BlockId Block) const {
  SmallVector<size_t> Visits;
  for (auto [Index, S] : enumerate(Log.Trace.Steps))
    if (S.Is == TraceStep::Block && S.Number == Block)
      Visits.push_back(Index);
  return Visits;
}

size_t Slicer::visitAround(size_t Step) const {
  while (Step && Log.Trace.Steps[Step].Is != TraceStep::Block)
    --Step;
  return Step;
}

InputSlice Slicer::ofBranch(size_t Visit) const {
  const Block &B = Code.Blocks[Log.Trace.Steps[Visit].Number];
  Walk Back(*this);
  InstrId First = B.End;
  while (First != B.Begin && Code.Instrs[First - 1].IsTerminator)
    Back.want(Visit, --First, /*WithLoaded=*/true);
  InputSlice Slice = Back.from(Visit, First);
  Slice.Ways = B.Succs.size() > 2 ? B.Succs.size() : 0;
  return Slice;
}

InputSlice Slicer::ofOperands(size_t Visit, InstrId Instr,
                              bool WithLoaded) const {
  Walk Back(*this);
  Back.want(Visit, Instr, WithLoaded);
  return Back.from(Visit, Instr);
}

} // namespace regproof::execute
