// Flags and reads of virtual registers.

#include "oracle/rules/Rules.h"
#include "oracle/snapshot/Printer.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace regproof::oracle {

constexpr Rule WrongKill{FaultKind::KillFlag, "virtual-kill"};
constexpr Rule WrongDead{FaultKind::DeadFlag, "virtual-dead"};
constexpr Rule NoDef{FaultKind::UndefinedRead, "virtual-no-def"};
constexpr Rule NoLaneDef{FaultKind::UndefinedRead, "virtual-no-lane-def"};

/// Whether the value that is live just after the operands of \p M is read.
/// \p Seen is that value's segment.
static bool outlives(const ValueSegment *Seen, const Mention &M) {
  return Seen && Seen->End > M.At.with(Slot::Dead);
}

static Fault describeFlag(const Snapshot &S, const Mention &M,
                          ArrayRef<Access> All) {
  return {formatv("{0} is marked {1}, but its value is read later",
                  printReg(S, M.Op->reg(), M.Op->SubReg),
                  M.Op->IsDef ? "dead" : "killed"),
          {M.Ref},
          {M.Op->reg()},
          findRead(S, All, M.Block, M.At.with(Slot::Dead))};
}

/// A kill ends the whole register, whichever lanes its operand names. It is
/// true if the same instruction starts a new value.
static void judgeKill(Reference &Truth, const Mention &M, FaultList &Faults) {
  Reg R = M.Op->reg();
  const ValueSegment *Seen = segmentBefore(Truth.mainRange(R), M.At);
  if (outlives(Seen, M) && Seen->Begin.position() != M.At.position())
    Faults.add(WrongKill, [&] {
      return describeFlag(Truth.code(), M, Truth.mainAccesses(R));
    });
}

/// A dead flag speaks only of the lanes that its operand writes, and not of
/// those that the instruction also defines without the flag.
static void judgeDead(Reference &Truth, const Mention &M, FaultList &Faults) {
  const Snapshot &S = Truth.code();
  Reg R = M.Op->reg();
  if (!outlives(segmentAt(Truth.mainRange(R), M.At), M))
    return;

  Lanes Dead = S.lanes(*M.Op);
  for (const Mention &Other : Truth.mentions(R))
    if (Other.Op->IsDef && !Other.Op->IsDead &&
        Other.At.position() == M.At.position())
      Dead &= ~S.lanes(*Other.Op);
  if (!Dead)
    return;
  if (!M.Op->SubReg && Dead == S.lanes(R))
    return Faults.add(
        WrongDead, [&] { return describeFlag(S, M, Truth.mainAccesses(R)); });

  for (Lanes Part : Truth.splitByDefs(R, Dead)) {
    Accesses All = Truth.laneAccesses(R, Part);
    if (outlives(segmentAt(Truth.solve(All), M.At), M))
      Faults.add(WrongDead, [&] { return describeFlag(S, M, All); });
  }
}

/// Where lanes are tracked, some def must reach some lane of each read.
static void judgeLaneReads(Reference &Truth, Reg R, FaultList &Faults) {
  const Snapshot &S = Truth.code();
  for (OperandRef Read : Truth.readsOfUndefinedLanes(R))
    Faults.add(NoLaneDef, [&] {
      return Fault{
          printReg(S, R, S.operands(Read.Parent)[Read.Index].SubReg) +
              " is read without 'undef', but no def of these lanes reaches it",
          {Read},
          {R}};
    });
}

static Fault describeNoDef(const Reference &Truth, Reg R) {
  const Snapshot &S = Truth.code();
  Witness Shown =
      *findRead(S, Truth.mainAccesses(R), 0, Slot::blockBegin(S, 0));
  const Operand &Op = S.operands(Shown.Read.Parent)[Shown.Read.Index];
  return {formatv(Op.IsDef ? "the def of {1} has no 'undef' and so reads {0}, "
                             "which a path from the entry never defines"
                           : "{1} is read without 'undef', but a path from the "
                             "entry never defines {0}",
                  printReg(S, R), printReg(S, R, Op.SubReg)),
          {Shown.Read},
          {.Register = R, .From = Slot::blockBegin(S, 0)},
          Shown};
}

/// Until selection is finalized, a later part of it may still define a register
/// that has no def at all, as x86 does the base of position-independent code.
static bool awaitsDef(const Reference &Truth, Reg R) {
  const Snapshot &S = Truth.code();
  return S.IsSelecting && S.VirtRegs[R.virtualIndex()].Class != NoId &&
         none_of(Truth.mentions(R),
                 [](const Mention &M) { return M.Op->IsDef; });
}

void judgeVirtRegs(Reference &Truth, FaultList &Faults) {
  for (Reg R : Truth.neededAtEntry())
    if (!awaitsDef(Truth, R))
      Faults.add(NoDef, [&] { return describeNoDef(Truth, R); });

  for (Reg R : Truth.registers()) {
    for (const Mention &M : Truth.mentions(R))
      if (M.Op->IsDead)
        judgeDead(Truth, M, Faults);
      else if (M.Op->IsKill && !M.Op->IsUndef && !M.Op->IsInternalRead &&
               !M.isPhiInput())
        judgeKill(Truth, M, Faults);
    if (Truth.code().VirtRegs[R.virtualIndex()].TracksLanes)
      judgeLaneReads(Truth, R, Faults);
  }
}

} // namespace regproof::oracle
