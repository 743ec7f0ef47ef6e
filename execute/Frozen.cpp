#include "execute/Frozen.h"
#include "execute/finish/Assemble.h"
#include "execute/finish/Finish.h"
#include "host/Crash.h"
#include "targets/Description.h"
#include "targets/RegisterLayout.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/TargetParser/Host.h"
#include <fcntl.h>
#include <sys/eventfd.h>
#include <sys/resource.h>
#include <unistd.h>

using namespace llvm;
using regproof::oracle::OperandRef;

namespace regproof::execute {

constexpr rlim_t BuildSeconds = 30;

// An object goes from a fork to its parent as the bytes of its members.

template <typename List>
static void put(const List &Items, std::string &Bytes) {
  static_assert(std::is_trivially_copyable_v<typename List::value_type>);
  size_t Count = Items.size();
  Bytes.append(reinterpret_cast<const char *>(&Count), sizeof Count);
  Bytes.append(reinterpret_cast<const char *>(Items.data()),
               Count * sizeof Items[0]);
}

template <typename List> static List take(StringRef &Bytes) {
  auto Read = [&](void *To, size_t Size) {
    copy(Bytes.take_front(Size), static_cast<char *>(To));
    Bytes = Bytes.drop_front(Size);
  };
  size_t Count = 0;
  Read(&Count, sizeof Count);
  List Items;
  Items.resize(Count);
  Read(Items.data(), Count * sizeof Items[0]);
  return Items;
}

static std::string pack(const Object &O) {
  std::string Bytes;
  put(O.Elf, Bytes);
  put(ArrayRef(O.Outside), Bytes);
  put(O.Marks, Bytes);
  put(O.Accesses, Bytes);
  put(O.Locals, Bytes);
  return Bytes + join(O.Passes, " ");
}

static void unpack(StringRef Bytes, Object &O) {
  O.Elf = take<std::string>(Bytes);
  O.Outside = take<std::vector<Interface>>(Bytes).front();
  O.Marks = take<std::vector<CodeMark>>(Bytes);
  O.Accesses = take<std::vector<AccessMark>>(Bytes);
  O.Locals = take<std::vector<PlacedLocal>>(Bytes);
  for (StringRef Pass : split(Bytes, ' '))
    O.Passes.push_back(Pass.str());
}

static Expected<Processor> processorOf(const MachineFunction &MF) {
  const Triple &TT = MF.getSubtarget().getTargetTriple();
  std::optional<targets::RunDriver> Driver =
      targets::Description::of(MF).driver(MF.getSubtarget());
  if (!Driver)
    return createStringError("regproof has no driver for the target");
  const targets::RegisterLayout &Bits = targets::RegisterLayout::of(MF);
  Processor On{*Driver,
               !Driver->IsAlwaysEmulated &&
                   Triple(sys::getProcessTriple()).getArch() == TT.getArch(),
               Bits.PointerWidth / 8};
  for (unsigned Position : Bits.FlagPositions)
    On.ConditionFlags |= 1U << Position;
  return On;
}

/// A crash of the build is nobody's finding, and its messages are not the
/// user's.
static void isolateBuild() {
  for (int Signal : host::FaultSignals)
    signal(Signal, SIG_DFL);
  dup2(open("/dev/null", O_WRONLY), STDERR_FILENO);
  rlimit Time{BuildSeconds, BuildSeconds};
  setrlimit(RLIMIT_CPU, &Time);
}

constexpr StringLiteral ForText = "t", ForEncoding = "e";

/// Any request but those two names an operand.
static Expected<std::string> serve(StringRef Request, MachineFunction &MF,
                                   const oracle::Capture &C,
                                   const VirtRegMap *Assignment,
                                   Object Result) {
  if (Request == ForText || Request == ForEncoding)
    return assemble(MF, Assignment, Result.On.Driver, Request == ForText);
  if (Error E = finish(MF, C, Assignment,
                       take<std::vector<OperandRef>>(Request).front(), Result))
    return E;
  return pack(Result);
}

Frozen::Frozen(const MachineFunction &MF, const oracle::Capture &C,
               const VirtRegMap *Assignment)
    : IsLoadable(MF.getSubtarget().getTargetTriple().isOSBinFormatELF() &&
                 MF.getSubtarget().getTargetTriple().isLittleEndian()) {
  if (Error E = processorOf(MF).moveInto(Blank.On)) {
    Refusal = toString(std::move(E));
    return;
  }
  // A limit on the size of files may cost the run, but not the verdict.
  signal(SIGXFSZ, SIG_IGN);
  static unsigned Count;
  Blank.Name = "regproof." + utostr(Count++);
  InitializeAllAsmPrinters();
  InitializeAllAsmParsers();
  Requests = eventfd(0, EFD_CLOEXEC);
  if (Requests < 0) {
    Refusal = "cannot make an event: " + sys::StrError();
    return;
  }

  // Answer holds the request first. The keeper replies with how the build died.
  Keeper.emplace([&](raw_ostream &Lines) {
    for (eventfd_t Unused; !eventfd_read(Requests, &Unused); Lines.flush()) {
      host::Child Builder([&](raw_ostream &) {
        isolateBuild();
        Expected<std::string> Reply =
            serve(Answer.contents(), const_cast<MachineFunction &>(MF), C,
                  Assignment, Blank);
        if (Error E = Answer.replace(Reply ? "+" + *Reply
                                           : "-" + toString(Reply.takeError())))
          host::giveUp(toString(std::move(E)));
      });
      Builder.wait();
      Lines << ':' << Builder.death() << '\n';
    }
  });
}

Frozen::~Frozen() { close(Requests); }

Expected<std::string> Frozen::ask(StringRef Request) {
  if (!Refusal.empty())
    return createStringError(Refusal);
  if (Error E = Answer.replace(Request))
    return E;
  eventfd_write(Requests, 1);
  std::optional<std::string> Death;
  while (!Death) {
    host::Child::awaitAny(&*Keeper, std::chrono::seconds(1));
    if (!Keeper->drain([&](StringRef Line) { Death = Line.drop_front(); }))
      return createStringError(Refusal = "its copy ended: " + Keeper->death());
  }
  if (!Death->empty())
    return createStringError("LLVM cannot finish it: " + *Death);
  std::string Reply = Answer.contents();
  if (Reply.front() == '-')
    return createStringError(Reply.substr(1));
  return Reply.substr(1);
}

Expected<Object> Frozen::instruction(OperandRef At) {
  if (Refusal.empty() && !IsLoadable)
    return createStringError("only little-endian ELF targets can be run");
  std::string Request;
  put(ArrayRef(At), Request);
  Expected<std::string> Reply = ask(Request);
  if (!Reply)
    return Reply.takeError();
  Object Result = Blank;
  unpack(*Reply, Result);
  return Result;
}

Expected<std::string> Frozen::complaint() {
  Expected<std::string> Said = ask(ForText);
  if (Said)
    return Said;
  std::string Why = toString(Said.takeError());
  return Why == NamelessLabel ? ask(ForEncoding) : createStringError(Why);
}

Expected<const Object &> Frozen::object() {
  if (!Whole)
    if (Error E = instruction({}).moveInto(Whole))
      return E;
  return *Whole;
}

} // namespace regproof::execute
