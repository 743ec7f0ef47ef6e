// Finds ARM code whose encoding would not say what its operands say: a register
// list has no order, and IT and VPT predicate whatever comes next.

#include "targets/arm/ARM.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"

using namespace llvm;

namespace regproof::targets::arm {

/// ARM's condition code for "always", and the numbers of MVE's predicates.
constexpr int64_t Always = 14, VectorThen = 16, VectorElse = 17;

static bool listsOutOfOrder(const MachineInstr &MI, StringRef Name) {
  bool HasList = MI.isVariadic() && MI.mayLoadOrStore() && !MI.isCall() &&
                 (!MI.isPseudo() || Name.ends_with("_RET"));
  if (!HasList)
    return false;
  const TargetRegisterInfo &TRI = *MI.getMF()->getSubtarget().getRegisterInfo();
  SmallVector<unsigned, 16> Numbers;
  for (const MachineOperand &MO : MI.explicit_operands())
    if (MO.getOperandNo() + 1 >= MI.getDesc().getNumOperands() && MO.isReg() &&
        MO.getReg().isPhysical())
      Numbers.push_back(TRI.getEncodingValue(MO.getReg()));
  return std::ranges::adjacent_find(Numbers, [&](unsigned A, unsigned B) {
           return Name.starts_with("V") ? B != A + 1 : B <= A;
         }) != Numbers.end();
}

/// NEON's structure accesses and the moves of two `$s` registers encode only
/// the first register.
static bool isUnevenlySpaced(const MachineInstr &MI, StringRef Name) {
  bool Moves = Name == "VMOVSRR" || Name == "VMOVRRS";
  if (!Moves &&
      (MI.isPseudo() || !(Name.starts_with("VLD") || Name.starts_with("VST")) ||
       !is_contained("234", Name[3])))
    return false;
  const TargetRegisterInfo &TRI = *MI.getMF()->getSubtarget().getRegisterInfo();
  std::optional<unsigned> Next;
  for (const MachineOperand &MO : MI.explicit_operands()) {
    if (!MO.isReg() || !MO.getReg().isPhysical() ||
        (MI.mayLoad() && MO.isUse()))
      continue;
    StringRef Register = TRI.getName(MO.getReg());
    if (unsigned Number = 0; Register.consume_front(Moves ? "S" : "D") &&
                             to_integer(Register, Number))
      if (std::exchange(Next, Number + 1 + Name.contains('q'))
              .value_or(Number) != Number)
        return true;
  }
  return false;
}

/// Outside an IT block, a narrow instruction that can set the flags does.
static bool hidesFlags(const MachineInstr &MI, StringRef Name) {
  return Name.starts_with("t") && !Name.starts_with("t2") && !MI.isPseudo() &&
         any_of(zip(MI.getDesc().operands(), MI.operands()), [](auto Both) {
           auto &[Info, MO] = Both;
           return Info.isOptionalDef() && MO.isReg() && !MO.getReg();
         });
}

/// The condition under which \p MI says that it runs.
static int64_t predicateOf(const MachineInstr &MI, StringRef Name) {
  const TargetRegisterInfo &TRI = *MI.getMF()->getSubtarget().getRegisterInfo();
  if (Name.starts_with("MVE_"))
    for (auto [Code, Mask] :
         zip(MI.explicit_operands(), drop_begin(MI.explicit_operands())))
      if (Code.isImm() && Code.getImm() && Mask.isReg() &&
          Mask.getReg().isPhysical() &&
          TRI.getName(Mask.getReg()) == StringRef("VPR"))
        return Code.getImm() == 1 ? VectorThen : VectorElse;
  int At = MI.findFirstPredOperandIdx();
  return At >= 0 && unsigned(At) < MI.getNumOperands() &&
                 MI.getOperand(At).isImm()
             ? MI.getOperand(At).getImm()
             : Always;
}

/// The conditions that \p MI imposes on what follows, the last one first.
static SmallVector<int64_t, 4> blockOpenedBy(const MachineInstr &MI,
                                             StringRef Name) {
  bool IsIT = Name == "t2IT";
  if ((!IsIT && !Name.starts_with("MVE_VPT") && Name != "MVE_VPST") ||
      MI.getNumOperands() <= IsIT || !MI.getOperand(0).isImm() ||
      !MI.getOperand(IsIT).isImm())
    return {};
  int64_t First = IsIT ? MI.getOperand(0).getImm() : VectorThen;
  SmallVector<int64_t, 4> Conditions{First};
  // Each bit above the lowest that is set says "else".
  for (uint64_t Mask = MI.getOperand(IsIT).getImm(); Mask & 7; Mask <<= 1)
    Conditions.insert(Conditions.begin(), First ^ int64_t(Mask >> 3 & 1));
  return Conditions;
}

const MachineInstr *
ARMDescription::findMisencoding(const MachineFunction &MF) const {
  const TargetInstrInfo &TII = *MF.getSubtarget().getInstrInfo();
  // For IT and for VPT: whether the pass that forms such blocks has run, and
  // a predicated instruction outside them.
  std::array<bool, 2> HasBlocks{};
  std::array<const MachineInstr *, 2> Stray{};
  for (const MachineBasicBlock &MBB : MF) {
    SmallVector<int64_t, 4> Pending;
    for (const MachineInstr &MI : MBB.instrs()) {
      if (MI.isMetaInstruction() || MI.isBundle())
        continue;
      StringRef Name = TII.getName(MI.getOpcode());
      int64_t Predicate = predicateOf(MI, Name);
      if (listsOutOfOrder(MI, Name) || isUnevenlySpaced(MI, Name) ||
          (Predicate == Always && Pending.empty() && hidesFlags(MI, Name)))
        return &MI;
      if (!Pending.empty()) {
        if (Pending.pop_back_val() != Predicate)
          return &MI;
        continue;
      }
      Pending = blockOpenedBy(MI, Name);
      if (!Pending.empty()) {
        HasBlocks[Pending.back() == VectorThen] = true;
      } else if (Predicate != Always && !Name.ends_with("Bcc") &&
                 !MI.isPseudo()) {
        Stray[Predicate >= VectorThen] = &MI;
      }
    }
    if (!Pending.empty())
      return &MBB.instr_back();
  }
  for (auto [Formed, MI] : zip(HasBlocks, Stray))
    if (Formed && MI)
      return MI;
  return nullptr;
}

} // namespace regproof::targets::arm
