#include "execute/finish/Edits.h"
#include "compat/CodeGen.h"
#include "execute/finish/Assign.h"
#include "llvm/CodeGen/LivePhysRegs.h"
#include "llvm/CodeGen/VirtRegMap.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace regproof::execute {

using Property = MachineFunctionProperties::Property;

/// Else the prologue would use the red zone, and the epilogue overwrite a
/// result.
static void completeFrameInfo(MachineFunction &MF) {
  MachineFrameInfo &Frame = MF.getFrameInfo();
  for (const MachineBasicBlock &MBB : MF)
    for (const MachineInstr &MI : MBB)
      if (MI.isCall() && !MI.isReturn()) {
        Frame.setHasCalls(true);
        Frame.setAdjustsStack(true);
      } else if (MI.isReturn() && !MI.isCall()) {
        for (const MachineOperand &MO : MI.all_uses())
          if (MO.getReg().isPhysical() && !MO.isUndef() &&
              !MF.getRegInfo().isReserved(MO.getReg()))
            MF.getRegInfo().disableCalleeSavedRegister(MO.getReg());
      }
}

void makePlain(MachineFunction &MF, const VirtRegMap *Assignment) {
  MF.getFunction().setSubprogram(nullptr);
  for (MachineBasicBlock &MBB : MF)
    for (MachineInstr &MI : make_early_inc_range(MBB.instrs())) {
      if (MI.isDebugInstr() || MI.getOpcode() == TargetOpcode::LIFETIME_START ||
          MI.getOpcode() == TargetOpcode::LIFETIME_END) {
        MI.eraseFromBundle();
        continue;
      }
      MI.setDebugLoc({});
      MI.clearKillInfo();
      for (MachineOperand &MO : MI.all_defs())
        if (MO.getReg().isVirtual())
          MO.setIsDead(false);
      if (Assignment)
        assign(MI, [&](Register R) { return Assignment->getPhys(R); });
    }
  if (MF.getFrameInfo().isCalleeSavedInfoValid())
    return;
  completeFrameInfo(MF);
  // The allocator and the scavenger need to know which registers are free.
  if (Assignment || !MF.getRegInfo().tracksLiveness()) {
    MF.getProperties().set(Property::TracksLiveness);
    fullyRecomputeLiveIns(to_vector(make_pointer_range(reverse(MF))));
  }
}

static bool isLocal(const MachineFrameInfo &Frame, int Index) {
  return !Frame.isDeadObjectIndex(Index) &&
         !Frame.isSpillSlotObjectIndex(Index) &&
         !Frame.isVariableSizedObjectIndex(Index) &&
         Frame.getStackID(Index) == TargetStackID::Default;
}

