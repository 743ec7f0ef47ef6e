// Builds a program's IR into one object file, with more or less of the backend
// at work on more or fewer of its functions.

#ifndef REGPROOF_TRIAGE_BISECT_BUILDER_H
#define REGPROOF_TRIAGE_BISECT_BUILDER_H

#include "harness/input/Load.h"

namespace regproof::triage {

struct BuildChoice {
  /// Indexes of the functions that get the backend as it was asked for. The
  /// others get -O0. If there is no list, the module is built whole.
  std::optional<std::vector<unsigned>> Suspects;
  /// How many passes work on those: see emitObject.
  size_t Working = SIZE_MAX;
};

/// LLVM runs in children, so that its death is only an error.
class ObjectBuilder {
public:
  /// One build may take \p Seconds of CPU time.
  static llvm::Expected<ObjectBuilder>
  create(const harness::Source &Code, const harness::MachineChoice &Machine,
         double Seconds);

  const harness::LoadedModule &loaded() const { return Optimized; }

  /// Both give the bytes of the file.
  llvm::Expected<std::string> build(const BuildChoice &Choice) const;
  /// All at -O0, and without loaded passes.
  llvm::Expected<std::string> buildPlain() const;

private:
  ObjectBuilder() = default;
  llvm::Expected<std::string> emit(const harness::LoadedModule &From,
                                   const BuildChoice &Choice) const;

  harness::LoadedModule Optimized, Plain;
  double Seconds = 0;
};

/// Runs the linker \p Words with `-o` \p Output.
llvm::Error runLinker(std::vector<std::string> Words,
                      const std::string &Output);

} // namespace regproof::triage

#endif
