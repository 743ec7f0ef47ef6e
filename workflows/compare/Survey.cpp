// A survey has a line for each state that a function goes through, with the
// fields of `Field` between tabs. Workers append their lines whole.

#include "workflows/compare/Survey.h"
#include "harness/judge/Identity.h"
#include "host/Child.h"
#include "llvm/CodeGen/LiveIntervals.h"
#include "llvm/CodeGen/LiveVariables.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;
using namespace regproof::harness;

namespace regproof::workflows {

namespace {
enum Field { FileInHex, Option, Digest, Copies, Ticks, NumFields };
} // namespace

static void addIntervals(const MachineRegisterInfo &MRI,
                         const LiveIntervals &LIS,
                         SmallVectorImpl<uint32_t> &Words) {
  SlotIndex Zero = LIS.getSlotIndexes()->getZeroIndex();
  auto Add = [&](const LiveRange &Range) {
    for (const LiveRange::Segment &S : Range)
      Words.append(
          {uint32_t(Zero.distance(S.start)), uint32_t(Zero.distance(S.end))});
  };
  for (unsigned Index : seq(MRI.getNumVirtRegs()))
    if (Register R = Register::index2VirtReg(Index); LIS.hasInterval(R)) {
      Add(LIS.getInterval(R));
      for_each(LIS.getInterval(R).subranges(), Add);
    }
}

/// A hash of what passes tell later ones: flags, live-ins, memory operands and
/// analyses. A fault in these often leaves no mark on the final code. It is
/// cheap enough for every checkpoint, and no number of an opcode enters it.
static uint64_t hashClaims(const MachineFunction &MF, const Checkpoint &At) {
  SmallVector<uint32_t, 1024> Words;
  for (const MachineBasicBlock &MBB : MF) {
    Words.push_back(range_size(MBB.liveins_dbg()));
    for (const MachineInstr &MI : MBB.instrs()) {
      Words.push_back(MI.getNumMemOperands());
      for (const MachineOperand &MO : MI.operands())
        if (MO.isReg())
          Words.push_back(MO.isKill() | MO.isDead() << 1 | MO.isUndef() << 2);
    }
  }
  const MachineRegisterInfo &MRI = MF.getRegInfo();
  if (At.Intervals)
    addIntervals(MRI, *At.Intervals, Words);
  for (unsigned Index : seq(At.Variables ? MRI.getNumVirtRegs() : 0))
    Words.push_back(At.Variables->getVarInfo(Register::index2VirtReg(Index))
                        .AliveBlocks.count());
  return xxh3_64bits(ArrayRef(reinterpret_cast<const uint8_t *>(Words.data()),
                              Words.size_in_bytes()));
}

static void record(const MachineFunction &MF, const Checkpoint &At,
                   raw_ostream &OS) {
  // A worker's clock starts at its fork, when the input has been read.
  static std::clock_t Resumed = 0, Spent = 0;
  static std::pair<const Function *, uint64_t> Last;
  Spent += std::clock() - Resumed;
  auto Write = [&](const std::string &Hash, size_t CopiesLeft) {
    OS << join_items('\t',
                     toHex(MF.getFunction().getParent()->getModuleIdentifier()),
                     functionOption(MF.getName()), Hash, utostr(CopiesLeft),
                     itostr(std::exchange(Spent, 0))) +
              "\n";
  };
  if (std::pair Now(&MF.getFunction(), hashClaims(MF, At));
      std::exchange(Last, Now) != Now || At.Pass.empty())
    Write(utohexstr(Now.second), 0);
  if (At.Pass == "register-coalescer") {
    size_t Left = 0;
    for (const MachineBasicBlock &MBB : MF)
      Left += count_if(MBB.instrs(), std::mem_fn(&MachineInstr::isCopy));
    Write(digestOf(MF), Left);
  } else if (At.Pass.empty() || At.Next.empty()) {
    Write(digestOf(MF), 0);
  }
  Resumed = std::clock();
}

Error surveyInto(const std::string &Path, CheckOptions &Options) {
  int File = -1;
  if (std::error_code EC = sys::fs::openFileForWrite(
          Path, File, sys::fs::CD_CreateNew, sys::fs::OF_Append))
    return createFileError(Path, EC);
  Options.Judging.OnlyPasses = {reports::InputPass.str()};
  Options.Judging.Prove = Options.Judging.Illustrate = false;
  Options.AfterJudging = [File](MachineFunction &MF, const Checkpoint &At,
                                const FunctionJudge &) {
    static raw_fd_ostream OS(File, /*shouldClose=*/false, /*unbuffered=*/true);
    record(MF, At, OS);
    if (OS.has_error())
      host::giveUp("cannot write the survey: " + OS.error().message());
  };
  return Error::success();
}

std::map<std::string, FileSurvey> readSurvey(StringRef Text,
                                             const reports::Report &Run) {
  std::map<std::string, FileSurvey> Files;
  for (StringRef Line : split(Text, '\n')) {
    auto Fields = to_vector(split(Line, '\t'));
    uint64_t Left = 0, Spent = 0;
    if (Fields.size() != NumFields || !to_integer(Fields[Copies], Left) ||
        !to_integer(Fields[Ticks], Spent))
      continue;
    FileSurvey &Of = Files[fromHex(Fields[FileInHex])];
    Of.Code[Fields[Option].str()].emplace(Fields[Digest]);
    Of.Cost.Copies += Left;
    Of.Cost.Seconds += double(Spent) / CLOCKS_PER_SEC;
  }
  // A function may die before its first line.
  for (const reports::Finding &F : Run.Findings)
    if (F.isError()) {
      Files[F.File].Code[functionOption(F.Function)].insert(F.Fingerprint);
      Files[F.File].IsFit &= F.Pass != reports::InputPass;
      Files[F.File].Crashed |= F.Is == reports::Kind::Crash;
    }
  for (const reports::Problem &P : Run.Problems)
    Files[P.File].IsFit = false;
  return Files;
}

} // namespace regproof::workflows
