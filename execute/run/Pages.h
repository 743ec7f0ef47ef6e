// The memory of a guest, made up page by page as it is touched.

#ifndef REGPROOF_EXECUTE_RUN_PAGES_H
#define REGPROOF_EXECUTE_RUN_PAGES_H

#include "execute/run/Guest.h"
#include "execute/run/Input.h"

namespace regproof::execute {

/// Stores are told by what they change, in units of this type.
using StoreUnit = uint32_t;

struct StoredWord {
  uint64_t Address;
  StoreUnit Old, New;

  bool operator==(const StoredWord &) const = default;
};

class Pages {
public:
  explicit Pages(Guest &Owner) : Owner(Owner) {}

  /// Starts afresh. The stack is undefined, and all else is as \p Given says.
  /// Pages stay if the input \p Repeats, which saves faults.
  void reset(const RunInput &Given, unsigned Fill,
             llvm::ArrayRef<PlacedLocal> Locals, bool Repeats);

  static bool canHold(uint64_t Address);
  bool has(uint64_t Address) const;
  /// The bytes from \p Address to the end of its page, which is made if need
  /// be. Empty if it cannot be.
  llvm::MutableArrayRef<uint8_t> at(uint64_t Address);
  /// 0 where there is no memory.
  uint64_t read(uint64_t Address, unsigned Size);
  /// Not a store of the guest's, so takeStores() does not report it.
  void write(uint64_t Address, uint64_t Value, unsigned Size);

  /// Makes the guest fault on every page but those of the frames.
  void hide();
  /// Undoes that for one page. \returns whether it was hidden.
  bool expose(uint64_t Address);
  void exposeAll();

  /// Adds what has changed in \p Range since it was last asked for.
  void takeStores(AddressRange Range, std::vector<StoredWord> &Stores);
  /// Changes when the guest changes anything.
  uint64_t digest() const;
  /// Gives those words of \p Range that are unwritten the values of the input.
  void define(AddressRange Range);

private:
  using PageBytes = std::array<uint8_t, addresses::PageSize>;
  struct GuestPage {
    uint8_t *Bytes;
    unsigned Index;
    /// As of the last look.
    PageBytes Seen;
    bool IsHidden = false;
  };

  void fill(uint64_t Address, GuestPage &Page);

  Guest &Owner;
  const RunInput *Input = nullptr;
  unsigned Filling = 0;
  llvm::ArrayRef<PlacedLocal> Objects;
  std::map<uint64_t, GuestPage> Mapped;
  std::vector<unsigned> Free;
  /// By address: what the input has there.
  std::map<uint64_t, PageBytes> Generated;
};

} // namespace regproof::execute

#endif
