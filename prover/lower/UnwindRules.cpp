#include "prover/lower/UnwindRules.h"
#include "compat/Assembly.h"
#include "llvm/MC/MCDwarf.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;

namespace regproof::prover {

static CellId cellOf(const Context &C, MCRegister R) {
  return C.Bits.parts(R).empty() ? NoId : C.Bits.parts(R).front().Cell;
}

/// Darwin's compact tables take the frame pointer to point at the top of the
/// frame, and the saved registers to lie just below that, whatever the CFI
/// says.
static bool isCompact(const Context &C, const UnwindRule &Rule) {
  int64_t Word = C.Bits.PointerWidth / 8;
  if (Rule.Base == C.Stack.StackPointer)
    return Rule.Saved.empty() || !C.Bits.UnwindsInOrder;
  int64_t Lowest =
      -int64_t(C.Stack.ReturnAddressSize + Word * Rule.Saved.size());
  return Rule.Offset == 2 * Word &&
         all_of(Rule.Saved, [&](UnwindRule::SavedCell Saved) {
           return Saved.Cell == Rule.Base ? Saved.Offset == -2 * Word
                                          : Saved.Offset >= Lowest;
         });
}

static UnwindRule ruleOf(Context &C, InstrId From,
                         const targets::CfiState &State) {
  auto CellOf = [&](unsigned Number) {
    auto R = C.TRI.getLLVMRegNum(Number, /*isEH=*/true);
    return R ? cellOf(C, *R) : NoId;
  };
  UnwindRule Rule{From, CellOf(State.Base), State.Offset};
  auto Others = State.Saved;
  for (Reg R : C.Code.CalleeSaved)
    for (RegisterPart P : C.Bits.parts(R.id())) {
      auto IsOwn = [&](auto Saved) { return CellOf(Saved.first) == P.Cell; };
      erase_if(Others, IsOwn);
      if (const auto *Place = find_if(State.Saved, IsOwn);
          Place != State.Saved.end())
        Rule.Saved.push_back({P.Cell, P.Width, Place->second});
      else if (C.MF.getRegInfo().isPhysRegModified(R.id(),
                                                   /*SkipNoReturnDef=*/true))
        Rule.OmitsSaved = true;
    }
  // The assembler divides by this.
  int64_t Unit = compat::asmInfo(C.MF.getTarget()).getCalleeSaveStackSlotSize();
  if (any_of(Rule.Saved, [&](auto &Saved) { return Saved.Offset % Unit; }) ||
      State.IsPartial || Rule.Base == NoId ||
      Others != C.Directives->initial().Saved)
    C.Stack.Refusal = "the CFI has a directive that is not modelled";
  if (C.MF.getTarget().getTargetTriple().isOSDarwin() && !isCompact(C, Rule))
    C.Stack.Refusal = "compact unwind tables would describe another frame";
  return Rule;
}

/// Whether the CFI must be true as \p MI starts. The directives for an
/// instruction follow it, so they lag until the next one that is emitted.
static bool mustHoldAt(const Context &C, const MachineInstr &MI,
                       bool IsAsynchronous) {
  if ((MI.getDesc().isCall() && !MI.getDesc().isReturn()) || MI.isInlineAsm())
    return true;
  const MachineInstr *Real = &MI;
  while (Real && Real->isMetaInstruction() &&
         (Real == &MI || !Real->isCFIInstruction()))
    Real = Real->getPrevNode();
  if (!IsAsynchronous || !Real || Real->isCFIInstruction())
    return false;
  return Real == &MI ||
         !(Real->getFlags() &
               (MachineInstr::FrameSetup | MachineInstr::FrameDestroy) ||
           Real->modifiesRegister(C.StackPointer, &C.TRI) ||
           Real->modifiesRegister(C.TRI.getFrameRegister(C.MF), &C.TRI));
}

static UnwindRule ruleOf(Context &C, const targets::PrologueTable &Table) {
  UnwindRule Rule{0, cellOf(C, Table.Base), -Table.Offset};
  for (Reg R : C.Code.CalleeSaved) {
    const auto *Place = find_if(
        Table.Saved, [&](auto Saved) { return Saved.first.id() == R.id(); });
    if (Place == Table.Saved.end()) {
      Rule.OmitsSaved |=
          C.MF.getRegInfo().isPhysRegModified(R.id(), /*SkipNoReturnDef=*/true);
      continue;
    }
    for (int64_t Offset = Place->second; RegisterPart P : C.Bits.parts(R.id()))
      Rule.Saved.push_back(
          {P.Cell, P.Width, std::exchange(Offset, Offset + P.Width / 8)});
  }
  std::ranges::sort(Rule.Saved, {}, &UnwindRule::SavedCell::Cell);
  return Rule;
}

/// Whether the directives name the saved registers from the lowest upwards and
/// without a gap, but for the frame pointer.
static bool savesAscend(const Context &C) {
  SmallVector<int64_t> Offsets;
  for (const MachineInstr *MI : C.Captured.Instrs)
    if (const MCCFIInstruction *CFI = targets::directiveOf(*MI);
        CFI && CFI->getOperation() == MCCFIInstruction::OpOffset &&
        int64_t(CFI->getRegister()) !=
            C.TRI.getDwarfRegNum(C.TRI.getFrameRegister(C.MF), /*isEH=*/true))
      Offsets.push_back(CFI->getOffset());
  return all_of(
      zip(Offsets, drop_begin(Offsets, !Offsets.empty())), [&](auto Pair) {
        return std::get<1>(Pair) - std::get<0>(Pair) == C.Bits.PointerWidth / 8;
      });
}

/// The pass that mends the tables tells prologue and epilogue by their flags.
static bool flagsDirectives(const Context &C) {
  return all_of(C.Captured.Instrs, [&](const MachineInstr *MI) {
    const MCCFIInstruction *CFI = targets::directiveOf(*MI);
    if (!CFI)
      return true;
    bool SetsUp = MI->getFlag(MachineInstr::FrameSetup);
    return SetsUp != MI->getFlag(MachineInstr::FrameDestroy) &&
           CFI->getOperation() != (SetsUp ? MCCFIInstruction::OpRestore
                                          : MCCFIInstruction::OpOffset);
  });
}

static void findSavedWrites(Context &C) {
  BitVector IsSaved(C.TRI.getNumRegs());
  for (Reg R : C.Code.CalleeSaved)
    for (MCRegAliasIterator Alias(R.id(), &C.TRI, /*IncludeSelf=*/true);
         Alias.isValid(); ++Alias)
      IsSaved.set(Register(*Alias).id());
  for (auto [Id, MI] : enumerate(C.Captured.Instrs))
    if (!MI->isMetaInstruction() && !MI->isReturn() &&
        C.Opcodes[MI->getOpcode()].Signing == targets::RegionEdge::None &&
        any_of(MI->all_defs(), [&](const MachineOperand &Def) {
          return Def.getReg().isPhysical() && IsSaved[Def.getReg().id()];
        }))
      C.Stack.SavedWrites.push_back(Id);
}

void markForUnwinding(Context &C) {
  const UnwindRule *Rule = C.Stack.ruleAt(C.Current);
  const MachineInstr *Previous = C.Captured.Instrs[C.Current]->getPrevNode();
  if (binary_search(C.Stack.SavedWrites, C.Current) ||
      (Rule && !C.Stack.UnwindsByPrologue &&
       (Rule->From == C.Current || !Previous ||
        Previous->modifiesRegister(C.StackPointer, &C.TRI))))
    C.Out.add({.Kind = Op::Constant});
}

void describeUnwinding(Context &C) {
  FrameRules &Stack = C.Stack;
  const Function &F = C.MF.getFunction();
  Stack.FramePointer = cellOf(C, C.TRI.getFrameRegister(C.MF));
  Stack.FramePointerWrite = writeLabel(Stack.FramePointer);
  if (MCRegister Link = C.Registers.link())
    Stack.Link = cellOf(C, Link);
  Stack.AboveRecord =
      C.Bits.PointsAboveRecord ? 2 * C.Bits.PointerWidth / 8 : 0;
  auto AnyCall = [&](auto Test) {
    return any_of(C.Captured.Instrs, [&](const MachineInstr *MI) {
      return MI->getDesc().isCall() && !MI->getDesc().isReturn() && Test(*MI);
    });
  };
  // LLVM goes by a note on the frame, which the pass may have changed.
  Stack.ChainsFrames = C.MF.getTarget().Options.DisableFramePointerElim(C.MF) ||
                       (F.getFnAttribute("frame-pointer")
                            .getValueAsString()
                            .starts_with("non-leaf") &&
                        AnyCall([](auto &) { return true; }));
  if (Stack.FramePointer != Stack.StackPointer &&
      AnyCall([&](const MachineInstr &MI) {
        return MI.modifiesRegister(C.TRI.getFrameRegister(C.MF), &C.TRI);
      }))
    Stack.Refusal = "a callee may overwrite the frame pointer";
  if (!F.needsUnwindTableEntry())
    return;
  ExceptionHandling Kind =
      compat::asmInfo(C.MF.getTarget()).getExceptionHandlingType();
  Stack.UnwindsByPrologue = Kind == ExceptionHandling::ARM;
  if (Stack.UnwindsByPrologue) {
    if (auto Table = targets::Description::of(C.MF).prologueTable(C.MF))
      Stack.Unwinding.push_back(ruleOf(C, *Table));
    else
      Stack.Refusal =
          "it is not known what the unwind tables make of the prologue";
  }
  if (Kind != ExceptionHandling::DwarfCFI)
    return;
  // Signing has no directive of its own yet.
  if (any_of(C.MF.getFrameInstructions(), [](const MCCFIInstruction &CFI) {
        return CFI.getOperation() == MCCFIInstruction::OpRestoreState ||
               CFI.getOperation() == MCCFIInstruction::OpNegateRAState;
      }))
    Stack.Refusal = "the CFI has a directive that is not modelled";
  if (!C.Directives)
    C.Directives.emplace(C.MF);

  if (!C.Directives->edgesAgree())
    Stack.Refusal = "two paths meet with different CFI";
  if (C.MF.getTarget().Options.EnableCFIFixup && !flagsDirectives(C))
    Stack.Refusal =
        "a directive is not marked as of the prologue or an epilogue";
  // Without a frame pointer, they also take the pushes to come first.
  if (C.Bits.UnwindsInOrder &&
      (!savesAscend(C) ||
       (Stack.FramePointer == Stack.StackPointer && !C.Code.Saved.empty())))
    Stack.Refusal =
        "compact unwind tables would find the registers in another order";
  bool IsAsynchronous = F.getUWTableKind() == UWTableKind::Async;
  if (IsAsynchronous)
    findSavedWrites(C);
  const auto *Next = C.Captured.Instrs.data();
  std::optional<targets::CfiState> Last;
  // Terse CFI describes the prologue only at its end, and no epilogue.
  bool IsTerse =
      (F.hasMinSize() && C.Bits.ShortensCfi) || C.Bits.UnwindsInOrder;
  const MachineBasicBlock *InEpilogue = nullptr;
  C.Directives->forEach([&](const MachineInstr &MI,
                            const targets::CfiState &State) {
    if (MI.isDebugInstr())
      return;
    bool Holds =
        mustHoldAt(C, MI,
                   IsAsynchronous && MI.getParent() != InEpilogue &&
                       !(IsTerse && MI.getFlag(MachineInstr::FrameSetup)));
    if (IsTerse && MI.getFlag(MachineInstr::FrameDestroy))
      InEpilogue = MI.getParent();
    if (Holds ? Last == State : !Last)
      return;
    Next = std::find(Next, C.Captured.Instrs.data() + C.Captured.Instrs.size(),
                     &MI);
    InstrId From = Next - C.Captured.Instrs.data();
    Stack.Unwinding.push_back(Holds ? ruleOf(C, From, State)
                                    : UnwindRule{From});
    Last = Holds ? std::optional(State) : std::nullopt;
  });
}

} // namespace regproof::prover
