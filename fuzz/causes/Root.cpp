#include "fuzz/causes/Root.h"
#include "harness/passes/Table.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"

using namespace llvm;
namespace trait = regproof::triage::trait;

namespace regproof::fuzz {

namespace {

/// Something unusual in a function.
struct Ingredient {
  StringLiteral Name;
  /// The traits that bring it about.
  trait::Id Needs, OrNeeds;
  bool (*IsIn)(const MachineInstr &);
};

} // namespace

static bool readsUndef(const MachineInstr &MI) {
  return any_of(MI.all_uses(), std::mem_fn(&MachineOperand::isUndef));
}

/// The rarest first. A pass has separate code for most of these.
constexpr Ingredient Ingredients[] = {
    {"debug value", trait::DebugValue, trait::DebugValue,
     [](const MachineInstr &MI) { return MI.isDebugInstr(); }},
    {"bundle", trait::Bundle, trait::Bundle,
     [](const MachineInstr &MI) { return MI.isBundle(); }},
    {"predication", trait::Predicated, trait::Predicated,
     [](const MachineInstr &MI) {
       return !MI.isTerminator() &&
              MI.getMF()->getSubtarget().getInstrInfo()->isPredicated(MI);
     }},
    {"early clobber", trait::EarlyClobber, trait::EarlyClobber,
     [](const MachineInstr &MI) {
       return any_of(MI.all_defs(), [](const MachineOperand &Def) {
         return Def.isEarlyClobber() && !Def.isImplicit();
       });
     }},
    {"IMPLICIT_DEF of a sub-register", trait::ImplicitDef, trait::Undef,
     [](const MachineInstr &MI) {
       return MI.isImplicitDef() && MI.getOperand(0).getSubReg();
     }},
    {"identity copy", trait::SubRegister, trait::Tuple,
     [](const MachineInstr &MI) {
       return MI.isIdentityCopy() && !readsUndef(MI);
     }},
    {"copy of undef", trait::Undef, trait::ImplicitDef,
     [](const MachineInstr &MI) { return MI.isTransient() && readsUndef(MI); }},
    {"IMPLICIT_DEF", trait::ImplicitDef, trait::Undef,
     [](const MachineInstr &MI) { return MI.isImplicitDef(); }},
    {"read of undef", trait::Undef, trait::ImplicitDef, readsUndef},
    {"landing pad", trait::LandingPad, trait::LandingPad,
     [](const MachineInstr &MI) {
       return MI.getParent()->hasEHPadSuccessor();
     }},
    {"def of a sub-register", trait::PartialDef, trait::PartialDef,
     [](const MachineInstr &MI) {
       return MI.isInsertSubreg() ||
              any_of(MI.all_defs(), std::mem_fn(&MachineOperand::getSubReg));
     }}};

static StringRef opcodeIn(const std::optional<reports::Excerpt> &Line) {
  if (Line)
    for (StringRef Word : split(Line->Text, ' '))
      if (!Word.empty() && isAlpha(Word.front()) && any_of(Word, isUpper))
        return Word;
  return "";
}

/// What the pass made near the fault, besides copies, spills and branches. \p
/// Had are the opcodes of its input.
static std::string transformationOf(const reports::Finding &F,
                                    const std::set<StringRef> &Had) {
  std::set<std::string> Made;
  for (const reports::LineChange &C : F.Changes)
    if (StringRef New = opcodeIn(C.After);
        !New.empty() && New != opcodeIn(C.Before) && !isBookkeeping(New) &&
        !StringRef(C.After->Text).contains("%stack.") &&
        !StringRef(C.After->Text).contains("%bb."))
      Made.insert(Had.contains(New) ? "; repeats an instruction"
                                    : "; makes " + familyOf(New).str());
  return join(Made, "");
}

/// The basic allocator is the greedy one's spiller and matrix alone.
static std::string codeOf(StringRef Pass) {
  auto FirstOf = [](StringRef Run) { return Run.split(',').first; };
  return (Pass == FirstOf(harness::AllocationRuns[2])
              ? FirstOf(harness::AllocationRuns[0])
              : Pass)
      .str();
}

/// The coalescer and the allocators keep liveness right in many places, with
/// separate code for each way in which a value may be undefined.
static bool isIntricate(StringRef Pass) {
  return Pass.ends_with("-coalescer") ||
         any_of(harness::AllocationRuns,
                [&](StringRef Run) { return Run.split(',').first == Pass; });
}

/// Such a complaint names its cause, whatever else the function has.
static bool isAboutForm(const reports::Finding &F) {
  return F.Is == reports::Kind::Verifier &&
         (StringRef(F.Rule).contains("no dead flag") ||
          none_of(
              ArrayRef<StringRef>{"live", "def", "range", "kill", "value n"},
              [&](StringRef Word) {
                return StringRef(F.Rule).contains_insensitive(Word);
              }));
}

/// Any other pass mends liveness in one place, and so does each pass the flags
/// and live-in lists of physical registers.
static std::optional<RootCause> staleLiveness(const reports::Finding &F) {
  using reports::Kind;
  StringRef Rule = F.Rule;
  bool IsAboutText = is_contained(
      {Kind::KillFlag, Kind::DeadFlag, Kind::LiveIn, Kind::UndefinedRead},
      F.Is);
  bool IsPhysical = (IsAboutText && !Rule.starts_with("virtual")) ||
                    Rule.contains("undefined physical register");
  bool IsAboutLiveness = IsAboutText || F.Is == Kind::Interval ||
                         (F.Is == Kind::Verifier && !isAboutForm(F));
  if (!IsPhysical && (!IsAboutLiveness || isIntricate(F.Pass)))
    return std::nullopt;
  // A pass that has changed nothing has only asked for the intervals.
  bool IsOfAnalysis = !IsPhysical && !F.ChangedLines;
  return RootCause{(IsOfAnalysis ? "liveintervals" : codeOf(F.Pass)) +
                   "; stale liveness"};
}

RootCause rootInMir(MachineFunction &Reduced, const reports::Finding &F) {
  if (std::optional<RootCause> Stale = staleLiveness(F))
    return *Stale;
  const TargetInstrInfo &TII = *Reduced.getSubtarget().getInstrInfo();
  const Ingredient *Rarest = std::end(Ingredients);
  bool HasUndefined = false;
  std::set<StringRef> Had;
  std::vector<std::string> Computations;
  for (const MachineBasicBlock &MBB : Reduced)
    for (const MachineInstr &MI : MBB.instrs()) {
      Rarest = std::find_if(Ingredients, Rarest, [&](const Ingredient &Each) {
        return Each.IsIn(MI);
      });
      HasUndefined |= MI.isImplicitDef() || readsUndef(MI);
      StringRef Name = TII.getName(MI.getOpcode());
      if (Had.insert(Name).second && isTargetSpecificOpcode(MI.getOpcode()) &&
          !MI.isTerminator() && !MI.isCall() && !MI.mayLoadOrStore())
        Computations.push_back(Name.str());
    }

  std::string Code = codeOf(F.Pass), Does = transformationOf(F, Had);
  if (isAboutForm(F))
    return {Code + "; " + F.Rule};
  if (HasUndefined && !isIntricate(F.Pass))
    return {Code + "; undefined value",
            triage::Traits().set(trait::Undef).set(trait::ImplicitDef)};
  if (Rarest != std::end(Ingredients))
    return {Code + "; " + Rarest->Name.str() + Does,
            triage::Traits().set(Rarest->Needs).set(Rarest->OrNeeds)};
  // With nothing else to go by, each way of failing is taken for a bug.
  if (Does.empty())
    Does = "; " + (F.isDeath() ? name(F.Is).str() + " " + F.Cause
                   : F.Is == reports::Kind::Miscompile ? name(F.Is).str()
                                                       : F.Rule);
  return {Code + Does, {}, std::move(Computations)};
}

RootCause rootInIR(const reports::Finding &F) {
  if (std::optional<RootCause> Stale = staleLiveness(F))
    return *Stale;
  // Which instructions a wrong value passes through is chance.
  return {codeOf(F.Pass) + "; " + (F.isDeath() ? F.Cause : F.Rule)};
}

} // namespace regproof::fuzz
