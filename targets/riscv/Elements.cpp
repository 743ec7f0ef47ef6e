// Which vector instructions work element by element, and on elements of which
// sizes.

#include "targets/riscv/RISCV.h"
#include "targets/riscv/VectorTypes.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"

using namespace llvm;

namespace regproof::targets::riscv {

namespace {

/// A size: the logarithm of its multiple of the instruction's width, or one of
/// these.
enum : int8_t { OneBit = 8, OfIndex, NotByElements };

struct ElementRow {
  StringLiteral Patterns;
  /// Of the result, of the first vector after a pass-through, and of the rest.
  int8_t Result, First, Others;
};

} // namespace

/// The first row that fits counts.
constexpr ElementRow Rows[] = {
    {"*_TIED", 1, 0, 0},
    {"W[AS][DU][DB]_W* W[AS][DU][DB]U_W* FW[AS][DU][DB]_W*", 1, 1, 0},
    {"WADD* WSUB* WMUL* WMACC* WSLL_* FWADD_* FWSUB_* FWMUL_* FWMACC_* "
     "FWMSAC_* FWNMACC_* FWNMSAC_* FWCVT_*",
     1, 0, 0},
    {"NSR[LA]_* NCLIP* FNCVT_*", 0, 1, 0},
    {"[SZ]EXT_VF2_*", 0, -1, 0},
    {"[SZ]EXT_VF4_*", 0, -2, 0},
    {"[SZ]EXT_VF8_*", 0, -3, 0},
    {"MSEQ_* MSNE_* MS[LG][TE]_* MS[LG][TE]U_* MF[EN][QE]_* MF[LG][TE]_*",
     OneBit, 0, 0},
    {"M*_MM_B* MSET_M_* MCLR_M_*", OneBit, OneBit, OneBit},
    {"ADD_* SUB_* RSUB_* AND_* ANDN_* OR_* XOR_* S[LR]L_* SRA_* RO[LR]_* MIN* "
     "MAX* MUL* DIV* REM* SADD* SSUB* AADD* ASUB* SMUL_* SSR[LA]_* MACC_* "
     "NMSAC_* MADD_* NMSUB_* BREV* REV8_* C[LT]Z_* CPOP_V_* ID_V_* MERGE_* "
     "MV_V_* FMERGE_* FMV_V_* FADD_* FSUB_* FRSUB_* FMUL_* FDIV_* FRDIV_* "
     "FMIN_* FMAX_* FSGNJ* FSQRT_* FCLASS_* FRSQRT7_* FREC7_* FCVT_* FMACC_* "
     "FMSAC_* FMADD_* FMSUB_* FNMACC_* FNMSAC_* FNMADD_* FNMSUB_*",
     0, 0, 0},
    {"SE[0-9]* SSE[0-9]* SSEG* SSSEG* LSEG?E?_* LSEG?E??_* LSSEG* LE[0-9]_* "
     "LE[0-9][0-9]_* LSE[0-9]* RED* FRED* "
     "MV_X_S* FMV_F*_S",
     NotByElements, 0, 0},
    {"WRED* FWRED*", NotByElements, 0, 1},
    {"S[UO]XEI* S[UO]XSEG*", NotByElements, 0, OfIndex},
    {"L[UO]XEI* L[UO]XSEG*", NotByElements, OfIndex, 0},
    {"CPOP_M_* FIRST_M_*", NotByElements, OneBit, OneBit},
};

namespace {

/// What the name of an opcode says.
struct ElementOpcode {
  VectorOpcode Op;
  ElementRow Sizes;
  std::string Operation;
  /// The sizes that an access has in its encoding, or 0.
  unsigned DataBits = 0, IndexBits = 0, Fields = 1;
  bool IsMasked = false, Accumulates = false, Reduces = false, Moves = false;
  bool IsPlainAccess = false;

