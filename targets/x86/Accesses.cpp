// The sizes of x86's plain loads and stores. A folded one has the size of the
// register that it stands for.

#include "targets/x86/X86.h"

using namespace llvm;

namespace regproof::targets::x86 {

constexpr AccessRow Accesses[] = {
    {"MOV8rm* MOV8m[ri]* KMOVBkm* KMOVBmk*", {1, Displacement}},
    {"MOV16rm MOV16m[ri] KMOVWkm* KMOVWmk* VMOVSHZrm VMOVSHZrm_alt VMOVSHZmr",
     {2, Displacement}},
    {"MOV32rm MOV32m[ri] KMOVDkm* KMOVDmk* MASKPAIR16* *MOVSS*rm *MOVSS*rm_alt "
     "*MOVSS*mr *MOVDI2PDI*rm *MOVPDI2DI*mr LD_Fp32m ST_Fp32m LD_F32m ST_F32m "
     "ST_FP32m",
     {4, Displacement}},
    {"MOV64rm MOV64mr MOV64mi32 KMOVQkm* KMOVQmk* *MOVSD*rm *MOVSD*rm_alt "
     "*MOVSD*mr *MOVQI2PQI*rm *MOVPQI2QI*mr MMX_MOVQ64rm MMX_MOVQ64mr LD_Fp64m "
     "ST_Fp64m LD_F64m ST_F64m ST_FP64m !VPMOVSD*",
     {8, Displacement}},
    {"LD_Fp80m ST_FpP80m LD_F80m ST_FP80m", {10, Displacement}},
    {"VMOV[AU]P?Z[rm][rm] VMOVDQ*Z[rm][rm] !*rr", {64, Displacement}},
    {"VMOV[AU]P?Y[rm][rm] VMOVDQ?Y[rm][rm] VMOV[AU]P?Z256[rm][rm] "
     "VMOVDQ*Z256[rm][rm] VMOV*Z256*_NOVLX !*rr",
     {32, Displacement}},
    {"MOV[AU]P?[rm][rm] MOVDQ[AU][rm][rm] VMOV[AU]P*[rm][rm] VMOVDQ*[rm][rm] "
     "VMOV*_NOVLX !*rr",
     {16, Displacement}},
};

void describeAccess(StringRef Name, OpcodeFacts &Facts) {
  Facts.findAccess(Name, Accesses);
}

} // namespace regproof::targets::x86
