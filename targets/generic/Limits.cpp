#include "targets/generic/Limits.h"
#include "compat/CodeGen.h"
#include "compat/Registers.h"
#include "targets/Registers.h"
#include "targets/generic/Spoiling.h"
#include "llvm/ADT/SetVector.h"

using namespace llvm;

namespace regproof::targets {

namespace {
/// Each check gives its reason, or nothing if the description is enough.
class LimitFinder final : public Inspection {
public:
  using Inspection::Inspection;
  std::optional<Limit> find();

private:
  void raise(const Concern &) override {}

  StringRef checkFunction() const;
  StringRef checkInstr(const MachineInstr &MI);
  StringRef checkRegister(const MachineOperand &MO);
  StringRef checkClass(const TargetRegisterClass &RC) const;
  StringRef checkMoves(const MachineInstr &MI) const;
  StringRef checkMove(MCRegister To, MCRegister From) const;
  StringRef checkSpill(const MachineInstr &MI);

  /// A physical register that \p MO is or might be, or that one's sub-register.
  MCRegister sample(const MachineOperand &MO, unsigned SubReg = 0) const;
  unsigned width(MCRegister R) const;
  /// Whether writing \p Written may change bits of \p Other that no
  /// sub-register names.
  bool spoils(MCRegister Written, MCRegister Other) const;

