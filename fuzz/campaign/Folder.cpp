#include "fuzz/campaign/Folder.h"
#include "reports/Formats.h"
#include "reports/Output.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/SHA1.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace regproof::fuzz {

/// libFuzzer names an input by its hash but writes it in place, so a kill or a
/// full disk can leave a part of one.
static void dropPartialInputs(StringRef Corpus) {
  for (const std::string &Path : filesIn(Corpus)) {
    StringRef Name = sys::path::filename(Path);
    auto File = MemoryBuffer::getFile(Path);
    if (File && Name.size() == 40 && all_of(Name, isHexDigit) &&
        Name != toHex(SHA1::hash(arrayRefFromStringRef((*File)->getBuffer())),
                      /*LowerCase=*/true))
      (void)sys::fs::remove(Path);
  }
}

Error Folder::open() const {
  std::vector<std::string> All{seeds(), candidates(), findings()};
  for (unsigned At : seq<unsigned>(aimNames().size()))
    dropPartialInputs(All.emplace_back(corpus(Aim(At))));
  for (const std::string &Path : All)
    if (std::error_code EC = sys::fs::create_directories(Path))
      return createFileError(Path, EC);
  return Error::success();
}

std::string sortOf(const reports::Finding &F) {
  return utohexstr(xxh3_64bits(join_items('\n', name(F.Is), F.Pass, F.Rule)));
}

Error saveCandidate(StringRef Candidates, StringRef Sort, StringRef File) {
  return reports::writeFile(Candidates + "/" + Sort + "." +
                                utohexstr(xxh3_64bits(File)) + ".mir",
                            File);
}

std::vector<std::string> filesIn(StringRef Path, StringRef Suffix) {
  std::vector<std::string> Files;
  std::error_code EC;
  for (sys::fs::directory_iterator It(Path, EC), End; !EC && It != End;
       It.increment(EC))
    if (StringRef(It->path()).ends_with(Suffix))
      Files.push_back(It->path());
  sort(Files);
  return Files;
}

} // namespace regproof::fuzz
