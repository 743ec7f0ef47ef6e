#include "oracle/snapshot/Registers.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace regproof::oracle {

UnitSet::UnitSet(ArrayRef<uint64_t> Bits) {
  ArrayRef<uint64_t> Inline = Bits.take_front(NumInline);
  copy(Inline, Words.begin());
  Beyond.assign(Inline.end(), Bits.end());
  trim();
}

void UnitSet::trim() {
  while (!Beyond.empty() && !Beyond.back())
    Beyond.pop_back();
}

void UnitSet::setBeyond(Unit U, bool IsMember) {
  if (contains(U) == IsMember)
    return;
  size_t At = index(U) / 64 - NumInline;
  Beyond.resize(std::max(Beyond.size(), At + 1));
  Beyond[At] ^= bit(U);
  trim();
}

void UnitSet::addBeyond(const UnitSet &Other) {
  Beyond.resize(std::max(Beyond.size(), Other.Beyond.size()));
  for (auto [Own, Theirs] : zip(Beyond, Other.Beyond))
    Own |= Theirs;
}

void UnitSet::removeBeyond(const UnitSet &Other) {
  for (auto [Own, Theirs] : zip(Beyond, Other.Beyond))
    Own &= ~Theirs;
  trim();
}

} // namespace regproof::oracle
