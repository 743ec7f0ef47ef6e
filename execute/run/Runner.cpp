#include "execute/run/Runner.h"
#include "execute/run/Conventions.h"
#include "execute/run/Tracer.h"
#include "llvm/Support/xxhash.h"
#include <csignal>

using namespace llvm;
using namespace regproof::execute::addresses;

namespace regproof::execute {

constexpr unsigned MaxSpoilings = 2000;
/// Without an event.
constexpr unsigned MaxTicks = 3;
/// How many stops take as long as a tick, and as the start of a run.
constexpr unsigned StopsPerTick = 20, StopsPerRun = 2;
/// For how many rounds a loop must leave memory as it is, to count as a spin.
constexpr unsigned SpinRounds = 16;
/// How much of an object a callee is taken to read and write.
constexpr uint64_t EscapedBytes = 256;

class Executor::OneRun {
public:
  OneRun(Executor &Owner, unsigned Side, const RunInput &Input,
         const RunOptions &Options)
      : Owner(Owner), Process(*Owner.Process), Memory(*Owner.Memory),
        Code(Owner.Program.Parts[Side]), Built(*Code.Built), On(Built.On),
        Input(Input), Options(Options) {}

  Expected<RunLog> run();

private:
  void enter();
  bool spoils(const CodeMark &M) const;
  void overlay(RegisterBytes &Registers, const ByteSet &Undefined,
               const ByteSet &Defined, uint64_t Place);
  /// These return whether the run goes on.
  bool handle(Guest::Stop Why);
  bool handleTick();
  bool handleTrap(uint64_t Address);
  bool handleFault(Guest::Stop Why, uint64_t At);
  bool handleLeaving(uint64_t Target);
  bool handleCall(uint64_t Target, uint64_t Return, const CodeMark &Site);
  bool end(decltype(RunEvent::Is) How, uint64_t Target = 0,
           const SliceList *Shown = nullptr);
  const RunEvent *followed() const;
  void findEscapes(RunEvent &Call) const;
  void playCallee(RunEvent &Call, uint64_t Return, const CodeMark &Own);

  Executor &Owner;
  Guest &Process;
  Pages &Memory;
  const LinkedObject &Code;
  const Object &Built;
  const Processor &On;
  const RunInput &Input;
  const RunOptions &Options;

