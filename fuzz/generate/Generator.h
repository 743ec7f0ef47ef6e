// Makes and changes functions in the form that the coalescer takes: virtual
// registers, no PHIs, tied operands already equal. Stages.h derives the others.

#ifndef REGPROOF_FUZZ_GENERATE_GENERATOR_H
#define REGPROOF_FUZZ_GENERATE_GENERATOR_H

#include "fuzz/generate/InstrMaker.h"
#include "fuzz/generate/Shape.h"
#include "harness/capture/Capturer.h"

namespace regproof::fuzz {

/// What new instructions are to do without.
struct Avoidance {
  triage::Traits Traits;
  std::vector<unsigned> Opcodes;
};

/// Each result is the text of a valid body, and depends only on the arguments.
class Generator {
public:
  /// \p Known must outlive this.
  explicit Generator(const Catalog &Known) : Known(Known) {}

  /// A function with a random subset of the traits.
  std::string generate(uint64_t Seed, const Avoidance &Avoid = {});

  /// \p Body after a few random edits, or a new one if it cannot be read or has
  /// grown large.
  std::string mutate(llvm::StringRef Body, uint64_t Seed,
                     const Avoidance &Avoid = {});

  /// \p Body with a run of \p Donor's instructions worked into it.
  std::string crossOver(llvm::StringRef Body, llvm::StringRef Donor,
                        uint64_t Seed);

  /// The first blocks of \p Real, a function of another module for the same
  /// target, without what refers to that module or to its frame. Empty if it
  /// needs another subtarget.
  std::string adopt(const llvm::MachineFunction &Real);

private:
  /// Makes \p MF valid, and prints it.
  std::string finish(llvm::MachineFunction &MF);

  const Catalog &Known;
  harness::Capturer Captures;
};

/// Ends \p MBB with a compare and a branch on it.
void addConditionalBranch(const Catalog &Known, InstrMaker &Maker, Random &Dice,
                          llvm::MachineBasicBlock &MBB,
                          llvm::MachineBasicBlock &To,
                          llvm::MachineBasicBlock &Otherwise);

/// Whether the generator could have written \p MI, or LLVM at least accepts it:
/// tied operands are equal, and no def overlaps another, or an input that it
/// clobbers early.
bool isWellFormed(const llvm::MachineInstr &MI);

} // namespace regproof::fuzz

#endif
