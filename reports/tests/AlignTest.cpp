#include "reports/Align.h"
#include <gtest/gtest.h>

using namespace llvm;

namespace regproof::reports {
namespace {

using Links = std::vector<Drawing::LinePair>;

std::vector<Drawing::Line> linesOf(ArrayRef<std::string> Texts) {
  std::vector<Drawing::Line> Lines;
  for (const std::string &Text : Texts)
    Lines.push_back({Lines.size(), Text});
  return Lines;
}

Drawing::Alignment aligned(ArrayRef<std::string> Before,
                           ArrayRef<std::string> After,
                           const Links &Same = {}) {
  return alignLines(linesOf(Before), linesOf(After), Same);
}

TEST(Align, PairsRewrittenLines) {
  auto [Kept, Moved] = aligned(
      {"bb.0:", "  %1 = COPY %0", "  %2 = SUB killed %1, %9", "  RET %2"},
      {"bb.0:  liveins: $r0", "  $r0 = SUB $r0, $r1", "  RET $r0"});
  EXPECT_EQ(Kept, Links({{0, 0}, {2, 1}, {3, 2}}));
  EXPECT_EQ(Moved, Links());
}

TEST(Align, ExchangedLinesAreOneMove) {
  auto [Kept, Moved] = aligned({"  %1 = ADD %0", "  %2 = ADD killed %0"},
                               {"  %2 = ADD %0", "  %1 = ADD killed %0"});
  EXPECT_EQ(Kept.size(), 1U);
  ASSERT_EQ(Moved.size(), 1U);
  EXPECT_EQ(Moved[0].Before + Moved[0].After, 1U);
}

TEST(Align, CodeMovesAndLabelsStay) {
  auto [Kept, Moved] = aligned({"bb.0:", "bb.1:", "  A", "  B", "  C"},
                               {"bb.0:", "  A", "  B", "bb.1:", "  C"});
  EXPECT_EQ(Moved, Links({{2, 1}, {3, 2}}));
}

TEST(Align, TellsEqualLinesApartByIdentity) {
  std::vector<std::string> Code{"  NOP", "  A", "  NOP"};
  EXPECT_EQ(aligned(Code, {"  A", "  NOP", "  NOP"}, {{0, 2}, {2, 1}}).Moved,
            Links({{0, 2}}));
}

TEST(Align, ReusedMemoryIsNoMove) {
  EXPECT_EQ(aligned({"  %1 = COPY %0", "  A", "  B"},
                    {"  A", "  B", "  %8 = COPY %7"}, {{0, 2}})
                .Moved,
            Links());
}

TEST(Align, CopesWithLargeFunctionsOfEqualLines) {
  std::vector<std::string> Before(5000, "  NOP"), After(5000, "  NOP");
  EXPECT_EQ(aligned(Before, After).Kept.size(), 5000U);
}

TEST(Align, LinksEachLineOnceAndKeepsOrder) {
  std::mt19937 Random(1);
  auto Code = [&] {
    std::vector<std::string> Texts(Random() % 30);
    for (std::string &Text : Texts)
      Text = Random() % 5 ? formatv("  %{0} = OP{1} %{2}", Random() % 4,
                                    Random() % 3, Random() % 4)
                                .str()
                          : formatv("bb.{0}:", Random() % 6).str();
    return Texts;
  };
  for (unsigned Round = 0; Round != 500; ++Round) {
    auto [Kept, Moved] = aligned(Code(), Code());
    EXPECT_TRUE(std::ranges::is_sorted(Kept, {}, &Drawing::LinePair::After));
    std::set<uint64_t> Olds, News;
    for (Drawing::LinePair L : concat<Drawing::LinePair>(Kept, Moved))
      EXPECT_TRUE(Olds.insert(L.Before).second && News.insert(L.After).second);
  }
}

} // namespace
} // namespace regproof::reports
