#include "harness/workers/Supervisor.h"
#include "harness/input/Source.h"
#include "host/Child.h"
#include "reports/Json.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace regproof::reports;
using namespace std::chrono_literals;

namespace regproof::harness {

namespace {

/// How and where a worker ended before its time.
struct Death {
  unsigned Function;
  Stage During;
  std::string Pass;
  /// Empty if it ran out of time.
  std::string Cause;
};

class Supervisor {
public:
  Supervisor(const Batch &All, double Timeout, std::atomic<unsigned> &Finished)
      : All(All), Timeout(Timeout), Finished(Finished),
        Records(All.Functions.size()), Done(All.Functions.size()) {}

  Report run(std::vector<unsigned> Functions);

private:
  std::optional<Death> runWorker(const Share &Work);
  void receive(StringRef Line);
  void recover(const Share &Work, const Death &D);
  void blame(const Death &D);
  std::optional<Drawing> drawInput(const Death &D);
  void finish(unsigned Function);
  /// Queues those of \p Functions that are not done, to be checked afresh.
  void retry(ArrayRef<unsigned> Functions, StringRef ProofsFail = "");
  std::string describe(const Death &D) const;

  const Batch &All;
  double Timeout;
  std::atomic<unsigned> &Finished;
  std::vector<Record> Records;
  std::vector<bool> Done;
  std::vector<Share> Pending;
  Report Result;
};

} // namespace

Report Supervisor::run(std::vector<unsigned> Functions) {
  if (!Functions.empty())
    Pending.push_back({std::move(Functions)});
  while (!Pending.empty()) {
    Share Work = std::move(Pending.back());
    Pending.pop_back();
    if (std::optional<Death> D = runWorker(Work))
      recover(Work, *D);
  }
  for (auto [Index, From] : enumerate(All.Functions))
    if (Done[Index])
      Records[Index].moveTo(Result, From);
  return std::move(Result);
}

std::optional<Death> Supervisor::runWorker(const Share &Work) {
  std::shared_ptr<Heartbeat> Beat = host::makeShared<Heartbeat>();
  host::Child Worker([&](raw_ostream &Lines) {
    Channel Out(*Beat, Lines);
    if (Error E = All.Work(Work, Out)) {
      Out.turnTo(NoFunction);
      Out.refuse(toProblem(std::move(E), All.Functions.front().File));
    }
  });

  // Time is sampled, and put down to LLVM or to regproof by the stage.
  using Clock = std::chrono::steady_clock;
  std::chrono::duration<double> Spent[2] = {};
  unsigned Timed = NoFunction;
  bool IsLate = false;
  auto Receive = [&](StringRef Line) { receive(Line); };
  for (auto Last = Clock::now(); !IsLate && Worker.drain(Receive);) {
    host::Child::awaitAny(&Worker, 20ms);
    // A longer wait means that this process was stopped, and the worker too.
    auto Now = Clock::now();
    auto Passed = std::min<Clock::duration>(Now - std::exchange(Last, Now), 1s);
    unsigned Function = Beat->Function;
    Stage During = Beat->Now;
    if (std::exchange(Timed, Function) != Function) {
      Spent[0] = Spent[1] = {};
      continue;
    }
    auto &Account = Spent[During == Stage::Oracle || During == Stage::Prover];
    IsLate = (Account += Passed).count() >
             Timeout * (Function == NoFunction ? All.Functions.size() + 1 : 1);
  }
  if (IsLate && Worker.drain(Receive))
    Worker.kill();
  if (Worker.death().empty())
    return std::nullopt;
  return Death{Beat->Function, Beat->Now, Beat->Pass,
               IsLate ? "" : Worker.death()};
}

void Supervisor::receive(StringRef Line) {
  auto Kind = Message(Line.front());
  auto [Number, Rest] = Line.drop_front().split(' ');
  unsigned Function = NoFunction;
  Number.getAsInteger(10, Function);
  if (Kind == Message::Problem) {
    Result.Problems.push_back(cantFail(json::parse<Problem>(Rest)));
    return;
  }
  Record &Of = Records.at(Function);
  if (Kind == Message::Finding)
    Of.found(cantFail(json::parse<Finding>(Rest)));
  else if (Kind == Message::Drawing)
    Of.drew(cantFail(json::parse<Drawing>(Rest)));
  else if (Kind == Message::Verdict)
    Of.decided(Rest.drop_front(), Verdict(Rest.front() - '0'));
  else if (Kind == Message::LivenessOnly)
    Result.Targets[All.Functions[Function].Target].LivenessOnly.emplace(Rest);
  else
    finish(Function);
}

void Supervisor::finish(unsigned Function) {
  Finished += !Done[Function];
  Done[Function] = true;
}

std::string Supervisor::describe(const Death &D) const {
  return D.Cause.empty()
             ? formatv("did not finish within {0:F1} seconds", Timeout).str()
             : "crashed: " + D.Cause;
}

void Supervisor::retry(ArrayRef<unsigned> Functions, StringRef ProofsFail) {
  Share Again{{}, /*AfterDeath=*/true, ProofsFail.str()};
  for (unsigned Function : Functions)
    if (!Done[Function]) {
      Again.Functions.push_back(Function);
      Records[Function] = {};
    }
  if (!Again.Functions.empty())
    Pending.push_back(std::move(Again));
}

void Supervisor::recover(const Share &Work, const Death &D) {
  ArrayRef<unsigned> Functions = Work.Functions;
  const std::string &File = All.Functions.front().File;
  if (D.During == Stage::Loading) {
    Result.Problems.push_back(
        {File, 0, "setting up the passes " + describe(D)});
    return;
  }

  const unsigned *Guilty = find(Functions, D.Function);
  if (Guilty == Functions.end() || Done[D.Function]) {
    // Halving finds the function that a pass over the whole module dies on.
    size_t Half = Functions.size() / 2;
    if (Half || !Work.AfterDeath) {
      retry(Functions.drop_front(Half), Work.ProofsFail);
      retry(Functions.take_front(Half), Work.ProofsFail);
    } else {
      blame({Functions.front(), D.During, D.Pass, D.Cause});
    }
    return;
  }

  // Where a pipeline has phases, those before are not done either. Apart, they
  // cannot meet the same death again.
  retry({Guilty + 1, Functions.end()});
  retry({Functions.begin(), Guilty});
  if (D.During == Stage::Prover && Work.ProofsFail.empty())
    retry(*Guilty, "the prover " + describe(D) + " (at " + D.Pass + ")");
  else if (D.During == Stage::Oracle && D.Cause.empty())
    Result.Problems.push_back({File, All.Functions[D.Function].Line,
                               "judging '" +
                                   All.Functions[D.Function].Function + "' " +
                                   describe(D) + "; raise --timeout"});
  else
    blame(D);
}

std::optional<Drawing> Supervisor::drawInput(const Death &D) {
  Record Kept = std::exchange(Records[D.Function], {});
  runWorker(
      {.Functions = {D.Function}, .AfterDeath = true, .DrawBefore = D.Pass});
  return std::exchange(Records[D.Function], std::move(Kept)).lastDrawing();
}

void Supervisor::blame(const Death &D) {
  Record &Of = Records[D.Function];
  Finding F{.Is = D.Cause.empty() ? Kind::Hang : Kind::Crash, .Pass = D.Pass};
  if (D.During == Stage::Pass) {
    F.Message = D.Pass + " " + describe(D);
    if (All.Illustrate)
      F.Picture = drawInput(D);
    if (const Finding *First = Of.firstError())
      F.Notes.push_back(
          {"this may follow from the " + name(First->Is).str() + " error " +
           (First->Pass == InputPass ? "in the input" : "of " + First->Pass)});
  } else if (D.During == Stage::Verifier) {
    F.Is = Kind::Verifier;
    F.Message = "LLVM's verifier " + describe(D);
  } else {
    F.Message = "reading the function and its analyses " + describe(D);
  }
  // The rest of LLVM's message may name a register or an address.
  F.Rule = StringRef(D.Cause).take_until(
      [](char C) { return isDigit(C) || C == '%' || C == '$'; });
  Of.found(std::move(F));
  if (D.During != Stage::Prover && All.Proves(D.Pass))
    Of.decided(D.Pass, Verdict::Unknown);
  finish(D.Function);
}

Report supervise(const Batch &All, std::vector<unsigned> Functions,
                 double Timeout, std::atomic<unsigned> &Finished) {
  return Supervisor(All, Timeout, Finished).run(std::move(Functions));
}

} // namespace regproof::harness
