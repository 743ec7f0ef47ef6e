// Lines that are known to be the same, or whose text is unique, are anchors.
// The heaviest run of anchors that is in order stays, and the others have
// moved. Between two that stay, the rest are paired by likeness.

#include "reports/Align.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"

using namespace llvm;

namespace regproof::reports {

using LinePair = Drawing::LinePair;

namespace {

/// What a line is compared by, as numbers that are equal for equal texts.
struct Likeness {
  /// Without flags; that also without names; its opcode; and its results.
  unsigned Text, Shape, Opcode, Results;
  bool IsLabel;
  bool IsLinked = false;
};

class Aligner {
public:
  Aligner(ArrayRef<Drawing::Line> Before, ArrayRef<Drawing::Line> After)
      : Old(describe(Before)), New(describe(After)) {}

  void link(LinePair L, std::vector<LinePair> &Into) {
    Old[L.Before].IsLinked = New[L.After].IsLinked = true;
    Into.push_back(L);
  }
  void unlink(LinePair L) {
    Old[L.Before].IsLinked = New[L.After].IsLinked = false;
  }
  void linkEqualTexts(bool OnlyUnique, std::vector<LinePair> &Into);
  std::vector<LinePair> heaviestRun(ArrayRef<LinePair> Anchors) const;
  void linkBetween(LinePair From, LinePair To, std::vector<LinePair> &Into);

private:
  std::vector<Likeness> describe(ArrayRef<Drawing::Line> Lines);
  void linkAlike(ArrayRef<uint64_t> Olds, ArrayRef<uint64_t> News,
                 std::vector<LinePair> &Into);