  SmallSetVector<MCRegister, 32> Named;
  SmallPtrSet<const TargetRegisterClass *, 8> Classes;
  /// The class for which each slot's spills and reloads are made.
  SmallDenseMap<int, const TargetRegisterClass *> SlotFormats;
};
} // namespace

constexpr StringLiteral HiddenBits =
    "the target does not say what a narrow write leaves in the rest of its "
    "register";

MCRegister LimitFinder::sample(const MachineOperand &MO,
                               unsigned SubReg) const {
  if (!MO.isReg() || !MO.getReg() || SubReg >= TRI.getNumSubRegIndices())
    return {};
  auto Part = [&](MCRegister R, unsigned Index) {
    return R && Index ? TRI.getSubReg(R, Index) : R;
  };
  if (MO.getReg().isPhysical())
    return Part(MO.getReg(), SubReg);
  for (MCRegister Whole : *MRI.getRegClass(MO.getReg()))
    if (MCRegister R = Part(Part(Whole, MO.getSubReg()), SubReg))
      return R;
  return {};
}

unsigned LimitFinder::width(MCRegister R) const {
  unsigned Width = 0;
  for (RegisterPart P : Registers.parts(R))
    Width += P.Width;
  return Width;
}

bool LimitFinder::spoils(MCRegister Written, MCRegister Other) const {
  return any_of(Registers.parts(Other), [&](RegisterPart P) {
    MCRegister Owner = Registers.registersIn(P.Cell).front();
    return TRI.regsOverlap(Owner, Written) &&
           !TRI.isSubRegisterEq(Written, Owner);
  });
}

StringRef LimitFinder::checkFunction() const {
  if (MF.getTarget().requiresStructuredCFG() ||
      any_of(compat::registerClasses(TRI), [&](const TargetRegisterClass *RC) {
        return TRI.isDivergentRegClass(RC);
      }))
    return "a register has lanes of its own for each thread, which no operand "
           "shows";
  if (!MF.getTarget().usesPhysRegsForValues())
    return "the target keeps no values in registers";
  if (MF.getFrameInfo().isCalleeSavedInfoValid())
    return "once the frame exists, the target may have register windows, delay "
           "slots or hazards";
  return "";
}

/// The model gives a virtual register the cells of its class's first member.
StringRef LimitFinder::checkClass(const TargetRegisterClass &RC) const {
  auto HasShape = [&](MCRegister R) {
    return std::ranges::equal(Registers.parts(R), Registers.elements(RC), {},
                              &RegisterPart::Width, &RegisterPart::Width);
  };
  TypeSize Size = TRI.getRegSizeInBits(RC);
  auto TakesMore = [&](const TargetRegisterClass *Other) {
    return Other->contains(RC.getRegister(0)) &&
           TRI.getRegSizeInBits(*Other).getKnownMinValue() > Size;
  };
  if (!RC.getNumRegs() || Size.isScalable() || !all_of(RC, HasShape) ||
      (Size < width(RC.getRegister(0)) &&
       any_of(compat::registerClasses(TRI), TakesMore)))
    return "the target does not say which bits of its registers a class takes";
  return "";
}

StringRef LimitFinder::checkRegister(const MachineOperand &MO) {
  if (MO.getReg().isVirtual()) {
    const TargetRegisterClass &RC = *MRI.getRegClass(MO.getReg());
    if (Classes.insert(&RC).second)
      if (StringRef Why = checkClass(RC); !Why.empty())
        return Why;
    if (MO.isDef() && MO.getSubReg() && sample(MO) &&
        spoils(sample(MO),
               TRI.getMatchingSuperReg(sample(MO), MO.getSubReg(), &RC)))
      return HiddenBits;
  }

  MCRegister R = physical(MO);
  if (!R)
    return "";
  if (MO.isDef() && (!MO.isImplicit() || TRI.isConstantPhysReg(R)) &&
      MRI.reservedRegsFrozen() && MRI.isReserved(R) &&
      Register(R) != stackPointerOf(MF))
    return "a reserved register may not keep what is written to it";
  auto IsAlias = [&](MCRegister Other) {
    return TRI.regsOverlap(R, Other) &&
           none_of(Registers.parts(R), [&](RegisterPart P) {
             return any_of(Registers.parts(Other),
                           [&](RegisterPart Q) { return P.overlaps(Q); });
           });
  };
  if (!Named.contains(R) && any_of(Named, IsAlias))
    return "the target does not say which bits two aliases share";
  Named.insert(R);
  return "";
}

StringRef LimitFinder::checkMove(MCRegister To, MCRegister From) const {
  if (To && From && width(To) == width(From) &&
      any_of(compat::registerClasses(TRI), [&](const TargetRegisterClass *RC) {
        return RC->isAllocatable() && RC->contains(To, From);
      }))
    return "";
  return "the target does not say what a copy between these registers does to "
         "a value";
}

StringRef LimitFinder::checkMoves(const MachineInstr &MI) const {
  if (!MI.getNumOperands())
    return "";
  const MachineOperand &Def = MI.getOperand(0);
  bool Inserts =
      MI.isInsertSubreg() || MI.isSubregToReg() || MI.isRegSequence();
  if (!Inserts && !MI.isCopy() && !MI.isPHI() && !MI.isExtractSubreg())
    return "";
  for (const MachineOperand &From : MI.explicit_uses()) {
    if (!From.isReg())
      continue;
    unsigned Next = From.getOperandNo() + 1;
    unsigned Index = Next < MI.getNumOperands() && MI.getOperand(Next).isImm()
                         ? MI.getOperand(Next).getImm()
                         : 0;
    MCRegister To = sample(Def, Inserts ? Index : 0);
    if (StringRef Why = checkMove(To, sample(From, Inserts ? 0 : Index));
        !Why.empty())
      return Why;
    if (Inserts && Index &&
        (!TRI.isSubRegister(sample(Def), To) || spoils(To, sample(Def))))
      return HiddenBits;
  }
  return "";
}

/// A spill is believed to keep all bits only if it is made for a class as wide
/// as its register, and undone only by a reload that is made for the same.
StringRef LimitFinder::checkSpill(const MachineInstr &MI) {
  int Slot = 0;
  Register Moved = TII.isLoadFromStackSlot(MI, Slot);
  if (!Moved)
    Moved = TII.isStoreToStackSlot(MI, Slot);
  if (!Moved || !MF.getFrameInfo().isSpillSlotObjectIndex(Slot))
    return "";
  for (const MachineOperand &MO : MI.explicit_operands()) {
    if (!MO.isReg() || MO.getReg() != Moved)
      continue;
    const TargetRegisterClass *Format =
        compat::operandClass(MF, MI.getDesc(), MO.getOperandNo());
    unsigned Width = width(sample(MO));
    if (!Format || TRI.getRegSizeInBits(*Format) != Width ||
        SlotFormats.try_emplace(Slot, Format).first->second != Format ||
        !MI.hasOneMemOperand() ||
        MI.memoperands().front()->getSizeInBits() != Width)
      return "the target does not say which bits a spill keeps, or in what "
             "order";
  }
  return "";
}

StringRef LimitFinder::checkInstr(const MachineInstr &MI) {
  if (MI.isBundled() && !MI.isCopy() && !MI.isKill())
    return "the target does not say in which order a bundle runs";
  for (const MachineOperand &MO : MI.operands())
    if (MO.isReg() && MO.getReg())
      if (StringRef Why = checkRegister(MO); !Why.empty())
        return Why;
  StringRef Why = checkMoves(MI);
  return Why.empty() ? checkSpill(MI) : Why;
}

std::optional<Limit> LimitFinder::find() {
  if (StringRef Why = checkFunction(); !Why.empty())
    return Limit{Why};
  for (const MachineBasicBlock &MBB : MF)
    for (const MachineInstr &MI : MBB.instrs())
      if (StringRef Why = MI.isDebugInstr() ? "" : checkInstr(MI); !Why.empty())
        return Limit{Why, &MI};
  if (const MachineInstr *Reader =
          findSpoiledRead(*this, [&](MCRegister Written, MCRegister Other) {
            return spoils(Written, Other);
          }))
    return Limit{HiddenBits, Reader};
  return std::nullopt;
}

std::optional<Limit> findLimit(const MachineFunction &MF,
                               const VirtRegMap *Assignment) {
  return LimitFinder(MF, Assignment).find();
}

} // namespace regproof::targets
