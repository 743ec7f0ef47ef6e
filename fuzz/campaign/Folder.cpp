#include "fuzz/campaign/Folder.h"
#include "host/Scratch.h"
#include "reports/Output.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/SHA1.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace regproof::fuzz {

bool isWholeInput(StringRef Path) {
  std::string Text = host::contentsOf(Path);
  return sys::path::filename(Path) ==
         toHex(SHA1::hash(arrayRefFromStringRef(Text)), /*LowerCase=*/true);
}

/// libFuzzer names an input by its hash but writes it in place, so a kill or a
/// full disk can leave a part of one. It may as well be a user's edit, so it is
/// only moved \p Aside.
static void setAsidePartialInputs(StringRef Corpus, const std::string &Aside) {
  for (const std::string &Path : filesIn(Corpus))
    if (StringRef Name = sys::path::filename(Path);
        Name.size() == 40 && all_of(Name, isHexDigit) &&
        sys::fs::is_regular_file(Path) && !isWholeInput(Path)) {
      (void)sys::fs::create_directories(Aside);
      (void)sys::fs::rename(Path,
                            Aside + "/" + Name + "." +
                                utohexstr(xxh3_64bits(host::contentsOf(Path))));
    }
}

Error Folder::open() const {
  std::vector<std::string> All{seeds(), candidates(), findings()};
  for (unsigned At : seq<unsigned>(aimNames().size()))
    setAsidePartialInputs(All.emplace_back(corpus(Aim(At))), Root + "/damaged");
  for (const std::string &Path : All) {
    if (std::error_code EC = sys::fs::create_directories(Path))
      return createFileError(Path, EC);
    if (std::error_code EC = sys::fs::access(Path, sys::fs::AccessMode::Write))
      return createFileError(Path, EC);
  }
  return Error::success();
}

std::string sortOf(const reports::Finding &F) {
  return utohexstr(xxh3_64bits(join_items('\n', name(F.Is), F.Pass, F.Rule)));
}

Error addFile(const Twine &Path, StringRef Text) {
  sys::fs::file_status Status;
  return sys::fs::status(Path, Status, /*Follow=*/false)
             ? reports::writeFile(Path, Text)
             : Error::success();
}

static std::string candidateSuffix(StringRef File) {
  return "." + utohexstr(xxh3_64bits(File)) + ".mir";
}

Error saveCandidate(StringRef Candidates, StringRef Sort, StringRef File) {
  return addFile(Candidates + "/" + Sort + candidateSuffix(File), File);
}

std::vector<std::string> Folder::savedCandidates() const {
  std::vector<std::string> Paths = filesIn(candidates(), ".mir");
  erase_if(Paths, [](StringRef Path) {
    return !Path.ends_with(candidateSuffix(host::contentsOf(Path)));
  });
  return Paths;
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
