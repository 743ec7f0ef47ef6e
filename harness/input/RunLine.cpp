#include "harness/input/RunLine.h"
#include "llvm/Support/Allocator.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/StringSaver.h"

using namespace llvm;

namespace regproof::harness {

std::vector<std::string> Command::values(StringRef Name) const {
  std::vector<std::string> Values;
  for (size_t Index = 0; Index != Words.size(); ++Index) {
    StringRef Word = Words[Index];
    if (!Word.starts_with("-") || !(Word = Word.ltrim('-')).consume_front(Name))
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

static bool isLlc(StringRef Word) {
  StringRef Name = sys::path::filename(Word).ltrim('%');
  return Name == "llc" || Name.starts_with("llc-");
}

std::vector<Command> llcCommands(StringRef Text) {
  BumpPtrAllocator Storage;
  StringSaver Saver(Storage);
  std::vector<Command> Commands;
  for (const std::string &Line : runLines(Text)) {
    SmallVector<const char *> Words;
    cl::TokenizeGNUCommandLine(Line, Saver, Words);
    bool InLlc = false;
    for (StringRef Word : Words)
      if (Word.starts_with("|") || Word == "&&" || Word == ";")
        InLlc = false;
      else if (InLlc)
        Commands.back().Words.push_back(Word.str());
      else if ((InLlc = isLlc(Word)))
        Commands.emplace_back();
  }
  return Commands;
}

} // namespace regproof::harness
