// Makes new inputs from one whose run was traced, each for one purpose. They
// differ from it only in what a slice says matters.

#ifndef REGPROOF_EXECUTE_STEER_AIMING_H
#define REGPROOF_EXECUTE_STEER_AIMING_H

#include "execute/compare/Promises.h"
#include "execute/steer/Slice.h"
#include <random>

namespace regproof::execute {

/// Each method gives nothing if the trace shows no way.
class Aiming {
public:
  /// \p Log is the traced run of \p Built, or \p Code, on \p Given.
  Aiming(const oracle::Snapshot &Code, const Object &Built,
         const RunInput &Given, const RunLog &Log, std::mt19937_64 &Random);

  /// To leave \p Block another way.
  std::optional<RunInput> turn(oracle::BlockId Block);
  /// To get past the fault or the loop that ended the run.
  std::optional<RunInput> rescue();
  /// To give \p Instr other operands.
  std::optional<RunInput> vary(oracle::InstrId Instr);
  /// To make the access of \p Instr overlap one near it, or a callee's.
  std::optional<RunInput> collide(oracle::InstrId Instr, AliasQuery MayAlias);

private:
  std::optional<size_t> anyVisitTo(oracle::BlockId Block);
  size_t nearFront(size_t Size);
  uint64_t valueAt(AddressRange Source) const;
  bool isFollowed(uint64_t Pointer) const;
  uint64_t otherValue(AddressRange Source, const InputSlice &Slice);
  std::optional<RunInput> change(InputSlice Slice, unsigned PointersPercent);
  RunInput blankFrom(size_t Step) const;
  std::optional<RunInput> redirect(const TraceStep &Access, uint64_t To);

  const oracle::Snapshot &Code;
  const RunInput &Given;
  const RunLog &Log;
  llvm::ArrayRef<TraceStep> Steps;
  Slicer Slices;
  std::mt19937_64 &Random;
};

} // namespace regproof::execute

#endif
