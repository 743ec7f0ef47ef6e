#include "prover/recast/Signature.h"

using namespace llvm;

namespace regproof::prover {

static uint64_t signedLabel() { return internLabel("signed return address"); }

Value Signature::strip(Value Signed, InstrId At) {
  Expected.push_back({Signed, /*IsSigned=*/true, At});
  return Copy.Out.terms().value(P.initial(Stack.Link));
}

bool Signature::replace(NodeId Id) {
  const Node &N = P.Terms[Id];
  if (!Stack.signs(N) && !Stack.authenticates(N))
    return false;
  Value Given = Copy.translate(P.Terms.arg(Id, 0));
  if (Stack.authenticates(N)) {
    Copy.replace(Id, strip(Given, N.Origin));
    return true;
  }
  Expected.push_back({Given, /*IsSigned=*/false, N.Origin});
  NodeId Signed = Copy.Out.add(
      {.Kind = Op::Symbol, .IsOpaque = true, .Payload = signedLabel()});
  Copy.replace(Id, Copy.Out.terms().value({Signed, 0, Given.Width}));
  return true;
}

std::optional<RecastRefusal>
Signature::findOutOfTurn(const FramePointers &Places) const {
  // By segment, as it starts.
  std::vector<std::optional<bool>> Starts(P.Segments.size());
  Starts[0] = false;
  for (SmallVector<SegmentId> Work{0}; !Work.empty();) {
    SegmentId S = Work.pop_back_val();
    bool IsSigned = *Starts[S];
    for (const Event &E : P.events(S)) {
      const Node &N = P.Terms[E.Id];
      bool IsInTurn = true;
      if (Stack.signs(N) || Stack.authenticates(N))
        IsInTurn = std::exchange(IsSigned, Stack.signs(N)) != Stack.signs(N) &&
                   Places.of(P.Terms.arg(E.Id, 1)) == Places.onEntry(0);
      else if (N.Does == Effect::Returns)
        IsInTurn = !IsSigned;
      else if (N.Does == Effect::Calls || N.Marks == Marker::StackWrite)
        IsInTurn = IsSigned;
      if (!IsInTurn)
        return {{"frame",
                 "the return address is not signed just while there is a frame",
                 N.Origin}};
    }
    for (SegmentId Succ : P.Segments[S].Succs) {
      if (Starts[Succ] == !IsSigned)
        return {
            {"frame", "two paths meet, and one has signed the return address"}};
      if (!std::exchange(Starts[Succ], IsSigned))
        Work.push_back(Succ);
    }
  }
  return std::nullopt;
}

std::optional<RecastRefusal>
Signature::findFlaw(Flow &Copied, const FramePointers &Places) const {
  if (!Stack.Signing)
    return std::nullopt;
  Piece Plain = P.initial(Stack.Link);
  for (auto [Given, IsSigned, At] : Expected) {
    SmallVector<Piece, 1> Bits;
    Copied.resolve(Given, Given.Width, Bits);
    const Node &N = Copied.terms()[Bits[0].Node];
    if (IsSigned ? N.Kind != Op::Symbol || N.Payload != signedLabel() ||
                       Bits[0] != Piece{Bits[0].Node, 0, Plain.Width}
                 : Bits[0] != Plain)
      return {{"frame",
               "what is signed or authenticated is not the return address",
               At}};
  }
  return findOutOfTurn(Places);
}

} // namespace regproof::prover
