// A survey has a line for each function at each of a few checkpoints, with the
// fields of `Field` between tabs. Workers append their lines whole.

#include "workflows/compare/Survey.h"
#include "harness/judge/Identity.h"
#include "host/Child.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace regproof::harness;

namespace regproof::workflows {

namespace {
enum Field { FileInHex, Option, Digest, Copies, Ticks, NumFields };
} // namespace

static void record(const MachineFunction &MF, const Checkpoint &At,
                   raw_ostream &OS) {
  // A worker's clock starts at its fork, when the input has been read.
  static std::clock_t Resumed = 0;
  bool HasCoalesced = At.Pass == "register-coalescer";
  if (!HasCoalesced && !At.Pass.empty() && !At.Next.empty())
    return;
  std::clock_t Spent = std::clock() - Resumed;
  size_t Left = 0;
  if (HasCoalesced)
    for (const MachineBasicBlock &MBB : MF)
      Left += count_if(MBB.instrs(), std::mem_fn(&MachineInstr::isCopy));
  OS << join_items('\t',
                   toHex(MF.getFunction().getParent()->getModuleIdentifier()),
                   functionOption(MF.getName()), digestOf(MF), utostr(Left),
                   itostr(Spent)) +
            "\n";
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
