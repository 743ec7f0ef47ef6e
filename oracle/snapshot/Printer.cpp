#include "oracle/snapshot/Printer.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace regproof::oracle {

static std::string virtRegName(const Snapshot &S, unsigned Index) {
  return S.VirtRegNames.empty() ? utostr(Index) : S.VirtRegNames[Index];
}

std::string printReg(const Snapshot &S, Reg R, unsigned SubReg) {
  std::string Text = R.isVirtual() ? "%" + virtRegName(S, R.virtualIndex())
                     : R           ? "$" + S.Machine->info(R).Name
                                   : "$noreg";
  if (SubReg)
    Text += "." + S.Machine->SubRegs[SubReg].Name.str();
  return Text;
}

std::string printBlock(const Snapshot &S, BlockId B) {
  return "%bb." + itostr(S.Blocks[B].Number);
}

std::string printLanes(const Snapshot &S, Reg R, Lanes L) {
  L &= S.lanes(R);
  if (L == S.lanes(R))
    return printReg(S, R);
  SmallVector<std::string> Parts;
  while (L) {
    unsigned Widest = 0;
    Lanes WidestLanes;
    for (auto [Index, Sub] : enumerate(S.Machine->SubRegs))
      if (!(Sub.Covers & ~L) &&
          popcount(Sub.Covers.mask()) > popcount(WidestLanes.mask())) {
        Widest = Index;
        WidestLanes = Sub.Covers;
      }
    if (!Widest) {
      Parts.push_back(formatv("{0}:{1:x}", printReg(S, R), L.mask()));
      break;
    }
    Parts.push_back(printReg(S, R, Widest));
    L &= ~WidestLanes;
  }
  return join(Parts, ", ");
}

std::string printUnits(const Snapshot &S, UnitSet Units) {
  SmallVector<std::string> Parts;
  while (true) {
    const PhysRegDesc *Widest = nullptr;
    for (const PhysRegDesc &Info : S.Machine->PhysRegs)
      // Tuples such as `$x0_x1` read worse than their members.
      if (!Info.Units.empty() && (Info.AllUnits - Units).empty() &&
          (Info.Units.size() == 1 || !StringRef(Info.Name).contains('_')) &&
          (!Widest || Info.Units.size() > Widest->Units.size()))
        Widest = &Info;
    if (!Widest)
      break;
    Parts.push_back("$" + Widest->Name);
    Units -= Widest->AllUnits;
  }
  // Two registers may share a unit that neither consists of.
  const auto Owner = find_if(S.Machine->PhysRegs, [&](const PhysRegDesc &Info) {
    return (Units - Info.AllUnits).empty();
  });
  if (Parts.empty() && !Units.empty() && Owner != S.Machine->PhysRegs.end())
    Parts.push_back("a part of $" + Owner->Name);
  return join(Parts, ", ");
}

static std::string printRegOperand(const Snapshot &S, const Operand &Op,
                                   bool IsResult) {
  std::string Text;
  auto Flag = [&](bool IsSet, const char *Name) {
    if (IsSet)
      Text += Name;
  };
  Flag(Op.IsImplicit, Op.IsDef ? "implicit-def " : "implicit ");
  Flag(Op.IsDef && !Op.IsImplicit && !IsResult, "def ");
  Flag(Op.IsInternalRead, "internal ");
  Flag(Op.IsDead, "dead ");
  Flag(Op.IsKill, "killed ");
  Flag(Op.IsUndef, "undef ");
  Flag(Op.IsEarlyClobber, "early-clobber ");
  Text += printReg(S, Op.reg(), Op.SubReg);
  if (IsResult && Op.reg().isVirtual())
    if (unsigned Class = S.VirtRegs[Op.reg().virtualIndex()].Class;
        Class != NoId)
      Text += ":" + S.Machine->RegClasses[Class].Name;
  return Text;
}

static std::string printOperand(const Snapshot &S, const Operand &Op, Role Is) {
  switch (Op.Kind) {
  case OperandKind::Register:
    return printRegOperand(S, Op, /*IsResult=*/false);
  case OperandKind::Immediate:
    if (is_contained({Role::InsertSubreg, Role::ExtractSubreg,
                      Role::RegSequence, Role::SubregToReg},
                     Is) &&
        Op.Value > 0 && size_t(Op.Value) < S.Machine->SubRegs.size())
      return "%subreg." + S.Machine->SubRegs[Op.Value].Name.str();
    return itostr(Op.Value);
  case OperandKind::Block:
    return Op.Value == NoId ? "%bb.-1" : printBlock(S, Op.Value);
  case OperandKind::FrameIndex:
    return Op.Value < 0 ? "%fixed-stack(" + itostr(Op.Value) + ")"
                        : "%stack." + itostr(Op.Value);
  case OperandKind::RegMask:
    return S.Masks[Op.Value]->Name;
  case OperandKind::Symbol:
    return S.Symbols[Op.Value];
  }
  llvm_unreachable("unknown operand kind");
}

static void append(MarkedText &Line, StringRef Separator, StringRef Text,
                   bool IsMarked) {
  Line.Text += Separator;
  if (IsMarked && !Line.MarkEnd)
    Line.MarkBegin = Line.Text.size();
  Line.Text += Text;
  if (IsMarked)
    Line.MarkEnd = Line.Text.size();
}

MarkedText printInstr(const Snapshot &S, OperandRef At) {
  const Instr &I = S.Instrs[At.Parent];
  ArrayRef<Operand> Ops = S.operands(At.Parent);
  MarkedText Line;
  unsigned Results = 0;
  for (;
       Results != Ops.size() && Ops[Results].IsDef && !Ops[Results].IsImplicit;
       ++Results)
    append(Line, Results ? ", " : "",
           printRegOperand(S, Ops[Results], /*IsResult=*/true),
           Results == At.Index);
  append(Line, Results ? " = " : "", S.Machine->OpcodeNames[I.Opcode], false);
  for (unsigned Index : seq<unsigned>(Results, Ops.size()))
    append(Line, Index == Results ? " " : ", ",
           printOperand(S, Ops[Index], I.Is), Index == At.Index);
  return Line;
}

MarkedText printLiveIns(const Snapshot &S, BlockId B, const UnitSet &Marked) {
  MarkedText Line{"liveins:"};
  for (auto [Index, In] : enumerate(S.Blocks[B].LiveIns)) {
    std::string Text = printReg(S, In.Register);
    if (In.Covers != Lanes::all())
      Text += formatv(":{0:x}", In.Covers.mask());
    append(Line, Index ? ", " : " ", Text,
           !(S.Machine->units(In.Register) & Marked).empty());
  }
  return Line;
}

} // namespace regproof::oracle
