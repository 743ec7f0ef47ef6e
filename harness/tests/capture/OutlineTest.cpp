#include "harness/capture/Outline.h"
#include "harness/tests/capture/Parsed.h"
#include "llvm/CodeGen/MachineConstantPool.h"
#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/MachineJumpTableInfo.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/CodeGen/WinEHFuncInfo.h"
#include "llvm/IR/Constants.h"
#include "llvm/MC/MCContext.h"
#include "llvm/MC/MCDwarf.h"
#include <gtest/gtest.h>

using namespace llvm;

namespace regproof::harness {
namespace {

class OutlineTest : public testing::Test, protected ParsedFunction {
protected:
  OutlineTest()
      : ParsedFunction({.Triple = "x86_64-windows-msvc"}, R"(--- |
  declare i32 @__CxxFrameHandler3(...)
  define void @f() personality ptr @__CxxFrameHandler3 { ret void }
...
---
name: f
tracksRegLiveness: true
stack:
  - { id: 0, size: 8, alignment: 8, callee-saved-register: '$rbx' }
constants:
  - { id: 0, value: 'i32 1', alignment: 4 }
jumpTable:
  kind: block-address
  entries:
    - { id: 0, blocks: [ '%bb.0' ] }
body: |
  bb.0:
    $eax = MOV32rm $rip, 1, $noreg, %const.0, $noreg :: (load (s32) from constant-pool)
    CFI_INSTRUCTION def_cfa_offset 16
    CALL64pcrel32 &g, CustomRegMask($rbx), implicit $rsp, implicit $ssp
    %0:_(s32) = G_IMPLICIT_DEF
    $ecx = KILL $ecx, implicit $ecx
    RET64
...
)") {
    Seen.update(MF);
  }

