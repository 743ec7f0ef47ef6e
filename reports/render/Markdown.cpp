#include "reports/render/Markdown.h"
#include "reports/Compare.h"
#include "reports/History.h"
#include "reports/Text.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace regproof::reports {

/// More backquotes than any run of them in \p Text.
static std::string fenceFor(StringRef Text, size_t Least) {
  size_t Run = 0;
  for (char C : Text)
    Least = std::max(Least, (Run = C == '`' ? Run + 1 : 0) + 1);
  return std::string(Least, '`');
}

std::string codeSpan(StringRef Text) {
  std::string Fence = fenceFor(Text, 1);
  StringRef Pad = Fence.size() > 1 || Text.empty() ? " " : "";
  return (Fence + Pad + printable(Text) + Pad + Fence).str();
}

std::string codeBlock(StringRef Text, StringRef Language) {
  std::string Fence = fenceFor(Text, 3);
  return (Fence + Language + "\n" + Text.rtrim() + "\n" + Fence + "\n\n").str();
}

static std::string cell(StringRef Text) {
  SmallVector<StringRef> Pieces;
  Text.split(Pieces, '|');
  return codeSpan(join(Pieces, "\\|"));
}

/// GitHub drops a job summary of more than 1 MiB.
static void writeSection(StringRef Title, ArrayRef<std::string> Items,
                         raw_ostream &OS) {
  constexpr size_t MostItems = 50, MostBytes = 128 << 10;
  if (Items.empty())
    return;
  OS << "## " << Title << " (" << Items.size() << ")\n\n";
  size_t Shown = 0;
  for (size_t Bytes = 0; Shown < std::min(Items.size(), MostItems) &&
                         (Bytes += Items[Shown].size()) < MostBytes;)
    OS << Items[Shown++];
  if (Shown < Items.size())
    OS << "\nAnd " << Items.size() - Shown << " more, in the full report.\n";
  OS << '\n';
}

static void writeRates(const Report &R, raw_ostream &OS) {
  Totals Sum = R.totals();
  if (Sum.Proofs.empty())
    return;
  OS << "## Proved, of the changed steps\n\n| Pass |";
  for (StringRef Target : make_first_range(R.Targets))
    OS << ' ' << cell(Target) << " |";
  OS << "\n|---|";
  for (size_t Index = R.Targets.size(); Index--;)
    OS << "--:|";
  for (const auto &[Pass, All] : Sum.Proofs) {
    if (!All.changed())
      continue;
    OS << "\n| " << cell(Pass) << " |";
    for (const Totals &Of : make_second_range(R.Targets)) {
      auto It = Of.Proofs.find(Pass);
      OS << ' ' << (It == Of.Proofs.end() ? "" : provedRate(It->second))
         << " |";
    }
  }
  OS << '\n';
}

void writeMarkdown(const Report &R, raw_ostream &OS) {
  std::vector<std::string> Problems, Remarks, Unproved, New, Open, Known, Fixed,
      Rates;
  auto Item = [](StringRef Key, StringRef Text) {
    return "- " + codeSpan(Key) + ": " + codeSpan(Text) + "\n";
  };
  for (const Problem &P : R.Problems)
    Problems.push_back(Item(P.File, P.Message));
  for (const Problem &P : R.Remarks)
    Remarks.push_back(Item(P.File, P.Message));
  for (const Finding &F : R.Findings)
    if (F.isNewError())
      (openSince(F).empty() ? New : Open).push_back(codeBlock(diagnostic(F)));
    else if (F.isError())
      Known.push_back(Item(F.Fingerprint + " " + F.Pass, F.KnownAs));
    else if (F.IsDemanded)
      Unproved.push_back(Item(F.Pass + " in " + F.Function, F.Message));
  if (R.Compared) {
    for (const FixedFault &F : R.Compared->Fixed)
      Fixed.push_back(Item(F.Fingerprint, F.Description));
    for (const RateChange &C : R.Compared->Rates)
      Rates.push_back((C.fell() ? "- Fell: " : "- ") + codeSpan(describe(C)) +
                      "\n");
  }

  OS << "# regproof: " << R.verdict() << "\n\n" << headline(R) << ".\n\n";
  if (Totals Sum = R.totals(); Sum.EndToEnd)
    OS << describeEndToEnd(Sum) << ".\n\n";
  if (R.Compared && R.Compared->Patch)
    OS << join(describe(*R.Compared->Patch), "\n\n") << "\n\n";
  writeSection("Not checked", Problems, OS);
  writeSection(R.Compared ? "New errors" : "Errors", New, OS);
  writeSection("Still open", Open, OS);
  writeSection("Not proved", Unproved, OS);
  writeSection("Passed over", Remarks, OS);
  writeSection("Changed proved rates", Rates, OS);
  writeSection("Fixed", Fixed, OS);
  writeSection("Known", Known, OS);
  writeRates(R, OS);
}

} // namespace regproof::reports
