#include "execute/Rebuild.h"
#include "oracle/snapshot/Printer.h"
#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/VirtRegMap.h"

using namespace llvm;
using namespace regproof::oracle;

namespace regproof::execute {

Surroundings::Surroundings(const MachineFunction &MF,
                           const VirtRegMap *Assignment)
    : Subtarget(&MF.getSubtarget()) {
  const MachineFrameInfo &Frame = MF.getFrameInfo();
  for (int I : seq(Frame.getObjectIndexBegin(), Frame.getObjectIndexEnd()))
    if (!Frame.isDeadObjectIndex(I))
      Stack.push_back({I, I < 0 ? Frame.getObjectOffset(I) : 0,
                       Frame.getObjectSize(I),
                       Frame.getObjectAlign(I).value()});
  if (Assignment)
    for (unsigned Index : seq(MF.getRegInfo().getNumVirtRegs()))
      Assigned.push_back(Assignment->getPhys(Register::index2VirtReg(Index)));
}

Processor Surroundings::processor() const {
  return {Subtarget->getTargetTriple(), Subtarget->getCPU().str(),
          Subtarget->getFeatureString().str()};
}

/// The global that a symbol such as `target-flags(x) @g + 4` names, if it has a
/// plain name.
static StringRef globalOf(StringRef Symbol) {
  return Symbol.split('@').second.take_while(
      [](char C) { return isAlnum(C) || C == '_' || C == '.'; });
}

/// Turns \p Op into what the MIR parser reads.
static Error respell(Operand &Op, Snapshot &S, const Surroundings &Around,
                     MirFunctions &Result) {
  Op.IsKill = Op.IsDead = false;
  if (Op.reg().isVirtual() && !Around.Assigned.empty())
    if (MCRegister R = Around.Assigned[Op.reg().virtualIndex()]) {
      if (unsigned SubReg = std::exchange(Op.SubReg, 0))
        R = Around.Subtarget->getRegisterInfo()->getSubReg(R, SubReg);
      Op.Value = R.id();
      Op.IsUndef &= !Op.IsDef;
    }
  if (Op.Kind == OperandKind::Symbol) {
    StringRef Name = globalOf(S.Symbols[Op.Value]);
    if (Name.empty() || isDigit(Name.front()))
      return createStringError("it needs " + S.Symbols[Op.Value]);
    if (!is_contained(Result.Globals, Name))
      Result.Globals.push_back(Name.str());
  } else if (Op.Kind == OperandKind::FrameIndex && Op.Value < 0) {
    S.Symbols.push_back("%fixed-stack." + itostr(-Op.Value));
    Op = {.Value = int64_t(S.Symbols.size() - 1), .Kind = OperandKind::Symbol};
  }
  return Error::success();
}

static void printStack(const Surroundings &Around, raw_ostream &OS) {
  for (bool Fixed : {true, false}) {
    OS << (Fixed ? "fixedStack: [" : "stack: [");
    ListSeparator Comma;
    for (const Surroundings::StackObject &Object : Around.Stack)
      if (Fixed == (Object.Index < 0))
        OS << Comma << "{ id: " << std::abs(Object.Index)
           << ", offset: " << Object.Offset
           << ", size: " << std::max<int64_t>(Object.Size, 1)
           << ", alignment: " << Object.Alignment << " }";
    OS << "]\n";
  }
}

/// The fast allocator does not spill a register whose last def is an
/// IMPLICIT_DEF, even of one lane. Keeping that lane is as good a value as any.
static bool undefinesOneLane(const Snapshot &S, InstrId I) {
  return S.Instrs[I].Is == Role::ImplicitDef && !S.operands(I).empty() &&
         S.operands(I)[0].SubReg && !S.operands(I)[0].IsUndef;
}

static void printCode(const Snapshot &S, BlockId B, raw_ostream &OS) {
  const Block &Own = S.Blocks[B];
  OS << "  bb." << Own.Number << ":\n    successors: ";
  interleaveComma(Own.Succs, OS,
                  [&](BlockId Succ) { OS << printBlock(S, Succ); });
  OS << "\n    liveins: ";
  interleaveComma(Own.LiveIns, OS,
                  [&](LiveIn In) { OS << printReg(S, In.Register); });
  OS << '\n';
  // The members of a bundle run one after another.
  for (InstrId I : Own.instrs())
    if (S.Instrs[I].Is != Role::Bundle && !undefinesOneLane(S, I) &&
        S.Machine->OpcodeNames[S.Instrs[I].Opcode] != "CFI_INSTRUCTION")
      OS << "    " << printInstr(S, {I}).Text << '\n';
}

Expected<MirFunctions> rebuild(const Snapshot &Code,
                               const Surroundings &Around) {
  MirFunctions Result{.Count = 1, .HaveFrames = Code.HasFrame};
  Snapshot S = Code;
  for (const Instr &I : S.Instrs) {
    StringRef Name = S.Machine->OpcodeNames[I.Opcode];
    // Input under test gets no way to ask anything of the system.
    if (I.IsCall || I.Is == Role::InlineAsm || I.Is == Role::InlineAsmBranch ||
        Name.starts_with("SYS") || Name == "INT" || Name.ends_with("SVC"))
      return createStringError("it calls other code");
    if (Name == "CFI_INSTRUCTION")
      continue;
    for (Operand &Op :
         MutableArrayRef(S.Operands).slice(I.FirstOperand, I.NumOperands)) {
      Op.IsInternalRead = false;
      if (Error E = respell(Op, S, Around, Result))
        return E;
    }
  }

  raw_string_ostream OS(Result.Text);
  OS << "---\nname: f0\nregisters: [";
  ListSeparator Comma;
  BitVector Used(S.VirtRegs.size());
  for (const Operand &Op : S.Operands)
    if (Op.reg().isVirtual() &&
        S.VirtRegs[Op.reg().virtualIndex()].Class != NoId)
      Used.set(Op.reg().virtualIndex());
  Result.AreAllocated = Used.none();
  for (unsigned Index : Used.set_bits())
    OS << Comma << "{ id: " << Index
       << ", class: " << S.Machine->RegClasses[S.VirtRegs[Index].Class].Name
       << " }";
  OS << "]\n";
  printStack(Around, OS);
  OS << "body: |\n";
  for (BlockId B : S.blocks())
    printCode(S, B, OS);
  OS << "...\n";
  return Result;
}

} // namespace regproof::execute
