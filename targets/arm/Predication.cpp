// IT and VPT predicate whatever comes next, so that must agree with them.

#include "targets/arm/ARM.h"
#include "targets/generic/Checks.h"

using namespace llvm;

namespace regproof::targets::arm {

constexpr LegalityRule WrongPredicate{
    "misencoded", Policy::Misencoded,
    "an instruction does not run under the condition that its operands give"};
constexpr LegalityRule HiddenFlags{"misencoded", Policy::Misencoded,
                                   "outside an IT block, a narrow instruction "
                                   "sets the flags without saying so"};
constexpr LegalityRule UnreadHiddenFlags{"misencoded", Policy::Doubtful,
                                         HiddenFlags.Clause};
constexpr LegalityRule FeignedFlags{
    "misencoded", Policy::Misencoded,
    "under a predicate, a narrow instruction does not set the flags, though it "
    "says so"};
constexpr LegalityRule LostBlocks{"sequence-changed", Policy::Kept,
                                  "the function has lost its IT or VPT blocks",
                                  true};
constexpr LegalityRule EarlyBlocks{
    "sequence-changed", Policy::Doubtful,
    "an IT or VPT block is formed before registers are allocated", true};
constexpr LegalityRule InvertedMask{
    "misencoded", Policy::Untrue,
    "an else in a VPT block inverts the predicate, which may be read later"};

/// ARM's condition code for "always", and the numbers of MVE's predicates.
constexpr int64_t Always = 14, VectorThen = 16, VectorElse = 17;

static bool deniesFlags(const MachineInstr &MI) {
  return any_of(zip(MI.getDesc().operands(), MI.operands()), [](auto Both) {
    auto &[Info, MO] = Both;
    return Info.isOptionalDef() && MO.isReg() && !MO.getReg();
  });
}

/// The condition under which \p MI says that it runs.
static int64_t predicateOf(const Inspection &In, const MachineInstr &MI) {
  if (In.factsOf(MI).Traits & IsVector)
    for (auto [Code, Mask] :
         zip(MI.explicit_operands(), drop_begin(MI.explicit_operands())))
      if (MCRegister R = In.physical(Mask);
          R && Code.isImm() && Code.getImm() &&
          In.TRI.getName(R) == StringRef("VPR"))
        return Code.getImm() == 1 ? VectorThen : VectorElse;
  int At = MI.findFirstPredOperandIdx();
  return At >= 0 && unsigned(At) < MI.getNumOperands() &&
                 MI.getOperand(At).isImm()
             ? MI.getOperand(At).getImm()
             : Always;
}

/// The conditions that \p MI imposes on what follows, the last one first.
static SmallVector<int64_t, 4> blockOpenedBy(const MachineInstr &MI,
                                             unsigned Traits) {
  bool IsIT = Traits & OpensIT;
  if (!(Traits & (OpensIT | OpensVPT)) || MI.getNumOperands() <= IsIT ||
      !MI.getOperand(0).isImm() || !MI.getOperand(IsIT).isImm())
    return {};
  int64_t First = IsIT ? MI.getOperand(0).getImm() : VectorThen;
  SmallVector<int64_t, 4> Conditions{First};
  // Each bit above the lowest that is set says "else".
  for (uint64_t Mask = MI.getOperand(IsIT).getImm(); Mask & 7; Mask <<= 1)
    Conditions.insert(Conditions.begin(), First ^ int64_t(Mask >> 3 & 1));
  return Conditions;
}

/// While \p Else runs, the predicate's register holds the inverse of what the
/// model has there. Whatever \p Else writes to it, a later then inverts.
static void checkInvertedMask(Inspection &In, const MachineInstr &Else,
                              bool EndsBlock) {
  const auto *Mask = find_if(Else.explicit_uses(), [&](auto &MO) {
    MCRegister R = In.physical(MO);
    return R && In.TRI.getName(R) == StringRef("VPR");
  });
  if (Mask == Else.explicit_uses().end())
    return;
  MCRegister R = In.physical(*Mask);
  const MachineBasicBlock &MBB = *Else.getParent();
  bool Writes = Else.definesRegister(R, &In.TRI);
  if (Writes && !EndsBlock)
    In.raise({InvertedMask, &Else});
  if (Writes || !EndsBlock)
    return;
  for (const MachineInstr &MI :
       make_range(std::next(Else.getIterator()), MBB.instr_end()))
    if (MI.isBundle() || MI.isDebugInstr())
      continue;
    else if (MI.readsRegister(R, &In.TRI))
      return In.raise({InvertedMask, &Else});
    else if (MI.modifiesRegister(R, &In.TRI))
      return;
  if (any_of(MBB.successors(), [&](const MachineBasicBlock *Succ) {
        return !In.MRI.tracksLiveness() || Succ->isLiveIn(R);
      }))
    In.raise({InvertedMask, &Else});
}

static void checkBlocks(Inspection &In) {
  // For IT and for VPT: whether the pass that forms such blocks has run, and
  // the predicated instructions outside them.
  std::array<bool, 2> HasBlocks{};
  std::array<SmallVector<const MachineInstr *>, 2> Strays;
  for (const MachineBasicBlock &MBB : In.MF) {
    SmallVector<int64_t, 4> Pending;
    for (const MachineInstr &MI : MBB.instrs()) {
      if (MI.isMetaInstruction() || MI.isBundle())
        continue;
      unsigned Traits = In.factsOf(MI).Traits;
      int64_t Predicate = predicateOf(In, MI);
      // Without a set bit, its mask makes it a hint.
      if (unsigned At = (Traits & OpensIT) != 0;
          (Traits & (OpensIT | OpensVPT)) && MI.getOperand(At).isImm() &&
          !(MI.getOperand(At).getImm() & 15))
        In.raise({WrongPredicate, &MI});
      if ((Predicate != Always || !Pending.empty()) &&
          (Traits & SetsFlagsOutsideIT) && !deniesFlags(MI) &&
          !MI.getOperand(1).isDead())
        In.raise({FeignedFlags, &MI});
      if (!Pending.empty()) {
        // Only the last may leave, and not by a condition of its own.
        const MCInstrDesc &Desc = MI.getDesc();
        bool Leaves = Desc.isBranch() || Desc.isCall() || Desc.isReturn();
        // A select or a long constant is no one instruction.
        bool Expands =
            Desc.isPseudo() && !Leaves &&
            (In.factsOf(MI).ChoosesByPredicate || Desc.getSize() > 4);
        // What takes no condition is barred even from a block of "always".
        bool IsBarred = Predicate == Always && !Desc.isPredicable();
        if (Pending.pop_back_val() != Predicate || Expands || IsBarred ||
            (Traits & (OpensIT | OpensVPT)) ||
            (Leaves && (!Pending.empty() || Desc.isConditionalBranch())))
          In.raise({WrongPredicate, &MI});
        if (Predicate == VectorElse)
          checkInvertedMask(In, MI, Pending.empty());
        continue;
      }
      Pending = blockOpenedBy(MI, Traits);
      if (!Pending.empty())
        HasBlocks[Pending.back() == VectorThen] = true;
      else if (Predicate != Always && !(Traits & IsSelfPredicated))
        Strays[Predicate >= VectorThen].push_back(&MI);
      else if (Predicate == Always && (Traits & SetsFlagsOutsideIT) &&
               deniesFlags(MI))
        In.raise(
            {mayReadFlags(In, MI, [](const MachineInstr &) { return true; })
                 ? HiddenFlags
                 : UnreadHiddenFlags,
             &MI});
    }
    if (!Pending.empty())
      In.raise({WrongPredicate, &MBB.instr_back()});
  }
  for (unsigned Kind : seq(2U)) {
    if (!HasBlocks[Kind])
      continue;
    In.raise({LostBlocks, nullptr, Kind});
    if (!In.MF.getProperties().hasProperty(
            MachineFunctionProperties::Property::NoVRegs))
      In.raise({EarlyBlocks, nullptr, Kind});
    for (const MachineInstr *MI : Strays[Kind])
      In.raise({WrongPredicate, MI});
  }
}

/// Whether a compare of lanes of this \p Kind has an encoding for \p Code.
static bool hasCondition(char Kind, int64_t Code) {
  bool IsEquality = Code == 0 || Code == 1, IsSigned = Code >= 10 && Code <= 13;
  return Kind == 'u' ? Code == 2 || Code == 8
                     : (IsEquality && Kind != 's') || (IsSigned && Kind != 'i');
}

/// A VPT is a compare that also opens a block.
void addVectorCompares(MeaningTable &T) {
  for (char Kind : {'i', 'u', 's', 'f'})
    for (unsigned W : {8, 16, 32})
      for (StringRef Form : {"", "r"}) {
        std::string Type = formatv("{0}{1}{2}", Kind, W, Form);
        T.add(formatv("MVE_VCMP{0} MVE_VPTv{1}{0}", Type, 128 / W),
              [=](SymbolicInstr &I) {
                bool Opens = I.isImm(0);
                if (!hasCondition(Kind, I.imm(3)) ||
                    (Kind == 'f' && I.function().getFunction().hasFnAttribute(
                                        Attribute::StrictFP)) ||
                    !(Opens || (I.isZero(4) && I.isZero(5))))
                  return false;
                Bits Mask =
                    I.opaque("compare " + Type + " " + Twine(I.imm(3)),
                             {I.in(1, 128), I.in(2, I.width(2))},
                             Opens ? I.control("VPR").Width : I.width(0));
                if (Opens)
                  I.setControl("VPR", Mask);
                else
                  I.out(0, Mask);
                return true;
              });
      }
}

void describePredication(StringRef Name, const MCInstrDesc &Desc,
                         OpcodeFacts &Facts) {
  if (matches(Name, "MVE_* CDE_VCX*_vec"))
    Facts.Traits |= IsVector;
  if (Name == "t2IT")
    Facts.Traits |= OpensIT;
  Facts.ChoosesByPredicate = matches(Name, "*M[OV][VN]CC* VMOV?cc");
  Facts.OpensBlock = matches(Name, "t2IT MVE_VPST");
  Facts.IsPrefix = Name.starts_with("MVE_VPT");
  if (matches(Name, "MVE_VPT* MVE_VPST"))
    Facts.Traits |= OpensVPT;
  if (Name.ends_with("Bcc") || Facts.ChoosesByPredicate)
    Facts.Traits |= IsSelfPredicated;
  if (matches(Name, "t* !t2*") && !Desc.isPseudo() && Desc.hasOptionalDef())
    Facts.Traits |= SetsFlagsOutsideIT;
  if (Facts.Traits & (OpensIT | OpensVPT | SetsFlagsOutsideIT))
    Facts.FunctionChecks.push_back(checkBlocks);
}

} // namespace regproof::targets::arm
