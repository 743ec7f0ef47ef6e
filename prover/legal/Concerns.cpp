#include "prover/legal/Concerns.h"
#include "prover/legal/Checks.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/CodeGen/TargetInstrInfo.h"

using namespace llvm;

namespace regproof::prover {

namespace {
class ConcernCollector final : public Inspection {
public:
  ConcernCollector(const MachineFunction &MF, const oracle::Capture &Captured,
                   const VirtRegMap *Assignment)
      : Inspection(MF, Assignment), Instrs(Captured.Instrs),
        SeenOpcodes(TII.getNumOpcodes()), SeenRegisters(TRI.getNumRegs()) {}

  Concerns run();
  void raise(const targets::Concern &C) override;

private:
  void inspect(const MachineInstr &MI);
  oracle::InstrId idOf(const MachineInstr *MI);

  ArrayRef<const MachineInstr *> Instrs;
  oracle::InstrId Current = 0;
  /// Made when a concern is first about another instruction than the current.
  DenseMap<const MachineInstr *, oracle::InstrId> Ids;
  BitVector SeenOpcodes, SeenRegisters;
  SmallSetVector<targets::FunctionCheck, 4> FunctionChecks;
  Concerns Found;
};
} // namespace

oracle::InstrId ConcernCollector::idOf(const MachineInstr *MI) {
  if (!MI)
    return oracle::NoId;
  if (Current < Instrs.size() && Instrs[Current] == MI)
    return Current;
  if (Ids.empty())
    for (auto [Id, Known] : enumerate(Instrs))
      Ids[Known] = Id;
  auto It = Ids.find(MI);
  return It == Ids.end() ? oracle::NoId : It->second;
}

void ConcernCollector::raise(const targets::Concern &C) {
  ConcernTally &Tally = Found[{&C.Rule, C.Key}];
  Tally = {C.Rule.IsSet ? 1 : Tally.Count + C.Amount, idOf(C.At), C.Detail,
           C.IsPrecedent && (!Tally.Count || Tally.IsPrecedent)};
}

/// Sets bit \p Index, and returns whether it was clear.
static bool isFirstSight(BitVector &Seen, unsigned Index) {
  bool IsNew = !Seen.test(Index);
  Seen.set(Index);
  return IsNew;
}

void ConcernCollector::inspect(const MachineInstr &MI) {
  const targets::OpcodeFacts &Facts = factsOf(MI);
  if (isFirstSight(SeenOpcodes, MI.getOpcode())) {
    inspectOpcodeNeeds(*this, MI);
    FunctionChecks.insert(Facts.FunctionChecks.begin(),
                          Facts.FunctionChecks.end());
  }
  // Lowering gives up on an instruction that lacks an operand.
  if (MI.getNumOperands() < MI.getDesc().getNumOperands())
    return;
  for (targets::InstrCheck Check : Facts.Checks)
    Check(*this, MI);
  if (MI.isDebugInstr() || MI.isBundle())
    return;
  inspectCopy(*this, MI);
  inspectLivenessNotes(*this, MI);
  if (MI.isMetaInstruction() || MI.isPHI())
    return;
  for (const MachineOperand &MO : MI.explicit_operands())
    if (MCRegister R = physical(MO);
        R && !Facts.SkipsAbsentRegisters && isFirstSight(SeenRegisters, R.id()))
      inspectRegisterNeeds(*this, MI, R);
  inspectOperands(*this, MI);
  inspectSharing(*this, MI);
  inspectAccess(*this, MI);
}

Concerns ConcernCollector::run() {
  for (; Current != Instrs.size(); ++Current)
    inspect(*Instrs[Current]);
  for (targets::FunctionCheck Check : FunctionChecks)
    Check(*this);
  inspectVirtualRegisters(*this);
  inspectStage(*this);
  inspectSequences(*this);
  inspectProperties(*this);
  inspectConventions(*this);
  inspectSavePoints(*this);
  inspectUnwindTables(*this);
  return std::move(Found);
}

Concerns collectConcerns(const MachineFunction &MF,
                         const oracle::Capture &Captured,
                         const VirtRegMap *Assignment) {
  return ConcernCollector(MF, Captured, Assignment).run();
}

} // namespace regproof::prover
