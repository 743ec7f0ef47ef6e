#include "fuzz/causes/Folder.h"
#include "host/Scratch.h"
#include "reports/Output.h"
#include "targets/Dialects.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/SHA1.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace regproof::fuzz {

bool isWholeInput(StringRef Path) {
  std::string Text = host::contentsOf(Path);
  return sys::path::filename(Path) ==
         toHex(SHA1::hash(arrayRefFromStringRef(Text)), /*LowerCase=*/true);
}

static bool isNamedByHash(StringRef Path) {
  StringRef Name = sys::path::filename(Path);
  return Name.size() == 40 && all_of(Name, isHexDigit) &&
         sys::fs::is_regular_file(Path);
}

/// libFuzzer names an input by its hash but writes it in place, so a kill or a
/// full disk can leave a part of one. It may as well be a user's edit, so it is
/// only moved \p Aside.
static void setAsidePartialInputs(StringRef Corpus, const std::string &Aside) {
  for (const std::string &Path : filesIn(Corpus))
    if (isNamedByHash(Path) && !isWholeInput(Path)) {
      (void)sys::fs::create_directories(Aside);
      (void)sys::fs::rename(Path,
                            Aside + "/" + sys::path::filename(Path) + "." +
                                utohexstr(xxh3_64bits(host::contentsOf(Path))));
    }
}

Error Folder::open() const {
  std::vector<std::string> All{seeds(Aim::Coalesce), seeds(Aim::IR),
                               candidates(), findings()};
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

Error Folder::checkRoom(Aim At) const {
  for (const std::string &Path : filesIn(corpus(At)))
    if (uint64_t Size = 0;
        isNamedByHash(Path) && !sys::fs::file_size(Path, Size) && !Size)
      (void)sys::fs::remove(Path);
  constexpr size_t LargestInput = 1 << 15;
  std::string Probe =
      Root + "/corpus/.room-" + itostr(sys::Process::getProcessId());
  if (Error E = reports::writeFile(Probe, std::string(LargestInput, ' ')))
    return createFileError(corpus(At), errorToErrorCode(std::move(E)));
  return errorCodeToError(sys::fs::remove(Probe));
}

/// Indexed by CandidateSort::Class.
constexpr StringLiteral ClassPrefixes[] = {"wrong-", "", "death", "again-"};

std::string CandidateSort::name() const {
  return (ClassPrefixes[Is] + Symptom).str();
}

CandidateSort CandidateSort::of(StringRef Path) {
  StringRef Name = sys::path::filename(Path).split('.').first;
  for (Class Is : {WrongCode, Death, Repeat})
    if (Name.consume_front(ClassPrefixes[Is]))
      return {Is, Name.str()};
  return {Other, Name.str()};
}

Error addFile(const Twine &Path, StringRef Text) {
  sys::fs::file_status Status;
  return sys::fs::status(Path, Status, /*Follow=*/false)
             ? reports::writeFile(Path, Text)
             : Error::success();
}

static std::string candidateSuffix(StringRef File) {
  return "." + utohexstr(xxh3_64bits(File)) +
         (File.starts_with(";") ? ".ll" : ".mir");
}

Error saveCandidate(StringRef Candidates, const CandidateSort &Sort,
                    StringRef File) {
  return addFile(Candidates + "/" + Sort.name() + candidateSuffix(File), File);
}

std::vector<std::string> Folder::savedCandidates() const {
  std::vector<std::string> Paths = testsIn(candidates());
  StringRef Triple = targets::findDialect(Target)->Triple;
  erase_if(Paths, [&](StringRef Path) {
    std::string Text = host::contentsOf(Path);
    // IR from a seed keeps its own spelling of the triple.
    return !Path.ends_with(candidateSuffix(Text)) ||
           (Path.ends_with(".mir") && !StringRef(Text).contains(Triple));
  });
  return Paths;
}

StringSet<> Folder::filedSymptoms() const {
  StringSet<> Symptoms;
  for (const std::string &OfTarget : filesIn(Root + "/details"))
    for (const std::string &Bug : filesIn(OfTarget))
      for (const std::string &Mark : filesIn(Bug + "/seen"))
        Symptoms.insert(sys::path::filename(Mark));
  return Symptoms;
}

std::vector<std::string> testsIn(StringRef Path) {
  std::vector<std::string> Files = filesIn(Path);
  erase_if(Files, [](StringRef File) {
    return !File.ends_with(".mir") && !File.ends_with(".ll");
  });
  return Files;
}

std::vector<std::string> filesIn(StringRef Path) {
  std::vector<std::string> Files;
  std::error_code EC;
  for (sys::fs::directory_iterator It(Path, EC), End; !EC && It != End;
       It.increment(EC))
    Files.push_back(It->path());
  sort(Files);
  return Files;
}

} // namespace regproof::fuzz
