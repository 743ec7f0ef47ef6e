#include "harness/tests/proofs/Samples.h"
#include "targets/RegisterLayout.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace regproof::harness::test {

namespace {
/// The operands of the opcodes that match, where the description does not say
/// enough. In a pattern, `r` is a register of the operand's class, `=` the one
/// before it again, `!` any other, `p` the pointer, `x` the index, `#a..b` a
/// number in a range and `#a..b*c` a multiple of one. `w` in a range is one
/// less than the width of the first register. Operands past the pattern are
/// registers, predicates that always hold, or numbers that fit any instruction.
struct Shape {
  StringRef Opcodes, Pattern;
};
} // namespace

constexpr Shape X86Shapes[] = {
    {"^LEA64", "r $rdx #1..1 $rcx #-5000..5000 $noreg"},
    {"^LEA64", "r $noreg #1..2*4 $rcx #0..0 $noreg"},
    {"^LEA(16|32)", "r $rdx #1..2 $rcx #-5000..5000 $noreg"},
    {"^CMOV", "r r r #0..15"},
    {"^SETCC", "r #0..15"},
    {"^JCC", "%bb.2 #0..15"},
    {"^(SH[LR]|SAR|RO[LR])[0-9]", "r r #1..7"},
    {"^SH[LR]D", "r r r #1..15"},
    {"^SBB|XORP|PXOR|PCMPEQ", "r undef ="},
    {"rr_DB$", "p r x"},
    {"ri.*_DB$", "p r #0..127"},
    {"^CMP.*i", "r #-1..1"},
    {"SHUFP|PERM2|ALIGN|BLEND[^M]", "r r r #0..255"},
    {"VSHUF[FI]", "r r r #0..63*2"}};

constexpr Shape AArch64Shapes[] = {
    {"^(ADD|SUB)S?.ri", "r r #0..4095 #0..1*12"},
    {"^(ADD|SUB)S?.rs", "r r r #0..31"},
    {"^(ADD|SUB)S?.rs", "r r r #129..159"},
    {"^(ANDS?|BICS?|OR[RN]|EO[RN]).rs", "r r r #64..95"},
    {"^(ANDS?|BICS?|OR[RN]|EO[RN]).rs", "r r r #193..223"},
    {"^(ADD|SUB)S?.rx$", "r r r #0..2*8"},
    {"^(ADD|SUB)S?.rx$", "r r r #4..6*8"},
    {"^(ADD|SUB)S?.rx$", "r r r #49..52"},
    {"rx64$", "r r r #24..28"},
    {"^CCM..r", "r r #0..15 #0..13"},
    {"^CCM..i", "r #0..31 #0..15 #0..13"},
    {"^(ANDS?|ORR|EOR).ri", "r r #320..350"},
    {"^(ANDS?|ORR|EOR).ri", "r r #176..182"},
    {"^(ANDS?|ORR|EOR)Xri", "r r #6400..6462"},
    {"BFM", "r r #0..w #0..w"},
    {"^MOV[ZN]", "r #0..65535 #0..1*16"},
    {"^MOVK", "r r #0..65535 #0..1*16"},
    {"^DUP", "r r #0..1"},
    {"^MOVI", "r #0..0"},
    {"^MULv.*indexed", "r r r #0..3"},
    {"^ML[AS]v.*indexed", "r r r r #0..3"},
    {"^F?CS", "r r r #0..13"},
    {"^HINT", "#17..19*2"},
    {"^Bcc", "#0..13 %bb.2"},
    {"^CB", "r %bb.2"},
    {"^TBN?ZW", "r #0..31 %bb.2"},
    {"^TBN?ZX", "r #32..63 %bb.2"},
    {"^ORR[v_]", "r r ="},
    {"^(LD|ST)R.*ui", "r p #0..50"},
    {"^(LD|ST)R.*ro", "r p x #0..1 #0..1"},
    {"^(LD|ST)UR", "r p #-100..100"},
    {"^(LD|ST)R.*(pre|post)", "p r p #-100..100"},
    {"^(LD|ST)P.*i$", "r ! p #-8..8"},
    {"^(LD|ST)P.*(pre|post)", "p r ! p #-8..8"},
    {"^(LD|ST)1", "r %stack.0"}};

