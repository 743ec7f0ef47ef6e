#include "fuzz/reduce/LitTest.h"
#include "harness/input/LLVMOptions.h"
#include "harness/input/Load.h"
#include "reports/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileUtilities.h"

using namespace llvm;
using namespace regproof::harness;

namespace regproof::fuzz {

static void trimRecipe(Recipe &How, const Reduced &Small,
                       const CheckOptions &Base) {
  for (auto List : {&Recipe::Options, &Recipe::Passes})
    for (size_t Index = (How.*List).size(); Index--;) {
      Recipe Less = How;
      if (List == &Recipe::Options && isPipelineLimit(How.Options[Index]))
        continue;
      (Less.*List).erase((Less.*List).begin() + Index);
      ScopedOptions Set(Less.Options);
      CheckOptions Options = optionsFor(Less, Base);
      Options.Judging.Proofs.Confirm = false;
      if (std::optional<reports::Finding> F = firstError(Small.Input, Options);
          F && F->Fingerprint == Small.Shows.Fingerprint &&
          stopsLlc(*F) == stopsLlc(Small.Shows))
        How = std::move(Less);
    }
}

std::optional<Reduced> reduceWithRecipe(const Source &From, Recipe &How,
                                        const CheckOptions &Base,
                                        std::chrono::duration<double> Limit) {
  auto Deadline = std::chrono::steady_clock::now() + Limit;
  // With fewer options and passes, more of the function may go.
  std::optional<Reduced> Small;
  for (Recipe Tried; !Small || Tried != How;) {
    Tried = How;
    {
      ScopedOptions Set(How.Options);
      Small = reduce(Small ? Small->Input : From, optionsFor(How, Base),
                     Deadline - std::chrono::steady_clock::now());
    }
    if (!Small)
      break;
    trimRecipe(How, *Small, Base);
  }
  return Small;
}

/// The instructions and lists that the passes print for \p Small, as one
/// FileCheck pattern; empty if they print nothing.
static std::string wrongOutput(const Reduced &Small, const Recipe &How,
                               const CheckOptions &Base) {
  SmallString<128> Path;
  if (sys::fs::createTemporaryFile("regproof", "mir", Path))
    return "";
  FileRemover Remover(Path);
  ScopedOptions Set(How.Options);
  CheckOptions Options = optionsFor(How, Base);
  Options.Output = Path.str();
  Options.Judging.Prove = false;
  firstError(Small.Input, Options);
  std::optional<Source> Printed = expectedToOptional(readSource(Path));
  if (!Printed)
    return "";

  SmallVector<StringRef> Lines;
  for (StringRef Line : drop_begin(
           split(StringRef(Printed->Bytes).split("\nbody:").second, '\n')))
    if (Line.starts_with(" ") && !Line.trim().empty())
      Lines.push_back(Line.trim());
  return join(Lines, "{{[[:space:]]+}}");
}

/// Leaves out what makes no difference to any backend.
static std::string minimalTriple(const Reduced &Small,
                                 const CheckOptions &Base) {
  std::optional<LoadedModule> Loaded =
      expectedToOptional(loadModule(Small.Input, Base.Machine));
  SmallVector<StringRef> Parts;
  StringRef(Loaded->Machine->getTargetTriple().str()).split(Parts, '-');
  std::string Full = join(Parts, "-");
  erase_if(Parts,
           [](StringRef Part) { return Part == "unknown" || Part == "pc"; });
  std::string Short = join(Parts, "-");
  Triple Meant(Full), Read(Triple::normalize(Short));
  return Meant.getOS() == Read.getOS() &&
                 Meant.getEnvironment() == Read.getEnvironment()
             ? Short
             : Full;
}

std::string litTest(const Reduced &Small, const Recipe &How,
                    const CheckOptions &Base, ArrayRef<std::string> Loads) {
  const reports::Finding &F = Small.Shows;
  bool IsMir = Small.Input.Is == Source::MIR;
  std::vector<std::string> Words(Loads.begin(), Loads.end());
  Words.push_back("-mtriple=" + minimalTriple(Small, Base));
  if (!Base.Machine.CPU.empty())
    Words.push_back("-mcpu=" + Base.Machine.CPU);
  if (!Base.Machine.Features.empty())
    Words.push_back("-mattr=" + Base.Machine.Features);
  if (Base.Machine.Level && Base.Machine.Level != CodeGenOptLevel::Default)
    Words.push_back("-O" + utostr(unsigned(*Base.Machine.Level)));
  append_range(Words, How.arguments());

  std::string Text;
  raw_string_ostream OS(Text);
  auto Comment = [&](const Twine &Line) {
    OS << (IsMir ? "# " : "; ") << reports::printable(Line.str()) << '\n';
  };
  Comment("RUN: llc " + reports::shellWords(Words) +
          " -verify-machineinstrs -o - %s | FileCheck %s");
  OS << '\n';
  // A message that held a directive would become part of the test.
  std::string Message = F.Message;
  std::ranges::replace(Message, ':', ',');
  Comment(F.Pass + " (" + name(F.Is) + ") - " + Message);
  OS << '\n';
  bool PrintsMir =
      !How.Passes.empty() || any_of(How.Options, [](StringRef Option) {
        return Option.starts_with("-stop-");
      });
  std::string Name =
      all_of(F.Function, [](char C) { return isAlnum(C) || C == '_'; })
          ? F.Function
          : "{{.+}}";
  Comment("CHECK-LABEL: " + (PrintsMir ? "name: " + Name : Name + ":"));
  if (std::string Wrong =
          stopsLlc(F) || !PrintsMir ? "" : wrongOutput(Small, How, Base);
      !Wrong.empty()) {
    Comment("The verifier accepts this wrong output, which a fix must change.");
    Comment("CHECK-NOT: " + Wrong);
  }
  OS << '\n';

  // What the reducer could not print keeps the comments that it came with.
  for (StringRef Line : split(StringRef(Small.Input.Bytes).rtrim(), '\n'))
    if (!Line.ltrim().starts_with("#") &&
        !(Line.ltrim().starts_with(";") && Line.contains(':')))
      OS << Line << '\n';
  return Text;
}

} // namespace regproof::fuzz