std::vector<PlacedLocal> settleLocals(MachineFunction &MF) {
  MachineFrameInfo &Frame = MF.getFrameInfo();
  std::vector<PlacedLocal> Locals;
  auto Place = [&](int Index, uint64_t Address) {
    Locals.push_back({Index, {Address, Address + Frame.getObjectSize(Index)}});
  };
  auto Indexes = make_filter_range(seq(Frame.getObjectIndexEnd()),
                                   [&](int I) { return isLocal(Frame, I); });
  if (Frame.isCalleeSavedInfoValid()) {
    if (!MF.getSubtarget().getRegisterInfo()->hasStackRealignment(MF))
      for (int Index : Indexes)
        Place(Index, addresses::CallFrame + Frame.getObjectOffset(Index));
    return Locals;
  }

  uint64_t Next = addresses::Locals.Begin;
  // Code reaches one object of this block from the address of another.
  bool HasBlock = Frame.getUseLocalStackAllocationBlock();
  if (HasBlock) {
    Next = alignTo(Next + Frame.getLocalFrameSize(), Frame.getMaxAlign());
    for (int Nth : seq<int>(Frame.getLocalFrameObjectCount()))
      if (auto [Index, Offset] = Frame.getLocalFrameObjectMap(Nth);
          isLocal(Frame, Index))
        Place(Index, Next + Offset);
    Frame.setUseLocalStackAllocationBlock(false);
  }
  // The gaps keep a pointer past one object from being a pointer to the next.
  constexpr uint64_t Gap = 16;
  for (int Index : Indexes)
    if (!HasBlock || !Frame.isObjectPreAllocated(Index)) {
      Place(Index, alignTo(Next + Gap, Frame.getObjectAlign(Index)));
      Next = Locals.back().Bytes.End;
    }

  DenseMap<int, int> Fixed;
  for (auto [Index, Bytes] : Locals) {
    Fixed[Index] = Frame.CreateFixedObject(
        std::max<uint64_t>(Bytes.size(), 1), Bytes.Begin - addresses::CallFrame,
        /*IsImmutable=*/false, /*isAliased=*/true);
    Frame.RemoveStackObject(Index);
  }
  Frame.setStackProtectorIndex(-1);
  for (MachineBasicBlock &MBB : MF)
    for (MachineInstr &MI : MBB.instrs())
      for (MachineOperand &MO : MI.operands())
        if (MO.isFI())
          if (int Moved = Fixed.lookup(MO.getIndex()))
            MO.setIndex(Moved);
  return Locals;
}

static void moveTablesOf(Constant &C, Module &Own) {
  if (auto *Table = dyn_cast<GlobalVariable>(&C)) {
    if (Table->getParent() == &Own)
      return;
    Table->removeFromParent();
    Own.insertGlobalVariable(Table);
    Table->setComdat(nullptr);
    Table->setLinkage(GlobalValue::InternalLinkage);
    // A wild index is then not likely to find the table of the other side.
    Table->setAlignment(Align(addresses::PageSize));
    return;
  }
  for (User *U : to_vector(C.users()))
    if (auto *Outer = dyn_cast<Constant>(U); Outer && !isa<Function>(Outer))
      moveTablesOf(*Outer, Own);
}

void moveInto(Module &Own, MachineFunction &MF, StringRef Name) {
  Function &F = MF.getFunction();
  Module &Old = *F.getParent();
  Own.setTargetTriple(Old.getTargetTriple());
  Own.setDataLayout(Old.getDataLayout());
  SmallVector<Module::ModuleFlagEntry> Flags;
  Old.getModuleFlagsMetadata(Flags);
  for (auto [Behavior, Key, Value] : Flags)
    if (Key->getString() != "CG Profile")
      Own.addModuleFlag(Behavior, Key->getString(), Value);

  // An undefined symbol can be neither private nor a local alias.
  for (GlobalValue &Global : Old.global_values())
    if (Global.hasPrivateLinkage())
      Global.setLinkage(GlobalValue::InternalLinkage);
    else if (Global.isDSOLocal() && Global.canBenefitFromLocalAlias())
      Global.setVisibility(GlobalValue::ProtectedVisibility);

  auto *Stand = Function::Create(F.getFunctionType(),
                                 GlobalValue::ExternalLinkage, "", Old);
  Stand->setAttributes(F.getAttributes());
  Stand->setDSOLocal(F.isDSOLocal());
  Stand->takeName(&F);
  for (MachineBasicBlock &MBB : MF)
    for (MachineInstr &MI : MBB.instrs())
      for (MachineOperand &MO : MI.operands())
        if (MO.isGlobal() && MO.getGlobal() == &F)
          MO.ChangeToGA(Stand, MO.getOffset(), MO.getTargetFlags());

  F.removeFromParent();
  Own.getFunctionList().push_back(&F);
  F.setName(Name);
  F.setComdat(nullptr);
  F.setSection("");
  F.setLinkage(GlobalValue::ExternalLinkage);
  for (const BasicBlock &BB : F)
    if (BlockAddress *Address = BlockAddress::lookup(&BB))
      moveTablesOf(*Address, Own);
}

} // namespace regproof::execute
