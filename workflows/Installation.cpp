#include "workflows/Installation.h"
#include "harness/input/Source.h"
#include "host/Tethered.h"
#include "targets/Dialects.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace regproof::workflows {

Expected<std::vector<std::string>> Installation::corpus() const {
  std::string Bugs = Data + "/corpus/bugs";
  reports::Report Unlisted;
  std::vector<std::string> Files = harness::findInputs(
      {Bugs, Data + "/corpus/repros", Data + "/corpus/found"}, Unlisted);
  if (!Unlisted.Problems.empty())
    return createStringError("the corpus is not installed in " + Data);
  erase_if(Files, [&](StringRef File) {
    return File.starts_with(Bugs) ? !File.ends_with("/before.mir")
                                  : !File.ends_with(".mir");
  });
  return Files;
}

std::vector<std::string> Installation::seeds() const {
  return {Data + "/corpus/found", Data + "/corpus/repros",
          Data + "/engine/tests"};
}

Expected<std::vector<std::string>>
Installation::realCode(const RealCodeChoice &Choice, unsigned Major) const {
  std::string Folder =
      Cache + "/real-code" + (Major < NewestClang ? "-" + utostr(Major) : "");
  std::vector<std::string> Words{Data + "/ci/real-code", "--out=" + Folder,
                                 "--llvm=" + utostr(Major), "--verbose"};
  for (auto [Option, Values] : {std::pair("--targets=", &Choice.Targets),
                                {"--levels=", &Choice.Levels},
                                {"--programs=", &Choice.Programs}})
    if (!Values->empty())
      Words.push_back(Option + join(*Values, ","));

  // Shards may share the cache, and none of this needs TMPDIR.
  SmallString<128> List;
  std::error_code EC = sys::fs::create_directories(Folder);
  if (!EC)
    EC = sys::fs::createUniqueFile(Folder + "/list-%%%%%%%%", List);
  if (EC)
    return createFileError(Folder, EC);
  FileRemover Remover(List);
  if (Error E = host::runToSuccess(Words, std::string(List)))
    return createStringError("cannot make the real code, for which "
                             "docs/building.md lists the packages: " +
                             toString(std::move(E)));
  auto Text = MemoryBuffer::getFile(List);
  if (!Text)
    return createFileError(List, Text.getError());
  auto Lines = split((*Text)->getBuffer().rtrim('\n'), '\n');
  return std::vector<std::string>(Lines.begin(), Lines.end());
}

std::string Installation::cacheFor(StringRef Purpose, const Twine &Key) const {
  return formatv("{0}/{1}/{2:x-16}", Cache, Purpose, xxh3_64bits(Key.str()));
}

std::vector<std::string> availableTargets() {
  std::vector<std::string> Names;
  for (const targets::Dialect &D : targets::dialects()) {
    Triple TT(D.Triple);
    if (std::string Why; TargetRegistry::lookupTarget("", TT, Why))
      Names.emplace_back(D.Name);
  }
  return Names;
}

} // namespace regproof::workflows