  std::optional<ElementForm> operator()(const OperandView &I) const;
};

} // namespace

/// A program that asks for more elements than fit, but not for twice as many,
/// may get as few as half.
static LengthBounds boundsOf(const MachineInstr &MI, unsigned At, int Ratio) {
  if (!MI.getOperand(At).isImm())
    return {.Ratio = Ratio};
  const MachineFunction &MF = *MI.getMF();
  uint32_t Bits = 32;
  while (Description::of(MF).provides(MF, "+zvl" + utostr(2 * Bits) + "b"))
    Bits *= 2;
  uint32_t Fit = std::max(Bits >> Ratio, 1U);
  int64_t Asked = MI.getOperand(At).getImm();
  if (Asked == -1)
    return {.AtLeast = Fit, .Ratio = Ratio, .IsFull = true};
  if (!isUInt<16>(Asked))
    return {.Ratio = Ratio};
  return {uint32_t(Asked <= Fit ? Asked : std::min<int64_t>(Fit, Asked / 2)),
          uint32_t(Asked), Ratio};
}

/// Of 2 to the power of \p Registers. A pseudo-instruction has a
/// pass-through before its address.
static ElementForm wholeAccess(const MCInstrDesc &Desc, int Registers,
                               unsigned Alignment) {
  ElementForm Form{.Operation = Desc.mayStore() ? "store" : "load",
                   .Numbers = {Registers},
                   .WholeAlignment = Alignment};
  if (Desc.mayStore())
    Form.Inputs = {{.Index = 0, .IsRead = true}, {.Index = 1, .IsRead = true}};
  else
    Form.Inputs = {{.Index = Desc.isPseudo() ? 2U : 1U, .IsRead = true}};
  return Form;
}

std::optional<ElementForm>
ElementOpcode::operator()(const OperandView &I) const {
  const MachineInstr &MI = *I.operand(0)->getParent();
  const MCInstrDesc &Desc = MI.getDesc();
  if (isInserted(MI, Op) || I.numOperands() != Desc.getNumOperands())
    return std::nullopt;
  const TargetRegisterInfo &TRI =
      *I.function().getSubtarget().getRegisterInfo();
  VectorType Type = ownType(MI, Op);
  int64_t Agnostic = Op.Width + 1 < I.numOperands() ? I.imm(Op.Width + 1) : 0;
  if (I.imm(Op.Width) != (Op.Ratio ? 0 : Type.Element) ||
      !isUInt<2>(Agnostic) || (DataBits && DataBits != 1U << Type.Element))
    return std::nullopt;
  auto BitsOf = [&](int8_t Size) {
    return Size == NotByElements ? 0
           : Size == OneBit      ? 1
           : Size == OfIndex     ? IndexBits
                                 : 1U << (Type.Element + Size);
  };
  ElementForm Form{BitsOf(Sizes.Result), Operation, {Type.Element}, Moves};
  bool HasLength = Op.What != Heeds::Element;
  if (HasLength)
    Form.Length = boundsOf(MI, Op.Length, Type.ratio());
  Form.LengthIndex = HasLength;
  Form.HasTail =
      !Form.Length.IsFull || Form.Bits == 1 || Form.Bits >> Type.ratio() == 0;
  if (IsPlainAccess && Form.Length.IsFull && Type.Registers >= 0)
    return wholeAccess(Desc, Type.Registers, 1 << (Type.Element - 3));

  for (unsigned Sources = 0;
       unsigned At : seq(Desc.getNumDefs(), HasLength ? Op.Length : Op.Width)) {
    const MachineOperand &MO = *I.operand(At);
    int Class = Desc.operands()[At].RegClass;
    if (Class < 0 ? !MO.isImm() : !MO.isReg())
      return std::nullopt;
    if (Class < 0)
      Form.Numbers.push_back(MO.getImm());
    StringRef Name =
        Class < 0 ? "" : TRI.getRegClassName(TRI.getRegClass(Class));
    if (!Name.starts_with("V"))
      continue;
    ElementInput In{At};
    if (Desc.getOperandConstraint(At, MCOI::TIED_TO) == 0) {
      In = {.Index = At,
            .Bits = Form.Bits,
            .IsRead = Accumulates,
            .FillsTail = Form.Bits > 1 && !(Agnostic & 1),
            .FillsMasked = IsMasked && !(Agnostic & 2)};
    } else if (Name == "VMV0") {
      In.Bits = 1;
      (Form.Bits && (IsMasked || Moves) ? In.IsMask : In.IsRead) = true;
    } else {
      In.Bits = BitsOf(Sources ? Sizes.Others : Sizes.First);
      (!HasLength || (Reduces && Sources)           ? In.IsFirstRead
       : Moves && !Sources && Operation != "MV_V_V" ? In.FillsMasked
                                                    : In.IsRead) = true;
      In.Fields = Desc.mayStore() && !Sources ? Fields : 1;
      ++Sources;
    }
    if (In.Bits > 64)
      return std::nullopt;
    if (In.Bits)
      Form.Inputs.push_back(In);
  }
  // Its name no longer says which type it needs.
  if (Moves) {
    Form.Operation = "move";
    Form.Numbers.push_back(Op.Registers);
  }
  return Form.Bits <= 64 ? std::optional(Form) : std::nullopt;
}

void describeElements(const TargetInstrInfo &TII, unsigned Opcode,
                      OpcodeFacts &Facts) {
  const std::optional<VectorOpcode> &Op = opcodeOf(TII, Opcode);
  StringRef Name = TII.getName(Opcode);
  if (matches(Name, "VS[1248]R_V VL[1248]RE*_V")) {
    unsigned Bits = 8;
    Name.split('E').second.consumeInteger(10, Bits);
    Facts.Elements =
        [Form = wholeAccess(TII.get(Opcode), Log2_32(Name[2] - '0'), Bits / 8)](
            const OperandView &) { return Form; };
  }
  if (!Op || !Name.consume_front("PseudoV"))
    return;
  const ElementRow *Row = find_if(
      Rows, [&](const ElementRow &R) { return matches(Name, R.Patterns); });
  if (Row == std::end(Rows))
    return;
  ElementOpcode Own{*Op, *Row};
  bool IsTied = Name.consume_back("_TIED");
  Own.IsMasked = Name.consume_back("_MASK");
  Own.Accumulates = IsTied || matches(Name, "*MACC* *MSAC* *MADD* *MSUB*");
  Own.Reduces = matches(Name, "*RED*");
  Own.Moves = matches(Name, "MERGE_VVM_* MV_V_V_*");
  Own.Operation = Name.starts_with("MV_V_V_") ? "MV_V_V" : Name.str();
  Own.IsPlainAccess = matches(Name, "[LS]E[0-9]*") && !Own.IsMasked;
  if (matches(Name, "[LS]E[0-9]* [LS]SE[0-9]* [LS]SEG* [LS]SSEG*"))
    Name.split('_').first.rsplit('E').second.getAsInteger(10, Own.DataBits);
  Name.split("EI").second.consumeInteger(10, Own.IndexBits);
  Name.split("SEG").second.consumeInteger(10, Own.Fields);
  Facts.Elements = Own;
  // A proof finds its operation in BEFORE, and a mask needs nothing more.
  Facts.NeedsAreKnown |= Row->Result != NotByElements;
}

} // namespace regproof::targets::riscv
