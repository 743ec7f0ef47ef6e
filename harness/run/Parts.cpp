#include "harness/run/Parts.h"
#include "harness/judge/Identity.h"
#include "harness/pipeline/Pipeline.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace regproof::harness {

std::vector<Part> partsOf(StringRef File, unsigned Jobs) {
  constexpr uint64_t BytesPerPart = 32768;
  uint64_t Size = 0;
  unsigned Count = sys::fs::file_size(File, Size)
                       ? 1
                       : std::clamp<uint64_t>(Size / BytesPerPart, 1, Jobs);
  std::vector<Part> Parts;
  for (unsigned Index : seq(Count))
    Parts.push_back({Index, Count});
  return Parts;
}

/// \p Name as LLVM spells it between quotes, which any shell and JSON can hold.
static std::string escapedName(StringRef Name) {
  std::string Escaped;
  raw_string_ostream OS(Escaped);
  printEscapedString(Name, OS);
  return Escaped;
}

std::string pathArgument(const std::string &Path) {
  return Path.find_first_of("-@") == 0 ? "./" + Path : Path;
}

std::string functionOption(StringRef Name) {
  return "--function=" + escapedName(Name);
}

FunctionOrigin originOf(const LoadedModule &Loaded, const LoadedFunction &F,
                        StringRef Command, ArrayRef<std::string> Files,
                        const CheckOptions &Options) {
  FunctionOrigin From{Files.back(),
                      Loaded.Target,
                      F.Name,
                      Loaded.IsMir ? digestOf(Loaded.machineFunction(F))
                                   : digestOf(*F.Definition),
                      F.Line,
                      {Command.str()},
                      Options.Judging.askedPasses(),
                      !Loaded.IsMir && !isBackendLimited() &&
                          Options.Judging.Prove &&
                          Options.Judging.OnlyPasses.empty()};
  transform(Files, std::back_inserter(From.Replay), pathArgument);
  append_range(From.Replay, Options.Spelled);
  if (Loaded.Functions.size() > 1)
    From.Replay.push_back(functionOption(F.Name));
  return From;
}

reports::Report supervisePart(const Batch &All, Part Mine,
                              const CheckOptions &Options,
                              TaskProgress &Progress,
                              ArrayRef<uint64_t> Sizes) {
  Progress.Reading = -1;
  reports::Report Result;
  for (const std::string &Pass : Options.Judging.askedPasses())
    Result.AskedPasses[Pass] =
        isRegisteredPass(Pass) || Pass == reports::InputPass
            ? reports::Fate::Absent
            : reports::Fate::Unknown;
  for (const std::string &Name : Options.OnlyFunctions)
    Result.AskedFunctions[Name] = reports::Fate::Absent;

  std::vector<unsigned> Asked;
  for (auto [Index, F] : enumerate(All.Functions)) {
    bool IsAsked = Options.OnlyFunctions.empty();
    for (auto &[Name, Is] : Result.AskedFunctions)
      if (Name == F.Function || Name == escapedName(F.Function)) {
        Is = reports::Fate::Done;
        IsAsked = true;
      }
    if (IsAsked)
      Asked.push_back(Index);
  }

  // A function falls to the part in which its middle lies.
  auto SizeOf = [&](unsigned Index) {
    return Sizes.empty() ? 1 : Sizes[Index];
  };
  uint64_t Total = 0, Before = 0;
  for (unsigned Index : Asked)
    Total += SizeOf(Index);
  std::vector<unsigned> Functions;
  for (unsigned Index : Asked) {
    if ((2 * Before + SizeOf(Index)) * Mine.Count / (2 * Total) == Mine.Index)
      Functions.push_back(Index);
    Before += SizeOf(Index);
  }
  Result.merge(supervise(All, std::move(Functions), Options.Timeout,
                         Progress.Functions));
  return Result;
}

} // namespace regproof::harness
