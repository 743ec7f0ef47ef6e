#include "harness/judge/Identity.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;
using namespace regproof::oracle;

namespace regproof::harness {

namespace {

/// LLVM's own structural hashes differ from release to release.
class Digest {
public:
  template <typename... Ts> void add(const Ts &...Words) {
    ((OS << Words << ' '), ...);
  }
  /// Adds a value or a register, by the order in which they first appear.
  void addLocal(uintptr_t Id) {
    add('%', Locals.try_emplace(Id, Locals.size()).first->second);
  }
  std::string hex() const {
    return utohexstr(xxh3_64bits(Text), /*LowerCase=*/true, 16);
  }

private:
  SmallString<1024> Text;
  raw_svector_ostream OS{Text};
  DenseMap<uintptr_t, unsigned> Locals;
};

} // namespace

static void addOperand(const Value &V, const Function &Of, Digest &D) {
  D.add(V.getType()->getPrimitiveSizeInBits().getKnownMinValue());
  if (const auto *Integer = dyn_cast<ConstantInt>(&V))
    D.add(Integer->getValue());
  else if (const auto *Float = dyn_cast<ConstantFP>(&V))
    D.add(Float->getValue().bitcastToAPInt());
  else if (const auto *Vector = dyn_cast<ConstantDataVector>(&V))
    D.add(Vector->getRawDataValues());
  else if (const auto *Parameter = dyn_cast<Argument>(&V))
    D.add('#', Parameter->getArgNo());
  else if (isa<Function>(V) && &V != &Of)
    D.add(V.getName());
  else if (isa<Instruction, BasicBlock, GlobalValue>(V))
    D.addLocal(reinterpret_cast<uintptr_t>(&V));
}

std::string digestOf(const Function &F) {
  Digest D;
  for (const Instruction &I : instructions(F)) {
    if (I.isDebugOrPseudoInst())
      continue;
    D.add(I.getOpcodeName());
    if (const auto *Compare = dyn_cast<CmpInst>(&I))
      D.add(Compare->getPredicate());
    addOperand(I, F, D);
    for (const Value *Operand : I.operand_values())
      addOperand(*Operand, F, D);
  }
  return D.hex();
}

static void addOperand(const MachineOperand &MO, const TargetRegisterInfo &TRI,
                       Digest &D) {
  if (MO.isReg()) {
    if (MO.getReg().isVirtual())
      D.addLocal(MO.getReg().id());
    else
      D.add(TRI.getName(MO.getReg()));
    D.add(MO.getSubReg() ? TRI.getSubRegIndexName(MO.getSubReg()) : "",
          MO.isDef(), MO.isKill(), MO.isDead(), MO.isUndef());
  } else if (MO.isImm() &&
             MO.getParent()->isOperandSubregIdx(MO.getOperandNo())) {
    // Releases number these differently.
    if (MO.getImm() > 0 && MO.getImm() < TRI.getNumSubRegIndices())
      D.add(TRI.getSubRegIndexName(MO.getImm()));
  } else if (MO.isImm()) {
    D.add(MO.getImm());
  } else if (MO.isMBB()) {
    D.add(MO.getMBB()->getNumber());
  } else if (MO.isFI()) {
    D.add(MO.getIndex());
  }
}

std::string digestOf(const MachineFunction &MF) {
  const TargetSubtargetInfo &Target = MF.getSubtarget();
  const TargetRegisterInfo &TRI = *Target.getRegisterInfo();
  Digest D;
  for (const MachineBasicBlock &MBB : MF) {
    D.add("bb", MBB.succ_size());
    for (const auto &In : MBB.liveins_dbg())
      D.add(TRI.getName(In.PhysReg));
    for (const MachineInstr &MI : MBB.instrs()) {
      if (MI.isDebugInstr())
        continue;
      D.add(Target.getInstrInfo()->getName(MI.getOpcode()));
      for (const MachineOperand &MO : MI.operands())
        addOperand(MO, TRI, D);
    }
  }
  return D.hex();
}

StringRef opcodeAt(const Snapshot &S, OperandRef At) {
  return At ? S.Machine->OpcodeNames[S.Instrs[At.Parent].Opcode] : "";
}

/// The opcodes of \p At and of all that may define what it reads, in any order.
static std::set<StringRef> opcodesFeeding(const Snapshot &S, OperandRef At) {
  if (!At)
    return {};
  // A virtual register stands for itself, and a physical one for its units.
  auto ForEachKey = [&](const Operand &Op, function_ref<void(unsigned)> Visit) {
    if (!Op.reg().isPhysical())
      return Op.reg() ? Visit(Op.reg().id()) : void();
    for (const UnitLanes &U : S.Machine->info(Op.reg()).Units)
      Visit(oracle::index(U.Id));
  };
  std::multimap<unsigned, InstrId> Defs;
  for (InstrId I : seq<InstrId>(S.Instrs.size()))
    for (const Operand &Op : S.operands(I))
      if (Op.IsDef)
        ForEachKey(Op, [&](unsigned Key) { Defs.emplace(Key, I); });

  std::set<StringRef> Opcodes;
  DenseSet<InstrId> Seen{At.Parent};
  for (SmallVector<InstrId> Pending{At.Parent}; !Pending.empty();) {
    InstrId I = Pending.pop_back_val();
    Opcodes.insert(opcodeAt(S, {I}));
    for (const Operand &Op : S.operands(I))
      if (!Op.IsDef)
        ForEachKey(Op, [&](unsigned Key) {
          while (auto Def = Defs.extract(Key))
            if (Seen.insert(Def.mapped()).second)
              Pending.push_back(Def.mapped());
        });
  }
  return Opcodes;
}

std::string causeOfDifference(const Snapshot &Before, OperandRef InBefore,
                              const Snapshot &After, OperandRef InAfter) {
  std::set<StringRef> Old = opcodesFeeding(Before, InBefore),
                      New = opcodesFeeding(After, InAfter);
  std::string Cause = opcodeAt(After, InAfter).str();
  for (StringRef Opcode : Old)
    if (!New.contains(Opcode))
      Cause += (" -" + Opcode).str();
  for (StringRef Opcode : New)
    if (!Old.contains(Opcode))
      Cause += (" +" + Opcode).str();
  return Cause;
}

} // namespace regproof::harness
