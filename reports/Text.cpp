#include "reports/Text.h"
#include "reports/Align.h"
#include "reports/Compare.h"
#include "reports/History.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;

namespace regproof::reports {

std::string printable(StringRef Text) {
  std::string Safe;
  for (char C : Text)
    if (isASCII(C) && !isPrint(C))
      Safe += "\\" + toHex(StringRef(&C, 1));
    else
      Safe += C;
  return Safe;
}

/// sys::printArg leaves `;`, `*` and backquotes bare, so it will not do.
static std::string shellWord(StringRef Word) {
  if (!Word.empty() && all_of(Word, [](char C) {
        return isAlnum(C) || StringRef("_-+=.,/:@%").contains(C);
      }))
    return Word.str();
  if (printable(Word) != Word) {
    std::string Quoted = "$'";
    for (char C : Word)
      Quoted += isPrint(C) && C != '\'' && C != '\\'
                    ? std::string(1, C)
                    : "\\x" + toHex(StringRef(&C, 1));
    return Quoted + "'";
  }
  SmallVector<StringRef> Pieces;
  Word.split(Pieces, '\'');
  return "'" + join(Pieces, "'\\''") + "'";
}

std::string shellWords(ArrayRef<std::string> Arguments) {
  return join(to_vector(map_range(Arguments, shellWord)), " ");
}

std::string counted(uint64_t Count, StringRef Noun) {
  return formatv("{0} {1}{2}", Count, Noun, Count == 1 ? "" : "s");
}

/// Rounded down, so that only all make 100%.
static std::string percentage(uint64_t Part, uint64_t Whole) {
  if (!Whole)
    return "-";
  uint64_t Parts = Part * 10000 / Whole;
  return formatv("{0}.{1}{2}%", Parts / 100, Parts / 10 % 10, Parts % 10);
}

std::string provedRate(const Tally &T) {
  return percentage(T.changedAndProved(), T.changed());
}

std::string describeEndToEnd(const Totals &Sum) {
  Tally Steps;
  for (const Tally &T : make_second_range(Sum.Proofs))
    Steps += T;
  return formatv(
      "{0} of {1} proved from end to end ({2}); {3} of {4} proved ({5})",
      Sum.ProvedEndToEnd, counted(Sum.EndToEnd, "function"),
      percentage(Sum.ProvedEndToEnd, Sum.EndToEnd), Steps.changedAndProved(),
      counted(Steps.changed(), "changed step"), provedRate(Steps));
}

static void printHead(StringRef File, unsigned Line, Severity Level,
                      raw_ostream &OS) {
  WithColor(OS, raw_ostream::SAVEDCOLOR, /*Bold=*/true)
      << (File.empty() ? "regproof" : printable(File))
      << (Line ? ":" + utostr(Line) : "") << ": ";
  constexpr HighlightColor Colors[] = {
      HighlightColor::Error, HighlightColor::Warning, HighlightColor::Note};
  WithColor(OS, Colors[unsigned(Level)]) << name(Level) << ": ";
}

static void printExcerpt(const std::optional<Excerpt> &At, raw_ostream &OS) {
  if (!At)
    return;
  OS << formatv("  {0,8} | {1}\n", printable(At->Block), printable(At->Text));
  if (At->MarkBegin == At->MarkEnd)
    return;
  OS.indent(2 + std::max<size_t>(8, At->Block.size())) << " | ";
  WithColor(OS.indent(At->MarkBegin), raw_ostream::GREEN, /*Bold=*/true)
      << '^' << std::string(At->MarkEnd - At->MarkBegin - 1, '~');
  OS << '\n';
}

static void printChangedLine(const Excerpt &Line, char Sign,
                             raw_ostream::Colors Color, raw_ostream &OS) {
  OS << formatv("  {0,8} ", printable(Line.Block));
  WithColor(OS, Color) << Sign << ' ' << printable(Line.Text);
}

static void printChanges(const Finding &F, raw_ostream &OS) {
  if (F.Changes.empty())
    return;
  WithColor(OS.indent(2), HighlightColor::Note) << "note: ";
  OS << counted(F.ChangedLines, "line") << " changed"
     << (F.ChangedLines > F.Changes.size() ? ", among them:\n" : ":\n");
  for (const LineChange &C : F.Changes) {
    bool OnlyMoved = C.Before && C.After && C.Before->Text == C.After->Text;
    if (C.Before && !OnlyMoved) {
      printChangedLine(*C.Before, '-', raw_ostream::RED, OS);
      OS << '\n';
    }
    if (!C.After)
      continue;
    printChangedLine(*C.After, OnlyMoved ? '>' : '+',
                     OnlyMoved ? raw_ostream::BLUE : raw_ostream::GREEN, OS);
    if (!C.Moved.empty())
      OS << "  ; moved " << printable(C.Moved);
    if (OnlyMoved && C.Before->Block != C.After->Block)
      OS << " from " << printable(C.Before->Block);
    OS << '\n';
  }
}

/// Whether \p N only quotes, from before the pass, a line that is shown anyway.
static bool isRepeat(const Note &N, const Finding &F) {
  if (!N.IsBefore || !N.At)
    return false;
  return (F.At && withoutFlags(F.At->Text) == withoutFlags(N.At->Text)) ||
         any_of(F.Changes, [&](const LineChange &C) {
           return C.Before && C.Before->Position == N.At->Position;
         });
}

static void printNotes(ArrayRef<Note> Notes, const Finding &F,
                       raw_ostream &OS) {
  for (const Note &N : Notes)
    if (!isRepeat(N, F)) {
      WithColor(OS.indent(2), HighlightColor::Note) << "note: ";
      OS << printable(N.Message) << '\n';
      printExcerpt(N.At, OS);
    }
}

void printFinding(const Finding &F, raw_ostream &OS) {
  printHead(F.File, F.Line, F.Level, OS);
  WithColor(OS, raw_ostream::SAVEDCOLOR, /*Bold=*/true) << printable(F.Message);
  OS << " [" << name(F.Is) << "]\n  in function '" << printable(F.Function)
     << "'";
  if (F.Pass == InputPass)
    OS << ", as it was read";
  else if (F.Pass != PairPass)
    OS << ", pass " << printable(F.Pass);
  OS << '\n';
  printExcerpt(F.At, OS);
  // All the code stands together.
  ArrayRef<Note> Quoting = ArrayRef(F.Notes).take_while(
      [](const Note &N) { return N.At.has_value(); });
  printNotes(Quoting, F, OS);
  printChanges(F, OS);
  printNotes(ArrayRef(F.Notes).drop_front(Quoting.size()), F, OS);
  for (StringRef Path : F.Variants)
    OS << "  variant: " << printable(Path) << '\n';
  if (!F.KnownAs.empty())
    OS << "  known: " << printable(F.KnownAs) << '\n';
  if (StringRef Day = openSince(F); !Day.empty())
    OS << "  open since: " << printable(Day) << '\n';
  if (F.isError() && !F.Fingerprint.empty())
    OS << "  fingerprint: " << printable(F.Fingerprint) << '\n';
  if (!F.Replay.empty())
    OS << "  replay: regproof " << printable(shellWords(F.Replay)) << '\n';
  OS << '\n';
}

std::string diagnostic(const Finding &F) {
  std::string Text;
  raw_string_ostream OS(Text);
  printFinding(F, OS);
  return StringRef(Text).rtrim().str();
}

void printProblem(const Problem &P, raw_ostream &OS) {
  printHead(P.File, P.Line, Severity::Error, OS);
  OS << printable(P.Message) << '\n';
}

void printRemark(const Problem &P, raw_ostream &OS) {
  printHead(P.File, P.Line, Severity::Warning, OS);
  OS << printable(P.Message) << '\n';
}

static void printProofs(const Report &R, const Totals &Sum, bool Verbose,
                        raw_ostream &OS) {
  constexpr size_t MostRows = 20;
  std::map<std::string, Tally> Shown = Sum.Proofs;
  size_t Hidden = 0;
  if (!Verbose && Shown.size() > MostRows)
    Hidden = std::erase_if(Shown, [&](const auto &Row) {
      return Row.second.Proved == Row.second.total() &&
             !R.AskedPasses.contains(Row.first);
    });
  size_t Width = 28;
  for (StringRef Pass : make_first_range(Shown))
    Width = std::max(Width, printable(Pass).size());

  bool AnyTested =
      any_of(make_second_range(Shown), std::mem_fn(&Tally::Tested));
  auto PrintRow = [&](StringRef Pass, auto Changed, auto Proved, auto Refuted,
                      auto Tested, auto... Rest) {
    OS << left_justify(Pass, Width)
       << formatv(" {0,8} {1,8} {2,8}", Changed, Proved, Refuted);
    if (AnyTested)
      OS << formatv(" {0,8}", Tested);
    OS << formatv(" {0,8} {1,8} {2,10} {3,10}\n", Rest...);
  };
  auto IfCounted = [](std::optional<uint64_t> Count) {
    return Count ? utostr(*Count) : "?";
  };
  if (!Shown.empty())
    PrintRow("pass", "changed", "proved", "refuted", "tested", "unknown",
             "rate", "needed Z3", "unchanged");
  for (const auto &[Pass, T] : Shown)
    PrintRow(printable(Pass), T.changed(), T.changedAndProved(), T.Refuted,
             T.Tested, T.Unknown - std::min(T.Unknown, T.Tested), provedRate(T),
             IfCounted(T.NeededZ3), IfCounted(T.Unchanged));
  if (Hidden)
    OS << "passes with nothing open: " << Hidden << " (--verbose lists them)\n";
}

std::string describe(const RateChange &C) {
  return formatv("{0} {1}: {2} -> {3} proved", C.Target, C.Pass,
                 provedRate(C.Before), provedRate(C.After));
}

std::string headline(const Report &R) {
  unsigned Errors = R.count(Severity::Error);
  std::string Line = counted(R.totals().Functions, "function") +
                     " checked: " + counted(Errors, "error");
  if (R.Compared)
    Line += formatv(" ({0} new, {1} known, {2} fixed)", R.newErrors(),
                    Errors - R.newErrors(), R.Compared->Fixed.size());
  Line += ", " + counted(R.count(Severity::Warning), "warning");
  if (unsigned Notes = R.count(Severity::Note))
    Line += ", " + utostr(Notes) + " unproved";
  if (size_t Tested = count_if(R.Findings, std::mem_fn(&Finding::IsTested)))
    Line += " (" + utostr(Tested) + " tested)";
  size_t Unchecked =
      count_if(R.Problems, [](const Problem &P) { return !P.File.empty(); });
  if (Unchecked)
    Line += "; " + counted(Unchecked, "input") + " not checked";
  else if (!R.Problems.empty())
    Line += "; incomplete";
  if (R.verdict() == "inconclusive")
    Line += "; inconclusive";
  return Line;
}

static void printCampaign(const Campaign &C, raw_ostream &OS) {
  if (!C.Aims.empty()) {
    OS << "aim           cases  seconds   errors  repeats\n";
    for (const auto &[Name, S] : C.Aims)
      OS << formatv("{0,-10}{1,9}{2,9:F1}{3,9}{4,9}\n", printable(Name),
                    S.Cases, S.Seconds, S.Errors, S.Repeats);
    OS << formatv("reducing {0,19:F1}\n", C.SecondsReducing);
  }
  OS << counted(C.Executions, "case") << " generated, " << C.Invalid
     << " invalid\n";
}

void printSummary(const Report &R, raw_ostream &OS, bool Verbose) {
  Totals Sum = R.totals();
  if (Sum.EndToEnd)
    OS << describeEndToEnd(Sum) << '\n';
  printProofs(R, Sum, Verbose, OS);
  if (R.Fuzzed)
    printCampaign(*R.Fuzzed, OS);
  if (!Sum.LivenessOnly.empty())
    OS << "liveness only: " << printable(join(Sum.LivenessOnly, ", ")) << '\n';
  if (R.Compared) {
    for (const FixedFault &F : R.Compared->Fixed)
      OS << "fixed: " << printable(F.Fingerprint + " " + F.Description) << '\n';
    for (const RateChange &C : R.Compared->Rates)
      OS << (C.fell() ? "rate fell: " : "rate changed: ")
         << printable(describe(C)) << '\n';
    if (R.Compared->Patch)
      OS << join(describe(*R.Compared->Patch), "\n") << '\n';
  }
  OS << headline(R) << '\n';
}

void writeText(const Report &R, raw_ostream &OS) {
  for (const Problem &P : R.Problems)
    printProblem(P, OS);
  for (const Problem &P : R.Remarks)
    printRemark(P, OS);
  for (const Finding &F : R.Findings)
    printFinding(F, OS);
  printSummary(R, OS);
}

} // namespace regproof::reports
