// Shares out the files of `regproof check` among shards and workers.

#include "harness/input/LLVMOptions.h"
#include "harness/pipeline/Pipeline.h"
#include "harness/run/Parts.h"
#include "reports/Text.h"
#include "llvm/ADT/StringExtras.h"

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

static Task taskFor(const std::string &File, Part Mine,
                    const CheckOptions &Options) {
  return {{File},
          [=, &Options](TaskProgress &Progress) -> Expected<reports::Report> {
            Expected<Source> From = readSource(File);
            if (!From)
              return From.takeError();
            Expected<reports::Report> Result =
                (Options.FollowRunLines ? checkAsRun : checkPart)(
                    *From, Mine, Options, Progress);
            if (Result)
              Result->Inputs = {File};
            return Result;
          }};
}

std::vector<Task> checkTasks(ArrayRef<std::string> Files,
                             const CheckOptions &Options, unsigned Jobs,
                             reports::Shard Mine) {
  if (Files.empty())
    return {};
  // Which shard gets what must not depend on the machine, so not on its cores.
  unsigned Slices = divideCeil(Mine.Count, Files.size());
  std::vector<std::pair<std::string, unsigned>> Own;
  for (size_t Index = Mine.Index; Index < Files.size() * Slices;
       Index += Mine.Count)
    Own.emplace_back(Files[Index / Slices], Index % Slices);

  bool MustStayWhole =
      !Options.Output.empty() || !Options.OnlyFunctions.empty();
  std::vector<Task> Tasks;
  for (const auto &[File, Slice] : Own)
    for (Part Within :
         partsOf(File, MustStayWhole ? 1 : divideCeil(Jobs, Own.size())))
      Tasks.push_back(taskFor(
          File, {Slice * Within.Count + Within.Index, Slices * Within.Count},
          Options));
  return Tasks;
}

} // namespace regproof::harness
