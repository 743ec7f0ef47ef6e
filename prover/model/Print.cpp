#include "prover/model/Print.h"

using namespace llvm;

namespace regproof::prover {

constexpr StringLiteral OpNames[] = {
    "entry",    "zero",     "constant", "undefined", "local", "symbol",
    "incoming", "phi",      "freeze",   "apply",     "load",  "store",
    "add",      "sub",      "mul",      "and",       "or",    "xor",
    "sext",     "addflags", "subflags", "holds",     "select"};
constexpr StringLiteral EffectNames[] = {"",          " reads", " stores",
                                         " volatile", " calls", " returns",
                                         " branches", " effect"};
constexpr StringLiteral ReasonNames[] = {"operation", "commuted", "pick",
                                         "thaw",      "join",     "algebra"};
static_assert(std::size(OpNames) == unsigned(Op::Select) + 1 &&
              std::size(EffectNames) == unsigned(Effect::Other) + 1 &&
              std::size(ReasonNames) == unsigned(Reason::Algebra) + 1);

/// `n7.1[0:32]` is the low 32 bits of field 1 of node 7.
static raw_ostream &operator<<(raw_ostream &OS, Piece P) {
  if (P.Node == Graph::ZeroNode)
    return OS << "0:" << P.Width;
  OS << (P.OnlyZeros ? "zeros-of " : "") << 'n' << P.Node;
  if (fieldOf(P.Offset))
    OS << '.' << fieldOf(P.Offset);
  if (unsigned From = uint16_t(P.Offset); P.Width)
    OS << '[' << From << ':' << From + P.Width << ']';
  return OS;
}

static void printValue(const Graph &G, Value V, raw_ostream &OS) {
  for (ListSeparator Then(" ++ "); Piece P : G.pieces(V))
    OS << Then << P;
}

static void printNode(const Program &P, NodeId Id, raw_ostream &OS) {
  const Node &N = P.Terms[Id];
  OS << "  n" << Id << " = " << OpNames[unsigned(N.Kind)];
  if (N.Payload || N.Kind == Op::Incoming || N.Kind == Op::Phi)
    OS << " #" << N.Payload;
  for (ListSeparator Comma(","); Value Arg : P.Terms.args(Id))
    printValue(P.Terms, Arg, OS << Comma << ' ');
  OS << EffectNames[unsigned(N.Does)];
  if (N.Origin != NoId && N.Kind != Op::Incoming)
    OS << " ; instruction " << N.Origin;
  OS << '\n';
  if (isEvent(N.Does))
    for (const Observed &Seen : P.observed(Id)) {
      printValue(P.Terms, Seen.Holds,
                 OS << "    observes cell " << Seen.Cell << " = ");
      OS << '\n';
    }
}

static void printList(StringRef Title, ArrayRef<SegmentId> List,
                      raw_ostream &OS) {
  OS << Title;
  for (SegmentId S : List)
    OS << ' ' << S;
}

void print(const Program &P, raw_ostream &OS) {
  for (auto [Index, Object] : enumerate(P.Frame))
    if (Object.IsUsed)
      OS << formatv("local {0}: size {1}, align {2}, kind {3}\n", Index,
                    Object.Size, Object.Alignment, Object.Kind);
  std::vector<SmallVector<NodeId>> Phis(P.Segments.size());
  for (NodeId Id : seq(P.Terms.size()))
    if (P.Terms[Id].Kind == Op::Phi)
      Phis[P.Terms[Id].Segment].push_back(Id);
  for (auto [S, Own] : enumerate(P.Segments)) {
    printList(" ->", Own.Succs, OS << "segment " << S);
    OS << '\n';
    for (NodeId Id : Phis[S])
      printNode(P, Id, OS);
    for (NodeId Id : P.nodes(S))
      printNode(P, Id, OS);
    for (const Definition &D : P.definitions(S)) {
      printValue(P.Terms, D.Holds, OS << "  cell " << D.Cell << " = ");
      OS << '\n';
    }
  }
}

void print(Flow &Code, Piece Bits, unsigned Depth, raw_ostream &OS) {
  Node N = Code.terms()[Bits.Node];
  if (Code.terms().isConstant(Bits) && !Bits.OnlyZeros) {
    OS << formatv("{0:x}:{1}", Code.terms().bitsOf(Bits), Bits.Width);
    return;
  }
  OS << Bits << '=' << OpNames[unsigned(N.Kind)];
  if (N.Payload)
    OS << '#' << N.Payload;
  if (N.Kind == Op::Phi)
    OS << " of segment " << N.Segment;
  else if (N.Origin != NoId)
    OS << '@' << N.Origin;
  if (!Depth || !N.NumArgs)
    return;
  for (unsigned I : seq<unsigned>(N.NumArgs)) {
    SmallVector<Piece> Parts;
    Code.resolveArg(Bits.Node, I, Parts);
    OS << (I ? ", " : "(");
    for (ListSeparator Then(" ++ "); Piece Part : Parts)
      print(Code, Part, Depth - 1, OS << Then);
  }
  OS << ')';
}

static void printAddresses(StringRef What, ArrayRef<StackAddress> List,
                           raw_ostream &OS) {
  for (auto [Index, At] : enumerate(List))
    OS << formatv("{0} {1} at {2}{3}\n", What, Index, At.Offset,
                  At.IsRealigned ? ", realigned" : "");
}

void print(const Recasting &C, raw_ostream &OS) {
  for (auto [Index, At] : enumerate(C.Points)) {
    printList(": before", At.Before, OS << "point " << Index);
    printList(", after", At.After, OS);
    printList(" ->", At.Succs, OS);
    OS << '\n';
  }
  for (auto [Index, At] : enumerate(C.Frame))
    if (At.Object != NoId)
      OS << formatv("local {0} at local {1} + {2}\n", Index, At.Object,
                    At.Offset);
  for (Side Of : {BeforeSide, AfterSide})
    for (const Resizing &How : C.Resized[Of])
      OS << formatv("{0}{1} in bytes: {2:$[ ]}\n", Of == BeforeSide ? 'b' : 'a',
                    How.Access, make_range(How.Bytes.begin(), How.Bytes.end()));
  if (C.ByElements)
    OS << "by elements\n";
  if (C.Layout) {
    printAddresses("local", C.Layout->Locals, OS);
    printAddresses("area", C.Layout->Areas, OS);
    printAddresses("slot", C.Layout->Slots, OS);
  }
}

void print(const Certificate &C, raw_ostream &OS) {
  for (auto [Index, With] : enumerate(C.Partners))
    OS << "event " << Index << " at position " << With.Position
       << (With.IsCommuted ? ", commuted\n" : "\n");
  for (const Claim &Each : C.Claims) {
    OS << Each.Holds.Before << " ~ " << Each.Holds.After << " by "
       << ReasonNames[unsigned(Each.By)];
    for (auto [Of, Id] : C.unfolded(Each))
      OS << (Of == BeforeSide ? " b" : " a") << Id;
    OS << '\n';
  }
}

} // namespace regproof::prover
