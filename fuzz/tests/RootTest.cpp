#include "fuzz/causes/Root.h"
#include "fuzz/generate/Sandbox.h"
#include "harness/input/Machine.h"
#include <gtest/gtest.h>

using namespace llvm;
using regproof::reports::Kind;

namespace regproof::fuzz {
namespace {

class Roots : public testing::Test {
protected:
  static const targets::Dialect &dialect() {
    harness::initializeLLVM();
    return *targets::findDialect("x86-64");
  }

  std::string keyOf(StringRef Pass, Kind Is, StringRef Rule, StringRef Line) {
    std::unique_ptr<MachineFunction> MF =
        Box->parse(("  bb.0:\n    " + Line + "\n    RET 0\n").str());
    return rootInMir(*MF, {.Is = Is, .Rule = Rule.str(), .Pass = Pass.str()})
        .Key;
  }

  static constexpr StringLiteral Copy = "$eax = COPY undef $ecx",
                                 Def = "$eax = IMPLICIT_DEF";
  std::unique_ptr<Sandbox> Box = cantFail(Sandbox::create(dialect()));
};

TEST_F(Roots, OnlyAnIntricatePassHasABugForEachUndefinedValue) {
  EXPECT_EQ(keyOf("branch-folder", Kind::Miscompile, "returned-value", Copy),
            keyOf("branch-folder", Kind::Miscompile, "call-argument", Def));
  EXPECT_NE(
      keyOf("register-coalescer", Kind::Miscompile, "returned-value", Copy),
      keyOf("register-coalescer", Kind::Miscompile, "returned-value", Def));
}

TEST_F(Roots, StaleLivenessIsOneBugOfAPass) {
  std::string Key = keyOf("machine-cp", Kind::KillFlag, "physical-kill", Copy);
  EXPECT_EQ(keyOf("machine-cp", Kind::Verifier,
                  "Using an undefined physical register", Def),
            Key);
  EXPECT_NE(keyOf("machine-cp", Kind::Miscompile, "returned-value", Copy), Key);
  EXPECT_NE(keyOf("branch-folder", Kind::KillFlag, "physical-kill", Copy), Key);
}

TEST_F(Roots, AComplaintAboutFormNamesItsBug) {
  EXPECT_EQ(keyOf("greedy", Kind::Verifier, "Illegal instruction", Copy),
            keyOf("regallocbasic", Kind::Verifier, "Illegal instruction", Def));
  EXPECT_NE(keyOf("greedy", Kind::Verifier, "Illegal instruction", Copy),
            keyOf("greedy", Kind::Verifier, "Too few operands", Copy));
}

TEST_F(Roots, AnArgumentListsTheSavedRegisterThatHoldsIt) {
  EXPECT_NE(Box->file("  bb.0:\n    liveins: $bl, $eax\n    RET 0\n")
                .find("liveins: [{reg: $rbx}]"),
            std::string::npos);
}

} // namespace
} // namespace regproof::fuzz
