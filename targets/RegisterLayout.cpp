#include "targets/RegisterLayout.h"
#include "compat/CodeGen.h"
#include "compat/Registers.h"
#include "targets/Description.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/TargetLowering.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/Target/TargetMachine.h"
#include <list>

using namespace llvm;

namespace regproof::targets {

static unsigned widthOf(StringRef Name, ArrayRef<NamedWidth> Exceptions,
                        unsigned Otherwise) {
  const auto *It =
      find_if(Exceptions, [&](const NamedWidth &E) { return E.Name == Name; });
  return It == Exceptions.end() ? Otherwise : It->Width;
}

void RegisterLayout::addCell(const TargetRegisterInfo &TRI, MCRegister Widest,
                             const CellClass &Like) {
  auto [Name, Width, In, ClearsFrom, SpoilsRest] = Like;
  unsigned Cell = Widths.size();
  Widths.push_back(Width);
  Encodings.push_back(TRI.getEncodingValue(Widest));
  Members.push_back({Widest});
  Parts[Widest.id()] = {{Cell, 0, uint16_t(Width), In}};
  for (MCSubRegIndexIterator It(Widest, &TRI); It.isValid(); ++It) {
    MCRegister Sub = It.getSubReg();
    if (compat::isArtificial(TRI, Sub))
      continue;
    // Only the step from a scalable register to its `$q` has no size.
    unsigned Size = TRI.getSubRegIdxSize(It.getSubRegIndex());
    unsigned Offset = TRI.getSubRegIdxOffset(It.getSubRegIndex());
    Size = std::min(Size > 512 ? 128 : Size, Width);
    Offset = Offset > 512 ? 0 : Offset;
    bool Clears = ClearsFrom && Size >= ClearsFrom && Size < Width;
    Parts[Sub.id()] = {{Cell, uint16_t(Offset), uint16_t(Size), In,
                        Clears                       ? Above::Cleared
                        : SpoilsRest && Size < Width ? Above::Undefined
                                                     : Above::Kept}};
    Members.back().push_back(Sub);
  }
}

/// A tuple is its widest members that lie in one cell, in the order of their
/// indexes.
void RegisterLayout::addTuple(const TargetRegisterInfo &TRI, MCRegister R) {
  SmallVector<std::pair<unsigned, RegisterPart>> Found;
  for (MCSubRegIndexIterator It(R, &TRI); It.isValid(); ++It) {
    const RegisterParts &Sub = Parts[It.getSubReg().id()];
    if (Sub.size() != 1)
      continue;
    auto *Known =
        find_if(Found, [&](auto &F) { return F.second.Cell == Sub[0].Cell; });
    if (Known == Found.end())
      Found.push_back({It.getSubRegIndex(), Sub[0]});
    else if (Sub[0].Width > Known->second.Width)
      *Known = {It.getSubRegIndex(), Sub[0]};
  }
  sort(Found, less_first());
  append_range(Parts[R.id()], make_second_range(Found));
}

void RegisterLayout::addCells(const TargetRegisterInfo &TRI,
                              const RegisterFacts &Facts) {
  for (const CellClass &Wanted : Facts.Cells)
    for (const TargetRegisterClass *RC : compat::registerClasses(TRI)) {
      if (Wanted.Name != TRI.getRegClassName(RC))
        continue;
      if (Wanted.Name == Facts.FlagsClass)
        Flags = RC->getRegister(0);
      for (MCRegister R : *RC)
        addCell(TRI, R, Wanted);
    }

  for (unsigned Id : seq(1U, TRI.getNumRegs())) {
    if (!Parts[Id].empty() || !TRI.subregs(Id).empty() ||
        compat::isArtificial(TRI, Id))
      continue;
    auto Classes = compat::registerClasses(TRI);
    auto RC =
        find_if(Classes, [&](auto *Class) { return Class->contains(Id); });
    unsigned Width = RC == Classes.end()
                         ? 32
                         : TRI.getRegSizeInBits(**RC).getKnownMinValue();
    Width = widthOf(TRI.getName(Id), Facts.NarrowRegisters, Width);
    addCell(TRI, Id, {"", std::clamp(Width, 1U, 512U), Bank::Other});
  }
  for (unsigned Id : seq(1U, TRI.getNumRegs()))
    if (Parts[Id].empty())
      addTuple(TRI, Id);
}

/// The most bits that a class takes of each register. One that the subtarget
/// keeps no values in counts only where no other does.
static std::vector<unsigned> sizesByClass(const MachineFunction &MF) {
  const TargetRegisterInfo &TRI = *MF.getSubtarget().getRegisterInfo();
  const TargetLowering &TLI = *MF.getSubtarget().getTargetLowering();
  std::vector<std::pair<bool, unsigned>> Best(TRI.getNumRegs());
  for (const TargetRegisterClass *RC : compat::registerClasses(TRI)) {
    bool IsUsed = RC->isAllocatable() &&
                  std::any_of(TRI.legalclasstypes_begin(*RC),
                              TRI.legalclasstypes_end(*RC),
                              [&](MVT Type) { return TLI.isTypeLegal(Type); });
    unsigned Size = TRI.getRegSizeInBits(*RC).getKnownMinValue();
    for (MCRegister R : *RC)
      Best[R.id()] = std::max(Best[R.id()], {IsUsed, Size});
  }
  auto Sizes = make_second_range(Best);
  return {Sizes.begin(), Sizes.end()};
}

/// No offset is believed: a register's bits are in the order of its indexes.
void RegisterLayout::deriveCells(const MachineFunction &MF) {
  const TargetRegisterInfo &TRI = *MF.getSubtarget().getRegisterInfo();
  std::vector<unsigned> Sizes = sizesByClass(MF);
  SmallVector<std::pair<size_t, unsigned>> SmallestFirst;
  for (unsigned Id : seq(1U, TRI.getNumRegs()))
    SmallestFirst.push_back({range_size(TRI.subregs(Id)), Id});
  sort(SmallestFirst);

  for (unsigned Id : make_second_range(SmallestFirst)) {
    SmallVector<std::pair<unsigned, unsigned>> Subs;
    for (MCSubRegIndexIterator It(Id, &TRI); It.isValid(); ++It)
      Subs.push_back({It.getSubRegIndex(), It.getSubReg().id()});
    sort(Subs);
    unsigned Covered = 0;
    SmallDenseSet<unsigned> Seen;
    for (unsigned Sub : make_second_range(Subs))
      for (RegisterPart P : Parts[Sub])
        if (Seen.insert(P.Cell).second) {
          Parts[Id].push_back(P);
          Covered += P.Width;
        }
    if (compat::isArtificial(TRI, Id) || (Covered && Sizes[Id] <= Covered))
      continue;
    uint16_t Width = Sizes[Id] ? std::min(Sizes[Id] - Covered, 512U) : 32;
    Parts[Id].push_back({uint32_t(Widths.size()), 0, Width, Bank::General});
    Widths.push_back(Width);
    Encodings.push_back(TRI.getEncodingValue(Id));
    Members.push_back({Id});
  }
}

RegisterLayout::RegisterLayout(const MachineFunction &MF)
    : PointerWidth(MF.getTarget().getTargetTriple().getArchPointerBitWidth()) {
  const TargetRegisterInfo &TRI = *MF.getSubtarget().getRegisterInfo();
  RegisterFacts Facts = Description::of(MF).registers(MF.getSubtarget());
  PointerWidth = std::max(PointerWidth, Facts.AddressWidth);
  FlagPositions = Facts.FlagPositions;
  Parts.resize(TRI.getNumRegs());
  VirtualParts.resize(TRI.getNumRegClasses());
  if (Facts.Cells.empty())
    deriveCells(MF);
  else
    addCells(TRI, Facts);
  RedZone = Facts.RedZone;
  PointsAboveRecord = Facts.PointsAboveRecord;
  AddsOffsetsLast = Facts.AddsOffsetsLast;
  UnwindsInOrder = Facts.UnwindsInOrder;
  MendsCfi = Facts.MendsCfi;
  ShortensCfi = Facts.ShortensCfi;
  noteSpecialCells(TRI, Facts);
  noteNeeds(TRI, Facts);
  narrowClasses(TRI, Facts);
}

void RegisterLayout::noteNeeds(const TargetRegisterInfo &TRI,
                               const RegisterFacts &Facts) {
  Needs.resize(TRI.getNumRegs());
  for (unsigned Id : seq(TRI.getNumRegs()))
    Unmodelled.push_back(Id && matches(TRI.getName(Id), Facts.Unmodelled));
  for (const FeatureRow &Row : Facts.Needs)
    for (unsigned Id : seq(1U, TRI.getNumRegs()))
      if (matches(TRI.getName(Id), Row.Patterns))
        for (MCRegister Super : TRI.superregs_inclusive(Id))
          if (!is_contained(Needs[Super.id()], Row.Need))
            Needs[Super.id()].push_back(Row.Need);
}

void RegisterLayout::noteSpecialCells(const TargetRegisterInfo &TRI,
                                      const RegisterFacts &Facts) {
  MCRegister Compound;
  for (unsigned Id : seq(1U, TRI.getNumRegs()))
    if (TRI.getName(Id) == Facts.Compound)
      Compound = Id;
  for (auto [Cell, Registers] : enumerate(Members)) {
    StringRef Name = TRI.getName(Registers.front());
    ZeroCells.push_back(matches(Name, Facts.Zero));
    LostCells.push_back(matches(Name, Facts.LostInCalls));
    if (Name == Facts.Status)
      StatusCell = Cell;
    else if (Name == Facts.Unnumbered)
      Encodings[Cell] = UINT16_MAX;
    else if (Compound && Name.consume_front(Facts.Compound) &&
             Name.starts_with("_"))
      Parts[Compound.id()].push_back(parts(Registers.front()).front());
  }
}

void RegisterLayout::narrowClasses(const TargetRegisterInfo &TRI,
                                   const RegisterFacts &Facts) {
  Narrow.resize(TRI.getNumRegClasses());
  Asked.resize(TRI.getNumRegClasses());
  for (const TargetRegisterClass *RC : compat::registerClasses(TRI)) {
    const RegisterParts &Of = elements(*RC);
    if (!Facts.HasNarrowClasses || Of.size() != 1 || Of[0].In == Bank::General)
      continue;
    StringRef Name = TRI.getRegClassName(RC);
    unsigned Whole = Of[0].Width;
    unsigned Width =
        widthOf(Name, Facts.NarrowValues,
                Of[0].In == Bank::Other ? Whole : TRI.getRegSizeInBits(*RC));
    unsigned Read = widthOf(Name, Facts.NarrowOperands, Width);
    Narrow[RC->getID()] = Width < Whole ? Width : 0;
    Asked[RC->getID()] = Read < Whole ? Read : 0;
  }
}

RegisterLayout &RegisterLayout::of(const MachineFunction &MF) {
  struct Entry {
    const Target *Backend;
    FeatureBitset Features;
    RegisterLayout Bits;
  };
  static thread_local std::list<Entry> Known;
  const Target *Backend = &MF.getTarget().getTarget();
  const FeatureBitset &Features = MF.getSubtarget().getFeatureBits();
  for (Entry &E : Known)
    if (E.Backend == Backend && E.Features == Features)
      return E.Bits;
  Known.push_back({Backend, Features, RegisterLayout(MF)});
  return Known.back().Bits;
}

const RegisterParts &
RegisterLayout::elements(const TargetRegisterClass &RC) const {
  return Parts[RC.getNumRegs() ? MCRegister(RC.getRegister(0)).id() : 0];
}

const RegisterParts &RegisterLayout::parts(const TargetRegisterInfo &TRI,
                                           const TargetRegisterClass &RC,
                                           unsigned SubReg) {
  auto &BySubReg = VirtualParts[RC.getID()];
  if (BySubReg.size() <= SubReg)
    BySubReg.resize(SubReg + 1);
  if (BySubReg[SubReg])
    return *BySubReg[SubReg];

  RegisterParts &Result = BySubReg[SubReg].emplace();
  for (MCRegister Whole : RC) {
    MCRegister Sub = SubReg ? TRI.getSubReg(Whole, SubReg) : Whole;
    if (!Sub)
      continue;
    Result = parts(Sub);
    for (RegisterPart &P : Result)
      P.Cell = find_if(parts(Whole),
                       [&](RegisterPart E) { return E.Cell == P.Cell; }) -
               parts(Whole).begin();
    break;
  }
  return Result;
}

} // namespace regproof::targets
