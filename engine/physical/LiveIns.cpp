// Units decide what is live. They cannot spell it, since $eax and $rax have the
// same ones, so the registers that the reads name are carried along.

#include "engine/physical/LiveIns.h"
#include "engine/physical/LiveUnits.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"

using namespace llvm;

namespace regproof::engine {
namespace {

/// What holds at the top of a block.
struct BlockEntry {
  BitVector Needed, Provided;
  /// The registers of the reads behind Needed.
  BitVector Names;
};

class LiveInSolver {
public:
  explicit LiveInSolver(MachineFunction &MF)
      : MF(MF), TRI(*MF.getSubtarget().getRegisterInfo()), Live(MF),
        Reserved(reservedUnits(MF)),
        Entries(MF.getNumBlockIDs(),
                {Live.units(), Live.units(), BitVector(TRI.getNumRegs())}) {}

  void run();

private:
  using Worklist = SetVector<MachineBasicBlock *>;

  BlockEntry &entry(const MachineBasicBlock &MBB) {
    return Entries[MBB.getNumber()];
  }
  void findNeeded(const MachineBasicBlock &MBB, Worklist &Work);
  void findProvided(const MachineBasicBlock &MBB, Worklist &Work);
  /// The names at the top of \p MBB, each before its sub-registers.
  SmallVector<MCRegister> widestFirst(const MachineBasicBlock &MBB);
  void completeEntryList();
  void writeList(MachineBasicBlock &MBB);

  MachineFunction &MF;
  const TargetRegisterInfo &TRI;
  LiveUnits Live;
  BitVector Reserved;
  /// By block number.
  std::vector<BlockEntry> Entries;
};

} // namespace

/// Adds \p From to \p To. \returns whether that grew.
static bool grow(BitVector &To, const BitVector &From) {
  bool Grows = From.test(To);
  To |= From;
  return Grows;
}

void LiveInSolver::findNeeded(const MachineBasicBlock &MBB, Worklist &Work) {
  BitVector Names(TRI.getNumRegs());
  auto AddEdge = [&](const MachineBasicBlock *Succ) {
    Live.add(entry(*Succ).Needed);
    Names |= entry(*Succ).Names;
  };
  Live.clear();
  for_each(MBB.successors(), AddEdge);

  for (const MachineInstr &MI : reverse(MBB)) {
    for (const MachineBasicBlock *Succ : MBB.successors())
      if (leavesAt(MI, *Succ))
        AddEdge(Succ);
    if (MI.isReturn()) {
      // What follows a conditional return sees none of its effects.
      BitVector Otherwise = Live.units();
      Live.addRestored();
      for (const CalleeSavedInfo &Saved :
           MF.getFrameInfo().getCalleeSavedInfo())
        Names.set(MCRegister(Saved.getReg()).id());
      Live.removeWritten(MI);
      Live.add(Otherwise);
    } else {
      Live.removeWritten(MI);
    }
    for (unsigned Name : Names.set_bits())
      if (!Live.overlaps(Name))
        Names.reset(Name);
    Live.addRead(MI);
    forEachBundleOperand(MI, [&](const MachineOperand &MO) {
      if (isPhysical(MO) && MO.isUse() && MO.readsReg())
        Names.set(MO.getReg().id());
    });
  }

  bool HasMoreNames = grow(entry(MBB).Names, Names);
  if (grow(entry(MBB).Needed, Live.units()) || HasMoreNames)
    Work.insert(MBB.pred_begin(), MBB.pred_end());
}

void LiveInSolver::findProvided(const MachineBasicBlock &MBB, Worklist &Work) {
  auto Provide = [&](MachineBasicBlock *Succ) {
    if (grow(entry(*Succ).Provided, Live.units()))
      Work.insert(Succ);
  };
  Live.assign(entry(MBB).Provided);
  for (const MachineInstr &MI : MBB) {
    if (!MI.isReturn())
      Live.removeWritten(MI);
    forEachBundleOperand(MI, [&](const MachineOperand &MO) {
      if (isPhysical(MO) && MO.isDef())
        Live.add(MO.getReg());
    });
    for (MachineBasicBlock *Succ : MBB.successors())
      if (leavesAt(MI, *Succ))
        Provide(Succ);
  }
  for_each(MBB.successors(), Provide);
}

SmallVector<MCRegister>
LiveInSolver::widestFirst(const MachineBasicBlock &MBB) {
  SmallVector<MCRegister> Names(entry(MBB).Names.set_bits());
  sort(Names, [&](MCRegister A, MCRegister B) {
    return std::pair(range_size(TRI.subregs(A)), A.id()) >
           std::pair(range_size(TRI.subregs(B)), B.id());
  });
  return Names;
}

/// A register of which the function defines no part can only be the caller's.
void LiveInSolver::completeEntryList() {
  MachineBasicBlock &MBB = MF.front();
  Live.clear();
  Live.addListed(MBB);
  for (MCRegister Name : widestFirst(MBB)) {
    bool IsMissing = !Live.overlaps(Name);
    forEachUnit(TRI, Name, [&](unsigned Unit) {
      IsMissing &= entry(MBB).Needed[Unit] && !Reserved[Unit];
    });
    if (IsMissing) {
      MBB.addLiveIn(Name);
      Live.add(Name);
    }
  }
}

void LiveInSolver::writeList(MachineBasicBlock &MBB) {
  BitVector Units = entry(MBB).Needed;
  Units &= entry(MBB).Provided;
  Units.reset(Reserved);
  BitVector Unlisted = Units;
  MBB.clearLiveIns();
  for (bool WholeOnly : {true, false})
    for (MCRegister Name : widestFirst(MBB)) {
      LaneBitmask Lanes;
      bool IsWhole = true, IsNew = false;
      for (MCRegUnitMaskIterator It(Name, &TRI); It.isValid(); ++It) {
        auto Unit = static_cast<unsigned>((*It).first);
        IsWhole &= Units[Unit];
        IsNew |= Unlisted[Unit];
        if (Units[Unit])
          Lanes |= (*It).second;
      }
      if (!IsNew || (WholeOnly && !IsWhole))
        continue;
      MBB.addLiveIn(Name, IsWhole ? LaneBitmask::getAll() : Lanes);
      forEachUnit(TRI, Name, [&](unsigned Unit) { Unlisted.reset(Unit); });
    }
  MBB.sortUniqueLiveIns();
}

void LiveInSolver::run() {
  Worklist Work;
  for (MachineBasicBlock &MBB : MF)
    Work.insert(&MBB);
  while (!Work.empty())
    findNeeded(*Work.pop_back_val(), Work);

  completeEntryList();
  for (MachineBasicBlock &MBB : reverse(MF)) {
    Live.clear();
    if (MBB.isEntryBlock() || MBB.isEHPad())
      Live.addListed(MBB);
    else if (MBB.pred_empty())
      Live.assign(entry(MBB).Needed);
    entry(MBB).Provided = Live.units();
    Work.insert(&MBB);
  }
  while (!Work.empty())
    findProvided(*Work.pop_back_val(), Work);

  for (MachineBasicBlock &MBB : drop_begin(MF))
    writeList(MBB);
}

void recomputeLiveIns(MachineFunction &MF) {
  if (!MF.empty())
    LiveInSolver(MF).run();
}

} // namespace regproof::engine
