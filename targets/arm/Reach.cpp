// Whether each short branch and each use of a constant or a jump table reaches
// its target. Until the pool lies among the code, only the short forms that
// come with it count.

#include "targets/arm/ARM.h"
#include "targets/generic/Checks.h"
#include "llvm/CodeGen/MachineConstantPool.h"
#include "llvm/CodeGen/MachineJumpTableInfo.h"
#include "llvm/CodeGen/TargetInstrInfo.h"

using namespace llvm;

namespace regproof::targets::arm {

constexpr LegalityRule OutOfReach{
    "out-of-reach", Policy::Unmodelled,
    "a branch or a load may not reach its target"};
constexpr LegalityRule AwaitsMending{
    OutOfReach.Name, Policy::Doubtful,
    "more branches than before fall short of their targets"};
constexpr LegalityRule LostData{
    OutOfReach.Name, Policy::Kept,
    "the constants or a jump table no longer lie among the code", true};

namespace {
/// In bytes, from the program counter as the instruction reads it.
struct ReachRow {
  StringLiteral Patterns;
  int Back, Ahead;
};
} // namespace

constexpr ReachRow Reaches[] = {
    {"tCBZ tCBNZ", 0, 126},
    {"t2WLS", 0, 4094},
    {"t2LE t2LEUpdate", 4094, 0},
    {"tBcc", 256, 254},
    {"tB", 2048, 2046},
    {"t2Bcc", 1 << 20, (1 << 20) - 2},
    {"tLDRpci tLEApcrel*", 0, 1020},
    {"VLDRH", 510, 510},
    {"VLDR[SD] LEApcrel*", 1020, 1020},
    {"t2LDR*pci t2LEApcrel* LDRcp LDRi12", 4095, 4095},
};

/// Whether \p Table has the entries that \p User expects.
static bool suits(const Inspection &In, const MachineInstr &Table,
                  const MachineInstr &User) {
  StringRef Name = In.TII.getName(User.getOpcode());
  return !User.getDesc().isBranch() ||
         In.TII.getName(Table.getOpcode())
             .ends_with(Name.contains("TBB")   ? "TBB"
                        : Name.contains("TBH") ? "TBH"
                        : Name == "t2BR_JT"    ? "INSTS"
                                               : "ADDRS");
}

static ArrayRef<MachineBasicBlock *> targetsOf(const MachineInstr &Table) {
  return Table.getMF()
      ->getJumpTableInfo()
      ->getJumpTables()[Table.getOperand(1).getIndex()]
      .MBBs;
}

static unsigned entrySize(const Inspection &In, const MachineInstr &Table) {
  StringRef Name = In.TII.getName(Table.getOpcode());
  return Name.ends_with("TBB") ? 1 : Name.ends_with("TBH") ? 2 : 4;
}

static int64_t emittedSize(const Inspection &In, const MachineInstr &Table) {
  return alignTo(entrySize(In, Table) * targetsOf(Table).size(), 2);
}

/// A table branch finds its table just behind itself, and each entry counts
/// halfwords from its label.
static bool reachesAll(const Inspection &In, const MachineInstr &Branch,
                       const MachineInstr &Table,
                       const DenseMap<const void *, int64_t> &Places) {
  if (!In.TII.getName(Branch.getOpcode()).starts_with("t2TB"))
    return true;
  int64_t From = Places.at(&Branch) + 4;
  unsigned Bytes = entrySize(In, Table);
  return Branch.getOperand(3).isIdenticalTo(Table.getOperand(0)) &&
         In.physical(Branch.getOperand(0)) == In.TRI.getProgramCounter() &&
         Table.getParent()->getAlignment() <= Align(2) &&
         !nextEmitted(Branch) && &Table.getParent()->front() == &Table &&
         Branch.getParent()->isLayoutSuccessor(Table.getParent()) &&
         all_of(targetsOf(Table), [&](const MachineBasicBlock *To) {
           return isUIntN(8 * Bytes + 1, Places.lookup(To) - From);
         });
}

static void checkReach(Inspection &In) {
  // Thumb1 has only short branches, and a late pass mends those that fall
  // short.
  bool IsMended = !In.Target.provides(In.MF, "+thumb2") &&
                  none_of(In.MF, [&](const MachineBasicBlock &MBB) {
                    return !MBB.empty() && In.factsOf(MBB.front()).IsData;
                  });
  bool IsThumb = In.Target.provides(In.MF, "+thumb-mode");
  // The padding is known only as far as the function itself is aligned, and the
  // size of assembly or of a shortened table is only a bound.
  int64_t ExactUpTo = INT64_MAX;
  DenseMap<const void *, int64_t> Places;
  DenseMap<int64_t, const MachineInstr *> Entries, Tables;
  DenseSet<int64_t> Labels;
  int64_t At = 0;
  for (const MachineBasicBlock &MBB : In.MF) {
    Align Known =
        std::max(ExactUpTo == INT64_MAX ? In.MF.getAlignment() : Align(),
                 Align(IsThumb ? 2 : 4));
    At = alignTo(At, std::min(MBB.getAlignment(), Known));
    Places[&MBB] = At +=
        std::max<int64_t>(MBB.getAlignment().value() - Known.value(), 0);
    for (const MachineInstr &MI : MBB.instrs()) {
      Places[&MI] = At;
      At += MI.isBundle() ? 0 : In.TII.getInstSizeInBytes(MI);
      if (MI.isInlineAsm())
        ExactUpTo = std::min(ExactUpTo, Places[&MI]);
      if (!In.factsOf(MI).IsData)
        continue;
      bool IsTable = MI.getOperand(1).isJTI();
      int64_t Excess =
          IsTable ? MI.getOperand(2).getImm() - emittedSize(In, MI) : 0;
      if (Excess < 0)
        In.raise({OutOfReach, &MI});
      if (Excess > 0)
        ExactUpTo = std::min(ExactUpTo, Places[&MI]);
      int64_t Label =
          IsTable ? MI.getOperand(1).getIndex() : MI.getOperand(0).getImm();
      In.raise({LostData, &MI, uint64_t(IsTable ? Label + 1 : 0)});
      // Constants and tables take their labels from one series.
      if (!(IsTable ? Tables : Entries).try_emplace(Label, &MI).second ||
          !Labels.insert(MI.getOperand(0).getImm()).second)
        In.raise({OutOfReach, &MI});
      if (!MI.getOperand(1).isCPI())
        continue;
      if (const MachineConstantPoolEntry *Entry = poolEntryAt(MI.getOperand(1));
          !Entry ||
          Entry->getSizeInBytes(In.MF.getDataLayout()) !=
              MI.getOperand(2).getImm() ||
          commonAlignment(MBB.getAlignment(), Places[&MI] - Places[&MBB]) <
              Entry->getAlign())
        In.raise({OutOfReach, &MI});
    }
  }

  for (const MachineBasicBlock &MBB : In.MF)
    for (const MachineInstr &MI : MBB.instrs())
      for (const MachineOperand &MO : MI.explicit_operands()) {
        bool IsPlaced = (MO.isCPI() || MO.isJTI()) &&
                        (!(Entries.empty() && Tables.empty()) ||
                         In.TII.getName(MI.getOpcode()).starts_with("t2TB"));
        if (In.factsOf(MI).IsData || !(MO.isMBB() || IsPlaced) || MI.isPHI())
          continue;
        const MachineInstr *Data =
            IsPlaced ? (MO.isJTI() ? Tables : Entries).lookup(MO.getIndex())
                     : nullptr;
        if (IsPlaced &&
            (!Data || (MO.isJTI() && !(suits(In, *Data, MI) &&
                                       reachesAll(In, MI, *Data, Places)))))
          return In.raise({OutOfReach, &MI});
        const auto *Row = find_if(Reaches, [&](const ReachRow &R) {
          return matches(In.TII.getName(MI.getOpcode()), R.Patterns);
        });
        if (Row == std::end(Reaches) && (MO.isMBB() || MI.getDesc().isBranch()))
          continue;
        int64_t From = Places[&MI] + (IsThumb ? 4 : 8);
        int64_t Distance = IsPlaced ? Places[Data] - alignDown(From, 4)
                                    : Places[MO.getMBB()] - From;
        // Then the program counter may be rounded down by any halfword.
        int Slack = IsPlaced && IsThumb && Places[&MI] > ExactUpTo ? 2 : 0;
        if (Row == std::end(Reaches) || Distance + Slack > Row->Ahead ||
            Slack - Distance > Row->Back)
          In.raise(
              {MO.isMBB() && IsMended && Row->Back ? AwaitsMending : OutOfReach,
               &MI});
      }
}

/// A table of branches has four bytes for each, and the short tables stand for
/// such a one.
void addTableMeanings(MeaningTable &T) {
  T.add("t2LEApcrelJT", [](SymbolicInstr &I) {
    if (I.isPredicated() || !I.operand(1)->isJTI())
      return false;
    I.out(0, I.in(1, 32));
    return true;
  });
  for (bool IsShort : {false, true})
    T.add(IsShort ? "t2TBB_JT t2TBH_JT" : "t2BR_JT", [=](SymbolicInstr &I) {
      if (!I.operand(2)->isJTI())
        return false;
      Bits Index = I.in(1, 32), Table = I.in(2, 32);
      I.jump(IsShort ? I.compute(BitOp::Add, Table,
                                 I.shift(ShiftKind::Left, Index, 2))
                     : I.in(0, 32),
             I.concat({Index, Table}));
      return true;
    });
}

void describeReach(StringRef Name, OpcodeFacts &Facts) {
  if (matches(Name, "CONSTPOOL_ENTRY JUMPTABLE_* tCBZ tCBNZ tB tBcc t2WLS t2LE "
                    "t2LEUpdate t2TB?_JT"))
    Facts.FunctionChecks.push_back(checkReach);
}

} // namespace regproof::targets::arm
