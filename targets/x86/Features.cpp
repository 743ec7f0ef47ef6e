// Which subtargets have which opcodes. The rows are all that an opcode needs if
// it has an exact meaning or is a jump or spill. Of any other they tell only a
// part. LLVM's assembler is no help: it accepts any x86 instruction, whatever
// the features.

#include "targets/x86/X86.h"

using namespace llvm;

namespace regproof::targets::x86 {

constexpr FeatureRow Rows[] = {
    {"MOV64* MOV[SZ]X64* LEA64* ADD64* SUB64* AND64* OR64* XOR64* CMP64* "
     "TEST64* IMUL64* INC64* DEC64* NEG64* NOT64* S[HA][LR]64* SH[LR]D64* "
     "RO[LR]64* S[HA][LR]X64* *CVT*I64* *PINSRQ* *PEXTRQ*",
     "+64bit-mode"},
    {"PUSH64* POP64* RET64 RETI64 TAILJMP?64", "+64bit-mode"},
    // A direct jump is the same in both modes.
    {"PUSH32* POP32* RET32 RETI32 TAILJMP[mr]", "-64bit-mode"},
    {"CMOV16* CMOV32*", "+cmov"},
    {"*_ND", "+ndd"},
    {"*_NF *_NF_ND", "+nf"},
    {"KMOV*_EVEX", "+egpr"},
    {"POPCNT*", "+popcnt"},
    {"LZCNT*", "+lzcnt"},
    {"ANDN[36]* BEXTR[36]* BLSI[36]* BLSMSK* BLSR*", "+bmi"},
    {"BZHI* MULX* PDEP* PEXT[36]* RORX* SARX* SH[LR]X*", "+bmi2"},
    {"MOVBE*", "+movbe"},
    {"MOVBE??rr*", "+egpr"},
    {"MMX_MOVQ64*", "+mmx"},
    {"MOV[AU]PS* MOVSS[rm]* MOVHLPS* MOVLHPS* MOVLPS* MOVNTPS* XORPS* ORPS* "
     "ANDPS* ANDNPS* SHUFPS* UNPCK?PS* V_SET0 FsFLD0SS",
     "+sse"},
    {"XORPD* ORPD* ANDPD* ANDNPD* POR* PAND* PUNPCK* PSHUFD* MOVLPD* MOVNTPD* "
     "MOVNTDQm* PADD* PSLL*",
     "+sse2"},
    {"MOVDDUP*", "+sse3"},
    {"MOV[AU]PD* MOVDQ[AU]* MOVSD[rm]* MOV?I2* MOVSS2DI* MOVP?I2* MOV64to* "
     "MOV*to64* MOVZPQI* PXOR* PCMPEQD* SHUFPD* UNPCK?PD* V_SETALLONES "
     "FsFLD0SD",
     "+sse2"},
    {"PMOV[SZ]X* BLENDP[SD]* PBLENDW* INSERTPS* EXTRACTPS* PEXTRWm*",
     "+sse4.1"},
    {"V[A-Z]* AVX_SET0 !VAARG* !VAST* !VER* !VM[CFLMPRSWX]*", "+avx"},
    {"VPBLENDD* VPBLENDWY* VPXORY* VPCMPEQDY* AVX2_* VBROADCASTS[SD]rr "
     "VBROADCASTS[SD]Yrr VPORY* VPANDY* VPANDNY* VPUNPCK*Y* VPMOV[SZ]X*Y* "
     "VPADD?Y* VPSLL?Y* VPBROADCAST* V*I128* VPERMP[SD]* VPERM[DQ]*",
     "+avx2"},
    {"VP[AM]*Y* VPS*Y* VPS[LR][LA]V[DQ]r*", "+avx2"},
    {"VF*MADD[123]* VF*MSUB[123]*", "+fma"},
    {"V*Z[rm12]* KMOVW* KSET?W KXORW* KXNORW* AVX512_*", "+avx512f"},
    {"V*Z128* V*Z256* !*_NOVLX !VMOV[HL]P[SD]Z128*", "+avx512vl"},
    {"KMOV[DQ]* KSET?[DQ] KXOR[DQ]* KXNOR[DQ]* VPBROADCAST[BW]Z* "
     "VPMOV[SZ]XBWZ* VMOVDQU8* VMOVDQU16* "
     "VPADD[BW]Z* VPSLLWZ* VPBLENDM[BW]Z* VPALIGNRZ*",
     "+avx512bw"},
    {"KMOVB* KSET?B KXORB* KXNORB* VXORP[SD]Z* VORP[SD]Z* VANDP[SD]Z* "
     "VANDNP[SD]Z*",
     "+avx512dq"},
    {"VMOVSHZ*", "+avx512fp16"},
    {"TILELOADD* TILESTORED*", "+amx-tile"},
};

/// The jumps and spills, which passes add though they have no exact meaning.
constexpr StringLiteral Added =
    "JMP_1 KMOV?km* KMOV?mk* MASKPAIR16* VMOVSHZrm* VMOVSHZmr VMOV*_NOVLX "
    "MMX_MOVQ64* LD_Fp??m ST_Fp??m ST_FpP80m TILELOADD TILESTORED "
    "TILELOADD_EVEX TILESTORED_EVEX";

bool X86Description::provides(const MachineFunction &MF, StringRef Need) const {
  return Description::provides(MF, Need) ||
         (Need == "+cmov" && Description::provides(MF, "+64bit-mode"));
}

void describeNeeds(StringRef Name, OpcodeFacts &Facts) {
  Facts.addNeeds(Name, Rows);
  Facts.NeedsAreKnown = Facts.Exact || matches(Name, Added);
}

} // namespace regproof::targets::x86
