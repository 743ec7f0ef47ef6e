#include "harness/judge/Verifier.h"
#include "compat/CodeGen.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"

using namespace llvm;

namespace regproof::harness {

/// The first word of a line of MIR that is neither a def nor a flag.
static StringRef opcodeIn(StringRef Instruction) {
  for (StringRef Word : split(Instruction, ' '))
    if (!Word.empty() && isAlpha(Word.front()) && any_of(Word, isUpper))
      return Word;
  return "";
}

/// Reads one complaint, from after its opening stars:
///
///   *** Bad machine code: Using an undefined physical register ***
///   - basic block: %bb.0 (0x55d0c8)
///   - instruction: $eax = COPY $edi
static reports::Finding parseComplaint(StringRef Complaint) {
  auto [Title, Details] = Complaint.split(" ***\n");
  reports::Finding F{.Is = reports::Kind::Verifier,
                     .Rule = Title.str(),
                     .Message = "LLVM's verifier: " + Title.str()};
  std::string Block;
  for (StringRef Line : split(Details, '\n')) {
    if (Line.consume_front("- basic block: "))
      Block = Line.split(' ').first;
    else if (Line.consume_front("- instruction: "))
      // A slot index and a tab come first where there are intervals.
      F.At = {Block, Line.substr(Line.find('\t') + 1).trim().str()};
    else if (Line.consume_front("- ") && !Line.starts_with("function:"))
      F.Notes.push_back({Line.split(':').first.str() + ": " +
                         Line.split(':').second.trim().str()});
  }
  if (F.At)
    F.Cause = opcodeIn(F.At->Text);
  if (!F.At && !Block.empty())
    F.Message += ", in " + Block;
  return F;
}

/// Until selection is finalized, a def may be yet to come, which the oracle
/// tells, and some instructions and classes only stand in for others. llc waits
/// until then.
static bool isPremature(const MachineFunction &MF, StringRef Complaint) {
  if (MF.getRegInfo().reservedRegsFrozen())
    return false;
  if (Complaint.starts_with("Reading virtual register without") ||
      Complaint.starts_with("Virtual register defs don't") ||
      Complaint.starts_with("Illegal virtual register for"))
    return true;
  const TargetInstrInfo &TII = *MF.getSubtarget().getInstrInfo();
  std::string Blamed = parseComplaint(Complaint).Cause;
  return any_of(seq(TII.getNumOpcodes()), [&](unsigned Opcode) {
    return TII.get(Opcode).usesCustomInsertionHook() &&
           TII.getName(Opcode) == Blamed;
  });
}

std::optional<reports::Finding>
runVerifier(const MachineFunction &MF, Pass *Analyses, bool AllowSplitWebs) {
  if (MF.getProperties().hasProperty(
          MachineFunctionProperties::Property::FailsVerification))
    return std::nullopt;
  std::string Log = compat::verifierLog(MF, Analyses);
  for (StringRef Complaint : drop_begin(split(Log, "*** Bad machine code: ")))
    if (!(AllowSplitWebs && Complaint.starts_with("Multiple connected")) &&
        !isPremature(MF, Complaint))
      return parseComplaint(Complaint);
  return std::nullopt;
}

std::optional<reports::Finding> tooLargeToVerify(const MachineFunction &MF) {
  constexpr uint64_t Limit = 10'000'000;
  if (uint64_t(MF.size()) * MF.getRegInfo().getNumVirtRegs() <= Limit)
    return std::nullopt;
  return reports::Finding{
      .Is = reports::Kind::Verifier,
      .Level = reports::Severity::Warning,
      .Rule = "too-large",
      .Message = "only the oracle judges this function: LLVM's verifier is not "
                 "run where blocks times virtual registers exceed " +
                 utostr(Limit)};
}

} // namespace regproof::harness