constexpr Shape ARMShapes[] = {
    {"MOVCC[ri][^o]*$|MVNCC|VMOV.cc", "r r r #0..13 $cpsr"},
    {"MOVCC(ls.|asr|ror)", "r r r #1..31 #0..13 $cpsr"},
    {"VSETLN|to_lane", "r r r #0..1"},
    {"^t2CS", "r r r #0..13"},
    {"MOVCCsi", "r r r #9..12 #0..13 $cpsr"},
    {"Bcc", "%bb.2 #0..13 $cpsr"},
    {"^tCB", "r %bb.2"},
    {"^t2(LS.|ASR|ROR)ri", "r r #1..31"},
    {"^t(LS.|ASR)ri", "r $cpsr r #1..31"},
    {"^t(ADD|SUB)i3", "r $cpsr r #0..7"},
    {"^(t2)?(MOV|MVN|CMP|TST|TEQ)r?si?$", "r r #9..12"},
    {"^(t2)?(MOV|MVN|CMP|TST|TEQ)r?si?$", "r r #249..252"},
    {"^(t2)?(ADD|SUB|RSB|AND|BIC|OR[RN]|EOR)rsi?$", "r r r #9..12"},
    {"^(t2)?(ADD|SUB|RSB|AND|BIC|OR[RN]|EOR)rsi?$", "r r r #249..252"},
    {"^(t2)?[SU]XT[BH]", "r r #0..3"},
    {"BFC", "r r #-1..-1*4081"},
    {"BFC", "r r #255..255"},
    {"VORR", "r r ="},
    {"(LD|ST)RS?.?i12", "r p #0..100*4"},
    {"^t2(LD|ST)RS?[BH]?i8", "r p #-50..-1*4"},
    {"^t2(LD|ST)RS?[BH]?s$", "r p x #0..2"},
    {"^t(LD|ST)R[BH]?i$", "r p #0..31"},
    {"^t(LD|ST)R([BH]?r|S[BH])$", "r p x"},
    {"^(LD|ST)R(H|S[BH])$", "r p $noreg #100..150*2"},
    {"^(LD|ST)R(H|S[BH])$", "r p x #0..1*256"},
    {"LDR.*_(PRE(_IMM)?|POST)$", "r p p #-50..50*4"},
    {"STR.*_(PRE(_IMM)?|POST|preidx)$", "p r p #-50..50*4"},
    {"STR.*_PRE_REG", "p r p x #0..1*4096"},
    {"STR.*_PRE_REG", "p r p x #16384..16386"},
    {"LDR.*_POST_IMM", "r p p $noreg #0..1*4100"},
    {"STR.*_POST_IMM", "p r p $noreg #0..1*4100"},
    {"^V(LD|ST)R[SD]", "r p #200..300"},
    {"^(LD|ST)RD", "$r2 $r3 p $noreg #50..80*4"},
    {"^t2(LD|ST)RD", "$r2 $r3 p #-20..20*4"},
    {"^(t2)?(LD|ST)M..$", "p #14..14 $noreg list$r1 list$r3"},
    {"^tLDMIA$", "p #14..14 $noreg list$r1 list$r6"},
    {"^(t2?)?(LD|ST)M.._UPD", "p p #14..14 $noreg list$r1 list$r3"},
    {"^V(LD|ST)MD..$", "p #14..14 $noreg list$d2 list$d3"},
    {"^V(LD|ST)MD.._UPD", "p p #14..14 $noreg list$d2 list$d3"},
    {"^V(LD|ST)MS..$", "p #14..14 $noreg list$s1 list$s2"},
    {"^V(LD|ST)MS.._UPD", "p p #14..14 $noreg list$s1 list$s2"},
    {"^V(LD|ST)MQIA|^MQQ.*PR(Load|Store)", "r %stack.0"},
    {"^MVE_V(LD|ST)R", "r %stack.0 #0..0"},
    {"^VLD1q", "r p #0..0"},
    {"^VST1q", "p #0..0 r"},
    {"^VLD1d", "r %stack.0 #0..0"},
    {"^VST1d", "%stack.0 #0..0 r"}};

