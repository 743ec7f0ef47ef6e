#include "harness/capture/UndefinedLanes.h"
#include "harness/capture/Capturer.h"
#include "harness/tests/capture/Parsed.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/CodeGen/TargetRegisterInfo.h"
#include <gtest/gtest.h>

using namespace llvm;

namespace regproof::harness {
namespace {

class UndefinedLanesTest : public testing::Test, protected ParsedFunction {
protected:
  UndefinedLanesTest()
      : ParsedFunction(
            {.Triple = "thumbv8.1m.main-none-eabi", .Features = "+mve.fp"},
            R"(---
name: f
tracksRegLiveness: true
body: |
  bb.0:
    liveins: $q0, $s4
    %0:mqpr = COPY $q0
    %1:spr = IMPLICIT_DEF
    %2:spr = COPY $s4
    %3:dpr_vfp2 = REG_SEQUENCE %2, %subreg.ssub_0, %1, %subreg.ssub_1
    %4:mqpr = INSERT_SUBREG %0, %3, %subreg.dsub_1
    %5:spr = COPY %4.ssub_2
    undef %6.ssub_0:dpr_vfp2 = COPY %2
    $d4 = COPY %3
    $d5 = COPY %6
...
)") {}

  /// The single-precision lanes of each register that may be undefined.
  std::string update() {
    oracle::Capture C = Capturer().capture(MF);
    Undefined.update(C, oracle::Reference(*C.Code));
    std::string Text;
    for (auto [Index, Lanes] : enumerate(Undefined.lanes()))
      if (Lanes == C.Code->lanes(oracle::Reg::virtualReg(Index)))
        Text += " %" + std::to_string(Index);
      else
        for (const oracle::SubRegDesc &Sub : C.Code->Machine->SubRegs)
          if (Sub.Name.starts_with("ssub_") && Sub.Name.size() == 6 &&
              Sub.Covers & Lanes)
            Text += " %" + std::to_string(Index) + "." + Sub.Name.str();
    return Text;
  }

  UndefinedLanes Undefined;
};

TEST_F(UndefinedLanesTest, OnlyTheLanesThatCopiesReach) {
  EXPECT_EQ(update(), " %1 %3.ssub_1 %4.ssub_3 %6.ssub_1");
}

TEST_F(UndefinedLanesTest, FollowAReadIntoTheRegisterThatItJoins) {
  update();
  MachineOperand &Read = instr(7).getOperand(1);
  Read.setReg(Register::index2VirtReg(0));
  Read.setSubReg(instr(4).getOperand(3).getImm());
  for (unsigned Index : {5, 4, 3, 1})
    instr(Index).eraseFromParent();
  EXPECT_EQ(update(), " %0.ssub_3 %1 %3.ssub_1 %4.ssub_3 %6.ssub_1");
}

} // namespace
} // namespace regproof::harness
