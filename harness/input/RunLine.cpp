#include "harness/input/RunLine.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Allocator.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Path.h"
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

/// Each RUN line, with its continuations joined.
static std::vector<std::string> runLines(StringRef Text) {
  std::vector<std::string> Lines;
  bool Continues = false;
  for (size_t At; (At = Text.find("RUN:")) != StringRef::npos;) {
    StringRef Before = Text.take_front(At);
    StringRef Lead = Before.substr(Before.rfind('\n') + 1).trim();
    StringRef Line;
    std::tie(Line, Text) = Text.drop_front(At + 4).split('\n');
    if (Lead.empty() || !Lead.ltrim("#;/ \t").empty())
      continue;
    if (!Continues)
      Lines.emplace_back();
    Line = Line.rtrim();
    Continues = Line.consume_back("\\");
    Lines.back().append(" ").append(Line);
  }
  return Lines;
}

/// Takes `%clang_cc1`, `clang++` and `/usr/bin/clang-22` for `clang`.
static bool names(StringRef Word, StringRef Program) {
  StringRef Name =
      sys::path::filename(Word, sys::path::Style::windows).ltrim('%');
  return Name.consume_front(Program) &&
         (Name.empty() || Name == "xx" || Name == ".exe" ||
          StringRef("-+_").contains(Name[0]));
}

static std::vector<Command> commandsIn(ArrayRef<std::string> Lines,
                                       StringRef Program) {
  BumpPtrAllocator Storage;
  StringSaver Saver(Storage);
  std::vector<Command> Commands;
  for (const std::string &Line : Lines) {
    SmallVector<const char *> Words;
    cl::TokenizeGNUCommandLine(Line, Saver, Words);
    bool IsInside = false;
    for (StringRef Word : Words) {
      if (Word.starts_with("|") || Word == "&&" || Word == ";") {
        IsInside = false;
      } else if (IsInside) {
        Commands.back().Words.push_back(Word.str());
      } else if (names(Word, Program)) {
        IsInside = true;
        Commands.push_back(Word.ends_with("_cc1") ? Command{{"-cc1"}}
                                                  : Command());
      }
    }
  }
  return Commands;
}

std::vector<Command> runCommands(StringRef Text, StringRef Program) {
  return commandsIn(runLines(Text), Program);
}

std::vector<Command> scriptCommands(StringRef Text, StringRef Program) {
  std::vector<std::string> Lines(1);
  for (StringRef Line : split(Text, '\n'))
    if (Line = Line.trim(); !Line.starts_with("#")) {
      bool Continues = Line.consume_back("\\");
      Lines.back().append(" ").append(Line);
      if (!Continues)
        Lines.emplace_back();
    }
  return commandsIn(Lines, Program);
}

} // namespace regproof::harness
