#include "harness/workers/Supervisor.h"
#include "harness/input/Source.h"
#include "host/Child.h"
#include "reports/Json.h"
#include "llvm/Support/FormatVariadic.h"
#include <thread>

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
  /// The function that crashed, if that is known.
  std::string Frame;
  /// By a kill or a full disk, say.
  bool WasCutOff = false;

  /// Whether LLVM had no part in it.
  bool isInternal() const {
    return WasCutOff ||
           is_contained({Stage::Oracle, Stage::Prover, Stage::Output}, During);
  }
};

class Supervisor {
public:
  Supervisor(const Batch &All, double Timeout, std::atomic<unsigned> &Finished)
      : All(All), Timeout(Timeout), Finished(Finished),
        Records(All.Functions.size()), Done(All.Functions.size()),
        Repeated(All.Functions.size()) {}

  Report run(std::vector<unsigned> Functions);

private:
  std::optional<Death> runWorker(const Share &Work);
  void receive(StringRef Line);
  void recover(const Share &Work, const Death &D);
  void blame(const Death &D);
  void admit(const Death &D);
  std::optional<Drawing> drawInput(const Death &D);
  void finish(unsigned Function);
  void checkAgainToRun();
  /// Queues those of \p Functions that are not done, to be checked afresh.
  void retry(ArrayRef<unsigned> Functions, StringRef ProofsFail = "");
  /// Queues the function of \p D to go on without proofs from where it was.
  void resumeUnproved(const Death &D);
  std::string describe(const Death &D) const;

  const Batch &All;
  double Timeout;
  std::atomic<unsigned> &Finished;
  std::vector<Record> Records;
  std::vector<bool> Done;
  /// How many steps of each function its worker has yet to do a second time.
  std::vector<unsigned> Repeated;
  std::vector<Share> Pending;
  /// By function: the passes whose steps should have been run.
  std::map<unsigned, std::set<std::string>> Unrun;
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
  checkAgainToRun();
  for (auto [Index, From] : enumerate(All.Functions))
    if (Done[Index])
      Records[Index].moveTo(Result, From);
    else
      Records[Index].moveErrorsTo(Result, From);
  return std::move(Result);
}

std::optional<Death> Supervisor::runWorker(const Share &Work) {
  std::shared_ptr<Heartbeat> Beat = host::makeShared<Heartbeat>();
  host::Child Worker([&](raw_ostream &Lines) {
    Beat->Crash.arm();
    Channel Out(*Beat, Lines);
    if (Error E = All.Work(Work, Out)) {
      Out.turnTo(NoFunction);
      Out.refuse(toProblem(std::move(E), All.Functions.front().File));
    }
  });

  // Time is sampled, and put down to LLVM or to regproof by the stage.
  double Spent[2] = {};
  unsigned Timed = NoFunction;
  bool IsLate = false;
  auto Receive = [&](StringRef Line) { receive(Line); };
  while (!IsLate && Worker.drain(Receive)) {
    // To wake for each line would cost more than most steps do.
    std::this_thread::sleep_for(2ms);
    host::Child::awaitAny(&Worker, 20ms);
    unsigned Function = Beat->Function;
    Stage During = Beat->Now;
    // A pass has nothing to wait for, so one that sleeps is stuck.
    double Passed = Worker.lap(/*CountsSleep=*/During == Stage::Pass);
    if (std::exchange(Timed, Function) != Function) {
      Spent[0] = Spent[1] = {};
      continue;
    }
    auto &Account = Spent[During == Stage::Oracle || During == Stage::Prover];
    IsLate = (Account += Passed) >
             Timeout * (Function == NoFunction ? All.Functions.size() + 1 : 1);
  }
  if (IsLate && Worker.drain(Receive))
    Worker.kill();
  if (Worker.death().empty())
    return std::nullopt;
  if (IsLate)
    return Death{Beat->Function, Beat->Now, Beat->Pass};
  bool HasAsserted =
      Worker.signal() == SIGABRT && !Beat->Crash.assertion().empty();
  return Death{Beat->Function,
               Beat->Now,
               Beat->Pass,
               HasAsserted ? Beat->Crash.assertion() : Worker.death(),
               Beat->Crash.frame(),
               Worker.wasCutOff() || Beat->Crash.wasSent()};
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
  if (Repeated.at(Function)) {
    Repeated[Function] -= Kind == Message::Decided;
    return;
  }
  Record &Of = Records[Function];
  if (Kind == Message::Finding)
    Of.found(cantFail(json::parse<Finding>(Rest)));
  else if (Kind == Message::Drawing)
    Of.drew(cantFail(json::parse<Drawing>(Rest)));
  else if (Kind == Message::Passed)
    Of.passed(Rest.drop_front(), Passage(Rest.front() - '0'));
  else if (Kind == Message::Decided)
    Of.decided(Rest.drop_front(3), {StepResult::Ending(Rest[0] - '0'),
                                    Rest[1] == '1', Rest[2] == '1'});
  else if (Kind == Message::LivenessOnly)
    Result.Targets[All.Functions[Function].Target].LivenessOnly.emplace(Rest);
  else if (Kind == Message::WantsRun)
    Unrun[Function].emplace(Rest);
  else
    finish(Function);
}

