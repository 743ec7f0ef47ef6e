// What the names of x86's opcodes say of them.

#include "targets/x86/X86.h"
#include "llvm/CodeGen/TargetInstrInfo.h"

using namespace llvm;

namespace regproof::targets::x86 {

static bool startsWithAny(StringRef Name,
                          std::initializer_list<StringRef> Stems) {
  return any_of(Stems, [&](StringRef Stem) { return Name.starts_with(Stem); });
}

static void describeCommuting(StringRef Name, OpcodeFacts &Facts) {
  Name.consume_front("V");
  if (Name.starts_with("CMP"))
    // Equal, unordered and their opposites.
    Facts.CommutesPlainly = [](const OperandView &I) {
      return I.numOperands() == 4 && (I.imm(3) % 4 == 0 || I.imm(3) % 4 == 3);
    };
  else if (startsWithAny(Name,
                         {"ADD",  "ADC",  "AND",    "OR",      "XOR",  "IMUL",
                          "MUL",  "MINC", "MAXC",   "PADD",    "PAND", "POR",
                          "PXOR", "PMUL", "PAVG",   "PMIN",    "PMAX", "PSAD",
                          "TEST", "KAND", "PCMPEQ", "PMADDWD", "KOR",  "KXOR"}))
    Facts.CommutesPlainly = [](const OperandView &I) {
      return I.numOperands() <= 3;
    };
  else
    Facts.CommutesPlainly = [](const OperandView &) { return false; };
}

static void describeAlignment(StringRef Name, OpcodeFacts &Facts) {
  bool IsLegacy = !Name.consume_front("V");
  Facts.AlignedFrom = 128;
  if (startsWithAny(Name, {"MOVAP", "MOVDQA", "MOVNTP", "MOVNTDQ"}))
    Facts.AlignedUpTo = 512;
  else if (IsLegacy && !Name.ends_with("_Int") &&
           !startsWithAny(Name, {"MOVUP", "MOVDQU", "PCMPESTR", "PCMPISTR"}))
    std::tie(Facts.AlignedUpTo, Facts.UnalignedWith) =
        std::pair(128, "+sse-unaligned-mem");
}

/// A short immediate is sign-extended, and so is a displacement.
static ImmediateTest immediateTest(StringRef Name) {
  if (Name == "MOV64ri")
    return nullptr;
  if (Name.ends_with("ri8") && !Name.contains("8r") && !Name.starts_with("SH"))
    return [](unsigned, int64_t N) { return isInt<8>(N); };
  if (matches(Name, "*[A-Z]8ri"))
    return [](unsigned, int64_t N) { return isInt<8>(N) || isUInt<8>(N); };
  if (matches(Name, "*[A-Z]16ri"))
    return [](unsigned, int64_t N) { return isInt<16>(N) || isUInt<16>(N); };
  if (Name.contains("64") && Name != "MOV32ri64")
    return [](unsigned, int64_t N) { return isInt<32>(N); };
  return [](unsigned, int64_t N) { return isInt<32>(N) || isUInt<32>(N); };
}

template <unsigned First> static bool hasBareBase(const OperandView &I) {
  return I.isZero(First + Index) && I.isZero(First + Displacement) &&
         I.isZero(First + SegmentRegister);
}

/// LLVM takes an x87 register to have no more precision than its class.
static void describeSpill(StringRef Name, OpcodeFacts &Facts) {
  if (is_contained({"LD_Fp32m", "LD_Fp64m", "LD_Fp80m"}, Name))
    Facts.IsSpill = hasBareBase<1>;
  else if (is_contained({"ST_Fp32m", "ST_Fp64m", "ST_FpP80m"}, Name))
    Facts.IsSpill = hasBareBase<0>;
  else
    return;
  Facts.SpillFormat = Name.contains("32") ? 1 : Name.contains("64") ? 2 : 0;
  if (Facts.SpillFormat && Name.starts_with("LD"))
    Facts.FunctionChecks.push_back(checkFloatReloads);
}

void X86Description::describeOpcode(const TargetInstrInfo &TII, unsigned Opcode,
                                    OpcodeFacts &Facts) const {
  StringRef Name = TII.getName(Opcode);
  const MCInstrDesc &Desc = TII.get(Opcode);
  Facts.Fits = immediateTest(Name);
  Facts.Address = findAddress(TII, Opcode);
  Facts.Subtracts = matches(Name, "SUB* DEC* NEG* CMP*");
  Facts.ReadsOnlyCarry = matches(Name, "ADC[0-9]* SBB[0-9]*");
  Facts.MayMoveStack = matches(Name, "ADD[36]?ri* SUB[36]?ri* LEA[36]?r");
  Facts.Unfolded = findRegisterForm(TII, Opcode);
  // A CMPXCHG that succeeds does not write its register at all, and a few
  // others may not. A load without VLX may become a broadcast, which clears
  // nothing either, and nor does a constant that is pushed and popped.
  Facts.MaySkipWrite =
      matches(Name, "*CMPXCHG* *rm_NOVLX CDQ RDSSP* LSL* LAR* MOV32ImmSExti8");
  // Only the VEX and EVEX forms clear.
  Facts.KeepsAboveVector =
      !Desc.isPseudo() && !Desc.isCall() && !Name.starts_with("V");
  Facts.ClearsAboveGeneral =
      matches(Name, "*_ND *_ND_REV SETZU* IMULZU* CFCMOV*");
  Facts.FindsOwnAddress = Name == "MOVPC32r";
  Facts.CallsRuntime = matches(Name, "TLS_addr* TLS_base_addr*");
  Facts.Pushes = matches(Name, "PUSH32[ri]*")   ? 4
                 : matches(Name, "PUSH64[ri]*") ? 8
                                                : 0;
  Facts.KeepsLowBits = Name == "VZEROUPPER" ? 128 : 0;
  describeAlignment(Name, Facts);
  describeCommuting(Name, Facts);
  describeSpill(Name, Facts);
  describeNeeds(Name, Facts);
  describeFloat(Name, Facts);
  describeSynonym(Name, Facts);
  if (Facts.FindsOwnAddress) {
    Facts.Synonym = Name;
    Facts.SynonymSaysAll = true;
  }
  describeMaskedAccess(Name, Facts);
  describeAccess(Name, Facts);
  describeChecks(Name, TII.get(Opcode), Facts);
}

} // namespace regproof::targets::x86
