// Takes LLVM's LiveIntervals through the engine's edits, by the operations that
// LLVM's own passes use for each.

#ifndef REGPROOF_FUZZ_EDITS_FOLLOWER_H
#define REGPROOF_FUZZ_EDITS_FOLLOWER_H

#include "llvm/CodeGen/LiveIntervals.h"

namespace regproof::fuzz {

class Follower {
public:
  /// \p Owner is the running pass, through which LLVM finds its analyses.
  Follower(llvm::MachineFunction &MF, llvm::LiveIntervals &LIS,
           llvm::Pass &Owner)
      : MF(MF), MRI(MF.getRegInfo()), LIS(LIS), Owner(Owner) {}

  void moved(llvm::MachineInstr &MI) { LIS.handleMove(MI); }
  void gainedReads(llvm::Register Reg);
  void lostReads(llvm::Register Reg);
  /// New instructions and registers have taken over reads of \p Reg.
  void grew(llvm::Register Reg);
  /// \p Merged stands where \p Copy and its only reader \p User stood.
  void folded(llvm::MachineInstr &Copy, llvm::MachineInstr &User,
              llvm::MachineInstr &Merged);
  /// This edit is LLVM's from start to end.
  llvm::MachineBasicBlock *splitEdge(llvm::MachineBasicBlock &From,
                                     llvm::MachineBasicBlock &To);

  /// For an edit that LiveIntervals has no operation for.
  void loseTrack() { IsOnTrack = false; }
  bool isOnTrack() const { return IsOnTrack; }
  /// Computes everything anew.
  void restart();

private:
  llvm::MachineFunction &MF;
  llvm::MachineRegisterInfo &MRI;
  llvm::LiveIntervals &LIS;
  llvm::Pass &Owner;
  bool IsOnTrack = true;
};

} // namespace regproof::fuzz

#endif