/// Whatever goes wrong in this second go, what the first has found stands.
void Supervisor::checkAgainToRun() {
  for (const auto &[Function, Passes] : std::exchange(Unrun, {})) {
    if (!Done[Function])
      continue;
    Record First = std::exchange(Records[Function], {});
    std::vector<Problem> Problems = Result.Problems;
    std::optional<Death> D =
        runWorker({.Functions = {Function},
                   .AfterDeath = true,
                   .KeptPasses = {Passes.begin(), Passes.end()}});
    Result.Problems = std::move(Problems);
    if (!D && Records[Function].provesSameAs(First, Passes))
      continue;
    Records[Function] = std::move(First);
    Records[Function].noteUnrun(Passes,
                                D ? "its worker " + describe(*D)
                                  : "alone, the function compiles differently");
  }
}

void Supervisor::finish(unsigned Function) {
  Finished += !Done[Function];
  Done[Function] = true;
}

std::string Supervisor::describe(const Death &D) const {
  if (D.WasCutOff)
    return "was cut off: " + D.Cause;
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
      Repeated[Function] = 0;
    }
  if (!Again.Functions.empty())
    Pending.push_back(std::move(Again));
}

void Supervisor::resumeUnproved(const Death &D) {
  // What the prover has decided stands, a refutation above all.
  Repeated[D.Function] = Records[D.Function].rewindToLastStep();
  Pending.push_back({{D.Function},
                     /*AfterDeath=*/true,
                     "the prover " + describe(D) + " (at " + D.Pass + ")"});
}

void Supervisor::recover(const Share &Work, const Death &D) {
  ArrayRef<unsigned> Functions = Work.Functions;
  const std::string &File = All.Functions.front().File;
  if (D.During == Stage::Loading) {
    Result.Problems.push_back(
        {File, 0, "setting up the passes " + describe(D), D.WasCutOff});
    return;
  }

  const unsigned *Guilty = find(Functions, D.Function);
  if (Guilty == Functions.end() || Done[D.Function]) {
    if (D.WasCutOff) {
      Result.Problems.push_back(
          {File, 0, "regproof's worker " + describe(D), /*IsInternal=*/true});
      return;
    }
    // Halving finds the function that a pass over the whole module dies on.
    size_t Half = Functions.size() / 2;
    if (Half || !Work.AfterDeath) {
      retry(Functions.drop_front(Half), Work.ProofsFail);
      retry(Functions.take_front(Half), Work.ProofsFail);
    } else {
      Death OfOne = D;
      OfOne.Function = Functions.front();
      blame(OfOne);
    }
    return;
  }

  // Where a pipeline has phases, those before are not done either. Apart, they
  // cannot meet the same death again.
  retry({Guilty + 1, Functions.end()});
  retry({Functions.begin(), Guilty});
  if (D.During == Stage::Prover && D.Cause.empty() && Work.ProofsFail.empty())
    resumeUnproved(D);
  else
    blame(D);
}

void Supervisor::admit(const Death &D) {
  const FunctionOrigin &From = All.Functions[D.Function];
  StringRef Part = D.WasCutOff                 ? "worker"
                   : D.During == Stage::Prover ? "prover"
                                               : "judge";
  Result.Problems.push_back(
      {From.File, From.Line,
       formatv("'{0}' was not checked: at {1}, regproof's {2} {3}{4}",
               From.Function, D.Pass, Part, describe(D),
               D.Cause.empty() ? "; raise --timeout" : ""),
       /*IsInternal=*/true});
}

std::optional<Drawing> Supervisor::drawInput(const Death &D) {
  Record Kept = std::exchange(Records[D.Function], {});
  Repeated[D.Function] = 0;
  runWorker(
      {.Functions = {D.Function}, .AfterDeath = true, .DrawBefore = D.Pass});
  return std::exchange(Records[D.Function], std::move(Kept)).lastDrawing();
}

void Supervisor::blame(const Death &D) {
  if (D.isInternal())
    return admit(D);
  Record &Of = Records[D.Function];
  Finding F{.Is = D.Cause.empty() ? Kind::Hang : Kind::Crash,
            .Pass = D.Pass,
            .Cause = D.Frame};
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
    F.Message = "reading the analyses that it has left " + describe(D);
  }
  // The rest of LLVM's message may name a register or an address.
  F.Rule = StringRef(D.Cause).take_until(
      [](char C) { return isDigit(C) || C == '%' || C == '$'; });
  Of.found(std::move(F));
  if (All.Proves(D.Pass))
    Of.decided(D.Pass, {StepResult::Unknown});
  finish(D.Function);
}

Report supervise(const Batch &All, std::vector<unsigned> Functions,
                 double Timeout, std::atomic<unsigned> &Finished) {
  return Supervisor(All, Timeout, Finished).run(std::move(Functions));
}

} // namespace regproof::harness
