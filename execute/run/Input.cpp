#include "execute/run/Input.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/bit.h"
#include <cstring>

using namespace llvm;

namespace regproof::execute {

namespace {
/// Deals out the bits of one noise as small choices.
struct Dice {
  uint64_t Bits;
  unsigned below(unsigned Limit) {
    return (std::exchange(Bits, Bits >> 8) % 256) * Limit / 256;
  }
};
} // namespace

/// With room below it, and as aligned as any type wants.
static uint64_t pointer(uint64_t Bits) {
  using namespace addresses;
  return Pointees.Begin + Bits % (Pointees.size() / PageSize) * PageSize +
         PageSize / 4;
}

/// Mostly what real programs hold, since a wild index may break what LLVM was
/// promised.
static uint64_t number(uint64_t Bits, ArrayRef<uint64_t> Constants) {
  Dice Roll{Bits};
  unsigned Kind = Roll.below(32);
  if (Kind < 7)
    return 0;
  if (Kind < 18)
    return 1 + Roll.below(1U << Roll.below(5));
  if (Kind < 26 && !Constants.empty()) {
    unsigned Near = Roll.below(8);
    return Constants[Roll.Bits % Constants.size()] + (Near == 0) - (Near == 1);
  }
  if (Kind < 28)
    return Roll.below(256);
  if (Kind == 28)
    return -1ULL - Roll.below(2);
  if (Kind == 29)
    return bit_cast<uint32_t>(float(Roll.below(256)) / 8 - 8);
  if (Kind == 30)
    return Bits & 0x0303'0303'0303'0303 & noise(0, Bits);
  return noise(0, Bits);
}

uint64_t RunInput::generate(WordSource From, uint64_t Place) const {
  // x86 finds its thread pointer there.
  if (Place == addresses::Thread)
    return Place;
  if (From.IsBlank && Place >= addresses::OnDemand.Begin)
    return 0;
  Dice Roll{noise(From.Seed, Place)};
  if (Roll.below(100) < From.PointersPercent)
    return pointer(Roll.Bits);
  unsigned Shape = Roll.below(16);
  if (Shape == 0 && WordSize == 8)
    return bit_cast<uint64_t>(double(Roll.below(256)) / 7 - 8);
  uint64_t Low = number(Roll.Bits, Constants);
  // A word of memory may be two ints.
  if (Shape < 8 && Place >= addresses::OnDemand.Begin)
    return Make_64(number(noise(1, Roll.Bits), Constants), Low);
  return Low;
}

void RunInput::read(uint64_t Place, MutableArrayRef<uint8_t> Bytes) const {
  auto Put = [&](size_t At, uint64_t Word) {
    if (WordSize == 8)
      memcpy(&Bytes[At], &Word, 8);
    else
      memcpy(&Bytes[At], &Word, 4);
  };
  for (size_t At = 0; At != Bytes.size(); At += WordSize)
    Put(At, generate(Source, Place + At));
  for (auto [Where, Word] : make_range(Words.lower_bound(Place),
                                       Words.lower_bound(Place + Bytes.size())))
    Put(Where - Place, Word);
}

void RunInput::write(uint64_t Place, ArrayRef<uint8_t> Bytes) {
  for (auto [Index, Byte] : enumerate(Bytes)) {
    uint64_t Where = alignDown(Place + Index, WordSize);
    uint64_t &Word =
        Words.try_emplace(Where, generate(Source, Where)).first->second;
    reinterpret_cast<uint8_t *>(&Word)[Place + Index - Where] = Byte;
  }
}

void fillUndefined(unsigned Fill, uint64_t Place,
                   MutableArrayRef<uint8_t> Bytes) {
  // Noise would hardly ever make a comparison come out equal, or be an address.
  enum { Noise, Zeros, Ones, Small, Pointers };
  for (size_t At = 0; At < Bytes.size(); At += sizeof(uint64_t)) {
    uint64_t Word = noise(~uint64_t(Fill), Place + At);
    Word = Fill == Zeros      ? 0
           : Fill == Ones     ? ~0ULL
           : Fill == Small    ? Word & 0x0000'0003'0000'0003
           : Fill == Pointers ? pointer(Word)
                              : Word;
    memcpy(&Bytes[At], &Word, std::min(sizeof Word, Bytes.size() - At));
  }
}

} // namespace regproof::execute
