#include "targets/Layout.h"
#include "compat/CodeGen.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/Target/TargetMachine.h"
#include <list>

using namespace llvm;

namespace regproof::targets {

namespace {
/// A class whose registers are cells.
struct CellClass {
  StringRef Name;
  unsigned Width;
  Bank In;
  /// Writing at least this many low bits clears the rest; 0 for never.
  unsigned ClearsFrom = 0;
};
} // namespace

static SmallVector<CellClass> cellClasses(const MachineFunction &MF) {
  const Triple &TT = MF.getTarget().getTargetTriple();
  auto Has = [&](StringRef Feature) {
    return MF.getSubtarget().checkFeatures(Feature);
  };
  if (TT.isX86())
    return {{"GR64", TT.isArch64Bit() ? 64U : 32U, Bank::General, 32},
            {"VR512",
             Has("+avx512f") ? 512U
             : Has("+avx")   ? 256U
                             : 128U,
             Bank::Vector, 128},
            {"VK64", 64, Bank::Mask},
            {"CCR", 5, Bank::Other}};
  // The top half of a scalable register stands for all that lies above 128.
  if (TT.isAArch64())
    return {{"GPR64all", 64, Bank::General, 32},
            {"ZPR", Has("+sve") || Has("+sme") ? 256U : 128U, Bank::Vector, 8},
            {"CCR", 4, Bank::Other}};
  return {{"GPR", 32, Bank::General},
          {"DPR", 64, Bank::Vector},
          {"CCR", 4, Bank::Other}};
}

void Layout::addCell(const TargetRegisterInfo &TRI, MCRegister Widest,
                     unsigned Width, Bank In, unsigned ClearsFrom) {
  unsigned Cell = Widths.size();
  Widths.push_back(Width);
  // `$rip` is among x86's general registers, with the number of `$rax`.
  Encodings.push_back(TRI.getName(Widest) == StringRef("RIP")
                          ? UINT16_MAX
                          : TRI.getEncodingValue(Widest));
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
                        Clears ? Above::Cleared : Above::Kept}};
    Members.back().push_back(Sub);
  }
}

/// A tuple is its widest members that lie in one cell, in the order of their
/// indexes.
void Layout::addTuple(const TargetRegisterInfo &TRI, MCRegister R) {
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

Layout::Layout(const MachineFunction &MF)
    : PointerWidth(MF.getTarget().getTargetTriple().getArchPointerBitWidth()) {
  const TargetRegisterInfo &TRI = *MF.getSubtarget().getRegisterInfo();
  Parts.resize(TRI.getNumRegs());
  Narrow.resize(TRI.getNumRegClasses());
  VirtualParts.resize(TRI.getNumRegClasses());
  for (const CellClass &Wanted : cellClasses(MF))
    for (const TargetRegisterClass *RC : TRI.regclasses()) {
      if (Wanted.Name != TRI.getRegClassName(RC))
        continue;
      if (Wanted.Name == "CCR")
        Flags = RC->getRegister(0);
      for (MCRegister R : *RC)
        addCell(TRI, R, Wanted.Width, Wanted.In, Wanted.ClearsFrom);
    }

  for (unsigned Id : seq(1U, TRI.getNumRegs())) {
    if (!Parts[Id].empty() || !TRI.subregs(Id).empty() ||
        compat::isArtificial(TRI, Id))
      continue;
    const auto *RC = find_if(TRI.regclasses(),
                             [&](auto *Class) { return Class->contains(Id); });
    unsigned Width = RC == TRI.regclass_end()
                         ? 32
                         : TRI.getRegSizeInBits(**RC).getKnownMinValue();
    // MVE's predicate is all that code sees of its register.
    if (TRI.getName(Id) == StringRef("VPR"))
      Width = 16;
    addCell(TRI, Id, std::clamp(Width, 1U, 512U), Bank::Other, 0);
  }
  for (unsigned Id : seq(1U, TRI.getNumRegs()))
    if (Parts[Id].empty())
      addTuple(TRI, Id);

  // The fields of ARM's `$fpscr` overlap it without being its sub-registers.
  for (unsigned Id : seq(1U, TRI.getNumRegs()))
    if (TRI.getName(Id) == StringRef("FPSCR"))
      for (const auto &Registers : Members)
        if (StringRef(TRI.getName(Registers.front())).starts_with("FPSCR_"))
          Parts[Id].push_back(parts(Registers.front()).front());

  for (auto [Cell, Registers] : enumerate(Members)) {
    StringRef Name = TRI.getName(Registers.front());
    if (Name == "XZR" || Name == "ZR")
      ZeroCell = Cell;
    else if (Name == "FPSW")
      StatusCell = Cell;
  }
  if (MF.getTarget().getTargetTriple().isX86())
    for (const TargetRegisterClass *RC : TRI.regclasses())
      if (const RegisterParts &Of = elements(*RC);
          Of.size() == 1 && Of[0].In >= Bank::Vector &&
          TRI.getRegSizeInBits(*RC) < Of[0].Width)
        Narrow[RC->getID()] = TRI.getRegSizeInBits(*RC);
  Asked = Narrow;
  for (const TargetRegisterClass *RC : TRI.regclasses())
    if (StringRef Name = TRI.getRegClassName(RC); Narrow[RC->getID()] &&
                                                  Name.consume_front("VK") &&
                                                  Name.consume_back("WM"))
      to_integer(Name, Asked[RC->getID()]);
}

Layout &Layout::of(const MachineFunction &MF) {
  struct Entry {
    const Target *Backend;
    FeatureBitset Features;
    Layout Bits;
  };
  static thread_local std::list<Entry> Known;
  const Target *Backend = &MF.getTarget().getTarget();
  const FeatureBitset &Features = MF.getSubtarget().getFeatureBits();
  for (Entry &E : Known)
    if (E.Backend == Backend && E.Features == Features)
      return E.Bits;
  Known.push_back({Backend, Features, Layout(MF)});
  return Known.back().Bits;
}

const RegisterParts &Layout::elements(const TargetRegisterClass &RC) const {
  return Parts[RC.getNumRegs() ? MCRegister(RC.getRegister(0)).id() : 0];
}

const RegisterParts &Layout::parts(const TargetRegisterInfo &TRI,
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
