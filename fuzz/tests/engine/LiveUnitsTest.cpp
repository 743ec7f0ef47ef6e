// Stepping forward. The harness judges stepping backward in every check.

#include "engine/physical/LiveUnits.h"
#include "engine/physical/LiveIns.h"
#include "engine/physical/PhysicalFlags.h"
#include "engine/physical/Units.h"
#include "fuzz/tests/engine/Fixture.h"

using namespace llvm;
using namespace regproof::harness;

namespace regproof::fuzz::test {

using LiveUnits = RandomFunctions;

TEST_P(LiveUnits, SteppingForwardFindsWhatIsReadAndListsWhatIsWritten) {
  unsigned Reads = 0, MaskVictims = 0;
  for (unsigned Seed = 0; Seed != 200; ++Seed) {
    std::unique_ptr<MachineFunction> MF = Box->parse(
        fuzz::makePlan(Known, Maker.generate(Seed), {fuzz::Aim::Late})->Body);
    engine::recomputeLiveIns(*MF);
    engine::recomputePhysicalFlags(*MF);
    const MachineRegisterInfo &MRI = MF->getRegInfo();
    engine::LiveUnits Live(*MF);
    for (const MachineBasicBlock &MBB : *MF) {
      Live.enterAtTop(MBB);
      for (const MachineInstr &MI : MBB) {
        if (MI.isDebugInstr())
          continue;
        SCOPED_TRACE(Seed);
        for (const MachineOperand &MO : MI.all_uses())
          if (MO.getReg() && MO.readsReg() && !MRI.isReserved(MO.getReg())) {
            ASSERT_FALSE(Live.isAvailable(MO.getReg()));
            ++Reads;
          }

        engine::LiveUnits Before = Live;
        SmallVector<MCRegister> Clobbered;
        Live.stepForward(MI, &Clobbered);
        for (const MachineOperand &MO : MI.all_defs())
          ASSERT_TRUE(!MO.getReg() ||
                      is_contained(Clobbered, MO.getReg().asMCReg()));
        for (MCRegister Reg : Clobbered)
          if (MI.isCall() &&
              !MI.definesRegister(Reg, MRI.getTargetRegisterInfo())) {
            ASSERT_TRUE(Before.overlaps(Reg) &&
                        MI.modifiesRegister(Reg, MRI.getTargetRegisterInfo()));
            ++MaskVictims;
          }
      }
    }
  }
  EXPECT_GT(Reads, 1000U);
  EXPECT_GT(MaskVictims, 0U);
}

INSTANTIATE_TEST_SUITE_P(Targets, LiveUnits, LiveUnits::targets());

} // namespace regproof::fuzz::test
