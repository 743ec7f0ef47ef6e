#include "harness/tests/proofs/Evaluator.h"
#include "prover/smt/Encode.h"

using namespace llvm;
using namespace regproof::prover;

namespace regproof::harness::test {

namespace {
class Evaluator {
public:
  Evaluator(const Program &P, MachineState &State, Solver &Z3)
      : P(P), State(State), Z3(Z3) {}
  /// Returns the next segment, if there is one.
  std::optional<SegmentId> run(SegmentId S);

  std::map<CellId, Prediction> Written;

private:
  Prediction cell(CellId C);
  Prediction piece(Piece Bits);
  Prediction value(prover::Value V);
  uint8_t *memory(prover::Value Address, unsigned Width);

  const Program &P;
  MachineState &State;
  Solver &Z3;
  std::map<NodeId, Prediction> Results;
};
} // namespace

static Prediction known(const APInt &Bits) {
  return {Bits, APInt::getAllOnes(Bits.getBitWidth())};
}
static Prediction unknown(unsigned Width) {
  return {APInt(Width, 0), APInt(Width, 0)};
}

Prediction Evaluator::cell(CellId C) {
  if (auto It = Written.find(C); It != Written.end())
    return It->second;
  unsigned Width = P.Cells[C].Width;
  if (C >= P.NumPhysicalCells || !State.visibleWidth(C))
    return unknown(Width);
  Prediction Low = known(State.cell(C));
  return {Low.Bits.zext(Width), Low.Known.zext(Width)};
}

uint8_t *Evaluator::memory(prover::Value Address, unsigned Width) {
  uint64_t Offset =
      value(Address).Bits.getZExtValue() - MachineState::MemoryBegin;
  if (Offset > MachineState::MemorySize - Width / 8)
    report_fatal_error("the model puts an access outside the memory");
  return &State.Memory[Offset];
}

Prediction Evaluator::piece(Piece Bits) {
  if (P.Terms.isConstant(Bits))
    return known(APInt(64, P.Terms.bitsOf(Bits)).zextOrTrunc(Bits.Width));
  auto It = Results.find(Bits.Node);
  if (It == Results.end() || Bits.OnlyZeros)
    return unknown(Bits.Width);
  return {It->second.Bits.extractBits(Bits.Width, Bits.Offset),
          It->second.Known.extractBits(Bits.Width, Bits.Offset)};
}

Prediction Evaluator::value(prover::Value V) {
  Prediction Result = unknown(0);
  for (Piece Bits : P.Terms.pieces(V)) {
    Prediction High = piece(Bits);
    Result = {High.Bits.concat(Result.Bits), High.Known.concat(Result.Known)};
  }
  return Result;
}

std::optional<SegmentId> Evaluator::run(SegmentId S) {
  constexpr unsigned WidestLoad = 512;
  const prover::Segment &Own = P.Segments[S];
  for (NodeId Id : P.nodes(S)) {
    const Node &N = P.Terms[Id];
    ArrayRef<prover::Value> Args = P.Terms.args(Id);
    if (N.Kind == Op::Incoming) {
      Results[Id] = cell(N.Payload);
    } else if (N.Kind == Op::Freeze) {
      Results[Id] = value(Args[0]);
    } else if (N.Kind == Op::Load) {
      LoadIntFromMemory((Results[Id] = known(APInt(WidestLoad, 0))).Bits,
                        memory(Args[0], WidestLoad), WidestLoad / 8);
    } else if (N.Kind == Op::Store) {
      StoreIntToMemory(value(Args[1]).Bits, memory(Args[0], Args[1].Width),
                       Args[1].Width / 8);
    } else if (isExact(N.Kind) && all_of(Args, [&](prover::Value V) {
                 return value(V).Known.isAllOnes();
               })) {
      SmallVector<Term> Numbers;
      for (prover::Value Arg : Args)
        Numbers.push_back(Z3.number(value(Arg).Bits));
      Results[Id] = known(*Z3.asNumber(encodeExact(Z3, N, Numbers)));
    }
  }
  for (const Definition &D : P.definitions(S))
    Written[D.Cell] = value(D.Holds);

  if (Own.Decision.empty())
    return Own.Succs.empty() ? std::nullopt : std::optional(Own.Succs.front());
  return Own.Succs
      [Own.Decision[value(P.Terms.arg(P.events(S).back().Id, 0)).Bits.isOne()]];
}

std::map<CellId, Prediction> predict(const Program &P, MachineState &State,
                                     Solver &Z3) {
  Evaluator Machine(P, State, Z3);
  for (std::optional<SegmentId> S = 0; S;)
    S = Machine.run(*S);
  return Machine.Written;
}

} // namespace regproof::harness::test
