// Finding input files and reading their bytes.

#ifndef REGPROOF_HARNESS_INPUT_SOURCE_H
#define REGPROOF_HARNESS_INPUT_SOURCE_H

#include "reports/Report.h"
#include "llvm/Support/Error.h"

namespace regproof::harness {

/// Why an input cannot be checked.
class InputError : public llvm::ErrorInfo<InputError> {
public:
  static char ID;
  reports::Problem Is;

  InputError(llvm::StringRef File, unsigned Line, const llvm::Twine &Message)
      : Is{File.str(), Line, Message.str()} {}
  void log(llvm::raw_ostream &OS) const override;
  std::error_code convertToErrorCode() const override {
    return llvm::inconvertibleErrorCode();
  }
};

/// \p E as a problem. \p File is at fault unless \p E names another.
reports::Problem toProblem(llvm::Error E, llvm::StringRef File = "");

struct Source {
  enum Language { IR, Bitcode, MIR };
  /// Larger files are refused unread.
  static constexpr uint64_t MaxBytes = uint64_t(1) << 30;

  std::string Path;
  Language Is = IR;
  /// Text is UTF-8 without a byte-order mark, and its lines end in `\n`.
  std::string Bytes;

  /// Empty for bitcode.
  llvm::StringRef text() const {
    return Is == Bitcode ? "" : llvm::StringRef(Bytes);
  }

  llvm::Error error(const llvm::Twine &Message, unsigned Line = 0) const {
    return llvm::make_error<InputError>(Path, Line, Message);
  }
};

llvm::Expected<Source> readSource(llvm::StringRef Path);

/// \p Paths with each folder replaced by the .ll, .bc and .mir files below it,
/// sorted. What cannot be listed, or is passed over, goes to \p Unlisted.
std::vector<std::string> findInputs(llvm::ArrayRef<std::string> Paths,
                                    reports::Report &Unlisted);

} // namespace regproof::harness

#endif
