#include "harness/capture/Outline.h"
#include "llvm/CodeGen/MachineConstantPool.h"
#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/MachineJumpTableInfo.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/CodeGen/VirtRegMap.h"

using namespace llvm;

namespace regproof::harness {

namespace {

/// Overwrites the old words with the new, and notes whether any differed.
class Tracer {
public:
  explicit Tracer(SmallVectorImpl<uint64_t> &Words)
      : Words(Words), OldSize(Words.size()), Next(Words.begin()),
        End(Words.end()) {}

  void put(uint64_t Word) {
    if (LLVM_UNLIKELY(Next == End)) {
      size_t Size = Words.size();
      Words.resize(Size + Size / 4 + 256);
      Next = Words.begin() + Size;
      End = Words.end();
    }
    Difference |= *Next ^ Word;
    *Next++ = Word;
  }
  void put(const void *Address) { put(reinterpret_cast<uintptr_t>(Address)); }

  bool finish() {
    Words.truncate(Next - Words.begin());
    return Difference || Words.size() != OldSize;
  }

  void traceOperand(const MachineOperand &MO);
  void traceBlock(const MachineBasicBlock &MBB);
  void traceFunction(const MachineFunction &MF);

private:
  SmallVectorImpl<uint64_t> &Words;
  size_t OldSize;
  uint64_t *Next;
  uint64_t *End;
  uint64_t Difference = 0;
};

} // namespace

/// Masks and constants are never changed in place, so an address stands for
/// one.
inline void Tracer::traceOperand(const MachineOperand &MO) {
  if (MO.isReg()) {
    uint64_t Flags = MO.isTied() | MO.isDef() << 1 | MO.isImplicit() << 2 |
                     MO.isKill() << 3 | MO.isDead() << 4 | MO.isUndef() << 5 |
                     MO.isInternalRead() << 6 | MO.isEarlyClobber() << 7;
    return put(uint64_t(MO.getReg().id()) << 32 | MO.getSubReg() << 8 |
               Flags << 20);
  }
  put(MO.getType() | MO.getTargetFlags() << 8);
  switch (MO.getType()) {
  case MachineOperand::MO_Immediate:
    return put(MO.getImm());
  case MachineOperand::MO_MachineBasicBlock:
    return put(MO.getMBB());
  case MachineOperand::MO_FrameIndex:
    return put(MO.getIndex());
  case MachineOperand::MO_RegisterMask:
    return put(MO.getRegMask());
  case MachineOperand::MO_Metadata:
    return put(MO.getMetadata());
  case MachineOperand::MO_GlobalAddress:
    put(MO.getGlobal());
    return put(MO.getOffset());
  default:
    return put(hash_value(MO));
  }
}

inline void Tracer::traceBlock(const MachineBasicBlock &MBB) {
  put(&MBB);
  put(uint64_t(MBB.getNumber()) << 32 | MBB.succ_size() << 2 |
      MBB.isInlineAsmBrIndirectTarget() << 1 | MBB.isEHPad());
  for (const MachineBasicBlock *Succ : MBB.successors())
    put(Succ);
  for (const auto &In : MBB.liveins_dbg()) {
    put(Register(In.PhysReg).id());
    put(In.LaneMask.getAsInteger());
  }
  for (const MachineInstr &MI : MBB.instrs()) {
    put(&MI);
    put(uint64_t(MI.getFlags()) << 32 | MI.getOpcode() << 12 |
        MI.getNumOperands() % 4096);
    for (const MachineMemOperand *Access : MI.memoperands())
      put(Access);
    for (const MachineOperand &MO : MI.operands())
      traceOperand(MO);
  }
}

inline void Tracer::traceFunction(const MachineFunction &MF) {
  using Property = MachineFunctionProperties::Property;
  const MachineRegisterInfo &MRI = MF.getRegInfo();
  const MachineFrameInfo &Frame = MF.getFrameInfo();
  put(MRI.isSSA() | MRI.tracksLiveness() << 1 |
      MF.getProperties().hasProperty(Property::NoVRegs) << 2 |
      MRI.reservedRegsFrozen() << 3 | Frame.isCalleeSavedInfoValid() << 4);
  for (unsigned Index = 0, E = MRI.getNumVirtRegs(); Index != E; ++Index)
    put(MRI.getRegClassOrRegBank(Register::index2VirtReg(Index))
            .getOpaqueValue());
  for (const CalleeSavedInfo &Saved : Frame.getCalleeSavedInfo())
    put(Register(Saved.getReg()).id() << 1 | Saved.isRestored());
  for (int Index : seq(Frame.getObjectIndexBegin(), Frame.getObjectIndexEnd()))
    if (!Frame.isDeadObjectIndex(Index)) {
      put(Frame.getObjectSize(Index));
      put(Frame.getObjectOffset(Index));
    }
  if (const MachineJumpTableInfo *Tables = MF.getJumpTableInfo())
    for (const MachineJumpTableEntry &Table : Tables->getJumpTables())
      for (const MachineBasicBlock *To : Table.MBBs)
        put(To);
  for (const MachineBasicBlock &MBB : MF)
    traceBlock(MBB);
}

bool Outline::update(const MachineFunction &MF) {
  Tracer Trace(Words);
  Trace.traceFunction(MF);
  return Trace.finish();
}

bool Outline::update(const VirtRegMap *Assignment) {
  Tracer Trace(Words);
  if (Assignment) {
    const MachineRegisterInfo &MRI = Assignment->getRegInfo();
    for (unsigned Index : seq(MRI.getNumVirtRegs()))
      if (Register R = Register::index2VirtReg(Index);
          !MRI.reg_nodbg_empty(R) && Assignment->hasPhys(R))
        Trace.put(uint64_t(Index) << 32 | Assignment->getPhys(R).id());
  }
  return Trace.finish();
}

} // namespace regproof::harness
