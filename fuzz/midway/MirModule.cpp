#include "fuzz/midway/MirModule.h"
#include "compat/CodeGen.h"
#include "harness/input/Load.h"
#include "llvm/CodeGen/MIRParser/MIRParser.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;

namespace regproof::fuzz {

std::unique_ptr<MirModule> MirModule::read(StringRef Text,
                                           TargetMachine &Machine) {
  auto M = std::make_unique<MirModule>();
  harness::onLLVMError(M->Context, [](const DiagnosticInfo &) {});
  std::unique_ptr<MIRParser> Parser =
      createMIRParser(MemoryBuffer::getMemBufferCopy(Text), M->Context);
  M->IR = Parser->parseIRModule([&](StringRef, StringRef) {
    return Machine.createDataLayout().getStringRepresentation();
  });
  M->Code = std::make_unique<MachineModuleInfoWrapperPass>(
      &compat::forCodeGen(Machine));
  if (!M->IR || Parser->parseMachineFunctions(*M->IR, M->Code->getMMI()))
    return nullptr;
  if (const llvm::Function *F = M->IR->getFunction("f"))
    M->Function = M->Code->getMMI().getMachineFunction(*F);
  return M->Function ? std::move(M) : nullptr;
}

} // namespace regproof::fuzz