constexpr Shape RISCVShapes[] = {{"^(ADD|AND|X?OR)I", "r r #-2048..2047"},
                                 {"^SLTI", "r r #-2..2"},
                                 {"^SLLI_UW", "r r #0..63"},
                                 {"^ANDI", "r r #255..255"},
                                 {"^(ADD|SUB|X?OR)(W|_UW)?$", "r r r"},
                                 {"^(ADD|SUB|X?OR)(W|_UW)?$", "r r $x0"},
                                 {"^S[LR][LA]I$", "r r #0..w"},
                                 {"^S[LR][LA]IW", "r r #0..31"},
                                 {"^LUI", "r #0..1048575"},
                                 {"^PseudoMovImm", "r #-99999999..99999999"},
                                 {"^B", "r r %bb.2"},
                                 {"^FSGNJ", "r r ="},
                                 {"^F?[LS][BHWD]U?$", "r p #-100..100*8"}};

static MCRegister registerNamed(const MachineFunction &MF, StringRef Name) {
  const TargetRegisterInfo &TRI = *MF.getSubtarget().getRegisterInfo();
  return *find_if(seq(1U, TRI.getNumRegs()),
                  [&](unsigned R) { return Name == TRI.getName(R); });
}

unsigned opcodeNamed(const MachineFunction &MF, StringRef Name) {
  const TargetInstrInfo &TII = *MF.getSubtarget().getInstrInfo();
  static std::map<const Target *, StringMap<unsigned>> Known;
  StringMap<unsigned> &Opcodes = Known[&MF.getTarget().getTarget()];
  if (Opcodes.empty())
    for (unsigned Opcode : seq(TII.getNumOpcodes()))
      Opcodes[TII.getName(Opcode)] = Opcode;
  return Opcodes.lookup(Name);
}

std::pair<MCRegister, MCRegister> addressRegisters(const MachineFunction &MF) {
  const Triple &TT = MF.getTarget().getTargetTriple();
  auto [Pointer, Index] = TT.isX86()       ? std::pair("RDI", "RSI")
                          : TT.isAArch64() ? std::pair("X6", "X7")
                          : TT.isRISCV()   ? std::pair("X16", "X17")
                                           : std::pair("R6", "R7");
  return {registerNamed(MF, Pointer), registerNamed(MF, Index)};
}

namespace {
class Sampler {
public:
  Sampler(const MachineFunction &MF, std::mt19937 &Random)
      : MF(MF), TT(MF.getTarget().getTargetTriple()),
        TII(*MF.getSubtarget().getInstrInfo()),
        TRI(*MF.getSubtarget().getRegisterInfo()), Random(Random) {}
  std::string instruction(unsigned Opcode);

private:
  std::string name(MCRegister R) const {
    return "$" + StringRef(TRI.getName(R)).lower();
  }
  std::string anyRegister(const MCInstrDesc &Desc, unsigned At);
  std::string number(StringRef Range, const MCInstrDesc &Desc);
  SmallVector<StringRef> pattern(const MCInstrDesc &Desc);

  const MachineFunction &MF;
  const Triple &TT;
  const TargetInstrInfo &TII;
  const TargetRegisterInfo &TRI;
  std::mt19937 &Random;
};
} // namespace

