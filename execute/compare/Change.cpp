#include "execute/compare/Change.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/Hashing.h"

using namespace llvm;
using namespace regproof::oracle;

namespace regproof::execute {

static hash_code hashOf(const Snapshot &S, const Operand &Op) {
  if (Op.Kind == OperandKind::Block)
    return 0;
  if (Op.Kind == OperandKind::Symbol)
    return hash_value(S.Symbols[Op.Value]);
  if (Op.Kind == OperandKind::RegMask)
    return hash_value(ArrayRef(S.Masks[Op.Value]->Preserved));
  if (Op.reg().isVirtual() && !S.VirtRegNames.empty())
    return hash_combine(S.VirtRegNames[Op.reg().virtualIndex()], Op.SubReg);
  return hash_combine(Op.Kind, Op.Value, Op.SubReg);
}

namespace {
struct Hashes {
  std::vector<hash_code> Instrs, Blocks;
  explicit Hashes(const Snapshot &S);
};
} // namespace

Hashes::Hashes(const Snapshot &S) {
  for (auto [Id, I] : enumerate(S.Instrs)) {
    hash_code &Hash = Instrs.emplace_back(hash_value(I.Opcode));
    for (const Operand &Op : S.operands(Id))
      Hash = hash_combine(Hash, hashOf(S, Op));
  }
  std::vector<hash_code> Bodies;
  Bodies.reserve(S.Blocks.size());
  for (const Block &B : S.Blocks)
    Bodies.push_back(
        hash_combine_range(Instrs.begin() + B.Begin, Instrs.begin() + B.End));
  // A block that is named, or fallen into, goes by its first instruction.
  auto StartOf = [&](BlockId B) {
    return B >= S.Blocks.size() || S.Blocks[B].instrs().empty()
               ? hash_code(0)
               : hash_value(S.Instrs[S.Blocks[B].Begin].Opcode);
  };
  for (auto [Id, B] : enumerate(S.Blocks)) {
    hash_code &Hash = Blocks.emplace_back(Bodies[Id]);
    for (InstrId I : B.instrs())
      for (const Operand &Op : S.operands(I))
        if (Op.Kind == OperandKind::Block)
          Hash = hash_combine(Hash, StartOf(Op.Value));
    if (is_contained(B.Succs, Id + 1))
      Hash = hash_combine(Hash, StartOf(Id + 1));
  }
}

/// The indexes of those of \p Own that \p Other has less often.
static std::vector<unsigned> surplus(ArrayRef<hash_code> Own,
                                     ArrayRef<hash_code> Other) {
  DenseMap<hash_code, int> Excess;
  for (hash_code Hash : Own)
    ++Excess[Hash];
  for (hash_code Hash : Other)
    --Excess[Hash];
  std::vector<unsigned> Indexes;
  for (auto [Index, Hash] : enumerate(Own))
    if (Excess[Hash] > 0)
      Indexes.push_back(Index);
  return Indexes;
}

/// Tells each instruction by the one before it too.
static std::vector<hash_code> withPredecessors(const Snapshot &S,
                                               ArrayRef<hash_code> Instrs) {
  std::vector<hash_code> Pairs(Instrs);
  for (const Block &B : S.Blocks)
    for (InstrId I : B.instrs())
      if (I != B.Begin)
        Pairs[I] = hash_combine(Instrs[I], Instrs[I - 1]);
  return Pairs;
}

SideChange changeOf(const Snapshot &Own, const Snapshot &Other) {
  Hashes Mine(Own), Theirs(Other);
  SideChange Change{surplus(Mine.Blocks, Theirs.Blocks),
                    surplus(Mine.Instrs, Theirs.Instrs)};
  if (Change.Instrs.empty() && Own.Instrs.size() >= Other.Instrs.size())
    Change.Instrs = surplus(withPredecessors(Own, Mine.Instrs),
                            withPredecessors(Other, Theirs.Instrs));
  std::erase_if(Change.Instrs, [&](InstrId I) {
    return !binary_search(Change.Blocks, Own.Instrs[I].Parent);
  });
  return Change;
}

} // namespace regproof::execute
