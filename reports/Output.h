// Writes the files that users name.
//
// A plain file is replaced whole or not at all. A link, a pipe or a device is
// written through, as llc does. `-` is standard output.

#ifndef REGPROOF_REPORTS_OUTPUT_H
#define REGPROOF_REPORTS_OUTPUT_H

#include "llvm/ADT/Twine.h"
#include "llvm/Support/Error.h"

namespace regproof::reports {

llvm::Error writeFile(const llvm::Twine &Path, llvm::StringRef Text);

/// Fails if writeFile could not open \p Path, so that a long run need not find
/// that out at its end. Changes nothing.
llvm::Error checkWritable(llvm::StringRef Path);

/// Whether what is written to \p Path goes to a reader, and is not stored.
bool isStream(llvm::StringRef Path);

/// Leaves nothing at \p Path that could pass for the result of this run.
llvm::Error discardOutput(llvm::StringRef Path);

/// Removes what a kill has left of any writeFile below \p Folder.
void removeUnfinishedWrites(llvm::StringRef Folder);

/// Whether the two paths name one stored file, which need not exist yet.
bool isSameFile(llvm::StringRef A, llvm::StringRef B);

} // namespace regproof::reports

#endif
