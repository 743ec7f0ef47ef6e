#include "workflows/code/Database.h"
#include "harness/input/Source.h"
#include "harness/run/Check.h"
#include "reports/Json.h"
#include "reports/Text.h"
#include "triage/ClangFilter.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/StringSaver.h"
#include "llvm/TargetParser/Triple.h"

using namespace llvm;
using regproof::reports::Report;

namespace regproof::workflows {

namespace {
/// An entry as the file has it.
struct StatedEntry {
  std::string Directory, File;
  /// From the compiler's name on.
  std::vector<std::string> Words;

  friend bool fromJSON(const json::Value &V, StatedEntry &E, json::Path P) {
    json::ObjectMapper O(V, P);
    std::string Line;
    if (!O || !O.map("directory", E.Directory) || !O.map("file", E.File) ||
        !O.mapOptional("arguments", E.Words) || !O.mapOptional("command", Line))
      return false;
    if (E.Words.empty()) {
      BumpPtrAllocator Storage;
      StringSaver Saver(Storage);
      SmallVector<const char *> Split;
      cl::TokenizeGNUCommandLine(Line, Saver, Split);
      E.Words.assign(Split.begin(), Split.end());
    }
    if (E.Words.empty())
      P.report("expected 'arguments' or 'command'");
    return !E.Words.empty();
  }
};
} // namespace

std::vector<std::string> CompileEntry::arguments() const {
  return {harness::pathArgument(Database), "--source=" + Source};
}

static std::string absoluteIn(StringRef Folder, StringRef Path) {
  SmallString<128> Whole(sys::path::is_absolute(Path) ? "" : Folder);
  sys::path::append(Whole, Path);
  std::ignore = sys::fs::make_absolute(Whole);
  // With a link before it, `..` does not undo a step.
  sys::path::remove_dots(Whole);
  SmallString<128> Short = Whole;
  sys::path::remove_dots(Short, /*remove_dot_dot=*/true);
  return std::string(sys::fs::equivalent(Short, Whole) ? Short : Whole);
}

/// What a name such as aarch64-linux-gnu-g++-12 says. A launcher such as ccache
/// may stand before it.
static std::vector<std::string> impliedFlags(ArrayRef<std::string> Words) {
  static const Regex Compiler(
      "^(([-_.a-z0-9]+)-)?(gcc|cc|clang|(g|c|clang)[+][+])(-[0-9.]+)?$");
  std::vector<std::string> Flags;
  for (StringRef Word : Words.take_front(2))
    if (SmallVector<StringRef> Groups;
        Compiler.match(sys::path::filename(Word), &Groups)) {
      if (Triple(Groups[2]).getArch() != Triple::UnknownArch)
        Flags.push_back("--target=" + Groups[2].str());
      if (Groups[3].ends_with("++"))
        Flags.emplace_back("--driver-mode=g++");
      break;
    }
  return Flags;
}

/// Whether \p Flag only names an output or a precompiled header, or chooses
/// diagnostics, so that nobody need hear that it was dropped.
static bool isRoutine(StringRef Flag) {
  static const Regex Routine(
      "^-(o.*|M[DPFQT].*|MMD|W([^,]*|p,-MM?D,.*)|w|pedantic.*|pipe|"
      "Xclang (-include-pch|.*[.]pch)|"
      "f(no-)?(color-diagnostics|diagnostics-.*))$");
  return Routine.match(Flag);
}

static bool isCOrCxx(const StatedEntry &E) {
  return is_contained(
      {".c", ".C", ".cc", ".cp", ".cpp", ".CPP", ".cxx", ".c++", ".i", ".ii"},
      sys::path::extension(E.File));
}

/// A precompiled header has no code, though CMake names its source `.cxx`.
static bool isHeader(const StatedEntry &E) {
  return any_of(E.Words, [](StringRef Word) {
    Word.consume_front("-x");
    return Word == "c-header" || Word == "c++-header";
  });
}

static Expected<std::vector<StatedEntry>> parse(StringRef Path) {
  Expected<harness::Source> File = harness::readSource(Path);
  if (!File)
    return File.takeError();
  constexpr StringLiteral Refusal = "not a compilation database: ";
  if (reports::isNestedTooDeeply(File->Bytes))
    return File->error(Refusal + "it is nested too deeply");
  auto Stated = json::parse<std::vector<StatedEntry>>(File->Bytes, "entries");
  if (!Stated)
    return File->error(Refusal + toString(Stated.takeError()));
  if (none_of(*Stated, isCOrCxx))
    return File->error("the database has no C or C++ file");
  return Stated;
}

static void readDatabase(const std::string &Path,
                         std::vector<CompileEntry> &Entries, Report &Unread) {
  Expected<std::vector<StatedEntry>> All = parse(Path);
  if (!All)
    return Unread.Problems.push_back(harness::toProblem(All.takeError(), Path));
  std::set<std::string> Dropped, Foreign;
  // A static and a shared library may compile one file alike.
  std::set<std::vector<std::string>> Seen;
  for (const StatedEntry &Stated : *All) {
    if (isHeader(Stated))
      continue;
    if (!isCOrCxx(Stated)) {
      Foreign.insert(Stated.File);
      continue;
    }
    CompileEntry E{Path,
                   absoluteIn(sys::path::parent_path(Path), Stated.Directory)};
    E.Source = absoluteIn(E.Directory, Stated.File);
    triage::FilteredFlags Flags = triage::filterClangFlags({Stated.Words});
    E.Flags.Words = impliedFlags(Stated.Words);
    append_range(E.Flags.Words, Flags.Kept.Words);
    for (StringRef Flag : Flags.Dropped)
      if (!isRoutine(Flag))
        Dropped.emplace(Flag);
    std::vector<std::string> Key{E.Directory, E.Source};
    append_range(Key, E.Flags.Words);
    if (Seen.insert(std::move(Key)).second)
      Entries.push_back(std::move(E));
  }
  if (!Dropped.empty())
    Unread.Remarks.insert(
        {Path, 0,
         harness::describeDropped(to_vector_of<std::string>(Dropped))});
  if (!Foreign.empty())
    Unread.Remarks.insert({Path, 0,
                           "passed over, as neither C nor C++: " +
                               reports::counted(Foreign.size(), "file") +
                               ", such as " + *Foreign.begin()});
}

static bool liesIn(StringRef Path, StringRef Folder) {
  SmallString<128> Inner, Outer;
  return !sys::fs::real_path(Folder, Outer) &&
         !sys::fs::real_path(Path, Inner) &&
         StringRef((Inner + "/").str()).starts_with((Outer + "/").str());
}

static std::vector<std::string> searchFolder(const std::string &Folder,
                                             ArrayRef<std::string> Excluded,
                                             Report &Unlisted) {
  Report Own;
  std::vector<std::string> Files = harness::findInputs(Folder, Own);
  for (StringRef Other : Excluded)
    if (!liesIn(Folder, Other))
      erase_if(Files, [&](StringRef File) { return liesIn(File, Other); });
  SmallString<128> Database(Folder);
  sys::path::append(Database, "compile_commands.json");
  if (sys::fs::exists(Database)) {
    if (Files.empty())
      return {std::string(Database)};
    Own.Remarks.insert({std::string(Database), 0,
                        "passed over, since its folder has IR or MIR; name it "
                        "to have it checked"});
  } else if (Files.empty() && Own.Problems.empty()) {
    Own.Problems.push_back(
        {Folder, 0, "all of the folder's files are excluded"});
  }
  Unlisted.merge(std::move(Own));
  return Files;
}

std::vector<std::string> findFiles(ArrayRef<std::string> Paths,
                                   Report &Unlisted,
                                   ArrayRef<std::string> Excluded) {
  std::vector<std::string> Files;
  for (const std::string &Path : Paths)
    if (sys::fs::is_directory(Path))
      append_range(Files, searchFolder(Path, Excluded, Unlisted));
    else
      Files.push_back(Path);
  // This drops repeats.
  return harness::findInputs(Files, Unlisted);
}

std::vector<CompileEntry> takeDatabases(std::vector<std::string> &Files,
                                        ArrayRef<std::string> Sources,
                                        Report &Unread) {
  std::vector<CompileEntry> Entries;
  for (const std::string &Path : std::exchange(Files, {}))
    if (StringRef(Path).ends_with_insensitive(".json"))
      readDatabase(Path, Entries, Unread);
    else
      Files.push_back(Path);
  if (Sources.empty())
    return Entries;

  for (const std::string &Source : Sources)
    if (none_of(Entries, [&](const CompileEntry &E) {
          return sys::fs::equivalent(E.Source, Source);
        }))
      Unread.Problems.push_back({Source, 0, "no database compiles this file"});
  erase_if(Entries, [&](const CompileEntry &E) {
    return none_of(Sources, [&](StringRef Source) {
      return sys::fs::equivalent(E.Source, Source);
    });
  });
  return Entries;
}

} // namespace regproof::workflows
