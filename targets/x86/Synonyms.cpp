// Which vector opcodes are one operation, in another execution domain or
// another encoding. A mask or a broadcast makes the size of the lanes matter,
// so such forms have no synonym.

#include "targets/x86/X86.h"

using namespace llvm;

namespace regproof::targets::x86 {

constexpr StringLiteral PlainForms = "r m rr rm mr r[rm]i mri ri mi r[rm]_Int";

/// \p Name as it is in the first of its domains; empty if it has just one.
static std::string inFirstDomain(StringRef Name) {
  static constexpr StringLiteral Groups[] = {
      "ANDNPS ANDNPD PANDND PANDNQ PANDN",
      "ANDPS ANDPD PANDD PANDQ PAND",
      "XORPS XORPD PXORD PXORQ PXOR",
      "ORPS ORPD PORD PORQ POR",
      "UNPCKLPS PUNPCKLDQ",
      "UNPCKHPS PUNPCKHDQ",
      "UNPCKLPD PUNPCKLQDQ",
      "UNPCKHPD PUNPCKHQDQ",
      "MOVNTPS MOVNTPD MOVNTDQ",
      "EXTRACTF128 EXTRACTI128",
      "INSERTF128 INSERTI128",
      "PERM2F128 PERM2I128",
      "PERMPS PERMD",
      "PERMPD PERMQ"};
  StringRef Prefix = Name.starts_with("V") ? "V" : "";
  for (StringRef Group : Groups)
    for (StringRef Stem : split(Group, ' '))
      if (StringRef Rest = Name.drop_front(Prefix.size());
          Rest.consume_front(Stem) &&
          matches(Rest.ltrim("YZ12568"), PlainForms))
        return (Prefix + Group.split(' ').first + Rest).str();
  return "";
}

/// \p Name as it is with a VEX prefix; empty unless EVEX is known to do the
/// same. That is not so of a compare, whose result is then a mask.
static std::string withVEX(StringRef Name) {
  constexpr StringLiteral
      Packed = "VADDP[SD] VSUBP[SD] VMULP[SD] VDIVP[SD] VSQRTP[SD] VMINP[SD] "
               "VMAXP[SD] VMINCP[SD] VMAXCP[SD] VANDP[SD] VANDNP[SD] VORP[SD] "
               "VXORP[SD] VUNPCK* VSHUFP[SD] VPERMP[SD] VPERMILP[SD] VMOVS?DUP "
               "VCVTDQ2P[SD] VCVTP[SD]2DQ VCVTTP[SD]2DQ VCVTPS2PD VCVTPD2PS "
               "VPABS? VPACK* VPADD* VPSUB* VPAVG? VPMAX* VPMIN* VPMUL* "
               "VPMADDWD VPMADDUBSW VPSADBW VPSHUF[BD] VPSHUF[HL]W VPALIGNR "
               "VF*[123]P[SD] VPSLL* VPSRL* VPSRA* VPUNPCK*",
      Scalar = "VADDS[SD] VSUBS[SD] VMULS[SD] VDIVS[SD] VSQRTS[SD] VMINS[SD] "
               "VMAXS[SD] VMINCS[SD] VMAXCS[SD] VCOMIS[SD] VUCOMIS[SD] "
               "VCVTS[SD]2S[SD] VCVTSI2S[SD] VCVTSI642S[SD] VCVTTS[SD]2SI "
               "VCVTTS[SD]2SI64 VPEXTR? VPINSR? VF*[123]S[SD]";
  StringRef Form = Name.drop_until(isLower), Stem = Name.drop_back(Form.size());
  if (!matches(Form, PlainForms))
    return "";
  if (matches(Stem, "VEXTRACT[FI]32X4Z256 VEXTRACT[FI]64X2Z256 "
                    "VINSERT[FI]32X4Z256 VINSERT[FI]64X2Z256"))
    return (Stem.drop_back(strlen("I32X4Z256")) + "F128" + Form).str();
  bool IsWide = Stem.consume_back("Z256") || Stem.consume_back("Y");
  bool IsWhole =
      !IsWide && !Stem.consume_back("Z128") && Stem.consume_back("Z");
  if (!matches(Stem, Scalar) && (IsWhole || !matches(Stem, Packed)))
    return "";
  return (Stem + (IsWide ? "Y" : "") + Form).str();
}

/// With a scale of zero, in the high bits of its immediate, VRNDSCALE rounds.
static bool describeRounding(StringRef Name, OpcodeFacts &Facts) {
  if (!matches(
          Name,
          "VROUND??ri VROUND??Yri VROUNDS?ri_Int VRNDSCALEP?Z128rri "
          "VRNDSCALEP?Z256rri VRNDSCALES?Zrri VRNDSCALES?Zrri_Int !*[PS]H*"))
    return false;
  StringRef Type =
      Name.drop_front(strlen(Name[2] == 'O' ? "VROUND" : "VRNDSCALE"));
  Facts.Synonym =
      ("round " + Type.take_front(2) + (matches(Type, "*Y* *256*") ? "Y" : "") +
       (Type.ends_with("_Int") ? "_Int" : ""))
          .str();
  Facts.IsSynonymous = [](const OperandView &I) {
    return isUInt<4>(I.imm(I.numOperands() - 1));
  };
  Facts.NeedsAreKnown = true;
  return true;
}

void describeSynonym(StringRef Name, OpcodeFacts &Facts) {
  if (describeRounding(Name, Facts))
    return;
  std::string Domain = inFirstDomain(Name),
              Short = withVEX(Domain.empty() ? Name : StringRef(Domain));
  Facts.Synonym = Short.empty() ? Domain : Short;
  // Whatever has an operation with EVEX has it with VEX.
  Facts.NeedsAreKnown |=
      !Domain.empty() || (!Short.empty() && !Name.contains('Z'));
}

} // namespace regproof::targets::x86
