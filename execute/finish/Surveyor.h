// Notes what a run must know of a function, as that goes through the backend.

#ifndef REGPROOF_EXECUTE_FINISH_SURVEYOR_H
#define REGPROOF_EXECUTE_FINISH_SURVEYOR_H

#include "execute/finish/Places.h"
#include "oracle/snapshot/Capture.h"
#include "llvm/CodeGen/MachineFunction.h"

namespace regproof::execute {

class Surveyor {
public:
  /// \p C must be a capture of \p MF.
  Surveyor(llvm::MachineFunction &MF, const oracle::Capture &C, Object &Result);

  /// For a function that is only \p MI. Its operand \p Index is in question.
  void noteProbe(const llvm::MachineInstr &MI, unsigned Index);
  /// Puts a no-op where a run may have to stop. Call it once the registers are
  /// allocated, and before anything depends on the size of the code.
  void addStops();
  /// Call it on the final code.
  void addLabels();

private:
  void noteInterface();
  void noteFloats();
  void noteAccesses(const oracle::Capture &C);
  void noteCallFrames(const llvm::MachineBasicBlock &MBB);
  void addStop(llvm::MachineBasicBlock &MBB,
               llvm::MachineBasicBlock::iterator Before, const CodeMark &M);
  void addSpoilings(llvm::MachineInstr &MI);
  CodeMark describeCall(const llvm::MachineInstr &MI) const;
  llvm::MCSymbol *newLabel(unsigned &Number);
  unsigned labelBefore(llvm::MachineInstr &MI);
  void labelAccess(llvm::MachineInstr &MI);
  void labelBlock(llvm::MachineBasicBlock &MBB);

  llvm::MachineFunction &MF;
  Object &Result;
  Places Where;
  llvm::DenseMap<const llvm::MachineBasicBlock *, unsigned> BlockIds;
  llvm::DenseMap<const llvm::MachineMemOperand *, oracle::InstrId> InstrIds;
  /// What was noted of an instruction before it had its place.
  llvm::DenseMap<const llvm::MachineInstr *, CodeMark> Stops, CallFrames;
  llvm::DenseMap<const llvm::MCSymbol *, unsigned> Labels;
};

} // namespace regproof::execute

#endif
