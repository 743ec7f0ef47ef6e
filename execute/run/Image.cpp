#include "execute/run/Image.h"
#include "host/Child.h"
#include "host/MemoryFile.h"
#include "host/Programs.h"
#include "llvm/Object/ELFObjectFile.h"
#include "llvm/Support/Program.h"
#include <deque>

using namespace llvm;

namespace regproof::execute {

const CodeMark *LinkedObject::markAt(uint64_t Address,
                                     decltype(CodeMark::Is) Kind) const {
  for (const CodeMark *M :
       make_second_range(make_range(Marks.equal_range(Address))))
    if (M->Is == Kind)
      return M;
  return nullptr;
}

static Expected<std::string> runLinker(ArrayRef<const Object *> Objects) {
  std::string Linker = host::companionProgram("ld.lld");
  if (!sys::fs::can_execute(Linker))
    return createStringError("ld.lld is not installed");

  std::string Base = "--image-base=" + utostr(addresses::Code.Begin);
  SmallVector<StringRef> Words{Linker,
                               "--threads=1",
                               "--no-warnings",
                               "--entry=regproof_start",
                               "-zmax-page-size=4096",
                               Base,
                               "-o",
                               "-"};
  std::deque<host::MemoryFile> Files;
  std::deque<std::string> Paths;
  for (const Object *O : Objects) {
    if (Error E = Files.emplace_back().replace(O->Elf))
      return E;
    Words.push_back(Paths.emplace_back(Files.back().path()));
  }
  host::MemoryFile Output, Log;
  std::string OutputPath = Output.path(), LogPath = Log.path();
  if (sys::ExecuteAndWait(
          Linker, Words, std::nullopt,
          {StringRef(), StringRef(OutputPath), StringRef(LogPath)}))
    return createStringError(
        "it cannot be linked: " +
        StringRef(Log.contents()).split('\n').first.rsplit(": ").second);
  return Output.contents();
}

static Error load(const object::ObjectFile &File, std::string &Loaded) {
  for (object::ELFSectionRef Section : File.sections()) {
    if (!(Section.getFlags() & ELF::SHF_ALLOC) || Section.isBSS())
      continue;
    uint64_t At = Section.getAddress() - addresses::Code.Begin;
    uint64_t End = alignTo(At + Section.getSize(), addresses::PageSize);
    if (End > addresses::Code.size() / 2)
      return createStringError("its code is too large");
    Loaded.resize(std::max<size_t>(Loaded.size(), End));
    copy(cantFail(Section.getContents()), &Loaded[At]);
  }
  return Error::success();
}

Expected<Image> Image::link(ArrayRef<const Object *> Objects) {
  Image Result;
  if (Error E = runLinker(Objects).moveInto(Result.Elf))
    return E;
  auto File = object::ObjectFile::createELFObjectFile({Result.Elf, "program"});
  if (!File)
    return File.takeError();
  if (Error E = load(**File, Result.Loaded))
    return E;

  StringMap<uint64_t> Addresses;
  for (const object::SymbolRef &Symbol : (*File)->symbols()) {
    StringRef Name = cantFail(Symbol.getName());
    uint64_t Address = cantFail(Symbol.getAddress());
    if (addresses::Globals.contains(Address))
      Result.Globals[Address] = Name;
    else
      Addresses[Name] = Address | bool(cantFail(Symbol.getFlags()) &
                                       object::SymbolRef::SF_Thumb);
  }
  Result.Handler = Addresses.lookup("regproof_handler");
  for (const Object *O : Objects) {
    LinkedObject &Part =
        Result.Parts.emplace_back(O, Addresses.lookup(O->Name));
    while (uint64_t Address =
               Addresses.lookup(O->Name + "." + utostr(Part.Labels.size())))
      Part.Labels.push_back(Address);
    for (const CodeMark &M : O->Marks)
      if (M.Label < Part.Labels.size())
        Part.Marks.emplace(Part.Labels[M.Label], &M);
    for (const AccessMark &M : O->Accesses)
      if (M.Label < Part.Labels.size())
        Part.Accesses[Part.Labels[M.Label]] = &M;
  }
  return Result;
}

} // namespace regproof::execute
