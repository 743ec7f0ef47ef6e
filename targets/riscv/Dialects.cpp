#include "targets/riscv/RISCV.h"

using namespace llvm;

namespace regproof::targets::riscv {

/// \p LOAD and \p STORE move a whole general register, of type \p WORD.
#define SAMPLES(LOAD, STORE, WORD)                                             \
  "\n %0:gpr = COPY $x10"                                                      \
  "\n PseudoCALL target-flags(riscv-call) @g, csr_ilp32d_lp64d, "              \
  "implicit-def dead $x1, implicit-def $x2"                                    \
  "\n PseudoRET"                                                               \
  "\n BLT %0, %0, %bb.0"                                                       \
  "\n %1:gpr = COPY $x0"                                                       \
  "\n %2:gpr = COPY $x2"                                                       \
  "\n %3:gpr = " LOAD " %0, 8 :: (load (" WORD "))"                            \
  "\n %4:fpr32 = FLW %0, 4 :: (load (s32))"                                    \
  "\n %5:fpr64 = FLD %0, 8 :: (load (s64))"                                    \
  "\n %6:vr = VL1RE8_V %0 :: (load (<vscale x 1 x s64>))"                      \
  "\n %7:vrm2 = VL2RE8_V %0 :: (load (<vscale x 2 x s64>))"                    \
  "\n %8:vrm4 = VL4RE8_V %0 :: (load (<vscale x 4 x s64>))"                    \
  "\n " STORE " %3, %0, 8 :: (store (" WORD "))"                               \
  "\n FSW %4, %0, 4 :: (store (s32))"                                          \
  "\n FSD %5, %0, 8 :: (store (s64))"                                          \
  "\n VS1R_V %6, %0 :: (store (<vscale x 1 x s64>))"                           \
  "\n VS2R_V %7, %0 :: (store (<vscale x 2 x s64>))"                           \
  "\n VS4R_V %8, %0 :: (store (<vscale x 4 x s64>))"                           \
  "\n %3 = LUI 5"                                                              \
  "\n %3 = PseudoVMV_X_S %6, 5"                                                \
  "\n %6 = PseudoVMV_V_I_M1 %6, 3, 4, 5, 0"                                    \
  "\n %6 = PseudoVADD_VV_M1 %6, %6, %6, 4, 5, 0"                               \
  "\n %6 = PseudoVMACC_VV_M1 %6, %6, %6, 4, 5, 1"                              \
  "\n %6 = PseudoVSLIDEUP_VI_M1 %6, %6, 1, 4, 5, 0"                            \
  "\n %6 = PseudoVNSRL_WI_M1 %6, %7, 1, 4, 4, 0"                               \
  "\n %7 = PseudoVADD_VX_M2 %7, %7, %3, 8, 5, 0"                               \
  "\n %7 = PseudoVWADD_VV_M1 %7, %6, %6, 4, 4, 0"                              \
  "\n %7 = PseudoVWADD_WV_M1_TIED %7, %6, 4, 4, 1"                             \
  "\n %8 = PseudoVSEXT_VF2_M4 %8, %7, 8, 5, 0"                                 \
  "\n %8 = PseudoVMADD_VV_M4 %8, %8, %8, 8, 5, 1\n"

/// The spills are there for their tuples.
#define OPCODES                                                                \
  "ADD ADDI SUB AND ANDI OR ORI XOR XORI SLL SLLI SRL SRLI SRA SRAI SLT "      \
  "SLTI SLTU SLTIU MUL MULH MULHU MULHSU MIN MAX SH[123]ADD SEXT_[BH] "        \
  "FADD_[SD] FSUB_[SD] FMUL_[SD] FMADD_[SD] FSGNJ_[SD] FSGNJN_[SD] FEQ_[SD] "  \
  "FCVT_S_D FCVT_D_S FMV_X_W FMV_W_X PseudoVSPILL[23]_M1 PseudoVSPILL2_M2"

constexpr StringLiteral Features = "+m,+f,+d,+v,+zba,+zbb",
                        Late = "riscv-copyelim";

/// The low half of a double is no float: it lacks the ones above it.
ArrayRef<Dialect> RISCVDescription::dialects() const {
  static constexpr Dialect All[] = {
      {"riscv64", "riscv64-unknown-linux-gnu", Features, "^$",
       SAMPLES("LD", "SD", "s64"), 1, "", false, Late, "sub_32",
       OPCODES " ADDW ADDIW SUBW MULW ADD_UW FMV_X_D FMV_D_X"},
      {"riscv32", "riscv32-unknown-linux-gnu", Features, "^$",
       SAMPLES("LW", "SW", "s32"), 1, "", false, Late, "sub_32", OPCODES}};
  return All;
}

} // namespace regproof::targets::riscv
