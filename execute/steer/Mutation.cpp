#include "execute/steer/Mutation.h"

using namespace llvm;
using namespace regproof::execute::addresses;

namespace regproof::execute {

/// A run shows only the first access to a page. Others are likely this near.
constexpr uint64_t ReachBelow = 32, ReachAbove = 160;
constexpr unsigned PointerShares[] = {0, 0, 25, 50, 80, 100};

static void addRegisters(const ByteSet &Bytes, uint64_t Place,
                         unsigned WordSize, std::vector<AddressRange> &Read) {
  for (unsigned At = 0; At < RegisterBytes::Size; At += WordSize)
    if (Bytes[At])
      Read.push_back({Place + At, Place + At + WordSize});
}

KnownInput::KnownInput(RunInput Input, const RunLog &Log,
                       const Interface &Outside)
    : Given(std::move(Input)) {
  unsigned Size = Given.WordSize;
  addRegisters(Outside.Inputs, entryPlace(0), Size, Read);
  Read.push_back({CallFrame, CallFrame + 8 * Size});
  for (const RunEvent &E : Log.Events)
    if (E.Site) {
      addRegisters(E.Throws ? Outside.Exception : E.Site->Results,
                   resultPlace(Calls++, 0), Size, Read);
      for (AddressRange R : E.Escapes)
        Read.push_back({alignDown(R.Begin, Size),
                        alignTo(std::min(R.End, R.Begin + ReachAbove), Size)});
    }
  DenseSet<uint64_t> Pages;
  for (uint64_t Address : Log.Touched) {
    Pages.insert(Address / PageSize);
    uint64_t Word = alignDown(Address, Size);
    if (Stack.contains(Address))
      continue;
    Read.push_back({Word, Word + Size});
    Read.push_back({Word - ReachBelow, Word + ReachAbove});
    append_range(Touched, ArrayRef(Read).take_back(2));
  }

  // Generated pointers are all but unique, so their values tell them.
  for (AddressRange R : Read) {
    SmallVector<uint8_t, 256> Bytes(R.size());
    Given.read(R.Begin, Bytes);
    for (uint64_t At = 0; At != R.size(); At += Size) {
      uint64_t Word = 0;
      memcpy(&Word, &Bytes[At], Size);
      if (Pointees.contains(Word) && Pages.contains(Word / PageSize))
        Pointers[R.Begin + At] = Word;
    }
  }
}

RunInput KnownInput::mutate(std::mt19937_64 &Random) const {
  RunInput New = Given;
  auto AnySource = [&] {
    return WordSource{Random(),
                      PointerShares[Random() % std::size(PointerShares)]};
  };
  auto AnyWord = [&](AddressRange R) {
    return R.Begin + alignDown(Random() % R.size(), New.WordSize);
  };
  // What was read last is the likeliest to have ended the run.
  auto AnyRange = [&] {
    return Read[std::max(Random() % Read.size(), Random() % Read.size())];
  };
  unsigned Kind = Random() % 8;
  if (Kind < 2) {
    // The same shape of data, with other numbers in it.
    New.Source = AnySource();
    New.Words = Pointers;
  } else if (Kind == 2 && Calls) {
    New.ThrowsFrom = Random() % Calls;
  } else {
    for (unsigned Left = 1 + Random() % 3; Left; --Left) {
      AddressRange R = Kind % 2 ? AnyRange() : Read[Random() % Read.size()];
      WordSource From = AnySource();
      bool KeepsPointers = Random() % 8;
      for (uint64_t Place = R.Begin; Place != R.End; Place += New.WordSize)
        if (!KeepsPointers || !Pointers.contains(Place))
          New.Words[Place] = New.generate(From, Place);
    }
  }
  New.CalleesWrite.clear();
  if (Calls && !Touched.empty() && Random() % 2)
    for (unsigned Left = 4; Left; --Left)
      New.CalleesWrite.push_back(AnyWord(Touched[Random() % Touched.size()]));
  return New;
}

} // namespace regproof::execute
