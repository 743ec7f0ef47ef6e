// The two halves of a symbol's address.
//
// `%lo` is some number, and `%hi` is the address less that, so a pass may fold
// the low half into an access. But the linker may relax the pair, and then
// drops the `LUI` and gives each reader of `%lo` another base. So that base
// must come straight from an `LUI` of its symbol, which nothing else may read.
//
// The same holds for an `AUIPC` and the `%pcrel_lo` of its label. The halves of
// other relocations only have names.

#include "targets/generic/Checks.h"
#include "targets/riscv/RISCV.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include <map>

using namespace llvm;

namespace regproof::targets::riscv {

constexpr LegalityRule PartedHalves{
    "broken-sequence", Policy::Untrue,
    "one half of an address is used without the other"};

constexpr StringLiteral High = "riscv-hi", Low = "riscv-lo",
                        NearHigh = "riscv-pcrel-hi", NearLow = "riscv-pcrel-lo";

namespace {
/// A pseudo-instruction that becomes an `AUIPC` with a flag, and a sum or a
/// load.
struct RelativeRow {
  StringLiteral Pseudo, Flag;
  bool Loads;
};
} // namespace

constexpr RelativeRow Relatives[] = {
    {"PseudoLLA", NearHigh, false},
    {"PseudoLGA", "riscv-got-hi", true},
    {"PseudoLA_TLS_IE", "riscv-tls-got-hi", true},
    {"PseudoLA_TLS_GD", "riscv-tls-gd-hi", false}};

static bool isData(const MachineOperand &MO) {
  return MO.isGlobal() || MO.isCPI() || MO.isJTI();
}

static unsigned flagNamed(const MachineOperand &MO, StringRef Name) {
  for (auto [Flag, Spelled] :
       MO.getParent()
           ->getMF()
           ->getSubtarget()
           .getInstrInfo()
           ->getSerializableDirectMachineOperandTargetFlags())
    if (Name == Spelled)
      return Flag;
  llvm_unreachable("every release has these flags");
}

static bool isHalf(const MachineOperand &MO, StringRef Name) {
  return isData(MO) && MO.getTargetFlags() == flagNamed(MO, Name);
}

static bool isNearLow(const MachineOperand &MO) {
  return MO.isMCSymbol() && MO.getTargetFlags() == flagNamed(MO, NearLow);
}

bool isLowHalf(const MachineOperand &MO) {
  return isHalf(MO, Low) || isNearLow(MO);
}

/// The row for the flag of \p MO, if that is the operand of a labelled `AUIPC`.
static const RelativeRow *relativeOf(const MachineOperand &MO) {
  if (!MO.getParent()->getPreInstrSymbol() || !isSymbolic(MO))
    return nullptr;
  const RelativeRow *Row = find_if(Relatives, [&](const RelativeRow &R) {
    return MO.getTargetFlags() == flagNamed(MO, R.Flag);
  });
  return Row == std::end(Relatives) ? nullptr : Row;
}

/// The address that operand 1 has under the flag of \p Row.
static Bits relativeAddress(SymbolicInstr &I, const RelativeRow &Row) {
  return I.symbol(1, Row.Flag == NearHigh ? 0
                                          : flagNamed(*I.operand(1), Row.Flag));
}

static Bits nearLowHalf(SymbolicInstr &I, const MCSymbol &Label,
                        int64_t Offset) {
  // A label that was made for an object file has no name.
  return I.place(formatv(
      "pcrel_lo {0} {1} {2}", Label.getName(),
      Label.getName().empty() ? static_cast<const void *>(&Label) : nullptr,
      Offset));
}

/// What `LUI` makes of the symbol in operand \p At, and `ADDI` of \p Base and
/// that.
static Bits upperHalf(SymbolicInstr &I, unsigned At) {
  const MachineOperand &MO = *I.operand(At);
  if (isHalf(MO, High))
    return I.compute(BitOp::Sub, I.symbol(At, 0),
                     I.symbol(At, flagNamed(MO, Low)));
  return I.opaque("upper half", I.in(At, I.PointerWidth), I.PointerWidth);
}
Bits addLowerHalf(SymbolicInstr &I, Bits Base, unsigned At) {
  if (const MachineOperand &MO = *I.operand(At); isNearLow(MO))
    return I.compute(BitOp::Add, Base,
                     nearLowHalf(I, *MO.getMCSymbol(), MO.getOffset()));
  Bits Half = I.in(At, I.PointerWidth);
  return isLowHalf(*I.operand(At))
             ? I.compute(BitOp::Add, Base, Half)
             : I.opaque("lower half", {Base, Half}, I.PointerWidth);
}

void addAddressMeanings(MeaningTable &T) {
  T.Entries["LUI"] = [OfNumber = T.Entries["LUI"]](SymbolicInstr &I) {
    if (!isData(*I.operand(1)))
      return OfNumber(I);
    I.out(0, upperHalf(I, 1));
    return true;
  };
  T.Entries["ADDI"] = [OfNumber = T.Entries["ADDI"]](SymbolicInstr &I) {
    if (!isData(*I.operand(2)) && !isNearLow(*I.operand(2)))
      return OfNumber(I);
    I.out(0, addLowerHalf(I, I.in(1, I.PointerWidth), 2));
    return true;
  };
  T.add("PseudoMovAddr", [](SymbolicInstr &I) {
    if (!isData(*I.operand(1)) || !isData(*I.operand(2)))
      return false;
    I.out(0, addLowerHalf(I, upperHalf(I, 1), 2));
    return true;
  });
  T.add("AUIPC", [](SymbolicInstr &I) {
    const RelativeRow *Row = relativeOf(*I.operand(1));
    if (Row)
      I.out(0, I.compute(
                   BitOp::Sub, relativeAddress(I, *Row),
                   nearLowHalf(
                       I, *I.operand(1)->getParent()->getPreInstrSymbol(), 0)));
    return Row != nullptr;
  });
  for (const RelativeRow &Row : Relatives)
    T.add(Row.Pseudo, [&Row](SymbolicInstr &I) {
      // The expansion replaces the operand's flags.
      if (!isSymbolic(*I.operand(1)))
        return false;
      Bits Address = relativeAddress(I, Row);
      I.out(0, Row.Loads ? I.load({Address}, I.PointerWidth) : Address);
      return true;
    });
}

namespace {
/// Finds which registers hold the high half of which symbol.
class HighHalves {
public:
  explicit HighHalves(const Inspection &In)
      : In(In), Entered(In.MF.getNumBlockIDs()) {
    Virtual.resize(In.MRI.getNumVirtRegs());
  }

