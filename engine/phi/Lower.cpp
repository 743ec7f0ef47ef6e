#include "engine/phi/Lower.h"
#include "engine/phi/Edges.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/Statistic.h"
#include "llvm/CodeGen/MachineInstrBuilder.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include <map>

using namespace llvm;

#define DEBUG_TYPE "regproof-phi-elim"
ALWAYS_ENABLED_STATISTIC(NumLowered, "PHIs lowered");
ALWAYS_ENABLED_STATISTIC(NumShared, "PHIs that share the copies of another");
ALWAYS_ENABLED_STATISTIC(NumUndefinedInputs, "Undefined inputs of PHIs");

namespace regproof::engine {
namespace {

struct Input {
  int Pred;
  /// Zero if the input is undefined.
  unsigned Reg, SubReg;
  auto operator<=>(const Input &) const = default;
};

/// All that decides the copies into a PHI's register.
struct Inputs {
  unsigned Class;
  /// Whether the edges leave their predecessors at a call or an INLINEASM_BR.
  bool LeaveAtCall, LeaveAtAsm;
  /// One for each predecessor, sorted.
  std::vector<Input> List;
  auto operator<=>(const Inputs &) const = default;
};

class PhiLowerer {
public:
  explicit PhiLowerer(MachineFunction &MF)
      : MF(MF), MRI(MF.getRegInfo()), TII(*MF.getSubtarget().getInstrInfo()) {}

  Lowering run();

private:
  Inputs inputsOf(const MachineInstr &Phi) const;
  void lower(MachineInstr &Phi, MachineBasicBlock::iterator Pos);
  void supply(Register Carrier, const Input &In, const Inputs &All);

  MachineFunction &MF;
  MachineRegisterInfo &MRI;
  const TargetInstrInfo &TII;
  /// The register that carries each set of inputs.
  std::map<Inputs, Register> Carriers;
  /// In the order of their PHIs.
  std::vector<const std::pair<const Inputs, Register> *> Unsupplied;
  std::vector<MachineInstr *> Copies;
  SetVector<Register, std::vector<Register>> Changed;
};

} // namespace

Inputs PhiLowerer::inputsOf(const MachineInstr &Phi) const {
  const MachineBasicBlock &MBB = *Phi.getParent();
  Inputs All{MRI.getRegClass(Phi.getOperand(0).getReg())->getID(),
             MBB.isEHPad(), MBB.isInlineAsmBrIndirectTarget()};
  for (unsigned Index = 1; Index != Phi.getNumOperands(); Index += 2) {
    const MachineOperand &MO = Phi.getOperand(Index);
    int Pred = Phi.getOperand(Index + 1).getMBB()->getNumber();
    const MachineOperand *Def = MRI.getOneDef(MO.getReg());
    if (MO.isUndef() || (Def && Def->getParent()->isImplicitDef()))
      All.List.push_back({Pred, 0, 0});
    else
      All.List.push_back({Pred, MO.getReg().id(), MO.getSubReg()});
  }
  // A predecessor with several edges to the block is listed once for each.
  sort(All.List);
  auto SamePred = [](const Input &A, const Input &B) {
    return A.Pred == B.Pred;
  };
  All.List.erase(std::unique(All.List.begin(), All.List.end(), SamePred),
                 All.List.end());
  return All;
}

/// The last point of \p Pred that lies on the edge and follows the def of \p
/// Src.
static MachineBasicBlock::iterator copyPoint(MachineBasicBlock &Pred,
                                             Register Src, const Inputs &All) {
  if (All.LeaveAtCall || All.LeaveAtAsm)
    for (MachineInstr &MI : reverse(Pred)) {
      if (Src && MI.definesRegister(Src, nullptr))
        break;
      if (All.LeaveAtCall ? MI.isCall()
                          : MI.getOpcode() == TargetOpcode::INLINEASM_BR)
        return MI;
    }
  return Pred.getFirstTerminator();
}

void PhiLowerer::supply(Register Carrier, const Input &In, const Inputs &All) {
  MachineBasicBlock &Pred = *MF.getBlockNumbered(In.Pred);
  // No copy can follow a terminator, so that must write the register itself.
  if (In.Reg && terminatorDef(Pred, In.Reg)) {
    if (In.SubReg || !MRI.use_nodbg_empty(In.Reg) ||
        !MRI.constrainRegClass(Carrier, MRI.getRegClass(In.Reg)))
      report_fatal_error("regproof-phi-elim: a terminator's result has several "
                         "uses, and its edge cannot be split",
                         false);
    MRI.replaceRegWith(In.Reg, Carrier);
    return;
  }

  auto Pos = copyPoint(Pred, In.Reg, All);
  if (In.Reg) {
    Copies.push_back(TII.createPHISourceCopy(Pred, Pos, DebugLoc(), In.Reg,
                                             In.SubReg, Carrier));
  } else {
    BuildMI(Pred, Pos, DebugLoc(), TII.get(TargetOpcode::IMPLICIT_DEF),
            Carrier);
    ++NumUndefinedInputs;
  }
}

void PhiLowerer::lower(MachineInstr &Phi, MachineBasicBlock::iterator Pos) {
  MachineBasicBlock &MBB = *Phi.getParent();
  Register Dst = Phi.getOperand(0).getReg();
  DebugLoc Loc = Phi.getDebugLoc();
  unsigned DebugNumber = Phi.peekDebugInstrNum();
  Inputs All = inputsOf(Phi);
  for (const MachineOperand &MO : Phi.operands())
    if (MO.isReg())
      Changed.insert(MO.getReg());
  Phi.eraseFromParent();
  ++NumLowered;

  if (none_of(All.List, [](const Input &In) { return In.Reg; })) {
    BuildMI(MBB, Pos, Loc, TII.get(TargetOpcode::IMPLICIT_DEF), Dst);
    return;
  }
  auto [Entry, IsNew] = Carriers.try_emplace(std::move(All));
  Register &Carrier = Entry->second;
  if (IsNew) {
    Carrier = MRI.cloneVirtualRegister(Dst);
    Unsupplied.push_back(&*Entry);
  } else {
    ++NumShared;
  }
  Changed.insert(Carrier);
  Copies.push_back(TII.createPHIDestinationCopy(MBB, Pos, Loc, Carrier, Dst));
  if (DebugNumber)
    MF.DebugPHIPositions.try_emplace(DebugNumber, &MBB, Carrier, 0);
}

Lowering PhiLowerer::run() {
  for (MachineBasicBlock &MBB : MF)
    if (!MBB.empty() && MBB.front().isPHI())
      for (auto Pos = MBB.SkipPHIsAndLabels(MBB.begin()); MBB.front().isPHI();)
        lower(MBB.front(), Pos);
  // These come second, since they may read the result of a PHI in their block.
  for (const auto &[All, Carrier] : make_pointee_range(Unsupplied))
    for (const Input &In : All.List)
      supply(Carrier, In, All);
  return {std::move(Copies), Changed.takeVector()};
}

Lowering lowerPhis(MachineFunction &MF) { return PhiLowerer(MF).run(); }

} // namespace regproof::engine
