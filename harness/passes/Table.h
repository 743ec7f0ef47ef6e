// All that regproof knows about particular passes. One that is not listed has
// its liveness judged, and is proved where the user names it.

#ifndef REGPROOF_HARNESS_PASSES_TABLE_H
#define REGPROOF_HARNESS_PASSES_TABLE_H

#include "llvm/ADT/StringRef.h"
#include <string>

namespace regproof::harness {

struct KnownPass {
  enum Trait : unsigned {
    /// `check` proves it without being asked.
    Proved = 1,
    /// The plugin looks at what it leaves.
    Watched = 2,
    /// It asks whether to skip a function, but then only optimizes less.
    NeverSkips = 4,
    /// LLVM adds it whatever -start-before and its kin say.
    IgnoresLimits = 8,
    /// It relies on promises that the model lacks, such as `signext`. So only a
    /// run can refute it.
    Presumes = 16,
  };

  /// llc's name for it.
  llvm::StringLiteral Name;
  unsigned Traits = 0;
  /// Its name in another release, or in the new pass manager.
  llvm::StringLiteral OtherName = "";
  /// The pass that --engine puts in its place.
  llvm::StringLiteral OfEngine = "";
};

/// In the order of the pipeline.
inline constexpr KnownPass KnownPasses[] = {
    {"finalize-isel", 0, "expand-isel-pseudos"},
    {"dead-mi-elimination", KnownPass::Proved},
    {"peephole-opt", 0, "peephole-opts"},
    {"x86-optimize-leas", 0, "x86-optimize-LEAs"},
    {"x86-avoid-sfb", 0, "x86-avoid-SFB"},
    {"riscv-opt-w-instrs", KnownPass::Presumes},
    {"x86-fast-pre-tile-config", 0, "fastpretileconfig"},
    {"processimpdefs", 0, "process-imp-defs"},
    {"livevars", KnownPass::Proved, "live-vars"},
    {"phi-node-elimination", KnownPass::Proved | KnownPass::Watched, "",
     "regproof-phi-elim"},
    {"regproof-phi-elim", KnownPass::Proved},
    {"twoaddressinstruction",
     KnownPass::Proved | KnownPass::Watched | KnownPass::NeverSkips,
     "two-address-instruction"},
    {"slotindexes", 0, "slot-indexes"},
    {"liveintervals", 0, "live-intervals"},
    {"register-coalescer", KnownPass::Proved | KnownPass::Watched,
     "simple-register-coalescing", "regproof-coalescer"},
    {"regproof-coalescer", KnownPass::Proved},
    {"rename-independent-subregs", KnownPass::Proved | KnownPass::Watched},
    {"machine-scheduler", KnownPass::Proved | KnownPass::Watched},
    {"aarch64-post-coalescer-pass", KnownPass::Watched},
    {"greedy", KnownPass::Proved | KnownPass::Watched},
    {"regallocbasic", KnownPass::Proved | KnownPass::Watched},
    {"regallocfast", KnownPass::Proved | KnownPass::Watched},
    {"x86-fast-tile-config", 0, "fasttileconfig"},
    {"x86-tile-config", KnownPass::Watched, "tileconfig"},
    {"virtregrewriter", KnownPass::Proved | KnownPass::Watched,
     "virt-reg-rewriter"},
    {"stack-slot-coloring", KnownPass::Proved},
    {"machine-cp", KnownPass::Proved},
    {"prologepilog", 0, "prolog-epilog"},
    {"machine-latecleanup", 0, "machine-late-instrs-cleanup"},
    {"postrapseudos", KnownPass::Proved, "post-ra-pseudos"},
    {"x86-expand-pseudo", 0, "x86-pseudo"},
    {"x86-fixup-bw-insts", 0, "x86-fixup-bw"},
    {"x86-fixup-leas", 0, "x86-fixup-LEAs"},
    {"stack-frame-layout", KnownPass::IgnoresLimits},
};

/// Runs of passes that work without the rest of the pipeline, by the code that
/// they take. The fuzzer picks one that is listed twice twice as often.
inline constexpr llvm::StringLiteral LoweringRuns[] = {
    "livevars,phi-node-elimination,twoaddressinstruction",
    "phi-node-elimination,twoaddressinstruction",
    "livevars,phi-node-elimination,twoaddressinstruction,"
    "register-coalescer"};
inline constexpr llvm::StringLiteral CoalescingRuns[] = {
    "register-coalescer",
    "register-coalescer,rename-independent-subregs,machine-scheduler"};
inline constexpr llvm::StringLiteral AllocationRuns[] = {
    "greedy,virtregrewriter", "greedy,virtregrewriter",
    "regallocbasic,virtregrewriter", "regallocfast"};
inline constexpr llvm::StringLiteral LateRuns[] = {
    "machine-cp", "machine-cp", "branch-folder", "postra-machine-sink",
    "machine-latecleanup"};

/// Whether the pass with this llc name has trait \p T.
bool hasTrait(llvm::StringRef Pass, KnownPass::Trait T);

inline bool isProvedByDefault(llvm::StringRef Pass) {
  return hasTrait(Pass, KnownPass::Proved);
}

/// Whether \p Pass is regproof's, and not LLVM's.
inline bool isOwnPass(llvm::StringRef Pass) {
  return Pass.starts_with("regproof-");
}

/// The pass that --engine puts in place of \p Pass, which may be that itself.
llvm::StringRef enginePassFor(llvm::StringRef Pass);

/// What this LLVM calls the pass that another release, or the new pass manager,
/// calls \p Name.
std::string localPassName(llvm::StringRef Name);

} // namespace regproof::harness

#endif
