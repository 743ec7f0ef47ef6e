#include "fuzz/generate/Stages.h"
#include "llvm/CodeGen/MachineInstrBuilder.h"
#include "llvm/IR/InlineAsm.h"

using namespace llvm;

namespace regproof::fuzz {

/// Those that the registers of \p MF could get, and that it does not name.
static SmallVector<MCPhysReg> freeRegisters(const Catalog &Known,
                                            const MachineFunction &MF) {
  const MachineRegisterInfo &MRI = MF.getRegInfo();
  SmallVector<MCPhysReg> Free;
  for (const MemorySample &Sample : reverse(Known.Loads))
    if (any_of(seq(MRI.getNumVirtRegs()), [&](unsigned Index) {
          RegClass RC =
              Known.widest(MRI.getRegClass(Register::index2VirtReg(Index)));
          return RC && any_of(Known.pieces(RC), [&](const ClassPart &Part) {
                   return Part.Holds == Sample.Holds;
                 });
        }))
      for (MCPhysReg R : Known.registers(Sample.Holds))
        if (!MRI.isPhysRegUsed(R, /*SkipRegMaskTest=*/true) &&
            none_of(Free, [&](MCPhysReg Other) {
              return Known.TRI.regsOverlap(R, Other);
            }))
          Free.push_back(R);
  return Free;
}

void addPressure(const Catalog &Known, MachineFunction &MF, Random &Dice) {
  SmallVector<MCPhysReg> Free = freeRegisters(Known, MF);
  for (unsigned Count = Dice.between(1, 2); Count; --Count) {
    MachineBasicBlock &MBB = Dice.pick(MF);
    // A call that can throw stays last.
    auto End = find_if(
        MBB, [](MachineInstr &MI) { return MI.isCall() || MI.isTerminator(); });
    auto Asm =
        BuildMI(MBB,
                std::next(MBB.begin(),
                          Dice.between(0, std::distance(MBB.begin(), End))),
                DebugLoc(), Known.TII.get(TargetOpcode::INLINEASM))
            .addExternalSymbol("")
            .addImm(InlineAsm::Extra_HasSideEffects);
    for (MCPhysReg R : Free)
      if (Dice.percent(92))
        Asm.addImm(InlineAsm::Flag(InlineAsm::Kind::Clobber, 1))
            .addDef(R, RegState::Implicit | RegState::Dead |
                           RegState::EarlyClobber);
  }
}

} // namespace regproof::fuzz
