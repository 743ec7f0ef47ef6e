#include "prover/lower/Instructions.h"
#include "compat/Facts.h"
#include "prover/lower/Exits.h"
#include "prover/lower/Meanings.h"
#include "prover/lower/Moves.h"
#include "prover/lower/Positions.h"
#include "prover/lower/Predicates.h"
#include "prover/lower/Spills.h"
#include "prover/lower/Uninterpreted.h"

using namespace llvm;

namespace regproof::prover {

/// The flags that say how an instruction is placed or printed, and promise
/// nothing of its values.
constexpr uint32_t PlacementFlags =
    MachineInstr::FrameSetup | MachineInstr::FrameDestroy |
    MachineInstr::BundledPred | MachineInstr::BundledSucc |
    MachineInstr::NoMerge | MachineInstr::Unpredictable |
    MachineInstr::NoConvergent | compat::splitCopyFlag();

/// A pass that merges a sum into an access keeps the flags of both.
static bool ignoresWrapping(const Operands &I) {
  return I.facts().IgnoresWrapping ||
         (I.MI.mayLoadOrStore() && !I.facts().Unfolded);
}

static uint32_t promisesOf(const Operands &I) {
  constexpr uint32_t WrapFlags = MachineInstr::NoUWrap | MachineInstr::NoSWrap;
  uint32_t Flags =
      I.MI.getFlags() & ~PlacementFlags & ~(ignoresWrapping(I) ? WrapFlags : 0);
  uint32_t Promises = (Flags & ~WrapFlags) * FirstOtherPromise;
  if (Flags & MachineInstr::NoUWrap)
    Promises |= NoUnsignedWrap;
  if (Flags & MachineInstr::NoSWrap)
    Promises |= NoSignedWrap;
  if (Flags & WrapFlags)
    Promises |= I.facts().Subtracts ? OfDifference : OfSum;
  return Promises;
}

/// A shift only moves bits, and leaves no node to carry what it promises. This
/// one does, and has the checker ask whether Before promised the same.
static void addPromise(Operands &I, NodeId First) {
  const Graph &Terms = I.C.Out.terms();
  uint32_t Flags =
      I.MI.getFlags() &
      (MachineInstr::NoUWrap | MachineInstr::NoSWrap | MachineInstr::IsExact);
  if (!Flags || ignoresWrapping(I))
    return;
  auto Made = seq(First, Terms.size());
  if (auto Result = find_if(reverse(Made),
                            [&](NodeId N) {
                              return isExact(Terms[N].Kind) &&
                                     Terms[N].ownPromises();
                            });
      Result != reverse(Made).end()) {
    // A later pass may read the flags in its light, though nothing uses the
    // result.
    if (any_of(I.MI.all_defs(), [&](auto &MO) {
          return MO.getReg() == I.C.Bits.Flags && !MO.isDead();
        }))
      I.C.Out.terms().demandOrigin(*Result);
    return;
  }
  std::string Label = formatv("promise {0} {1}",
                              I.facts().ShiftName.empty()
                                  ? I.C.TII.getName(I.desc().getOpcode())
                                  : I.facts().ShiftName,
                              Flags);
  SmallVector<Value, 2> Inputs;
  for (unsigned At : seq(I.numOperands())) {
    if (At < I.desc().getNumOperands() &&
        (I.desc().operands()[At].isPredicate() ||
         I.desc().operands()[At].isOptionalDef()))
      continue;
    if (I.isImm(At))
      Label += " " + itostr(I.imm(At));
    else if (!I.isDef(At) && !I.isZero(At) &&
             (!I.operand(At) || I.operand(At)->isReg()))
      Inputs.push_back(I.in(At, I.inputWidth(At)));
  }
  if (!Inputs.empty())
    I.C.Out.add({.MayTrap = true, .Payload = internLabel(Label)}, Inputs);
}

static void lowerResults(Operands &I) {
  Builder &Out = I.C.Out;
  NodeId First = Out.terms().size();
  bool MayBeExact = !couldRaiseVisibly(I.MI);
  Out.freezeReads(!movesSpill(I));
  bool IsExact = MayBeExact && lowerExactly(I);
  if (!IsExact && I.C.Floats && I.facts().OnFloatStack)
    return I.C.giveUp("unmodelled",
                      "an x87 instruction may raise an exception");
  if (!IsExact && lowerSpill(I))
    return;

  Out.freezeReads(true);
  if (!IsExact && I.unfold())
    IsExact = MayBeExact && lowerExactly(I);
  if (!IsExact)
    return lowerUninterpreted(I);
  addPromise(I, First);
  if (I.desc().implicit_defs().size() > I.ImplicitResultsSet)
    lowerImplicitResults(I);
}

std::optional<Condition> lowerInstruction(Context &C) {
  Operands I(C);
  const MachineInstr &MI = I.MI;
  if (I.numOperands() < I.desc().getNumOperands()) {
    C.giveUp("malformed-instruction", "an instruction lacks an operand");
    return std::nullopt;
  }
  if (std::optional<unsigned> Code = predicateOf(C, C.Current);
      Code && !MI.getDesc().isBranch() && !C.PredicateHolds) {
    if (!hasEffect(MI))
      I.hidePredicate(testPredicate(I, *Code));
  } else if (Code && C.PredicateHolds) {
    I.hidePredicate(std::nullopt);
  }
  C.Out.promise(promisesOf(I));
  lowerResults(I);

  SmallVector<const MachineOperand *, 2> Notes;
  for (const MachineOperand &MO : MI.operands())
    if (MO.isRegMask() && I.Exit.empty())
      C.Registers.clobber(MO.getRegMask());
    else if (MO.isReg() && MO.isImplicit() && MO.isDef() && MO.getReg() &&
             !is_contained(I.desc().implicit_defs(), MO.getReg().id()))
      Notes.push_back(&MO);
  if (!MI.isCall())
    overwriteImplicitly(C, Notes);
  if (std::optional<unsigned> At = I.facts().SpoiltInput;
      At && I.operand(*At)->isReg()) {
    RegisterParts Parts =
        C.parts(I.operand(*At)->getReg(), I.operand(*At)->getSubReg());
    I.write(nullptr, Parts, C.Registers.unsure(C.Registers.read(Parts)));
  }
  I.commit();
  if (MI.isCall() && !MI.isReturn())
    if (MCRegister R = targets::Description::of(C.MF).wordResult(MI);
        R && MI.definesRegister(R, nullptr))
      C.assumeWord(R);
  if (MI.isInlineAsm())
    C.Registers.forgetLostInCalls();
  if (I.facts().ClobbersFlags)
    C.Registers.forget(C.Bits.parts(C.Bits.Flags));
  lowerPositionAfter(C, C.Current);
  I.commitStores();
  if (!I.Exit.empty())
    lowerExit(I);
  return I.Branch;
}

} // namespace regproof::prover