  /// An instruction that reads one half without the other, or null.
  const MachineInstr *findParted();

private:
  /// A further value stands for a symbol. One that is mixed differs by path.
  enum Content : uint32_t { Unreached, NoHalf, Mixed, FirstSymbol };
  /// By the number of a general register.
  using Contents = std::array<Content, 32>;

  static bool join(Content &Into, Content From);
  void enter(const MachineBasicBlock &MBB);
  Content symbolOf(const MachineOperand &Half);
  Content madeBy(const MachineInstr &MI, StringRef Name);
  Content contentOf(Register R) const;
  void write(Register R, Content With);
  bool step(const MachineInstr &MI);

  const Inspection &In;
  std::vector<Contents> Entered;
  /// A virtual register has one content throughout.
  IndexedMap<Content, VirtReg2IndexFunctor> Virtual;
  Contents Now;
  std::map<std::pair<unsigned, uintptr_t>, Content> Symbols;
  bool HasChanged = true;
};
} // namespace

bool HighHalves::join(Content &Into, Content From) {
  if (From == Unreached || From == Into || Into == Mixed)
    return false;
  Into = Into == Unreached ? From : Mixed;
  return true;
}

void HighHalves::enter(const MachineBasicBlock &MBB) {
  for (auto [Into, From] : zip(Entered[MBB.getNumber()], Now))
    HasChanged |= join(Into, From);
}

HighHalves::Content HighHalves::symbolOf(const MachineOperand &Half) {
  uintptr_t Which = Half.isGlobal()     ? uintptr_t(Half.getGlobal())
                    : Half.isMCSymbol() ? uintptr_t(Half.getMCSymbol())
                                        : Half.getIndex();
  return Symbols
      .try_emplace({Half.getType(), Which},
                   Content(FirstSymbol + Symbols.size()))
      .first->second;
}

HighHalves::Content HighHalves::madeBy(const MachineInstr &MI, StringRef Name) {
  if (Name == "AUIPC" && relativeOf(MI.getOperand(1)))
    return symbolOf(MachineOperand::CreateMCSymbol(MI.getPreInstrSymbol()));
  return Name == "LUI" && isHalf(MI.getOperand(1), High)
             ? symbolOf(MI.getOperand(1))
             : NoHalf;
}

HighHalves::Content HighHalves::contentOf(Register R) const {
  if (R.isVirtual())
    return Virtual[R];
  Content All = Unreached;
  for (RegisterPart P : In.Registers.parts(R.asMCReg()))
    join(All, P.In == Bank::General ? Now.at(In.Registers.encoding(P.Cell))
                                    : NoHalf);
  return All;
}

void HighHalves::write(Register R, Content With) {
  if (R.isVirtual()) {
    HasChanged |= join(Virtual[R], With);
    return;
  }
  for (RegisterPart P : In.Registers.parts(R.asMCReg()))
    if (P.In == Bank::General && !In.Registers.isZeroCell(P.Cell))
      Now.at(In.Registers.encoding(P.Cell)) = With;
}

/// \returns whether \p MI reads halves only in pairs.
bool HighHalves::step(const MachineInstr &MI) {
  StringRef Name = In.TII.getName(MI.getOpcode());
  bool Moves = (MI.isPHI() || MI.isFullCopy() ||
                (Name == "ADDI" && MI.getOperand(2).isImm() &&
                 !MI.getOperand(2).getImm())) &&
               MI.getOperand(1).isReg() &&
               (MI.getOperand(0).getReg().isVirtual() ||
                all_of(In.Registers.parts(MI.getOperand(0).getReg().asMCReg()),
                       [](RegisterPart P) { return P.In == Bank::General; })) &&
               !In.Reserved[In.physical(MI.getOperand(0)).id()];
  Content Result = Moves ? Unreached : madeBy(MI, Name);
  for (auto [At, MO] : enumerate(MI.operands())) {
    bool IsBase = At + 1 < MI.getNumOperands() &&
                  isLowHalf(MI.getOperand(At + 1)) && Name != "PseudoMovAddr";
    Content Read = MO.isReg() && MO.isUse() && MO.getReg() && !MO.isUndef()
                       ? contentOf(MO.getReg())
                       : NoHalf;
    if (Moves && MO.isReg() && MO.isUse() && !MO.isImplicit())
      join(Result, Read);
    else if (Read != Unreached &&
             Read != (IsBase ? symbolOf(MI.getOperand(At + 1)) : NoHalf))
      return false;
  }
  // An implicit def of the result is only a note.
  for (const MachineOperand &Def : MI.all_defs())
    if (Def.getReg())
      write(Def.getReg(),
            In.overlap(Def, *MI.all_defs().begin()) ? Result : NoHalf);
  return true;
}

const MachineInstr *HighHalves::findParted() {
  Entered[In.MF.front().getNumber()].fill(NoHalf);
  ReversePostOrderTraversal Order(&In.MF);
  while (std::exchange(HasChanged, false))
    for (const MachineBasicBlock *MBB : Order) {
      Now = Entered[MBB->getNumber()];
      for (const MachineInstr &MI : MBB->instrs()) {
        if (!MI.isDebugInstr() && !step(MI))
          return &MI;
        // These leave their block before its end.
        if (MI.isCall() || MI.isInlineAsm() || MI.isBranch())
          for (const MachineBasicBlock *Succ : MBB->successors())
            if (MI.isBranch() || Succ->isEHPad() ||
                Succ->isInlineAsmBrIndirectTarget())
              enter(*Succ);
      }
      for (const MachineBasicBlock *Succ : MBB->successors())
        enter(*Succ);
    }
  return nullptr;
}

static bool readsLowHalf(const Inspection &In, const MachineInstr &MI) {
  return MI.getNumOperands() > 2 && isLowHalf(MI.getOperand(2)) &&
         MI.getOperand(1).isReg() && In.factsOf(MI).Exact;
}

static bool hasHalves(const MachineBasicBlock &MBB) {
  return any_of(MBB.instrs(), [](const MachineInstr &MI) {
    return MI.getPreInstrSymbol() ||
           any_of(MI.operands(), [](const MachineOperand &MO) {
             return isHalf(MO, High) || isLowHalf(MO);
           });
  });
}

static void checkHalves(Inspection &In) {
  if (none_of(In.MF, hasHalves))
    return;
  if (const MachineInstr *Parted = HighHalves(In).findParted())
    In.raise({PartedHalves, Parted});
  SmallPtrSet<const MCSymbol *, 8> Labels;
  for (const MachineBasicBlock &MBB : In.MF)
    for (const MachineInstr &MI : MBB.instrs())
      if (MI.getPreInstrSymbol() &&
          !Labels.insert(MI.getPreInstrSymbol()).second)
        In.raise({PartedHalves, &MI});
}

/// A pseudo-instruction addresses its symbol as its expansion will, and an
/// access takes a low half as a sum does.
void RISCVDescription::inspectSymbol(Inspection &In,
                                     const MachineOperand &MO) const {
  const MachineInstr *MI = MO.getParent();
  StringRef Name = In.TII.getName(MI->getOpcode());
  unsigned Flags = MO.getTargetFlags();
  if (isNearLow(MO) && readsLowHalf(In, *MI))
    return;
  if (const RelativeRow *Row = find_if(
          Relatives, [&](const RelativeRow &R) { return R.Pseudo == Name; });
      Row != std::end(Relatives)) {
    Name = "AUIPC";
    Flags = flagNamed(MO, Row->Flag);
  } else if (Name == "PseudoMovAddr") {
    Name = MO.getOperandNo() == 1 ? "LUI" : "ADDI";
  } else if (MO.getOperandNo() == 2 && readsLowHalf(In, *MI) &&
             In.factsOf(*MI).Access) {
    Name = "ADDI";
  }
  In.raise({SymbolForm, MI, hash_combine(symbolKey(MO, Flags), Name)});
  // The linker may rewrite this as an instruction that sets `$x10`.
  if (MO.isMCSymbol() &&
      MO.getTargetFlags() == flagNamed(MO, "riscv-tlsdesc-add-lo") &&
      In.TRI.getName(In.physical(MI->getOperand(0))) != StringRef("X10"))
    In.raise({SymbolForm, MI, symbolKey(MO)});
}

void describeAddressing(StringRef Name, OpcodeFacts &Facts) {
  if (matches(Name, "ADDI LUI AUIPC") || Facts.Access)
    Facts.FunctionChecks.push_back(checkHalves);
}

} // namespace regproof::targets::riscv
