// The checker and Z3's conditions, on certificates that the search did not
// make.

#include "harness/proof/Subject.h"
#include "harness/tests/proofs/Forger.h"
#include "harness/tests/proofs/Original.h"
#include "prover/model/Print.h"
#include "prover/search/Points.h"
#include "prover/smt/Conditions.h"
#include <gtest/gtest.h>
#include <set>

using namespace llvm;
using namespace regproof::prover;

namespace regproof::harness::test {
namespace {

using Edit = std::pair<StringRef, StringRef>;

/// A function on x86-64, and the same with pieces of its text replaced.
struct Variant {
  Variant(StringRef Body, StringRef Header, ArrayRef<Edit> Edits)
      : Old(loadMir(X86, mirOf(Body, Header))),
        New(loadMir(X86, edited(Body, Header, Edits))),
        From(subjectOf(Old.machineFunction(Old.Functions.front()))),
        To(subjectOf(New.machineFunction(New.Functions.front()))) {}

  static std::string edited(StringRef Body, StringRef Header,
                            ArrayRef<Edit> Edits) {
    std::string Text = (Header + "|" + Body).str();
    for (auto [Piece, By] : Edits)
      Text.replace(Text.find(Piece), Piece.size(), By);
    auto [NewHeader, NewBody] = StringRef(Text).split('|');
    return mirOf(NewBody, NewHeader);
  }
  std::optional<Product> recast(const Recasting &How = {}) const {
    return Product::make(From->effective().Connected.value(),
                         To->effective().Connected.value(), How);
  }

