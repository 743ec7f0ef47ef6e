#include "prover/lower/Moves.h"
#include "llvm/CodeGen/MachineInstr.h"

using namespace llvm;
using namespace regproof::oracle;
using namespace regproof::prover;

namespace regproof::prover {

static Carried take(Context &C, const MachineOperand &Use,
                    unsigned SubReg = 0) {
  if (!Use.isReg() || !Use.getReg()) {
    C.giveUp("malformed-move", "a copy has no register to read");
    return {C.Out.undefined(8)};
  }
  return C.Registers.carry(C.parts(Use.getReg(), C.TRI.composeSubRegIndices(
                                                     Use.getSubReg(), SubReg)),
                           Use.isUndef());
}

/// The parts of \p Def, after starting a new value there if it says so.
static RegisterParts open(Context &C, const MachineOperand &Def) {
  RegisterParts Parts = C.parts(Def.getReg(), Def.getSubReg());
  if (!Def.getSubReg() || Def.isUndef())
    C.Registers.renew(Def.getReg(), Parts);
  return Parts;
}

static void insert(Context &C, const MachineOperand &Def,
                   const MachineOperand &Index, const Carried &Bits) {
  if (!Index.isImm() || uint64_t(Index.getImm()) >= C.TRI.getNumSubRegIndices())
    return C.giveUp("malformed-move", "a sub-register index is none");
  C.Registers.copy(C.parts(Def.getReg(), C.TRI.composeSubRegIndices(
                                             Def.getSubReg(), Index.getImm())),
                   Bits);
}

void overwriteImplicitly(Context &C, ArrayRef<const MachineOperand *> Defs) {
  if (Defs.empty())
    return;
  const MachineInstr &MI = *C.Captured.Instrs[C.Current];
  auto IsOverwritten = [&](ArrayRef<RegisterPart> Parts) {
    return C.ImplicitDefsOverwrite ||
           (Parts.size() == 1 && Parts[0].In == Bank::General &&
            any_of(MI.defs(), [&](const MachineOperand &Def) {
              return Def.isReg() && Def.getReg() &&
                     C.parts(Def.getReg())[0].Cell == Parts[0].Cell;
            }));
  };
  // The address of a plain load only happens to share its register with the
  // result, and a later pass may widen that.
  bool LoadsLowBits =
      MI.mayLoad() && none_of(MI.defs(), [&](const MachineOperand &Def) {
        return Def.isReg() && Def.getReg() &&
               (Def.isTied() ||
                C.parts(Def.getReg(), Def.getSubReg())[0].Offset);
      });
  auto IsAddress = [&](const MachineOperand &MO) {
    return LoadsLowBits && MO.isUse() && !MO.isImplicit() && !MO.isTied();
  };
  RegisterParts Read;
  for (const MachineOperand &MO : MI.operands())
    if (MO.isReg() && MO.getReg() && MO.readsReg() && !IsAddress(MO))
      Read.append(C.Registers.withHidden(
          C.parts(MO.getReg(), MO.isUse() ? MO.getSubReg() : 0)));
  for (const MachineOperand *Def : Defs)
    if (RegisterParts Parts = C.parts(Def->getReg(), Def->getSubReg());
        IsOverwritten(Parts))
      C.Registers.forget(Parts, Read);
}

static void overwriteFrom(Context &C, const MachineInstr &MI, unsigned First) {
  SmallVector<const MachineOperand *> Defs;
  for (const MachineOperand &MO : drop_begin(MI.operands(), First))
    if (MO.isReg() && MO.isDef() && MO.getReg())
      Defs.push_back(&MO);
  overwriteImplicitly(C, Defs);
}

/// A general register holds the flags where the hardware puts them, and the
/// flags' cell holds them side by side.
static void convertFlags(Context &C, ArrayRef<RegisterPart> To, Carried &From) {
  if (To.size() != 1 || From.Hidden.size() != 1 ||
      To[0].In == From.Hidden[0].first)
    return;
  ArrayRef Positions = C.Bits.FlagPositions;
  Graph &G = C.Out.terms();
  SmallVector<prover::Value, 32> Bits;
  if (To[0].Width == Positions.size() && From.Bits.Width >= 32) {
    for (unsigned At : Positions)
      Bits.push_back(G.slice(From.Bits, At, 1));
  } else if (From.Bits.Width == Positions.size() && To[0].Width >= 32) {
    prover::Value Rest = C.Out.undefined(32);
    for (unsigned At : seq(32U))
      Bits.push_back(G.slice(Rest, At, 1));
    for (auto [Flag, At] : enumerate(Positions))
      Bits[At] = G.slice(From.Bits, Flag, 1);
  }
  if (!Bits.empty())
    From.Bits = G.concat(Bits);
}

/// A copy whose sides were assigned one register leaves all of it alone, and
/// the allocator may keep a wider value there.
static bool isErasedByRewriter(Context &C, const MachineInstr &MI) {
  const MachineOperand &Def = MI.getOperand(0), &Use = MI.getOperand(1);
  if (!MI.isCopy() || !Use.isReg() || Use.isUndef())
    return false;
  MCRegister To = C.Registers.assigned(Def.getReg(), Def.getSubReg());
  return To && (Def.getReg().isVirtual() || Use.getReg().isVirtual()) &&
         To == C.Registers.assigned(Use.getReg(), Use.getSubReg());
}

static void lowerSequence(Context &C, const MachineInstr &MI, unsigned First) {
  SmallVector<Carried> Inputs;
  for (unsigned I = First; I + 1 < MI.getNumExplicitOperands(); I += 2)
    Inputs.push_back(take(C, MI.getOperand(I)));
  const MachineOperand &Def = MI.getOperand(0);
  if (MI.isInsertSubreg()) {
    Carried Base = take(C, MI.getOperand(1));
    C.Registers.copy(open(C, Def), Base);
  } else {
    C.Registers.forget(C.Registers.withHidden(open(C, Def)));
  }
  for (auto [Index, Bits] : enumerate(Inputs))
    insert(C, Def, MI.getOperand(First + 2 * Index + 1), Bits);
}

bool lowerMove(Context &C) {
  const MachineInstr &MI = *C.Captured.Instrs[C.Current];
  Role Is = C.Code.Instrs[C.Current].Is;
  if (MI.getOpcode() == TargetOpcode::ARITH_FENCE ||
      C.Opcodes[MI.getOpcode()].IsFence)
    Is = Role::Copy;
  if (Is == Role::Other || MI.isInlineAsm())
    return false;
  // A header only sums its bundle up, and a PHI acts on the edges.
  if (Is == Role::Bundle || Is == Role::Phi)
    return true;
  if (MI.getNumOperands() < MI.getDesc().getNumOperands() ||
      (Is != Role::Kill &&
       (!MI.getOperand(0).isReg() || !MI.getOperand(0).isDef()))) {
    C.giveUp("malformed-move", "a copy lacks an operand");
    return true;
  }

  switch (Is) {
  case Role::Kill:
    // It emits nothing, so only between virtual registers does it move bits.
    if (MI.getNumExplicitOperands() < 2 || !MI.getOperand(0).isReg() ||
        !MI.getOperand(0).isDef() || !MI.getOperand(0).getReg().isVirtual()) {
      overwriteFrom(C, MI, 0);
      break;
    }
    [[fallthrough]];
  case Role::Copy:
  case Role::ExtractSubreg: {
    if (isErasedByRewriter(C, MI))
      break;
    Carried Bits =
        take(C, MI.getOperand(1),
             Is == Role::ExtractSubreg ? MI.getOperand(2).getImm() : 0);
    overwriteFrom(C, MI, 2);
    RegisterParts To = open(C, MI.getOperand(0));
    convertFlags(C, To, Bits);
    C.Registers.copy(To, Bits);
    break;
  }
  case Role::ImplicitDef: {
    overwriteFrom(C, MI, 1);
    C.Registers.forget(C.Registers.withHidden(open(C, MI.getOperand(0))));
    break;
  }
  case Role::RegSequence:
    lowerSequence(C, MI, 1);
    break;
  default:
    // INSERT_SUBREG and SUBREG_TO_REG end as a REG_SEQUENCE does.
    lowerSequence(C, MI, MI.getNumExplicitOperands() - 2);
  }
  return true;
}

void lowerParallelCopies(Context &C, InstrId First, InstrId End) {
  SmallVector<Carried> Inputs;
  for (InstrId I : seq(First, End))
    Inputs.push_back(take(C, C.turnTo(I).getOperand(1)));
  for (auto [I, Bits] : zip(seq(First, End), Inputs))
    C.Registers.copy(open(C, C.turnTo(I).getOperand(0)), Bits);
}

PhiInputs::PhiInputs(const Snapshot &Code) {
  for (auto [Id, I] : enumerate(Code.Instrs)) {
    if (I.Is != Role::Phi)
      continue;
    ArrayRef<Operand> Operands = Code.operands(Id);
    for (unsigned At = 1; At + 1 < Operands.size(); At += 2) {
      unsigned &First =
          ByEdge.try_emplace({Id, Operands[At + 1].Value}, At).first->second;
      auto Input = [&](unsigned Of) {
        const Operand &Op = Operands[Of];
        return std::tuple(Op.Value, Op.SubReg, bool(Op.IsUndef));
      };
      // Operand 0 is no input, and marks an edge that has two.
      if (Input(First) != Input(At))
        First = 0;
    }
  }
}

void PhiInputs::lower(Context &C, BlockId From, BlockId To) const {
  SmallVector<Carried> Inputs;
  const Block &Join = C.Code.Blocks[To];
  for (InstrId I = Join.Begin;
       I != Join.End && C.Code.Instrs[I].Is == Role::Phi; ++I) {
    const MachineInstr &Phi = C.turnTo(I);
    auto It = ByEdge.find({I, From});
    if (It == ByEdge.end() || !It->second)
      return C.giveUp("malformed-move", "a PHI has no one input for an edge");
    Inputs.push_back(take(C, Phi.getOperand(It->second)));
  }
  for (auto [Index, Bits] : enumerate(Inputs))
    C.Registers.copy(open(C, C.turnTo(Join.Begin + Index).getOperand(0)), Bits);
}

} // namespace regproof::prover
