// The two halves of a symbol's address.
//
// `%lo` is some number, and `%hi` is the address less that, so a pass may fold
// the low half into an access. But the linker may relax the pair, and then
// drops the `LUI` and gives each reader of `%lo` another base. So that base
// must come straight from an `LUI`. The halves of other relocations only have
// names.

#include "targets/generic/Checks.h"
#include "targets/riscv/RISCV.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/CodeGen/TargetInstrInfo.h"

using namespace llvm;

namespace regproof::targets::riscv {

constexpr LegalityRule PartedHalves{
    "broken-sequence", Policy::Untrue,
    "the low half of an address is added to something else than its high half"};

constexpr StringLiteral High = "riscv-hi", Low = "riscv-lo";

static bool isData(const MachineOperand &MO) {
  return MO.isGlobal() || MO.isCPI() || MO.isJTI();
}

static unsigned flagNamed(const MachineOperand &MO, StringRef Name) {
  for (auto [Flag, Spelled] :
       MO.getParent()
           ->getMF()
           ->getSubtarget()
           .getInstrInfo()
           ->getSerializableDirectMachineOperandTargetFlags())
    if (Name == Spelled)
      return Flag;
  llvm_unreachable("every release has these flags");
}

static bool isHalf(const MachineOperand &MO, StringRef Name) {
  return isData(MO) && MO.getTargetFlags() == flagNamed(MO, Name);
}

bool isLowHalf(const MachineOperand &MO) { return isHalf(MO, Low); }

/// What `LUI` makes of the symbol in operand \p At, and `ADDI` of \p Base and
/// that.
static Bits upperHalf(SymbolicInstr &I, unsigned At) {
  const MachineOperand &MO = *I.operand(At);
  if (isHalf(MO, High))
    return I.compute(BitOp::Sub, I.symbol(At, 0),
                     I.symbol(At, flagNamed(MO, Low)));
  return I.opaque("upper half", I.in(At, I.PointerWidth), I.PointerWidth);
}
Bits addLowerHalf(SymbolicInstr &I, Bits Base, unsigned At) {
  Bits Half = I.in(At, I.PointerWidth);
  return isLowHalf(*I.operand(At))
             ? I.compute(BitOp::Add, Base, Half)
             : I.opaque("lower half", {Base, Half}, I.PointerWidth);
}

void addAddressMeanings(MeaningTable &T) {
  T.Entries["LUI"] = [OfNumber = T.Entries["LUI"]](SymbolicInstr &I) {
    if (!isData(*I.operand(1)))
      return OfNumber(I);
    I.out(0, upperHalf(I, 1));
    return true;
  };
  T.Entries["ADDI"] = [OfNumber = T.Entries["ADDI"]](SymbolicInstr &I) {
    if (!isData(*I.operand(2)))
      return OfNumber(I);
    I.out(0, addLowerHalf(I, I.in(1, I.PointerWidth), 2));
    return true;
  };
  T.add("PseudoMovAddr", [](SymbolicInstr &I) {
    if (!isData(*I.operand(1)) || !isData(*I.operand(2)))
      return false;
    I.out(0, addLowerHalf(I, upperHalf(I, 1), 2));
    return true;
  });
}

namespace {
/// Follows registers back to their defs. It takes any reload on trust.
class BaseSearch {
public:
  explicit BaseSearch(const Inspection &In) : In(In) {}

  /// Whether \p Base holds a high half on each path that no earlier call has
  /// looked at.
  bool isHighHalf(const MachineOperand &Base);

private:
  bool follow(const MachineInstr &Def);
  bool searchAbove(const MachineBasicBlock &MBB, const MachineInstr *From,
                   Register R);

