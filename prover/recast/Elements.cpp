#include "prover/recast/Elements.h"

using namespace llvm;

namespace regproof::prover {

using targets::ElementForm, targets::ElementInput, targets::LengthBounds;

/// How many instructions above a read are looked into.
constexpr unsigned MaxDepth = 200;

namespace {

/// The elements that matter: those that are active in a node, or all, or the
/// first.
enum : NodeId { All = NoId, First = NoId - 1 };

/// A cell that holds the element of the phis in Whole, wherever that is active
/// in Reader.
struct CarriedElement {
  Value Whole;
  unsigned Bits;
  SegmentId Join;
  NodeId Reader;
  CellId Cell;
};

class ElementCopier {
public:
  explicit ElementCopier(Flow &Code)
      : Code(Code), P(Code.program()), Copy(P, P.Segments.size()),
        Out(Copy.Out) {}
  std::unique_ptr<ProgramCopy> run() && {
    findCarried();
    Copy.copyAll([&](NodeId Id) { return rewrite(Id); },
                 [&](SegmentId S) { carry(S); });
    return std::move(Copy).finish();
  }

private:
  bool rewrite(NodeId Id);
  Value element(NodeId Reader, const ElementInput &In, NodeId Wanted,
                unsigned Depth);
  Value result(NodeId Id, NodeId Wanted, unsigned Depth);
  Value operation(NodeId Id, NodeId Wanted, unsigned Depth);
  bool isActive(NodeId Wanted, NodeId Id);
  NodeId lengthOf(NodeId Id);
  bool haveOneLength(NodeId A, NodeId B);
  SegmentId shrinksAt(NodeId Id);
  void findCarried();
  const CarriedElement *carriedAs(Value Whole, unsigned Bits);
  void carry(SegmentId S);
  Value element(Value Whole, Value Copied, unsigned Bits, NodeId Wanted,
                unsigned Depth);
  Value resolved(Value V);
  Value onEdge(Value Phis, SegmentId Pred, SegmentId Join);
  bool isSame(Value A, Value B);
  Value apply(const Twine &Name, Value Arg, unsigned Width);

