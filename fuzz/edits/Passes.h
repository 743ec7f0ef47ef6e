// Two machine passes that apply one random sequence of edits. regproof-edit
// keeps the engine's intervals through it, and regproof-edit-llvm keeps LLVM's.
// The oracle judges them after each edit.

#ifndef REGPROOF_FUZZ_EDITS_PASSES_H
#define REGPROOF_FUZZ_EDITS_PASSES_H

#include <string>

namespace regproof::engine {
class Liveness;
} // namespace regproof::engine

namespace regproof::fuzz {

/// May be called again.
void registerEditPasses();

/// The first thing that the oracle has against the intervals which \p Live has
/// kept; empty if they equal its own. Solves each of them.
std::string firstMismatch(engine::Liveness &Live);

} // namespace regproof::fuzz

#endif
