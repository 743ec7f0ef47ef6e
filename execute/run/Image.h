// Objects for one target, linked by lld into a program that starts in the
// driver.

#ifndef REGPROOF_EXECUTE_RUN_IMAGE_H
#define REGPROOF_EXECUTE_RUN_IMAGE_H

#include "execute/Object.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Error.h"
#include <map>

namespace regproof::execute {

/// An object and where it came to lie.
struct LinkedObject {
  const Object *Built;
  /// What one jumps to.
  uint64_t Entry = 0;
  std::vector<uint64_t> Labels;
  /// By address.
  std::multimap<uint64_t, const CodeMark *> Marks;
  llvm::DenseMap<uint64_t, const AccessMark *> Accesses{};

  const CodeMark *markAt(uint64_t Address, decltype(CodeMark::Is) Kind) const;
};

struct Image {
  /// The objects must outlive the result.
  static llvm::Expected<Image> link(llvm::ArrayRef<const Object *> Objects);

  const Processor &processor() const { return Parts.front().Built->On; }

  std::string Elf;
  /// What lies in memory from the start of addresses::Code.
  std::string Loaded;
  uint64_t Handler = 0;
  std::vector<LinkedObject> Parts;
  /// The symbols that no object defines.
  std::map<uint64_t, std::string> Globals;
};

} // namespace regproof::execute

#endif
