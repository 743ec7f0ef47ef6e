#include "execute/finish/Assemble.h"
#include "compat/Assembly.h"
#include "execute/finish/Edits.h"
#include "execute/finish/Remainder.h"
#include "targets/Patterns.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace regproof::execute {

/// These speak of the module, and would take away the function's own features.
static std::string withoutAttributes(StringRef Text) {
  std::string Kept;
  for (StringRef Line : split(Text, '\n'))
    if (!targets::matches(Line.ltrim().take_until(isSpace),
                          ".arch* .cpu .fpu .attribute .eabi_attribute"))
      Kept += (Line + "\n").str();
  return Kept;
}

/// LLVM gives the place and the message, and then any line and a caret.
static std::string summaryOf(StringRef Diagnostic) {
  auto [Message, Rest] = Diagnostic.split('\n');
  std::string Line(Rest.split('\n').first.trim());
  std::ranges::replace(Line, '\t', ' ');
  return Message.rsplit(": ").second.rtrim('.').str() +
         (Line.empty() ? "" : ", in '" + Line + "'");
}

/// Its errors go to the context of \p Like.
static Error assembleText(StringRef Text, const Module &Like,
                          TargetMachine &Machine,
                          const FeatureBitset &Features) {
  Module Source("", Like.getContext());
  Source.setTargetTriple(Like.getTargetTriple());
  Source.setDataLayout(Like.getDataLayout());
  Source.setModuleInlineAsm(withoutAttributes(Text));
  const_cast<MCSubtargetInfo &>(compat::subtargetInfo(Machine))
      .setFeatureBits(Features);
  raw_null_ostream Nowhere;
  legacy::PassManager Passes;
  if (Machine.addPassesToEmitFile(Passes, Nowhere, nullptr,
                                  CodeGenFileType::ObjectFile))
    return createStringError("this LLVM cannot write an object file");
  Passes.run(Source);
  return Error::success();
}

Expected<std::string> assemble(MachineFunction &MF,
                               const VirtRegMap *Assignment,
                               const targets::RunDriver &Driver, bool ByText) {
  if (hasInstr(MF, [](auto &MI) { return MI.isPreISelOpcode(); }))
    return createStringError("its instructions are not selected yet");
  Remainder Rest(MF, Driver);
  Rest.simplify(Assignment);
  // Nothing is freed here, since the function has another owner.
  auto &Own = *new Module("", MF.getFunction().getContext());
  moveInto(Own, MF, "regproof.function");

  std::string Complaint;
  std::function<void(const std::string &)> Note = [&](auto &Diagnostic) {
    if (Complaint.empty())
      Complaint = summaryOf(Diagnostic);
  };
  Rest.BeforeEmission = [&] { onError(Own.getContext(), Note); };
  Expected<std::string> File =
      Rest.emit(Own, ByText ? CodeGenFileType::AssemblyFile
                            : CodeGenFileType::ObjectFile);
  if (!File)
    return File.takeError();
  if (!ByText || !Complaint.empty())
    return Complaint;
  if (StringRef(*File).contains("\"\""))
    return createStringError(NamelessLabel);
  if (Error E = assembleText(*File, Own, machineOf(MF),
                             MF.getSubtarget().getFeatureBits()))
    return E;
  return Complaint;
}

} // namespace regproof::execute
