// One function, against which variants of it are judged.

#ifndef REGPROOF_HARNESS_TESTS_PROOFS_ORIGINAL_H
#define REGPROOF_HARNESS_TESTS_PROOFS_ORIGINAL_H

#include "harness/tests/proofs/Fixture.h"

namespace regproof::harness::test {

class Original {
public:
  /// A variant is the function with pieces of its text replaced, in turn.
  using Edits =
      std::initializer_list<std::pair<llvm::StringRef, llvm::StringRef>>;

  /// Takes what mirOf takes. The strings must outlive this.
  Original(const MachineChoice &On, llvm::StringRef Body,
           llvm::StringRef Header = "")
      : On(On), Body(Body), Header(Header) {}

  ProofResult judge(Edits Changes, bool Runs = false) const;
  /// `proved`, `refuted`, or `unknown: ` and the rule.
  std::string operator()(Edits Changes) const;

private:
  const MachineChoice &On;
  llvm::StringRef Body, Header;
};

constexpr llvm::StringRef Slots =
    "stack: [{id: 0, type: spill-slot, size: 16, alignment: 16},"
    " {id: 1, type: spill-slot, size: 16, alignment: 16}]";

constexpr llvm::StringRef Pool =
    "constants: [{id: 0, value: '<4 x i32> zeroinitializer'},"
    " {id: 1, value: 'float 0.0'},"
    " {id: 2, value: '<4 x i32> <i32 1, i32 0, i32 0, i32 0>'}]";

} // namespace regproof::harness::test

#endif
