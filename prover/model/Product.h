// Two programs, cut anew so that segment N of each is point N of a certificate.
// A segment that lies in several points is copied into each, so what holds may
// differ from one to the next.

#ifndef REGPROOF_PROVER_MODEL_PRODUCT_H
#define REGPROOF_PROVER_MODEL_PRODUCT_H

#include "prover/model/Certificate.h"
#include "prover/model/Splice.h"

namespace regproof::prover {

enum Side : uint8_t { BeforeSide, AfterSide };

class Product {
public:
  /// Empty unless the points trace every execution of both programs: the first
  /// starts at the entries, each is a path on either side, and its successors
  /// start at that path's successors. The programs must outlive the result.
  static std::optional<Product> cut(Flow &Before, Flow &After,
                                    llvm::ArrayRef<Point> Points);

  Flow &operator[](Side Of) const { return Of == BeforeSide ? Before : After; }

  Flow &Before, &After;

private:
  Product(Flow &Before, Flow &After) : Before(Before), After(After) {}

  std::array<std::unique_ptr<Splice>, 2> Copies;
};

} // namespace regproof::prover

#endif
