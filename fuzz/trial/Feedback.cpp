#include "fuzz/trial/Feedback.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace regproof::fuzz {

/// Coarse on purpose: opcodes and register numbers would make each input new.
/// Never 0.
static uint64_t shapeOf(const MachineInstr &MI) {
  const MCInstrDesc &Desc = MI.getDesc();
  uint64_t Shape = MI.isTransient() ? 16 + MI.getOpcode()
                   : MI.isCall()    ? 1
                                    : 2 + Desc.isRematerializable();
  // All defs together, then all reads.
  uint64_t Flags[2] = {};
  for (const MachineOperand &MO : MI.operands())
    if (MO.isReg() && MO.getReg() && !MO.isImplicit())
      Flags[MO.isDef()] |= MO.isUndef() | MO.isDead() << 1 |
                           (MO.getSubReg() != 0) << 2 |
                           MO.getReg().isPhysical() << 3 | MO.isTied() << 4 |
                           MO.isEarlyClobber() << 5;
  return Shape << 16 | Flags[0] << 8 | Flags[1];
}

void Feedback::observe(const MachineFunction &MF, StringRef Pass) {
  auto Count = [&](uint64_t Before, uint64_t After) {
    uint64_t Words[] = {xxh3_64bits(Pass), Before, After};
    if (Before != After && !Pass.empty())
      Counters[xxh3_64bits(
                   ArrayRef(reinterpret_cast<uint8_t *>(Words), sizeof Words)) %
               Counters.size()] = 1;
  };
  auto Old = std::exchange(Shapes, decltype(Shapes)(Shapes.size()));
  for (const MachineBasicBlock &MBB : MF)
    for (const MachineInstr &MI : MBB.instrs()) {
      Count(Old.lookup(&MI), Shapes[&MI] = shapeOf(MI));
      Old.erase(&MI);
    }
  for (uint64_t Erased : make_second_range(Old))
    Count(Erased, 0);
}

} // namespace regproof::fuzz
