#include "triage/Clang.h"
#include "host/Child.h"
#include "host/Programs.h"
#include "host/Scratch.h"
#include "triage/ClangFilter.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace regproof::harness;

namespace regproof::triage {

/// \p Flags as the frontend gets those that the driver only hands on.
static Command unwrapped(Command Flags) {
  erase(Flags.Words, "-Xclang");
  for (std::string &Word : Flags.Words)
    if (StringRef Inner = Word; Inner.consume_front("-Xclang="))
      Word = Inner.str();
  return Flags;
}

std::vector<std::string> pluginsOf(const Command &Flags) {
  std::vector<std::string> Paths = Flags.values("fplugin");
  append_range(Paths, unwrapped(Flags).values("load"));
  return Paths;
}

Command llvmOptionsOf(const Command &Flags) {
  return {unwrapped(Flags).values("mllvm")};
}

Command backendFlags(const Command &Flags) {
  Command Llc = llvmOptionsOf(Flags);
  auto Add = [&](StringRef Option, StringRef Value) {
    if (!Value.empty())
      Llc.Words.push_back((Option + Value).str());
  };
  StringRef Level = "0",
            Relocation = isFrontendCommand(Flags) ? "static" : "pic";
  for (StringRef Word : Flags.Words)
    if (Word.consume_front("-O"))
      Level = Word == "fast"                ? "3"
              : Word == "g" || Word.empty() ? "1"
              : isDigit(Word[0])            ? Word
                                            : "2";
    else if (Word.equals_insensitive("-fno-pic") ||
             Word.equals_insensitive("-fno-pie"))
      Relocation = "static";
  Add("-O", Level);
  std::string Named = Flags.value("mrelocation-model");
  Add("-relocation-model=", Named.empty() ? Relocation : StringRef(Named));
  if (std::string Abi = Flags.value("mfloat-abi"); !Abi.empty())
    Add("-float-abi=", Abi == "hard" ? "hard" : "soft");
  return Llc;
}

Expected<Source> compileToIR(StringRef Program, const Command &Flags,
                             StringRef Path, std::string *Messages) {
  // The driver hands the bare name to the frontend.
  if (sys::path::filename(Path).starts_with("@"))
    return make_error<InputError>(
        Path, 0, "clang would take this name for a response file; rename it");
  host::Scratch Work;
  std::vector<std::string> Words{
      Program.empty() ? host::companionProgram("clang") : Program.str()};
  if (isFrontendCommand(Flags))
    append_range(Words, ArrayRef<std::string>{"-cc1", "-emit-llvm-bc"});
  else
    append_range(Words, ArrayRef<std::string>{"-c", "-emit-llvm",
                                              "-fno-crash-diagnostics"});
  copy_if(Flags.Words, std::back_inserter(Words),
          [](StringRef Word) { return Word != "-cc1"; });
  append_range(Words, ArrayRef<std::string>{
                          "-w", "-o", Work / "out.bc",
                          (Path.starts_with("/") ? "" : "./") + Path.str()});

  if (std::string Death = host::runProgram(Words, Work / "log");
      !Death.empty()) {
    std::string Log = host::contentsOf(Work / "log");
    auto Lines = split(StringRef(Log).trim(), '\n');
    auto First =
        find_if(Lines, [](StringRef Line) { return Line.contains("error"); });
    return make_error<InputError>(
        Path, 0,
        Words.front() + " gave no IR (" + Death +
            "), so no machine pass ran: " +
            *(First == Lines.end() ? Lines.begin() : First));
  }
  if (Messages)
    *Messages = host::contentsOf(Work / "log");
  Expected<Source> IR = readSource(Work / "out.bc");
  if (IR)
    IR->Path = Path;
  return IR;
}

} // namespace regproof::triage
