#include "execute/run/Guest.h"
#include "execute/run/Confine.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/Memory.h"
#include "llvm/Support/Program.h"
#include <csignal>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

using namespace llvm;
using namespace regproof::execute::addresses;
using namespace std::chrono;

namespace regproof::execute {

// The numbers of signals and flags below are the same on all of Linux's targets
// that have a driver.

constexpr uint64_t PagesOffset = Shared.size(),
                   CodeOffset = PagesOffset + Guest::MaxPages * PageSize;
constexpr AddressRange SignalStack{Shared.End - Shared.size() / 2, Shared.End};
/// An emulator spends time on translating.
constexpr nanoseconds NativeTick = 400us, EmulatedTick = 2ms;
/// After which a process that takes no CPU time is given up.
constexpr seconds Patience = 60s;
/// The descriptors that the driver and the emulator get.
enum { SocketFile, OutputFile, ErrorFile, MemoryFile, ProgramFile };

Guest::Guest(const Image &Program)
    : Program(Program), On(Program.processor()), Layout(On.Driver.Frame) {}

Error Guest::shareMemory() {
  size_t Size = CodeOffset + Program.Loaded.size();
  void *Mapped = ftruncate(Memory.descriptor(), Size)
                     ? MAP_FAILED
                     : mmap(nullptr, Size, PROT_READ | PROT_WRITE, MAP_SHARED,
                            Memory.descriptor(), 0);
  if (Mapped == MAP_FAILED)
    return createStringError("cannot map shared memory: " + sys::StrError());
  Bytes = {static_cast<uint8_t *>(Mapped), Size};
  copy(Program.Loaded, &Bytes[CodeOffset]);
  NextCommand = shared(Commands, 0);
  return Error::success();
}

Guest::~Guest() {
  munmap(Bytes.data(), Bytes.size());
  close(Socket);
}

uint64_t Guest::word(const uint8_t *At) const {
  uint64_t Value = 0;
  memcpy(&Value, At, On.WordSize);
  return Value;
}

void Guest::setWord(uint8_t *At, uint64_t To) const {
  memcpy(At, &To, On.WordSize);
}

uint8_t *Guest::shared(uint64_t Address, uint64_t Size) const {
  return Shared.contains(Address) && Address + Size <= Shared.End
             ? &Bytes[Address - Shared.Begin]
             : nullptr;
}

void Guest::call(unsigned Number, std::initializer_list<uint64_t> Arguments) {
  constexpr unsigned MostArguments = 6;
  setWord(NextCommand, Number);
  for (auto [Index, Value] : enumerate(Arguments))
    setWord(NextCommand + (Index + 1) * On.WordSize, Value);
  NextCommand += (MostArguments + 1) * On.WordSize;
}

void Guest::callMap(AddressRange Range, int Protection, uint64_t Offset) {
  call(On.Driver.Calls.Map,
       {Range.Begin, Range.size(), uint64_t(Protection), MAP_SHARED | MAP_FIXED,
        MemoryFile, On.WordSize == 4 ? Offset / PageSize : Offset});
}

void Guest::listSetUp() {
  uint64_t Free = SignalStack.Begin;
  auto Struct = [&](std::initializer_list<uint64_t> Words) {
    uint64_t Address = Free;
    for (uint64_t Word : Words)
      setWord(shared(std::exchange(Free, Free + On.WordSize), 0), Word);
    return Address;
  };
  const targets::SystemCalls &Calls = On.Driver.Calls;
  callMap({Code.Begin, Code.Begin + Program.Loaded.size()},
          PROT_READ | PROT_EXEC, CodeOffset);
  call(Calls.SigAltStack,
       {Struct({SignalStack.Begin, 0, SignalStack.size()}), 0});
  // The ones are a mask, and before it a restorer if the target has that.
  constexpr uint64_t HasRestorer = 0x0400'0000, Ones = ~0ULL;
  uint64_t Action =
      Struct({Program.Handler, SA_SIGINFO | SA_ONSTACK | HasRestorer, Ones,
              Ones, Ones});
  for (uint64_t Signal : {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP, SIGPROF})
    call(Calls.SigAction, {Signal, Action, 0, sizeof(uint64_t)});
  call(0, {});
  NextCommand = shared(Commands, 0);
}

Error Guest::launch() {
  std::vector<std::string> Words;
  if (!On.IsNative) {
    for (StringRef Word : split(On.Driver.Emulator, ' '))
      Words.push_back(Word.str());
    ErrorOr<std::string> Emulator = sys::findProgramByName(Words.front());
    if (!Emulator)
      return createStringError(Words.front() + " is not installed");
    Words.front() = *Emulator;
    // Its own stack is not used, and a wild pointer should not find it.
    Words.insert(Words.end(), {"-s", "4096"});
  }
  Words.push_back("/proc/self/fd/" + utostr(ProgramFile));

  host::MemoryFile Elf;
  if (Error E = Elf.replace(Program.Elf))
    return E;
  int Ends[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, Ends))
    return createStringError("cannot make a socket: " + sys::StrError());
  Socket = Ends[0];
  listSetUp();
  Process.emplace([&](raw_ostream &) {
    becomeConfined(Words, {Ends[1], Log.descriptor(), Log.descriptor(),
                           Memory.descriptor(), Elf.descriptor()});
  });
  close(Ends[1]);
  clock_getcpuclockid(Process->pid(), &Clock);
  if (!await().Signal)
    return createStringError(lastWords());

