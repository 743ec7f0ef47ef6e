#include "harness/pipeline/Insertion.h"
#include "harness/input/OptionFilter.h"
#include "harness/passes/Table.h"
#include "harness/pipeline/Pipeline.h"
#include "harness/pipeline/Plugins.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/CodeGen/TargetPassConfig.h"
#include "llvm/PassInfo.h"
#include "llvm/Support/CommandLine.h"

using namespace llvm;

namespace regproof::harness {

static cl::opt<std::string>
    InsertAfter("insert-after", cl::value_desc("pass"),
                cl::desc("Run the passes of -insert-pass after this one"));

static cl::list<std::string>
    InsertPasses("insert-pass", cl::CommaSeparated, cl::value_desc("a,b"),
                 cl::desc("The loaded passes for -insert-after"));

bool isInsertionOption(StringRef Word) {
  return is_contained({InsertAfter.ArgStr, InsertPasses.ArgStr},
                      Word.ltrim('-').split('=').first);
}

Expected<Insertion> Insertion::of(StringRef After,
                                  ArrayRef<std::string> Passes) {
  if (Passes.empty())
    Passes = *&InsertPasses;
  Insertion Asked{localPassName(After),
                  Passes.empty() ? pluginPasses() : Passes.vec()};
  if (After.empty() || !isRegisteredPass(Asked.After))
    return createStringError("--insert-after: unknown pass '" + After + "'");
  if (Asked.Passes.empty())
    return createStringError(
        "--insert-after has no pass to insert: -load a plugin that brings one");
  if (is_contained(Asked.Passes, Asked.After))
    return createStringError("'" + After + "' cannot be inserted after itself");
  for (StringRef Name : Asked.Passes) {
    if (!isRegisteredPass(Name))
      return createStringError("unknown pass '" + Name + "'");
    // The names may come from a RUN line.
    if (onlyShows(Name) || !Pass::lookupPassInfo(Name)->getNormalCtor())
      return createStringError("pass '" + Name + "' cannot be inserted");
  }
  return Asked;
}

Expected<Insertion> Insertion::asked() {
  if (InsertAfter.empty())
    return Insertion();
  return of(InsertAfter, {});
}

std::vector<std::string> Insertion::options() const {
  if (After.empty())
    return {};
  return {("-" + InsertAfter.ArgStr + "=" + After).str(),
          ("-" + InsertPasses.ArgStr + "=" + join(Passes, ",")).str()};
}

Error Insertion::misplaced() const {
  return createStringError("--insert-after: '" + After +
                           "' is not a machine pass of this pipeline");
}

void Insertion::applyTo(TargetPassConfig &Config) const {
  for (StringRef Name : Passes)
    Config.insertPass(Pass::lookupPassInfo(After)->getTypeInfo(),
                      Pass::lookupPassInfo(Name)->getTypeInfo());
}

std::vector<std::string> Insertion::appliedTo(ArrayRef<std::string> Run) const {
  std::vector<std::string> All;
  for (const std::string &Name : Run) {
    All.push_back(Name);
    if (Name == After || enginePassFor(Name) == After)
      append_range(All, Passes);
  }
  return All;
}

} // namespace regproof::harness
