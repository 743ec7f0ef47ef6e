// What ARM's unwind tables say. LLVM makes them from the instructions that are
// flagged as of the prologue, in the order of the text, whether or not they
// run.

#include "targets/Registers.h"
#include "targets/arm/ARM.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"

using namespace llvm;

namespace regproof::targets::arm {

namespace {
class PrologueReader {
public:
  explicit PrologueReader(const MachineFunction &MF)
      : TRI(*MF.getSubtarget().getRegisterInfo()),
        StackPointer(stackPointerOf(MF)),
        FramePointer(TRI.getFrameRegister(MF)), Table{.Base = StackPointer} {}

  /// Returns false unless the effect of \p MI on the tables is known.
  bool read(const MachineInstr &MI, StringRef Name);
  PrologueTable finish() &&;

private:
  bool save(ArrayRef<MachineOperand> List, unsigned Bytes);
  bool readPush(const MachineInstr &MI, StringRef Name);

  const TargetRegisterInfo &TRI;
  MCRegister StackPointer, FramePointer;
  PrologueTable Table;
  int64_t Bottom = 0;
  /// Thumb1 pushes a high register by way of a low one.
  SmallDenseMap<Register, Register, 4> StandsFor;
};
} // namespace

static bool names(const MachineInstr &MI, unsigned At, Register R) {
  return MI.getOperand(At).isReg() && MI.getOperand(At).getReg() == R;
}

/// A table has a set of registers, which it takes to lie in ascending order.
bool PrologueReader::save(ArrayRef<MachineOperand> List, unsigned Bytes) {
  Bottom -= Bytes * List.size();
  int64_t At = Bottom;
  std::optional<unsigned> Last;
  for (const MachineOperand &MO : List) {
    if (!MO.isReg() || !MO.getReg().isPhysical())
      return false;
    MCRegister R = StandsFor.contains(MO.getReg()) ? StandsFor.at(MO.getReg())
                                                   : MO.getReg();
    unsigned Number = TRI.getEncodingValue(R);
    if (Last >= Number || R == StackPointer || R == TRI.getProgramCounter() ||
        is_contained(make_first_range(Table.Saved), R))
      return false;
    Last = Number;
    Table.Saved.emplace_back(R, std::exchange(At, At + Bytes));
  }
  return !List.empty();
}

bool PrologueReader::readPush(const MachineInstr &MI, StringRef Name) {
  ArrayRef All(MI.operands_begin(), MI.getNumExplicitOperands());
  if (Name != "tPUSH" && !names(MI, 0, StackPointer))
    return false;
  if (matches(Name, "STR_PRE_IMM t2STR_PRE"))
    return names(MI, 2, StackPointer) && save(All.slice(1, 1), 4);
  if (!matches(Name, "tPUSH STMDB_UPD t2STMDB_UPD VSTMDDB_UPD") ||
      // LLVM takes the last two operands for the stack pointer.
      (Name == "tPUSH" && MI.getNumOperands() != All.size() + 2))
    return false;
  // Only in a list is an undefined register mere padding, and it comes first.
  auto IsPadding = [](const MachineOperand &MO) {
    return MO.isReg() && MO.isUndef();
  };
  ArrayRef List = All.drop_front(MI.getDesc().getNumOperands() - 1);
  ArrayRef Saved = List.drop_while(IsPadding);
  unsigned Bytes = Name.starts_with("V") ? 8 : 4;
  if (any_of(Saved, IsPadding) || !save(Saved, Bytes))
    return false;
  Bottom -= Bytes * (List.size() - Saved.size());
  return true;
}

bool PrologueReader::read(const MachineInstr &MI, StringRef Name) {
  if (MI.getNumOperands() < std::max(MI.getDesc().getNumOperands(), 3U))
    return false;
  if (MI.mayStore())
    return readPush(MI, Name);
  bool MovesStack = names(MI, 0, StackPointer);
  if (!names(MI, 1, StackPointer)) {
    if (Name != "tMOVr" || MovesStack || names(MI, 0, FramePointer))
      return false;
    StandsFor[MI.getOperand(0).getReg()] = MI.getOperand(1).getReg();
    return true;
  }
  int64_t Step = 0;
  if (!matches(Name, "MOVr tMOVr")) {
    bool InWords = matches(Name, "tADDspi tSUBspi tADDrSPi");
    if (!MI.getOperand(2).isImm() ||
        (!InWords && !matches(Name, "ADDri SUBri t2ADDri* t2SUBri* t2*spImm*")))
      return false;
    Step = MI.getOperand(2).getImm() * (InWords ? 4 : 1) *
           (Name.contains("SUB") ? -1 : 1);
  }
  if (MovesStack) {
    Bottom += Step;
    return Step % 4 == 0;
  }
  Table.Base = FramePointer;
  Table.Offset = Bottom + Step;
  return names(MI, 0, FramePointer) && Step % 4 == 0;
}

PrologueTable PrologueReader::finish() && {
  if (Table.Base == StackPointer)
    Table.Offset = Bottom;
  return std::move(Table);
}

std::optional<PrologueTable>
ARMDescription::prologueTable(const MachineFunction &MF) const {
  const TargetInstrInfo &TII = *MF.getSubtarget().getInstrInfo();
  PrologueReader Reader(MF);
  for (const MachineBasicBlock &MBB : MF)
    for (const MachineInstr &MI : MBB.instrs())
      if (MI.getFlag(MachineInstr::FrameSetup) && !MI.isMetaInstruction() &&
          !MI.isBundle() && !Reader.read(MI, TII.getName(MI.getOpcode())))
        return std::nullopt;
  return std::move(Reader).finish();
}

} // namespace regproof::targets::arm
