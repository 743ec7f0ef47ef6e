// Puts loaded passes into a pipeline, as -insert-after and -insert-pass ask.
// These are global options like LLVM's own, so that they travel in recipes and
// RUN lines, and reach llc through the plugin.

#ifndef REGPROOF_HARNESS_PIPELINE_INSERTION_H
#define REGPROOF_HARNESS_PIPELINE_INSERTION_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

namespace llvm {
class TargetPassConfig;
} // namespace llvm

namespace regproof::harness {

/// Whether \p Word is one of the two options.
bool isInsertionOption(llvm::StringRef Word);

struct Insertion {
  /// Empty if nothing is to be inserted.
  std::string After;
  std::vector<std::string> Passes;

  /// Checks the names. No \p Passes stands for those of -insert-pass, or else
  /// all that plugins have brought.
  static llvm::Expected<Insertion> of(llvm::StringRef After,
                                      llvm::ArrayRef<std::string> Passes);
  /// What the options say now.
  static llvm::Expected<Insertion> asked();
  /// The options that say this.
  std::vector<std::string> options() const;
  /// The error for a pipeline that lacks After.
  llvm::Error misplaced() const;

  /// Both insert after each run of After.
  void applyTo(llvm::TargetPassConfig &Config) const;
  std::vector<std::string> appliedTo(llvm::ArrayRef<std::string> Run) const;
};

} // namespace regproof::harness

#endif
