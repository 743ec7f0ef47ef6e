#include "prover/recast/Words.h"

using namespace llvm;

namespace regproof::prover {

constexpr unsigned WordWidth = 32, SignBit = WordWidth - 1;

namespace {
class WordFinder {
public:
  explicit WordFinder(Flow &Code) : Code(Code), G(Code.terms()) {}
  DenseSet<NodeId> run();

private:
  Piece sourceOf(Piece Bit);
  bool showsWord(ArrayRef<Piece> Bits);
  bool isWord(ArrayRef<Piece> Bits, NodeId User);
  bool passesWordOn(NodeId Id);

  Flow &Code;
  const Graph &G;
  /// The phis and bitwise operations that are taken for words, each with the
  /// nodes that lean on that.
  DenseMap<NodeId, SmallVector<NodeId, 2>> Users;
  SmallVector<NodeId> Unexamined;
};
} // namespace

/// The bit of which \p Bit is a copy.
Piece WordFinder::sourceOf(Piece Bit) {
  while (G[Bit.Node].Kind == Op::SignExtend) {
    Value Extended = G.arg(Bit.Node, 0);
    SmallVector<Piece, 1> Source;
    Code.resolve(
        Code.terms().slice(
            Extended, std::min<unsigned>(Bit.Offset, Extended.Width - 1), 1),
        1, Source);
    Bit = Source.front();
  }
  return Bit;
}

bool WordFinder::showsWord(ArrayRef<Piece> Bits) {
  SmallVector<Piece, 4> High;
  G.slice(Code.terms().value(Bits), SignBit, WordWidth + 1, High);
  Piece Sign = sourceOf(High.front().slice(0, 1));
  auto IsSign = [&](Piece Bit) {
    return G.isConstant(Bit) && G.isConstant(Sign)
               ? G.bitsOf(Bit) == G.bitsOf(Sign)
               : Bit == Sign;
  };
  return all_of(High, [&](Piece Run) {
    return Code.isDefined(Run) &&
           all_of(seq<unsigned>(Run.Width), [&](unsigned At) {
             return IsSign(sourceOf(Run.slice(At, 1)));
           });
  });
}

/// Believes it of a node that may pass a word on, and notes that \p User does.
bool WordFinder::isWord(ArrayRef<Piece> Bits, NodeId User) {
  Piece Top = Bits.back();
  Op Kind = G[Top.Node].Kind;
  if ((Kind != Op::Phi && !isBitwise(Kind)) ||
      G[Top.Node].Width != 2 * WordWidth || Top.Offset > SignBit ||
      Top.Offset + Top.Width != 2 * WordWidth || !Code.isDefined(Top))
    return showsWord(Bits);
  auto [Entry, IsNew] = Users.try_emplace(Top.Node);
  Entry->second.push_back(User);
  if (IsNew)
    Unexamined.push_back(Top.Node);
  return true;
}

bool WordFinder::passesWordOn(NodeId Id) {
  Node N = G[Id];
  SmallVector<SmallVector<Piece, 4>, 2> Inputs;
  if (N.Kind == Op::Phi)
    for (SegmentId Pred : Code.program().Segments[N.Segment].Preds)
      Code.resolveEdge({Id, 0, N.Width}, Pred, N.Segment,
                       Inputs.emplace_back());
  else
    for (unsigned I : seq<unsigned>(N.Kind == Op::Select, N.NumArgs))
      Code.resolveArg(Id, I, Inputs.emplace_back());
  auto ClearsSign = [&](ArrayRef<Piece> Bits) {
    Piece Top = sourceOf(Bits.back().slice(Bits.back().Width - 1, 1));
    return G.isConstant(Top) && !G.bitsOf(Top) && showsWord(Bits);
  };
  return (N.Kind == Op::And && any_of(Inputs, ClearsSign)) ||
         all_of(Inputs, [&](ArrayRef<Piece> Bits) { return isWord(Bits, Id); });
}

/// A greatest fixed point, which holds by induction on the execution.
DenseSet<NodeId> WordFinder::run() {
  DenseSet<NodeId> Words;
  for (NodeId Id : seq(Code.program().Segments.back().EndNode))
    if (G[Id].Kind == Op::Incoming && G[Id].Width == 2 * WordWidth) {
      SmallVector<Piece, 4> Bits;
      Code.resolve(Piece{Id, 0, G[Id].Width}, Bits);
      if (!showsWord(Bits) && isWord(Bits, Id))
        Words.insert(Id);
    }
  SmallVector<NodeId> Refuted;
  while (!Unexamined.empty())
    if (NodeId Id = Unexamined.pop_back_val(); !passesWordOn(Id))
      Refuted.push_back(Id);
  while (!Refuted.empty()) {
    NodeId Id = Refuted.pop_back_val();
    Words.erase(Id);
    append_range(Refuted, std::exchange(Users[Id], {}));
  }
  return Words;
}

DenseSet<NodeId> findWords(Flow &Code) { return WordFinder(Code).run(); }

} // namespace regproof::prover
