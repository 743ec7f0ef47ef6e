// Whether the subtarget has the opcodes and registers that a function names.

#include "prover/legal/Checks.h"
#include "targets/Description.h"
#include "targets/generic/Checks.h"
#include "llvm/CodeGen/TargetInstrInfo.h"

using namespace llvm;

namespace regproof::prover {

constexpr LegalityRule UnknownNeeds{
    "new-opcode", Policy::Doubtful,
    "it is not known whether the subtarget has an opcode that is new", true};
constexpr LegalityRule Unexpandable{
    "new-opcode", Policy::Doubtful,
    "an opcode is new that no later pass may expand", true};

constexpr LegalityRule LatePseudo{"new-opcode", Policy::Doubtful,
                                  "a pseudo-instruction is new, though the "
                                  "pass that expands such may have run",
                                  true, /*LapsesAtLayout=*/true};

/// Once the frame is laid out, copies are expanded and then the target's own
/// pseudo-instructions, in two stages. So each may be added only beside one
/// that is expanded no later.
static void checkExpansion(Inspection &In, const MachineInstr &MI) {
  enum : uint8_t { OfCopies, OfTarget, Last };
  const MCInstrDesc &Desc = MI.getDesc();
  const targets::OpcodeFacts &Facts = In.factsOf(MI);
  if (!In.MF.getFrameInfo().isCalleeSavedInfoValid() ||
      !(MI.isCopyLike() || ((Desc.isPseudo() || Desc.isReturn()) &&
                            Facts.Exact && !Facts.LastsUntilEmission)))
    return;
  unsigned Own =
      MI.isCopyLike() || MI.getOpcode() == TargetOpcode::LOAD_STACK_GUARD
          ? OfCopies
      : Facts.IsExpandedLast ? Last
                             : OfTarget;
  for (unsigned Stage : seq_inclusive<unsigned>(Own, Last))
    In.raise({.Rule = LatePseudo,
              .At = &MI,
              .Key = Stage,
              .IsPrecedent = Stage != Own});
}

static void checkNeeds(Inspection &In, const MachineInstr &MI,
                       ArrayRef<StringRef> Needs) {
  for (StringRef Need : Needs)
    if (!In.Target.provides(In.MF, Need))
      In.raise({targets::MissingFeature, &MI, hash_value(Need), 1, Need});
}

void inspectOpcodeNeeds(Inspection &In, const MachineInstr &MI) {
  const targets::OpcodeFacts &Facts = In.factsOf(MI);
  checkNeeds(In, MI, Facts.Needs);
  checkExpansion(In, MI);
  // Only instruction selection expands such a one.
  if (MI.getDesc().usesCustomInsertionHook() && !Facts.LastsUntilEmission)
    In.raise(
        {Unexpandable, &MI, MI.getOpcode(), 1, In.TII.getName(MI.getOpcode())});
  // Unless a target says otherwise, the register form vouches for the folded
  // one. The other way round, it does only if LLVM unfolds it.
  unsigned Plain = Facts.Unfolded ? Facts.Unfolded->Opcode : MI.getOpcode();
  if (!Facts.NeedsAreKnown && !In.Opcodes[Plain].NeedsAreKnown)
    for (bool IsFolded :
         {true, Facts.Unfolded && !Facts.Unfolded->IsReversible})
      In.raise({UnknownNeeds, &MI, hash_combine(Plain, IsFolded), 1,
                In.TII.getName(MI.getOpcode())});
}

void inspectRegisterNeeds(Inspection &In, const MachineInstr &MI,
                          MCRegister R) {
  checkNeeds(In, MI, In.Registers.needs(R));
  if (In.Registers.isUnmodelled(R))
    In.raise({targets::NotModelled, &MI, R.id(), 1, In.TRI.getName(R)});
}

} // namespace regproof::prover
