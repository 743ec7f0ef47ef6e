// What differs between the LLVM releases that regproof builds against, 19 and
// 22: machine code and target hooks. Only this folder tests LLVM's version.

#ifndef REGPROOF_COMPAT_CODEGEN_H
#define REGPROOF_COMPAT_CODEGEN_H

#include "llvm/CodeGen/MIRPrinter.h"
#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/MachineModuleInfo.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Target/TargetMachine.h"
#include <sys/mman.h>
#include <unistd.h>

namespace regproof::compat {

#if LLVM_VERSION_MAJOR >= 22

inline llvm::TargetMachine &forCodeGen(llvm::TargetMachine &M) { return M; }

inline bool hasSavePoint(const llvm::MachineFrameInfo &Frame) {
  return !Frame.getSavePoints().empty() || !Frame.getRestorePoints().empty();
}

/// Whether Windows may continue in \p MBB after an exception.
inline bool isContinuationTarget(const llvm::MachineBasicBlock &MBB) {
  return MBB.isEHContTarget();
}
inline bool hasContinuationTarget(const llvm::MachineFunction &MF) {
  return MF.hasEHContTarget();
}

/// The symbol by which the linker may turn \p MI into a no-op, or null.
inline const llvm::Value *deactivationSymbol(const llvm::MachineInstr &MI) {
  return MI.getDeactivationSymbol();
}

/// The flag on the copies that splitting a live range makes.
constexpr uint32_t SplitCopyFlag = llvm::MachineInstr::LRSplit;

/// A function outside any pass manager.
inline auto newFunction(llvm::Function &F, llvm::TargetMachine &M,
                        llvm::MachineModuleInfo &Info) {
  return std::make_unique<llvm::MachineFunction>(F, M, *M.getSubtargetImpl(F),
                                                 Info.getContext(), 0);
}

/// As modules and the target registry take it.
inline llvm::Triple asArgument(const llvm::Triple &TT) { return TT; }

/// Whether \p R only names bits of a wider register, like the top of `$eax`.
inline bool isArtificial(const llvm::MCRegisterInfo &MRI, llvm::MCRegister R) {
  return MRI.isArtificial(R);
}

inline const llvm::TargetRegisterClass *
operandClass(const llvm::MachineFunction &MF, const llvm::MCInstrDesc &Desc,
             unsigned Index) {
  return MF.getSubtarget().getInstrInfo()->getRegClass(Desc, Index);
}

/// Whether the target lets \p MI be repeated where its inputs are unchanged.
inline bool isRepeatable(const llvm::TargetInstrInfo &TII,
                         const llvm::MachineInstr &MI) {
  return TII.isReMaterializable(MI);
}

/// Calls \p Hook with the register info only where target hooks still take it.
inline void withRegisterInfo(const llvm::MachineFunction &, auto Hook) {
  Hook();
}

/// Drops what the function keeps about a call that is about to be erased.
inline void forgetCall(llvm::MachineInstr &MI) {
  if (MI.shouldUpdateAdditionalCallInfo())
    MI.getMF()->eraseAdditionalCallInfo(&MI);
}

inline void printFunction(llvm::raw_ostream &OS,
                          const llvm::MachineModuleInfo &Info,
                          const llvm::MachineFunction &MF) {
  llvm::printMIR(OS, Info, MF);
}

/// What LLVM's verifier says of \p MF; empty if it is content.
inline std::string verifierLog(const llvm::MachineFunction &MF,
                               llvm::Pass *Analyses) {
  std::string Log;
  llvm::raw_string_ostream OS(Log);
  MF.verify(Analyses, nullptr, &OS, /*AbortOnError=*/false);
  return Log;
}

/// How many bytes a spill or reload moves; 0 if the target does not say.
inline unsigned spilledBytes(const llvm::TargetInstrInfo &TII,
                             const llvm::MachineInstr &MI) {
  int Slot = 0;
  llvm::TypeSize Bytes = llvm::TypeSize::getZero();
  if (!TII.isLoadFromStackSlot(MI, Slot, Bytes))
    TII.isStoreToStackSlot(MI, Slot, Bytes);
  return Bytes.isScalable() ? 0 : Bytes.getFixedValue();
}

template <typename Analysis> Analysis typeBasedAliasAnalysis() {
  return Analysis(/*UsingTypeSanitizer=*/false);
}

#else

inline bool hasSavePoint(const llvm::MachineFrameInfo &Frame) {
  return Frame.getSavePoint() || Frame.getRestorePoint();
}

inline bool isContinuationTarget(const llvm::MachineBasicBlock &MBB) {
  return MBB.isEHCatchretTarget();
}
inline bool hasContinuationTarget(const llvm::MachineFunction &MF) {
  return MF.hasEHCatchret();
}

inline const llvm::Value *deactivationSymbol(const llvm::MachineInstr &) {
  return nullptr;
}

constexpr uint32_t SplitCopyFlag = 0;

inline llvm::LLVMTargetMachine &forCodeGen(llvm::TargetMachine &M) {
  return static_cast<llvm::LLVMTargetMachine &>(M);
}

inline auto newFunction(llvm::Function &F, llvm::TargetMachine &M,
                        llvm::MachineModuleInfo &Info) {
  return std::make_unique<llvm::MachineFunction>(
      F, forCodeGen(M), *M.getSubtargetImpl(F), 0, Info);
}

inline const std::string &asArgument(const llvm::Triple &TT) {
  return TT.str();
}

/// The flag is not kept, but only x86 has such registers, and no encoding.
inline bool isArtificial(const llvm::MCRegisterInfo &MRI, llvm::MCRegister R) {
  return MRI.getEncodingValue(R) == UINT16_MAX;
}

inline const llvm::TargetRegisterClass *
operandClass(const llvm::MachineFunction &MF, const llvm::MCInstrDesc &Desc,
             unsigned Index) {
  const llvm::TargetSubtargetInfo &STI = MF.getSubtarget();
  return STI.getInstrInfo()->getRegClass(Desc, Index, STI.getRegisterInfo(),
                                         MF);
}

inline bool isRepeatable(const llvm::TargetInstrInfo &TII,
                         const llvm::MachineInstr &MI) {
  return TII.isTriviallyReMaterializable(MI);
}

inline void withRegisterInfo(const llvm::MachineFunction &MF, auto Hook) {
  Hook(MF.getSubtarget().getRegisterInfo());
}

inline void forgetCall(llvm::MachineInstr &MI) {
  if (MI.shouldUpdateCallSiteInfo())
    MI.getMF()->eraseCallSiteInfo(&MI);
}

inline void printFunction(llvm::raw_ostream &OS,
                          const llvm::MachineModuleInfo &,
                          const llvm::MachineFunction &MF) {
  llvm::printMIR(OS, MF);
}

/// This verifier writes to standard error, and nowhere else.
inline std::string verifierLog(const llvm::MachineFunction &MF,
                               llvm::Pass *Analyses) {
  int Log = memfd_create("verifier", MFD_CLOEXEC), Errors = dup(STDERR_FILENO);
  dup2(Log, STDERR_FILENO);
  MF.verify(Analyses, nullptr, /*AbortOnError=*/false);
  dup2(Errors, STDERR_FILENO);
  std::string Text(lseek(Log, 0, SEEK_CUR), '\0');
  if (pread(Log, Text.data(), Text.size(), 0) < 0)
    llvm::report_fatal_error("cannot read the verifier's complaint");
  close(Log);
  close(Errors);
  return Text;
}

inline unsigned spilledBytes(const llvm::TargetInstrInfo &TII,
                             const llvm::MachineInstr &MI) {
  int Slot = 0;
  unsigned Bytes = 0;
  if (!TII.isLoadFromStackSlot(MI, Slot, Bytes))
    TII.isStoreToStackSlot(MI, Slot, Bytes);
  return Bytes;
}

template <typename Analysis> Analysis typeBasedAliasAnalysis() {
  return Analysis();
}

#endif

/// Repeats \p Def before \p Pos, into the same register. The target chooses a
/// form that spares the physical registers which are live there.
inline llvm::MachineInstr &repeatBefore(const llvm::TargetInstrInfo &TII,
                                        const llvm::MachineInstr &Def,
                                        llvm::MachineInstr &Pos) {
  withRegisterInfo(*Pos.getMF(), [&](auto *...TRI) {
    TII.reMaterialize(*Pos.getParent(), Pos, Def.getOperand(0).getReg(), 0, Def,
                      *TRI...);
  });
  return *Pos.getPrevNode();
}

/// Stores \p Reg to \p FrameIndex before \p Pos, or else loads it from there.
inline void accessStackSlot(bool IsStore, llvm::MachineBasicBlock &MBB,
                            llvm::MachineBasicBlock::iterator Pos,
                            llvm::Register Reg, int FrameIndex) {
  const llvm::MachineFunction &MF = *MBB.getParent();
  const llvm::TargetInstrInfo &TII = *MF.getSubtarget().getInstrInfo();
  const auto *RC = MF.getRegInfo().getRegClass(Reg);
  withRegisterInfo(MF, [&](auto *...TRI) {
    if (IsStore)
      TII.storeRegToStackSlot(MBB, Pos, Reg, false, FrameIndex, RC, TRI...,
                              llvm::Register());
    else
      TII.loadRegFromStackSlot(MBB, Pos, Reg, FrameIndex, RC, TRI...,
                               llvm::Register());
  });
}

} // namespace regproof::compat

#endif
