// Which subtargets have which opcodes. The rows are all that an opcode needs if
// it has an exact meaning or is a jump or spill. Of any other they tell only a
// part.

#include "targets/arm/ARM.h"

using namespace llvm;

namespace regproof::targets::arm {

constexpr FeatureRow Rows[] = {
    {"B MOV[ri] MOVr_TC MOVi16 MOVi32imm MOVsi MOVCC* MVN[ri] ADDr[ri] "
     "SUBr[ri] "
     "ANDr[ri] ORRr[ri] EORr[ri] CMPr[ri] MUL Bcc [LS][DT]R*i12 [LS][DT]RD "
     "[LS][DT]Rrs [LS][DT]MIA",
     "-thumb-mode"},
    {"t*", "+thumb-mode"},
    {"t2MOV[ri] t2MOVCC* t2MVN* t2ADD* t2SUB* t2AND* t2ORR* t2EOR* t2CMP* "
     "t2MUL t2ASR* t2LS[LR]* t2ROR* t2Bcc t2[LS][DT]R*i12 t2[LS][DT]R*i8 "
     "t2[LS][DT]Rs",
     "+thumb2"},
    {"[LS][DT]RD", "+v5te"},
    {"MUL", "+v6"},
    {"MOVi16 MOVCCi16", "+v6t2"},
    {"t2MOVi16 t2MOVi32imm t2B", "+v8m"},
    {"VMOVS VMOVRS VMOVSR VMOVDRR VMOVRRD V[LS][DT]R[SD] V[LS][DT]M[DQ]IA",
     "+fpregs"},
    {"V[LS][DT]RH", "+fpregs16"},
    {"VMOVD", "+fpregs64"},
    {"VORR[dq] VBSP? V[LS][DT][1-4]*", "+neon"},
    {"MVE_* MQ* VMRS_P0 VMSR_P0 V[LS][DT]R_P0*", "+mve"},
};

/// The jumps and spills, which passes add though they have no exact meaning.
constexpr StringLiteral Added =
    "B tB t2B t[LS][DT]Rspi [LS][DT]Rrs t2[LS][DT]Rs V[LS][DT]RH "
    "V[LS][DT]R_P0_off "
    "V[LS][DT]R_FPSCR_NZCVQC_off V[LS][DT]1d64TPseudo";

void describeNeeds(StringRef Name, OpcodeFacts &Facts) {
  Facts.addNeeds(Name, Rows);
  Facts.NeedsAreKnown = Facts.Exact || matches(Name, Added);
}

} // namespace regproof::targets::arm
