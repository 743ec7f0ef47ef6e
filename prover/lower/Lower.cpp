#include "prover/lower/Lower.h"
#include "prover/lower/Frames.h"
#include "prover/lower/Positions.h"
#include "prover/lower/ReturnsTwice.h"
#include "prover/lower/Segments.h"
#include "targets/Description.h"
#include "targets/generic/Limits.h"

using namespace llvm;

namespace regproof::prover {

/// Keeps the memory for one function below about a gigabyte.
constexpr unsigned MaxInstructions = 1'000'000;

static InstrId findGeneric(const oracle::Snapshot &Code) {
  for (InstrId Id : seq<InstrId>(Code.Instrs.size()))
    if (isPreISelGenericOpcode(Code.Instrs[Id].Opcode) ||
        any_of(Code.operands(Id), [&](const oracle::Operand &Op) {
          return Op.reg().isVirtual() &&
                 Code.VirtRegs[Op.reg().virtualIndex()].Class == NoId;
        }))
      return Id;
  return NoId;
}

/// The last part of x86's selection defines the base of position-independent
/// code.
static bool awaitsDef(const oracle::Snapshot &Code) {
  BitVector Read(Code.VirtRegs.size()), Written(Code.VirtRegs.size());
  for (const oracle::Operand &Op : Code.Operands)
    if (Op.reg().isVirtual() && (Op.IsDef || !Op.IsUndef))
      (Op.IsDef ? Written : Read).set(Op.reg().virtualIndex());
  return Code.IsSelecting && Read.test(Written);
}

bool isSelected(const oracle::Snapshot &Code) {
  return findGeneric(Code) == NoId && !awaitsDef(Code);
}

std::optional<Obstacle> lower(const MachineFunction &MF,
                              const oracle::Capture &Captured,
                              const VirtRegMap *Assignment, Program &P,
                              const targets::FloatStack *Floats) {
  if (Captured.Blocks.empty())
    return {{"no-code", "the function has no blocks"}};
  if (Captured.Instrs.size() > MaxInstructions)
    return {{"too-large", "the function has more than 1,000,000 instructions"}};
  if (InstrId At = findGeneric(*Captured.Code); At != NoId)
    return {{"generic-code", "instruction selection has not finished", At}};
  if (targets::Description::of(MF).isGeneric())
    if (std::optional<targets::Limit> Hit =
            targets::findLimit(MF, Assignment)) {
      auto At = find(Captured.Instrs, Hit->At);
      return {{"undescribed", Hit->Reason,
               At == Captured.Instrs.end()
                   ? NoId
                   : InstrId(At - Captured.Instrs.begin())}};
    }

  Context C(MF, Captured, Assignment, P);
  C.Floats = Floats;
  P.IgnoresAlignment = targets::Description::of(MF).ignoresAlignment(MF);
  P.Terms.reserve(Captured.Instrs.size());
  describeFrame(C);
  checkSecondReturns(C);
  checkFrameStays(C);
  lowerSegments(C);
  return C.Failure;
}

} // namespace regproof::prover
