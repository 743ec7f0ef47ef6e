#include "harness/input/RunLine.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Allocator.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/StringSaver.h"

using namespace llvm;

namespace regproof::harness {

std::vector<std::string> Command::values(StringRef Name) const {
  std::vector<std::string> Values;
  for (size_t Index = 0; Index != Words.size(); ++Index) {
    StringRef Word = StringRef(Words[Index]).ltrim('-');
    if (!Words[Index].starts_with('-') || !Word.consume_front(Name))
      continue;
    if (Word.consume_front("="))
      Values.push_back(Word.str());
    else if (Word.empty() && Index + 1 != Words.size())
      Values.push_back(Words[++Index]);
  }
  return Values;
}

std::string Command::value(StringRef Name) const {
  std::vector<std::string> Values = values(Name);
  return Values.empty() ? "" : Values.back();
}

bool isUnexpanded(StringRef Word) {
  // The test's own paths are known well enough.
  static const Regex Substitution("^@|[$`]|%([^stSTp/]|[stSTp][a-zA-Z]|$)");
  return Substitution.match(Word);
}

namespace {

/// A line of shell, with its continuations joined.
struct ShellLine {
  std::string Text;
  unsigned Number;
};

/// One program of a line, with its arguments and redirections.
struct PipeStage {
  SmallVector<StringRef> Words;
  bool ReadsPipe = false;
};

} // namespace

/// \p Select gives the part of a line of \p Text that is shell, if any is.
static std::vector<ShellLine>
shellLines(StringRef Text,
           function_ref<std::optional<StringRef>(StringRef)> Select) {
  std::vector<ShellLine> Lines;
  bool Continues = false;
  unsigned Number = 0;
  for (StringRef Whole : split(Text, '\n')) {
    ++Number;
    std::optional<StringRef> Line = Select(Whole.trim());
    if (!Line)
      continue;
    if (!Continues)
      Lines.push_back({"", Number});
    Continues = Line->consume_back("\\");
    Lines.back().Text.append(" ").append(*Line);
  }
  return Lines;
}

/// A `<` or `>` needs no space before it, but `2>` and `>>` are one word.
static bool startsRedirection(StringRef Before, StringRef Rest) {
  StringRef Word = Before.substr(Before.find_last_of(" \t") + 1);
  // Brackets in `-passes=require<x>` are taken as meant, quoted or not.
  return (Rest[0] == '<' || Rest[0] == '>') && !Word.ltrim("12&>").empty() &&
         !Word.ltrim('-').starts_with("passes=");
}

/// Cuts \p Line at each `|`, `||`, `&&` and `;` outside quotes, and at the
/// braces of lit's `%if`.
static std::vector<PipeStage> stagesOf(StringRef Line, StringSaver &Saver) {
  std::vector<PipeStage> Stages(1);
  size_t Begin = 0;
  auto TakeWords = [&](size_t End) {
    SmallVector<const char *> Words;
    cl::TokenizeGNUCommandLine(Line.slice(Begin, End), Saver, Words);
    append_range(Stages.back().Words, Words);
    Begin = End;
  };
  char Quote = 0;
  for (size_t At = 0; At < Line.size(); ++At) {
    StringRef Rest = Line.drop_front(At);
    if (Rest[0] == '\\') {
      ++At;
    } else if (Quote) {
      Quote = Rest[0] == Quote ? 0 : Quote;
    } else if (Rest[0] == '"' || Rest[0] == '\'') {
      Quote = Rest[0];
    } else if (startsRedirection(Line.slice(Begin, At), Rest)) {
      TakeWords(At);
    } else {
      for (StringRef Cut : {"||", "|&", "|", "&&", ";", "%{ ", "%}"})
        if (Rest.starts_with(Cut)) {
          TakeWords(At);
          Stages.push_back({.ReadsPipe = Cut == "|" || Cut == "|&"});
          Begin = At + Cut.size();
          At = Begin - 1;
          break;
        }
    }
  }
  TakeWords(Line.size());
  return Stages;
}

/// Takes `%clang_cc1`, `clang++` and `/usr/bin/clang-22` for `clang`.
static bool names(StringRef Word, StringRef Program) {
  StringRef Name =
      sys::path::filename(Word, sys::path::Style::windows).ltrim('%');
  return Name.consume_front(Program) &&
         (Name.empty() || Name == "xx" || Name == ".exe" ||
          StringRef("-+_").contains(Name[0]));
}

/// The word that names the program, past `not --crash` and `env A=b`.
static const StringRef *programOf(const PipeStage &S) {
  return find_if(S.Words, [](StringRef Word) {
    return !is_contained({"not", "env", "!"}, Word) && !Word.starts_with("-") &&
           !Word.contains('=');
  });
}

/// \p Words without redirections, but with the file that `<` reads.
static std::vector<std::string> argumentsIn(ArrayRef<StringRef> Words) {
  std::vector<std::string> Arguments;
  for (size_t Index = 0; Index < Words.size(); ++Index) {
    StringRef Word = Words[Index];
    if (StringRef Target = Word.ltrim("12&"); Target.starts_with(">"))
      Index += Target.ltrim('>').empty();
    else if (Word != "<")
      Arguments.push_back(Word.ltrim('<').str());
  }
  return Arguments;
}

/// The program whose output the last of \p Pipe reads, unless the test comes
/// through as it is.
static StringRef filterBefore(ArrayRef<PipeStage> Pipe) {
  for (; Pipe.back().ReadsPipe; Pipe = Pipe.drop_back()) {
    const PipeStage &Before = Pipe[Pipe.size() - 2];
    const StringRef *Program = programOf(Before);
    if (Program != Before.Words.end() &&
        (!is_contained({"cat", "llvm-as", "llvm-dis"}, *Program) ||
         !(Before.ReadsPipe || is_contained(argumentsIn(Before.Words), "%s"))))
      return *Program;
  }
  return "";
}

static std::string obstacleTo(const Command &Run, ArrayRef<PipeStage> Pipe) {
  if (auto It = find_if(Run.Words, isUnexpanded); It != Run.Words.end())
    return "'" + *It + "' is not expanded";
  if (is_contained(Run.Words, "%s"))
    return "";
  if (StringRef Filter = filterBefore(Pipe); !Filter.empty())
    return ("its input comes from '" + Filter + "'").str();
  for (auto [Index, Word] : enumerate(Run.Words))
    if (Word.starts_with('%') && !(Index && Run.Words[Index - 1] == "-o"))
      return "it reads '" + Word + "', and not this file";
  return "";
}

static std::vector<Command> commandsIn(ArrayRef<ShellLine> Lines,
                                       StringRef Program) {
  BumpPtrAllocator Storage;
  StringSaver Saver(Storage);
  std::vector<Command> Commands;
  for (const ShellLine &Line : Lines) {
    std::vector<PipeStage> Stages = stagesOf(Line.Text, Saver);
    for (auto [Index, S] : enumerate(Stages)) {
      const StringRef *End = S.Words.end();
      const StringRef *Name =
          find_if(S.Words, [&](StringRef W) { return names(W, Program); });
      // What the test has defined for itself could be any program.
      bool IsHidden = Name == End && !S.ReadsPipe && programOf(S) != End &&
                      programOf(S)->starts_with("%{");
      if (Name == End && !IsHidden)
        continue;
      if (IsHidden)
        Name = programOf(S);
      Command &Run = Commands.emplace_back(
          Command{argumentsIn({Name + 1, End}), Line.Number});
      if (IsHidden)
        Run.Words.insert(Run.Words.begin(), Name->str());
      else if (Name->ends_with("_cc1"))
        Run.Words.insert(Run.Words.begin(), "-cc1");
      Run.Obstacle = obstacleTo(Run, ArrayRef(Stages).take_front(Index + 1));
    }
  }
  return Commands;
}

std::vector<Command> runCommands(StringRef Text, StringRef Program) {
  if (!Text.contains("RUN:"))
    return {};
  auto AfterRun = [](StringRef Line) -> std::optional<StringRef> {
    StringRef Comment = Line.ltrim("#;/* \t");
    if (Comment.size() == Line.size() || !Comment.consume_front("RUN:"))
      return std::nullopt;
    return Comment;
  };
  return commandsIn(shellLines(Text, AfterRun), Program);
}

std::vector<Command> scriptCommands(StringRef Text, StringRef Program) {
  auto Code = [](StringRef Line) -> std::optional<StringRef> {
    if (Line.starts_with("#"))
      return std::nullopt;
    return Line;
  };
  return commandsIn(shellLines(Text, Code), Program);
}

} // namespace regproof::harness