  uint64_t Context = word(&Bytes[2 * On.WordSize]);
  Frame = shared(Context, Layout.Vectors);
  uint64_t Base =
      Layout.VectorsPointer ? word(Frame + Layout.VectorsPointer) : Context;
  Vectors =
      shared(Base + Layout.Vectors, Layout.NumVectors * Layout.VectorSize);
  FirstFrame.assign(Frame, &Bytes[PagesOffset]);
  return Error::success();
}

Expected<std::unique_ptr<Guest>> Guest::start(const Image &Program) {
  std::unique_ptr<Guest> Result(new Guest(Program));
  if (Error E = Result->shareMemory())
    return E;
  if (Error E = Result->launch())
    return E;
  return Result;
}

std::string Guest::lastWords() const {
  std::string Said = StringRef(Log.contents()).trim().split('\n').first.str();
  return "its process ended" + (Said.empty() ? "" : ": " + Said);
}

nanoseconds Guest::timeUsed() const {
  timespec Now{};
  clock_gettime(Clock, &Now);
  return seconds(Now.tv_sec) + nanoseconds(Now.tv_nsec);
}

bool Guest::answersWithin(nanoseconds Limit) const {
  pollfd Answer{Socket, POLLIN};
  timespec Time{Limit / 1s, (Limit % 1s).count()};
  return sys::RetryAfterSignal(-1, ppoll, &Answer, 1, &Time, nullptr);
}

Guest::Stop Guest::await() {
  char Byte = 0;
  if (!answersWithin(Patience) || recv(Socket, &Byte, 1, 0) != 1)
    return {};
  // In siginfo_t, the address follows three ints.
  const uint8_t *Address =
      shared(word(&Bytes[On.WordSize]) + alignTo(3 * sizeof(int), On.WordSize),
             On.WordSize);
  return Address ? Stop{int(word(&Bytes[0])), word(Address)} : Stop{};
}

Guest::Stop Guest::resume() {
  for (uint64_t Page : PatchedPages)
    if (uint64_t Offset = CodeOffset + Page - Code.Begin; On.IsNative)
      sys::Memory::InvalidateInstructionCache(&Bytes[Offset], PageSize);
    else
      callMap({Page, Page + PageSize}, PROT_READ | PROT_EXEC, Offset);
  PatchedPages.clear();
  call(On.Driver.Calls.SigReturn, {});
  NextCommand = shared(Commands, 0);
  nanoseconds Tick = On.IsNative ? NativeTick : EmulatedTick;
  nanoseconds Due = timeUsed() + Tick;
  // The driver reads it into the place of the signal's number.
  if (send(Socket, "", 1, MSG_NOSIGNAL) != 1)
    return {};
  // The kernel's own timers of CPU time are ten times as coarse.
  for (auto Left = Patience / Tick; Left && !answersWithin(Tick); --Left)
    if (timeUsed() >= Due) {
      kill(Process->pid(), SIGPROF);
      break;
    }
  return await();
}

void Guest::reset() { copy(FirstFrame, Frame); }

/// Calls \p Visit with the place in a RegisterBytes, that in the frame and the
/// size of each register but the flags.
template <typename Visitor> void Guest::forEachRegister(Visitor Visit) const {
  for (auto [Number, Offset] : enumerate(Layout.General))
    if (Offset)
      Visit(RegisterBytes::General + Number * RegisterBytes::SlotSize,
            Frame + Offset, On.WordSize);
  for (unsigned Number : seq<unsigned>(Layout.NumVectors))
    Visit(RegisterBytes::Vectors + Number * RegisterBytes::SlotSize,
          Vectors + Number * Layout.VectorSize, Layout.VectorSize);
}

RegisterBytes Guest::registers() const {
  RegisterBytes All;
  forEachRegister([&](unsigned At, const uint8_t *From, unsigned Size) {
    memcpy(&All.Bytes[At], From, Size);
  });
  setWord(&All.Bytes[RegisterBytes::Flags],
          word(Frame + Layout.Flags) & On.ConditionFlags);
  return All;
}

void Guest::setRegisters(const RegisterBytes &All) {
  forEachRegister([&](unsigned At, uint8_t *To, unsigned Size) {
    memcpy(To, &All.Bytes[At], Size);
  });
  uint64_t Flags = word(Frame + Layout.Flags);
  setWord(Frame + Layout.Flags,
          Flags ^ ((Flags ^ word(&All.Bytes[RegisterBytes::Flags])) &
                   On.ConditionFlags));
}

void Guest::jump(uint64_t Address) {
  bool IsOdd = Layout.OddFlags && Address % 2;
  setWord(Frame + Layout.ProgramCounter, Address - IsOdd);
  setWord(Frame + Layout.Flags,
          (word(Frame + Layout.Flags) & ~uint64_t(Layout.PlaceFlags)) |
              (IsOdd ? Layout.OddFlags : 0));
}

uint8_t *Guest::map(unsigned Index, uint64_t Address) {
  uint64_t Offset = PagesOffset + Index * PageSize;
  callMap({Address, Address + PageSize}, PROT_READ | PROT_WRITE, Offset);
  return &Bytes[Offset];
}

void Guest::unmap(uint64_t Address) {
  call(On.Driver.Calls.Unmap, {Address, PageSize});
}

void Guest::setTrap(uint64_t Address, bool IsSet) {
  if (IsSet ? !Traps.insert(Address).second : !Traps.erase(Address))
    return;
  uint64_t At = Address - Code.Begin;
  StringRef Trap = On.Driver.Trap;
  copy(IsSet ? Trap : StringRef(Program.Loaded).substr(At, Trap.size()),
       &Bytes[CodeOffset + At]);
  PatchedPages.insert(alignDown(Address, PageSize));
}

} // namespace regproof::execute
