#include "engine/coalescer/join/Join.h"
#include "engine/coalescer/join/Interference.h"
#include "engine/coalescer/join/Plan.h"
#include "engine/coalescer/join/Rewrite.h"
#include "llvm/ADT/Statistic.h"

using namespace llvm;

#define DEBUG_TYPE "regproof-coalescer"
ALWAYS_ENABLED_STATISTIC(NumJoined, "Copies removed by joining");
ALWAYS_ENABLED_STATISTIC(NumSubRegJoins, "Joins into a sub-register");
ALWAYS_ENABLED_STATISTIC(NumCrossClassJoins, "Joins of different classes");
ALWAYS_ENABLED_STATISTIC(NumRedundant, "Copies of a value that was there");

namespace regproof::engine {
namespace {

enum class Outcome { Joined, Retry, Failed };

class Joiner {
public:
  Joiner(Editor &E, JoinFilter MayJoin, size_t NumCopies)
      : E(E), MayJoin(MayJoin), All(E, 2 * NumCopies), Checker(E, All) {}

  void plan(MutableArrayRef<Candidate> Candidates) {
    planJoins(E, All, Candidates);
  }
  Outcome join(const Copy &C);
  /// Whether both sides of \p C lie in the same lanes of one web.
  bool movesNothing(const Copy &C) const;
  SmallVector<Register> rewrite(SmallVectorImpl<MachineInstr *> &Gone);

private:
  bool targetAllows(const Copy &C, const Join &J);

  Editor &E;
  JoinFilter MayJoin;
  Webs All;
  Interference Checker;
  /// Large webs that cannot be joined, however many copies link them.
  DenseSet<std::tuple<WebId, WebId, unsigned, unsigned>> Rivals;
};

} // namespace

bool Joiner::targetAllows(const Copy &C, const Join &J) {
  MachineOperand &To = C.def(), &From = C.source();
  unsigned ToSub = To.getSubReg(), FromSub = From.getSubReg();
  To.setSubReg(All.place(C.Dst, ToSub).SubReg);
  From.setSubReg(All.place(C.Src, FromSub).SubReg);
  bool IsAllowed =
      MayJoin(*C.MI, All[J.Dst].Class, All[J.Src].Class, J.Placing);
  To.setSubReg(ToSub);
  From.setSubReg(FromSub);
  return IsAllowed;
}

Outcome Joiner::join(const Copy &C) {
  WebPlace To = All.place(C.Dst, C.DstSub), From = All.place(C.Src, C.SrcSub);
  if (To.Id == From.Id)
    return To == From ? Outcome::Joined : Outcome::Failed;
  const Web &Dst = All[To.Id], &Src = All[From.Id];
  if (Dst.IsPinned || Src.IsPinned || Checker.redundant().contains(C.MI))
    return Outcome::Failed;
  Join J{To.Id, From.Id,
         findLayout(E.MRI, Dst.Class, To.SubReg, Src.Class, From.SubReg)};
  bool IsPartial = J.Placing.DstIndex || J.Placing.SrcIndex;
  if (!J.Placing || (IsPartial && (Dst.MustStayWhole || Src.MustStayWhole)))
    return Outcome::Failed;

  constexpr size_t LargeWeb = 32;
  bool AreLarge = std::min(Dst.Members.size(), Src.Members.size()) >= LargeWeb;
  std::tuple Pair(J.Dst, J.Src, J.Placing.DstIndex, J.Placing.SrcIndex);
  if (AreLarge && Rivals.contains(Pair))
    return Outcome::Failed;
  if (Conflict Found = Checker.check(J); Found != Conflict::None) {
    if (AreLarge)
      Rivals.insert(Pair);
    return Found == Conflict::AtCopy ? Outcome::Retry : Outcome::Failed;
  }
  if (!targetAllows(C, J))
    return Outcome::Retry;

  if (IsPartial)
    ++NumSubRegJoins;
  else if (Dst.Class != Src.Class)
    ++NumCrossClassJoins;
  All.merge(J.Dst, J.Src, J.Placing).NeedsFlagRepair |= Checker.commit();
  return Outcome::Joined;
}

bool Joiner::movesNothing(const Copy &C) const {
  std::optional<WebPlace> To = All.find(C.Dst, C.DstSub);
  return To && To == All.find(C.Src, C.SrcSub);
}

SmallVector<Register> Joiner::rewrite(SmallVectorImpl<MachineInstr *> &Gone) {
  NumJoined += Gone.size();
  for (MachineInstr *MI : Checker.redundant())
    if (Copy C = *Copy::of(*MI, E.TRI); !movesNothing(C)) {
      Gone.push_back(MI);
      std::optional<WebPlace> From = All.find(C.Src);
      E.touch(From ? All[From->Id].Members.front() : C.Src);
      ++NumRedundant;
    }
  rewriteWebs(E, All, Gone);

  SmallVector<Register> Mixed;
  for (const Web &W : All.all())
    if (W.Members.size() > 1 && W.IsMixed)
      Mixed.push_back(W.Members.front());
  return Mixed;
}

SmallVector<Register> joinCopies(Editor &E, ArrayRef<WeightedCopy> Copies,
                                 JoinFilter MayJoin) {
  SmallVector<Candidate, 32> Candidates;
  Candidates.reserve(Copies.size());
  for (auto [MI, Weight] : Copies)
    if (std::optional<Copy> C = Copy::of(*MI, E.TRI);
        C && C->isVirtual() && C->Dst != C->Src && !C->source().isUndef())
      Candidates.push_back({*C, Weight});
  if (Candidates.empty())
    return {};

  Joiner Joins(E, MayJoin, Candidates.size());
  Joins.plan(Candidates);
  SmallVector<Candidate, 32> Open = Candidates;
  for (bool Progress = true; std::exchange(Progress, false);)
    erase_if(Open, [&](const Candidate &Next) {
      Outcome Result = Joins.join(Next.C);
      Progress |= Result == Outcome::Joined;
      return Result != Outcome::Retry;
    });

  SmallVector<MachineInstr *, 32> Gone;
  for (const auto &[C, Weight] : Candidates)
    if (Joins.movesNothing(C))
      Gone.push_back(C.MI);
  return Joins.rewrite(Gone);
}

} // namespace regproof::engine
