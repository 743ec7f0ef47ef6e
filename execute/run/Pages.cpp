#include "execute/run/Pages.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;
using namespace regproof::execute::addresses;

namespace regproof::execute {

/// The top of the stack, which nearly every run touches.
static bool isAlwaysKept(uint64_t Page) {
  return is_contained({CallFrame - PageSize, CallFrame, Locals.Begin}, Page);
}

void Pages::fill(uint64_t Address, GuestPage &Page) {
  if (Stack.contains(Address) && Address != CallFrame) {
    fillUndefined(Filling, Address, Page.Seen);
  } else {
    auto [Made, IsNew] = Generated.try_emplace(Address);
    if (IsNew)
      Input->read(Address, Made->second);
    Page.Seen = Made->second;
  }
  // define() must be able to tell a word of an object that is unwritten.
  for (const PlacedLocal &Local : Objects)
    for (uint64_t At = std::max(Local.Bytes.Begin, Address);
         At < std::min(Local.Bytes.End, Address + PageSize); ++At)
      Page.Seen[At - Address] = noise(~uint64_t(Filling), At);
  copy(Page.Seen, Page.Bytes);
}

void Pages::reset(const RunInput &Given, unsigned Fill,
                  ArrayRef<PlacedLocal> Locals, bool Repeats) {
  Input = &Given;
  Filling = Fill;
  Objects = Locals;
  if (!Repeats)
    Generated.clear();
  std::erase_if(Mapped, [&](const auto &Entry) {
    if (isAlwaysKept(Entry.first) ||
        (Repeats && Mapped.size() < Guest::MaxPages / 2))
      return false;
    Owner.unmap(Entry.first);
    Free.push_back(Entry.second.Index);
    return true;
  });
  for (auto &[Address, Page] : Mapped)
    fill(Address, Page);
}

bool Pages::canHold(uint64_t Address) {
  return OnDemand.contains(Address) && !Code.contains(Address) &&
         !Guard.contains(Address);
}

bool Pages::has(uint64_t Address) const {
  return Mapped.contains(alignDown(Address, PageSize));
}

MutableArrayRef<uint8_t> Pages::at(uint64_t Address) {
  uint64_t Begin = alignDown(Address, PageSize);
  auto It = Mapped.find(Begin);
  if (It == Mapped.end()) {
    if (!canHold(Address) || Mapped.size() == Guest::MaxPages)
      return {};
    unsigned Index = Mapped.size();
    if (!Free.empty()) {
      Index = Free.back();
      Free.pop_back();
    }
    It = Mapped.try_emplace(Begin, Owner.map(Index, Begin), Index).first;
    fill(Begin, It->second);
  }
  return MutableArrayRef(It->second.Bytes, PageSize)
      .drop_front(Address - Begin);
}

uint64_t Pages::read(uint64_t Address, unsigned Size) {
  uint64_t Value = 0;
  copy(at(Address).take_front(Size), reinterpret_cast<uint8_t *>(&Value));
  return Value;
}

void Pages::write(uint64_t Address, uint64_t Value, unsigned Size) {
  MutableArrayRef To = at(Address).take_front(Size);
  if (To.empty())
    return;
  memcpy(To.data(), &Value, To.size());
  copy(To, &Mapped.at(alignDown(Address, PageSize)).Seen[Address % PageSize]);
}

void Pages::hide() {
  for (auto &[Address, Page] : Mapped)
    if (!Frames.contains(Address) && !std::exchange(Page.IsHidden, true))
      Owner.unmap(Address);
}

bool Pages::expose(uint64_t Address) {
  auto It = Mapped.find(alignDown(Address, PageSize));
  if (It == Mapped.end() || !std::exchange(It->second.IsHidden, false))
    return false;
  Owner.map(It->second.Index, It->first);
  return true;
}

void Pages::exposeAll() {
  for (uint64_t Address : make_first_range(Mapped))
    expose(Address);
}

void Pages::takeStores(AddressRange Range, std::vector<StoredWord> &Stores) {
  for (auto &[Address, Page] :
       make_range(Mapped.lower_bound(alignDown(Range.Begin, PageSize)),
                  Mapped.lower_bound(Range.End))) {
    uint64_t Begin =
        alignTo(std::max(Range.Begin, Address) - Address, sizeof(StoreUnit));
    uint64_t End = std::min(Range.End - Address, PageSize);
    if (Begin >= End ||
        !memcmp(&Page.Seen[Begin], Page.Bytes + Begin, End - Begin))
      continue;
    for (uint64_t At = Begin; At + sizeof(StoreUnit) <= End;
         At += sizeof(StoreUnit)) {
      StoredWord Word{Address + At};
      memcpy(&Word.Old, &Page.Seen[At], sizeof Word.Old);
      memcpy(&Word.New, Page.Bytes + At, sizeof Word.New);
      if (Word.Old == Word.New)
        continue;
      Stores.push_back(Word);
      memcpy(&Page.Seen[At], &Word.New, sizeof Word.New);
    }
  }
}

uint64_t Pages::digest() const {
  uint64_t Sum = 0;
  for (const GuestPage &Page : make_second_range(Mapped))
    Sum += xxh3_64bits(ArrayRef(Page.Bytes, PageSize));
  return Sum;
}

void Pages::define(AddressRange Range) {
  unsigned Size = Input->WordSize;
  for (uint64_t Word = alignDown(Range.Begin, Size); Word < Range.End;
       Word += Size) {
    std::array<uint8_t, sizeof(uint64_t)> Given{};
    Input->read(Word, MutableArrayRef(Given).take_front(Size));
    for (uint64_t Unit = Word; Unit != Word + Size; Unit += sizeof(StoreUnit)) {
      uint64_t Begin = std::max(Unit, Range.Begin);
      uint64_t End = std::min(Unit + sizeof(StoreUnit), Range.End);
      if (Begin < End && all_of(
                             seq(Begin, End),
                             [&](uint64_t At) {
                               return read(At, 1) ==
                                      uint8_t(noise(~uint64_t(Filling), At));
                             }))
        for (uint64_t At : seq(Begin, End))
          write(At, Given[At - Word], 1);
    }
  }
}

} // namespace regproof::execute