  StringMap<unsigned> Numbers{{"", 0}};
  std::vector<Likeness> Old, New;
};

} // namespace

static SmallVector<StringRef> wordsOf(StringRef Line) {
  constexpr StringLiteral Flags[] = {"killed", "dead", "undef", "internal"};
  SmallVector<StringRef> Words;
  SplitString(Line, Words, " ,");
  erase_if(Words, [&](StringRef Word) { return is_contained(Flags, Word); });
  return Words;
}

static bool isName(StringRef Word) {
  return Word.starts_with("%") || Word.starts_with("$");
}

std::string withoutFlags(StringRef Line) { return join(wordsOf(Line), " "); }

std::vector<Likeness> Aligner::describe(ArrayRef<Drawing::Line> Lines) {
  auto Number = [&](ArrayRef<StringRef> Words) {
    return Numbers.try_emplace(join(Words, " "), Numbers.size()).first->second;
  };
  std::vector<Likeness> All;
  for (const Drawing::Line &L : Lines) {
    SmallVector<StringRef> Words = wordsOf(L.Text);
    if (StringRef(L.Text).starts_with("bb.")) {
      All.push_back({Number(Words.front()), Number({"bb."}), 0, 0, true});
      continue;
    }
    ArrayRef<StringRef> Results =
        ArrayRef(Words).take_until([](StringRef Word) { return Word == "="; });
    if (Results.size() == Words.size())
      Results = {};
    Likeness Like{Number(Words), 0,
                  Number(ArrayRef(Words)
                             .drop_front(Results.size() + !Results.empty())
                             .take_front()),
                  Number(Results), false};
    std::replace_if(Words.begin(), Words.end(), isName, "%");
    Like.Shape = Number(Words);
    All.push_back(Like);
  }
  return All;
}

static unsigned score(const Likeness &A, const Likeness &B) {
  if (A.Text == B.Text)
    return 8;
  return 2 * (A.Shape == B.Shape) + 2 * (A.Opcode && A.Opcode == B.Opcode) +
         3 * (A.Results && A.Results == B.Results);
}

void Aligner::linkEqualTexts(bool OnlyUnique, std::vector<LinePair> &Into) {
  DenseMap<unsigned, std::array<SmallVector<uint64_t, 1>, 2>> ByText;
  for (auto [Side, Lines] : {std::pair(0, &Old), {1, &New}})
    for (auto [Index, Like] : enumerate(*Lines))
      if (!Like.IsLinked)
        ByText[Like.Text][Side].push_back(Index);
  for (const auto &[Olds, News] : make_second_range(ByText))
    if (!OnlyUnique || (Olds.size() == 1 && News.size() == 1))
      for (auto [Before, After] : zip(Olds, News))
        link({Before, After}, Into);
}

/// \p Anchors must be sorted.
std::vector<LinePair> Aligner::heaviestRun(ArrayRef<LinePair> Anchors) const {
  struct BestRun {
    uint64_t Weight = 0;
    const LinePair *Last = nullptr;
  };
  // By where they end in After. Each outweighs all that end earlier.
  std::map<uint64_t, BestRun> Runs;
  std::vector<const LinePair *> Previous;
  for (const LinePair &L : Anchors) {
    auto Next = Runs.lower_bound(L.After);
    BestRun Best = Next == Runs.begin() ? BestRun() : std::prev(Next)->second;
    Previous.push_back(Best.Last);
    Best = {Best.Weight + (Old[L.Before].IsLabel ? Anchors.size() : 1), &L};
    while (Next != Runs.end() && Next->second.Weight <= Best.Weight)
      Next = Runs.erase(Next);
    Runs.emplace(L.After, Best);
  }
  std::vector<LinePair> Run;
  for (const LinePair *L = Runs.empty() ? nullptr : Runs.rbegin()->second.Last;
       L; L = Previous[L - Anchors.data()])
    Run.push_back(*L);
  std::ranges::reverse(Run);
  return Run;
}

/// The pairs, in order, with the best sum of scores.
void Aligner::linkAlike(ArrayRef<uint64_t> Olds, ArrayRef<uint64_t> News,
                        std::vector<LinePair> &Into) {
  // Halving loses a few pairs at the cut, and bounds the time and the table.
  constexpr size_t MostCells = 1 << 22;
  if (Olds.size() * News.size() > MostCells) {
    linkAlike(Olds.take_front(Olds.size() / 2),
              News.take_front(News.size() / 2), Into);
    return linkAlike(Olds.drop_front(Olds.size() / 2),
                     News.drop_front(News.size() / 2), Into);
  }
  std::vector<unsigned> Table((Olds.size() + 1) * (News.size() + 1));
  auto Best = [&](size_t I, size_t J) -> unsigned & {
    return Table[I * (News.size() + 1) + J];
  };
  auto Score = [&](size_t I, size_t J) {
    return score(Old[Olds[I]], New[News[J]]);
  };
  for (size_t I : reverse(seq(Olds.size())))
    for (size_t J : reverse(seq(News.size())))
      Best(I, J) = std::max(
          {Best(I + 1, J), Best(I, J + 1), Best(I + 1, J + 1) + Score(I, J)});
  for (size_t I = 0, J = 0; I != Olds.size() && J != News.size();)
    if (Score(I, J) && Best(I, J) == Best(I + 1, J + 1) + Score(I, J))
      link({Olds[I++], News[J++]}, Into);
    else if (Best(I, J) == Best(I + 1, J))
      ++I;
    else
      ++J;
}

void Aligner::linkBetween(LinePair From, LinePair To,
                          std::vector<LinePair> &Into) {
  auto Unlinked = [](ArrayRef<Likeness> Lines, uint64_t Begin, uint64_t End) {
    return to_vector(make_filter_range(seq(Begin, End), [&](uint64_t Index) {
      return !Lines[Index].IsLinked;
    }));
  };
  linkAlike(Unlinked(Old, From.Before, To.Before),
            Unlinked(New, From.After, To.After), Into);
}

/// LLVM reuses the memory of an erased instruction, so a move is believed only
/// if its two ends have something in common.
static bool isCredibleMove(StringRef Before, StringRef After) {
  auto Stem = [](StringRef Word) { return Word.split(':').first; };
  SmallVector<StringRef> Olds = wordsOf(Before), News = wordsOf(After);
  return Olds == News || Before.starts_with("bb.") ||
         any_of(Olds, [&](StringRef Word) {
           return isName(Word) && Word != "$noreg" &&
                  is_contained(map_range(News, Stem), Stem(Word));
         });
}

Drawing::Alignment alignLines(ArrayRef<Drawing::Line> Before,
                              ArrayRef<Drawing::Line> After,
                              ArrayRef<LinePair> Same) {
  Aligner A(Before, After);
  std::vector<LinePair> Anchors;
  for (LinePair L : Same)
    A.link(L, Anchors);
  A.linkEqualTexts(/*OnlyUnique=*/true, Anchors);
  sort(Anchors);

  Drawing::Alignment Result;
  std::vector<LinePair> Run = A.heaviestRun(Anchors);
  for (LinePair L : Anchors)
    if (binary_search(Run, L))
      Result.Kept.push_back(L);
    else if (isCredibleMove(Before[L.Before].Text, After[L.After].Text))
      Result.Moved.push_back(L);
    else
      A.unlink(L);

  Run.push_back({Before.size(), After.size()});
  LinePair From;
  for (LinePair To : Run)
    A.linkBetween(std::exchange(From, To), To, Result.Kept);
  A.linkEqualTexts(/*OnlyUnique=*/false, Result.Moved);

  for (std::vector<LinePair> *Links : {&Result.Kept, &Result.Moved}) {
    sort(*Links);
    for (LinePair &L : *Links)
      L = {Before[L.Before].Position, After[L.After].Position};
  }
  return Result;
}

} // namespace regproof::reports
