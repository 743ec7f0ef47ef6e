// What the names of x87's opcodes say of them.

#include "targets/Patterns.h"
#include "targets/x86/FloatStack.h"

using namespace llvm;

namespace regproof::targets::x86 {

/// The first row that fits counts.
constexpr std::pair<StringLiteral, FloatOpcode::Does> Actions[] = {
    {"LD_F[01] LD_Fp[01]??", FloatOpcode::Constant},
    {"LD_Frr ST_Frr ST_FPrr", FloatOpcode::Copy},
    {"XCH_F", FloatOpcode::Exchange},
    {"LD_F*m* ILD_F*m*", FloatOpcode::Load},
    {"ST_F*m* IST_F*m* ISTT_F*m*", FloatOpcode::Store},
    {"CHS_F* ABS_F* SQRT_F*", FloatOpcode::Unary},
    {"ADD_F* MUL_F* SUB_F* SUBR_F* DIV_F* DIVR_F*", FloatOpcode::Binary},
    {"TST_F* XAM_F*", FloatOpcode::Test},
    {"COM_F* UCOM_F*", FloatOpcode::Compare},
    {"CMOV[BENP]*_F*", FloatOpcode::Choose},
};

/// A pseudo-instruction also names the class of its registers. That comes last
/// if it loads or has an integer, and else first.
static std::string formatOf(StringRef Stem, StringRef Form) {
  if (!Form.contains('m'))
    return "";
  bool IsInteger = Form.consume_front("I") || Stem.starts_with("I");
  StringRef Size = IsInteger || Stem == "LD" ? Form.take_front(2)
                                             : Form.rtrim('m').take_back(2);
  return (IsInteger ? "I" : "F") + Size.str();
}

std::optional<FloatOpcode> readFloatOpcode(StringRef Name) {
  Name = Name == "COMP_FST0r" ? "COM_FPr"
         : Name == "FCOMPP"   ? "COM_FPPr"
                              : Name;
  const auto *Row =
      find_if(Actions, [&](auto &Own) { return matches(Name, Own.first); });
  if (Row == std::end(Actions))
    return std::nullopt;
  auto [Stem, Form] = Name.split("_F");
  FloatOpcode Op{Row->second, Stem};
  Op.IsStacked = !Form.consume_front("p");
  if (Op.IsStacked) {
    Op.Pushes = Stem.ends_with("LD");
    Op.Pops = Form.count('P');
    Op.WritesOperand = Form.ends_with("rST0") || Stem == "ST";
  }
  Op.Format = formatOf(Stem, Form.ltrim('P'));
  Op.IsReversed =
      Op.Is == FloatOpcode::Binary && Op.Operation.consume_back("R");
  if (Op.Is == FloatOpcode::Constant)
    Op.Operation = Form.take_front();
  Op.SetsFlags = Op.Is == FloatOpcode::Compare && Form.starts_with("I");
  return Op;
}

} // namespace regproof::targets::x86
