#include "harness/draw/Destinies.h"
#include "oracle/snapshot/Printer.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/CodeGen/VirtRegMap.h"

using namespace llvm;
using namespace regproof::oracle;
using Destiny = regproof::reports::Drawing::Destiny;

namespace regproof::harness {

static std::set<Reg> virtRegsOf(const Snapshot &S) {
  std::set<Reg> All;
  for (const Operand &Op : S.Operands)
    if (Op.reg().isVirtual())
      All.insert(Op.reg());
  return All;
}

static std::string slotName(int64_t Index) { return "%stack." + itostr(Index); }

static std::vector<Destiny> asAssigned(const StepDiff &Step,
                                       const VirtRegMap &Assignment) {
  const Snapshot &Old = *Step.Before->Code, &New = *Step.After.Code;
  std::vector<Destiny> All;
  std::map<Reg, std::vector<std::string>> Pieces;
  for (Reg R : virtRegsOf(New)) {
    if (MCRegister Phys = Assignment.getPhys(R.id()))
      All.push_back(
          {printReg(New, R), "assigned", {printReg(New, Reg(Phys.id()))}});
    if (Reg Original(Assignment.getOriginal(R.id()).id());
        Original != R && R.virtualIndex() >= Old.VirtRegs.size())
      Pieces[Original].push_back(printReg(New, R));
  }
  if (All.empty())
    return All;
  for (Reg R : virtRegsOf(Old)) {
    if (Pieces.contains(R))
      All.push_back({printReg(Old, R), "split", Pieces[R]});
    if (int Slot = Assignment.getStackSlot(R.id());
        Slot != VirtRegMap::NO_STACK_SLOT)
      All.push_back({printReg(Old, R), "spilled", {slotName(Slot)}});
  }
  return All;
}

namespace {

/// Registers go by name here, since the sides may come from two files.
class Inference {
public:
  explicit Inference(const StepDiff &Step);
  std::vector<Destiny> destinies() const;

private:
  void compareOperands(unsigned Position);
  void findSpill(Reg R, unsigned Def, Reg Phys);
  void followErasedCopies();
  /// The one register that \p R is now; empty if that is not known.
  std::string imageOf(Reg R) const;

  const Listing &Before, &After;
  const Snapshot &Old, &New;
  StringSet<> OldNames, NewNames;
  /// What stands where a register stood, and how often.
  std::map<Reg, std::map<std::string, unsigned>> Images;
  std::map<Reg, std::string> Slots;
};

} // namespace

Inference::Inference(const StepDiff &Step)
    : Before(*Step.Before), After(Step.After), Old(*Before.Code),
      New(*After.Code) {
  for (auto [S, Names] : {std::pair(&Old, &OldNames), {&New, &NewNames}})
    for (Reg R : virtRegsOf(*S))
      Names->insert(printReg(*S, R));
  for (unsigned Position : seq(Before.size()))
    compareOperands(Position);
  followErasedCopies();
}

void Inference::compareOperands(unsigned Position) {
  unsigned Partner = Before.Partners[Position];
  InstrId I = Before.instrAt(Position);
  if (I == NoId || Partner == NoId || After.instrAt(Partner) == NoId ||
      Old.Instrs[I].Opcode != New.Instrs[After.instrAt(Partner)].Opcode)
    return;
  for (auto [Was, Is] : zip(Old.operands(I), After.operandsAt(Partner))) {
    // A part of the register says nothing of which physical one the whole is.
    if (!Was.reg().isVirtual() || !Is.reg() ||
        (Was.SubReg && Is.reg().isPhysical()))
      continue;
    // A def counts for more, since a pass may commute the reads.
    Images[Was.reg()][printReg(New, Is.reg(), Was.SubReg ? 0 : Is.SubReg)] +=
        Was.IsDef ? 2 : 1;
    if (Was.IsDef && Is.reg().isPhysical())
      findSpill(Was.reg(), Partner, Is.reg());
  }
}

/// The fast allocator leaves no map, but stores right after the def.
void Inference::findSpill(Reg R, unsigned Def, Reg Phys) {
  for (unsigned Next = Def + 1;
       Next != After.size() && After.Partners[Next] == NoId; ++Next) {
    ArrayRef<Operand> Ops = After.operandsAt(Next);
    const Operand *Slot = find_if(Ops, [](const Operand &Op) {
      return Op.Kind == OperandKind::FrameIndex;
    });
    if (Slot != Ops.end() && any_of(Ops, [&](const Operand &Op) {
          return !Op.IsDef && Op.reg() == Phys;
        }))
      Slots[R] = slotName(Slot->Value);
  }
}

std::string Inference::imageOf(Reg R) const {
  if (!R.isVirtual() || NewNames.contains(printReg(Old, R)))
    return printReg(Old, R);
  auto It = Images.find(R);
  return It == Images.end() ? ""
                            : max_element(It->second, less_second())->first;
}

/// A register that only erased copies named has joined those at both its ends.
void Inference::followErasedCopies() {
  SmallVector<std::pair<Reg, Reg>> Copies;
  for (auto [I, Copy] : enumerate(Old.Instrs))
    if (ArrayRef<Operand> Ops = Old.operands(I);
        Copy.Is == Role::Copy && Ops.size() > 1 && !Ops[0].SubReg &&
        !Ops[1].SubReg && Before.Partners[Before.positionOf(I)] == NoId)
      Copies.emplace_back(Ops[0].reg(), Ops[1].reg());

  std::map<Reg, std::string> FromSource, FromResult;
  auto Spread = [&](std::map<Reg, std::string> &Known, Reg To, Reg From) {
    std::string Image = imageOf(From);
    if (imageOf(To).empty() && (!Image.empty() || Known.contains(From)))
      Known[To] = Image.empty() ? Known[From] : Image;
  };
  for (auto [Result, Source] : Copies)
    Spread(FromSource, Result, Source);
  for (auto [Result, Source] : reverse(Copies))
    Spread(FromResult, Source, Result);
  for (const auto &[R, Image] : FromSource)
    if (FromResult[R] == Image)
      Images[R][Image] = 1;
}

std::vector<Destiny> Inference::destinies() const {
  std::vector<Destiny> All;
  for (const auto &[R, Counts] : Images) {
    std::string Name = printReg(Old, R);
    std::vector<std::string> Physical, Fresh;
    for (StringRef Image : make_first_range(Counts))
      if (Image.starts_with("$"))
        Physical.push_back(Image.str());
      else if (!OldNames.contains(Image.split('.').first))
        Fresh.push_back(Image.str());

    bool IsGone = !NewNames.contains(Name);
    if (!Fresh.empty())
      All.push_back(
          {Name, IsGone && Counts.size() == 1 ? "replaced" : "split", Fresh});
    else if (IsGone && Physical.size() == Counts.size())
      All.push_back({Name, "assigned", Physical});
    else if (IsGone)
      All.push_back({Name, "joined", {imageOf(R)}});
    if (Slots.contains(R))
      All.push_back({Name, "spilled", {Slots.at(R)}});
  }
  return All;
}

std::vector<Destiny> findDestinies(const StepDiff &Step,
                                   const VirtRegMap *Assignment) {
  if (!Step.Before)
    return {};
  std::vector<Destiny> All;
  if (Assignment)
    All = asAssigned(Step, *Assignment);
  if (All.empty())
    All = Inference(Step).destinies();
  append_range(All, Step.Renumbered);
  return All;
}

} // namespace regproof::harness
