#include "harness/run/Parts.h"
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

Origin originOf(const LoadedModule &Loaded, const LoadedFunction &F,
                StringRef Command, ArrayRef<std::string> Files,
                const CheckOptions &Options) {
  Origin From{Files.back(), Loaded.Target, F.Name, F.Line, {Command.str()}};
  // A path that starts with one of these would be read as an option.
  for (const std::string &File : Files)
    From.Replay.push_back(File.find_first_of("-@") == 0 ? "./" + File : File);
  append_range(From.Replay, Options.Spelled);
  if (Loaded.Functions.size() > 1)
    From.Replay.push_back("--function=" + F.Name);
  return From;
}

reports::Report supervisePart(const Batch &All, Part Mine,
                              const CheckOptions &Options,
                              TaskProgress &Progress) {
  Progress.Reading = -1;
  std::vector<unsigned> Functions;
  for (auto [Index, F] : enumerate(All.Functions))
    if (Index * Mine.Count / All.Functions.size() == Mine.Index &&
        (Options.OnlyFunctions.empty() ||
         is_contained(Options.OnlyFunctions, F.Function)))
      Functions.push_back(Index);
  return supervise(All, std::move(Functions), Options.Timeout,
                   Progress.Functions);
}

} // namespace regproof::harness
