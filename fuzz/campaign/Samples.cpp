#include "fuzz/campaign/Samples.h"
#include "fuzz/trial/Fuzzer.h"
#include "host/Scratch.h"
#include "reports/Output.h"

using namespace llvm;

namespace regproof::fuzz {

Error writeSamples(StringRef Target, unsigned Count, unsigned Seed,
                   StringRef Folder) {
  if (std::error_code EC = sys::fs::create_directories(Folder))
    return createFileError(Folder, EC);
  Expected<std::unique_ptr<Sandbox>> Box =
      Sandbox::create(*targets::findDialect(Target));
  if (!Box)
    return Box.takeError();
  Catalog Known(**Box);
  Generator Maker(Known);
  constexpr Aim Aims[] = {Aim::Coalesce, Aim::Lower, Aim::Coalesce,
                          Aim::Allocate, Aim::Late};
  std::vector<std::pair<std::string, std::string>> Files;
  for (unsigned Index : seq(Count)) {
    std::string Body = Maker.generate(uint64_t(Seed) << 32 | Index);
    if (std::optional<Plan> Made =
            makePlan(Known, Body, {Aims[Index % std::size(Aims)]}))
      Files.emplace_back(
          formatv("{0}/{1}-{2}-{3:d6}.mir", Folder, Target, Seed, Index),
          fileOf(**Box, Made->Body, Made->Recipes.front()));
  }
  for (const auto &[Path, Text] : Files)
    if (sys::fs::exists(Path) && host::contentsOf(Path) != Text)
      return createStringError(Path + " holds something else, and would be "
                                      "overwritten; give --out another folder");
  for (const auto &[Path, Text] : Files)
    if (Error E = reports::writeFile(Path, Text))
      return E;
  return Error::success();
}

} // namespace regproof::fuzz
