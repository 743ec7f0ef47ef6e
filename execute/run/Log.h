// What the world saw of one run.

#ifndef REGPROOF_EXECUTE_RUN_LOG_H
#define REGPROOF_EXECUTE_RUN_LOG_H

#include "execute/run/Pages.h"

namespace regproof::execute {

struct RunEvent {
  enum : uint8_t {
    /// It hands control to Target, and gets it back.
    Call,
    TailCall,
    Return,
    /// It comes to a place that it was promised never to reach, or to the end
    /// of an instruction that runs alone.
    DeadEnd,
    /// It can never return, and has stopped changing memory.
    Spin,
    // Nothing is seen at the ends below.
    Fault,
    TimeOut,
    /// It is past a limit, or the processor lacks an instruction.
    Cut,
  } Is;
  /// The callee, or the address of a fault.
  uint64_t Target = 0;
  /// The registers that count.
  SliceList Shown;
  RegisterBytes Registers;
  uint64_t StackPointer = 0;
  /// Of a call.
  const CodeMark *Site = nullptr;
  std::vector<StoreUnit> StackArguments;
  /// The local objects that an argument points into for the first time.
  std::vector<AddressRange> Escapes;
  bool Throws = false;
  /// Since the event before, by address.
  std::vector<StoredWord> Stores;
  /// The watched blocks that it has entered since then.
  std::vector<unsigned> Blocks;

  bool isSeen() const { return Is < Fault; }
};

/// One thing that a traced run did.
struct TraceStep {
  enum : uint8_t { Block, Access, Call } Is;
  /// The block that it entered, or how many calls came before.
  unsigned Number = 0;
  const AccessMark *Mark = nullptr;
  uint64_t Address = 0;
};

struct RunTrace {
  std::vector<TraceStep> Steps;
  /// Whether it leaves out later rounds of a loop.
  bool HasGaps = false;
};

struct RunLog {
  RegisterBytes Entry;
  /// All but the last are calls.
  std::vector<RunEvent> Events;
  /// The first address that it touched in each page that was new.
  std::vector<uint64_t> Touched;
  /// If one was asked for.
  RunTrace Trace;
};

} // namespace regproof::execute

#endif