  LoadedModule Old, New;
  std::shared_ptr<const ProofSubject> From, To;
};

/// A wrong pair, and a certificate for it that fails one requirement alone.
struct Forgery {
  Requirement Unmet;
  StringRef Body;
  SmallVector<Edit, 2> Edits;
  void (*Prepare)(Forger &) = nullptr;
  StringRef Header;
  std::vector<Placement> Frame;
};

constexpr StringRef Locals =
    "stack: [{id: 0, size: 8, alignment: 8}, {id: 1, size: 8, alignment: 4}]";
constexpr StringRef PassesLocals =
    "$rax = LEA64r %stack.0, 1, $noreg, 0, $noreg;"
    "$rdx = LEA64r %stack.1, 1, $noreg, 0, $noreg;"
    "RET 0, $rax, $rdx";
constexpr StringRef TwoStores =
    "MOV32mr $rdi, 1, $noreg, 0, $noreg, $eax;"
    "MOV32mr $rsi, 1, $noreg, 0, $noreg, $eax; RET 0";
constexpr StringRef LoadThenStore =
    "$eax = MOV32rm $rdi, 1, $noreg, 0, $noreg :: (load (s32) from %ir.p);"
    "MOV32mr $rsi, 1, $noreg, 0, $noreg, $edx; RET 0, $eax";
constexpr StringRef Unmarked = "$eax = MOV32rm $rdi, 1, $noreg, 0, $noreg;"
                               "$edx = MOV32rm $rdi, 1, $noreg, 0, $noreg;"
                               "RET 0, $ax, $dx";
constexpr StringRef Sum =
    "$eax = ADD32ri $eax, 1, implicit-def $eflags; RET 0, $eax";
constexpr StringRef PicksOnce =
    "$eax = MOV32rr undef $ecx; $edx = COPY $eax; RET 0, $eax, $edx";
constexpr StringRef Diamond =
    "JCC_1 %bb.2, 4, implicit $eflags; bb.1:; $eax = COPY $edi; JMP_1 %bb.3;"
    "bb.2:; $eax = COPY $esi; bb.3:; MOV32mr $rdx, 1, $noreg, 0, $noreg, $eax; "
    "RET 0";

void swapPartners(Forger &F) {
  std::swap(F.Proof.Partners[0], F.Proof.Partners[1]);
}

std::vector<Forgery> forgeries() {
  using enum Requirement;
  return {
      {WellFormed,
       Sum,
       {{"1,", "2,"}},
       [](Forger &F) {
         // An event's partner, not a claim, says what its results are.
         F.Proof.Claims.push_back({{{Graph::EntryNode}, {Graph::EntryNode}}});
       }},
      {ObjectFits, PassesLocals, {{"size: 8", "size: 4"}}, nullptr, Locals},
      {ObjectFits,
       PassesLocals,
       {{"alignment: 8", "alignment: 2"}},
       nullptr,
       Locals},
      {ObjectFits,
       PassesLocals,
       {{"id: 0,", "id: 0, stack-id: noalloc,"}},
       nullptr,
       Locals},
      {ObjectsApart,
       PassesLocals,
       {{"%stack.1", "%stack.0"}},
       nullptr,
       Locals,
       {{0}, {0}}},
      {SameBranches,
       "JCC_1 %bb.2, 4, implicit $eflags; JCC_1 %bb.2, 2, implicit $eflags; "
       "JMP_1 %bb.1;"
       "bb.1:; RET 0, $eax; bb.2:; RET 0, $edx",
       {{"%bb.2, 2", "%bb.1, 2"}}},
      {EventsPair,
       TwoStores,
       {{"$rsi", "$rdi"}},
       [](Forger &F) { F.Proof.Partners[1] = {0}; }},
      {EventsPair,
       TwoStores,
       {{"MOV32mr $rsi, 1, $noreg, 0, $noreg, $eax;", ""}},
       [](Forger &F) { F.Proof.Partners[1] = {2}; }},
      {EventOrder,
       "MOV32mi $rdi, 1, $noreg, 0, $noreg, 1; MOV32mi $rsi, 1, $noreg, 0, "
       "$noreg, 2; RET 0",
       {{"MOV32mi $rdi, 1, $noreg, 0, $noreg, 1;", ""},
        {"RET", "MOV32mi $rdi, 1, $noreg, 0, $noreg, 1; RET"}},
       swapPartners},
      {EventOrder,
       "MFENCE; MOV32mi $rsi, 1, $noreg, 0, $noreg, 2; RET 0",
       {{"MFENCE;", ""}, {"RET", "MFENCE; RET"}},
       swapPartners},
      {Observations,
       "$rcx = COPY $rdi; RET64",
       {{"$rcx", "$rbx"}},
       nullptr,
       "frameInfo: {isCalleeSavedInfoValid: true}\n"
       "stack: [{id: 0, type: spill-slot, size: 8, callee-saved-register: "
       "'$rbx'}]"},
      {SameOperation,
       "$xmm0 = PADDBrr $xmm0, $xmm1; RET 0, $xmm0",
       {{"PADDB", "PSUBB"}}},
      {SameOperation, "MFENCE; RET 0", {{"MFENCE", "SFENCE"}}},
      {SameOperation,
       "$eax = ADD32rr $eax, $edx, implicit-def $eflags; RET 0, $eax",
       {{"ADD32rr", "ADD32rr_DB"}}},
      {Arguments, Sum, {{"1,", "2,"}}},
      {Arguments, TwoStores, {{"$eax", "$ecx"}}},
      {Arguments,
       "$eax = SUB32rr $eax, $edx, implicit-def $eflags; RET 0, $eax",
       {{"$eax = SUB32rr $eax, $edx", "$edx = SUB32rr $edx, $eax"},
        {"RET", "$eax = COPY $edx; RET"}},
       [](Forger &F) { F.Prefers.front() = Reason::Commuted; }},
      {SameMemory,
       LoadThenStore,
       {{"MOV32mr $rsi, 1, $noreg, 0, $noreg, $edx;", ""},
        {"$eax =", "MOV32mr $rsi, 1, $noreg, 0, $noreg, $edx; $eax ="}}},
      {NoNewFault, LoadThenStore, {{"$eax = MOV32rm", "$rax = MOV64rm"}}},
      {NoNewFault,
       "MOVUPSmr $rdi, 1, $noreg, 0, $noreg, $xmm0; RET 0",
       {{"MOVUPS", "MOVAPS"}}},
      {NoNewPromise, Sum, {{"ADD", "nsw ADD"}}},
      {NoNewPromise,
       "$rax = nsw ADD64ri32 $rax, 1, implicit-def $eflags; RET 0, $eax",
       {{"$rax = nsw ADD64ri32 $rax", "$eax = nsw ADD32ri $eax"}}},
      {NoNewPromise, LoadThenStore, {{"(load", "(dereferenceable load"}}},
      {TrueMemoryOperands, LoadThenStore, {{"%ir.p", "%ir.q"}}},
      {PickFits,
       "$eax = COPY $edi; $rax = SHR64ri $rax, 32, implicit-def $eflags; RET "
       "0, $rax",
       {{"$eax = COPY $edi", "$rax = COPY $rsi"}}},
      {PickIsDefined,
       PicksOnce,
       {{"MOV32rr undef $ecx", "IMPLICIT_DEF"}},
       [](Forger &F) { F.Prefers = {Reason::Thaw, Reason::Pick}; }},
      {PickIsInTime,
       "$eax = MOV32rr undef $ecx; bb.1:; MOV32mr $rdi, 1, $noreg, 0, $noreg, "
       "$eax; JMP_1 %bb.1",
       {{"$eax = MOV32rr undef $ecx; bb.1:;",
         "bb.1:; $eax = MOV32rr undef $ecx;"}}},
      {PickIsUnique, PicksOnce, {{"COPY $eax", "MOV32rr undef $esi"}}},
      {Thawed, "$eax = MOV32rr $ecx; RET 0, $eax", {{"$ecx", "undef $ecx"}}},
      {FixedAboveJoin,
       "$ecx = IMPLICIT_DEF; bb.1:;"
       "$eax = MOV32rm $rdi, 1, $noreg, 0, $noreg :: (volatile load (s32));"
       "MOV32mr $rsi, 1, $noreg, 0, $noreg, $ecx; $ecx = COPY $eax; JMP_1 "
       "%bb.1",
       {{"$noreg, $ecx", "$noreg, $eax"}}},
      {Edges, Diamond, {{"$esi", "$edi"}}},
      {Identity,
       Sum,
       {{"ADD32ri $eax, 1", "XOR32ri $eax, 1"}},
       [](Forger &F) { F.Prefers = {Reason::Algebra}; }},
      {KnownInstruction, Sum, {{"RET", "$xmm1 = AESIMCrr $xmm0; RET"}}},
      {HasOrigin,
       Sum,
       {{"RET", "$ecx = MOV32rm $rdi, 1, $noreg, 0, $noreg; RET"}}},
      {UnmarkedIsKept,
       Unmarked,
       {{"$edx = MOV32rm $rdi, 1, $noreg, 0, $noreg", "$edx = COPY $eax"}}},
      {UnmarkedIsKept, Unmarked, {{"$edx =", "$eax ="}, {"$eax =", "$edx ="}}},
      {UnmarkedIsKept, Unmarked, {{"$edx = MOV32rm", "$dx = MOV16rm"}}},
      {UnmarkedIsKept,
       "$eax = MOV32rm $rdi, 1, $noreg, 0, $noreg; $edx = MOV32rm $rsi, 1, "
       "$noreg, 0, $noreg :: (load (s32)); RET 0, $eax, $edx",
       {{"$eax = MOV32rm $rdi, 1, $noreg, 0, $noreg;", ""},
        {"RET", "$eax = MOV32rm $rdi, 1, $noreg, 0, $noreg; RET"}}},
      {UnmarkedIsKept,
       "$eax = MOV32rm $rdi, 1, $noreg, 0, $noreg; $edx = COPY $eax; RET 0, "
       "$eax, $edx",
       {{"COPY $eax", "MOV32rm $rdi, 1, $noreg, 0, $noreg"}}},
  };
}

std::string printed(const Product &Programs, const Certificate &Proof) {
  std::string Text;
  raw_string_ostream OS(Text);
  print(Programs.Before.program(), OS << "before:\n");
  print(Programs.After.program(), OS << "after:\n");
  print(Proof, OS);
  return Text;
}

TEST(Checker, EachRequirementAloneStopsAWrongPair) {
  std::set<Requirement> Tested;
  for (const Forgery &Case : forgeries()) {
    Variant Pair(Case.Body, Case.Header, Case.Edits);
    Product Programs = Pair.recast({.Frame = Case.Frame}).value();
    Forger F(Programs);
    if (Case.Prepare)
      Case.Prepare(F);
    std::set<unsigned> Unmet;
    for (const Rejection &R : F.complete())
      Unmet.insert(unsigned(R.Unmet));
    SCOPED_TRACE(Case.Body.str() + "\n" + printed(Programs, F.Proof));
    EXPECT_EQ(Unmet, std::set{unsigned(Case.Unmet)});
    EXPECT_FALSE(satisfiesConditions(Programs, F.Proof, F.Z3));
    Tested.insert(Case.Unmet);
  }
  EXPECT_EQ(Tested.size(), NumRequirements);
}

TEST(Checker, TheForgerProvesWhatIsUnchanged) {
  for (const Forgery &Case : forgeries()) {
    Variant Pair(Case.Body, Case.Header, {});
    Product Programs = Pair.recast().value();
    Forger F(Programs);
    EXPECT_TRUE(F.complete().empty()) << printed(Programs, F.Proof);
    EXPECT_TRUE(satisfiesConditions(Programs, F.Proof, F.Z3))
        << printed(Programs, F.Proof);
  }
}

TEST(Checker, NoCorruptedCertificateGetsAWrongPairAccepted) {
  constexpr unsigned Starts = 6, Steps = 40, StepsPerAudit = 8;
  unsigned Seed = 0;
  for (const Forgery &Case : forgeries()) {
    Variant Pair(Case.Body, Case.Header, Case.Edits);
    for (unsigned Start : seq(Starts)) {
      std::mt19937 Random(++Seed);
      Recasting How;
      size_t NumObjects = Start ? Pair.From->effective().Code.Frame.size() : 0;
      while (How.Frame.size() != NumObjects)
        How.Frame.push_back(
            {unsigned(Random() % NumObjects), Random() % 3 * 4});
      Product Programs = Pair.recast(How).value();
      Forger F(Programs);
      for (unsigned Step : seq(Steps)) {
        Certificate Last = F.Proof;
        F.corrupt(Random);
        auto Rejections = F.complete(&Random);
        ASSERT_FALSE(Rejections.empty()) << printed(Programs, F.Proof);
        if (Rejections.front().Unmet == Requirement::WellFormed)
          F.Proof = Last;
        if (Step % StepsPerAudit == 0) {
          ASSERT_FALSE(satisfiesConditions(Programs, F.Proof, F.Z3))
              << printed(Programs, F.Proof);
        }
      }
    }
  }
}

TEST(Checker, TwoObjectsMayShareAWiderOne) {
  auto IsAccepted = [](uint64_t Offset, StringRef Address) {
    Variant Pair(
        PassesLocals, Locals,
        {{"size: 8", "size: 16"}, {"%stack.1, 1, $noreg, 0", Address}});
    Product Programs = Pair.recast({.Frame = {{0}, {0, Offset}}}).value();
    Forger F(Programs);
    F.Prefers = {Reason::Algebra};
    bool Accepts = F.complete().empty();
    EXPECT_EQ(satisfiesConditions(Programs, F.Proof, F.Z3), Accepts);
    return Accepts;
  };
  EXPECT_TRUE(IsAccepted(8, "%stack.0, 1, $noreg, 8"));
  EXPECT_FALSE(IsAccepted(8, "%stack.0, 1, $noreg, 4"));
  EXPECT_FALSE(IsAccepted(4, "%stack.0, 1, $noreg, 4"));
  EXPECT_FALSE(IsAccepted(12, "%stack.0, 1, $noreg, 12"));
}

constexpr Edit DuplicatesTail{
    "JMP_1 %bb.3", "MOV32mr $rdx, 1, $noreg, 0, $noreg, $eax; RET 0"};

TEST(Checker, SeveralPointsMayShareASegment) {
  Original F(X86, Diamond);
  EXPECT_EQ(F({DuplicatesTail}), "proved");
  EXPECT_EQ(F({DuplicatesTail, {"$noreg, $eax", "$noreg, $esi"}}),
            "unknown: value");
}

TEST(Checker, AReturnInSeveralPointsObservesInEach) {
  Original F(
      X86,
      "JCC_1 %bb.2, 4, implicit $eflags; bb.1:; $rcx = COPY $rdi; JMP_1 %bb.3;"
      "bb.2:; $rcx = COPY $rsi; bb.3:; RET64",
      "frameInfo: {isCalleeSavedInfoValid: true}");
  EXPECT_EQ(F({{"JMP_1 %bb.3", "RET64"}}), "proved");
  EXPECT_NE(
      F({{"JMP_1 %bb.3", "RET64"}, {"$rcx = COPY $rsi", "$rbx = COPY $rsi"}}),
      "proved");
}

TEST(Checker, PointsMustTraceEveryExecution) {
  Variant Pair(Diamond, "", DuplicatesTail);
  EXPECT_FALSE(Pair.recast());
  const std::vector<Point> Right =
      findPoints(Pair.From->effective().Code, Pair.To->effective().Code);
  ASSERT_EQ(Right.size(), 3U);
  EXPECT_TRUE(Pair.recast({Right}));

  using Points = std::vector<Point>;
  for (auto Spoil : std::initializer_list<void (*)(Points &)>{
           [](Points &P) { P = {P[1]}; },
           [](Points &P) { P[0].Succs.pop_back(), P.pop_back(); },
           [](Points &P) { P[0].Succs[1] = 7; },
           [](Points &P) { std::swap(P[1].After, P[2].After); },
           [](Points &P) { P[1].Before.pop_back(); },
           [](Points &P) { P[1].Before.insert(P[1].Before.begin() + 1, 2); },
           [](Points &P) { P[1].After.clear(); },
           [](Points &P) { P.push_back(P[1]); }}) {
    Points Wrong = Right;
    Spoil(Wrong);
    EXPECT_FALSE(Pair.recast({Wrong}));
  }
}

} // namespace
} // namespace regproof::harness::test
