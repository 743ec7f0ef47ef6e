// The sizes of ARM's plain loads and stores, and the alignments that they need.
// An offset that has a bit for its sign seems large if it is negative.

#include "targets/arm/ARM.h"

using namespace llvm;

namespace regproof::targets::arm {

constexpr AccessRow Accesses[] = {

    {"[LS][DT]RBi12 t2[LS][DT]RBi12 t2[LS][DT]RBi8", {1, 1}},
    {"t2[LS][DT]RHi12 t2[LS][DT]RHi8", {2, 1}},
    {"[LS][DT]RH", {2, 2}},
    {"[LS][DT]Ri12 t2[LS][DT]Ri12 t2[LS][DT]Ri8", {4, 1}},
    {"[LS][DT]Rrs t2[LS][DT]Rs", {4}},
    {"t[LS][DT]Rspi V[LS][DT]RS", {4, 1, 4, 4}},
    {"V[LS][DT]RH", {2, 1, 2, 2}},
    {"V[LS][DT]RD", {8, 1, 4, 4}},
    {"[LS][DT]RD", {8, 2, 1, 4}},
    {"t2[LS][DT]RDi8", {8, 1, 1, 4}},
    {"V[LS][DT]R_P0_off V[LS][DT]R_FPSCR_NZCVQC_off", {4, 1, 1, 4}},
    {"MVE_V[LS][DT]RWU32", {16, 1, 1, 4}},
    {"[LS][DT]MIA t2[LS][DT]MIA", {.Bytes = 4, .Alignment = 4}},
    {"V[LS][DT]MDIA", {.Bytes = 8, .Alignment = 4}},
    {"*[LS][DT]M[ID][AB]* V[LS][DT]M[SD][ID][AB]* tPUSH tPOP*",
     {.Alignment = 4}},
    {"V[LS][DT]MQIA", {.Bytes = 16, .Alignment = 4}},
    {"MQQPR[LS]*", {.Bytes = 32, .Alignment = 4}},
    {"MQQQQPR[LS]*", {.Bytes = 64, .Alignment = 4}},
    {"V[LS][DT]1d8 V[LS][DT]1d[136]?", {.Bytes = 8, .NamesAlignment = true}},
    {"V[LS][DT]1q8 V[LS][DT]1q[136]?", {.Bytes = 16, .NamesAlignment = true}},
    {"V[LS][DT]1d*TPseudo", {.Bytes = 24, .NamesAlignment = true}},
    {"V[LS][DT]1d*QPseudo", {.Bytes = 32, .NamesAlignment = true}},
};

void describeAccess(StringRef Name, OpcodeFacts &Facts) {
  Facts.findAccess(Name, Accesses);
  // The hooks of LLVM 19 overlook these.
  if (Name == "VLDRH" || Name == "VSTRH")
    Facts.IsSpill = [](const OperandView &I) { return I.isZero(2); };
}

} // namespace regproof::targets::arm
