#include "harness/proof/Subject.h"
#include "prover/lower/MemoryOperands.h"
#include "targets/Description.h"
#include "llvm/CodeGen/VirtRegMap.h"

using namespace llvm;

namespace regproof::harness {

static std::unique_ptr<Model>
buildModel(const MachineFunction &MF, const oracle::Capture &Captured,
           const VirtRegMap *Assignment,
           const targets::FloatStack *Floats = nullptr) {
  auto M = std::make_unique<Model>();
  M->Failure = prover::lower(MF, Captured, Assignment, M->Code, Floats);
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
                   targets::Description::of(MF).isGeneric()});
  Subject->Legality = prover::collectConcerns(MF, C, Assignment);
  Subject->Written = buildModel(MF, C, nullptr);
  Subject->Written->Code.Memory = prover::captureMemoryOperands(MF, C);
  if (Subject->Written->Code.Stack &&
      Subject->Written->Code.Stack->ReturnsTwice)
    Subject->DoubleReturns = prover::findDoubleReturns(C);
  if (Assignment) {
    Subject->Assigned = buildModel(MF, C, Assignment);
    Subject->Assigned->Code.Memory = Subject->Written->Code.Memory;
  }
  if (!C.Code->HasFrame && !MF.getRegInfo().getNumVirtRegs() && !MF.empty())
    if (auto Floats = targets::Description::of(MF).floatStack(MF)) {
      auto &Precise = Floats->IsStacked ? Subject->Stacked : Subject->ToStack;
      Precise = buildModel(MF, C, nullptr, &*Floats);
      Precise->Code.Memory = Subject->Written->Code.Memory;
    }
  return Subject;
}

void makeRunnable(const ProofSubject &Subject, const MachineFunction &MF,
                  const oracle::Capture &C, const VirtRegMap *Assignment) {
  if (!Subject.Runnable)
    Subject.Runnable = std::make_unique<execute::Frozen>(
        MF, C, Subject.Assigned ? Assignment : nullptr);
}

} // namespace regproof::harness
