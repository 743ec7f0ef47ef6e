#include "prover/lower/Registers.h"
#include "targets/Opcodes.h"
#include "targets/Registers.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/CodeGen/VirtRegMap.h"

using namespace llvm;
using namespace regproof::oracle;
using namespace regproof::prover;

namespace regproof::prover {

RegisterFile::RegisterFile(const MachineFunction &MF, const Snapshot &Code,
                           RegisterLayout &Bits, const VirtRegMap *Assignment,
                           Builder &Out)
    : MRI(MF.getRegInfo()), TRI(*MRI.getTargetRegisterInfo()), Bits(Bits),
      Assignment(Assignment), Out(Out),
      AllReserved(MRI.reservedRegsFrozen() ? MRI.getReservedRegs()
                                           : TRI.getReservedRegs(MF)),
      FirstCell(MRI.getNumVirtRegs(), NoId) {
  findUsedCells(MF, Code);
  for (const MCCFIInstruction &CFI : MF.getFrameInstructions())
    if (CFI.getOperation() == MCCFIInstruction::OpDefCfa ||
        CFI.getOperation() == MCCFIInstruction::OpDefCfaRegister)
      if (auto R = TRI.getLLVMRegNum(CFI.getRegister(), /*isEH=*/true))
        Watched.push_back(Bits.parts(*R).front().Cell);
}

/// Whether \p MI is a return that takes its address from memory, or from
/// another register.
static bool bypassesLink(const MachineInstr &MI) {
  const MCInstrDesc &Desc = MI.getDesc();
  const TargetRegisterInfo &TRI = *MI.getMF()->getSubtarget().getRegisterInfo();
  auto IsOther = [&](const MachineOperand &MO) {
    return MO.isReg() && MO.getReg().isPhysical() &&
           MO.getReg() != TRI.getRARegister() &&
           TRI.isInAllocatableClass(MO.getReg());
  };
  return !Desc.isCall() && Desc.isReturn() &&
         (Desc.mayLoad() || any_of(MI.explicit_operands(), IsOther));
}

static bool returnsWithoutLink(const MachineFunction &MF) {
  return any_of(MF, [](const MachineBasicBlock &MBB) {
    return any_of(MBB.instrs(), bypassesLink);
  });
}

void RegisterFile::findUsedCells(const MachineFunction &MF,
                                 const Snapshot &Code) {
  bool IsStrict = MF.getFunction().hasFnAttribute(Attribute::StrictFP);
  enum : uint8_t { Named = 1, Written = 2, Reserved = 4, InAssembly = 8 };
  SmallVector<uint8_t, 256> Use(Bits.cellWidths().size());
  // A callee with another convention may overwrite what this function must
  // keep.
  for (const uint32_t *Mask : Code.HasFrame
                                  ? targets::calleeMasks(MF)
                                  : SmallVector<const uint32_t *, 2>())
    for (Reg R : Code.CalleeSaved)
      if (MachineOperand::clobbersPhysReg(Mask, R.id()) && !AllReserved[R.id()])
        for (RegisterPart P : Bits.parts(R.id()))
          Use[P.Cell] = Named;
  auto Note = [&](const Operand &Op) {
    Register R = Op.reg().id();
    if (R.isVirtual())
      R = Assignment ? Register(Assignment->getPhys(R)) : Register();
    if (!R)
      return;
    const RegisterParts &Parts = Bits.parts(R);
    for (RegisterPart P : Parts) {
      // A tuple is reserved if any of its members is.
      bool IsReserved =
          AllReserved[Parts.size() == 1
                          ? R.id()
                          : Bits.registersIn(P.Cell).front().id()];
      Use[P.Cell] |=
          Named | (Op.IsDef ? Written : 0) | (IsReserved ? Reserved : 0);
    }
  };
  auto MustKeepAbove = [&](const Operand &Op, unsigned Width) {
    return any_of(Code.CalleeSaved, [&](Reg R) {
      return TRI.regsOverlap(R.id(), Op.reg().id()) &&
             width(Bits.parts(R.id())) > Width;
    });
  };
  // What clears the tops of all registers, absent ones too, names none of them.
  const targets::OpcodeTable Opcodes(MF);
  for (auto [Id, I] : enumerate(Code.Instrs))
    for (unsigned Kept = Opcodes[I.Opcode].KeepsLowBits;
         const Operand &Op : Code.operands(Id))
      if (!Kept || !Op.IsDef || MustKeepAbove(Op, Kept))
        Note(Op);

  // Assembly that asks for a reserved register gives it to the compiler, unless
  // that is the stack pointer.
  Register StackPointer = targets::stackPointerOf(MF);
  for (auto [Id, I] : enumerate(Code.Instrs))
    if (I.Is == Role::InlineAsm || I.Is == Role::InlineAsmBranch)
      for (const Operand &Op : Code.operands(Id))
        if (Op.reg().isPhysical() && !Op.IsImplicit && !Op.IsDef &&
            !(StackPointer && TRI.regsOverlap(Op.reg().id(), StackPointer)))
          for (RegisterPart P : Bits.parts(Op.reg().id()))
            Use[P.Cell] |= InAssembly;

  for (auto [Cell, How] : enumerate(Use)) {
    if (How && Bits.isLostInCalls(Cell)) {
      Clobberable.push_back(Cell);
      continue;
    }
    if (How && !(How & Reserved))
      Clobberable.push_back(Cell);
    if (MCRegister Widest = Bits.registersIn(Cell).front();
        How & Reserved && Bits.parts(Widest)[0].In == Bank::General &&
        !Bits.isZeroCell(Cell) &&
        !is_contained(Bits.registersIn(Cell), TRI.getProgramCounter()))
      Watched.push_back(Cell);
    if (is_contained(Watched, Cell) ||
        (IsStrict && How & Reserved &&
         Bits.parts(Bits.registersIn(Cell).front())[0].In == Bank::Other))
      OpenToCallees.push_back(Cell);
    if (How == (Named | Written | Reserved) && !Bits.isStatusCell(Cell) &&
        !Bits.isZeroCell(Cell))
      SeenByCalls.push_back({CellId(Cell), 0, Bits.cellWidths()[Cell]});
  }
  SeenByReturns = SeenByCalls;
  if (!Code.HasFrame)
    return;
  for (Reg R : Code.CalleeSaved) {
    const auto *Saved = find_if(Code.Saved, [&](SavedReg S) {
      return TRI.regsOverlap(S.Register.id(), R.id());
    });
    for (RegisterPart P : Bits.parts(R.id())) {
      if (!Use[P.Cell] || Use[P.Cell] == (Named | Written | Reserved))
        continue;
      // An unwinder finds a register that was never saved where it is.
      if (Saved == Code.Saved.end()) {
        SeenByCalls.push_back(P);
        if (P.Width == Bits.cellWidths()[P.Cell])
          Watched.push_back(P.Cell);
      }
      // Only a return address may go elsewhere than it came from.
      if (Saved == Code.Saved.end() || Saved->IsRestored ||
          R.id() != TRI.getRARegister() || !returnsWithoutLink(MF))
        SeenByReturns.push_back(P);
    }
  }
  for (auto *List : {&SeenByCalls, &SeenByReturns})
    sort(*List, [](RegisterPart A, RegisterPart B) { return A.Cell < B.Cell; });
}

RegisterParts RegisterFile::parts(Register R, unsigned SubReg, int Class) {
  RegisterParts Parts;
  unsigned Narrow = 0;
  if (R.isVirtual()) {
    const TargetRegisterClass *RC = MRI.getRegClassOrNull(R);
    if (!RC)
      return Parts;
    Narrow = Bits.narrowWidth(RC->getID());
    if (Assignment && Assignment->hasPhys(R)) {
      R = Assignment->getPhys(R);
    } else {
      CellId &First = FirstCell[Reg(R.id()).virtualIndex()];
      if (First == NoId) {
        First = Out.program().Cells.size();
        for (RegisterPart Element : Bits.elements(*RC))
          Out.addCell(Bits.cellWidths()[Element.Cell]);
      }
      Parts = Bits.parts(TRI, *RC, SubReg);
      for (RegisterPart &P : Parts)
        P.Cell += First;
    }
  }
  if (R.isPhysical())
    Parts = Bits.parts(SubReg ? TRI.getSubReg(R, SubReg) : R.asMCReg());

  if (Parts.size() != 1 || Parts[0].In == Bank::General)
    return Parts;
  if (unsigned Asked = Class < 0 ? 0 : Bits.askedWidth(Class))
    Narrow = Narrow ? std::min(Narrow, Asked) : Asked;
  if (Narrow) {
    // A half in ARM's `$s0` leaves `$s1` alone.
    if (Parts[0].Rest == Above::Kept)
      Parts[0].Extent = Parts[0].Width;
    Parts[0].Width = Narrow;
    Parts[0].Rest = Above::Undefined;
  }
  return Parts;
}

MCRegister RegisterFile::assigned(Register R, unsigned SubReg) const {
  MCRegister Whole = !R.isVirtual() ? R.asMCReg()
                     : Assignment   ? Assignment->getPhys(R)
                                    : MCRegister();
  return Whole && SubReg ? TRI.getSubReg(Whole, SubReg) : Whole;
}

unsigned RegisterFile::width(ArrayRef<RegisterPart> Parts) {
  unsigned Width = 0;
  for (RegisterPart P : Parts)
    Width += P.Width;
  return Width;
}

unsigned RegisterFile::extentOf(RegisterPart P) const {
  return P.Rest == Above::Kept ? P.Width
         : P.Extent            ? P.Extent
                               : Out.width(P.Cell);
}

RegisterParts RegisterFile::withHidden(RegisterParts Parts) const {
  for (RegisterPart &P : Parts)
    P.Width = extentOf(P);
  return Parts;
}

prover::Value RegisterFile::read(ArrayRef<RegisterPart> Parts, bool IsUndef) {
  SmallVector<Value, 4> Values;
  for (RegisterPart P : Parts)
    Values.push_back(Bits.isZeroCell(P.Cell) ? Out.terms().zero(P.Width)
                     : IsUndef ? Out.readUndefined(P.Cell, P.Offset, P.Width)
                               : Out.read(P.Cell, P.Offset, P.Width));
  return Out.terms().concat(Values);
}

Carried RegisterFile::carry(ArrayRef<RegisterPart> Parts, bool IsUndef) {
  Carried Result{read(Parts, IsUndef)};
  for (RegisterPart P : Parts) {
    Value Hidden;
    if (P.Rest == Above::Cleared ||
        (P.In == Bank::Mask && P.Width != Out.width(P.Cell)))
      Hidden = read(
          RegisterPart{P.Cell, P.Width, uint16_t(Out.width(P.Cell) - P.Width)},
          IsUndef);
    Result.Hidden.push_back({IsUndef ? Bank::Other : P.In, Hidden});
  }
  return Result;
}

/// \p Hidden goes above \p P if it fits there, else undefined bits do.
void RegisterFile::writePart(RegisterPart P, Value V, Value Hidden) {
  if (Bits.isZeroCell(P.Cell))
    return;
  unsigned Width = extentOf(P);
  if (unsigned Rest = Width - V.Width) {
    if (P.Rest != Above::Cleared || V.Width != P.Width || Hidden.Width != Rest)
      Hidden = Out.undefined(Rest);
    V = Out.terms().concat({V, Hidden});
  }
  Out.write(P.Cell, P.Offset, V);
}

/// The bits of \p V that fall into a part which starts \p At bits into it.
static prover::Value shareOf(Graph &G, prover::Value V, unsigned At,
                             RegisterPart P) {
  return At < V.Width
             ? G.slice(V, At, std::min<unsigned>(P.Width, V.Width - At))
             : prover::Value();
}

void RegisterFile::write(ArrayRef<RegisterPart> Parts, Value V, bool Clears) {
  for (unsigned At = 0; RegisterPart P : Parts) {
    Value Hidden;
    if (Clears && P.Rest == Above::Cleared)
      Hidden = Out.terms().zero(Out.width(P.Cell) - P.Width);
    Value Own = shareOf(Out.terms(), V, At, P);
    // An instruction clears the rest of a mask register, where a copy need not.
    if (Clears && P.In == Bank::Mask && Own.Width == P.Width &&
        P.Width != Out.width(P.Cell))
      Own = Out.terms().concat(
          {Own, Out.terms().zero(Out.width(P.Cell) - P.Width)});
    writePart(P, Own, Hidden);
    At += P.Width;
  }
}

void RegisterFile::copy(ArrayRef<RegisterPart> Parts, const Carried &From) {
  for (unsigned At = 0; auto [Index, P] : enumerate(Parts)) {
    Value Own = shareOf(Out.terms(), From.Bits, At, P), Hidden;
    if (Index < From.Hidden.size()) {
      auto [Source, Bits] = From.Hidden[Index];
      // A copy from another bank becomes an instruction. In SSA form a pass may
      // look through it, but selection relies on the zeros of a general
      // register.
      if (P.Rest == Above::Cleared && (Source == P.In || Source == Bank::Other))
        Hidden = Out.terms().keepZeros(Bits);
      else if (P.Rest == Above::Cleared &&
               (!MRI.isSSA() || P.In == Bank::General))
        Hidden = Out.terms().zero(Out.width(P.Cell) - P.Width);
      // Selection widens a mask by a copy, where it knows of zeros above it.
      else if (P.In == Bank::Mask && Source == Bank::Mask && Bits.Width &&
               Own.Width + Bits.Width == Out.width(P.Cell))
        Own = Out.terms().concat({Own, Out.terms().keepZeros(Bits)});
    }
    writePart(P, Own, Hidden);
    At += P.Width;
  }
}

void RegisterFile::forget(ArrayRef<RegisterPart> Parts,
                          ArrayRef<RegisterPart> Spared) {
  for (RegisterPart P : Parts) {
    const auto *Cut =
        find_if(Spared, [&](RegisterPart S) { return S.overlaps(P); });
    if (Cut == Spared.end()) {
      if (!Bits.isZeroCell(P.Cell))
        Out.write(P.Cell, P.Offset, Out.undefined(P.Width));
      continue;
    }
    uint16_t End = P.Offset + P.Width, CutEnd = Cut->Offset + Cut->Width;
    if (Cut->Offset > P.Offset)
      forget(RegisterPart{P.Cell, P.Offset, uint16_t(Cut->Offset - P.Offset)},
             Spared);
    if (CutEnd < End)
      forget(RegisterPart{P.Cell, CutEnd, uint16_t(End - CutEnd)}, Spared);
  }
}

prover::Value RegisterFile::unsure(Value Likely, ArrayRef<Value> Others) {
  SmallVector<Value, 2> Args{Likely};
  append_range(Args, Others);
  NodeId N =
      Out.add({.IsUnsure = true, .Payload = internLabel("unsure")}, Args);
  return Out.terms().value({N, 0, Likely.Width});
}

void RegisterFile::renew(Register R, ArrayRef<RegisterPart> Written) {
  if (!R.isVirtual() || Written.empty())
    return;
  if (Assignment && Assignment->hasPhys(R)) {
    // Where lanes are tracked, the others may hold another register.
    if (!MRI.shouldTrackSubRegLiveness(R))
      forget(parts(R), Written);
    return;
  }
  CellId First = FirstCell[Reg(R.id()).virtualIndex()];
  for (CellId C :
       seq<CellId>(First, First + Bits.elements(*MRI.getRegClass(R)).size()))
    if (none_of(Written, [&](RegisterPart P) {
          return P.Cell == C && extentOf(P) == Out.width(C);
        }))
      forget(RegisterPart{C, 0, uint16_t(Out.width(C))});
}

void RegisterFile::clobber(const uint32_t *Mask) {
  auto [Entry, IsNew] = Clobbers.try_emplace(Mask);
  // A mask may keep just a part of a cell, such as `$d8` or `$ah`.
  for (CellId C : IsNew ? ArrayRef(Clobberable) : ArrayRef<CellId>()) {
    SmallVector<std::pair<uint16_t, uint16_t>, 8> Kept{{Out.width(C), 0}};
    for (MCRegister R : Bits.registersIn(C))
      for (RegisterPart P : Bits.parts(R))
        if (P.Cell == C && !MachineOperand::clobbersPhysReg(Mask, R))
          Kept.emplace_back(P.Offset, P.Width);
    sort(Kept);
    for (uint16_t At = 0; auto [Offset, Width] : Kept) {
      if (Offset > At)
        Entry->second.push_back({C, At, uint16_t(Offset - At)});
      At = std::max<uint16_t>(At, Offset + Width);
    }
  }
  forget(Entry->second);
}

void RegisterFile::forgetLostInCalls() {
  for (CellId C : Clobberable)
    if (Bits.isLostInCalls(C))
      forget(RegisterPart{C, 0, uint16_t(Out.width(C))});
}

MCRegister RegisterFile::link() const {
  MCRegister R = TRI.getRARegister();
  return R != TRI.getProgramCounter() && TRI.isInAllocatableClass(R)
             ? R
             : MCRegister();
}

void RegisterFile::observeExit(bool HasFrame) {
  SmallVector<RegisterPart> Seen = SeenByReturns;
  if (RegisterPart Link = link() ? Bits.parts(link()).front() : RegisterPart();
      HasFrame && link() &&
      none_of(Seen, [&](RegisterPart P) { return P.overlaps(Link); }))
    Seen.insert(partition_point(
                    Seen, [&](RegisterPart P) { return P.Cell < Link.Cell; }),
                Link);
  for (RegisterPart P : Seen)
    Out.observe(P.Cell, P.Offset, P.Width);
}

void RegisterFile::observe(const MachineInstr &MI, bool HasFrame) {
  bool Returns = MI.getDesc().isReturn();
  if (Returns && MI.defs().empty() && !bypassesLink(MI))
    return observeExit(HasFrame);
  // A return that pops registers does not hand back what they held.
  RegisterParts Popped;
  for (const MachineOperand &MO : MI.explicit_operands())
    if (Returns && MO.isReg() && MO.isDef() && !MO.isTied())
      Popped.append(parts(MO.getReg()));
  for (RegisterPart P : Returns ? SeenByReturns : SeenByCalls)
    if (none_of(Popped, [&](RegisterPart Q) { return P.overlaps(Q); }))
      Out.observe(P.Cell, P.Offset, P.Width);
}

} // namespace regproof::prover
