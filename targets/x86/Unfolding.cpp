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

/// The bits that \p Name loads for all lanes; 0 unless they are known to be as
/// wide as its name says.
static unsigned broadcastWidth(StringRef Name) {
  StringRef Stem = Name.take_until([](char C) { return C == 'Z'; });
  if (!Name.contains("mb") || Stem.empty())
    return 0;
  if (matches(
          Stem,
          "VADDP? VSUBP? VMULP? VDIVP? VMINP? VMAXP? VM??CP? VANDP? VANDNP? "
          "VORP? VXORP? VCMPP? VF*[123]P? VBLENDMP? !*H"))
    return Stem.back() == 'S' ? 32 : 64;
  if (matches(Stem.drop_back(),
              "VPADD VPSUB VPMULL VPAND VPANDN VPOR VPXOR VPM??[SU] VPCMP "
              "VPCMPU VPCMPEQ VPCMPGT VPTESTM VPTESTNM VPS[LR][LA]V VPTERNLOG "
              "VPBLENDM"))
    return Stem.back() == 'D' ? 32 : Stem.back() == 'Q' ? 64 : 0;
  return matches(Stem, "VPMULDQ VPMULUDQ") ? 64 : 0;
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
  StringRef Name = TII.getName(Opcode);
  unsigned Broadcasts = broadcastWidth(Name);
  // A CFCMOV touches memory only if its condition holds.
  if (!(Folded.mayLoad() || Folded.mayStore()) || !findAddress(TII, Opcode) ||
      Name.starts_with("CFCMOV") || (Name.contains("mb") && !Broadcasts))
    return std::nullopt;
  unsigned Loading = TII.getOpcodeAfterMemoryUnfold(Opcode, true, false);
  unsigned Storing = TII.getOpcodeAfterMemoryUnfold(Opcode, false, true);
  RegisterForm Form{.Opcode = Loading | Storing,
                    .Loads = Loading != 0,
                    .Stores = Storing != 0,
                    .Broadcasts = Broadcasts,
                    .IsReversible = true};
  // A form that only stores may store less than its register holds.
  if (!Form.Opcode && Folded.mayLoad() && !Broadcasts)
    Form = {.Opcode = registerFormByName(TII, Opcode),
            .Loads = true,
            .Stores = Folded.mayStore(),
            .MayBeNarrower = !Folded.mayStore()};
  if (!Form.Opcode)
    return std::nullopt;

  Form.OffsetAfterBase = Displacement;
  Form.IsMasked = Name.contains('k');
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
