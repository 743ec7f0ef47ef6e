#include "targets/Opcodes.h"
#include "targets/Description.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;

namespace regproof::targets {

unsigned OpcodeFacts::neededAlignment(const MachineFunction &MF,
                                      unsigned Width) const {
  return !UnalignedWith.empty() &&
                 MF.getSubtarget().checkFeatures(UnalignedWith)
             ? 1
             : neededAlignment(Width);
}

void OpcodeFacts::addNeeds(StringRef Name, ArrayRef<FeatureRow> Rows) {
  for (const FeatureRow &Row : Rows)
    if (matches(Name, Row.Patterns))
      Needs.push_back(Row.Need);
}

void OpcodeFacts::findAccess(StringRef Name, ArrayRef<AccessRow> Rows) {
  const auto *Row = find_if(
      Rows, [&](const AccessRow &R) { return matches(Name, R.Patterns); });
  if (Row != Rows.end())
    Access = Row->Shape;
}

OpcodeTable::OpcodeTable(const MachineFunction &MF)
    : Target(Description::of(MF)), TII(*MF.getSubtarget().getInstrInfo()) {
  static thread_local SmallDenseMap<const llvm::Target *,
                                    std::vector<std::unique_ptr<OpcodeFacts>>>
      ByBackend;
  auto &Shared = ByBackend[&MF.getTarget().getTarget()];
  Shared.resize(TII.getNumOpcodes());
  Known = Shared;
}

const OpcodeFacts &OpcodeTable::describe(unsigned Opcode) const {
  auto Facts = std::make_unique<OpcodeFacts>();
  const StringMap<Meaning> &Entries = Target.meanings().Entries;
  if (auto It = Entries.find(TII.getName(Opcode)); It != Entries.end())
    Facts->Exact = &It->second;
  Facts->ReturnsTwice = matches(TII.getName(Opcode),
                                "*_sjlj_setjmp* EH_SjLj_SetJmp* EH_SjLj_Setup");
  Target.describeOpcode(TII, Opcode, *Facts);
  Facts->NeedsAreKnown |= !isTargetSpecificOpcode(Opcode);
  Known[Opcode] = std::move(Facts);
  return *Known[Opcode];
}

} // namespace regproof::targets