  const Inspection &In;
  SmallVector<const MachineOperand *> Reads;
  SmallVector<std::pair<const MachineBasicBlock *, Register>> Ends;
  /// With an instruction or a block; a virtual register goes with neither.
  DenseSet<std::pair<const void *, Register>> Seen;
};
} // namespace

bool BaseSearch::follow(const MachineInstr &Def) {
  StringRef Name = In.TII.getName(Def.getOpcode());
  if (Name == "LUI")
    return isHalf(Def.getOperand(1), High);
  if (Def.mayLoad())
    return any_of(Def.memoperands(),
                  [](auto *Access) { return Access->getPseudoValue(); });
  if (!Def.isPHI() && !Def.isCopy() &&
      !(Name == "ADDI" && Def.getOperand(2).isImm() &&
        !Def.getOperand(2).getImm()))
    return false;
  for (const MachineOperand &Input : Def.explicit_uses())
    if (!Input.isMBB() && !Input.isImm())
      Reads.push_back(&Input);
  return true;
}

bool BaseSearch::searchAbove(const MachineBasicBlock &MBB,
                             const MachineInstr *From, Register R) {
  for (const MachineInstr *MI = From; MI; MI = MI->getPrevNode())
    if (!Seen.insert({MI, R}).second)
      return true;
    else if (MI->modifiesRegister(R, &In.TRI))
      return follow(*MI);
  for (const MachineBasicBlock *Pred : MBB.predecessors())
    if (Seen.insert({Pred, R}).second)
      Ends.emplace_back(Pred, R);
  return !MBB.isEntryBlock();
}

bool BaseSearch::isHighHalf(const MachineOperand &Base) {
  Reads.push_back(&Base);
  bool IsSo = true;
  while (IsSo && !(Reads.empty() && Ends.empty())) {
    if (!Ends.empty()) {
      auto [MBB, R] = Ends.pop_back_val();
      IsSo = searchAbove(*MBB, MBB->empty() ? nullptr : &MBB->instr_back(), R);
      continue;
    }
    const MachineOperand &Read = *Reads.pop_back_val();
    const MachineInstr &MI = *Read.getParent();
    if (!Read.isReg())
      IsSo = false;
    else if (!Read.getReg().isVirtual())
      IsSo = searchAbove(*MI.getParent(), MI.getPrevNode(), Read.getReg());
    else if (Seen.insert({nullptr, Read.getReg()}).second)
      IsSo = all_of(In.MRI.def_instructions(Read.getReg()),
                    [&](const MachineInstr &Def) { return follow(Def); });
  }
  return IsSo;
}

static bool readsLowHalf(const Inspection &In, const MachineInstr &MI) {
  return MI.getNumOperands() > 2 && isLowHalf(MI.getOperand(2)) &&
         MI.getOperand(1).isReg() && In.factsOf(MI).Exact;
}

static void checkHalves(Inspection &In) {
  BaseSearch Search(In);
  for (const MachineBasicBlock &MBB : In.MF)
    for (const MachineInstr &MI : MBB.instrs())
      if (readsLowHalf(In, MI) && !Search.isHighHalf(MI.getOperand(1)))
        return In.raise({PartedHalves, &MI});
}

/// A pseudo-instruction addresses its symbol as its expansion will, and an
/// access takes a low half as a sum does.
void RISCVDescription::inspectSymbol(Inspection &In,
                                     const MachineOperand &MO) const {
  const MachineInstr *MI = MO.getParent();
  StringRef Name = In.TII.getName(MI->getOpcode());
  if (Name == "PseudoMovAddr")
    Name = MO.getOperandNo() == 1 ? "LUI" : "ADDI";
  else if (MO.getOperandNo() == 2 && readsLowHalf(In, *MI) &&
           In.factsOf(*MI).Access)
    Name = "ADDI";
  In.raise({SymbolForm, MI, hash_combine(symbolKey(MO), Name)});
}

void describeAddressing(StringRef Name, OpcodeFacts &Facts) {
  if (Name == "ADDI" || Facts.Access)
    Facts.FunctionChecks.push_back(checkHalves);
}

} // namespace regproof::targets::riscv
