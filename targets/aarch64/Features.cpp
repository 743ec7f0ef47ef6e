// Which subtargets have which opcodes. The rows are all that an opcode needs if
// it has an exact meaning or is a jump or spill. Of any other they tell only a
// part.

#include "targets/aarch64/AArch64.h"
#include "targets/generic/Checks.h"
#include "targets/generic/Regions.h"
#include "llvm/Support/CommandLine.h"

using namespace llvm;

namespace regproof::targets::aarch64 {

constexpr StringLiteral Neon = "+neon", Scalable = "+sve";

constexpr FeatureRow Rows[] = {
    {"FMOV* LDR[BHSDQ]ui STR[BHSDQ]ui LDR[BHSDQ]ro? STR[BHSDQ]ro? LDUR[BHSDQ]i "
     "STUR[BHSDQ]i LDP[SDQ][ip]* STP[SDQ][ip]* [LS][DT]R[BHSDQ]p* FCSEL* FCMP* "
     "FCCMP*",
     "+fp-armv8"},
    {"RETAA", "+pauth"},
    {"FMOVHr FCSELH*", "+fullfp16"},
    {"*v8i8* *v16i8* *v[48]i16* *v[24][if]32* *v2[if]64* ADDv1i64 SUBv1i64 "
     "MOVID MOVIv* "
     "LD[1-4]*v[1248]* ST[1-4]*v[1248]*",
     Neon},
    {"*_Z[ZXP]* *_P[XP]*", Scalable},
};

/// The jumps and spills, which passes add though they have no exact meaning.
constexpr StringLiteral Added = "B LDR_[ZP]*XI* STR_[ZP]*XI*";

/// Whether a flag of LLVM's own is set.
static bool isForced(StringRef Option) {
  const auto *Flag = static_cast<const cl::opt<bool> *>(
      cl::getRegisteredOptions().lookup(Option));
  return Flag && *Flag;
}

/// In streaming mode there is no NEON, and SME brings most of SVE.
bool AArch64Description::provides(const MachineFunction &MF,
                                  StringRef Need) const {
  auto Has = [&](StringRef Feature) {
    return Description::provides(MF, Feature);
  };
  if (Need != Neon && Need != Scalable)
    return Has(Need);
  const Function &F = MF.getFunction();
  bool Streams = F.hasFnAttribute("aarch64_pstate_sm_enabled") ||
                 F.hasFnAttribute("aarch64_pstate_sm_body") ||
                 isForced("force-streaming");
  if (Need == Scalable)
    return Has(Scalable) || (Streams && Has("+sme"));
  bool MayStream = Streams ||
                   F.hasFnAttribute("aarch64_pstate_sm_compatible") ||
                   isForced("force-streaming-compatible");
  return Has(Neon) && (!MayStream || Has("+sme-fa64"));
}

/// LLVM copies NEON's tuples with NEON, even in streaming mode.
bool AArch64Description::copiesTuples(const MachineFunction &MF,
                                      unsigned Width) const {
  return provides(MF, Width > 128 ? Scalable : Neon);
}

constexpr LegalityRule NeonWhileStreaming{
    "streaming-mode", Policy::Illegal,
    "a NEON instruction stands where streaming mode is on"};

/// A function that does not stream enters the mode around a call of one that
/// does.
static void checkStreamingRegions(Inspection &In) {
  if (!In.Target.provides(In.MF, Neon) ||
      In.Target.provides(In.MF, "+sme-fa64"))
    return;
  auto EdgeOf = [&](const MachineInstr &MI) {
    // The operands are the fields of SVCR, with the mode lowest, and their
    // value.
    if (!is_contained(In.factsOf(MI).FunctionChecks, checkStreamingRegions) ||
        MI.getNumOperands() < 2 || !MI.getOperand(0).isImm() ||
        !MI.getOperand(1).isImm() || !(MI.getOperand(0).getImm() & 1))
      return RegionEdge::None;
    return MI.getOperand(1).getImm() ? RegionEdge::Opens : RegionEdge::Closes;
  };
  for (const MachineInstr *MI : findEnclosed(In.MF, EdgeOf))
    if (is_contained(In.factsOf(*MI).Needs, Neon))
      In.raise({NeonWhileStreaming, MI});
}

/// To sign with the program counter, the epilogue overwrites `$x16`.
bool AArch64Description::mayMoveFrameCode(const MachineBasicBlock &MBB) const {
  return !MBB.getParent()->getFunction().hasFnAttribute(
      "branch-protection-pauth-lr");
}

void describeNeeds(StringRef Name, OpcodeFacts &Facts) {
  Facts.addNeeds(Name, Rows);
  Facts.NeedsAreKnown = Facts.Exact || matches(Name, Added);
  if (Name == "MSRpstatesvcrImm1")
    Facts.FunctionChecks.push_back(checkStreamingRegions);
}

} // namespace regproof::targets::aarch64
