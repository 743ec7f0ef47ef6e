#include "prover/model/Graph.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Allocator.h"

using namespace llvm;

namespace regproof::prover {

uint64_t internLabel(StringRef Bytes) {
  static thread_local StringMap<uint64_t, BumpPtrAllocator> Labels;
  return Labels.try_emplace(Bytes, Labels.size() + 1).first->second;
}

Graph::Graph()
    : Nodes{{.Kind = Op::Entry}, {.Kind = Op::Zero}, {.Kind = Op::Undefined}} {}

void Graph::reserve(unsigned Instrs) {
  Nodes.reserve(Instrs * 2);
  Args.reserve(Instrs * 2);
  Pieces.reserve(Instrs * 6);
}

NodeId Graph::add(Node N, ArrayRef<Value> Arguments) {
  N.FirstArg = Args.size();
  N.NumArgs = Arguments.size();
  REGPROOF_ASSERT(N.NumArgs == Arguments.size() && "too many arguments");
  append_range(Args, Arguments);
  Nodes.push_back(N);
  return Nodes.size() - 1;
}

/// \p V must end where the pieces do.
void Graph::append(Value &V, Piece P) {
  if (!P.Width)
    return;
  if (P.Node == ZeroNode)
    P = {ZeroNode, 0, P.Width};
  V.Width += P.Width;
  if (V.Count) {
    Piece &Last = Pieces.back();
    if (Last.Node == P.Node && Last.OnlyZeros == P.OnlyZeros &&
        (P.Node == ZeroNode || Last.Offset + Last.Width == P.Offset)) {
      Last.Width += P.Width;
      return;
    }
  }
  Pieces.push_back(P);
  ++V.Count;
}

Value Graph::value(Piece P) {
  Value V{uint32_t(Pieces.size())};
  append(V, P);
  return V;
}

Value Graph::value(ArrayRef<Piece> List) {
  Value V{uint32_t(Pieces.size())};
  for (Piece P : List)
    append(V, P);
  return V;
}

Value Graph::constant(uint64_t Bits, unsigned Width) {
  unsigned Low = std::min(Width, 64U);
  Bits &= maskTrailingOnes<uint64_t>(Low);
  if (!Bits)
    return zero(Width);
  Value V =
      value({add({.Kind = Op::Constant, .Payload = Bits}), 0, uint16_t(Low)});
  append(V, {ZeroNode, 0, uint16_t(Width - Low)});
  return V;
}

void Graph::slice(Value V, unsigned From, unsigned Width,
                  SmallVectorImpl<Piece> &Out) const {
  for (Piece P : pieces(V)) {
    if (!Width)
      return;
    if (From >= P.Width) {
      From -= P.Width;
      continue;
    }
    unsigned Taken = std::min(P.Width - From, Width);
    Out.push_back(P.slice(From, Taken));
    From = 0;
    Width -= Taken;
  }
}

Value Graph::slice(Value V, unsigned From, unsigned Width) {
  REGPROOF_ASSERT(From + Width <= V.Width && "the bits lie outside the value");
  if (Width == V.Width)
    return V;
  if (!From && Pieces[V.First].Width == Width)
    return {V.First, 1, uint16_t(Width), V.Source};
  SmallVector<Piece, 4> List;
  slice(V, From, Width, List);
  Value Result = value(List);
  Result.Source = V.Source;
  return Result;
}

Value Graph::concat(ArrayRef<Value> Parts) {
  if (Parts.size() == 1)
    return Parts.front();
  Value V{uint32_t(Pieces.size())};
  for (Value Part : Parts) {
    for (unsigned I : seq<unsigned>(Part.Count))
      append(V, Pieces[Part.First + I]);
    if (!V.Source)
      V.Source = Part.Source;
  }
  return V;
}

Value Graph::keepZeros(Value V) {
  Value Result{uint32_t(Pieces.size())};
  for (unsigned I : seq<unsigned>(V.Count)) {
    Piece P = Pieces[V.First + I];
    P.OnlyZeros = true;
    append(Result, P);
  }
  return Result;
}

uint64_t Graph::bitsOf(Piece P) const {
  return P.Node == ZeroNode ? 0
                            : Nodes[P.Node].Payload >> P.Offset &
                                  maskTrailingOnes<uint64_t>(P.Width);
}

std::optional<int64_t> Graph::asNumber(Value V) const {
  uint64_t Number = 0;
  for (unsigned At = 0; Piece P : pieces(V)) {
    if (V.Width > 64 || !isConstant(P) || (P.OnlyZeros && bitsOf(P)))
      return std::nullopt;
    Number |= bitsOf(P) << At;
    At += P.Width;
  }
  return SignExtend64(Number, V.Width);
}

} // namespace regproof::prover
