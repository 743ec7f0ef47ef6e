#include "execute/finish/Symbols.h"
#include "execute/Addresses.h"
#include "llvm/Object/ELF.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace regproof::execute {

static uint64_t addressOf(StringRef Name, bool IsThreadLocal) {
  using namespace addresses;
  // The linker takes a thread-local one for an offset from the thread pointer,
  // and instructions have room for 24 bits of that.
  AddressRange Range =
      IsThreadLocal ? AddressRange{PageSize, (1 << 24) - PageSize} : Globals;
  return Range.Begin + xxh3_64bits(Name) % (Range.size() / PageSize) * PageSize;
}

template <typename Kind> static Error defineIn(std::string &Elf) {
  auto File = object::ELFFile<Kind>::create(Elf);
  if (!File)
    return File.takeError();
  for (const auto &Section : cantFail(File->sections())) {
    if (Section.sh_type != ELF::SHT_SYMTAB)
      continue;
    StringRef Names = cantFail(File->getStringTableForSymtab(Section));
    for (const auto &Entry : cantFail(File->symbols(&Section))) {
      StringRef Name = cantFail(Entry.getName(Names));
      if (!Entry.isUndefined() || Name.empty() ||
          Name == "_GLOBAL_OFFSET_TABLE_" || Name == "_TLS_MODULE_BASE_")
        continue;
      auto &Symbol = const_cast<typename Kind::Sym &>(Entry);
      Symbol.st_value = addressOf(Name, Symbol.getType() == ELF::STT_TLS);
      Symbol.st_shndx = ELF::SHN_ABS;
      Symbol.setBinding(ELF::STB_WEAK);
    }
  }
  return Error::success();
}

Error defineSymbols(std::string &Elf) {
  return object::getElfArchType(Elf).first == ELF::ELFCLASS64
             ? defineIn<object::ELF64LE>(Elf)
             : defineIn<object::ELF32LE>(Elf);
}

} // namespace regproof::execute