  RunLog Log;
  std::optional<RunTracer> Tracing;
  std::vector<unsigned> Blocks;
  std::vector<AddressRange> Escaped;
  unsigned Ticks = 0, Spoilings = 0;
  /// Of memory, once the run seems to spin.
  std::optional<uint64_t> SpinDigest;
  bool HasThrown = false;
};

/// Sets \p Defined to the input at \p Place, and spoils the rest of \p
/// Undefined.
void Executor::OneRun::overlay(RegisterBytes &Registers,
                               const ByteSet &Undefined, const ByteSet &Defined,
                               uint64_t Place) {
  constexpr unsigned Size = RegisterBytes::SlotSize;
  for (unsigned Slot = 0; Slot != RegisterBytes::Size; Slot += Size) {
    std::array<uint8_t, Size> Given{}, Spoilt;
    if (any_of(seq(Size), [&](unsigned At) { return Defined[Slot + At]; }))
      Input.read(Place + Slot, Given);
    fillUndefined(Options.Fill, Place + Slot, Spoilt);
    for (unsigned At : seq(Size))
      if (Defined[Slot + At] || Undefined[Slot + At])
        Registers.Bytes[Slot + At] = (Defined[Slot + At] ? Given : Spoilt)[At];
  }
  if (On.Driver.Frame.HoldsFloats)
    boxFloats(Registers, Defined | ~Undefined);
}

bool Executor::OneRun::spoils(const CodeMark &M) const {
  return M.Is == CodeMark::Undefined
             ? Options.Fill
             : M.Is == CodeMark::Cleared && Options.SpoilsCleared;
}

void Executor::OneRun::enter() {
  Memory.reset(Input, Options.Fill, Built.Locals, Options.Repeats);
  for (auto [Address, M] : Code.Marks)
    if (M->Is == CodeMark::Undefined || M->Is == CodeMark::Cleared)
      Process.setTrap(Address, spoils(*M) || Owner.Watched.contains(Address));
  Process.reset();
  // Code may read a register that it does not list, as a frame pointer.
  overlay(Log.Entry, ByteSet().set(),
          Options.Fill ? Built.Outside.Inputs : ByteSet().set(), entryPlace(0));
  if (On.Driver.Frame.HoldsFloats)
    boxFloats(Log.Entry, Built.Outside.Inputs);
  if (Built.Outside.HasExtendedInputs) {
    // Only selection knew which register holds which argument.
    ByteSet Arguments = ByteSet().set();
    for (RegisterSlice S : Built.Outside.Saved.slices())
      Arguments.reset(S.At);
    extendWords(Log.Entry, Arguments);
  }
  uint64_t Return = Caller | On.Driver.HasOddAddresses, Stack = CallFrame;
  if (std::optional<unsigned> Link = On.Driver.LinkRegister)
    memcpy(&Log.Entry.Bytes[*Link * RegisterBytes::SlotSize], &Return,
           On.WordSize);
  else
    Memory.write(Stack -= On.WordSize, Return, On.WordSize);
  Process.setRegisters(Log.Entry);
  Process.setStackPointer(Stack);
  Process.jump(Code.Entry);
  if (Options.TracedVisits)
    Tracing.emplace(Process, Memory, Code, Options.TracedVisits);
}

const RunEvent *Executor::OneRun::followed() const {
  return Options.Follows && Log.Events.size() <= Options.Follows->Events.size()
             ? &Options.Follows->Events[Log.Events.size() - 1]
             : nullptr;
}

/// Logs an event, which ends the run unless the caller says otherwise.
bool Executor::OneRun::end(decltype(RunEvent::Is) How, uint64_t Target,
                           const SliceList *Shown) {
  RunEvent &E = Log.Events.emplace_back(How, Target);
  E.Blocks = std::exchange(Blocks, {});
  if (!E.isSeen())
    return false;
  if (Shown)
    E.Shown = *Shown;
  E.Registers = Process.registers();
  E.StackPointer = Process.stackPointer();
  Memory.takeStores({OnDemand.Begin, Stack.Begin}, E.Stores);
  Ticks = 0;
  return false;
}

bool Executor::OneRun::handleTick() {
  Owner.Effort += StopsPerTick;
  if (++Ticks < MaxTicks * Options.Patience)
    return true;
  if (!Built.Outside.NeverReturns || (Tracing && !SpinDigest))
    return end(RunEvent::TimeOut);
  if (SpinDigest)
    return end(SpinDigest == Memory.digest() ? RunEvent::Spin
                                             : RunEvent::TimeOut);
  // A sample at each tick would miss a word that changes back and forth.
  SpinDigest = Memory.digest();
  Tracing.emplace(Process, Memory, Code, SpinRounds);
  return true;
}

bool Executor::OneRun::handleTrap(uint64_t Address) {
  const CodeMark *Spoiling = Code.markAt(Address, CodeMark::Undefined);
  if (!Spoiling)
    Spoiling = Code.markAt(Address, CodeMark::Cleared);
  bool IsDeadEnd = Code.markAt(Address, CodeMark::DeadEnd);
  if (Tracing) {
    Tracing->noteTrap(Address);
    if (SpinDigest && SpinDigest != Memory.digest())
      return end(RunEvent::TimeOut);
  } else if (Owner.Watched.erase(Address)) {
    Blocks.push_back(Code.markAt(Address, CodeMark::BlockStart)->Block);
  }
  if (IsDeadEnd)
    return end(RunEvent::DeadEnd, 0,
               Built.Outside.Probed.slices().empty() ? nullptr
                                                     : &Built.Outside.Results);
  if (!Spoiling || !spoils(*Spoiling)) {
    Process.setTrap(Address, false);
    return true;
  }
  if (++Spoilings > MaxSpoilings)
    return end(RunEvent::Cut);
  RegisterBytes Registers = Process.registers();
  overlay(Registers, Spoiling->Clobbers, {}, Address * PageSize);
  Process.setRegisters(Registers);
  Process.jump((Address + On.Driver.Trap.size()) | On.Driver.HasOddAddresses);
  return true;
}

void Executor::OneRun::findEscapes(RunEvent &Call) const {
  SmallVector<uint64_t> Arguments(Call.StackArguments.begin(),
                                  Call.StackArguments.end());
  for (RegisterSlice S : Call.Shown.slices())
    Arguments.push_back(Call.Registers.valueOf(S));
  for (uint64_t Pointer : Arguments)
    for (const PlacedLocal &Local : Built.Locals) {
      auto Holds = [&](AddressRange R) { return R.contains(Pointer); };
      if (Holds(Local.Bytes) &&
          none_of(concat<const AddressRange>(Escaped, Call.Escapes), Holds))
        Call.Escapes.push_back(
            {Pointer, std::min(Local.Bytes.End, Pointer + EscapedBytes)});
    }
}

void Executor::OneRun::playCallee(RunEvent &Call, uint64_t Return,
                                  const CodeMark &Own) {
  unsigned Number = Log.Events.size() - 1;
  for (AddressRange Range : Call.Escapes)
    Memory.define(Range);
  // As floats, most generated words are too small to change a sum.
  for (uint64_t Address : Input.CalleesWrite) {
    uint64_t Noise = noise(Input.Source.Seed + Number + 1, Address);
    if (Call.Site->MayWriteMemory)
      Memory.write(Address,
                   Noise % 3 ? Input.generate({Noise, 50}, Address) : Noise,
                   On.WordSize);
  }
  // The arguments are the callee's to overwrite.
  uint64_t Stack =
      Call.StackPointer + (On.Driver.LinkRegister ? 0 : On.WordSize);
  fillUndefined(Options.Fill, Stack,
                Memory.at(Stack).take_front(Own.StackBytes));

  RegisterBytes Registers = Call.Registers;
  overlay(Registers, Call.Site->Clobbers,
          Call.Throws ? Built.Outside.Exception : Call.Site->Results,
          resultPlace(Number, 0));
  if (Call.Site->HasExtendedResult)
    extendWords(Registers, Call.Site->Results);
  Process.setRegisters(Registers);
  // Only the first side may still say what the callee pops.
  Process.setStackPointer(Stack + Call.Site->Pops);
  Process.jump(Call.Throws
                   ? Code.Labels[Own.LandingPad] | On.Driver.HasOddAddresses
                   : Return);
}

bool Executor::OneRun::handleCall(uint64_t Target, uint64_t Return,
                                  const CodeMark &Site) {
  end(RunEvent::Call, Target, &Site.Arguments);
  RunEvent &Call = Log.Events.back();
  const RunEvent *Model = followed();
  if (Options.Follows &&
      (Model->Is != RunEvent::Call || Model->Target != Target))
    return false;

  Call.Site = Model ? Model->Site : &Site;
  uint64_t Stack =
      Call.StackPointer + (On.Driver.LinkRegister ? 0 : On.WordSize);
  for (unsigned At = 0;
       At < std::min<uint64_t>(Call.Site->StackBytes, EscapedBytes);
       At += sizeof(StoreUnit))
    Call.StackArguments.push_back(Memory.read(Stack + At, sizeof(StoreUnit)));
  if (Model)
    Call.Escapes = Model->Escapes;
  else
    findEscapes(Call);
  append_range(Escaped, Call.Escapes);
  for (AddressRange Range : Escaped)
    Memory.takeStores(Range, Call.Stores);
  sort(Call.Stores,
       [](StoredWord A, StoredWord B) { return A.Address < B.Address; });

  bool CanThrow = Site.LandingPad < Code.Labels.size();
  Call.Throws =
      Model ? Model->Throws
            : CanThrow && !HasThrown &&
                  Log.Events.size() > Input.ThrowsFrom.value_or(MaxCalls);
  HasThrown |= Call.Throws;
  if (Log.Events.size() == MaxCalls || (Call.Throws && !CanThrow) ||
      (Model && !Model[1].isSeen()))
    return end(RunEvent::Cut);
  playCallee(Call, Return, Site);
  if (Tracing)
    Tracing->noteCall(Log.Events.size() - 1);
  return true;
}

bool Executor::OneRun::handleLeaving(uint64_t Target) {
  if (Target == Caller)
    return end(RunEvent::Return, 0, &Built.Outside.Results);
  uint64_t Return = 0;
  if (std::optional<unsigned> Link = On.Driver.LinkRegister)
    memcpy(&Return, &Process.registers().Bytes[*Link * RegisterBytes::SlotSize],
           On.WordSize);
  else
    Return = Memory.read(Process.stackPointer(), On.WordSize);
  uint64_t After = Return - On.Driver.HasOddAddresses;
  if (const CodeMark *Site = Code.markAt(After, CodeMark::Call))
    return handleCall(Target, Return, *Site);

  auto Named = Owner.Program.Globals.find(Target);
  uint64_t Callee =
      Named == Owner.Program.Globals.end() ? 0 : xxh3_64bits(Named->second);
  std::optional<SliceList> Arguments;
  for (const CodeMark &M : Built.Marks)
    if (M.Is == CodeMark::TailCall && (!M.Callee || M.Callee == Callee))
      Arguments = Arguments ? Arguments->commonWith(M.Arguments) : M.Arguments;
  return After == Caller && Arguments
             ? end(RunEvent::TailCall, Target, &*Arguments)
             : end(RunEvent::Fault, Target);
}

bool Executor::OneRun::handleFault(Guest::Stop Why, uint64_t At) {
  if (Tracing && Why.Signal == SIGSEGV) {
    Tracing->noteAccess(At, Why.Address);
    if (Memory.expose(Why.Address))
      return true;
  }
  if (Why.Signal == SIGSEGV && Pages::canHold(Why.Address) &&
      !Memory.has(Why.Address)) {
    Log.Touched.push_back(Why.Address);
    return ((Options.Follows || Log.Touched.size() <= MaxNewPages) &&
            !Memory.at(Why.Address).empty()) ||
           end(RunEvent::Cut);
  }
  // An instruction that the processor lacks, or a promise that the input
  // breaks.
  const AccessMark *Access = Code.Accesses.lookup(At);
  if (Why.Signal == SIGILL || (Access && Access->CannotFault))
    return end(RunEvent::Cut);
  return end(RunEvent::Fault, Why.Signal == SIGFPE ? 0 : Why.Address);
}

bool Executor::OneRun::handle(Guest::Stop Why) {
  if (Why.Signal == SIGPROF)
    return handleTick();
  uint64_t At = Process.programCounter();
  if (!addresses::Code.contains(At))
    return handleLeaving(At);
  return Process.hasTrap(At) ? handleTrap(At) : handleFault(Why, At);
}

Expected<RunLog> Executor::OneRun::run() {
  enter();
  Owner.Effort += StopsPerRun;
  for (Guest::Stop Why{}; (Why = Process.resume()).Signal; ++Owner.Effort)
    if (!handle(Why)) {
      if (Tracing)
        Log.Trace = Tracing->finish();
      return std::move(Log);
    }
  return createStringError(Process.lastWords());
}

Expected<std::unique_ptr<Executor>>
Executor::start(ArrayRef<const Object *> Objects) {
  auto Result = std::make_unique<Executor>();
  if (Error E = Image::link(Objects).moveInto(Result->Program))
    return E;
  if (Error E = Guest::start(Result->Program).moveInto(Result->Process))
    return E;
  Result->Memory.emplace(*Result->Process);
  for (const LinkedObject &Part : Result->Program.Parts) {
    auto &Starts = Result->BlockStarts.emplace_back();
    for (auto [Address, M] : Part.Marks)
      if (M->Is == CodeMark::BlockStart)
        Starts[M->Block] = Address;
      else if (M->Is == CodeMark::DeadEnd)
        Result->Process->setTrap(Address, true);
  }
  return Result;
}

Expected<RunLog> Executor::run(unsigned Side, const RunInput &Input,
                               const RunOptions &Options) {
  return OneRun(*this, Side, Input, Options).run();
}

bool Executor::watch(unsigned Side, unsigned Block) {
  uint64_t Address = BlockStarts[Side].lookup(Block);
  if (Address) {
    Watched.insert(Address);
    Process->setTrap(Address, true);
  }
  return Address;
}

} // namespace regproof::execute
