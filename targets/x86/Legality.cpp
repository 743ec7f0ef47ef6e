// What x86 cannot encode, and its fixed sequences.

#include "compat/Registers.h"
#include "targets/generic/Checks.h"
#include "targets/generic/Landings.h"
#include "targets/x86/X86.h"
#include "llvm/CodeGen/TargetInstrInfo.h"

using namespace llvm;

namespace regproof::targets::x86 {

constexpr LegalityRule HighByteWithRex{
    "high-byte-with-rex", Policy::Illegal,
    "an instruction names a high byte register, and needs a prefix that has "
    "none"};
constexpr LegalityRule HighByteMayMeetRex{
    "high-byte-with-rex", Policy::Doubtful,
    "beside a high byte register stands one that may come to need a prefix",
    true};
constexpr LegalityRule BadAddress{
    "bad-address", Policy::Illegal,
    "no encoding has this scale, this index, or any beside $rip", true};
constexpr LegalityRule OddAddress{"operand-kind", Policy::Doubtful,
                                  "a part of an address is of the wrong kind",
                                  true};
constexpr LegalityRule StrayLock{
    "broken-sequence", Policy::Illegal,
    "what follows a LOCK prefix does not update memory"};

constexpr LegalityRule LostFloat{
    "function-changed", Policy::Kept,
    "an argument on the x87 stack is no longer live-in"};

constexpr StringRef LongMode = "+64bit-mode";

bool isRip(const Inspection &In, const MachineOperand &MO) {
  MCRegister R = In.physical(MO);
  return R && R == In.TRI.getProgramCounter();
}

/// Without the prefix, `$spl` to `$dil` would be the high bytes.
static bool needsRex(const Inspection &In, MCRegister R) {
  const RegisterParts &Parts = In.Registers.parts(R);
  return !Parts.empty() && Parts[0].In == Bank::General &&
         In.TRI.getEncodingValue(R) >=
             (Parts[0].Width == 8 && !Parts[0].Offset ? 4U : 8U);
}

static bool isHighByte(const Inspection &In, MCRegister R) {
  return !In.Registers.parts(R).empty() &&
         In.Registers.parts(R).front().Offset == 8;
}

/// For a virtual register.
static bool mayBeHighByte(const Inspection &In, const MachineOperand &MO) {
  if (MO.getSubReg())
    return In.TRI.getSubRegIdxOffset(MO.getSubReg()) == 8;
  const TargetRegisterClass &RC = *In.MRI.getRegClass(MO.getReg());
  return In.TRI.getRegSizeInBits(RC) == 8 &&
         any_of(compat::allocationOrder(RC, In.MF),
                [&](MCRegister R) { return isHighByte(In, R); });
}

static void checkByteRegisters(Inspection &In, const MachineInstr &MI) {
  bool HasHighByte = false, NeedsRex = In.factsOf(MI).Traits & IsPrefixed;
  for (const MachineOperand &MO : MI.explicit_operands())
    if (MCRegister R = In.physical(MO); R && !In.Registers.parts(R).empty()) {
      HasHighByte |= isHighByte(In, R);
      NeedsRex |= needsRex(In, R);
    }
  bool MayVanish =
      MI.isCopy() && (!In.physical(MI.getOperand(0)) ||
                      In.coincide(MI.getOperand(0), MI.getOperand(1)));
  if (NeedsRex && !MayVanish && In.Registers.PointerWidth != 64)
    In.raise({MissingFeature, &MI, hash_value(LongMode), 1, LongMode});
  if (HasHighByte && NeedsRex)
    return In.raise({HighByteWithRex, &MI});

  auto IsOpen = [&](const MachineOperand &MO) {
    return MO.isReg() && MO.getReg().isVirtual() && !In.physical(MO) &&
           In.MRI.getRegClassOrNull(MO.getReg());
  };
  for (const MachineOperand &MO : MI.explicit_operands())
    HasHighByte |= IsOpen(MO) && mayBeHighByte(In, MO);
  if (!HasHighByte || In.Registers.PointerWidth != 64)
    return;
  for (const MachineOperand &MO :
       make_filter_range(MI.explicit_operands(), IsOpen))
    NeedsRex |= any_of(*In.MRI.getRegClass(MO.getReg()), [&](MCRegister R) {
      return needsRex(In,
                      MO.getSubReg() ? In.TRI.getSubReg(R, MO.getSubReg()) : R);
    });
  if (NeedsRex)
    In.raise({HighByteMayMeetRex, &MI, MI.getOpcode()});
}

/// The condition code that \p Reader tests, if it is all that it takes of the
/// flags.
static std::optional<int64_t> conditionOf(const MachineInstr &Reader) {
  const MCInstrDesc &Desc = Reader.getDesc();
  if (!Desc.getNumOperands() ||
      Desc.operands().back().OperandType < MCOI::OPERAND_FIRST_TARGET)
    return std::nullopt;
  const MachineOperand &Code = Reader.getOperand(Desc.getNumOperands() - 1);
  return Code.isImm() ? std::optional(Code.getImm()) : std::nullopt;
}

// The low bit of a condition code negates it.
constexpr int64_t Overflows = 0, Below = 2, Equal = 4, BelowOrEqual = 6,
                  Less = 12, LessOrEqual = 14;

/// An INC or DEC keeps the carry.
static void checkKeptCarry(Inspection &In, const MachineInstr &MI) {
  checkKeptFlags(In, MI, [](const MachineInstr &Reader) {
    return is_contained({Below, BelowOrEqual},
                        conditionOf(Reader).value_or(Below) & ~1);
  });
}

/// A bit test or rotation keeps the zero flag, at least.
static void checkOnlyCarry(Inspection &In, const MachineInstr &MI) {
  checkKeptFlags(In, MI, [&](const MachineInstr &Reader) {
    return !In.factsOf(Reader).ReadsOnlyCarry &&
           (conditionOf(Reader).value_or(Less) & ~1) != Below;
  });
}

static void checkOnlyZero(Inspection &In, const MachineInstr &MI) {
  bool SetsZero = !In.TII.getName(MI.getOpcode()).starts_with("ADOX");
  checkKeptFlags(In, MI, [&](const MachineInstr &Reader) {
    return !SetsZero || (conditionOf(Reader).value_or(Less) & ~1) != Equal;
  });
}

static void checkKeptOverflow(Inspection &In, const MachineInstr &MI) {
  checkKeptFlags(In, MI, [](const MachineInstr &Reader) {
    return is_contained({Overflows, Less, LessOrEqual},
                        conditionOf(Reader).value_or(Overflows) & ~1);
  });
}

/// A shift by nothing keeps all flags.
static void checkCount(Inspection &In, const MachineInstr &MI) {
  const MachineOperand &Count =
      MI.getOperand(MI.getDesc().getNumOperands() - 1);
  StringRef Name = In.TII.getName(MI.getOpcode());
  if (Name.contains("CL") ||
      (Count.isImm() && Name.contains('i') &&
       Count.getImm() % (Name.contains("64") ? 64 : 32) == 0))
    checkKeptFlags(In, MI, [](const MachineInstr &) { return true; });
}

/// Whether an address with this base and no index may still have the byte that
/// holds a scale.
static bool mayNeedSib(const Inspection &In, const MachineOperand &From) {
  if (MCRegister R = In.physical(From))
    return In.TRI.getEncodingValue(R) % 8 == 4;
  // Only with 64 bits does an absolute address, or an allocatable base.
  return !From.isReg() || In.MF.getSubtarget().getTargetTriple().isArch64Bit();
}

static void checkAddressAt(Inspection &In, const MachineInstr &MI,
                           unsigned First) {
  if (First + MemoryParts > MI.getNumOperands())
    return;
  const MachineOperand &By = MI.getOperand(First + Scale),
                       &Scaled = MI.getOperand(First + Index);
  const MachineOperand &Offset = MI.getOperand(First + Displacement);
  if (!By.isImm() || !Scaled.isReg() || Offset.isReg() || Offset.isFI() ||
      !MI.getOperand(First + SegmentRegister).isReg())
    return In.raise({OddAddress, &MI, MI.getOpcode()});
  if (Offset.isImm() && !isInt<32>(Offset.getImm()) &&
      In.Registers.PointerWidth == 64)
    In.raise({BadImmediate, &MI, uint64_t(Offset.getImm())});
  const MachineOperand &From = MI.getOperand(First + Base);
  if ((!is_contained({1, 2, 4, 8}, By.getImm()) &&
       (Scaled.getReg() || mayNeedSib(In, From))) ||
      (Scaled.getReg() && isRip(In, From)) || isRip(In, Scaled) ||
      (In.physical(Scaled) &&
       matches(In.TRI.getName(In.physical(Scaled)), "[ER]SP")))
    In.raise({BadAddress, &MI, uint64_t(By.getImm())});
}

/// The text may put any two of its operands into one instruction.
static void checkAssembly(Inspection &In, const MachineInstr &MI) {
  for (unsigned At = InlineAsm::MIOp_FirstOperand;
       At < MI.getNumOperands() && MI.getOperand(At).isImm();) {
    InlineAsm::Flag Group(MI.getOperand(At++).getImm());
    if (Group.isMemKind() && Group.getNumOperandRegisters() == MemoryParts)
      checkAddressAt(In, MI, At);
    At += Group.getNumOperandRegisters();
  }
  for (const MachineOperand &MO : MI.explicit_operands())
    if (MCRegister R = In.physical(MO); R && In.Registers.PointerWidth == 64 &&
                                        !In.Registers.parts(R).empty() &&
                                        In.Registers.parts(R)[0].Offset == 8)
      In.raise({HighByteMayMeetRex, &MI, R.id()});
}

static unsigned firstMemoryOperand(const MCInstrDesc &Desc) {
  return find_if(Desc.operands(),
                 [](const MCOperandInfo &Info) {
                   return Info.OperandType == MCOI::OPERAND_MEMORY;
                 }) -
         Desc.operands().begin();
}

static void checkAccess(Inspection &In, const MachineInstr &MI) {
  checkAddressAt(In, MI, firstMemoryOperand(MI.getDesc()));
}

static void checkLea(Inspection &In, const MachineInstr &MI) {
  checkAddressAt(In, MI, 1);
}

/// The condition is the last operand.
static void checkCondition(Inspection &In, const MachineInstr &MI) {
  const MachineOperand &Code = MI.getOperand(MI.getDesc().getNumOperands() - 1);
  if (Code.isImm() && !isUInt<4>(Code.getImm()))
    In.raise({BadImmediate, &MI, uint64_t(Code.getImm())});
}

/// For a function with a constant that is made by a push and a pop.
static void checkNothingBelowStack(Inspection &In) {
  for (const MachineBasicBlock &MBB : In.MF)
    for (const MachineInstr &MI : MBB.instrs())
      for (auto [From, Offset] :
           zip(MI.operands(),
               drop_begin(
                   MI.operands(),
                   std::min<unsigned>(Displacement, MI.getNumOperands()))))
        if (MCRegister R = In.physical(From);
            R && Offset.isImm() && Offset.getImm() < 0 &&
            matches(In.TRI.getName(R), "[ER][SB]P"))
          return In.raise({NotModelled, &MI, 0, 1,
                           "data that a hidden push may overwrite"});
}

/// The stackifier pops an argument that nothing reads, if it is live-in.
static void checkFloatArguments(Inspection &In) {
  for (const auto &Live : In.MF.front().liveins())
    if (matches(In.TRI.getName(Live.PhysReg), "FP[0-7]"))
      In.raise({LostFloat, nullptr, Register(Live.PhysReg).id()});
}

static void checkLock(Inspection &In, const MachineInstr &MI) {
  const MachineInstr *Next = nextEmitted(MI);
  if (!Next || !Next->mayLoad() || !Next->mayStore())
    In.raise({StrayLock, &MI});
  // Only an ordered access keeps its place behind the prefix.
  else if (!Next->hasOrderedMemoryRef())
    checkUnmodelled(In, MI);
}

/// In the other mode, an ENDBR is no mark.
template <bool Is64Bit> static unsigned admittedIn(const MachineInstr &MI) {
  return MI.getMF()->getSubtarget().getTargetTriple().isArch64Bit() == Is64Bit
             ? ForCalls | ForJumps
             : 0;
}

void describeChecks(StringRef Name, const MCInstrDesc &Desc,
                    OpcodeFacts &Facts) {
  if (matches(Name,
              "MOV[SZ]X64rr8 CRC32r64r8* *_ND *_NF *_EVEX CCMP* CTEST* SETZU*"))
    Facts.Traits |= IsPrefixed;
  if (matches(Name, "MOV64ri MOV*ao64 MOV*o64a"))
    Facts.Traits |= IsFarReaching;
  if (matches(Name, "*8[rm]i* *16[rm]i* *16r[rm]i* *i8 *i8_*"))
    Facts.Traits |= IsShortReaching;
  if (matches(Name, "MOV32rm MOV64rm ADD32rm ADD64rm* ADD64mr_*ND"))
    Facts.Traits |= IsRelaxable;
  if (Desc.isReturn() || Desc.isCall())
    Facts.FunctionChecks.push_back(checkFloatArguments);
  // Each funclet has a prologue of its own.
  Facts.MayRepeat = Name.starts_with("SEH_");
  Facts.LastsUntilEmission = matches(Name, "TAILJMP* RET?*");
  Facts.MayShareResults = Name.starts_with("MULX");

  describeWindowsUnwind(Name, Facts);
  if (matches(Name, "INC[1368]* DEC[1368]* LOCK_INC* LOCK_DEC*"))
    Facts.Checks.push_back(checkKeptCarry);
  if (matches(
          Name,
          "BT[136]* BT[CRS][136]* R[OC][LR][1368]* LOCK_BT* STC CLC CMC ADCX*"))
    Facts.Checks.push_back(checkOnlyCarry);
  if (matches(Name, "*CMPXCHG8B* *CMPXCHG16B* LAR* LSL* VER[RW]* ARPL* ADOX*"))
    Facts.Checks.push_back(checkOnlyZero);
  if (matches(Name, "S[HA][LR][1368]* SH[LR]D[136]* R[OC][LR][1368]*"))
    Facts.Checks.push_back(checkCount);
  // The base of a segment is taken to be fixed, the auxiliary carry to be
  // unseen, and a branch to reach any block.
  if (matches(
          Name,
          "WR[FG]SBASE* SWAPGS LAHF PUSHF* RDFLAGS* AA[AS] DA[AS] J*CXZ LOOP*"))
    Facts.Checks.push_back(checkUnmodelled);
  // It sets the stack pointer until it is expanded, and then no longer.
  if (Name.starts_with("EH_RETURN"))
    Facts.Checks.push_back(checkUntrue);
  if (matches(Name, "MOV??ImmSExti8"))
    Facts.FunctionChecks.push_back(checkNothingBelowStack);
  if (Name == "SAHF")
    Facts.Checks.push_back(checkKeptOverflow);
  if (Name.starts_with("INLINEASM"))
    Facts.Checks.push_back(checkAssembly);
  if (matches(Name, "COPY *[A-Z]8* *r8* SET* !V*"))
    Facts.Checks.push_back(checkByteRegisters);
  if (matches(Name, "LEA[136]*"))
    Facts.Checks.push_back(checkLea);
  else if (firstMemoryOperand(Desc) + MemoryParts <= Desc.getNumOperands())
    Facts.Checks.push_back(checkAccess);
  if (matches(Name, "JCC_1 SETCC[rm] CMOV[136]?r[rm]"))
    Facts.Checks.push_back(checkCondition);
  if (matches(Name, "*_PREFIX KCFI_CHECK"))
    Facts.Checks.push_back(checkGluedToNext);
  if (Name == "LOCK_PREFIX")
    Facts.Checks.push_back(checkLock);
  Facts.IsUntracked = Name.ends_with("_NT");
  if (Name.starts_with("ENDBR"))
    describeLanding(Name == "ENDBR64" ? admittedIn<true> : admittedIn<false>,
                    Facts);
}

} // namespace regproof::targets::x86
