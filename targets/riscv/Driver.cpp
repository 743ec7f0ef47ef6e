// How RISC-V's code is run.

#include "compat/Subtarget.h"
#include "targets/riscv/RISCV.h"
#include "llvm/MC/MCSubtargetInfo.h"

using namespace llvm;

namespace regproof::targets::riscv {

constexpr StringRef Assembly64 = ".set word, 8\n"
#include "targets/riscv/Driver.s.inc"
    ;
constexpr StringRef Assembly32 = ".set word, 4\n"
#include "targets/riscv/Driver.s.inc"
    ;

/// The context has the program counter in the place of `$x0`, and the float
/// registers after `$x31`.
template <unsigned Word> static SignalFrame signalFrame() {
  constexpr unsigned Context = Word == 8 ? 176 : 160, Stack = 2, Thread = 4;
  static const auto General = to_vector(map_range(seq(32U), [](unsigned X) {
    return uint16_t(X == 0 || X == Stack || X == Thread ? 0
                                                        : Context + Word * X);
  }));
  return {.General = General,
          .StackPointer = Context + Word * Stack,
          .ProgramCounter = Context,
          .Flags = 0,
          .Vectors = Context + Word * 32,
          .NumVectors = 32,
          .VectorSize = 8,
          .HoldsFloats = true};
}

/// Features differ between releases, and checkFeatures insists on known ones.
static bool hasAny(const MCSubtargetInfo &STI, StringRef Patterns) {
  return any_of(STI.getAllProcessorFeatures(), [&](const auto &Feature) {
    return STI.getFeatureBits()[Feature.Value] &&
           matches(compat::featureName(Feature), Patterns);
  });
}

static SmallVector<Unrunnable, 0> refusals(const MCSubtargetInfo &STI) {
  if (hasAny(STI, "zfinx zcmp zcmt zclsd xwchc xqc*"))
    return {{"*", "the emulator gives some of its encodings other meanings"}};
  if (hasAny(STI, "e"))
    return {{"*", "the driver needs registers that RVE lacks"}};
  if (hasAny(STI, "save-restore"))
    return {{"*", "its prologue may call a library"}};
  return {{"Pseudo*_V[A-Z]* PseudoV* PseudoReadVL* V* !VT_MASKC*",
           "it has vector code, whose registers a run cannot see"},
          {"PseudoCALLReg", "it makes a call that does not link in $x1"}};
}

std::optional<RunDriver>
RISCVDescription::driver(const MCSubtargetInfo &STI) const {
  bool Is64 = STI.getTargetTriple().isRISCV64();
  static constexpr SparedPass Spared[] = {
      {"riscv-insert-vsetvli", "PseudoVSET*"}};
  return RunDriver{.Assembly = Is64 ? Assembly64 : Assembly32,
                   .Emulator = Is64 ? "qemu-riscv64" : "qemu-riscv32",
                   .Frame = Is64 ? signalFrame<8>() : signalFrame<4>(),
                   .Calls = {222, 215, 134, 132, 139},
                   .Trap = StringRef("\0\0\0\0", hasAny(STI, "c zca") ? 2 : 4),
                   .AsksSystem = "ECALL",
                   .Spared = Spared,
                   .LinkRegister = 1,
                   .ExtendsWords = Is64,
                   .Refused = refusals(STI)};
}

} // namespace regproof::targets::riscv
