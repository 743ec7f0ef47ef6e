#include "targets/x86/X86.h"
#include "llvm/MC/MCSubtargetInfo.h"

using namespace llvm;

namespace regproof::targets::x86 {

bool X86Description::covers(const Triple &TT) const { return TT.isX86(); }

StringRef X86Description::name(const MCSubtargetInfo &STI) const {
  return STI.getTargetTriple().isArch64Bit() ? "x86-64" : "i386";
}

RegisterFacts X86Description::registers(const MCSubtargetInfo &STI) const {
  static constexpr unsigned FlagPositions[] = {7, 6, 0, 11, 2};
  static constexpr FeatureRow Needs[] = {
      {"R[A-D]X R[SD]I R[SBI]P R[89]B R1[0-5]B XMM[89] XMM1[0-5]",
       "+64bit-mode"},
      {"XMM*", "+sse"},
      {"YMM*", "+avx"},
      {"R1[6-9]B R[23][0-9]B", "+egpr"},
      {"XMM1[6-9] XMM[23][0-9] ZMM* K[0-7]", "+avx512f"}};
  unsigned GeneralWidth = STI.getTargetTriple().isArch64Bit() ? 64 : 32;
  unsigned VectorWidth = STI.checkFeatures("+avx512f") ? 512
                         : STI.checkFeatures("+avx")   ? 256
                                                       : 128;
  return {.Cells = {{"GR64", GeneralWidth, Bank::General, 32},
                    {"VR512", VectorWidth, Bank::Vector, 128},
                    {"VK64", STI.checkFeatures("+avx512bw") ? 64U : 16U,
                     Bank::Mask},
                    {"RFP80", 80, Bank::Other},
                    {"CCR", std::size(FlagPositions), Bank::Other}},
          .FlagsClass = "CCR",
          .FlagPositions = FlagPositions,
          .Status = "FPSW",
          .LostInCalls = "FPSW ST[0-7]",
          // It is among the general registers, with the number of `$rax`.
          .Unnumbered = "RIP",
          .HasNarrowClasses = true,
          .NarrowValues = {{"FR16", 16},
                           {"FR16X", 16},
                           {"RFP32", 32},
                           {"RFP64", 64}},
          // Of a write mask, only the bits that select lanes.
          .NarrowOperands = {{"VK1WM", 1},
                             {"VK2WM", 2},
                             {"VK4WM", 4},
                             {"VK8WM", 8}},
          // MMX shares the x87 stack, and a tile's shape is set elsewhere.
          // Control and debug registers act on the processor.
          .Unmodelled = "MM[0-7] TMM* [CD]R[0-9]*",
          .RedZone = STI.getTargetTriple().isArch64Bit() &&
                             !STI.getTargetTriple().isOSWindows() &&
                             !STI.getTargetTriple().isUEFI()
                         ? 128U
                         : 0U,
          .UnwindsInOrder = STI.getTargetTriple().isOSDarwin(),
          .MendsCfi = !STI.getTargetTriple().isOSDarwin(),
          .AddsOffsetsLast = true,
          .Needs = Needs};
}

constexpr StringRef Driver64 =
#include "targets/x86/Driver64.s.inc"
    ;
constexpr StringRef Driver32 =
#include "targets/x86/Driver32.s.inc"
    ;

std::optional<RunDriver>
X86Description::driver(const MCSubtargetInfo &STI) const {
  static constexpr SparedPass Spared[] = {
      {"x86-*vzeroupper* x86-compress-evex x86-suppress-apx-for-relocation"}};
  RunDriver Both{.Trap = "\xf4", .AsksSystem = "SYS* INT", .Spared = Spared};
  if (STI.getTargetTriple().isX32())
    return std::nullopt;
  if (STI.getTargetTriple().isArch64Bit()) {
    static constexpr uint16_t General[] = {
        144, 152, 136, 128, 0, 120, 112, 104, 40, 48, 56, 64, 72, 80, 88, 96};
    Both.Assembly = Driver64;
    Both.Emulator = "qemu-x86_64 -cpu max";
    Both.Frame = {General, 160, 168, 176, 160, 16, 16, /*VectorsPointer=*/224};
    Both.Calls = {9, 11, 13, 131, 15};
    return Both;
  }
  static constexpr uint16_t General[] = {64, 60, 56, 52, 0, 44, 40, 36};
  Both.Assembly = Driver32;
  Both.Emulator = "qemu-i386 -cpu max";
  Both.Frame = {General, 48, 76, 84, 272, 8, 16, /*VectorsPointer=*/96};
  Both.Calls = {192, 91, 174, 186, 173};
  return Both;
}

} // namespace regproof::targets::x86
