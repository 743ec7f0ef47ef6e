// Which subtargets have which opcodes. The rows are all that an opcode needs if
// it has an exact meaning or is a jump or spill. Of any other they tell only a
// part.

#include "targets/arm/ARM.h"

using namespace llvm;

namespace regproof::targets::arm {

constexpr FeatureRow Rows[] = {
    {"B BL Bcc BX_RET TAILJMP* BFC MOV[ri] MOVr_TC MOVi16 MOVTi16 MOVi32imm "
     "MOVs[ir] "
     "MOVCC* MVN[riC]* ???r[ri] ???rsi CMNzrr MUL [SU]XT[BH] [LS][DT]R* "
     "[LS][DT]M* PIC* !V*",
     "-thumb-mode"},
    {"t*", "+thumb-mode"},
    {"t2???r[ris]* t2*spImm* t2MOV[ri] t2MOVCC* t2MVN* t2CMN* t2MUL t2Bcc t2IT "
     "t2BFC t2REV* t2?XT? t2[LS][DT][RM]* t2LEApcrel* t2TB* !t2[LS][DT]REX*",
     "+thumb2"},
    {"t2TB* tTB[BH]* JUMPTABLE_TB?", "-execute-only"},
    {"tCB* tTAILJMPd*", "+v8m"},
    {"[SU]XT[BH] t[SU]XT[BH] tREV*", "+v6"},
    {"BX_RET TAILJMPr", "+v4t"},
    {"[LS][DT]RD", "+v5te"},
    {"MUL", "+v6"},
    {"MOVi16 MOVTi16 MOVCCi16 BFC", "+v6t2"},
    {"t2MOVi16 t2MOVTi16 t2MOVi32imm t2B t2BR_JT", "+v8m"},
    {"VMOVS VMOVScc VSETLNi32 VMOVRS VMOVSR VMOVDRR VMOVRRD V[LS][DT]R[SD] "
     "V[LS][DT]M[SDQ]*",
     "+fpregs"},
    {"V[LS][DT]RH", "+fpregs16"},
    {"VMOVD VMOVDcc", "+fpregs64"},
    {"VORR[dq] VBS[PL]? VBI[TF]? V[LS][DT][1-4]*", "+neon"},
    {"t2CSEL t2CSIN[CV] t2CSNEG", "+v8.1m.main"},
    {"t2*Loop* t2[DW]LS t2LE t2LEUpdate", "+lob"},
    {"MVE_* MQ* VMRS_P0 VMSR_P0 V[LS][DT]R_P0*", "+mve"},
    {"MVE_VCMPf* MVE_VPTv?f*", "+mve.fp"},
};

/// The jumps, calls and spills, which passes add though they have no exact
/// meaning.
constexpr StringLiteral Added =
    "B tB t2B t2LE BL tBL CONSTPOOL_ENTRY JUMPTABLE_* "
    "t[LS][DT]Rspi "
    "[LS][DT]Rrs t2[LS][DT]Rs V[LS][DT]RH "
    "V[LS][DT]R_P0_off "
    "V[LS][DT]R_FPSCR_NZCVQC_off V[LS][DT]1d64TPseudo";

void describeNeeds(StringRef Name, OpcodeFacts &Facts) {
  Facts.addNeeds(Name, Rows);
  Facts.NeedsAreKnown = Facts.Exact || matches(Name, Added);
  Facts.SkipsAbsentRegisters = Name.starts_with("VSCCLRM");
}

} // namespace regproof::targets::arm
