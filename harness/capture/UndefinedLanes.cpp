#include "harness/capture/UndefinedLanes.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/TargetRegisterInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/CodeGen/VirtRegMap.h"

using namespace llvm;
using namespace regproof::oracle;

namespace regproof::harness {

namespace {

/// Renumbers lanes between a register and one of its sub-registers.
class LaneMap {
public:
  explicit LaneMap(const Capture &C)
      : TRI(*C.Blocks.front()->getParent()->getSubtarget().getRegisterInfo()) {}

  Lanes toWhole(unsigned SubReg, Lanes OfPart) const {
    return Lanes(
        TRI.composeSubRegIndexLaneMask(SubReg, LaneBitmask(OfPart.mask()))
            .getAsInteger());
  }
  Lanes toPart(unsigned SubReg, Lanes OfWhole) const {
    return Lanes(TRI.reverseComposeSubRegIndexLaneMask(
                        SubReg, LaneBitmask(OfWhole.mask()))
                     .getAsInteger());
  }

private:
  const TargetRegisterInfo &TRI;
};

} // namespace

bool UndefinedLanes::add(const Snapshot &S, Reg R, Lanes Undefined) {
  if (!R.isVirtual())
    return false;
  Lanes &Known = ByRegister[R.virtualIndex()];
  Lanes New = Undefined & S.lanes(R) & ~Known;
  Known |= New;
  return bool(New);
}

void UndefinedLanes::inherit(const Capture &C) {
  const Snapshot &S = *C.Code;
  LaneMap Map(C);
  for (auto [I, MI] : enumerate(C.Instrs)) {
    auto It = Carriers.find(MI);
    if (It == Carriers.end())
      continue;
    ArrayRef<Operand> Ops = S.operands(I);
    for (const Carrier &Old : It->second)
      if (Old.Opcode == S.Instrs[I].Opcode && Old.Index < Ops.size())
        add(S, Ops[Old.Index].reg(),
            Map.toWhole(Ops[Old.Index].SubReg, Old.Undefined));
  }
}

/// Which lanes of the result of \p I are \p Undefined of its operand \p Index.
static Lanes lanesOfResult(const Snapshot &S, const LaneMap &Map, InstrId I,
                           unsigned Index, Lanes Undefined) {
  ArrayRef<Operand> Ops = S.operands(I);
  auto SubRegAt = [&](unsigned At) -> unsigned {
    return At < Ops.size() && Ops[At].Kind == OperandKind::Immediate &&
                   uint64_t(Ops[At].Value) < S.Machine->SubRegs.size()
               ? Ops[At].Value
               : 0;
  };
  switch (S.Instrs[I].Is) {
  case Role::Copy:
  case Role::Kill:
  case Role::Phi:
    return Undefined;
  case Role::ExtractSubreg:
    return Map.toPart(SubRegAt(2), Undefined);
  case Role::InsertSubreg:
    if (Index == 1)
      return Undefined & ~S.Machine->SubRegs[SubRegAt(3)].Covers;
    [[fallthrough]];
  case Role::RegSequence:
  case Role::SubregToReg:
    return Map.toWhole(SubRegAt(Index + 1), Undefined);
  default:
    return Lanes();
  }
}

/// The lanes of the result of \p I for which it has no input at all.
static Lanes lanesWithoutInput(const Snapshot &S, const LaneMap &Map,
                               InstrId I) {
  Role Is = S.Instrs[I].Is;
  if (Is != Role::ImplicitDef && Is != Role::RegSequence)
    return Lanes();
  Lanes Left = Lanes::all();
  for (auto [Index, Op] : drop_begin(enumerate(S.operands(I))))
    if (Op.isReg())
      Left &= ~lanesOfResult(S, Map, I, Index, Lanes::all());
  return Left;
}

/// Follows undefined lanes through copies and their kin, to a fixed point.
void UndefinedLanes::spread(const Capture &C) {
  const Snapshot &S = *C.Code;
  LaneMap Map(C);
  for (bool Grew = true; std::exchange(Grew, false);)
    for (InstrId I : seq<InstrId>(S.Instrs.size())) {
      ArrayRef<Operand> Ops = S.operands(I);
      if (S.Instrs[I].Is == Role::Other || Ops.empty() || !Ops[0].IsDef)
        continue;
      Lanes Result = lanesWithoutInput(S, Map, I);
      for (auto [Index, Op] : enumerate(Ops))
        if (Op.isReg() && !Op.IsDef && (Op.IsUndef || Op.reg().isVirtual()))
          Result |= lanesOfResult(
              S, Map, I, Index,
              Op.IsUndef
                  ? Lanes::all()
                  : Map.toPart(Op.SubReg, ByRegister[Op.reg().virtualIndex()]));
      Grew |= add(S, Ops[0].reg(), Map.toWhole(Ops[0].SubReg, Result));
    }
}

void UndefinedLanes::remember(const Capture &C, const Reference &Truth) {
  LaneMap Map(C);
  Carriers.clear();
  for (Reg R : Truth.registers())
    if (Lanes Undefined = ByRegister[R.virtualIndex()])
      for (const Mention &M : Truth.mentions(R))
        if (Lanes Named = Map.toPart(M.Op->SubReg, Undefined))
          Carriers[C.Instrs[M.Ref.Parent]].push_back(
              {C.Code->Instrs[M.Ref.Parent].Opcode, M.Ref.Index, Named});
}

void UndefinedLanes::update(const Capture &C, const Reference &Truth) {
  const Snapshot &S = *C.Code;
  if (!S.TracksLanes || S.Blocks.empty())
    return;
  ByRegister.resize(S.VirtRegs.size());
  inherit(C);
  for (Reg R : Truth.registers())
    add(S, R, Truth.lanesLeftUndefined(R));
  spread(C);
  remember(C, Truth);
}

void UndefinedLanes::assign(const VirtRegMap &Assignment,
                            const Reference &Truth) {
  const Snapshot &S = Truth.code();
  if (ByRegister.empty())
    return;
  for (Reg R : Truth.registers()) {
    if (!S.VirtRegs[R.virtualIndex()].TracksLanes ||
        !Assignment.hasPhys(R.id()))
      continue;
    Lanes Read;
    for (const Mention &M : Truth.mentions(R))
      if (!M.Op->IsDef && !M.Op->IsUndef)
        Read |= S.lanes(*M.Op);
    for (const UnitLanes &Part :
         S.Machine->info(Reg(Assignment.getPhys(R.id()))).Units)
      if (Part.Covers & Read & ByRegister[R.virtualIndex()])
        Units.insert(Part.Id);
  }
}

bool UndefinedLanes::areNamedBy(const Snapshot &S, const Operand &Op) const {
  Reg R = Op.reg();
  if (R.isPhysical())
    return !(S.Machine->units(R) & Units).empty();
  return R.isVirtual() && R.virtualIndex() < ByRegister.size() &&
         S.VirtRegs[R.virtualIndex()].TracksLanes &&
         ByRegister[R.virtualIndex()] & S.lanes(Op);
}

} // namespace regproof::harness
