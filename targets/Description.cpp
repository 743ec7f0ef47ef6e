#include "targets/Description.h"
#include "targets/aarch64/AArch64.h"
#include "targets/arm/ARM.h"
#include "targets/riscv/RISCV.h"
#include "targets/x86/X86.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;

namespace regproof::targets {

template <typename Target> static const Description *instance() {
  static const Target Only;
  return &Only;
}

ArrayRef<const Description *> Description::all() {
  static const Description *const Registered[] = {
      instance<x86::X86Description>(),
      instance<aarch64::AArch64Description>(),
      instance<arm::ARMDescription>(),
      instance<riscv::RISCVDescription>(),
  };
  return Registered;
}

const Description &Description::of(const Triple &TT) {
  for (const Description *Target : all())
    if (Target->covers(TT))
      return *Target;
  return *instance<Description>();
}

const Description &Description::of(const MachineFunction &MF) {
  return of(MF.getTarget().getTargetTriple());
}

} // namespace regproof::targets
