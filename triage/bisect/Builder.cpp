#include "triage/bisect/Builder.h"
#include "harness/pipeline/Emit.h"
#include "host/Programs.h"
#include "host/Scratch.h"
#include "reports/Output.h"
#include "triage/bisect/Split.h"
#include "llvm/ADT/SmallVectorExtras.h"

using namespace llvm;
using namespace regproof::harness;

namespace regproof::triage {

Expected<ObjectBuilder> ObjectBuilder::create(const Source &Code,
                                              const MachineChoice &Machine,
                                              double Seconds) {
  ObjectBuilder Made;
  Made.Seconds = Seconds;
  MachineChoice AtO0 = Machine;
  AtO0.Level = CodeGenOptLevel::None;
  if (Error E = loadModule(Code, Machine).moveInto(Made.Optimized))
    return E;
  if (Error E = loadModule(Code, AtO0).moveInto(Made.Plain))
    return E;
  return Made;
}

Expected<std::string> ObjectBuilder::emit(const LoadedModule &From,
                                          const BuildChoice &Choice) const {
  host::Scratch Work;
  host::Child Backend([&](raw_ostream &) {
    onLLVMError(*From.Context, [](const DiagnosticInfo &Info) {
      report_fatal_error(Twine(messageOf(Info)));
    });
    if (Choice.Suspects)
      keepHalf(*From.IR,
               map_to_vector(*Choice.Suspects,
                             [&](unsigned Index) -> const Function * {
                               return From.Functions[Index].Definition;
                             }),
               &From == &Plain ? ModuleHalf::Others : ModuleHalf::Suspects);
    Expected<std::string> Object =
        emitObject(*From.IR, *From.Machine, Choice.Working);
    if (Error E = Object ? reports::writeFile(Work / "out.o", *Object)
                         : Object.takeError())
      host::giveUp(toString(std::move(E)));
  });
  for (double Spent = 0; Backend.drain([](StringRef) {});) {
    Spent += Backend.lap(/*CountsSleep=*/true);
    if (Spent > Seconds)
      return createStringError("the backend does not finish within --timeout");
    host::Child::awaitAny(&Backend, std::chrono::milliseconds(100));
  }
  if (!Backend.death().empty())
    return createStringError("the backend dies (" + Backend.death() + ")");
  return host::contentsOf(Work / "out.o");
}

Expected<std::string> ObjectBuilder::buildPlain() const {
  return emit(Plain, {.Working = 0});
}

Expected<std::string> ObjectBuilder::build(const BuildChoice &Choice) const {
  if (!Choice.Suspects)
    return emit(Optimized, Choice);
  host::Scratch Work;
  std::vector<std::string> Words{host::companionProgram("ld.lld"), "-r"};
  for (const LoadedModule *Half : {&Optimized, &Plain}) {
    Expected<std::string> Object =
        emit(*Half, {Choice.Suspects, Half == &Plain ? 0 : Choice.Working});
    if (!Object)
      return Object.takeError();
    Words.push_back(Work / (Half == &Plain ? "others.o" : "suspects.o"));
    if (Error E = reports::writeFile(Words.back(), *Object))
      return E;
  }
  if (Error E = runLinker(Words, Work / "both.o"))
    return E;
  return host::contentsOf(Work / "both.o");
}

Error runLinker(std::vector<std::string> Words, const std::string &Output) {
  append_range(Words, ArrayRef<std::string>{"-o", Output});
  std::string Death = host::runProgram(Words, Output + ".log");
  if (Death.empty())
    return Error::success();
  std::string Log = host::contentsOf(Output + ".log");
  return createStringError(Words.front() + " cannot link it (" + Death +
                           "): " + StringRef(Log).split('\n').first);
}

} // namespace regproof::triage
