#include "fuzz/causes/Root.h"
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
       return any_of(MI.all_defs(), std::mem_fn(&MachineOperand::getSubReg));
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

RootCause rootInMir(MachineFunction &Reduced, const reports::Finding &F) {
  const TargetInstrInfo &TII = *Reduced.getSubtarget().getInstrInfo();
  const Ingredient *Rarest = std::end(Ingredients);
  std::set<StringRef> Had;
  std::vector<std::string> Computations;
  for (const MachineBasicBlock &MBB : Reduced)
    for (const MachineInstr &MI : MBB.instrs()) {
      Rarest = std::find_if(Ingredients, Rarest, [&](const Ingredient &Each) {
        return Each.IsIn(MI);
      });
      StringRef Name = TII.getName(MI.getOpcode());
      if (Had.insert(Name).second && isTargetSpecificOpcode(MI.getOpcode()) &&
          !MI.isTerminator() && !MI.isCall() && !MI.mayLoadOrStore())
        Computations.push_back(Name.str());
    }

  std::string Does = transformationOf(F, Had);
  if (Rarest != std::end(Ingredients))
    return {F.Pass + "; " + Rarest->Name.str() + Does,
            triage::Traits().set(Rarest->Needs).set(Rarest->OrNeeds)};
  // With nothing else to go by, each way of failing is taken for a bug.
  if (Does.empty())
    Does = "; " + (F.isDeath() ? name(F.Is).str() + " " + F.Cause
                   : F.Is == reports::Kind::Miscompile ? name(F.Is).str()
                                                       : F.Rule);
  return {F.Pass + Does, {}, std::move(Computations)};
}

RootCause rootInIR(const reports::Finding &F) {
  return {join_items("; ", F.Pass, F.Rule, F.Cause)};
}

} // namespace regproof::fuzz
