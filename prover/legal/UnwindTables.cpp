// Whether the unwind tables follow the code, or will once LLVM has mended them.

#include "compat/Assembly.h"
#include "prover/legal/Checks.h"
#include "targets/Description.h"
#include "targets/Registers.h"
#include "targets/generic/Checks.h"
#include "targets/generic/Unwind.h"
#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/TargetInstrInfo.h"

using namespace llvm;

namespace regproof::prover {

using targets::CfiState, targets::UnwindTables;

constexpr LegalityRule TablesStray{"unwind-tables", Policy::Doubtful,
                                   "in the order of the code, the CFI says "
                                   "something else than along the edges",
                                   true, /*LapsesAtLayout=*/true};
constexpr LegalityRule TablesStayAstray{TablesStray.Name, Policy::Doubtful,
                                        TablesStray.Clause, true};
constexpr LegalityRule AwaitsFixer{
    .Name = TablesStray.Name,
    .Is = Policy::Passing,
    .Clause = "no pass has made the CFI follow the order of the code",
    .MendedBy = "cfi-fixup"};
constexpr LegalityRule AwaitsInserter{.Name = AwaitsFixer.Name,
                                      .Is = AwaitsFixer.Is,
                                      .Clause = AwaitsFixer.Clause,
                                      .MendedBy = "cfi-instr-inserter"};
constexpr LegalityRule TablesFollow{TablesStray.Name, Policy::Kept,
                                    TablesStray.Clause, true};
constexpr LegalityRule FixerMisled{
    TablesStray.Name, Policy::Doubtful,
    "the pass that mends the CFI would misjudge whether a block has a frame"};
constexpr LegalityRule UnsavedWrite{
    TablesStray.Name, Policy::Doubtful,
    "a register is written where the CFI says that it is the caller's"};
constexpr LegalityRule Lags{
    TablesStray.Name, Policy::Doubtful,
    "an instruction runs before the CFI has caught up with the stack", false,
    /*LapsesAtLayout=*/true};

constexpr LegalityRule UnseenPush{TablesStray.Name, Policy::Doubtful,
                                  "an instruction pushes without CFI, where "
                                  "that counts from the stack pointer"};
constexpr LegalityRule OddPrologue{
    TablesStray.Name, Policy::Doubtful,
    "the unwind tables may misread an instruction of the prologue"};
constexpr LegalityRule PrologueChanged{
    "sequence-changed", Policy::Fixed,
    "the prologue no longer gives the same unwind tables", false,
    /*LapsesAtLayout=*/true};

/// For tables that are made from the prologue. LLVM reads it even where it
/// writes none.
static void checkPrologue(Inspection &In) {
  hash_code Hash = 0;
  if (std::optional<targets::PrologueTable> Table =
          In.Target.prologueTable(In.MF)) {
    if (!In.MF.getFunction().needsUnwindTableEntry())
      return;
    Hash = hash_combine(Table->Base.id(), Table->Offset);
    for (auto [R, Offset] : Table->Saved)
      Hash = hash_combine(Hash, R.id(), Offset);
  } else {
    In.raise({OddPrologue});
    for (const MachineBasicBlock &MBB : In.MF)
      for (const MachineInstr &MI : MBB.instrs())
        if (MI.getFlag(MachineInstr::FrameSetup) && !MI.isMetaInstruction())
          Hash = hash_combine(
              Hash, targets::spellingOf(In, MI),
              count_if(MI.all_uses(), std::mem_fn(&MachineOperand::isUndef)));
  }
  In.raise({PrologueChanged, nullptr, Hash});
}

static bool hasDirective(const MachineBasicBlock &MBB,
                         MachineInstr::MIFlag Flag) {
  return any_of(MBB.instrs(), [&](const MachineInstr &MI) {
    return MI.isCFIInstruction() && MI.getFlag(Flag);
  });
}

/// `cfi-fixup` knows two states: that of the entry, and that after the last
/// directive which is flagged as of the prologue. It takes a flagged directive
/// of an epilogue to lead back to the first, and mends only the blocks below
/// the prologue's. Returns whether it would get all right.
static bool checkMendable(Inspection &In, const UnwindTables &Tables) {
  const MachineInstr *Last = nullptr;
  std::optional<CfiState> Framed;
  Tables.forEach([&](const MachineInstr &MI, const CfiState &State) {
    if (MI.isCFIInstruction() && MI.getFlag(MachineInstr::FrameSetup)) {
      Last = &MI;
      Framed = Tables.after(MI, State);
    }
  });
  bool IsBelow = false, IsMendable = true;
  for (const MachineBasicBlock &MBB : In.MF) {
    bool HasPrologue = Last && Last->getParent() == &MBB;
    if (const std::optional<CfiState> &Start = Tables.onEntry(MBB)) {
      bool StartsFramed = *Start != Tables.initial();
      bool EndsFramed = (StartsFramed || HasPrologue) &&
                        !hasDirective(MBB, MachineInstr::FrameDestroy);
      if ((StartsFramed && !IsBelow) ||
          any_of(MBB.successors(), [&](const MachineBasicBlock *Next) {
            return Tables.onEntry(*Next) !=
                   (EndsFramed ? Framed : Tables.initial());
          })) {
        In.raise({FixerMisled});
        IsMendable = false;
      }
    }
    IsBelow |= HasPrologue;
  }
  return IsMendable;
}

/// With asynchronous tables, an unwinder may look at any moment.
static void checkWritesAreSaved(Inspection &In, const UnwindTables &Tables) {
  ArrayRef Saved = In.MF.getFrameInfo().getCalleeSavedInfo();
  Tables.forEach([&](const MachineInstr &MI, const CfiState &State) {
    if (State.Saved.size() >= Tables.initial().Saved.size() + Saved.size() ||
        MI.isMetaInstruction() || MI.isReturn() ||
        In.factsOf(MI).Signing != targets::RegionEdge::None)
      return;
    // LLVM sets the frame pointer before it names the saved one.
    if (MI.getFlag(MachineInstr::FrameSetup) &&
        MI.modifiesRegister(In.TRI.getFrameRegister(In.MF), &In.TRI))
      return;
    for (const CalleeSavedInfo &Own : Saved)
      if (MI.modifiesRegister(Own.getReg(), &In.TRI) &&
          !is_contained(
              make_first_range(State.Saved),
              unsigned(In.TRI.getDwarfRegNum(Own.getReg(), /*isEH=*/true))))
        In.raise({UnsavedWrite, &MI});
  });
}

/// The model keeps a directive in order with the stack's changes, but lets
/// plain instructions come between them. While there are call sequences, only
/// pushes have their directives, and a copy may yet vanish.
static void checkLags(Inspection &In, const UnwindTables &Tables) {
  bool IsEarly = any_of(In.MF, [&](const MachineBasicBlock &MBB) {
    return any_of(MBB, [&](auto &MI) { return In.TII.isFrameInstr(MI); });
  });
  Register StackPointer = targets::stackPointerOf(In.MF);
  // The last write to the base that no directive has followed, and how many
  // instructions have.
  const MachineInstr *Write = nullptr;
  unsigned Since = 0;
  auto Settle = [&](bool Counts) {
    if (Write && Counts && Since)
      In.raise({Lags, Write, 0, Since});
    Write = nullptr;
  };
  Tables.forEach([&](const MachineInstr &MI, const CfiState &State) {
    if (MI.isCFIInstruction()) {
      CfiState Next = Tables.after(MI, State);
      if (Next.Base != State.Base || Next.Offset != State.Offset)
        Settle(true);
    } else if (!MI.isMetaInstruction() && !MI.isBundle() &&
               !(IsEarly && MI.isCopyLike())) {
      ++Since;
      auto Base = In.TRI.getLLVMRegNum(State.Base, /*isEH=*/true);
      if (Base && MI.modifiesRegister(*Base, &In.TRI)) {
        Write = !IsEarly || In.factsOf(MI).Pushes ? &MI : nullptr;
        Since = 0;
      }
      // Where a call pushes, LLVM never says that a pop has restored a
      // register.
      if (!Tables.initial().Offset && Base && Register(*Base) == StackPointer &&
          any_of(State.Saved,
                 [&](auto Saved) { return Saved.second < -State.Offset; }))
        In.raise({Lags, &MI});
    }
    if (MI.getNextNode())
      return;
    // The next block may have the directive. Most calls need none.
    ++Since;
    Settle(Write && !MI.getParent()->succ_empty() && !Write->isCall() &&
           !Write->isInlineAsm());
  });
}

/// The printer describes the push only if the function has no frame pointer.
static void checkOwnAddresses(Inspection &In, const UnwindTables &Tables) {
  if (In.TRI.getFrameRegister(In.MF) != targets::stackPointerOf(In.MF))
    Tables.forEach([&](const MachineInstr &MI, const CfiState &State) {
      if (State.Base == State.StackPointer && In.factsOf(MI).FindsOwnAddress)
        In.raise({UnseenPush, &MI});
    });
}

/// The model enters a landing pad at its label, but a directive acts on the
/// text.
static void checkPads(Inspection &In, const UnwindTables &Tables) {
  for (const MachineBasicBlock &MBB : In.MF)
    for (auto MI = MBB.begin();
         MBB.isEHPad() && MI != MBB.end() && !MI->isEHLabel(); ++MI)
      if (MI->isCFIInstruction() && !Tables.restates(*MI) &&
          !MBB.isEHFuncletEntry())
        In.raise({targets::NotModelled, &*MI, 0, 1,
                  "CFI above the label of a landing pad"});
}

void inspectUnwindTables(Inspection &In) {
  const TargetMachine &TM = In.MF.getTarget();
  ExceptionHandling Kind = compat::asmInfo(TM).getExceptionHandlingType();
  if (Kind == ExceptionHandling::ARM)
    checkPrologue(In);
  if (In.MF.getFrameInstructions().empty())
    return;
  UnwindTables Tables(In.MF);
  bool AreRead = In.MF.getFunction().needsUnwindTableEntry() &&
                 Kind == ExceptionHandling::DwarfCFI;
  bool Agree = Tables.agree();
  bool HasFixer =
      AreRead && !In.Registers.MendsCfi && TM.Options.EnableCFIFixup;
  bool IsMendable = HasFixer && checkMendable(In, Tables);
  if (AreRead && !Agree && (In.Registers.MendsCfi || HasFixer))
    In.raise({HasFixer ? AwaitsFixer : AwaitsInserter});
  if (AreRead && !Agree && !In.Registers.MendsCfi && !IsMendable)
    In.raise({TablesStayAstray});
  if (AreRead && In.MF.getFunction().getUWTableKind() == UWTableKind::Async) {
    checkWritesAreSaved(In, Tables);
    checkLags(In, Tables);
    checkOwnAddresses(In, Tables);
  }
  checkPads(In, Tables);
  if (AreRead && In.Registers.UnwindsInOrder && Tables.numRestating())
    In.raise({targets::NotModelled, nullptr, 0, 1,
              "a repeated directive in compact unwind tables"});
  // For a larger frame, compact tables point into the prologue's bytes.
  constexpr uint64_t MostDescribed = 255 * 4;
  if (AreRead && In.Registers.UnwindsInOrder &&
      In.MF.getFrameInfo().getStackSize() >= MostDescribed &&
      In.TRI.getFrameRegister(In.MF) == targets::stackPointerOf(In.MF))
    In.raise({targets::NotModelled, nullptr, 0, 1,
              "unwind tables that read its code"});
  if (!Tables.numRestating())
    return;
  // The model leaves these out, so a pass that touches them must get all right.
  if (Agree)
    In.raise({TablesFollow});
  else
    In.raise({TablesStray, nullptr, Tables.digestOfRestating()});
}

} // namespace regproof::prover
