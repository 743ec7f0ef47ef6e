// Random x86-64 functions in SSA form, with what makes register allocation
// hard: more live values than registers, loops, calls, tied operands, early
// clobbers, partial registers, volatile accesses, and values undefined on one
// path.

#ifndef REGPROOF_HARNESS_TESTS_PROOFS_RANDOMFUNCTION_H
#define REGPROOF_HARNESS_TESTS_PROOFS_RANDOMFUNCTION_H

#include <string>

namespace regproof::harness::test {

/// A body for mirOf. It takes a pointer in `$rdi`, and numbers in `$esi` and
/// `$edx`.
std::string randomFunction(unsigned Seed);

} // namespace regproof::harness::test

#endif
