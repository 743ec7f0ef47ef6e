// Two programs, recast so that they have one shape and one frame. Segment N of
// each is point N. A segment that lies in several points is copied into each,
// so what holds may differ from one to the next.

#ifndef REGPROOF_PROVER_RECAST_PRODUCT_H
#define REGPROOF_PROVER_RECAST_PRODUCT_H

#include "prover/recast/Copier.h"

namespace regproof::prover {

class Product {
public:
  /// Empty if the programs cannot be recast so, and then sets \p Why if it is
  /// given. They must outlive the result.
  static std::optional<Product> make(Flow &Before, Flow &After,
                                     const Recasting &How = {},
                                     RecastRefusal *Why = nullptr);

  Flow &operator[](Side Of) const { return Of == BeforeSide ? Before : After; }
  /// By object of Original, the one that it has become. Empty if none have
  /// merged.
  llvm::ArrayRef<uint32_t> hosts() const { return Hosts; }

  Flow &Before, &After;
  /// Before as it was given, and where its objects are. That they fit there is
  /// left to the checker. Empty if After's frame has been laid out.
  const Program &Original;
  std::vector<Placement> Frame;

private:
  Product(Flow &Before, Flow &After, const Program &Original)
      : Before(Before), After(After), Original(Original) {}

  std::array<std::unique_ptr<ProgramCopy>, 2> Copies;
  std::vector<uint32_t> Hosts;
};

} // namespace regproof::prover

#endif
