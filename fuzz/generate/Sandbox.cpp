#include "fuzz/generate/Sandbox.h"
#include "compat/CodeGen.h"
#include "fuzz/edits/Passes.h"
#include "harness/input/Machine.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/AsmParser/Parser.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/Support/SourceMgr.h"

using namespace llvm;

namespace regproof::fuzz {

/// Stored inputs refer to these names and numbers, so they must not change. The
/// numbers are those that LLVM's printer gives.
constexpr StringLiteral DebugInfo = R"(!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!variable = !{!3, !5}
!0 = distinct !DICompileUnit(language: DW_LANG_C, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "f.c", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "f", type: !4, unit: !0, spFlags: DISPFlagDefinition)
!4 = !DISubroutineType(types: null)
!5 = !DILocalVariable(name: "v", scope: !3)
)";

static std::string moduleText(const targets::Dialect &Target,
                              bool HasDebugInfo) {
  return ("target triple = \"" + Target.Triple + "\"\n" +
          "declare void @g()\ndefine void @f() \"target-features\"=\"" +
          Target.Features + "\" personality ptr @g" +
          (HasDebugInfo ? " !dbg !3" : "") + " { unreachable }\n" +
          (HasDebugInfo ? DebugInfo.data() : ""))
      .str();
}

Expected<std::unique_ptr<Sandbox>>
Sandbox::create(const targets::Dialect &Target) {
  registerEditPasses();
  std::unique_ptr<Sandbox> Box(new Sandbox(Target));
  if (Error E = harness::createMachine({.Triple = Target.Triple.str()})
                    .moveInto(Box->Machine))
    return E;
  SMDiagnostic Why;
  Box->IR = parseAssemblyString(moduleText(Target, /*HasDebugInfo=*/true), Why,
                                Box->Context, &Box->Slots);
  if (!Box->IR)
    return createStringError(Why.getMessage());
  Box->IR->setDataLayout(Box->Machine->createDataLayout());
  Box->Info =
      std::make_unique<MachineModuleInfo>(&compat::forCodeGen(*Box->Machine));
  Box->Names = std::make_unique<PerTargetMIParsingState>(
      *Box->Machine->getSubtargetImpl(Box->function()));
  std::unique_ptr<MachineFunction> Blank = Box->blank();
  const TargetRegisterInfo *TRI = Blank->getSubtarget().getRegisterInfo();
  auto NameOf = [&](MCRegister R) {
    return "$" + StringRef(TRI->getName(R)).lower();
  };
  for (const MCPhysReg *R = Blank->getRegInfo().getCalleeSavedRegs(); *R; ++R)
    for (MCRegAliasIterator Alias(*R, TRI, true); Alias.isValid(); ++Alias)
      Box->CalleeSaved[NameOf(*Alias)][NameOf(*R)] = *R;
  return Box;
}

Sandbox::SavedRegisters Sandbox::savedArguments(StringRef Body) const {
  auto [Above, List] = Body.split("liveins: ");
  SavedRegisters Found;
  if (!Above.contains("\n  bb."))
    for (StringRef Entry : split(List.split('\n').first, ", "))
      Found.merge(CalleeSaved.lookup(Entry.split(':').first));
  return Found;
}

std::unique_ptr<MachineFunction> Sandbox::blank() {
  auto MF = compat::newFunction(function(), *Machine, *Info);
  MF->initTargetMachineFunctionInfo(MF->getSubtarget());
  MF->getRegInfo().freezeReservedRegs();
  MF->getRegInfo().leaveSSA();
  return MF;
}

/// As LLVM's own reader infers them.
static void setProperties(MachineFunction &MF) {
  using Property = MachineFunctionProperties::Property;
  MachineRegisterInfo &MRI = MF.getRegInfo();
  bool HasPhis = false;
  for (const MachineBasicBlock &MBB : MF)
    for (const MachineInstr &MI : MBB.instrs()) {
      HasPhis |= MI.isPHI();
      for (const MachineOperand &MO : MI.operands())
        if (MO.isRegMask())
          MRI.addPhysRegsUsedFromRegMask(MO.getRegMask());
        else if (MO.isReg() && MO.isDef() && MO.getReg().isVirtual() &&
                 (MO.getSubReg() || !MRI.hasOneDef(MO.getReg())))
          MRI.leaveSSA();
    }
  if (!HasPhis)
    MF.getProperties().set(Property::NoPHIs);
  if (!MRI.getNumVirtRegs())
    MF.getProperties().set(Property::NoVRegs);
}

bool Sandbox::parse(StringRef Body, MachineFunction &MF) {
  SourceMgr Sources;
  // The parser wants a null behind the text.
  Body = Sources
             .getMemoryBuffer(Sources.AddNewSourceBuffer(
                 MemoryBuffer::getMemBufferCopy(Body), {}))
             ->getBuffer();
  PerFunctionMIParsingState State(MF, Sources, Slots, *Names);
  SMDiagnostic Why;
  if (parseMachineBasicBlockDefinitions(State, Body, Why) || MF.empty() ||
      parseMachineInstructions(State, Body, Why) ||
      !State.VRegInfosNamed.empty())
    return false;
  MachineRegisterInfo &MRI = MF.getRegInfo();
  for (const VRegInfo *Parsed : make_second_range(State.VRegInfos)) {
    if (Parsed->Kind != VRegInfo::NORMAL)
      return false;
    MRI.setRegClass(Parsed->VReg, Parsed->D.RC);
  }
  for (const auto &[Name, R] : savedArguments(Body))
    MRI.addLiveIn(R);
  MRI.freezeReservedRegs();
  setProperties(MF);
  MF.getSubtarget().mirFileLoaded(MF);
  return true;
}

std::unique_ptr<MachineFunction> Sandbox::parse(StringRef Body) {
  std::unique_ptr<MachineFunction> MF = blank();
  return parse(Body, *MF) ? std::move(MF) : nullptr;
}

std::string Sandbox::print(const MachineFunction &MF) const {
  std::string Document;
  raw_string_ostream OS(Document);
  compat::printFunction(OS, *Info, MF);
  return bodyIn(Document).str();
}

StringRef Sandbox::bodyIn(StringRef File) {
  StringRef Body = File.split("\nbody:").second.split('\n').second;
  return Body.take_front(Body.rfind("..."));
}

std::string Sandbox::file(StringRef Body) const {
  std::string Module = moduleText(Target, Body.contains("DBG_"));
  std::string Text = "--- |\n";
  for (StringRef Line : split(StringRef(Module).rtrim(), '\n'))
    Text.append("  ").append(Line).append("\n");
  Text += "...\n---\nname: f\ntracksRegLiveness: true\n";
  if (SavedRegisters Saved = savedArguments(Body); !Saved.empty())
    Text += "liveins: [{reg: " + join(make_first_range(Saved), "}, {reg: ") +
            "}]\n";
  return Text + "body: |\n" + Body.str() + "...\n";
}

} // namespace regproof::fuzz