  Flow &Code;
  const Program &P;
  Copier Copy;
  Builder &Out;
  SegmentId Current = 0;
  SmallVector<CarriedElement, 0> Carried;
  /// By node: the element that it leaves undefined, which all readers share.
  DenseMap<NodeId, Value> Undefined;
  /// By node and what was wanted of it, with the segment that has the term.
  DenseMap<std::pair<NodeId, NodeId>, std::pair<SegmentId, Value>> Known;
};

} // namespace

static uint64_t labelOf(const ElementForm &Form) {
  std::string Label = "element of " + Form.Operation.str();
  for (int64_t Number : Form.Numbers)
    Label += " " + itostr(Number);
  return internLabel(Label);
}

Value ElementCopier::apply(const Twine &Name, Value Arg, unsigned Width) {
  return Out.terms().value(
      {Out.add({.Payload = internLabel(Name.str())}, Arg), 0, uint16_t(Width)});
}

Value ElementCopier::resolved(Value V) {
  SmallVector<Piece, 4> Bits;
  Code.resolve(V, V.Width, Bits);
  return Code.terms().value(Bits);
}

Value ElementCopier::onEdge(Value Phis, SegmentId Pred, SegmentId Join) {
  SmallVector<Piece, 4> Bits;
  for (Piece Phi : to_vector(P.Terms.pieces(Phis)))
    Code.resolveEdge(Phi, Pred, Join, Bits);
  return Code.terms().value(Bits);
}

bool ElementCopier::isSame(Value A, Value B) {
  A = resolved(A), B = resolved(B);
  return P.Terms.pieces(A) == P.Terms.pieces(B);
}

/// The node that gives \p Id its length, or NoId.
NodeId ElementCopier::lengthOf(NodeId Id) {
  const ElementForm &Form = P.Vectors.at(Id);
  SmallVector<Piece, 4> Bits;
  Code.resolveArg(Id, Form.LengthIndex, Bits);
  NodeId Length = Bits.front().Node;
  Node N = P.Terms[Length];
  if (!N.IsIdempotent || Bits.front() != Piece{Length, 0, N.Width})
    return NoId;
  // A length that is asked for again stays as it is.
  for (;;) {
    Value Asked = resolved(P.Terms.arg(Length, 0));
    if (!isResultOf(N, P.Terms, Asked))
      return Length;
    Length = P.Terms.pieces(Asked).front().Node;
  }
}

bool ElementCopier::haveOneLength(NodeId A, NodeId B) {
  A = lengthOf(A), B = lengthOf(B);
  return A != NoId && B != NoId && P.Terms[A].Payload == P.Terms[B].Payload &&
         isSame(P.Terms.arg(A, 0), P.Terms.arg(B, 0));
}

/// The join at which the length of \p Id can only shrink, or NoId. Each round
/// of such a loop asks for what the last has left over. That one got all, or as
/// many as fit, or at least half.
SegmentId ElementCopier::shrinksAt(NodeId Id) {
  NodeId Length = lengthOf(Id);
  if (Length == NoId)
    return NoId;
  Value Asked = resolved(P.Terms.arg(Length, 0));
  Piece Left = P.Terms.pieces(Asked).front();
  Node Phi = P.Terms[Left.Node];
  if (Phi.Kind != Op::Phi || Left.Width != Asked.Width)
    return NoId;
  return all_of(P.Segments[Phi.Segment].Preds,
                [&](SegmentId Pred) {
                  if (!Code.dominators().dominates(Phi.Segment, Pred))
                    return true;
                  Value Next = onEdge(Asked, Pred, Phi.Segment);
                  Piece Rest = P.Terms.pieces(Next).front();
                  if (P.Terms[Rest.Node].Kind != Op::Sub ||
                      Rest != Piece{Rest.Node, 0, Asked.Width})
                    return false;
                  Value Done = resolved(P.Terms.arg(Rest.Node, 1));
                  return Code.dominators().dominates(P.Terms[Id].Segment,
                                                     Pred) &&
                         isSame(P.Terms.arg(Rest.Node, 0), Asked) &&
                         isResultOf(P.Terms[Length], P.Terms, Done) &&
                         P.Terms.pieces(Done).front().Node == Length;
                })
             ? Phi.Segment
             : NoId;
}

/// Gives a cell to the element of each vector that comes round such a loop.
void ElementCopier::findCarried() {
  DenseMap<SegmentId, NodeId> Shrinking;
  SmallVector<NodeId> Readers(make_first_range(P.Vectors));
  sort(Readers);
  for (NodeId Id : Readers)
    if (SegmentId Join = P.Vectors.at(Id).WholeAlignment ? NoId : shrinksAt(Id);
        Join != NoId)
      Shrinking.try_emplace(Join, Id);
  for (NodeId Id : Readers)
    for (const ElementInput &In : P.Vectors.at(Id).Inputs) {
      Value Whole = resolved(P.Terms.arg(Id, In.Index));
      SegmentId Join = P.Terms[P.Terms.pieces(Whole).front().Node].Segment;
      if (In.Bits && In.Fields == 1 && Shrinking.contains(Join) &&
          !carriedAs(Whole, In.Bits) &&
          all_of(P.Terms.pieces(Whole), [&](Piece Part) {
            return P.Terms[Part.Node].Kind == Op::Phi &&
                   P.Terms[Part.Node].Segment == Join && !Part.OnlyZeros;
          }))
        Carried.push_back(
            {Whole, In.Bits, Join, Shrinking[Join], Out.addCell(In.Bits)});
    }
}

const CarriedElement *ElementCopier::carriedAs(Value Whole, unsigned Bits) {
  const auto *It = find_if(Carried, [&](const CarriedElement &Own) {
    return Own.Bits == Bits &&
           P.Terms.pieces(Own.Whole) == P.Terms.pieces(Whole);
  });
  return It == Carried.end() ? nullptr : It;
}

/// At the end of \p S.
void ElementCopier::carry(SegmentId S) {
  Current = S;
  SmallVector<std::pair<CellId, Value>, 2> Writes;
  for (const CarriedElement &Own : Carried) {
    if (!is_contained(P.Segments[S].Succs, Own.Join))
      continue;
    SmallVector<Value, 8> Parts;
    for (Piece Phi : to_vector(P.Terms.pieces(Own.Whole)))
      Parts.push_back(
          Out.read(P.Terms[Phi.Node].Payload, Phi.Offset, Phi.Width));
    Writes.emplace_back(
        Own.Cell,
        element(onEdge(Own.Whole, S, Own.Join), Out.terms().concat(Parts),
                Own.Bits,
                Code.dominators().dominates(Own.Join, S) ? Own.Reader : All,
                MaxDepth));
  }
  for (auto [Cell, Bits] : Writes)
    Out.write(Cell, 0, Bits);
}

/// Whether each element that is \p Wanted is active in node \p Id.
bool ElementCopier::isActive(NodeId Wanted, NodeId Id) {
  const ElementForm &Form = P.Vectors.at(Id);
  if (Wanted == All || Wanted == First)
    return Wanted == All ? !Form.HasTail : Form.Length.AtLeast != 0;
  const LengthBounds &Read = P.Vectors.at(Wanted).Length, &Own = Form.Length;
  return !Form.HasTail || Read.AtMost <= Own.AtLeast ||
         (Own.IsFull && Own.Ratio <= Read.Ratio) || haveOneLength(Id, Wanted);
}

/// Of \p Whole, which is resolved, and is \p Copied in the copy. The term is
/// right at each index that is \p Wanted.
Value ElementCopier::element(Value Whole, Value Copied, unsigned Bits,
                             NodeId Wanted, unsigned Depth) {
  NodeId Writer = P.Terms.pieces(Whole).front().Node;
  if (auto Form = P.Vectors.find(Writer);
      Depth && Form != P.Vectors.end() && Form->second.Bits == Bits &&
      P.Terms.pieces(Whole) ==
          ArrayRef(Piece{Writer, 0, P.Terms[Writer].Width}))
    return result(Writer, Wanted, Depth - 1);
  if (const CarriedElement *Own = carriedAs(Whole, Bits);
      Own && Wanted < First && haveOneLength(Wanted, Own->Reader))
    return Out.read(Own->Cell, 0, Bits);
  return apply("element " + Twine(Bits), Copied, Bits);
}

Value ElementCopier::element(NodeId Reader, const ElementInput &In,
                             NodeId Wanted, unsigned Depth) {
  Value Tuple = P.Terms.arg(Reader, In.Index);
  SmallVector<Value, 8> Fields;
  for (unsigned Width = Tuple.Width / In.Fields;
       unsigned Field : seq(In.Fields)) {
    Value Whole = Code.terms().slice(Tuple, Field * Width, Width);
    Fields.push_back(element(resolved(Whole), Copy.translate(Whole), In.Bits,
                             Wanted, Depth));
  }
  return Out.terms().concat(Fields);
}

/// What node \p Id computes where it is active and not masked.
Value ElementCopier::operation(NodeId Id, NodeId Wanted, unsigned Depth) {
  const ElementForm &Form = P.Vectors.at(Id);
  Node Old = P.Terms[Id];
  Node New{.Promises = Old.Promises, .Payload = labelOf(Form)};
  SmallVector<Value, 4> Args;
  SmallVector<unsigned, 2> Commuting;
  auto Add = [&](unsigned Index, Value Arg) {
    if (Old.swapped(Index) != Index)
      Commuting.push_back(Args.size());
    Args.push_back(Arg);
  };
  for (const ElementInput &In : Form.Inputs)
    if (In.IsRead)
      Add(In.Index, element(Id, In, Wanted, Depth));
  if (Form.Moves)
    return Args.front();
  for (unsigned Index : seq<unsigned>(Old.NumArgs))
    if (Index != Form.LengthIndex &&
        none_of(Form.Inputs, [&](auto &In) { return In.Index == Index; }))
      Add(Index, Copy.translate(P.Terms.arg(Id, Index)));
  if (Commuting.size() == 2)
    std::tie(New.SwapA, New.SwapB) = std::pair(Commuting[0], Commuting[1]);
  return Out.terms().value({Out.add(New, Args), 0, uint16_t(Form.Bits)});
}

/// Each argument of \p Id still has the value that it had there: to reach a
/// reader from a later run of its definition, control would pass \p Id again.
Value ElementCopier::result(NodeId Id, NodeId Wanted, unsigned Depth) {
  if (auto It = Known.find({Id, Wanted});
      It != Known.end() &&
      Code.dominators().dominates(It->second.first, Current))
    return It->second.second;
  const ElementForm &Form = P.Vectors.at(Id);
  auto Find = [&](bool ElementInput::*Role, NodeId Where) {
    const ElementInput *In = find_if(Form.Inputs, std::mem_fn(Role));
    return In == Form.Inputs.end() ? Undefined.at(Id)
                                   : element(Id, *In, Where, Depth);
  };
  bool IsActive = isActive(Wanted, Id);
  NodeId Inner = IsActive && Wanted != All ? Wanted : Id;
  Value Bits = operation(Id, Inner, Depth);
  if (any_of(Form.Inputs, std::mem_fn(&ElementInput::IsMask))) {
    Value Mask = Find(&ElementInput::IsMask, Inner);
    Bits = Out.select({Mask}, Bits, Find(&ElementInput::FillsMasked, Inner));
  }
  if (!IsActive) {
    Value Active =
        apply("active", Copy.translate(P.Terms.arg(Id, Form.LengthIndex)), 1);
    Bits = Out.select({Active}, Bits, Find(&ElementInput::FillsTail, Wanted));
  }
  Known[{Id, Wanted}] = {Current, Bits};
  return Bits;
}

bool ElementCopier::rewrite(NodeId Id) {
  auto It = P.Vectors.find(Id);
  if (It == P.Vectors.end())
    return false;
  const ElementForm &Form = It->second;
  Node N = P.Terms[Id];
  Current = N.Segment;
  if (Form.WholeAlignment) {
    N.Payload = labelOf(Form);
    N.NeededAlignment = N.KnownAlignment = Form.WholeAlignment;
    Copy.addWithObservations(
        Id, N, to_vector(map_range(Form.Inputs, [&](const ElementInput &In) {
          return Copy.translate(P.Terms.arg(Id, In.Index));
        })));
    return true;
  }
  if (!Form.Bits) {
    SmallVector<Value> Args = Copy.translateArgs(Id);
    for (const ElementInput &In : Form.Inputs) {
      REGPROOF_ASSERT(In.Bits * In.Fields < Args[In.Index].Width &&
                      "an element would pass for a whole vector");
      Args[In.Index] = element(Id, In, In.IsFirstRead ? First : Id, MaxDepth);
    }
    Copy.addWithObservations(Id, N, Args);
    return true;
  }
  // The checker asks whether Before has such an instruction, used or not.
  Out.add({.IsInstruction = true, .Payload = labelOf(Form)});
  Undefined[Id] = Out.terms().value(
      {Out.add({.Kind = Op::Freeze, .Width = uint16_t(Form.Bits)},
               Out.undefined(Form.Bits)),
       0, uint16_t(Form.Bits)});
  Copy.add(Id, {.Payload = internLabel("vector of " + utostr(Form.Bits))},
           result(Id, All, MaxDepth));
  return true;
}

std::unique_ptr<ProgramCopy> byElements(Flow &Code) {
  return ElementCopier(Code).run();
}

} // namespace regproof::prover
