#include "harness/proof/Subject.h"
#include "prover/lower/Aliases.h"
#include "prover/lower/Segments.h"
#include "llvm/CodeGen/VirtRegMap.h"

using namespace llvm;

namespace regproof::harness {

/// Keeps the memory for one function below about a gigabyte.
constexpr unsigned MaxInstructions = 1'000'000;

static std::unique_ptr<Model> buildModel(const MachineFunction &MF,
                                         const oracle::Capture &Captured,
                                         const VirtRegMap *Assignment) {
  auto M = std::make_unique<Model>();
  prover::Context C(MF, Captured, Assignment, M->Code);
  if (Captured.Instrs.size() > MaxInstructions)
    C.giveUp("too-large", "the function has more than 1,000,000 instructions");
  else if (!MF.getDataLayout().isLittleEndian())
    C.giveUp("big-endian", "the target is big-endian");
  else if (MF.exposesReturnsTwice())
    C.giveUp("returns-twice", "a call may return twice, which no edge shows");
  else
    lowerSegments(C);
  M->Failure = C.Failure;
  if (!M->Failure)
    M->Connected.emplace(M->Code);
  return M;
}

static bool assignsAny(const VirtRegMap &Assignment,
                       const oracle::Snapshot &S) {
  return any_of(S.Operands, [&](const oracle::Operand &Op) {
    return Op.reg().isVirtual() && Assignment.hasPhys(Op.reg().id());
  });
}

std::shared_ptr<const ProofSubject>
captureForProof(const MachineFunction &MF, const oracle::Capture &C,
                const VirtRegMap *Assignment) {
  if (Assignment && !assignsAny(*Assignment, *C.Code))
    Assignment = nullptr;
  auto Subject = std::make_shared<ProofSubject>(
      ProofSubject{C.Code, &targets::RegisterLayout::of(MF),
                   execute::Surroundings(MF, Assignment)});
  Subject->Legality = prover::collectConcerns(MF, C, Assignment);
  Subject->Written = buildModel(MF, C, nullptr);
  Subject->Written->Code.MayAlias = prover::captureAliases(MF, C);
  if (Assignment) {
    Subject->Assigned = buildModel(MF, C, Assignment);
    Subject->Assigned->Code.MayAlias = Subject->Written->Code.MayAlias;
  }
  return Subject;
}

} // namespace regproof::harness
