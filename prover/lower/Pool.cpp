#include "prover/lower/Pool.h"
#include "llvm/CodeGen/MachineConstantPool.h"
#include "llvm/IR/Constants.h"

using namespace llvm;

namespace regproof::prover {

/// Appends the bits of \p Data, lowest first. Returns false if some are no
/// number.
static bool appendBits(Context &C, const Constant &Data,
                       SmallVectorImpl<Value> &Out) {
  Type *Of = Data.getType();
  if (auto *Vector = dyn_cast<FixedVectorType>(Of))
    return Of->getScalarSizeInBits() % 8 == 0 &&
           all_of(seq(Vector->getNumElements()), [&](unsigned Lane) {
             const Constant *Element = Data.getAggregateElement(Lane);
             return Element && appendBits(C, *Element, Out);
           });
  if (!Of->isIntegerTy() && !Of->isFloatingPointTy())
    return false;
  if (isa<UndefValue>(Data)) {
    Out.push_back(C.Out.undefined(Of->getScalarSizeInBits()));
    return true;
  }
  if (!isa<ConstantInt, ConstantFP>(Data))
    return false;
  APInt Bits = Of->isIntegerTy()
                   ? Data.getUniqueInteger()
                   : cast<ConstantFP>(Data).getValue().bitcastToAPInt();
  for (unsigned At = 0; At < Bits.getBitWidth(); At += 64) {
    unsigned Width = std::min(Bits.getBitWidth() - At, 64U);
    Out.push_back(
        C.Out.terms().constant(Bits.extractBitsAsZExtValue(Width, At), Width));
  }
  return true;
}

std::optional<Value> loadConstant(Context &C, unsigned Width) {
  const MachineInstr &MI = *C.Captured.Instrs[C.Current];
  // With a second symbol, the entry need not be what is loaded.
  auto Symbols =
      make_filter_range(MI.explicit_uses(), [](const MachineOperand &MO) {
        return !MO.isReg() && !MO.isImm();
      });
  if (!hasSingleElement(Symbols))
    return std::nullopt;
  const MachineConstantPoolEntry *Entry = C.poolEntry(*Symbols.begin());
  SmallVector<Value, 16> Parts;
  if (!Entry || Entry->isMachineConstantPoolEntry() ||
      Entry->getSizeInBytes(C.MF.getDataLayout()) > 64 ||
      !appendBits(C, *Entry->Val.ConstVal, Parts))
    return std::nullopt;
  Value All = C.Out.terms().concat(Parts);
  return Width <= All.Width ? std::optional(C.Out.terms().slice(All, 0, Width))
                            : std::nullopt;
}

} // namespace regproof::prover
