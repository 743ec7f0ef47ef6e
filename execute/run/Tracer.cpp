#include "execute/run/Tracer.h"

using namespace llvm;

namespace regproof::execute {

constexpr size_t MaxSteps = 4000;

RunTracer::RunTracer(Guest &Process, Pages &Memory, const LinkedObject &Code,
                     unsigned Visits)
    : Process(Process), Memory(Memory), Code(Code), Visits(Visits) {
  for (auto [At, M] : Code.Marks)
    if (M->Is == CodeMark::BlockStart)
      arm(At);
  Memory.hide();
}

bool RunTracer::follows(unsigned &VisitsSoFar) {
  bool Follows = ++VisitsSoFar <= Visits && Trace.Steps.size() < MaxSteps;
  Trace.HasGaps |= !Follows;
  return Follows;
}

void RunTracer::arm(uint64_t At) {
  HadTrap.try_emplace(At, Process.hasTrap(At));
  Process.setTrap(At, true);
}

void RunTracer::moveOn() {
  if (Disarmed)
    arm(std::exchange(Disarmed, 0));
  Memory.hide();
}

void RunTracer::noteTrap(uint64_t At) {
  HadTrap.try_emplace(At, true);
  moveOn();
  if (const CodeMark *Start = Code.markAt(At, CodeMark::BlockStart);
      Start && follows(BlockVisits[At])) {
    Trace.Steps.push_back({TraceStep::Block, Start->Block});
    Disarmed = At;
  }
}

void RunTracer::noteAccess(uint64_t At, uint64_t Address) {
  const AccessMark *M = Code.Accesses.lookup(At);
  if (!M || !follows(AccessVisits[At]))
    return;
  Trace.Steps.push_back({TraceStep::Access, 0, M, Address});
  if (M->NextLabel < Code.Labels.size())
    arm(Code.Labels[M->NextLabel]);
}

void RunTracer::noteCall(unsigned Number) {
  Trace.Steps.push_back({TraceStep::Call, Number});
  moveOn();
}

RunTrace RunTracer::finish() {
  for (auto [At, WasSet] : HadTrap)
    Process.setTrap(At, WasSet);
  Memory.exposeAll();
  return std::move(Trace);
}

} // namespace regproof::execute
