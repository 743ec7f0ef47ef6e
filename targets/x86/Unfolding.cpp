// Finds the register form of an x86 instruction with a memory operand.
//
// LLVM's own table leaves out the folds that it would not undo, such as every
// read-modify-write. Those are found by name: `ADD32mr` is `ADD32rr` with its
// first operand in memory.

#include "targets/x86/X86.h"
#include "llvm/CodeGen/TargetInstrInfo.h"

using namespace llvm;

namespace regproof::targets::x86 {

/// 0 if there is none.
static unsigned registerFormByName(const TargetInstrInfo &TII,
                                   unsigned Opcode) {
  StringRef Name = TII.getName(Opcode);
  // In memory, a bit test reaches beyond its operand, and an INSERTPS ignores
  // part of its immediate.
  if (Name.starts_with("BT") || Name.contains("INSERTPS"))
    return 0;
  StringRef Stem = Name.take_until([](char C) { return C == '_'; });
  size_t At = Stem.rfind('m');
  // A masked form touches only some of its lanes.
  if (At == StringRef::npos || Name.substr(At).contains('k'))
    return 0;
  std::string Wanted = Name.str();
  Wanted[At] = 'r';

  // Opcodes are in the order of their names, so the forms of one lie together.
  constexpr unsigned Reach = 128;
  for (unsigned Near : seq(Opcode - std::min(Opcode, Reach),
                           std::min(Opcode + Reach, TII.getNumOpcodes())))
    if (TII.getName(Near) == Wanted)
      return Near;
  return 0;
}

std::optional<AddressOperands> findAddress(const TargetInstrInfo &TII,
                                           unsigned Opcode) {
  const MCInstrDesc &Desc = TII.get(Opcode);
  auto IsMemory = [](const MCOperandInfo &Info) {
    return Info.OperandType == MCOI::OPERAND_MEMORY;
  };
  ArrayRef Parts = Desc.operands().drop_until(IsMemory).take_while(IsMemory);
  // For these, the index is a vector or a stride.
  if (Parts.size() != MemoryParts ||
      count_if(Desc.operands(), IsMemory) != MemoryParts ||
      matches(TII.getName(Opcode),
              "*GATHER* *SCATTER* *TILE* T2RPN* TLS_* TLSCall*"))
    return std::nullopt;
  return AddressOperands{unsigned(Parts.begin() - Desc.operands().begin()),
                         MemoryParts, addressAt};
}

std::optional<RegisterForm> findRegisterForm(const TargetInstrInfo &TII,
                                             unsigned Opcode) {
  const MCInstrDesc &Folded = TII.get(Opcode);
  // A broadcast reads less than its register form, and not just the low bits.
  // A CFCMOV touches memory only if its condition holds.
  if (!(Folded.mayLoad() || Folded.mayStore()) || !findAddress(TII, Opcode) ||
      matches(TII.getName(Opcode), "*mb* CFCMOV*"))
    return std::nullopt;
  unsigned Loading = TII.getOpcodeAfterMemoryUnfold(Opcode, true, false);
  unsigned Storing = TII.getOpcodeAfterMemoryUnfold(Opcode, false, true);
  RegisterForm Form{.Opcode = Loading | Storing,
                    .Loads = Loading != 0,
                    .Stores = Storing != 0,
                    .IsReversible = true};
  // A form that only stores may store less than its register holds.
  if (!Form.Opcode && Folded.mayLoad())
    Form = {.Opcode = registerFormByName(TII, Opcode),
            .Loads = true,
            .Stores = Folded.mayStore(),
            .MayBeNarrower = !Folded.mayStore()};
  if (!Form.Opcode)
    return std::nullopt;

  Form.OffsetAfterBase = Displacement;
  Form.IsMasked = TII.getName(Opcode).contains('k');
  const MCInstrDesc &Plain = TII.get(Form.Opcode);
  Form.First = find_if(Folded.operands(),
                       [](const MCOperandInfo &Info) {
                         return Info.OperandType == MCOI::OPERAND_MEMORY;
                       }) -
               Folded.operands().begin();
  unsigned StandIns = Form.Loads + Form.Stores;
  bool Fits = Form.First + MemoryParts <= Folded.getNumOperands() &&
              Folded.getNumOperands() - MemoryParts + StandIns ==
                  Plain.getNumOperands() &&
              Plain.getNumDefs() == Folded.getNumDefs() + Form.Stores &&
              !(Form.Stores && Form.First) &&
              Plain.operands()[Form.First + StandIns - 1].RegClass >= 0;
  return Fits ? std::optional(Form) : std::nullopt;
}

} // namespace regproof::targets::x86
