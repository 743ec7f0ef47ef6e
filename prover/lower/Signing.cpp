#include "prover/lower/Signing.h"
#include "prover/lower/Frames.h"

using namespace llvm;

namespace regproof::prover {

using targets::RegionEdge;

static uint64_t labelOf(RegionEdge Edge, bool LacksDirective = false) {
  return internLabel(
      formatv("signing {0} {1}", unsigned(Edge), LacksDirective).str());
}

static bool needsDirective(const Context &C, const MachineInstr &MI) {
  return !MI.getDesc().isPseudo() && targets::togglesSigning(C.Opcodes, MI);
}

bool describesSigning(const Context &C, const MachineInstr &MI) {
  const MCCFIInstruction *CFI = targets::directiveOf(MI);
  const MachineInstr *Above = MI.getPrevNode();
  if (!CFI || CFI->getOperation() != MCCFIInstruction::OpNegateRAState ||
      !Above || !needsDirective(C, *Above))
    return false;
  // The pass that mends the tables goes by these flags.
  bool Signs = C.Opcodes[Above->getOpcode()].Signing == RegionEdge::Opens;
  return MI.getFlag(MachineInstr::FrameSetup) == Signs &&
         MI.getFlag(MachineInstr::FrameDestroy) != Signs;
}

void lowerSigning(Operands &I) {
  Context &C = I.C;
  const MachineInstr *Next = I.MI.getNextNode();
  bool Lacks = needsDirective(C, I.MI) && !(Next && describesSigning(C, *Next));
  RegisterParts Link = C.parts(C.Registers.link());
  NodeId N = C.Out.add(
      {.Does = Effect::Other,
       .SparesMemory = true,
       .Payload = labelOf(I.facts().Signing, Lacks)},
      {C.Registers.read(Link), C.Registers.read(C.parts(C.StackPointer))});
  I.ImplicitResultsSet = I.desc().implicit_defs().size();
  I.write(nullptr, Link, C.Out.terms().value({N, 0, Link.front().Width}));
}

void describeSigning(Context &C) {
  const Function &F = C.MF.getFunction();
  StringRef Scope = F.getFnAttribute("sign-return-address").getValueAsString();
  if (!demands(F, "sign-return-address") || Scope == "none")
    return;
  if (Scope != "non-leaf" ||
      !targets::Description::of(C.MF).signsPlainly(C.MF)) {
    C.Stack.Refusal = "the prologue must protect the return address";
    return;
  }
  if (any_of(C.Code.Saved, [&](oracle::SavedReg Saved) {
        return Saved.Register.id() == C.Registers.link().id();
      }))
    C.Stack.Signing = {labelOf(RegionEdge::Opens), labelOf(RegionEdge::Closes)};
}

} // namespace regproof::prover
