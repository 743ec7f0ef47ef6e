// Prints the parts of a snapshot as MIR spells them.

#ifndef REGPROOF_ORACLE_SNAPSHOT_PRINTER_H
#define REGPROOF_ORACLE_SNAPSHOT_PRINTER_H

#include "oracle/snapshot/Snapshot.h"

namespace regproof::oracle {

/// `%3`, `%3.sub_8bit` or `$eax`.
std::string printReg(const Snapshot &S, Reg R, unsigned SubReg = 0);

/// `%bb.2`.
std::string printBlock(const Snapshot &S, BlockId B);

/// The sub-registers of virtual register \p R that make up \p L, as in
/// `%3.ssub_0, %3.dsub_1`.
std::string printLanes(const Snapshot &S, Reg R, Lanes L);

/// The fewest physical registers that make up \p Units.
std::string printUnits(const Snapshot &S, UnitSet Units);

/// A line of MIR, with the bytes of one operand marked.
struct MarkedText {
  std::string Text;
  unsigned MarkBegin = 0;
  unsigned MarkEnd = 0;
};

/// The instruction of \p At without its memory operands, that operand marked.
MarkedText printInstr(const Snapshot &S, OperandRef At);

/// The live-in list of \p B, the registers that overlap \p Marked marked.
MarkedText printLiveIns(const Snapshot &S, BlockId B, const UnitSet &Marked);

} // namespace regproof::oracle

#endif