/// One of the first few, which no prologue saves.
std::string Sampler::anyRegister(const MCInstrDesc &Desc, unsigned At) {
  const targets::RegisterLayout &Bits = targets::RegisterLayout::of(MF);
  auto IsLow = [&](targets::RegisterPart P) {
    if (TT.isRISCV())
      return Bits.encoding(P.Cell) >= 10 && Bits.encoding(P.Cell) < 14;
    if (P.In == targets::Bank::General)
      return Bits.encoding(P.Cell) < (TT.isX86() ? 3 : 4) && !P.Offset;
    return P.In != targets::Bank::Vector || Bits.encoding(P.Cell) < 8;
  };
  SmallVector<MCRegister> Fit;
  for (MCRegister R : *TRI.getRegClass(Desc.operands()[At].RegClass))
    if (!Bits.parts(R).empty() && all_of(Bits.parts(R), IsLow))
      Fit.push_back(R);
  if (Fit.empty())
    report_fatal_error("no register fits " + TII.getName(Desc.getOpcode()));
  return name(Fit[Random() % Fit.size()]);
}

std::string Sampler::number(StringRef Range, const MCInstrDesc &Desc) {
  auto [Bounds, Factor] = Range.split('*');
  auto [From, To] = Bounds.split("..");
  int64_t Low = 0, High = 0, Step = 1;
  std::ignore =
      to_integer(From, Low) && to_integer(To, High) && to_integer(Factor, Step);
  if (To == "w")
    High =
        TRI.getRegSizeInBits(*TRI.getRegClass(Desc.operands()[0].RegClass)) - 1;
  return itostr((Low + int64_t(Random() % (High - Low + 1))) * Step);
}

SmallVector<StringRef> Sampler::pattern(const MCInstrDesc &Desc) {
  SmallVector<StringRef> Fitting, Words;
  for (Shape S : TT.isX86()       ? ArrayRef<Shape>(X86Shapes)
                 : TT.isAArch64() ? ArrayRef<Shape>(AArch64Shapes)
                 : TT.isRISCV()   ? ArrayRef<Shape>(RISCVShapes)
                                  : ARMShapes)
    if (Regex(S.Opcodes).match(TII.getName(Desc.getOpcode())))
      Fitting.push_back(S.Pattern);
  if (!Fitting.empty())
    Fitting[Random() % Fitting.size()].split(Words, ' ');
  return Words;
}

std::string Sampler::instruction(unsigned Opcode) {
  const MCInstrDesc &Desc = TII.get(Opcode);
  SmallVector<StringRef> Words = pattern(Desc);
  auto [Pointer, Index] = addressRegisters(MF);
  SmallVector<std::string> Operands;
  bool IsMve = TII.getName(Opcode).starts_with("MVE_");
  for (auto [At, Info] : enumerate(Desc.operands())) {
    StringRef Word = At < Words.size() ? Words[At] : "r";
    int Tied = Desc.getOperandConstraint(At, MCOI::TIED_TO);
    if (At < Operands.size())
      continue;
    if (TT.isX86() && Info.OperandType == MCOI::OPERAND_MEMORY && Words.empty())
      append_range(Operands,
                   ArrayRef<std::string>{name(Pointer),
                                         utostr(1 << Random() % 4), name(Index),
                                         number("-4..4*64", Desc), "$noreg"});
    else if (Word == "undef")
      Operands.push_back("undef " +
                         (Tied < 0 ? anyRegister(Desc, At) : Operands[Tied]));
    else if (Tied >= 0)
      Operands.push_back(Operands[Tied]);
    else if (Word == "=")
      Operands.push_back(Operands.back());
    else if (Word == "!")
      for (Operands.push_back(Operands.back());
           Operands[At] == Operands[At - 1];)
        Operands[At] = anyRegister(Desc, At);
    else if (Word == "p" || Word == "x")
      Operands.push_back(
          name(*find_if(TRI.subregs_inclusive(Word == "p" ? Pointer : Index),
                        [&](MCRegister R) {
                          return TRI.getRegClass(Info.RegClass)->contains(R);
                        })));
    else if (Word.consume_front("list"))
      Operands.push_back((Desc.mayLoad() ? "def " : "") + Word.str());
    else if (Word.consume_front("#") && Info.RegClass < 0)
      Operands.push_back(number(Word, Desc));
    else if (Word.starts_with("$") || Word.starts_with("%"))
      Operands.push_back(Word.str());
    else if (Info.isOptionalDef() && (At < Desc.getNumDefs() || Random() % 2))
      Operands.push_back(At < Desc.getNumDefs() ? "$cpsr" : "def $cpsr");
    else if (At >= Words.size() &&
             (Info.isPredicate() || Info.isOptionalDef() || (IsMve && At > 2)))
      Operands.push_back(
          Info.RegClass >= 0 ||
                  (At && Desc.operands()[At - 1].isPredicate() && !IsMve)
              ? "$noreg"
          : IsMve ? "0"
                  : "14");
    else
      Operands.push_back(
          Info.RegClass >= 0
              ? anyRegister(Desc, At)
              : number(TT.isX86() ? "-128..127" : "0..255", Desc));
  }
  for (StringRef Word :
       drop_begin(Words, std::min(Words.size(), Operands.size())))
    Operands.push_back((Desc.mayLoad() ? "def " : "") +
                       Word.drop_front(4).str());
  for (MCRegister R : Desc.implicit_defs())
    Operands.push_back("implicit-def " + name(R));
  for (MCRegister R : Desc.implicit_uses())
    Operands.push_back("implicit " + name(R));

  ArrayRef<std::string> All = Operands;
  return join(All.take_front(Desc.getNumDefs()), ", ") +
         (Desc.getNumDefs() ? " = " : "") + TII.getName(Opcode).str() + " " +
         join(All.drop_front(Desc.getNumDefs()), ", ");
}

