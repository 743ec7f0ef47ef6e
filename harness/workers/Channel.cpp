#include "harness/workers/Channel.h"
#include "reports/Json.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace regproof::harness {

void Channel::send(Message Kind, const Twine &Rest, bool MayWait) {
  Lines << char(Kind) << Beat.Function << ' ' << Rest << '\n';
  if (!MayWait)
    Lines.flush();
}

void Channel::enter(Stage Now, StringRef Pass) {
  Beat.Now.store(Now, std::memory_order_relaxed);
  *copy(Pass.take_front(sizeof Beat.Pass - 1), Beat.Pass) = '\0';
}

void Channel::refuse(const reports::Problem &Why) {
  send(Message::Problem, formatv("{0}", toJSON(Why)));
}

void Channel::found(reports::Finding F) {
  send(Message::Finding, formatv("{0}", toJSON(F)));
}

void Channel::drew(reports::Drawing D) {
  send(Message::Drawing, formatv("{0}", toJSON(D)));
}

void Channel::passed(StringRef Pass, Passage How) {
  send(Message::Passed, Twine(unsigned(How)) + Pass, /*MayWait=*/true);
}

void Channel::decided(StringRef Pass, StepResult Result) {
  send(Message::Decided,
       Twine(unsigned(Result.Is)) + Twine(unsigned(Result.NeededZ3)) +
           Twine(unsigned(Result.WasRun)) + Pass,
       /*MayWait=*/Result.Is == StepResult::Unchanged);
}

void Channel::leftUnproved(StringRef Pass) {
  if (Unproved.insert(Pass).second)
    send(Message::LivenessOnly, Pass);
}

} // namespace regproof::harness
