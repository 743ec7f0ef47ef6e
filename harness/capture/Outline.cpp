#include "harness/capture/Outline.h"
#include "compat/Facts.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/CodeGen/MachineConstantPool.h"
#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/MachineJumpTableInfo.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/CodeGen/VirtRegMap.h"
#include "llvm/CodeGen/WinEHFuncInfo.h"
#include "llvm/IR/Function.h"
#include "llvm/MC/MCDwarf.h"

using namespace llvm;

namespace regproof::harness {

namespace {

/// Overwrites the old words with the new, and notes whether any differed. Each
/// list comes with its length, so that two functions never give the same words.
class Tracer {
public:
  explicit Tracer(SmallVectorImpl<uint64_t> &Words)
      : Words(Words), OldSize(Words.size()), Next(Words.begin()),
        End(Words.end()) {}

  void put(uint64_t Word) {
    if (LLVM_UNLIKELY(Next == End))
      grow();
    // Most passes change nothing, and then nothing is written.
    if (LLVM_UNLIKELY(*Next != Word)) {
      *Next = Word;
      Differs = true;
    }
    ++Next;
  }
  /// For what is never changed in place, such as a constant or a symbol.
  void put(const void *Address) { put(reinterpret_cast<uintptr_t>(Address)); }
  void put(Align A) { put(A.value()); }
  void putAll(auto... Values) { (put(Values), ...); }
  void putList(const auto &Values) {
    put(Values.size());
    for (auto Value : Values)
      put(Value);
  }

  bool finish() {
    Words.truncate(Next - Words.begin());
    return Differs || Words.size() != OldSize;
  }

  void traceFunction(const MachineFunction &MF);

private:
  void grow();
  void traceOperand(const MachineOperand &MO);
  void traceDirective(const MCCFIInstruction &CFI);
  void traceAccess(const MachineMemOperand &Access);
  void traceInstr(const MachineInstr &MI);
  void traceBlock(const MachineBasicBlock &MBB);
  void traceRegisters(const MachineRegisterInfo &MRI);
  void traceFrame(const MachineFrameInfo &Frame);
  void traceTables(const MachineFunction &MF);
  void traceLandingPads(const MachineFunction &MF);
  void traceFunclets(const WinEHFuncInfo &Info);

