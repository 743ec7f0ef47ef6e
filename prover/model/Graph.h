// The terms that describe what a function computes.
//
// A value is a list of pieces, each a run of bits of some node. Moving bits
// about only makes new lists, so copies, sub-registers, spills and constant
// shifts leave no node behind, and two ways of moving the same bits look alike.
//
// Undefined bits are like IR's `undef`: each read may find others. A copy
// passes them on, and an instruction reads them through a Freeze. So no node
// but a Freeze has an undefined argument, and none but a Phi an undefined
// result.

#ifndef REGPROOF_PROVER_MODEL_GRAPH_H
#define REGPROOF_PROVER_MODEL_GRAPH_H

#include "compat/Assert.h"
#include "oracle/snapshot/Snapshot.h"

namespace regproof::prover {

using oracle::BlockId, oracle::InstrId, oracle::NoId, oracle::Reg;

using NodeId = uint32_t;
using SegmentId = uint32_t;
/// A place that holds bits: a widest physical register, one element of a
/// virtual register, or a spill slot.
using CellId = uint32_t;

/// A number that stands for \p Bytes, the same throughout the thread.
uint64_t internLabel(llvm::StringRef Bytes);

enum class Op : uint8_t {
  Entry,     ///< The physical registers on entry, one field a cell.
  Zero,      ///< Any number of zero bits.
  Constant,  ///< The 64 bits of the payload.
  Undefined, ///< Bits that nothing has defined.
  Local,     ///< The address of the stack object that the payload indexes.
  Symbol,    ///< The address that the payload labels.
  Incoming,  ///< What the cell in the payload holds as the segment starts.
  Phi,       ///< An Incoming that depends on the edge taken into a join.
  Freeze,    ///< Its argument, with some value for each undefined bit.
  Apply,     ///< The uninterpreted instruction that the payload labels.
  Load,      ///< The bytes from the address in argument 0 upwards.
  Store,     ///< Puts argument 1 at the address in argument 0.

  // Exact operations on at most 64 bits.
  Add, ///< Of any number of arguments.
  Sub,
  Mul,
  And,
  Or,
  Xor,
  SignExtend,
  AddFlags, ///< The Flag bits of argument 0 plus argument 1.
  SubFlags, ///< Of a subtraction. Carry means borrow if the payload is 1.
  Holds,    ///< The payload's bit that the flags in argument 0 index.
  Select,   ///< Argument 1 if argument 0 is set, else argument 2.
};

constexpr bool isExact(Op Kind) { return Kind >= Op::Add; }

/// Whether each bit of the result hangs on just that bit of the arguments, and
/// on a Select's condition.
constexpr bool isBitwise(Op Kind) {
  return Kind == Op::And || Kind == Op::Or || Kind == Op::Xor ||
         Kind == Op::Select;
}

/// What an instruction vouches for, and later passes may rely on.
enum Promise : uint32_t {
  NoSignedWrap = 1 << 0,
  Dereferenceable = 1 << 1,
  Invariant = 1 << 2,
  /// That it is `nuw` or `nsw` speaks of a sum, or of a difference.
  OfSum = 1 << 3,
  OfDifference = 1 << 4,
  NoUnsignedWrap = 1 << 5,
  /// This bit and those above it stand for MIR's other flags, such as `nnan`.
  FirstOtherPromise = 1 << 6,
};

/// The positions of the condition flags, on every target.
enum Flag : uint8_t { Negative, ZeroFlag, Carry, Overflow, Parity, NumFlags };

/// How a node relates to the world outside the registers.
enum class Effect : uint8_t {
  None,     ///< A function of its arguments; also a load of constant memory.
  Reads,    ///< A function of its arguments and of memory.
  Stores,   ///< An event that may change places with what it cannot alias.
  Volatile, ///< A volatile or atomic access. This and the rest keep order.
  Calls,
  Returns,
  Branches,
  Other,
};

constexpr bool isEvent(Effect E) { return E >= Effect::Stores; }

/// An event that only marks a place, and changes no register and no memory.
enum class Marker : uint8_t {
  None,
  /// Of the local object in argument 0.
  LifeStart,
  LifeEnd,
  /// A bound of a call sequence, before there is a frame.
  CallFrame,
  /// CFI, or a register that it speaks of.
  Unwind,
  /// The new value of the stack pointer, or of another register that a signal
  /// handler or an unwinder may read at any moment.
  StackWrite,
  Write,
  Escape,
  /// A bound of the calls that unwind to one landing pad.
  TryRange,
};

/// A node with several results keeps each in a field of its own.
constexpr uint32_t fieldOffset(unsigned Field) { return Field << 16; }
constexpr unsigned fieldOf(uint32_t Offset) { return Offset >> 16; }

struct Piece {
  NodeId Node = 0;
  uint32_t Offset = 0;
  uint16_t Width = 0;
  /// Zero where the node's bits are zero and undefined elsewhere, as are the
  /// bits above a narrow copy that may or may not become an instruction.
  bool OnlyZeros = false;

