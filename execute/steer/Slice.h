// Finds the parts of an input that an instruction's operands came from, by
// walking a trace backwards. It is a guess, and only guides the search.

#ifndef REGPROOF_EXECUTE_STEER_SLICE_H
#define REGPROOF_EXECUTE_STEER_SLICE_H

#include "execute/run/Log.h"

namespace regproof::execute {

/// Both lists have the nearest first.
struct InputSlice {
  /// Places of the input.
  std::vector<AddressRange> Sources;
  /// The immediates of the instructions on the way.
  std::vector<uint64_t> Constants;
  /// If the slice is of a jump through a table: how many ways that has.
  unsigned Ways = 0;
};

class Slicer {
public:
  /// \p Log is of a traced run of \p Built, which \p Code describes.
  Slicer(const oracle::Snapshot &Code, const Object &Built, const RunLog &Log);

  /// The steps at which the run entered \p Block.
  llvm::SmallVector<size_t> visitsTo(oracle::BlockId Block) const;
  /// The last step up to \p Step at which it entered any.
  size_t visitAround(size_t Step) const;

  /// Of the branch that ends the visit at step \p Visit.
  InputSlice ofBranch(size_t Visit) const;
  /// Of \p Instr in that visit. What it loads counts if \p WithLoaded.
  InputSlice ofOperands(size_t Visit, oracle::InstrId Instr,
                        bool WithLoaded) const;

private:
  class Walk;

  const oracle::Snapshot &Code;
  const Object &Built;
  const RunLog &Log;
};

} // namespace regproof::execute

#endif