  Outline Seen;
  MachineFrameInfo &Frame = MF.getFrameInfo();
  MachineRegisterInfo &MRI = MF.getRegInfo();
  MachineBasicBlock &Entry = MF.front();
  LLVMContext &Context = MF.getFunction().getContext();
};

#define EXPECT_NOTICED(...)                                                    \
  do {                                                                         \
    ASSERT_FALSE(Seen.update(MF));                                             \
    __VA_ARGS__;                                                               \
    EXPECT_TRUE(Seen.update(MF)) << #__VA_ARGS__;                              \
  } while (false)

TEST_F(OutlineTest, StackObjects) {
  EXPECT_NOTICED(Frame.setObjectAlignment(0, Align(4)));
  EXPECT_NOTICED(Frame.setStackID(0, 2));
  EXPECT_NOTICED(Frame.setObjectSize(0, 4));
  EXPECT_NOTICED(Frame.setObjectOffset(0, -8));
  EXPECT_NOTICED(Frame.setIsImmutableObjectIndex(0, true));
  EXPECT_NOTICED(Frame.setIsAliasedObjectIndex(0, false));
  EXPECT_NOTICED(Frame.setObjectSSPLayout(0, MachineFrameInfo::SSPLK_AddrOf));
  EXPECT_NOTICED(Frame.mapLocalFrameObject(0, 8));
  EXPECT_NOTICED(Frame.RemoveStackObject(0));
}

TEST_F(OutlineTest, Frame) {
  EXPECT_NOTICED(Frame.ensureMaxAlignment(Align(64)));
  EXPECT_NOTICED(Frame.setStackSize(32));
  EXPECT_NOTICED(Frame.setOffsetAdjustment(8));
  EXPECT_NOTICED(Frame.setMaxCallFrameSize(16));
  EXPECT_NOTICED(Frame.setStackProtectorIndex(0));
  EXPECT_NOTICED(Frame.setAdjustsStack(true));
  EXPECT_NOTICED(Frame.setHasOpaqueSPAdjustment(true));
  EXPECT_NOTICED(Frame.setFrameAddressIsTaken(true));
  EXPECT_NOTICED(Frame.getCalleeSavedInfo()[0].setFrameIdx(1));
  EXPECT_NOTICED(Frame.getCalleeSavedInfo()[0].setRestored(false));
}

TEST_F(OutlineTest, Tables) {
  auto &Pooled = const_cast<MachineConstantPoolEntry &>(
      MF.getConstantPool()->getConstants()[0]);
  EXPECT_NOTICED(Pooled.Val.ConstVal = ConstantInt::getTrue(Context));
  EXPECT_NOTICED(Pooled.Alignment = Align(16));
  MachineJumpTableInfo &Jumps = *MF.getJumpTableInfo();
  EXPECT_NOTICED(Jumps = MachineJumpTableInfo(MachineJumpTableInfo::EK_Inline),
                 Jumps.createJumpTableIndex({&Entry}));
  EXPECT_NOTICED(Jumps.RemoveJumpTable(0));
}

TEST_F(OutlineTest, Unwinding) {
  auto &Directive =
      const_cast<MCCFIInstruction &>(MF.getFrameInstructions()[0]);
  EXPECT_NOTICED(Directive = MCCFIInstruction::cfiDefCfaOffset(nullptr, 24));
  EXPECT_NOTICED(Directive =
                     MCCFIInstruction::createAdjustCfaOffset(nullptr, 24));
  EXPECT_NOTICED(MF.getOrCreateLandingPadInfo(&Entry));
  EXPECT_NOTICED(MF.getOrCreateLandingPadInfo(&Entry).TypeIds.push_back(1));
  EXPECT_NOTICED(MF.getWinEHFuncInfo()->UnwindHelpFrameIdx = 0);
  EXPECT_NOTICED(MF.getWinEHFuncInfo()->CxxUnwindMap.push_back({-1, &Entry}));
}

TEST_F(OutlineTest, Operands) {
  EXPECT_NOTICED(instr(0).getOperand(0).setIsRenamable());
  MachineOperand &Address = instr(0).getOperand(4);
  EXPECT_NOTICED(Address.setOffset(4));
  EXPECT_NOTICED(Address.ChangeToMCSymbol(MF.getContext().createTempSymbol()));
  EXPECT_NOTICED(Address.setOffset(8));
  EXPECT_NOTICED(
      const_cast<uint32_t *>(instr(2).getOperand(1).getRegMask())[0] ^= 2);
}

TEST_F(OutlineTest, WhichOperandsAreTied) {
  MachineInstr &MI = instr(4);
  MI.addOperand(MachineOperand::CreateReg(MI.getOperand(0).getReg(),
                                          /*isDef=*/true, /*isImp=*/true));
  EXPECT_TRUE(Seen.update(MF));
  EXPECT_NOTICED(MI.tieOperands(0, 1), MI.tieOperands(3, 2));
  EXPECT_NOTICED(MI.untieRegOperand(1), MI.untieRegOperand(2),
                 MI.tieOperands(0, 2), MI.tieOperands(3, 1));
}

TEST_F(OutlineTest, MemoryOperandsChangedInPlace) {
  MachineMemOperand &Access = *instr(0).memoperands()[0];
  EXPECT_NOTICED(Access.setOffset(4));
  EXPECT_NOTICED(Access.setType(LLT::scalar(8)));
  EXPECT_NOTICED(Access.setFlags(MachineMemOperand::MOVolatile));
  EXPECT_NOTICED(Access.setValue(&MF.getFunction()));
}

TEST_F(OutlineTest, Instructions) {
  MCSymbol *Label = MF.getContext().createTempSymbol();
  MachineInstr &Call = instr(2);
  EXPECT_NOTICED(Call.setPreInstrSymbol(MF, Label));
  EXPECT_NOTICED(Call.setPreInstrSymbol(MF, nullptr),
                 Call.setPostInstrSymbol(MF, Label));
  EXPECT_NOTICED(Call.setCFIType(MF, 1));
  EXPECT_NOTICED(Call.setCFIType(MF, 2));
  EXPECT_NOTICED(Call.setPCSections(MF, MDNode::get(Context, {})));
  EXPECT_NOTICED(Call.setFlag(MachineInstr::FrameSetup));
}

TEST_F(OutlineTest, Blocks) {
  EXPECT_NOTICED(Entry.setAlignment(Align(32)));
  EXPECT_NOTICED(Entry.setMaxBytesForAlignment(4));
  EXPECT_NOTICED(Entry.setIsEHFuncletEntry());
  EXPECT_NOTICED(Entry.setIsEHScopeEntry());
  EXPECT_NOTICED(Entry.setMachineBlockAddressTaken());
  EXPECT_NOTICED(Entry.setSectionID(MBBSectionID::ColdSectionID));
  EXPECT_NOTICED(Entry.setCallFrameSize(8));
}

TEST_F(OutlineTest, Function) {
  MCRegister Saved = Frame.getCalleeSavedInfo()[0].getReg();
  EXPECT_NOTICED(MF.getProperties().set(
      MachineFunctionProperties::Property::TiedOpsRewritten));
  EXPECT_NOTICED(MF.setAlignment(Align(256)));
  EXPECT_NOTICED(MF.setExposesReturnsTwice(true));
  EXPECT_NOTICED(MF.getFunction().addFnAttr(Attribute::NoRedZone));
  EXPECT_NOTICED(MRI.setType(Register::index2VirtReg(0), LLT::scalar(64)));
  EXPECT_NOTICED(MRI.addLiveIn(Saved));
  EXPECT_NOTICED(MRI.disableCalleeSavedRegister(Saved));
  EXPECT_NOTICED(MRI.reserveReg(Saved, MRI.getTargetRegisterInfo()));
}

TEST_F(OutlineTest, HintsAreNoChange) {
  MRI.setSimpleHint(Register::index2VirtReg(0),
                    instr(0).getOperand(0).getReg());
  EXPECT_FALSE(Seen.update(MF));
}

} // namespace
} // namespace regproof::harness
