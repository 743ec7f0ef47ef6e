// All that regproof knows about particular passes. One that is not listed is
// judged like any other.

#ifndef REGPROOF_HARNESS_PASSES_TABLE_H
#define REGPROOF_HARNESS_PASSES_TABLE_H

#include "llvm/ADT/StringRef.h"
#include <string>

namespace regproof::harness {

struct KnownPass {
  enum Trait : unsigned {
    /// It works on registers, and leaves control flow and memory alone.
    OnRegisters = 1,
    /// It asks whether to skip a function, but then only optimizes less.
    NeverSkips = 2,
    /// LLVM adds it whatever -start-before and its kin say.
    IgnoresLimits = 4,
    /// It relies on what the model lacks: a promise such as `signext`, a stack
    /// in the lower half of memory, or iterations that overlap. So only a run
    /// can refute it.
    Presumes = 8,
    /// Likewise on the elements of a vector, which no run can see either.
    OnElements = 16,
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
    {"x86argumentstackrebase", 0, "x86-argument-stack-slot"},
    {"dead-mi-elimination", KnownPass::OnRegisters},
    {"peephole-opt", 0, "peephole-opts"},
    {"aarch64-simdinstr-opt", 0, "aarch64-simd-instr-opt"},
    {"x86-optimize-leas", 0, "x86-optimize-LEAs"},
    {"x86-avoid-sfb", 0, "x86-avoid-SFB"},
    {"x86-slh", KnownPass::Presumes},
    {"riscv-opt-w-instrs", KnownPass::Presumes},
    {"riscv-vl-optimizer", KnownPass::Presumes | KnownPass::OnElements},
    {"riscv-vector-peephole", KnownPass::Presumes | KnownPass::OnElements},
    {"pipeliner", KnownPass::Presumes},
    {"x86-fast-pre-tile-config", 0, "fastpretileconfig"},
    {"processimpdefs", 0, "process-imp-defs"},
    {"livevars", KnownPass::OnRegisters, "live-vars"},
    {"phi-node-elimination", KnownPass::OnRegisters, "", "regproof-phi-elim"},
    {"regproof-phi-elim", KnownPass::OnRegisters},
    {"twoaddressinstruction", KnownPass::OnRegisters | KnownPass::NeverSkips,
     "two-address-instruction"},
    {"slotindexes", 0, "slot-indexes"},
    {"liveintervals", 0, "live-intervals"},
    {"register-coalescer", KnownPass::OnRegisters, "simple-register-coalescing",
     "regproof-coalescer"},
    {"regproof-coalescer", KnownPass::OnRegisters},
    {"rename-independent-subregs", KnownPass::OnRegisters},
    {"machine-scheduler", KnownPass::OnRegisters},
    {"aarch64-post-coalescer-pass", 0, "aarch64-post-coalescer"},
    {"greedy", KnownPass::OnRegisters},
    {"regallocbasic", KnownPass::OnRegisters},
    {"regallocfast", KnownPass::OnRegisters},
    {"x86-fast-tile-config", 0, "fasttileconfig"},
    {"x86-tile-config", 0, "tileconfig"},
    {"virtregrewriter", KnownPass::OnRegisters, "virt-reg-rewriter"},
    {"stack-slot-coloring", KnownPass::OnRegisters},
    {"machine-cp", KnownPass::OnRegisters},
    {"prologepilog", 0, "prolog-epilog"},
    {"machine-latecleanup", 0, "machine-late-instrs-cleanup"},
    {"postrapseudos", KnownPass::OnRegisters, "post-ra-pseudos"},
    {"aarch64-speculation-hardening", KnownPass::Presumes},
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
/// As with -early-live-intervals, and earlier still.
inline constexpr llvm::StringLiteral EarlyIntervalRuns[] = {
    "livevars,phi-node-elimination,liveintervals,twoaddressinstruction",
    "liveintervals,phi-node-elimination,twoaddressinstruction"};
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

inline bool isRegisterPass(llvm::StringRef Pass) {
  return hasTrait(Pass, KnownPass::OnRegisters);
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
