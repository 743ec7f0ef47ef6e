#include "triage/Clang.h"
#include "harness/input/LLVMOptions.h"
#include "host/Child.h"
#include "host/Programs.h"
#include "host/Scratch.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

using namespace llvm;
using namespace regproof::harness;

namespace regproof::triage {

static bool isFrontendCommand(const Command &Clang) {
  return is_contained(Clang.Words, "-cc1");
}

Command safeFlags(const Command &Clang) {
  // Only the listed options may have a value, and only D, U and I one that can
  // name a file.
  static const Regex Apart(
      "^-(D|U|I|isystem|x|target|triple|target-(cpu|feature|abi)|tune-cpu|"
      "mrelocation-model|pic-level|mfloat-abi|mfpmath|mthread-model|meabi|"
      "stack-protector|stack-protector-buffer-size|mregparm|"
      "ftemplate-depth|fconstexpr-(depth|steps)|fbracket-depth)$");
  static const Regex Joined(
      "^-([DUI].+|O[0-3sgz]?|Ofast|g[0-3]?|gline-tables-only|cc1|pic-is-pie|"
      "vectorize-(loops|slp)|relaxed-aliasing|disable-(O0-optnone|red-zone)|"
      "[fm][-+._a-zA-Z0-9]+|"
      "(-target|std|m[-a-z]+|debug-info-kind|dwarf-version|exception-model|"
      "f(fp-[-a-z]+|denormal-fp-math[-a-z0-9]*|visibility|sanitize(-recover|-"
      "trap)?|"
      "gnuc-version|cf-protection|unwind-tables|ms-compatibility-version|"
      "complex-range|zero-call-used-regs|trivial-auto-var-init))"
      "=[-+.,_a-zA-Z0-9]+)$");
  static const Regex Harmful(
      "plugin|module|pch|file|path|dir|dump|trace|record|report|stat|prof|"
      "cover|crash|diagnos|lto|syntax|embed|usage|offload|openmp|integrated|"
      "ixit|use-ld|mllvm|mmlir|mlink|main");

  Command Safe;
  ArrayRef Words = Clang.Words;
  for (size_t Index = 0; Index < Words.size(); ++Index) {
    StringRef Word = Words[Index];
    StringRef Next =
        Index + 1 == Words.size() ? "" : StringRef(Words[Index + 1]);
    // The frontend's only input comes last, so any other bare word is a value.
    bool HasValue =
        Word.starts_with("-X") ||
        (isFrontendCommand(Clang) && Index + 2 < Words.size() &&
         !Next.starts_with("-") && !Word.contains('=') && Word != "-cc1");
    if (Word == "-mllvm"
            ? isBackendOption(Next)
            : Apart.match(Word) && !Next.empty() && !Next.starts_with("@")) {
      Safe.Words.push_back(Word.str());
      Safe.Words.push_back(Words[++Index]);
    } else if (HasValue) {
      ++Index;
    } else if (Joined.match(Word) &&
               (StringRef("DUI").contains(Word[1]) || !Harmful.match(Word))) {
      Safe.Words.push_back(Word.str());
    }
  }
  return Safe;
}

Command backendFlags(const Command &Flags) {
  Command Llc{Flags.values("mllvm")};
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
                             StringRef Path) {
  host::Scratch Work;
  std::vector<std::string> Words{Program.empty() ? host::llvmProgram("clang")
                                                 : Program.str()};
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
  Expected<Source> IR = readSource(Work / "out.bc");
  if (IR)
    IR->Path = Path;
  return IR;
}

} // namespace regproof::triage
