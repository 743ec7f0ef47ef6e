#include "triage/reduce/Llc.h"
#include "harness/input/Load.h"
#include "host/Programs.h"
#include "host/Scratch.h"
#include "reports/Output.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace regproof::harness;

namespace regproof::triage {

/// Leaves out what makes no difference to any backend.
static std::string minimalTriple(const Triple &Meant) {
  SmallVector<StringRef> Parts;
  StringRef(Meant.str()).split(Parts, '-');
  erase_if(Parts,
           [](StringRef Part) { return Part == "unknown" || Part == "pc"; });
  std::string Short = join(Parts, "-");
  Triple Read(Triple::normalize(Short));
  return Meant.getOS() == Read.getOS() &&
                 Meant.getEnvironment() == Read.getEnvironment()
             ? Short
             : Meant.str();
}

Llc::Llc(const Source &Input, const CheckOptions &Base,
         ArrayRef<std::string> Loads)
    : Fixed(Loads) {
  const MachineChoice &Machine = Base.Machine;
  Fixed.push_back(
      "-mtriple=" +
      minimalTriple(
          cantFail(loadModule(Input, Machine)).Machine->getTargetTriple()));
  if (!Machine.CPU.empty())
    Fixed.push_back("-mcpu=" + Machine.CPU);
  if (!Machine.Features.empty())
    Fixed.push_back("-mattr=" + Machine.Features);
  if (Machine.Level && Machine.Level != CodeGenOptLevel::Default)
    Fixed.push_back("-O" + utostr(unsigned(*Machine.Level)));
}

std::vector<std::string> Llc::arguments(const Recipe &How) const {
  std::vector<std::string> Words = Fixed;
  append_range(Words, How.arguments());
  Words.emplace_back("-verify-machineinstrs");
  return Words;
}

bool Llc::starts() {
  return host::runProgram({host::llvmProgram("llc"), "--version"}, "/dev/null",
                          {})
      .empty();
}

std::optional<std::string>
Llc::lastWords(const Source &Input, const Recipe &How, bool Symbolizes) const {
  constexpr unsigned Seconds = 20;
  host::Scratch Work;
  std::string Path = Work / (Input.Is == Source::MIR ? "in.mir" : "in.ll");
  if (Error E = reports::writeFile(Path, Input.Bytes))
    host::giveUp(toString(std::move(E)));
  std::vector<std::string> Words{host::llvmProgram("llc"), "-o", "-", "-x",
                                 Input.Is == Source::MIR ? "mir" : "ir"};
  if (!Symbolizes)
    Words.emplace_back("-disable-symbolication");
  append_range(Words, arguments(How));
  std::string Death = host::runProgram(
      Words, Work / "log",
      {.Input = Path, .Output = "/dev/null", .Seconds = Seconds});
  if (Death.empty() || StringRef(Death).starts_with("exit status"))
    return std::nullopt;
  return host::contentsOf(Work / "log");
}

} // namespace regproof::triage