  SmallVectorImpl<uint64_t> &Words;
  size_t OldSize;
  uint64_t *Next;
  uint64_t *End;
  bool Differs = false;
  /// Many calls share a mask, whose contents are traced once.
  SmallSetVector<const uint32_t *, 4> Masks;
};

} // namespace

/// One bit for each.
static uint64_t bits(auto... Flags) {
  uint64_t Word = 0;
  ((Word = Word << 1 | bool(Flags)), ...);
  return Word;
}

void Tracer::grow() {
  size_t Size = Words.size();
  Words.resize(Size + Size / 4 + 256);
  Next = Words.begin() + Size;
  End = Words.end();
}

inline void Tracer::traceOperand(const MachineOperand &MO) {
  if (MO.isReg()) {
    uint64_t Flags =
        bits(MO.isTied(), MO.isDef(), MO.isImplicit(), MO.isKill(), MO.isDead(),
             MO.isUndef(), MO.isInternalRead(), MO.isEarlyClobber(),
             MO.isDebug(), MO.getReg().isPhysical() && MO.isRenamable());
    put(uint64_t(MO.getReg().id()) << 32 | Flags << 20 | MO.getSubReg() << 8);
    if (MO.isTied() && MO.isUse())
      put(MO.getParent()->findTiedOperandIdx(MO.getOperandNo()));
    return;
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
    Masks.insert(MO.getRegMask());
    return put(MO.getRegMask());
  case MachineOperand::MO_Metadata:
    return put(MO.getMetadata());
  case MachineOperand::MO_GlobalAddress:
    return putAll(MO.getGlobal(), MO.getOffset());
  case MachineOperand::MO_MCSymbol:
    return putAll(MO.getMCSymbol(), MO.getOffset());
  case MachineOperand::MO_CFIIndex:
    put(MO.getCFIIndex());
    return traceDirective(
        MO.getParent()->getMF()->getFrameInstructions()[MO.getCFIIndex()]);
  default:
    return put(hash_value(MO));
  }
}

void Tracer::traceDirective(const MCCFIInstruction &CFI) {
  putAll(CFI.getOperation(), CFI.getLabel());
  switch (CFI.getOperation()) {
  case MCCFIInstruction::OpDefCfa:
  case MCCFIInstruction::OpOffset:
  case MCCFIInstruction::OpRelOffset:
    return putAll(CFI.getRegister(), CFI.getOffset());
  case MCCFIInstruction::OpDefCfaRegister:
  case MCCFIInstruction::OpRestore:
  case MCCFIInstruction::OpSameValue:
  case MCCFIInstruction::OpUndefined:
    return put(CFI.getRegister());
  case MCCFIInstruction::OpAdjustCfaOffset:
  case MCCFIInstruction::OpDefCfaOffset:
  case MCCFIInstruction::OpGnuArgsSize:
    return put(CFI.getOffset());
  case MCCFIInstruction::OpRegister:
    return putAll(CFI.getRegister(), CFI.getRegister2());
  case MCCFIInstruction::OpEscape:
    return putList(CFI.getValues());
  default:
    return;
  }
}

/// By its bytes, which leaves out no field of any release.
inline void Tracer::traceAccess(const MachineMemOperand &Access) {
  for (uint64_t Word :
       bit_cast<std::array<uint64_t, sizeof(Access) / 8>>(Access))
    put(Word);
}

inline void Tracer::traceInstr(const MachineInstr &MI) {
  const void *Extras[] = {
      MI.getPreInstrSymbol(),  MI.getPostInstrSymbol(),
      MI.getHeapAllocMarker(), MI.getPCSections(),
      MI.getMMRAMetadata(),    compat::deactivationSymbol(MI)};
  bool HasExtras = MI.getCFIType() ||
                   any_of(Extras, [](const void *Extra) { return Extra; });
  putAll(&MI, uint64_t(MI.getFlags()) << 32 | MI.getOpcode(),
         uint64_t(MI.getNumOperands()) << 32 | MI.getNumMemOperands() << 1 |
             HasExtras);
  if (HasExtras) {
    put(MI.getCFIType());
    putList(ArrayRef(Extras));
  }
  for (const MachineMemOperand *Access : MI.memoperands())
    traceAccess(*Access);
  for (const MachineOperand &MO : MI.operands())
    traceOperand(MO);
}

inline void Tracer::traceBlock(const MachineBasicBlock &MBB) {
  putAll(&MBB, MBB.getNumber(), MBB.getAlignment(),
         MBB.getMaxBytesForAlignment(), MBB.getCallFrameSize(),
         MBB.getAddressTakenIRBlock(), MBB.getSectionID().Type,
         MBB.getSectionID().Number,
         bits(MBB.isEHPad(), MBB.isEHScopeEntry(), MBB.isEHFuncletEntry(),
              MBB.isCleanupFuncletEntry(), compat::isContinuationTarget(MBB),
              MBB.isInlineAsmBrIndirectTarget(),
              MBB.isMachineBlockAddressTaken(), MBB.hasLabelMustBeEmitted(),
              MBB.isBeginSection(), MBB.isEndSection(),
              compat::isSavePoint(MBB), compat::isRestorePoint(MBB)));
  put(MBB.succ_size());
  for (const MachineBasicBlock *Succ : MBB.successors())
    put(Succ);
  put(MBB.getLiveIns().size());
  for (const auto &In : MBB.getLiveIns())
    putAll(Register(In.PhysReg).id(), In.LaneMask.getAsInteger());
  for (const MachineInstr &MI : MBB.instrs())
    traceInstr(MI);
  // No instruction has this address.
  put(uint64_t(0));
}

void Tracer::traceRegisters(const MachineRegisterInfo &MRI) {
  putAll(MRI.getNumVirtRegs(), MRI.liveins().size(),
         bits(MRI.subRegLivenessEnabled(), MRI.reservedRegsFrozen()));
  for (unsigned Index : seq(MRI.getNumVirtRegs())) {
    Register R = Register::index2VirtReg(Index);
    putAll(MRI.getRegClassOrRegBank(R).getOpaqueValue(),
           MRI.getType(R).getUniqueRAWLLTData());
  }
  for (auto [Physical, Virtual] : MRI.liveins())
    putAll(Physical.id(), Virtual.id());
  if (MRI.reservedRegsFrozen())
    putList(MRI.getReservedRegs().getData());
  for (const MCPhysReg *R = MRI.getCalleeSavedRegs(); R && *R; ++R)
    put(*R);
  put(uint64_t(0));
}

void Tracer::traceFrame(const MachineFrameInfo &Frame) {
  putAll(Frame.getStackSize(), Frame.getUnsafeStackSize(),
         Frame.getOffsetAdjustment(), Frame.getMaxAlign(),
         Frame.getMaxCallFrameSize(), Frame.getStackProtectorIndex(),
         Frame.getFunctionContextIndex(), Frame.getLocalFrameSize(),
         Frame.getLocalFrameMaxAlign(), Frame.getLocalFrameObjectCount(),
         Frame.getCVBytesOfCalleeSavedRegisters(), Frame.getObjectIndexBegin(),
         Frame.getObjectIndexEnd(), Frame.getCalleeSavedInfo().size(),
         compat::framePointerPolicy(Frame),
         bits(Frame.isCalleeSavedInfoValid(), Frame.adjustsStack(),
              Frame.hasCalls(), Frame.hasTailCall(), Frame.hasVAStart(),
              Frame.hasMustTailInVarArgFunc(), Frame.hasVarSizedObjects(),
              Frame.hasOpaqueSPAdjustment(),
              Frame.hasCopyImplyingStackAdjustment(), Frame.hasStackMap(),
              Frame.hasPatchPoint(), Frame.isFrameAddressTaken(),
              Frame.isReturnAddressTaken(), Frame.isMaxCallFrameSizeComputed(),
              Frame.getUseLocalStackAllocationBlock()));
  for (int I : seq(Frame.getObjectIndexBegin(), Frame.getObjectIndexEnd())) {
    put(Frame.isDeadObjectIndex(I));
    if (!Frame.isDeadObjectIndex(I))
      putAll(Frame.getObjectSize(I), Frame.getObjectOffset(I),
             Frame.getObjectAlign(I), Frame.getStackID(I),
             Frame.getObjectAllocation(I), Frame.getObjectSSPLayout(I),
             bits(Frame.isSpillSlotObjectIndex(I),
                  Frame.isStatepointSpillSlotObjectIndex(I),
                  Frame.isImmutableObjectIndex(I),
                  Frame.isAliasedObjectIndex(I), Frame.isObjectPreAllocated(I),
                  Frame.isObjectZExt(I), Frame.isObjectSExt(I)));
  }
  for (int I : seq<int>(Frame.getLocalFrameObjectCount()))
    putAll(Frame.getLocalFrameObjectMap(I).first,
           Frame.getLocalFrameObjectMap(I).second);
  for (const CalleeSavedInfo &Saved : Frame.getCalleeSavedInfo())
    putAll(Register(Saved.getReg()).id(),
           bits(Saved.isRestored(), Saved.isSpilledToReg()),
           Saved.isSpilledToReg() ? int(Register(Saved.getDstReg()).id())
                                  : Saved.getFrameIdx());
}

void Tracer::traceTables(const MachineFunction &MF) {
  ArrayRef Pool = MF.getConstantPool()->getConstants();
  put(Pool.size());
  for (const MachineConstantPoolEntry &Entry : Pool) {
    put(Entry.getAlign());
    if (Entry.isMachineConstantPoolEntry())
      put(Entry.Val.MachineCPVal);
    else
      put(Entry.Val.ConstVal);
  }
  const MachineJumpTableInfo *Jumps = MF.getJumpTableInfo();
  put(Jumps);
  if (!Jumps)
    return;
  putAll(Jumps->getEntryKind(), Jumps->getJumpTables().size());
  for (const MachineJumpTableEntry &Table : Jumps->getJumpTables())
    putList(Table.MBBs);
}

void Tracer::traceLandingPads(const MachineFunction &MF) {
  put(MF.getLandingPads().size());
  for (const LandingPadInfo &Pad : MF.getLandingPads()) {
    putAll(Pad.LandingPadBlock, Pad.LandingPadLabel);
    putList(Pad.BeginLabels);
    putList(Pad.EndLabels);
    putList(Pad.TypeIds);
    for (MCSymbol *Begin : Pad.BeginLabels)
      put(MF.hasCallSiteBeginLabel(Begin) ? MF.getCallSiteBeginLabel(Begin)
                                          : 0);
  }
  putList(MF.getTypeInfos());
  putList(MF.getFilterIds());
  putList(MF.getLongjmpTargets());
}

void Tracer::traceFunclets(const WinEHFuncInfo &Info) {
  putAll(Info.UnwindHelpFrameIdx, Info.PSPSymFrameIdx, Info.EHRegNodeFrameIndex,
         Info.EHRegNodeEndOffset, Info.EHGuardFrameIndex,
         Info.SEHSetFrameOffset, Info.LabelToStateMap.size(),
         Info.CxxUnwindMap.size(), Info.SEHUnwindMap.size(),
         Info.ClrEHUnwindMap.size(), Info.TryBlockMap.size());
  for (const auto &[Begin, Range] : Info.LabelToStateMap)
    putAll(Begin, Range.first, Range.second);
  for (const CxxUnwindMapEntry &Entry : Info.CxxUnwindMap)
    putAll(Entry.ToState, Entry.Cleanup.getOpaqueValue());
  for (const SEHUnwindMapEntry &Entry : Info.SEHUnwindMap)
    putAll(Entry.ToState, Entry.Filter, Entry.Handler.getOpaqueValue());
  for (const ClrEHUnwindMapEntry &Entry : Info.ClrEHUnwindMap)
    putAll(Entry.TypeToken, Entry.Handler.getOpaqueValue());
  for (const WinEHTryBlockMapEntry &Try : Info.TryBlockMap) {
    putAll(Try.TryLow, Try.TryHigh, Try.CatchHigh, Try.HandlerArray.size());
    for (const WinEHHandlerType &Catch : Try.HandlerArray)
      putAll(Catch.TypeDescriptor, Catch.CatchObj.FrameIndex,
             Catch.Handler.getOpaqueValue());
  }
}

void Tracer::traceFunction(const MachineFunction &MF) {
  using Property = MachineFunctionProperties::Property;
  uint64_t Properties = 0;
  for (unsigned Index : seq(unsigned(Property::LastProperty) + 1))
    Properties |= uint64_t(MF.getProperties().hasProperty(Property(Index)))
                  << Index;
  const Function &F = MF.getFunction();
  putAll(Properties, MF.getAlignment(), MF.getSection(), MF.getWinEHFuncInfo(),
         F.getAttributes().getRawPointer(), F.getCallingConv(),
         bits(MF.exposesReturnsTwice(), MF.hasInlineAsm(), MF.hasWinCFI(),
              MF.callsEHReturn(), MF.callsUnwindInit(), MF.hasEHScopes(),
              MF.hasEHFunclets(), MF.isOutlined(), MF.hasBBSections()));
  traceRegisters(MF.getRegInfo());
  traceFrame(MF.getFrameInfo());
  traceTables(MF);
  traceLandingPads(MF);
  if (const WinEHFuncInfo *Funclets = MF.getWinEHFuncInfo())
    traceFunclets(*Funclets);
  for (const MachineBasicBlock &MBB : MF)
    traceBlock(MBB);

  unsigned MaskSize = MachineOperand::getRegMaskSize(
      MF.getRegInfo().getTargetRegisterInfo()->getNumRegs());
  for (const uint32_t *Mask : Masks)
    putList(ArrayRef(Mask, MaskSize));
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