  Piece slice(unsigned From, unsigned Bits) const {
    return {Node, Offset + From, uint16_t(Bits), OnlyZeros};
  }
  bool operator==(const Piece &) const = default;
};

/// Pieces of one graph, lowest bits first.
struct Value {
  uint32_t First = 0;
  uint16_t Count = 0;
  uint16_t Width = 0;
  /// The register that an instruction read these bits from, if any.
  Reg Source;
};

struct Node {
  Op Kind = Op::Apply;
  Effect Does = Effect::None;
  /// Two arguments that may change places; equal if there are none.
  uint8_t SwapA = 0, SwapB = 0;
  /// An Add whose arguments are promised to share no set bit.
  bool IsDisjoint : 1 = false;
  /// An Apply that may equal itself with the arguments in some other order.
  bool MayPermute : 1 = false;
  /// A Symbol that may equal another, a store that may be a spill, a load
  /// that may be volatile, or a call that may only compute a value.
  bool IsOpaque : 1 = false;
  /// A store without a memory operand, which may be volatile.
  bool IsUnmarked : 1 = false;
  /// A marker that no pass has a reason to drop, such as CFI.
  bool IsVital : 1 = false;
  /// Whether it loads from anything but a spill slot.
  bool Loads : 1 = false;
  /// A load that is dereferenceable, if at all, only at a constant address.
  bool IsNearSymbol : 1 = false;
  /// An event that only acts on registers which the model does not have.
  bool SparesMemory : 1 = false;
  /// A load that the memory operands of its instruction do not speak of.
  bool IsUndescribed : 1 = false;
  /// An Apply that needs the stack to be as for a call, but passes nothing on
  /// it.
  bool CallsRuntime : 1 = false;
  /// An Apply that may well be its argument 0. No proof may take it for that,
  /// and no counterexample for anything else.
  bool IsUnsure : 1 = false;
  /// An Apply that stands for a whole instruction.
  bool IsInstruction : 1 = false;
  /// Assembly, an uninterpreted access that starts from a spill slot, or a mere
  /// promise: each is safe only for the inputs that Before gives it.
  bool MayTrap : 1 = false;
  /// An event of a `strictfp` function that may raise an exception.
  bool MayRaise : 1 = false;
  /// An Apply whose argument 0 is the address of all that it accesses.
  bool HasAddress : 1 = false;
  /// An Apply of one argument that leaves its own results, extended with zeros,
  /// as they are, and gives zero just for zero.
  bool IsIdempotent : 1 = false;
  /// An Apply that accesses memory, and has its stepped base as a result.
  bool StepsBase : 1 = false;
  /// Whether it is of a prologue or epilogue, and whether its instruction also
  /// moves the stack pointer.
  bool IsFrameCode : 1 = false, MovesStack : 1 = false;
  /// Whether the code runs it only on some of the ways through its segment.
  bool IsConditional : 1 = false;
  Marker Marks = Marker::None;
  /// In bytes: what an access faults without, and what its address must have.
  uint8_t NeededAlignment = 1, KnownAlignment = 1;
  /// Of an exact operation, an access, an Incoming, a Phi or a Freeze.
  uint16_t Width = 0;
  uint16_t NumArgs = 0;
  /// A set of Promise. No proof leans on them, and no counterexample breaks
  /// one.
  uint32_t Promises = 0;
  /// Where a segment was made of several: which of them this is from. Memory
  /// operands tell accesses apart only within one leg, and never in NoLeg.
  uint8_t Leg = 0;
  /// For a piece of an access: the bytes of the whole, and where in them it is.
  uint8_t CutFrom = 0, CutAt = 0;
  uint32_t FirstArg = 0;
  SegmentId Segment = 0;
  /// How many events of its segment precede it.
  uint32_t Clock = 0;
  InstrId Origin = NoId;
  uint64_t Payload = 0;

  static constexpr uint8_t NoLeg = UINT8_MAX;

