#include "oracle/liveness/LiveSets.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace regproof::oracle {

UnitSet listedUnits(const Snapshot &S, BlockId B) {
  UnitSet Units;
  for (const LiveIn &In : S.Blocks[B].LiveIns)
    for (UnitLanes U : S.Machine->info(In.Register).Units)
      if (U.Covers & In.Covers)
        Units.insert(U.Id);
  return Units;
}

UnitSet calleeSavedUnits(const Snapshot &S) {
  UnitSet Units;
  for (Reg R : S.CalleeSaved)
    Units |= S.Machine->units(R);
  return Units;
}

UnitSet pristineUnits(const Snapshot &S) {
  UnitSet Units = S.HasFrame ? calleeSavedUnits(S) : UnitSet();
  for (const SavedReg &Saved : S.Saved)
    Units -= S.Machine->units(Saved.Register);
  return Units;
}

UnitSet restoredUnits(const Snapshot &S) {
  UnitSet Units;
  for (const SavedReg &Saved : S.Saved)
    if (Saved.IsRestored)
      Units |= S.Machine->units(Saved.Register);
  return Units & calleeSavedUnits(S);
}

UnitSet funcletInputs(const Snapshot &S) {
  UnitSet Inputs;
  for (const Block &B : S.Blocks) {
    if (!B.IsFuncletEntry)
      continue;
    UnitSet Read, Written;
    for (InstrId I : B.instrs()) {
      UnitSet Defs;
      for (const Operand &Op : S.operands(I))
        if (Op.reg().isPhysical())
          (Op.IsDef ? Defs : Read) |= S.Machine->units(Op.reg()) - Written;
      Written |= Defs;
      // The prologue reaches to the last instruction that is marked as its own.
      if (S.Instrs[I].IsFrameSetup)
        Inputs |= Read;
    }
  }
  return Inputs;
}

static bool endsInReturn(const Snapshot &S, const Block &B) {
  return B.Begin != B.End &&
         any_of(seq(S.bundleHead(B.End - 1), B.End),
                [&](InstrId I) { return S.Instrs[I].IsReturn; });
}

LiveSetClaim referenceLiveSets(const Snapshot &S) {
  UnitSet Pristine = pristineUnits(S);
  UnitSet Restored = restoredUnits(S);
  std::vector<UnitSet> Listed;
  Listed.reserve(S.Blocks.size());
  for (BlockId B : S.blocks())
    Listed.push_back(S.Blocks[B].IsLandingPad
                         ? listedUnits(S, B) - S.ExceptionUnits
                         : listedUnits(S, B));

  LiveSetClaim Sets;
  Sets.AtEnd.reserve(S.Blocks.size());
  Sets.Before.resize(S.Instrs.size());
  for (const Block &B : S.Blocks) {
    UnitSet Live = endsInReturn(S, B) ? Pristine | Restored : Pristine;
    for (BlockId Succ : B.Succs)
      Live |= Listed[Succ];
    Sets.AtEnd.push_back(Live - S.Reserved);

    UnitSet Read;
    for (InstrId I : reverse(B.instrs())) {
      for (const Operand &Op : S.operands(I))
        if (Op.Kind == OperandKind::RegMask)
          Live -= S.Masks[Op.Value]->Clobbered;
        else if (!Op.reg().isPhysical())
          continue;
        else if (Op.IsDef)
          Live -= S.Machine->units(Op.reg());
        else if (!Op.IsUndef && !Op.IsInternalRead)
          Read |= S.Machine->units(Op.reg());
      if (S.Instrs[I].InsideBundle)
        continue;
      Live |= std::exchange(Read, {});
      Sets.Before[I] = Live - S.Reserved;
    }
  }
  return Sets;
}

} // namespace regproof::oracle
