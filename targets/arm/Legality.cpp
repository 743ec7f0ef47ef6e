// Which checks of legality apply to which of ARM's opcodes.

#include "targets/arm/ARM.h"
#include "targets/generic/Checks.h"
#include "targets/generic/Landings.h"
#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;

namespace regproof::targets::arm {

constexpr LegalityRule HiddenCondition{
    "operand-kind", Policy::Doubtful,
    "a predicated instruction does not say what it is predicated on"};
constexpr LegalityRule HiddenInput{
    "operand-kind", Policy::Doubtful,
    "a predicated instruction does not say that it may keep its result"};
constexpr LegalityRule NotPredicable{
    "misencoded", Policy::Doubtful,
    "an instruction has a condition for which its encoding may have no room",
    true};
constexpr LegalityRule StackAsData{"operand-class", Policy::Doubtful,
                                   "the stack pointer stands where its number "
                                   "is reserved, or means something else"};
constexpr LegalityRule NewConstant{
    "bad-immediate", Policy::Doubtful,
    "it is not known whether a constant can be expanded", true};
constexpr LegalityRule SignedTailCall{
    "tail-call-register", Policy::Doubtful,
    "a tail call may go through $r12, which the epilogue overwrites"};
constexpr LegalityRule EarlyJump{
    "new-opcode", Policy::Doubtful,
    "a tail call is expanded, but the frame is yet to be laid out", true};
constexpr LegalityRule SquareInPlace{
    "operand-class", Policy::Doubtful,
    "before Armv6, a multiply with one register for all is unpredictable"};
constexpr LegalityRule HalvesApart{
    "broken-sequence", Policy::Illegal,
    "the halves of an address do not stand side by side"};

constexpr int64_t Always = 14;

/// Whether the register of \p Def may hold a value as \p MI starts, by the
/// flags and lists that later passes go by.
static bool mayBeLive(const Inspection &In, const MachineInstr &MI,
                      const MachineOperand &Def) {
  if (!Def.getReg().isPhysical() || !In.MRI.tracksLiveness() ||
      In.MRI.isReserved(Def.getReg()))
    return true;
  Register R = Def.getReg();
  // A bundle's header sums up what its members do, the later ones too.
  for (const MachineInstr *Earlier = MI.getPrevNode(); Earlier;
       Earlier = Earlier->getPrevNode()) {
    if (Earlier->isBundle() || Earlier->isDebugInstr())
      continue;
    bool Ends = false;
    for (const MachineOperand &MO : Earlier->operands())
      if (MO.isRegMask())
        Ends |= MO.clobbersPhysReg(R);
      else if (!MO.isReg() || !MO.getReg().isPhysical() ||
               !In.TRI.regsOverlap(MO.getReg(), R))
        continue;
      else if (MO.isDef() && !MO.isDead())
        return true;
      else if (MO.isDef() || MO.isKill())
        Ends |= In.TRI.isSubRegisterEq(MO.getReg(), R);
    if (Ends)
      return false;
  }
  return any_of(MI.getParent()->liveins(), [&](auto &Live) {
    return In.TRI.regsOverlap(Live.PhysReg, R);
  });
}

/// No instruction has a condition past "always", and Thumb's conditional branch
/// lacks that one too.
template <int64_t Last>
static void checkCondition(Inspection &In, const MachineInstr &MI) {
  const MachineOperand &Code = MI.getOperand(MI.findFirstPredOperandIdx());
  if (Code.isImm() && uint64_t(Code.getImm()) > Last)
    In.raise({BadImmediate, &MI, uint64_t(Code.getImm())});
  unsigned Next = Code.getOperandNo() + 1;
  if (Code.isImm() && Code.getImm() != Always && Next < MI.getNumOperands() &&
      MI.getOperand(Next).isReg() && !MI.getOperand(Next).getReg())
    In.raise({HiddenCondition, &MI});
  if (!Code.isImm() || Code.getImm() == Always)
    return;
  if (!(In.factsOf(MI).Traits & IsSelfPredicated) &&
      (!In.TII.isPredicable(MI) || (In.Target.provides(In.MF, "+thumb-mode") &&
                                    !In.Target.provides(In.MF, "+thumb2"))))
    In.raise({NotPredicable, &MI, MI.getOpcode()});
  // Otherwise a later pass takes the old value to be dead.
  for (const MachineOperand &Def : MI.explicit_operands())
    if (Def.isReg() && Def.isDef() && !Def.isTied() && In.physical(Def) &&
        Def.getReg() != In.TRI.getProgramCounter() &&
        none_of(MI.all_uses(), [&](const MachineOperand &Use) {
          return !Use.isUndef() && In.overlap(Def, Use);
        }))
      if (mayBeLive(In, MI, Def))
        In.raise({HiddenInput, &MI});
}

static void checkVectorTransfer(Inspection &In, const MachineInstr &MI) {
  MCRegister To = In.physical(MI.getOperand(0));
  if (MI.isCopy() && (!To || In.Registers.parts(To).empty() ||
                      In.Registers.parts(To)[0].In == Bank::General))
    return;
  for (const MachineOperand &MO : MI.explicit_uses())
    if (MCRegister R = In.physical(MO);
        R && In.TRI.getName(R) == StringRef("SP") &&
        In.Target.provides(In.MF, "+thumb-mode"))
      In.raise({StackAsData, &MI});
}

/// In any other place than that of a base, the number of `$sp` may be reserved,
/// or stand for a fixed step.
static void checkStackOperands(Inspection &In, const MachineInstr &MI) {
  bool IsBase = In.TII.getName(MI.getOpcode()).starts_with("V");
  for (const MachineOperand &MO : MI.explicit_uses()) {
    if (!MO.isReg() || !MO.getReg() || MO.isDef())
      continue;
    MCRegister R = In.physical(MO);
    if (R && (In.Registers.parts(R).empty() ||
              In.Registers.parts(R)[0].In != Bank::General))
      continue;
    if (!std::exchange(IsBase, false) && R &&
        In.TRI.getName(R) == StringRef("SP"))
      In.raise({StackAsData, &MI});
  }
}

/// MVE's predicate is a code, a mask and a register for the count of lanes.
static void checkVectorPredicate(Inspection &In, const MachineInstr &MI) {
  auto IsAbsent = [](const MachineOperand &MO) {
    return MO.isReg() && !MO.getReg();
  };
  auto Operands = MI.explicit_operands();
  for (auto [Code, Mask, Count] :
       zip(Operands, drop_begin(Operands), drop_begin(Operands, 2)))
    if (Code.isImm() && Code.getImm() && IsAbsent(Mask) && Count.isReg())
      In.raise({HiddenCondition, &MI});
}

/// Without MOVW, only some constants can be expanded.
static void checkWideConstant(Inspection &In, const MachineInstr &MI) {
  const MachineOperand &Constant = MI.getOperand(1 + MI.getOperand(0).isTied());
  if (Constant.isImm() && !In.Target.provides(In.MF, "+v6t2"))
    In.raise({NewConstant, &MI, uint64_t(Constant.getImm())});
}

/// An epilogue that checks the return address pops its code into `$r12`.
static void checkSignedTailCall(Inspection &In, const MachineInstr &MI) {
  Attribute Signs = In.MF.getFunction().getFnAttribute("sign-return-address");
  if (!Signs.isValid() || Signs.getValueAsString() == "none")
    return;
  MCRegister R = In.physical(MI.getOperand(0));
  if (!R || In.TRI.getName(R) == StringRef("R12"))
    In.raise({SignedTailCall, &MI});
}

/// For a function with an expanded tail call, which an epilogue takes for a
/// return.
static void checkEarlyJump(Inspection &In) {
  if (In.MF.getFrameInfo().isCalleeSavedInfoValid())
    return;
  bool NeedsFrame = In.MF.getFrameInfo().hasStackObjects() ||
                    In.MF.getTarget().Options.DisableFramePointerElim(In.MF);
  for (const MCPhysReg *R = In.MRI.getCalleeSavedRegs(); R && *R; ++R)
    NeedsFrame |= In.MRI.isPhysRegModified(*R);
  for (const MachineBasicBlock &MBB : In.MF)
    for (const MachineInstr &MI : MBB) {
      // MIR need not say that it has its frame.
      if (MI.getFlag(MachineInstr::FrameSetup))
        return;
      NeedsFrame |= In.TII.isFrameInstr(MI) ||
                    any_of(MI.all_defs(), [](const MachineOperand &MO) {
                      return MO.getReg().isVirtual();
                    });
    }
  if (NeedsFrame)
    In.raise({EarlyJump});
}

/// On Windows, one relocation covers a MOVW and the MOVT after it.
static void checkHalvesTogether(Inspection &In, const MachineInstr &MI) {
  bool IsHigh = MI.getOperand(0).isTied();
  const MachineOperand &Half = MI.getOperand(1 + IsHigh);
  if (!In.MF.getSubtarget().getTargetTriple().isOSWindows() ||
      !isSymbolic(Half))
    return;
  const MachineInstr *Other = IsHigh ? previousEmitted(MI) : nextEmitted(MI);
  if (!Other || Other->getOpcode() == MI.getOpcode() ||
      none_of(Other->explicit_operands(), [&](const MachineOperand &MO) {
        return isSymbolic(MO) && symbolKey(MO, 0) == symbolKey(Half, 0);
      }))
    In.raise({HalvesApart, &MI});
}

/// Its expansion lists every operand after the count, even an implicit one.
static void checkCopiedWords(Inspection &In, const MachineInstr &MI) {
  constexpr unsigned Count = 4;
  bool IsNarrow = In.Target.provides(In.MF, "+thumb-mode") &&
                  !In.Target.provides(In.MF, "+thumb2");
  auto Fits = [&](const MachineOperand &MO) {
    unsigned At = MO.getOperandNo();
    if (At == Count || !MO.isReg() || !MO.getReg())
      return At == Count && MO.isImm();
    if (MO.isImplicit() || MO.isDef() != (At < 2 || At > Count))
      return false;
    if (MCRegister R = In.physical(MO))
      return matches(In.TRI.getName(R),
                     IsNarrow ? "R[0-7]" : "R[0-9] R1[0-2] LR");
    const TargetRegisterClass *RC = In.MRI.getRegClassOrNull(MO.getReg());
    return RC && !MO.getSubReg() &&
           matches(In.TRI.getRegClassName(RC),
                   IsNarrow ? "tGPR*" : "*GPR GPRnopc GPRlr GPRnosp* tGPR*");
  };
  if (!all_of(MI.operands(), Fits))
    checkUntrue(In, MI);
}

/// Equal, not equal, minus or plus.
static bool testsSignOrZero(const MachineOperand &Code) {
  return Code.isImm() && is_contained({0, 1, 4, 5}, Code.getImm());
}

/// Moves, multiplies and logical operations keep the overflow flag, and most of
/// them the carry.
static void checkKeptCarry(Inspection &In, const MachineInstr &MI) {
  checkKeptFlags(In, MI, [&](const MachineInstr &Reader) {
    // A shift by one hands its carry to the low half.
    if (In.TII.getName(MI.getOpcode()).ends_with("Rs1") &&
        In.TII.getName(Reader.getOpcode()).ends_with("RRX"))
      return false;
    if (In.factsOf(Reader).readsFlagsUnseen(Reader))
      return true;
    for (auto [Code, Flags] :
         zip(Reader.operands(), drop_begin(Reader.operands())))
      if (Flags.isReg() && Flags.getReg() == In.Registers.Flags &&
          !Flags.isImplicit() && Flags.isUse() && testsSignOrZero(Code))
        return is_contained(Reader.getDesc().implicit_uses(),
                            Flags.getReg().id());
    // A CSEL and its like end in their condition.
    const MCInstrDesc &Desc = Reader.getDesc();
    if (Desc.findFirstPredOperandIdx() >= 0 || !Desc.getNumOperands())
      return true;
    const MachineOperand &Code = Reader.getOperand(Desc.getNumOperands() - 1);
    return !testsSignOrZero(Code);
  });
}

/// Where the link register is said to be saved, a far jump may overwrite it.
bool ARMDescription::suitsFrame(const MachineFunction &MF,
                                StringRef Note) const {
  MCRegister Link = MF.getSubtarget().getRegisterInfo()->getRARegister();
  return !Note.ends_with("true") ||
         any_of(MF.getFrameInfo().getCalleeSavedInfo(),
                [&](const CalleeSavedInfo &Saved) {
                  return Saved.getReg() == Link;
                });
}

/// Before version 5, a load of the program counter does not change the mode.
static void checkPoppingReturn(Inspection &In, const MachineInstr &MI) {
  if (!In.Target.provides(In.MF, "+v5t"))
    checkUnmodelled(In, MI);
}

/// Before version 6, a product must not overwrite its first factor.
static void checkOldMultiply(Inspection &In, const MachineInstr &MI) {
  if (!In.Target.provides(In.MF, "+v6") &&
      In.coincide(MI.getOperand(2), MI.getOperand(3)))
    In.raise({SquareInPlace, &MI});
}

/// It loads the frame pointer, which is one of two registers, before it jumps.
static void checkLongJump(Inspection &In, const MachineInstr &MI) {
  if (MCRegister Scratch = In.physical(MI.getOperand(1));
      Scratch && (is_contained({7, 11}, In.TRI.getEncodingValue(Scratch)) ||
                  In.overlap(MI.getOperand(0), MI.getOperand(1))))
    In.raise({SharedRegister, &MI});
}

/// It works out where to resume in its second operand, and then stores that in
/// the first.
static void checkSetJump(Inspection &In, const MachineInstr &MI) {
  if (In.overlap(MI.getOperand(0), MI.getOperand(1)))
    In.raise({SharedRegister, &MI});
}

void describeChecks(StringRef Name, const MCInstrDesc &Desc,
                    OpcodeFacts &Facts) {
  describeEncoding(Name, Desc, Facts);
  describePredication(Name, Desc, Facts);
  describeTailPredication(Name, Facts);
  describeReach(Name, Facts);
  describeLoop(Name, Facts);
  describeAddressing(Name, Facts);
  Facts.IsData = matches(Name, "CONSTPOOL_ENTRY JUMPTABLE_*");
  Facts.Subtracts = matches(Name, "*SUB* *RSB* *SBC*");
  Facts.LastsUntilEmission =
      matches(Name, "*LEApcrel t2LEApcrelJT t2*_JT *_RET *TAILJMP* t2[DW]LS "
                    "t2LEUpdate *PICADD PICLDR");
  if (matches(Name, "*TAILJMP*"))
    Facts.FunctionChecks.push_back(checkEarlyJump);
  if (matches(Name, "t2MOVi16 t2MOVTi16"))
    Facts.Checks.push_back(checkHalvesTogether);
  Facts.MovesStackUnseen = Name == "tPOP_RET";
  Facts.MayMoveStack =
      matches(Name, "*spImm* t*spi *_UPD *_RET ADDri SUBri *_PRE* *_POST*");
  if (matches(Name, "*LDMIA_RET tPOP_RET"))
    Facts.Checks.push_back(checkPoppingReturn);
  describeWindowsUnwind(Name, Facts);
  Facts.ClobbersFlags = Name.contains("CMP_SWAP");
  // The parts of a hardware loop define no label, and each funclet has a
  // prologue.
  Facts.MayRepeat =
      matches(Name, "t2LE t2LEUpdate t2[DW]LS t2*Loop* MVE_* SEH_*");

  if (Desc.isPredicable() && Desc.findFirstPredOperandIdx() >= 0)
    Facts.Checks.push_back(matches(Name, "tBcc t2Bcc")
                               ? checkCondition<Always - 1>
                               : checkCondition<Always>);
  if (Desc.mayLoad() || Desc.mayStore())
    Facts.Checks.push_back(checkTiedApart);
  else if (matches(Name, "COPY VMOV*R* VDUP* VSETLN* VMSR* MVE_*") &&
           Desc.getNumOperands())
    Facts.Checks.push_back(checkVectorTransfer);
  // These come once the code is laid out, and reach only so far or only one
  // way; or they touch flags that they do not name; or their registers must
  // differ.
  if (matches(Name, "t2TB[BH] tTB[BH]* VMRS VMSR "
                    "MRS* MSR* t2MRS* t2MSR* V[LS][DT]R_FPSCR* SWP SWPB"))
    Facts.Checks.push_back(checkUnmodelled);
  if (Name.starts_with("MVE_") && Desc.getNumOperands() > 2)
    Facts.Checks.push_back(checkVectorPredicate);
  if (matches(Name, "MOVi32imm MOVCCi32imm"))
    Facts.Checks.push_back(checkWideConstant);
  if (matches(Name, "Int_eh_sjlj_longjmp tInt_eh_sjlj_longjmp"))
    Facts.Checks.push_back(checkLongJump);
  if (matches(Name, "V[LS][DT][1-4]* *MCR*"))
    Facts.Checks.push_back(checkStackOperands);
  // Its expansion extends the expected value in place.
  if (matches(Name, "*CMP_SWAP_8 *CMP_SWAP_16"))
    Facts.SpoiltInput = 3;
  if (Facts.ReturnsTwice)
    Facts.Checks.push_back(checkSetJump);
  if (Name == "tMUL")
    Facts.Checks.push_back(checkOldMultiply);
  if (Name == "MEMCPY")
    Facts.Checks.push_back(checkCopiedWords);
  if (Name == "TCRETURNri")
    Facts.Checks.push_back(checkSignedTailCall);
  if (matches(Name, "ADR tADR t2ADR tLDRpci t2LDR*pci"))
    Facts.Checks.push_back(checkOwnAddress);
  if (StringRef Stem = Name.drop_while([](char C) { return !isUpper(C); });
      matches(Stem,
              "MOV* MVN* AND* OR[RN]* EOR* BIC* TST* TEQ* MUL* MLA* [SU]MU?L "
              "[SU]MLAL LS[LR]r* ASRr* [LA]SRs1 RORr* ROR RRX*"))
    Facts.Checks.push_back(checkKeptCarry);

  if (matches(Name, "t2BTI t2PACBTI"))
    describeLanding(
        [](const MachineInstr &) -> unsigned { return ForCalls | ForJumps; },
        Facts);
  else if (Name.starts_with("KCFI_CHECK"))
    Facts.Checks.push_back(checkGluedToNext);
  Name.consume_front("t2");
  if (matches(Name, "LD[RA]EX*"))
    describeExclusive(RegionEdge::Opens, Facts);
  else if (matches(Name, "ST[RL]EX*"))
    describeExclusive(RegionEdge::Closes, Facts);
  else if (Name == "CLREX")
    describeExclusive(RegionEdge::Abandons, Facts);
}

} // namespace regproof::targets::arm
