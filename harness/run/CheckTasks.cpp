#include "harness/run/CheckTasks.h"
#include "harness/input/LLVMOptions.h"
#include "harness/pipeline/Pipeline.h"
#include "harness/run/Parts.h"
#include "reports/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace regproof::harness {

static Expected<reports::Report> checkAsRun(const Source &From, Part Mine,
                                            const CheckOptions &Base,
                                            TaskProgress &Progress) {
  std::vector<Command> Commands = commandsFor(Base.Machine, From.text());
  if (Commands.empty())
    return checkPart(From, Mine, Base, Progress);
  const Command &Llc = Commands.front();
  if (Error E = checkFollowable(Llc))
    return From.error(toString(std::move(E)), Llc.Line);
  if (std::vector<std::string> Dropped = droppedOptions(Llc);
      !Dropped.empty() && Mine.Index == 0)
    errs() << reports::printable(From.Path + ":" + utostr(Llc.Line) +
                                 ": note: " + describeDropped(Dropped)) +
                  "\n";
  Recipe How = recipeOf(Llc);
  ScopedOptions Set(How.Options);
  CheckOptions Options = optionsFor(How, Base);
  Options.Machine = withCommand(Base.Machine, Llc);
  if (Error E = checkPassNames(How.Passes))
    return E;
  return checkPart(From, Mine, Options, Progress);
}

static Expected<reports::Report> checkCompiled(const CheckInput &Input,
                                               Source From,
                                               const CheckOptions &Base,
                                               TaskProgress &Progress) {
  From.Path = Input.File;
  ScopedOptions Set(trustedRecipeOf(Input.Llc).Options);
  CheckOptions Options = Base;
  Options.Machine = withCommand(Base.Machine, Input.Llc);
  Expected<reports::Report> Result =
      checkPart(From, Input.Mine, Options, Progress);
  if (Result)
    for (reports::Finding &F : Result->Findings)
      F.Replay.insert(F.Replay.erase(F.Replay.begin() + 1),
                      Input.Replay.begin(), Input.Replay.end());
  return Result;
}

static const std::string &storedAt(const CheckInput &Input) {
  return Input.Bitcode.empty() ? Input.File : Input.Bitcode;
}

static Task taskFor(const CheckInput &Input, const CheckOptions &Options) {
  return {{Input.File},
          [=, &Options](TaskProgress &Progress) -> Expected<reports::Report> {
            Expected<Source> From = readSource(storedAt(Input));
            if (!From)
              return From.takeError();
            Expected<reports::Report> Result =
                Input.Bitcode.empty()
                    ? (Options.FollowRunLines ? checkAsRun : checkPart)(
                          *From, Input.Mine, Options, Progress)
                    : checkCompiled(Input, std::move(*From), Options, Progress);
            if (Result)
              Result->Inputs = {Input.File};
            return Result;
          }};
}

std::vector<std::pair<size_t, Part>> shareOf(size_t Count,
                                             reports::Shard Mine) {
  unsigned Slices = Count ? divideCeil(Mine.Count, Count) : 0;
  std::vector<std::pair<size_t, Part>> Own;
  for (size_t Index = Mine.Index; Index < Count * Slices; Index += Mine.Count)
    Own.push_back({Index / Slices, {unsigned(Index % Slices), Slices}});
  return Own;
}

std::vector<Task> checkTasks(ArrayRef<CheckInput> Inputs,
                             const CheckOptions &Options, unsigned Jobs) {
  std::vector<uint64_t> Sizes(Inputs.size());
  uint64_t Left = 1;
  for (auto [Input, Size] : zip(Inputs, Sizes))
    if (!sys::fs::file_size(storedAt(Input), Size))
      Left += Size;

  bool MustStayWhole =
      !Options.Output.empty() || Options.OnlyFunctions.size() == 1;
  std::vector<Task> Tasks;
  for (auto [Input, Size] : zip(Inputs, Sizes)) {
    // Tasks start in order, so none may be more than a worker's share of what
    // is left. Bytes are a poor measure of time, hence the margin.
    constexpr unsigned Margin = 4;
    uint64_t Wanted = divideCeil(Size * Jobs * Margin, Left);
    Left -= Size;
    for (Part Within :
         partsOf(storedAt(Input),
                 MustStayWhole ? 1 : std::clamp<uint64_t>(Wanted, 1, Jobs))) {
      CheckInput Piece = Input;
      Piece.Mine = {Input.Mine.Index * Within.Count + Within.Index,
                    Input.Mine.Count * Within.Count};
      Tasks.push_back(taskFor(Piece, Options));
    }
  }
  return Tasks;
}

std::vector<Task> checkTasks(ArrayRef<std::string> Files,
                             const CheckOptions &Options, unsigned Jobs,
                             reports::Shard Mine) {
  std::vector<CheckInput> Inputs;
  for (auto [Index, Slice] : shareOf(Files.size(), Mine))
    Inputs.push_back({Files[Index], Slice});
  return checkTasks(Inputs, Options, Jobs);
}

} // namespace regproof::harness
