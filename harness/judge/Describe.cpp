#include "harness/judge/Describe.h"
#include "harness/judge/Identity.h"
#include "oracle/snapshot/Printer.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/CodeGen/MachineFunction.h"

using namespace llvm;
using namespace regproof::oracle;
using regproof::reports::Excerpt;
using regproof::reports::Finding;

namespace regproof::harness {

static Excerpt excerptIn(const Snapshot &S, BlockId B, unsigned Position,
                         MarkedText Line) {
  return {printBlock(S, B), std::move(Line.Text), Line.MarkBegin, Line.MarkEnd,
          Position};
}

Excerpt excerptOf(const Snapshot &S, OperandRef At) {
  BlockId B = S.Instrs[At.Parent].Parent;
  return excerptIn(S, B, At.Parent + B + 1, printInstr(S, At));
}

static reports::Kind kindOf(FaultKind Kind) {
  switch (Kind) {
  case FaultKind::KillFlag:
    return reports::Kind::KillFlag;
  case FaultKind::DeadFlag:
    return reports::Kind::DeadFlag;
  case FaultKind::LiveIn:
    return reports::Kind::LiveIn;
  case FaultKind::UndefinedRead:
    return reports::Kind::UndefinedRead;
  case FaultKind::Interval:
    return reports::Kind::Interval;
  case FaultKind::LiveRegs:
    return reports::Kind::LiveRegs;
  }
  llvm_unreachable("unknown fault kind");
}

static std::string printPath(const Snapshot &S, ArrayRef<BlockId> Path) {
  constexpr size_t Ends = 6;
  if (Path.size() > 2 * Ends + 1)
    return printPath(S, Path.take_front(Ends)) + " -> ... -> " +
           printPath(S, Path.take_back(Ends));
  return join(map_to_vector(Path, [&](BlockId B) { return printBlock(S, B); }),
              " -> ");
}

static std::optional<reports::Note> describeWitness(const Snapshot &S,
                                                    const Fault &F) {
  const Witness &Shown = *F.Shown;
  std::string Path =
      Shown.Path.size() > 1 ? "along " + printPath(S, Shown.Path) : "";
  if (Shown.Read == F.Where.At)
    return Path.empty() ? std::nullopt
                        : std::optional(reports::Note{"reached " + Path});
  return reports::Note{(Shown.Read.Index == NoId
                            ? "the caller gets it back here"
                            : "it is read here") +
                           (Path.empty() ? "" : ", " + Path),
                       excerptOf(S, Shown.Read)};
}

Finding describeFault(const Snapshot &S, const Fault &F) {
  Finding Out{.Is = kindOf(F.Broken->Kind),
              .Level = F.isError() ? reports::Severity::Error
                                   : reports::Severity::Warning,
              .Rule = (F.Of.MustBeExact ? "engine-" : "") +
                      std::string(F.Broken->Name),
              .Cause = opcodeAt(S, F.Where.At).str(),
              .Message = F.Message};
  if (F.Where.At) {
    Out.At = excerptOf(S, F.Where.At);
  } else {
    BlockId B = F.Where.Block;
    Out.At = excerptIn(S, B, Slot::blockBegin(S, B).position(),
                       F.Broken->Kind == FaultKind::Interval
                           ? MarkedText{printBlock(S, B).substr(1) + ":"}
                           : printLiveIns(S, B, F.Where.Units));
  }
  if (!F.Shown)
    return Out;
  for (BlockId B : F.Shown->Path)
    Out.Path.push_back(printBlock(S, B));
  if (std::optional<reports::Note> Note = describeWitness(S, F))
    Out.Notes.push_back(std::move(*Note));
  return Out;
}

unsigned lineOf(const MachineInstr &MI, const SourceSpelling &Spelling) {
  size_t Count = 0, Index = 0;
  for (const MachineBasicBlock &MBB : *MI.getMF())
    for (const MachineInstr &Other : MBB.instrs()) {
      if (&Other == &MI)
        Index = Count;
      ++Count;
    }
  return Count == Spelling.InstrLines.size() ? Spelling.InstrLines[Index] : 0;
}

} // namespace regproof::harness
