// The folder that triage writes into, which may hold anything of the user's.
// A hidden file there lists what regproof wrote, with a hash of each, and
// nothing else is ever replaced.

#ifndef REGPROOF_TRIAGE_OUTFOLDER_H
#define REGPROOF_TRIAGE_OUTFOLDER_H

#include "triage/Diagnosis.h"

namespace regproof::triage {

/// The files that a diagnosis may put into \p Folder.
std::vector<std::string> diagnosisPaths(llvm::StringRef Folder);

/// Makes \p Folder, and deletes an earlier diagnosis from it. Fails, having
/// deleted nothing, if a file of the user's or one with edits is in the way.
llvm::Error clearFolder(llvm::StringRef Folder);

llvm::Error writeDiagnosis(const Diagnosis &D, llvm::StringRef Folder);

} // namespace regproof::triage

#endif
