#include "harness/tests/proofs/Original.h"

using namespace llvm;

namespace regproof::harness::test {

ProofResult Original::judge(Edits Changes, bool Runs) const {
  std::string Text = Body.str();
  for (auto [From, To] : Changes) {
    size_t At = Text.find(From);
    if (At == std::string::npos)
      report_fatal_error("the function has no " + From);
    Text.replace(At, From.size(), To);
  }
  return proveBodies(On, Body, Text, Header, Runs);
}

std::string Original::operator()(Edits Changes) const {
  ProofResult Result = judge(Changes);
  if (Result.Verdict == ProofResult::Unknown)
    return "unknown: " + Result.Rule;
  return Result.Verdict == ProofResult::Proved ? "proved" : "refuted";
}

} // namespace regproof::harness::test
