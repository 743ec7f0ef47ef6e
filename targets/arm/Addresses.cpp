// The ways in which ARM comes by the address of a symbol.
//
// Position-independent code loads a distance from the pool, and adds the
// program counter to it at an *anchor*, an instruction with a numbered label.
// The model has that counter as some number for each anchor.

#include "targets/arm/ARM.h"
#include "targets/generic/Checks.h"
#include "targets/generic/Guard.h"
#include "llvm/CodeGen/MachineConstantPool.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/Regex.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;

namespace regproof::targets::arm {

constexpr LegalityRule LoneDistance{
    "broken-sequence", Policy::Doubtful,
    "a distance in the pool does not have just one instruction to count from"};

namespace {
/// A word of the pool that stands for the address of a global.
struct Literal {
  const GlobalValue *Global = nullptr;
  unsigned Flags = 0;
  /// For a distance: its anchor, and how far ahead the counter is there.
  std::optional<int64_t> Anchor;
  unsigned Ahead = 0;
};
} // namespace

static bool isElf(const MachineFunction &MF) {
  return MF.getTarget().getTargetTriple().isOSBinFormatELF();
}

/// LLVM installs no header for these entries, so their text has to do.
static std::optional<Literal> parse(const MachineConstantPoolEntry *Entry,
                                    const MachineFunction &MF) {
  static const Regex Distance(
      R"(^([^()]+)(\(GOT_PREL\))?-\(LPC([0-9]+)\+([48])(-\.)?\)$)");
  if (!Entry || !Entry->isMachineConstantPoolEntry() || !isElf(MF))
    return std::nullopt;
  std::string Text;
  raw_string_ostream OS(Text);
  Entry->Val.MachineCPVal->print(OS);
  Literal Word;
  StringRef Name = Text;
  if (SmallVector<StringRef, 6> Parts; Distance.match(Text, &Parts)) {
    // Only that relocation counts from the word's own address.
    if (Parts[2].empty() != Parts[5].empty() ||
        Parts[3].getAsInteger(10, Word.Anchor.emplace()))
      return std::nullopt;
    Name = Parts[1];
    Word.Flags = Parts[2].empty() ? 0 : InGot;
    Word.Ahead = Parts[4][0] - '0';
  }
  const Function &F = MF.getFunction();
  Word.Global = F.getParent()->getNamedValue(Name);
  // The entry for a function's exception table prints as the function does.
  if (!Word.Global || (Word.Global == &F && F.hasPersonalityFn()))
    return std::nullopt;
  return Word;
}

static Bits counterAt(SymbolicInstr &I, int64_t Anchor, unsigned Ahead) {
  return I.place(formatv("anchor {0} + {1}", Anchor, Ahead));
}

/// Nothing unless operand 1 names a Literal.
static std::optional<Bits> literalIn(SymbolicInstr &I) {
  std::optional<Literal> Word = parse(I.poolEntry(1), I.function());
  if (!Word)
    return std::nullopt;
  Bits Address = I.global(*Word->Global, Word->Flags);
  return Word->Anchor ? I.compute(BitOp::Sub, Address,
                                  counterAt(I, *Word->Anchor, Word->Ahead))
                      : Address;
}

/// \p Distance, counted from the anchor in operand 2.
static Bits anchored(SymbolicInstr &I, Bits Distance, unsigned Ahead) {
  return I.compute(BitOp::Add, Distance, counterAt(I, I.imm(2), Ahead));
}

/// The expansion drops an offset.
static bool namesGlobal(const SymbolicInstr &I, unsigned MayHave) {
  const MachineOperand &MO = *I.operand(1);
  return MO.isGlobal() && !MO.getOffset() &&
         !(MO.getTargetFlags() & ~MayHave) && isElf(I.function());
}

static void addPseudos(MeaningTable &T) {
  for (unsigned MayHave : {0U, unsigned(InGot)})
    T.add(MayHave ? "LDRLIT_ga_pcrel tLDRLIT_ga_pcrel t2LDRLIT_ga_pcrel"
                  : "LDRLIT_ga_abs tLDRLIT_ga_abs",
          [=](SymbolicInstr &I) {
            if (!namesGlobal(I, MayHave))
              return false;
            I.out(0, I.in(1, 32));
            return true;
          });
  T.add("LDRLIT_ga_pcrel_ldr", [](SymbolicInstr &I) {
    if (!namesGlobal(I, InGot))
      return false;
    I.out(0, I.load({I.in(1, 32)}, 32));
    return true;
  });
  T.add("LOAD_STACK_GUARD", [](SymbolicInstr &I) {
    const GlobalValue *Guard = guardOf(*I.operand(0)->getParent());
    if (!Guard)
      return false;
    Bits Address = Guard->isDSOLocal()
                       ? I.global(*Guard, 0)
                       : I.loadUndescribed(I.global(*Guard, InGot));
    I.out(0, I.load({Address}, 32));
    return true;
  });
}

void addAddressMeanings(MeaningTable &T) {
  addPseudos(T);
  for (StringRef Name : {"LDRi12", "t2LDRpci", "tLDRpci"})
    addPlain(T, Name, [Name, Plain = T.Entries[Name]](SymbolicInstr &I) {
      bool IsWhole = Name != "LDRi12" || I.isZero(2);
      std::optional<Bits> Word =
          IsWhole && I.registerName(0) != "PC" ? literalIn(I) : std::nullopt;
      if (!Word)
        return Plain(I);
      I.out(0, *Word);
      return true;
    });
  for (unsigned Ahead : {4, 8})
    addPlain(T, Ahead == 4 ? "tPICADD" : "PICADD", [=](SymbolicInstr &I) {
      I.out(0, anchored(I, I.in(1, 32), Ahead));
      return true;
    });
  addPlain(T, "PICLDR", [](SymbolicInstr &I) {
    if (I.registerName(0) == "PC")
      return false;
    I.out(0, I.load({anchored(I, I.in(1, 32), 8)}, 32));
    return true;
  });
  T.add("t2LDRpci_pic tLDRpci_pic", [](SymbolicInstr &I) {
    if (!I.poolEntry(1))
      return false;
    std::optional<Bits> Word = literalIn(I);
    I.out(0, anchored(I, Word ? *Word : I.load({I.in(1, 32)}, 32), 4));
    return true;
  });
}

/// What SymbolForm tells a literal by, in place of an opcode.
constexpr StringLiteral Absolute = "absolute literal",
                        Relative = "relative literal";

static Concern formOf(const MachineInstr &MI, const MachineOperand &MO,
                      unsigned Flags, StringRef By) {
  // The instruction itself holds the offset, and MOVW has room for 16 bits.
  bool IsFar = (MO.isGlobal() || MO.isSymbol()) && !isInt<16>(MO.getOffset());
  return {SymbolForm, &MI,
          hash_combine(symbolKey(MO, Flags), By, IsFar ? MO.getOffset() : 0)};
}

/// Lets the other side address \p MO in this way.
static void allow(Inspection &In, const MachineInstr &MI,
                  const MachineOperand &MO, unsigned Flags, StringRef By) {
  Concern Form = formOf(MI, MO, Flags, By);
  Form.IsPrecedent = true;
  In.raise(Form);
}

/// A pseudo-instruction addresses its symbol as its expansion will.
void ARMDescription::inspectSymbol(Inspection &In,
                                   const MachineOperand &MO) const {
  const MachineInstr &MI = *MO.getParent();
  StringRef Name = In.TII.getName(MI.getOpcode());
  unsigned Flags = MO.getTargetFlags();
  if (In.factsOf(MI).IsData || Name.starts_with("t2TB") ||
      namesThreadPointerHelper(MO))
    return;
  if (Name.ends_with("i32imm")) {
    In.raise(formOf(MI, MO, Flags | LowHalf, "MOVi16"));
    In.raise(formOf(MI, MO, Flags | HighHalf, "MOVTi16"));
  } else if (Name.contains("LDRLIT")) {
    In.raise(
        formOf(MI, MO, Flags, Name.ends_with("abs") ? Absolute : Relative));
    allow(In, MI, MachineOperand::CreateCPI(0, 0), 0,
          Name.starts_with("t") ? "LDRpci" : "LDRi12");
  } else {
    Name.consume_back("_pic");
    In.raise(formOf(MI, MO, Flags,
                    matches(Name, "*TAILJMPd* TCRETURNdi") ? "B"
                                                           : Name.ltrim("t2")));
  }
}

static void checkGuard(Inspection &In, const MachineInstr &MI) {
  // Without MOVW, it saves the flags in `$r12` while it builds the address.
  if (In.Target.provides(In.MF, "+execute-only") &&
      !In.Target.provides(In.MF, "+v8m"))
    checkUnmodelled(In, MI);
  const GlobalValue *Guard = guardOf(MI);
  if (!Guard)
    return;
  MachineOperand MO = MachineOperand::CreateGA(Guard, 0);
  if (!Guard->isDSOLocal() || In.MF.getTarget().isPositionIndependent())
    return allow(In, MI, MO, Guard->isDSOLocal() ? 0 : InGot, Relative);
  allow(In, MI, MO, LowHalf, "MOVi16");
  allow(In, MI, MO, HighHalf, "MOVTi16");
  if (In.Target.provides(In.MF, "-execute-only"))
    allow(In, MI, MO, 0, Absolute);
}

static void checkLiterals(Inspection &In) {
  ArrayRef Pool = In.MF.getConstantPool()->getConstants();
  if (none_of(Pool, std::mem_fn(
                        &MachineConstantPoolEntry::isMachineConstantPoolEntry)))
    return;
  DenseMap<int64_t, unsigned> Anchors;
  // By whether they are data. Once some are, only those name entries.
  std::array<SmallVector<const MachineOperand *>, 2> Uses;
  for (const MachineBasicBlock &MBB : In.MF)
    for (const MachineInstr &MI : MBB.instrs()) {
      if (In.factsOf(MI).Traits & IsAnchor && MI.getOperand(2).isImm() &&
          Anchors[MI.getOperand(2).getImm()]++)
        In.raise({LoneDistance, &MI});
      for (const MachineOperand &MO : MI.operands())
        if (MO.isCPI())
          Uses[In.factsOf(MI).IsData].push_back(&MO);
    }
  for (const MachineOperand *Use : Uses[!Uses[true].empty()])
    if (std::optional<Literal> Word = parse(poolEntryAt(*Use), In.MF)) {
      const MachineInstr &MI = *Use->getParent();
      In.raise(formOf(MI, MachineOperand::CreateGA(Word->Global, 0),
                      Word->Flags, Word->Anchor ? Relative : Absolute));
      if (Word->Anchor && !Anchors.contains(*Word->Anchor))
        In.raise({LoneDistance, &MI});
    }
}

void describeAddressing(StringRef Name, OpcodeFacts &Facts) {
  if (matches(Name, "PIC* tPICADD t*LDRpci_pic"))
    Facts.Traits |= IsAnchor;
  if (matches(Name, "LDRi12 t*LDRpci*") || Facts.Traits & IsAnchor)
    Facts.FunctionChecks.push_back(checkLiterals);
  Facts.TakesPoolAsBase = Name == "LDRi12";
  if (Name == "LOAD_STACK_GUARD")
    Facts.Checks.push_back(checkGuard);
}

} // namespace regproof::targets::arm
