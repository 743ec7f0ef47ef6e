// What differs between the LLVM releases that regproof builds against: machine
// code and target hooks. Each switch asks for the feature and not for a version
// where C++ allows it, so that a tree between two releases builds too. That is
// why some parameters are `auto`.

#ifndef REGPROOF_COMPAT_CODEGEN_H
#define REGPROOF_COMPAT_CODEGEN_H

#include "llvm/CodeGen/MIRPrinter.h"
#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/MachineModuleInfo.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/IR/Module.h"
#include "llvm/Target/TargetMachine.h"
#include <sys/mman.h>
#include <unistd.h>

namespace regproof::compat {

#if __has_include("llvm/CodeGen/CodeGenTargetMachineImpl.h")
inline llvm::TargetMachine &forCodeGen(llvm::TargetMachine &M) { return M; }
#else
inline llvm::LLVMTargetMachine &forCodeGen(llvm::TargetMachine &M) {
  return static_cast<llvm::LLVMTargetMachine &>(M);
}
#endif

/// A function outside any pass manager.
template <typename MF = llvm::MachineFunction>
std::unique_ptr<MF> newFunction(llvm::Function &F, llvm::TargetMachine &M,
                                llvm::MachineModuleInfo &Info) {
  const llvm::TargetSubtargetInfo &STI = *M.getSubtargetImpl(F);
  if constexpr (requires { MF(F, M, STI, Info.getContext(), 0); })
    return std::make_unique<MF>(F, M, STI, Info.getContext(), 0);
  else
    return std::make_unique<MF>(F, forCodeGen(M), STI, 0, Info);
}

/// As a module and createTargetMachine take it.
template <typename Module = llvm::Module>
auto asArgument(const llvm::Triple &TT) {
  if constexpr (requires(Module &M) { M.setTargetTriple(TT); })
    return TT;
  else
    return TT.str();
}

/// With no processor or feature named.
auto *createSubtarget(const auto &Backend, const llvm::Triple &TT) {
  if constexpr (requires { Backend.createMCSubtargetInfo(TT, "", ""); })
    return Backend.createMCSubtargetInfo(TT, "", "");
  else
    return Backend.createMCSubtargetInfo(TT.str(), "", "");
}

/// Whether \p R only names bits of a wider register, like the top of `$eax`.
/// Without the flag, only x86 has such registers, and they have no encoding.
bool isArtificial(const auto &MRI, llvm::MCRegister R) {
  if constexpr (requires { MRI.isArtificial(R); })
    return MRI.isArtificial(R);
  else
    return MRI.getEncodingValue(R) == UINT16_MAX;
}

const llvm::TargetRegisterClass *
operandClass(const auto &MF, const llvm::MCInstrDesc &Desc, unsigned Index) {
  const auto &TII = *MF.getSubtarget().getInstrInfo();
  if constexpr (requires { TII.getRegClass(Desc, Index); })
    return TII.getRegClass(Desc, Index);
  else
    return TII.getRegClass(Desc, Index, MF.getSubtarget().getRegisterInfo(),
                           MF);
}

/// Whether the target lets \p MI be repeated where its inputs are unchanged.
bool isRepeatable(const auto &TII, const llvm::MachineInstr &MI) {
  if constexpr (requires { TII.isReMaterializable(MI); })
    return TII.isReMaterializable(MI);
  else
    return TII.isTriviallyReMaterializable(MI);
}

/// Drops what the function keeps about a call that is about to be erased.
void forgetCall(auto &MI) {
  if constexpr (requires { MI.shouldUpdateAdditionalCallInfo(); }) {
    if (MI.shouldUpdateAdditionalCallInfo())
      MI.getMF()->eraseAdditionalCallInfo(&MI);
  } else if (MI.shouldUpdateCallSiteInfo()) {
    MI.getMF()->eraseCallSiteInfo(&MI);
  }
}

void printFunction(llvm::raw_ostream &OS, const llvm::MachineModuleInfo &Info,
                   const auto &MF) {
  if constexpr (requires { llvm::printMIR(OS, Info, MF); })
    llvm::printMIR(OS, Info, MF);
  else
    llvm::printMIR(OS, MF);
}

/// What LLVM's verifier says of \p MF; empty if it is content.
std::string verifierLog(const auto &MF, llvm::Pass *Analyses) {
  std::string Text;
  llvm::raw_string_ostream OS(Text);
  if constexpr (requires { MF.verify(Analyses, nullptr, &OS, false); }) {
    MF.verify(Analyses, nullptr, &OS, /*AbortOnError=*/false);
  } else {
    // This verifier writes to standard error, and nowhere else.
    int Log = memfd_create("verifier", MFD_CLOEXEC),
        Errors = dup(STDERR_FILENO);
    dup2(Log, STDERR_FILENO);
    MF.verify(Analyses, nullptr, /*AbortOnError=*/false);
    dup2(Errors, STDERR_FILENO);
    Text.resize(lseek(Log, 0, SEEK_CUR));
    if (pread(Log, Text.data(), Text.size(), 0) < 0)
      llvm::report_fatal_error("cannot read the verifier's complaint");
    close(Log);
    close(Errors);
  }
  return Text;
}

/// How many bytes a spill or reload moves; 0 if the target does not say.
unsigned spilledBytes(const auto &TII, const llvm::MachineInstr &MI) {
  int Slot = 0;
  auto Ask = [&](auto Bytes) {
    if (!TII.isLoadFromStackSlot(MI, Slot, Bytes))
      TII.isStoreToStackSlot(MI, Slot, Bytes);
    return Bytes;
  };
  if constexpr (requires(llvm::TypeSize Bytes) {
                  TII.isLoadFromStackSlot(MI, Slot, Bytes);
                }) {
    llvm::TypeSize Bytes = Ask(llvm::TypeSize::getZero());
    return Bytes.isScalable() ? 0 : Bytes.getFixedValue();
  } else {
    return Ask(0U);
  }
}

template <typename Analysis> Analysis typeBasedAliasAnalysis() {
  if constexpr (std::is_constructible_v<Analysis, bool>)
    return Analysis(/*UsingTypeSanitizer=*/false);
  else
    return Analysis();
}

/// Repeats \p Def before \p Pos, into the same register. The target chooses a
/// form that spares the physical registers which are live there.
llvm::MachineInstr &repeatBefore(const auto &TII, const llvm::MachineInstr &Def,
                                 llvm::MachineInstr &Pos) {
  llvm::MachineBasicBlock &MBB = *Pos.getParent();
  llvm::Register Reg = Def.getOperand(0).getReg();
  if constexpr (requires { TII.reMaterialize(MBB, Pos, Reg, 0, Def); })
    TII.reMaterialize(MBB, Pos, Reg, 0, Def);
  else
    TII.reMaterialize(MBB, Pos, Reg, 0, Def,
                      *MBB.getParent()->getSubtarget().getRegisterInfo());
  return *Pos.getPrevNode();
}

/// Stores \p Reg to \p FrameIndex before \p Pos, or else loads it from there.
void accessStackSlot(bool IsStore, auto &MBB,
                     llvm::MachineBasicBlock::iterator Pos, llvm::Register Reg,
                     int FrameIndex) {
  const auto &STI = MBB.getParent()->getSubtarget();
  const auto &TII = *STI.getInstrInfo();
  const auto *RC = MBB.getParent()->getRegInfo().getRegClass(Reg);
  auto Access = [&](auto *...TRI) {
    if (IsStore)
      TII.storeRegToStackSlot(MBB, Pos, Reg, false, FrameIndex, RC, TRI...,
                              llvm::Register());
    else
      TII.loadRegFromStackSlot(MBB, Pos, Reg, FrameIndex, RC, TRI...,
                               llvm::Register());
  };
  if constexpr (requires {
                  TII.loadRegFromStackSlot(MBB, Pos, Reg, FrameIndex, RC, Reg);
                })
    Access();
  else
    Access(STI.getRegisterInfo());
}

} // namespace regproof::compat

#endif
