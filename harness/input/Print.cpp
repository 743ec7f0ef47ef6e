#include "harness/input/Print.h"
#include "compat/CodeGen.h"
#include "harness/input/LLVMOptions.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/CodeGen/MIRPrinter.h"
#include "llvm/CodeGen/MachineFunction.h"

using namespace llvm;

namespace regproof::harness {

std::string printMir(const MachineFunction &MF, const MachineModuleInfo &Info) {
  ScopedOptions Short({"-simplify-mir"});
  std::string Text;
  raw_string_ostream OS(Text);
  printMIR(OS, *MF.getFunction().getParent());
  compat::printFunction(OS, Info, MF);

  std::string Kept;
  for (StringRef Line : split(StringRef(Text).rtrim(), '\n'))
    if (none_of(ArrayRef<StringRef>{"  ; ModuleID", "  source_filename",
                                    "  target datalayout"},
                [&](StringRef Start) { return Line.starts_with(Start); }))
      Kept.append(Line.rtrim()).push_back('\n');
  return Kept;
}

} // namespace regproof::harness
