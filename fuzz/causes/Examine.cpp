#include "fuzz/causes/Examine.h"
#include "fuzz/causes/Root.h"
#include "fuzz/generate/Exotic.h"
#include "harness/input/LLVMOptions.h"
#include "harness/input/Load.h"
#include "triage/reduce/Reducer.h"

using namespace llvm;
using namespace regproof::harness;

namespace regproof::fuzz {

Expected<reports::Report> checkFile(const Source &File,
                                    const CheckOptions &Base) {
  Recipe How = recipeIn(File.Bytes);
  ScopedOptions Set(How.Options);
  CheckOptions Check = optionsFor(How, Base);
  append_range(Check.Spelled, How.arguments());
  Expected<LoadedModule> Loaded = loadModule(File, Check.Machine);
  if (!Loaded)
    return Loaded.takeError();
  reports::Report All = checkLoaded(*Loaded, Check);
  reports::Report R{.Targets = All.Targets,
                    .Inputs = {File.Path},
                    .Checked = std::move(All.Checked)};
  if (std::optional<reports::Finding> F = triage::firstErrorOfPass(All))
    R.Findings.push_back(std::move(*F));
  copy_if(All.Problems, std::back_inserter(R.Problems),
          std::mem_fn(&reports::Problem::IsInternal));
  return R;
}

Expected<reports::Report> checkOrRun(const Source &File,
                                     const CheckOptions &Base) {
  CheckOptions Check = Base;
  Check.Judging.Proofs.Confirm = false;
  Expected<reports::Report> R = checkFile(File, Check);
  if (!R || !R->Problems.empty())
    return R;
  // A pass that is demanded is run at the first go.
  std::vector<std::string> &ToRun = Check.Judging.DemandedPasses;
  bool HasError = !R->Findings.empty();
  for (const auto &[Pass, Steps] : R->totals().Proofs)
    if (HasError ? Steps.Refuted && Base.Judging.Proofs.Confirm : Steps.Unknown)
      ToRun.push_back(Pass);
  if (ToRun.empty())
    return R;
  Check.Judging.Proofs.Confirm = true;
  Check.Timeout = std::max(Base.Timeout, RunTimeout);
  R = checkFile(File, Check);
  if (R && !HasError)
    for (reports::Finding &F : R->Findings)
      if (std::string Named = "--pass=" + F.Pass;
          !is_contained(F.Replay, Named))
        F.Replay.push_back(Named);
  return R;
}

Appraisal appraise(const Source &Reduced, const Recipe &How,
                   const reports::Finding &F, const targets::Dialect &Target) {
  bool IsWrongCode = F.Is == reports::Kind::Miscompile;
  if (Reduced.Is != Source::MIR)
    return {IsWrongCode           ? WrongCodeFromIR
            : triage::stopsLlc(F) ? CrashFromIR
                                  : OtherFromIR,
            rootInIR(F)};
  LoadedModule Loaded = cantFail(loadModule(Reduced, {}));
  auto Named =
      std::ranges::find(Loaded.Functions, F.Function, &LoadedFunction::Name);
  MachineFunction &MF = Loaded.machineFunction(
      Named == Loaded.Functions.end() ? Loaded.Functions.front() : *Named);
  std::string Exotic = whatIsExotic(MF, How, Target);
  return {!Exotic.empty() ? NeedsExotic
          : IsWrongCode   ? WrongCodeInMir
                          : OtherInMir,
          rootInMir(MF, F), Exotic};
}

} // namespace regproof::fuzz
