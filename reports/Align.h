// Tells which line of a function after a pass is which line before it.

#ifndef REGPROOF_REPORTS_ALIGN_H
#define REGPROOF_REPORTS_ALIGN_H

#include "reports/Drawing.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace regproof::reports {

/// \p Same holds, as indexes, the lines that are thought to be one object on
/// both sides. The others are paired by their text. Where it is a matter of
/// view, an instruction has moved and a label has not.
Drawing::Alignment alignLines(llvm::ArrayRef<Drawing::Line> Before,
                              llvm::ArrayRef<Drawing::Line> After,
                              llvm::ArrayRef<Drawing::LinePair> Same = {});

/// \p Line without indentation and without flags that only describe liveness.
std::string withoutFlags(llvm::StringRef Line);

} // namespace regproof::reports

#endif
