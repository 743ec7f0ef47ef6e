// What a run is given: registers, memory without end, and what calls return.
// It is a function from places to words, of which only the exceptions are kept.

#ifndef REGPROOF_EXECUTE_RUN_INPUT_H
#define REGPROOF_EXECUTE_RUN_INPUT_H

#include "execute/Addresses.h"
#include "execute/Registers.h"
#include "llvm/ADT/ArrayRef.h"
#include <map>
#include <optional>
#include <vector>

namespace regproof::execute {

/// A run ends at the call after these.
constexpr unsigned MaxCalls = 48;

/// A place is an address, or one of these, which lie below all memory.
constexpr uint64_t entryPlace(unsigned At) { return At; }
constexpr uint64_t resultPlace(unsigned Call, unsigned At) {
  return (Call + 1) * addresses::PageSize + At;
}
static_assert(resultPlace(MaxCalls, 0) < addresses::OnDemand.Begin);

/// Some bits that hang on \p Seed and \p Place alone.
constexpr uint64_t noise(uint64_t Seed, uint64_t Place) {
  uint64_t Bits = (Seed + 1) * 0x9e37'79b9'7f4a'7c15 ^ Place;
  for (int Round = 0; Round != 2; ++Round)
    Bits = (Bits ^ Bits >> 31) * 0xd6e8'feb8'6659'fd93;
  return Bits ^ Bits >> 32;
}

/// How words are made up.
struct WordSource {
  uint64_t Seed = 0;
  /// The rest are numbers, mostly small ones.
  unsigned PointersPercent = 100;
  /// Whether memory holds only zeros.
  bool IsBlank = false;
};

struct RunInput {
  unsigned WordSize;
  /// Numbers that the code mentions.
  llvm::ArrayRef<uint64_t> Constants;
  WordSource Source;
  /// By place, which is a multiple of WordSize.
  std::map<uint64_t, uint64_t> Words;
  /// Addresses of words that every callee overwrites.
  std::vector<uint64_t> CalleesWrite;
  /// The first call that throws an exception if it can.
  std::optional<unsigned> ThrowsFrom;

  uint64_t generate(WordSource From, uint64_t Place) const;
  /// The bytes from \p Place upwards. Both must be whole words.
  void read(uint64_t Place, llvm::MutableArrayRef<uint8_t> Bytes) const;
  void write(uint64_t Place, llvm::ArrayRef<uint8_t> Bytes);
};

/// Fills \p Bytes, which stand at \p Place, with what undefined bits hold under
/// filling number \p Fill.
void fillUndefined(unsigned Fill, uint64_t Place,
                   llvm::MutableArrayRef<uint8_t> Bytes);

} // namespace regproof::execute

#endif
