#include "targets/generic/Spoiling.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/CodeGen/TargetInstrInfo.h"

using namespace llvm;

namespace regproof::targets {

namespace {
/// What a write does to the registers that the function names.
struct WriteEffect {
  BitVector Spoiled, Mended;
};

class SpoilingFlow {
public:
  SpoilingFlow(const Inspection &In,
               function_ref<bool(MCRegister, MCRegister)> Spoils,
               ArrayRef<MCRegister> Given);
  const MachineInstr *solve() const;

private:
  bool readsAny(const MachineInstr &MI, const BitVector &Spoiled) const;
  void applyWrites(const MachineInstr &MI, BitVector &Spoiled) const;

  const Inspection &In;
  ArrayRef<MCRegister> Given;
  /// Numbers the registers that are named.
  DenseMap<MCRegister, unsigned> Numbers;
  std::vector<WriteEffect> Effects;
};
} // namespace

SpoilingFlow::SpoilingFlow(const Inspection &In,
                           function_ref<bool(MCRegister, MCRegister)> Spoils,
                           ArrayRef<MCRegister> Given)
    : In(In), Given(Given) {
  for (MCRegister R : Given)
    Numbers.try_emplace(R, Numbers.size());
  for (const MachineBasicBlock &MBB : In.MF)
    for (const MachineInstr &MI : MBB.instrs())
      for (const MachineOperand &MO : MI.operands())
        if (MCRegister R = In.physical(MO))
          Numbers.try_emplace(R, Numbers.size());
  Effects.resize(Numbers.size(),
                 {BitVector(Numbers.size()), BitVector(Numbers.size())});
  for (auto [Written, Own] : Numbers)
    for (auto [Other, Number] : Numbers)
      if (Other != Written && In.TRI.regsOverlap(Written, Other) &&
          Spoils(Written, Other))
        Effects[Own].Spoiled.set(Number);
      else if (In.TRI.isSubRegisterEq(Written, Other))
        Effects[Own].Mended.set(Number);
}

/// A widened move says `undef` of what it reads, and names a part implicitly.
bool SpoilingFlow::readsAny(const MachineInstr &MI,
                            const BitVector &Spoiled) const {
  auto IsRead = [&](const MachineOperand &MO) {
    return !MO.isUndef() ||
           any_of(MI.implicit_operands(), [&](const MachineOperand &Part) {
             return Part.isReg() && Part.readsReg() && In.overlap(MO, Part);
           });
  };
  return any_of(MI.all_uses(), [&](const MachineOperand &MO) {
    MCRegister R = In.physical(MO);
    return R && Spoiled[Numbers.at(R)] && IsRead(MO);
  });
}

/// An implicit def that the description does not list may be a mere note on
/// liveness, so it mends nothing.
void SpoilingFlow::applyWrites(const MachineInstr &MI,
                               BitVector &Spoiled) const {
  for (const MachineOperand &MO : MI.all_defs())
    if (MCRegister R = In.physical(MO);
        R &&
        (!MO.isImplicit() || MI.isCall() || MI.isInlineAsm() ||
         is_contained(MI.getDesc().implicit_defs(), R.id())) &&
        !In.TII.isPredicated(MI))
      Spoiled.reset(Effects[Numbers.at(R)].Mended);
  for (const MachineOperand &MO : MI.all_defs())
    if (MCRegister R = In.physical(MO))
      Spoiled |= Effects[Numbers.at(R)].Spoiled;
}

const MachineInstr *SpoilingFlow::solve() const {
  if (all_of(Effects, [](const WriteEffect &E) { return E.Spoiled.none(); }))
    return nullptr;
  std::vector<BitVector> AtEntry(In.MF.getNumBlockIDs(),
                                 BitVector(Numbers.size()));
  for (MCRegister R : Given)
    AtEntry[In.MF.front().getNumber()] |= Effects[Numbers.at(R)].Spoiled;
  SetVector<const MachineBasicBlock *> Work;
  for (const MachineBasicBlock &MBB : reverse(In.MF))
    Work.insert(&MBB);
  while (!Work.empty()) {
    const MachineBasicBlock &MBB = *Work.pop_back_val();
    BitVector Spoiled = AtEntry[MBB.getNumber()];
    auto PassOn = [&] {
      for (const MachineBasicBlock *Succ : MBB.successors())
        if (Spoiled.test(AtEntry[Succ->getNumber()])) {
          AtEntry[Succ->getNumber()] |= Spoiled;
          Work.insert(Succ);
        }
    };
    for (const MachineInstr &MI : MBB.instrs()) {
      if (MI.isKill() || MI.isBundle() || MI.isDebugInstr())
        continue;
      if (readsAny(MI, Spoiled))
        return &MI;
      applyWrites(MI, Spoiled);
      if (MI.getOpcode() == TargetOpcode::INLINEASM_BR ||
          (MI.isCall() && MBB.hasEHPadSuccessor()))
        PassOn();
    }
    PassOn();
  }
  return nullptr;
}

const MachineInstr *
findSpoiledRead(const Inspection &In,
                function_ref<bool(MCRegister, MCRegister)> Spoils,
                ArrayRef<MCRegister> Given) {
  return SpoilingFlow(In, Spoils, Given).solve();
}

} // namespace regproof::targets
