// AArch64's fixed sequences, and the registers that branch protection demands.

#include "targets/Registers.h"
#include "targets/aarch64/AArch64.h"
#include "targets/generic/Checks.h"
#include "targets/generic/Guard.h"
#include "targets/generic/Landings.h"
#include "llvm/CodeGen/MachineConstantPool.h"

using namespace llvm;

namespace regproof::targets::aarch64 {

constexpr LegalityRule ShortEntries{
    "out-of-reach", Policy::Assembled,
    "the entries of a jump table may be too short for its targets"};
constexpr LegalityRule BrokenPrefix{
    "broken-sequence", Policy::Illegal,
    "what follows a MOVPRFX is no instruction that it may prefix"};
constexpr LegalityRule TailCallRegister{
    "tail-call-register", Policy::Illegal,
    "under BTI, a tail call through a register other than $x16 or $x17 faults"};
constexpr LegalityRule LostMarker{"sequence-changed", Policy::Kept,
                                  "a call is no longer followed by its marker"};

/// The bits of OpcodeFacts::Traits.
enum AArch64Trait : uint8_t { IsScalableOperation = 1 };

/// The predicate register of \p MI, if it has one.
static const MachineOperand *governor(const Inspection &In,
                                      const MachineInstr &MI) {
  for (const MachineOperand &MO : MI.explicit_uses())
    if (MCRegister R = In.physical(MO); R && In.TRI.getName(R)[0] == 'P')
      return &MO;
  return nullptr;
}

/// The partner must overwrite the prefix's result, read it nowhere else, and
/// obey the prefix's predicate if there is one.
static bool mayPrefix(const Inspection &In, const MachineInstr &Prefix,
                      const MachineInstr &Partner) {
  const MachineOperand &Result = Prefix.getOperand(0);
  if (!(In.factsOf(Partner).Traits & IsScalableOperation) ||
      !Partner.getNumOperands() ||
      !In.coincide(Result, Partner.getOperand(0)) ||
      !Partner.getOperand(0).isTied())
    return false;
  if (any_of(Partner.explicit_uses(), [&](const MachineOperand &MO) {
        return In.overlap(Result, MO) && !MO.isTied();
      }))
    return false;
  const MachineOperand *Given = governor(In, Prefix),
                       *Obeyed = governor(In, Partner);
  return !Given || (Obeyed && In.coincide(*Given, *Obeyed));
}

static void checkPrefix(Inspection &In, const MachineInstr &MI) {
  const MachineInstr *Partner = nextEmitted(MI);
  if (!Partner || !mayPrefix(In, MI, *Partner))
    In.raise({BrokenPrefix, &MI});
  checkGluedToNext(In, MI);
}

/// A callee's `bti c` accepts a jump through these two alone.
static void checkTailCall(Inspection &In, const MachineInstr &MI) {
  Attribute Enforced =
      In.MF.getFunction().getFnAttribute("branch-target-enforcement");
  MCRegister R = In.physical(MI.getOperand(0));
  if (R && Enforced.isValid() && Enforced.getValueAsString() != "false" &&
      !is_contained({16, 17}, In.TRI.getEncodingValue(R)))
    In.raise({TailCallRegister, &MI});
}

/// Bit 1 of a BTI admits calls, and bit 2 jumps.
static unsigned admittedByHint(const MachineInstr &MI) {
  const MachineOperand &Hint = MI.getOperand(0);
  return Hint.isImm() && isBti(Hint.getImm()) ? Hint.getImm() / 2 % 4 : 0;
}

/// Objective-C's runtime looks for `mov x29, x29` after a call.
static void checkMarker(Inspection &In, const MachineInstr &MI) {
  MCRegister R = In.physical(MI.getOperand(0));
  if (!R || In.TRI.getEncodingValue(R) != 29 ||
      !In.coincide(MI.getOperand(0), MI.getOperand(2)))
    return;
  if (const MachineInstr *Call = previousEmitted(MI);
      Call && Call->getDesc().isCall())
    In.raise({LostMarker, &MI});
}

/// The general form does not say that it reads the flags or the status.
static void checkSystemRegister(Inspection &In, const MachineInstr &MI) {
  constexpr int64_t Flags = 0xda10, Control = 0xda20, Status = 0xda21;
  for (const MachineOperand &MO : MI.explicit_operands())
    if (MO.isImm() && is_contained({Flags, Control, Status}, MO.getImm()))
      checkUnmodelled(In, MI);
}

/// An access faults if it is based on a stack pointer that is not aligned.
static void checkStackStep(Inspection &In, const MachineInstr &MI) {
  Register Pointer = stackPointerOf(In.MF);
  const auto *Step =
      find_if(MI.operands(), std::mem_fn(&MachineOperand::isImm));
  if (In.physical(MI.getOperand(0)) != Pointer.asMCReg() ||
      !MI.readsRegister(Pointer, nullptr) || Step == MI.operands_end())
    return;
  // A sum may be shifted, and a pair counts in registers.
  StringRef Name = In.TII.getName(MI.getOpcode());
  int64_t Unit =
      !MI.mayLoadOrStore()
          ? (Step[1].isIdenticalTo(MachineOperand::CreateImm(0)) ? 1 : 4096)
      : matches(Name, "??PQ*")    ? 16
      : matches(Name, "??P[XD]*") ? 8
      : matches(Name, "??P*")     ? 4
                                  : 1;
  if (Step->getImm() * Unit % 16)
    In.raise({NotModelled, &MI, 0, 1, "a stack pointer that is not aligned"});
}

/// Where the processor has a return that authenticates, that takes its place.
static void checkAuthentication(Inspection &In, const MachineInstr &MI) {
  if (!In.Target.provides(In.MF, "+pauth"))
    return;
  for (const MachineInstr *Next = MI.getNextNode();
       Next && !Next->isTerminator(); Next = Next->getNextNode())
    if (!Next->isDebugInstr() &&
        (Next->readsRegister(In.TRI.getRARegister(), &In.TRI) ||
         Next->modifiesRegister(In.TRI.getRARegister(), &In.TRI) ||
         Next->modifiesRegister(stackPointerOf(In.MF), &In.TRI)))
      In.raise(
          {NotModelled, Next, 0, 1,
           "code that may run before the return address is authenticated"});
}

/// It expands to a MOVPRFX of its first input, which may overwrite the second.
static void checkZeroing(Inspection &In, const MachineInstr &MI) {
  if (In.overlap(MI.getOperand(0), MI.getOperand(3)))
    In.raise({SharedRegister, &MI});
}

/// A pseudo-instruction addresses its symbol as its expansion will.
void AArch64Description::inspectSymbol(Inspection &In,
                                       const MachineOperand &MO) const {
  const MachineInstr *MI = MO.getParent();
  StringRef Name = In.TII.getName(MI->getOpcode());
  auto Raise = [&](unsigned Flags, StringRef By) {
    In.raise({SymbolForm, MI, hash_combine(symbolKey(MO, Flags), By)});
  };
  if (Name == "LOADgot") {
    Raise(MO.getTargetFlags() | PageFlag, "ADRP");
    Raise(MO.getTargetFlags() | LowFlags, "LDRXui");
  } else if (Name.starts_with("MOVaddr")) {
    Raise(MO.getTargetFlags(), MO.getOperandNo() == 1 ? "ADRP" : "ADDXri");
  } else if (Name.starts_with("JumpTableDest")) {
    Raise(MO.getTargetFlags(), "JumpTableDest");
  } else {
    Raise(MO.getTargetFlags(), Name);
    // The linker may turn the load of a thread-local offset into a MOVK.
    if (MI->mayLoad() && MO.getTargetFlags() & TlsFlag &&
        !In.coincide(MI->getOperand(0), MI->getOperand(1)))
      In.raise({SymbolForm, MI, hash_combine(symbolKey(MO), TlsFlag)});
    // The linker scales the address, which must be aligned for that.
    if (Name.ends_with("ui") && MO.isGlobal() && MO.getOffset() % 16)
      In.raise({SymbolForm, MI,
                hash_combine(symbolKey(MO), Name, MO.getOffset() % 16)});
    const MachineConstantPoolEntry *Entry = poolEntryAt(MO);
    if (const auto &Shape = In.factsOf(*MI).Access;
        Shape && Entry &&
        commonAlignment(Entry->getAlign(), MO.getOffset()) < Shape->Scale)
      In.raise(
          {SymbolForm, MI, hash_combine(Name, MO.getIndex(), MO.getOffset())});
  }
}

static void checkGuard(Inspection &In, const MachineInstr &MI) {
  const GlobalValue *Guard = guardOf(MI);
  if (!Guard)
    return;
  MachineOperand MO = MachineOperand::CreateGA(Guard, 0);
  unsigned Table = Guard->isDSOLocal() ? 0 : GotFlag;
  for (auto [Flags, By] :
       {std::pair<unsigned, StringRef>(PageFlag, "ADRP"), {LowFlags, "LDRXui"}})
    In.raise({SymbolForm, &MI, hash_combine(symbolKey(MO, Table | Flags), By)});
}

/// The base of a table and the size of its entries are in notes that no header
/// shows. The printer makes both the table and its lookup from those, so all
/// that can go wrong is that an entry or the base is out of range.
static void checkCompressed(Inspection &In, const MachineInstr &MI) {
  const MachineOperand &Table = MI.getOperand(4);
  In.raise({ShortEntries, &MI, Table.isJTI() ? Table.getIndex() + 1U : 0});
}

/// What signs the return address serves as the function's BTI. It is there
/// before any other, and so does not show that the function must have them.
static void describeSigning(OpcodeFacts &Facts) {
  Facts.Admits = [](const MachineInstr &) -> unsigned { return ForCalls; };
  Facts.Checks.push_back(checkStaysFirst);
}

void describeChecks(StringRef Name, const MCInstrDesc &Desc,
                    OpcodeFacts &Facts) {
  if (matches(Name, "*_Z* !MOVPRFX*"))
    Facts.Traits |= IsScalableOperation;
  // A store of tags may take them from the base that it updates.
  Facts.MayShareInput = matches(Name, "STG* STZG* ST2G* STZ2G*");
  Facts.MayMoveStack = matches(Name, "ADDXri SUBXri *pre *post");
  Facts.Subtracts = Name.starts_with("SUB");
  Facts.IgnoresWrapping = matches(Name, "MADD* MSUB* ML[AS]v*");
  Facts.ClobbersFlags = Name.starts_with("CMP_SWAP");
  // It stands for a fixed step, or for no address to blend into a
  // discriminator.
  Facts.HasSpecialZero = matches(
      Name, "LD[1-4]*_POST ST[1-4]*_POST BLRA* BRA* AUT* PAC* *PAC LOADauth*");
  Facts.LastsUntilEmission = matches(Name, "RET RETAA TCRETURN*");
  Facts.IsExpandedLast = Name.starts_with("PAUTH_");
  // Each funclet has a prologue of its own.
  Facts.MayRepeat = Name.starts_with("SEH_");
  describeWindowsUnwind(Name, Facts);
  if ((Desc.mayLoad() || Desc.mayStore()) && !Facts.MayShareInput)
    Facts.Checks.push_back(checkTiedApart);
  // A change of the vector length, a look at the sticky flags, and the parts of
  // a memory operation, which must stand side by side; and a tuple whose copies
  // may overwrite each other.
  if (matches(Name, "MSRpstate*svcr* MSRpstatePseudo MRS_FPSR MSR "
                    "CPY[PME]* CPYF[PME]* "
                    "SET[PME] SET[PME][NT]* SETG* MOPSSET* FORM_TRANSPOSED*"))
    Facts.Checks.push_back(checkUnmodelled);
  if (matches(Name, "TBZ? TBNZ?"))
    limitReach(16, Facts);
  else if (matches(Name, "CBZ? CBNZ? Bcc"))
    limitReach(21, Facts);
  if (matches(Name, "JumpTableDest8 JumpTableDest16"))
    Facts.Checks.push_back(checkCompressed);
  if (Name == "LOAD_STACK_GUARD")
    Facts.Checks.push_back(checkGuard);
  if (Facts.MayMoveStack && Facts.Exact)
    Facts.Checks.push_back(checkStackStep);
  if (Name == "PAUTH_EPILOGUE")
    Facts.Checks.push_back(checkAuthentication);
  if (Name == "MRS")
    Facts.Checks.push_back(checkSystemRegister);
  if (matches(Name, "*_ZPZZ_?_ZERO"))
    Facts.Checks.push_back(checkZeroing);
  if (matches(Name, "ADR ADRP LDR[WXSDQ]l LDRSWl"))
    Facts.Checks.push_back(checkOwnAddress);

  Facts.IsPrefix = Name.starts_with("MOVPRFX");
  if (Facts.IsPrefix)
    Facts.Checks.push_back(checkPrefix);
  else if (matches(Name, "TCRETURNri* AUTH_TCRETURN*"))
    Facts.Checks.push_back(checkTailCall);
  else if (Name == "HINT")
    describeLanding(admittedByHint, Facts);
  else if (Name == "ORRXrs")
    Facts.Checks.push_back(checkMarker);
  else if (matches(Name, "PACI[AB]SP"))
    describeSigning(Facts);
  else if (matches(Name, "TLSDESCCALL KCFI_CHECK"))
    Facts.Checks.push_back(checkGluedToNext);
  else if (matches(Name, "LDX[RP]? LDAX[RP]?"))
    describeExclusive(RegionEdge::Opens, Facts);
  else if (matches(Name, "STX[RP]? STLX[RP]?"))
    describeExclusive(RegionEdge::Closes, Facts);
  else if (Name == "CLREX")
    describeExclusive(RegionEdge::Abandons, Facts);
}

} // namespace regproof::targets::aarch64