  bool isMarker() const { return Marks != Marker::None; }
  bool marksLifetime() const {
    return Marks == Marker::LifeStart || Marks == Marker::LifeEnd;
  }
  /// A load without a memory operand, which LLVM must take to be volatile.
  bool isUnmarkedLoad() const { return Does == Effect::Reads && IsOpaque; }
  /// Whether it may fault though nothing uses it. Events are paired anyway.
  bool needsOrigin() const { return (Loads || MayTrap) && !isEvent(Does); }
  /// Whether its instruction's memory operands speak of it.
  bool touchesMemory() const {
    return Loads || (isEvent(Does) && Does != Effect::Returns &&
                     Does != Effect::Branches && !isMarker() && !SparesMemory);
  }
  /// The promises that it must answer for. Those of flags go with the result.
  uint32_t ownPromises() const {
    return Kind == Op::AddFlags || Kind == Op::SubFlags ? 0 : Promises;
  }
  bool commutes() const { return SwapA != SwapB; }
  /// Which argument stands at \p Index once the two have changed places.
  unsigned swapped(unsigned Index) const {
    return Index == SwapA ? SwapB : Index == SwapB ? SwapA : Index;
  }
};

/// A bit, or its opposite.
struct Condition {
  Value Bit;
  bool Negated = false;
};

/// The label of an instruction that reads a spill slot where that with \p Label
/// reads memory. Argument 0 is then what the slot holds.
constexpr uint64_t slotLabel(uint64_t Label) {
  return Label | uint64_t(1) << 63;
}

/// Owns nodes and pieces. Adding to it invalidates references, but no NodeId
/// or Value.
class Graph {
public:
  static constexpr NodeId EntryNode = 0, ZeroNode = 1, UndefinedNode = 2;

  Graph();
  void reserve(unsigned Instrs);

  unsigned size() const { return Nodes.size(); }
  const Node &operator[](NodeId N) const { return Nodes[N]; }
  Value arg(NodeId N, unsigned I) const { return Args[Nodes[N].FirstArg + I]; }
  llvm::ArrayRef<Value> args(NodeId N) const {
    return {Args.data() + Nodes[N].FirstArg, Nodes[N].NumArgs};
  }
  llvm::ArrayRef<Piece> pieces(Value V) const {
    return {Pieces.data() + V.First, V.Count};
  }

  /// \p Arguments must not point into this graph.
  NodeId add(Node N, llvm::ArrayRef<Value> Arguments = {});

  void demandOrigin(NodeId N) { Nodes[N].MayTrap = true; }

  Value value(Piece P);
  /// Merges neighbours that continue each other. \p List must not point into
  /// this graph.
  Value value(llvm::ArrayRef<Piece> List);
  Value zero(unsigned Width) { return value({ZeroNode, 0, uint16_t(Width)}); }
  /// Extended with zeros beyond 64 bits.
  Value constant(uint64_t Bits, unsigned Width);
  Value slice(Value V, unsigned From, unsigned Width);
  /// Lowest bits first.
  Value concat(llvm::ArrayRef<Value> Parts);
  /// \p V with Piece::OnlyZeros set throughout.
  Value keepZeros(Value V);

  /// Appends to \p Out the pieces of a run of bits of \p V.
  void slice(Value V, unsigned From, unsigned Width,
             llvm::SmallVectorImpl<Piece> &Out) const;
  bool isConstant(Piece P) const {
    return P.Node == ZeroNode || Nodes[P.Node].Kind == Op::Constant;
  }
  /// The bits of a constant piece, apart from OnlyZeros.
  uint64_t bitsOf(Piece P) const;
  /// \p V, extended with its sign, if it is a constant of at most 64 bits.
  std::optional<int64_t> asNumber(Value V) const;

private:
  void append(Value &V, Piece P);

  std::vector<Node> Nodes;
  std::vector<Value> Args;
  std::vector<Piece> Pieces;
};

/// Whether \p V is all of a result of a node like \p N, extended with zeros.
inline bool isResultOf(const Node &N, const Graph &G, Value V) {
  llvm::ArrayRef Bits = G.pieces(V);
  return Bits.size() == 2 && Bits[0] == Piece{Bits[0].Node, 0, N.Width} &&
         G[Bits[0].Node].Kind == N.Kind &&
         G[Bits[0].Node].Payload == N.Payload &&
         Bits[1].Node == Graph::ZeroNode;
}

/// Cuts two lists of equal width wherever either is cut, and calls
/// `Visit(Left, Right, Position)` until it returns false. Returns whether it
/// never did.
template <typename Fn>
bool forEachAligned(llvm::ArrayRef<Piece> Left, llvm::ArrayRef<Piece> Right,
                    Fn Visit) {
  unsigned L = 0, R = 0, InL = 0, InR = 0, Position = 0;
  while (L != Left.size() && R != Right.size()) {
    unsigned Width = std::min(Left[L].Width - InL, Right[R].Width - InR);
    if (!Visit(Left[L].slice(InL, Width), Right[R].slice(InR, Width), Position))
      return false;
    Position += Width;
    InL += Width;
    InR += Width;
    if (InL == Left[L].Width)
      ++L, InL = 0;
    if (InR == Right[R].Width)
      ++R, InR = 0;
  }
  REGPROOF_ASSERT(L == Left.size() && R == Right.size() && "the widths differ");
  return true;
}

} // namespace regproof::prover

#endif
