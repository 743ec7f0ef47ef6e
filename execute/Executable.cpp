#include "execute/Executable.h"
#include "host/Programs.h"
#include "targets/Description.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Program.h"
#include "llvm/TargetParser/Host.h"
#include <sys/resource.h>

using namespace llvm;

namespace regproof::execute {

using Record = targets::RecordLayout;

constexpr unsigned StackSize = 1 << 20, BuildSeconds = 20, RunSeconds = 2;

/// One that sees no register if the target has none.
static targets::RunDriver driverFor(const Processor &On) {
  return targets::Description::of(On.TT).driver(On.TT).value_or(
      targets::RunDriver());
}

MachineState::MachineState(const Processor &On,
                           const targets::RegisterLayout &Bits)
    : Runner(driverFor(On)), Bits(&Bits), Bytes(Record::Size) {}

unsigned MachineState::visibleWidth(unsigned Cell) const {
  targets::RegisterPart Whole =
      Bits->parts(Bits->registersIn(Cell).front()).front();
  unsigned Number = Bits->encoding(Cell);
  uint32_t Mask = Whole.In == targets::Bank::General  ? Runner.GeneralMask
                  : Whole.In == targets::Bank::Vector ? Runner.VectorMask
                                                      : 0;
  bool IsVisible =
      Cell == Bits->flagsCell() || (Number < 32 && Mask >> Number & 1);
  return IsVisible ? std::min<unsigned>(Whole.Width, 128) : 0;
}

unsigned MachineState::offsetOf(unsigned Cell) const {
  return Bits->parts(Bits->registersIn(Cell).front()).front().In ==
                 targets::Bank::General
             ? Record::General + 8 * Bits->encoding(Cell)
             : Record::Vectors + 16 * Bits->encoding(Cell);
}

APInt MachineState::cell(unsigned Cell) const {
  APInt Value(visibleWidth(Cell), 0);
  if (Cell != Bits->flagsCell()) {
    LoadIntFromMemory(Value, &Bytes[offsetOf(Cell)], Value.getBitWidth() / 8);
    return Value;
  }
  uint32_t Flags = support::endian::read32le(&Bytes[Record::Flags]);
  for (auto [Flag, Position] : enumerate(Bits->FlagPositions))
    Value.setBitVal(Flag, Flags >> Position & 1);
  return Value;
}

void MachineState::setCell(unsigned Cell, const APInt &Value) {
  if (Cell != Bits->flagsCell())
    return StoreIntToMemory(Value, &Bytes[offsetOf(Cell)],
                            visibleWidth(Cell) / 8);
  uint32_t Flags = 0;
  for (auto [Flag, Position] : enumerate(Bits->FlagPositions))
    Flags |= uint32_t(Value[Flag]) << Position;
  support::endian::write32le(&Bytes[Record::Flags], Flags);
}

void MachineState::setFunction(unsigned Index) {
  support::endian::write64le(&Bytes[Record::Function], Index);
}

MutableArrayRef<uint8_t> MachineState::memory() {
  return MutableArrayRef(Bytes).drop_front(Record::Memory);
}

MutableArrayRef<uint8_t> MachineState::stackArguments() {
  return MutableArrayRef(Bytes).take_front(Record::General);
}

/// The IR half of the MIR file, which holds the driver.
static std::string moduleText(const Processor &On, const MirFunctions &Code) {
  std::string Assembly = formatv(
      ".set record_size, {0}\n.set general, {1}\n.set flags, {2}\n"
      ".set function, {3}\n.set vectors, {4}\n"
      ".section .state,\"aw\",%nobits\n.skip {5}\nrecord: .skip record_size\n"
      ".text\n.globl _start\n{6}\n.p2align 3\nfunctions:\n",
      Record::Size, Record::General, Record::Flags, Record::Function,
      Record::Vectors, StackSize, driverFor(On).Assembly);
  for (unsigned F : seq(Code.Count))
    Assembly += formatv(".{0}byte f{1}\n", On.TT.isArch64Bit() ? 8 : 4, F);

  std::string Text = "--- |\n  module asm \"";
  raw_string_ostream OS(Text);
  printEscapedString(Assembly, OS);
  OS << "\"\n";
  for (const std::string &Name : Code.Globals)
    OS << "  @" << Name << " = external dso_local global i8\n";
  for (unsigned F : seq(Code.Count))
    OS << "  define dso_local void @f" << F << "() nounwind { unreachable }\n";
  return Text + "...\n";
}

Error Executable::write(StringRef File, StringRef Contents) const {
  std::error_code EC;
  raw_fd_ostream OS(path(File), EC);
  if (!EC) {
    (OS << Contents).flush();
    EC = OS.error();
    OS.clear_error();
  }
  return EC ? createStringError("cannot write a temporary file: " +
                                EC.message())
            : Error::success();
}

/// The first line, or the complaint that the verifier prints after the code.
static std::string gistOf(StringRef Log) {
  auto LineAfter = [&](StringRef Mark) {
    return Log.split(Mark).second.split('\n').first.trim(" *");
  };
  if (Log.contains("Bad machine code"))
    return (LineAfter("Bad machine code:") + " " + LineAfter("- instruction:"))
        .str();
  return Log.ltrim().split('\n').first.str();
}

/// LLVM's way of preventing core files leaves a limit of one byte, and under
/// any limit but 0 qemu writes one into the working directory.
static void forbidCoreFiles() {
  if (rlimit Limit{}; !getrlimit(RLIMIT_CORE, &Limit)) {
    Limit.rlim_cur = 0;
    setrlimit(RLIMIT_CORE, &Limit);
  }
}

/// Leaves the output in the file `output`.
Error Executable::execute(ArrayRef<std::string> Command, unsigned Seconds,
                          StringRef Input) const {
  // The tools of the LLVM under test come first.
  ErrorOr<std::string> Program = host::llvmProgram(Command[0]);
  if (!sys::fs::can_execute(*Program))
    Program = sys::findProgramByName(Command[0]);
  if (!Program)
    return createStringError(Command[0] + " is not installed");
  std::vector<std::string> Words = Command;
  Words.front() = *Program;
  std::string Log = path("log");
  forbidCoreFiles();
  std::string Death = host::runProgram(
      Words, Log, {Input.str(), path("output"), double(Seconds)});
  if (Death.empty())
    return Error::success();
  if (auto Said = MemoryBuffer::getFile(Log); Said && (*Said)->getBufferSize())
    Death = gistOf((*Said)->getBuffer());
  // The folder's name differs from run to run.
  for (size_t At; (At = Death.find(path(""))) != std::string::npos;)
    Death.erase(At, path("").size());
  return createStringError(Death);
}

Expected<Executable> Executable::build(const Processor &On,
                                       const MirFunctions &Code) {
  if (!On.TT.isOSBinFormatELF())
    return createStringError("only ELF targets can be run");
  if (driverFor(On).Assembly.empty())
    return createStringError("the target has no driver");
  Executable Result;
  if (Triple(sys::getProcessTriple()).getArch() != On.TT.getArch())
    for (StringRef Word : split(driverFor(On).Emulator, ' '))
      Result.Emulator.push_back(Word.str());

  std::vector<std::string> Link{
      "ld.lld", Result.path("code.o"), "-o", Result.path("program"),
      "--section-start=.state=0x" + utohexstr(Record::Address - StackSize)};
  for (auto [Index, Name] : enumerate(Code.Globals))
    Link.push_back(formatv("--defsym={0}={1}", Name,
                           MachineState::MemoryBegin +
                               Index * 256 % (MachineState::MemorySize / 2)));
  if (Error E = Result.write("code.mir", moduleText(On, Code) + Code.Text))
    return E;
  if (Error E = Result.execute(
          {"llc", "-O0", "-filetype=obj", "-mtriple=" + On.TT.str(),
           "-mcpu=" + On.CPU, "-mattr=" + On.Features,
           "-mattr=" + driverFor(On).ExtraFeatures.str(), "-global-isel=false",
           // With FastISel, ARM takes a frame pointer that the code may be
           // using.
           "-fast-isel=false",
           Code.HaveFrames     ? "-start-after=prologepilog"
           : Code.AreAllocated ? "-start-before=prologepilog"
                               : "-start-before=phi-node-elimination",
           Result.path("code.mir"), "-o", Result.path("code.o")},
          BuildSeconds))
    return createStringError("llc refuses it: " + toString(std::move(E)));
  if (Error E = Result.execute(Link, BuildSeconds))
    return E;
  return Result;
}

Expected<std::vector<MachineState>>
Executable::run(ArrayRef<MachineState> Inputs) const {
  std::string Records;
  for (const MachineState &Input : Inputs)
    Records += toStringRef(Input.Bytes);
  std::vector<std::string> Command = Emulator;
  Command.push_back(path("program"));
  if (Error E = write("input", Records))
    return E;
  if (Error E =
          execute(Command, RunSeconds + Inputs.size() / 100, path("input")))
    return E;

  auto Output = MemoryBuffer::getFile(path("output"));
  if (!Output || (*Output)->getBufferSize() != Records.size())
    return createStringError("the program ended early");
  std::vector<MachineState> Results = Inputs;
  for (auto [Index, State] : enumerate(Results))
    copy((*Output)->getBuffer().substr(Index * Record::Size, Record::Size),
         State.Bytes.begin());
  return Results;
}

} // namespace regproof::execute
