// Has LLVM's assembler read what becomes of a machine function. It checks the
// operands that the encoder takes on trust.

#ifndef REGPROOF_EXECUTE_FINISH_ASSEMBLE_H
#define REGPROOF_EXECUTE_FINISH_ASSEMBLE_H

#include "targets/Driver.h"
#include "llvm/Support/Error.h"

namespace llvm {
class MachineFunction;
class VirtRegMap;
} // namespace llvm

namespace regproof::execute {

/// Why there may be no text to read: a pass has made the label for an object
/// file.
constexpr llvm::StringLiteral NamelessLabel = "a label has no name";

/// Unless \p ByText, the assembler only encodes and lays out the code.
/// \returns the assembler's first complaint, which is empty if it has none. As
/// with Remainder, the process must end afterwards.
llvm::Expected<std::string> assemble(llvm::MachineFunction &MF,
                                     const llvm::VirtRegMap *Assignment,
                                     const targets::RunDriver &Driver,
                                     bool ByText);

} // namespace regproof::execute

#endif