/// The store that goes with a load, or the load with a store.
static std::string counterpart(StringRef Name, bool Load) {
  std::string Other = Name.str();
  for (auto [Loads, Stores] : {std::pair("LD", "ST"), {"Load", "Store"}})
    if (size_t At = Other.find(Load ? Stores : Loads); At != std::string::npos)
      return Other.replace(At, strlen(Load ? Stores : Loads),
                           Load ? Loads : Stores);
  return Other;
}

std::string sampleOf(const MachineFunction &MF, unsigned Opcode,
                     std::mt19937 &Random) {
  const Triple &TT = MF.getTarget().getTargetTriple();
  const TargetInstrInfo &TII = *MF.getSubtarget().getInstrInfo();
  std::string Return = TT.isX86()       ? "RET64"
                       : TT.isAArch64() ? "RET_ReallyLR"
                       : TT.isRISCV()   ? "PseudoRET"
                       : TT.isThumb()   ? "tBX_RET 14, $noreg, implicit $cpsr"
                                        : "BX_RET 14, $noreg";
  Sampler Make(MF, Random);
  std::string Body = Make.instruction(Opcode);
  if (StringRef(Body).contains("%stack"))
    Body = Make.instruction(
               opcodeNamed(MF, counterpart(TII.getName(Opcode), false))) +
           "\n    " +
           Make.instruction(
               opcodeNamed(MF, counterpart(TII.getName(Opcode), true)));
  // No run sets the mask registers.
  if (size_t At = Body.find("$k"); TT.isX86() && At != std::string::npos)
    Body = Body.substr(At, 3) + " = KMOVQkr $rbx\n    " + Body;
  // Thumb2 instructions shrink to forms that set the flags, unless those live.
  StringRef LiveIns = TT.isThumb() ? "liveins: $cpsr" : "";
  if (!TII.get(Opcode).isBranch())
    return formatv("  bb.0:\n    {0}\n    {1}\n    {2}\n", LiveIns, Body,
                   Return);
  // The way that a branch goes shows in whether a register changes.
  std::string Change =
      Make.instruction(opcodeNamed(MF, TT.isX86()       ? "NOT64r"
                                       : TT.isAArch64() ? "MOVZXi"
                                       : TT.isRISCV()   ? "LUI"
                                       : TT.isThumb()   ? "t2MVNi"
                                                        : "MVNi"));
  return formatv("  bb.0:\n    {0}\n    {1}\n  bb.1:\n    {0}\n    {2}\n  "
                 "bb.2:\n    {0}\n    {3}\n",
                 LiveIns, Body, Change, Return);
}

} // namespace regproof::harness::test
