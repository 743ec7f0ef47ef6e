// What can be told of an error's cause before it is reduced, and what is known
// of the causes that have been.

#ifndef REGPROOF_FUZZ_TRIAL_SYMPTOM_H
#define REGPROOF_FUZZ_TRIAL_SYMPTOM_H

#include "reports/Finding.h"
#include "triage/edit/Traits.h"
#include "llvm/Support/JSON.h"
#include <set>

namespace regproof::fuzz {

/// A hash of the pass, the broken rule or the frame that crashed, and the kinds
/// of instruction that the pass made on the way to a wrong value.
std::string symptomOf(const reports::Finding &F);

/// Goes before the symptom of an error that the whole backend made of IR.
constexpr llvm::StringLiteral FromIR = "ir";

/// `LEA` for `LEA64_32r`, and `LDR` for `t2LDRi12`.
llvm::StringRef familyOf(llvm::StringRef Opcode);

/// Whether \p Opcode is one of those that any pass adds and drops.
bool isBookkeeping(llvm::StringRef Opcode);

struct RootCause {
  /// In words. Errors with the same key are taken for one bug.
  std::string Key;
  /// It shows only in functions that have one of these, if there are any.
  triage::Traits Needs;
  /// The computations in its reduced function, if it needs nothing else.
  std::vector<std::string> Opcodes;
};

struct KnownCause {
  RootCause Root;
  std::set<std::string> Symptoms;

  bool showsFromIR() const {
    return llvm::any_of(Symptoms, [](llvm::StringRef Symptom) {
      return Symptom.starts_with(FromIR);
    });
  }
  /// Whether it could be behind \p Symptom, in a function that \p Has these.
  bool explains(const std::string &Symptom, triage::Traits Has) const {
    return Symptoms.contains(Symptom) &&
           (Root.Needs.none() || (Root.Needs & Has).any());
  }
};

llvm::json::Value toJSON(const RootCause &C);
llvm::json::Value toJSON(const KnownCause &C);
bool fromJSON(const llvm::json::Value &V, RootCause &C, llvm::json::Path P);
bool fromJSON(const llvm::json::Value &V, KnownCause &C, llvm::json::Path P);

} // namespace regproof::fuzz

#endif
